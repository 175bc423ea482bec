//! The record of a run: its decisions, not its rows.
//!
//! Every event carries its operator's running totals, so each is a checkpoint. What the page draws at
//! a cursor is read from the nearest events before it, and nothing is replayed. That also keeps long
//! runs bounded: dropping a routine event merges it into the next one that is kept.

use crate::hash::mix;
use crate::prelude::*;
use crate::{distinct, join, over, stats};

/// When more events of one weight than this are held, about half of them are merged away.
const HELD: usize = 1_024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its number among all events, kept or not. A gap shows how many were merged into it.
    pub serial: u64,
    /// Docs of the driving table that its operator had taken: the axis on which runs are compared.
    pub position: u64,
    /// Rows of the driving table that its scans had read, whether or not they passed the filter.
    pub rows_read: u64,
    pub weight: Weight,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Start,
    Distinct(Box<distinct::Step>),
    Join(Box<join::Step>),
    Over(Box<over::Step>),
    Stats(stats::Step),
    End,
}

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
        mix(number).trailing_zeros() >= self.level || number.trailing_zeros() + 3 >= number.ilog2()
    }
}

#[derive(Default)]
pub struct Trace {
    enabled: bool,
    events: Vec<Event>,
    /// Each held event's number among those of its weight.
    numbers: Vec<u64>,
    samplers: [Sampler; 3],
    serial: u64,
    /// What the next event gives as [`Event::rows_read`].
    pub(crate) rows_read: u64,
    /// How many of the events the reader already has.
    sent: usize,
}

impl Trace {
    /// A trace that is not enabled records nothing, for runs that only need counters.
    pub(crate) fn new(enabled: bool) -> Self {
        Self { enabled, ..Self::default() }
    }

    pub(crate) fn enable(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Records an event. `kind` is only called if the event is kept.
    #[inline]
    pub(crate) fn record(&mut self, weight: Weight, position: u64, kind: impl FnOnce() -> Kind) {
        if !self.enabled {
            return;
        }
        self.serial += 1;
        let sampler = &mut self.samplers[weight as usize];
        sampler.seen += 1;
        if sampler.keeps(sampler.seen) {
            self.hold(Event { serial: self.serial, position, rows_read: self.rows_read, weight, kind: kind() });
        }
    }

    fn hold(&mut self, event: Event) {
        let weight = event.weight;
        let sampler = &mut self.samplers[weight as usize];
        self.events.push(event);
        self.numbers.push(sampler.seen);
        sampler.held += 1;
        if sampler.held > HELD && weight != Weight::Verdict {
            sampler.level += 1;
            let held = core::mem::take(&mut self.events).into_iter().zip(core::mem::take(&mut self.numbers));
            (self.events, self.numbers) =
                held.filter(|(event, number)| event.weight != weight || sampler.keeps(*number)).unzip();
            sampler.held = self.events.iter().filter(|event| event.weight == weight).count();
            self.sent = 0;
        }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What has changed since the last call.
    pub fn news(&mut self) -> News {
        let from = core::mem::replace(&mut self.sent, self.events.len());
        News { from, events: self.events[from..].to_vec() }
    }
}

/// Events that replace a reader's copy of the trace from the index `from` on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub from: usize,
    pub events: Vec<Event>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_stays_bounded_and_keeps_every_verdict() {
        let (mut trace, mut copy) = (Trace::new(true), Vec::new());
        for step in 1..=300_000 {
            trace.record(if step % 10_000 == 0 { Weight::Verdict } else { Weight::Routine }, step, || Kind::Start);
            if step % 6_000 == 0 {
                let news = trace.news();
                copy.truncate(news.from);
                copy.extend(news.events);
            }
        }
        assert_eq!(copy, trace.events());
        assert!((HELD / 3..=HELD + 30).contains(&copy.len()));
        assert_eq!(copy.iter().filter(|event| event.weight == Weight::Verdict).count(), 30);
    }
}
