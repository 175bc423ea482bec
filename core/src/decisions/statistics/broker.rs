//! The broker: it hears of each change to a table's segments, and tells its listeners.

use super::cluster::Cluster;
use super::store::{Failed, MemoryStore, Rows, Store};
use super::{Event, Fault, SegmentRow, Side};
use crate::prelude::*;

/// Whether the store may be read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Health {
    /// It is up to date.
    Serving,
    /// The broker is not running.
    Stopped,
    /// The broker does not route the table.
    Unrouted,
    /// The collector failed, so the store may differ from the cluster until a reconcile succeeds.
    Behind,
    /// Reading the store fails.
    Unreadable,
}

/// What an event did to a row of the store.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// It was added or replaced.
    Written,
    /// It was removed.
    Dropped,
    /// Its crc had not changed, so it was left.
    Skipped,
}

/// What came of one event.
#[derive(Default)]
pub struct Outcome {
    pub marks: Vec<(Side, Rc<str>, SegmentRow, Mark)>,
    pub segment: Option<(Side, Rc<str>)>,
    /// The listeners that failed.
    pub failed: Vec<&'static str>,
    /// The docs that a poll scanned.
    pub scanned: u64,
}

enum Notice {
    /// Routing has been built, so every segment is new to the listener.
    Online,
    /// A segment was added, refreshed or removed.
    Changed(Side, Rc<str>),
    RoutingRemoved,
}

/// What a listener is given with a notice.
struct Around<'a> {
    cluster: &'a Cluster,
    store: &'a mut dyn Store,
    outcome: &'a mut Outcome,
}

trait Listener {
    fn hear(&mut self, notice: &Notice, around: &mut Around) -> Result<(), Failed>;
}

/// The listener that was there first. It keeps the segments that routing may choose from.
#[derive(Default)]
struct Pruner {
    segments: usize,
}

impl Listener for Pruner {
    fn hear(&mut self, notice: &Notice, around: &mut Around) -> Result<(), Failed> {
        self.segments =
            if let Notice::RoutingRemoved = notice { 0 } else { around.cluster.sides.iter().map(Vec::len).sum() };
        Ok(())
    }
}

/// The listener that fills the store.
struct Collector;

impl Listener for Collector {
    fn hear(&mut self, notice: &Notice, around: &mut Around) -> Result<(), Failed> {
        match notice {
            // The second side is reconciled even if the first has failed.
            Notice::Online => Side::BOTH.map(|side| around.reconcile(side)).into_iter().collect(),
            Notice::Changed(side, name) => {
                around.put(*side, name, around.cluster.find(*side, name).map(|segment| segment.row))
            }
            Notice::RoutingRemoved => around.release(),
        }
    }
}

