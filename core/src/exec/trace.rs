//! The record of a run: its decisions, not its rows.
//!
//! Every event carries its operator's running totals, so each is a checkpoint. What the page draws at
//! a cursor is read from the nearest events before it, and nothing is replayed. That also keeps long
//! runs bounded: dropping a routine event merges it into the next one that is kept.

use crate::decisions::Kind;

use crate::hash::mix;
use crate::prelude::*;

/// When more events of one weight than this are held, about half of them are merged away.
const HELD: usize = 1_024;

const WEIGHTS: usize = 3;

/// A node's place in its plan: parents come before their inputs, and the probe side of a join before its build side.
pub type NodeId = usize;

/// The node that takes the result. What happens to the run as a whole is recorded under it.
pub const ROOT: NodeId = 0;

/// The running totals that every event carries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    /// The scan whose rows measure the query's progress.
    pub driver: Option<NodeId>,
    /// Rows of the driving table that its scans have read, whether or not they passed the filter.
    pub rows_read: u64,
    /// The rows that each node has returned. They stop at `u64::MAX` instead of wrapping.
    #[serde(with = "super::counts")]
    pub returned: Vec<u64>,
    /// For each node, the rows that it has read from a table. Only a scan reads any.
    #[serde(with = "super::counts")]
    pub read: Vec<u64>,
}

impl Counters {
    /// Counts rows that a scan has read.
    pub fn count_read(&mut self, scan: NodeId, rows: u64) {
        if self.driver == Some(scan) {
            self.rows_read += rows;
        }
        self.read[scan] += rows;
    }
    /// Counts rows that a scan has returned as never read.
    pub fn take_back(&mut self, scan: NodeId, rows: u64) {
        if self.driver == Some(scan) {
            self.rows_read -= rows;
        }
        self.read[scan] -= rows;
        self.returned[scan] -= rows;
    }
}

/// One thing that happened in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its number among all events, kept or not. A gap shows how many were merged into it.
    pub serial: u64,
    /// The node that recorded it.
    pub node: NodeId,
    /// Its number among its node's events, kept or not, from 1. With the node, it names a moment in a link.
    pub number: u64,
    /// Docs of the driving table that its operator had taken: the axis on which runs are compared.
    pub position: u64,
    /// The run's totals by then.
    pub counters: Counters,
    /// How much it matters.
    pub weight: Weight,
    /// What happened.
    pub kind: Kind,
}

struct Entry {
    event: Event,
    /// The sampler that thins it, and its number among that one's events.
    sampler: usize,
    sample: u64,
}

/// How much an event matters. The lightest are merged first when a trace grows long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Weight {
    /// Work that led to no choice.
    Routine,
    /// A rule was applied, and the run went on.
    Decision,
    /// An exit, a cancellation or an end. These are never merged.
    Verdict,
}

/// How many events of one weight there have been, and how thinly they are kept.
#[derive(Clone, Copy, Default)]
struct Sampler {
    seen: u64,
    held: usize,
    level: u32,
}

impl Sampler {
    /// Keeps one event in 2^level by a hash of its number, since a fixed stride would fall in step with
    /// the servers' turns. A geometric series is kept too, so that the start survives on a log axis.
    fn keeps(&self, number: u64) -> bool {
        let is_drawn = mix(number).trailing_zeros() >= self.level;
        // Those whose ones all lie in their four highest bits: eight numbers in each doubling.
        let is_in_series = number.trailing_zeros() + 3 >= number.ilog2();
        is_drawn || is_in_series
    }
}

#[derive(Default)]
pub struct Trace {
    enabled: bool,
    entries: Vec<Entry>,
    /// Whether it takes what [`Self::record_detail`] is given.
    has_details: bool,
    /// One for each weight, and then one for each weight of the details.
    samplers: [Sampler; 2 * WEIGHTS],
    serial: u64,
    /// The nodes whose events are not recorded.
    muted: Vec<NodeId>,
    /// How many events each node has had.
    numbers: Vec<u64>,
    pub counters: Counters,
    /// How many of the entries the reader already has.
    sent: usize,
}

impl Trace {
    /// A trace that is not enabled records nothing, for runs that only need counters.
    pub fn new(enabled: bool) -> Self {
        Self { enabled, numbers: vec![0], ..Self::default() }
    }

    /// Gives each of a plan's nodes its counters.
    pub fn add_nodes(&mut self, nodes: usize, driver: Option<NodeId>) {
        self.counters.driver = driver;
        self.counters.read.resize(nodes, 0);
        self.numbers.resize(nodes, 0);
        self.counters.returned.resize(nodes, 0);
    }