impl Around<'_> {
    fn put(&mut self, side: Side, name: &Rc<str>, row: Option<SegmentRow>) -> Result<(), Failed> {
        let shown = row.or_else(|| self.store.rows(side).ok()?.get(name).copied()).unwrap_or_default();
        self.store.put(side, name, row)?;
        self.outcome.marks.push((side, name.clone(), shown, if row.is_some() { Mark::Written } else { Mark::Dropped }));
        Ok(())
    }

    /// Without the crcs everything is written, and what should be dropped must wait for a later reconcile.
    fn reconcile(&mut self, side: Side) -> Result<(), Failed> {
        let mut stored = self.store.crcs(side);
        for segment in &self.cluster.sides[side as usize] {
            let row = segment.row;
            // A committed segment with no crc cannot be shown to be unchanged.
            let is_same = |held: &SegmentRow| {
                (held.crc, held.consuming) == (row.crc, row.consuming) && (row.crc.is_some() || row.consuming)
            };
            match stored.as_mut().ok().and_then(|stored| stored.remove(&segment.name)).filter(is_same) {
                Some(held) => self.outcome.marks.push((side, segment.name.clone(), held, Mark::Skipped)),
                None => self.put(side, &segment.name, Some(row))?,
            }
        }
        stored?.keys().try_for_each(|gone| self.put(side, gone, None))
    }

    fn release(&mut self) -> Result<(), Failed> {
        for (side, rows) in Side::BOTH.into_iter().zip(self.store.release()?) {
            self.outcome.marks.extend(rows.into_iter().map(|(name, row)| (side, name, row, Mark::Dropped)));
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<(), Failed> {
        let Some(servers) = &self.cluster.servers else { return Ok(()) };
        for (side, segments) in Side::BOTH.into_iter().zip(&self.cluster.sides) {
            for (segment, live) in segments.iter().zip(servers.live(side, segments)) {
                let SegmentRow { start, end, docs, .. } = servers.describe(side, segment.rows.clone());
                self.outcome.scanned += docs.unwrap_or_default();
                self.put(
                    side,
                    &segment.name,
                    Some(SegmentRow { start, end, live: Some(live.len() as u64), ..segment.row }),
                )?;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Broker {
    pub store: MemoryStore,
    pruner: Pruner,
    stopped: bool,
    unrouted: bool,
    behind: bool,
}

impl Broker {
    pub fn apply(&mut self, event: Event, cluster: &mut Cluster) -> Outcome {
        let mut outcome = Outcome { segment: cluster.apply(event), ..Outcome::default() };
        let mut notice = outcome.segment.clone().map(|(side, name)| Notice::Changed(side, name));
        match event {
            Event::Stop => (self.stopped, self.pruner) = (true, Pruner::default()),
            Event::Restart => (self.stopped, notice) = (false, Some(Notice::Online)),
            Event::AddRouting => (self.unrouted, notice) = (false, Some(Notice::Online)),
            Event::RemoveRouting => notice = Some(Notice::RoutingRemoved),
            Event::Fault(fault) => self.store.fault = fault,
            _ => {}
        }
        // Whatever happens next is the occasion for the reconcile that is owed.
        if self.behind && event != Event::RemoveRouting {
            notice = Some(Notice::Online);
        }
        if let Some(notice) = notice.filter(|_| !self.stopped && !self.unrouted) {
            self.tell(&notice, cluster, &mut outcome);
        }
        self.unrouted |= event == Event::RemoveRouting;
        let (health, mut around) = (self.health(), Around { cluster, store: &mut self.store, outcome: &mut outcome });
        let done = match (event, health) {
            (Event::Purge, Health::Unrouted) => around.release(),
            (Event::Poll, Health::Serving) => around.poll(),
            _ => Ok(()),
        };
        if done.is_err() {
            outcome.failed.push("store");
            self.behind = true;
        }
        outcome
    }

    /// A listener that fails does not keep the notice from the next.
    fn tell(&mut self, notice: &Notice, cluster: &Cluster, outcome: &mut Outcome) {
        let fault = self.store.fault;
        let listeners: [(&str, Fault, &mut dyn Listener); 2] =
            [("pruner", Fault::Pruner, &mut self.pruner), ("collector", Fault::Collector, &mut Collector)];
        let mut around = Around { cluster, store: &mut self.store, outcome };
        for (name, injected, listener) in listeners {
            if fault == injected || listener.hear(notice, &mut around).is_err() {
                around.outcome.failed.push(name);
            }
        }
        self.behind = outcome.failed.contains(&"collector");
    }

    pub fn health(&self) -> Health {
        match self {
            Self { stopped: true, .. } => Health::Stopped,
            Self { unrouted: true, .. } => Health::Unrouted,
            _ if self.store.rows(Side::Offline).is_err() => Health::Unreadable,
            Self { behind: true, .. } => Health::Behind,
            _ => Health::Serving,
        }
    }

    /// A side's rows, unless anything casts doubt on the store.
    pub fn statistics(&self, side: Side) -> Option<&Rows> {
        self.store.rows(side).ok().filter(|_| self.health() == Health::Serving)
    }

    /// The segments that the pruner knows of.
    pub fn routed(&self) -> usize {
        self.pruner.segments
    }
}