    pub fn enable(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub fn mute(&mut self, node: NodeId) {
        self.muted.push(node);
    }

    pub fn take_details(&mut self, has_details: bool) {
        self.has_details = has_details;
    }

    pub fn has_details(&self) -> bool {
        self.enabled && self.has_details
    }

    /// Records an event of `node`. `step` is only called if the event is kept.
    #[inline]
    pub fn record<Step: Into<Kind>>(
        &mut self,
        node: NodeId,
        weight: Weight,
        position: u64,
        step: impl FnOnce() -> Step,
    ) {
        if self.enabled && !self.muted.contains(&node) && self.counts_and_keeps(node, weight as usize) {
            self.hold(node, weight, weight as usize, position, step().into());
        }
    }

    /// Records an event that only the whole plan's page shows. Such events are thinned apart from the others, so that
    /// they move no step of a stored link.
    #[inline]
    pub fn record_detail<Step: Into<Kind>>(&mut self, node: NodeId, weight: Weight, step: impl FnOnce() -> Step) {
        let sampler = WEIGHTS + weight as usize;
        if self.has_details() && self.counts_and_keeps(node, sampler) {
            self.hold(node, weight, sampler, self.counters.rows_read, step().into());
        }
    }

    /// Records what became of a single row. There are few such events, so all are kept. They have no numbers of their
    /// own, and so move none of a stored link.
    pub fn record_row(&mut self, node: NodeId, step: impl Into<Kind>) {
        let never_thinned = WEIGHTS + Weight::Verdict as usize;
        self.hold(node, Weight::Routine, never_thinned, self.counters.rows_read, step.into());
    }

    fn counts_and_keeps(&mut self, node: NodeId, sampler: usize) -> bool {
        self.serial += 1;
        self.numbers[node] += 1;
        let sampler = &mut self.samplers[sampler];
        sampler.seen += 1;
        sampler.keeps(sampler.seen)
    }

    fn hold(&mut self, node: NodeId, weight: Weight, sampler: usize, position: u64, kind: Kind) {
        self.samplers[sampler].held += 1;
        let (serial, number, counters) = (self.serial, self.numbers[node], self.counters.clone());
        let event = Event { serial, node, number, position, counters, weight, kind };
        self.entries.push(Entry { event, sampler, sample: self.samplers[sampler].seen });
        if self.samplers[sampler].held > HELD && sampler % WEIGHTS != Weight::Verdict as usize {
            self.thin(sampler);
        }
    }

    /// Merges away about half of one sampler's events. The reader's copy is then out of date from its start.
    fn thin(&mut self, thinned: usize) {
        let sampler = &mut self.samplers[thinned];
        sampler.level += 1;
        self.entries.retain(|entry| entry.sampler != thinned || sampler.keeps(entry.sample));
        sampler.held = self.entries.iter().filter(|entry| entry.sampler == thinned).count();
        self.sent = 0;
    }

    /// The index of the first event that has changed since the last call, and the events from there on. After the last
    /// event nothing is merged any more, so they are handed over and not copied.
    pub fn take_unsent(&mut self, has_ended: bool) -> (usize, Vec<Event>) {
        let from = self.sent;
        self.sent = from.max(self.entries.len());
        let events = match has_ended {
            true => core::mem::take(&mut self.entries).into_iter().skip(from).map(|entry| entry.event).collect(),
            false => self.entries[from..].iter().map(|entry| entry.event.clone()).collect(),
        };
        (from, events)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_stays_bounded_and_keeps_every_verdict() {
        let mut trace = Trace::new(true);
        let mut copy = Vec::new();
        let seen = |event: &Event| (event.serial, event.weight);
        for step in 1..=300_000 {
            trace
                .record(ROOT, if step % 10_000 == 0 { Weight::Verdict } else { Weight::Routine }, step, || Kind::Start);
            if step % 6_000 == 0 {
                let (from, events) = trace.take_unsent(false);
                copy.truncate(from);
                copy.extend(events.iter().map(seen));
            }
        }
        trace.record(ROOT, Weight::Routine, 0, || Kind::Start);
        let held = Vec::from_iter(trace.entries.iter().map(|entry| seen(&entry.event)));
        let (from, events) = trace.take_unsent(true);
        copy.truncate(from);
        copy.extend(events.iter().map(seen));
        assert_eq!(copy, held);
        assert_eq!(trace.take_unsent(true), (held.len(), Vec::new()));
        assert!((HELD / 3..=HELD + 30).contains(&copy.len()));
        assert_eq!(copy.iter().filter(|(_, weight)| *weight == Weight::Verdict).count(), 30);
    }
}
