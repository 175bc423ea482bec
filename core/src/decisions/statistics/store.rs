//! Where a broker keeps one row for each segment. It outlives the broker.

use alloc::collections::BTreeMap;

use super::{Fault, Side};
use crate::prelude::*;

/// What a broker knows of one segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SegmentRow {
    /// Changes whenever the segment's contents do.
    pub crc: Option<i64>,
    /// A segment with no count adds 0, and the table is then at best ESTIMATED.
    pub docs: Option<u64>,
    /// Its size on disk.
    pub bytes: u64,
    /// Epoch milliseconds, both included.
    pub start: Option<i64>,
    /// Its latest time.
    pub end: Option<i64>,
    /// Whether it still takes rows.
    pub consuming: bool,
    /// The rows that a poll of the servers found not to have been replaced.
    pub live: Option<u64>,
}

impl SegmentRow {
    /// A finished segment, whose times run from the start of `times` to its end, in epoch milliseconds.
    pub fn committed(docs: u64, times: core::ops::RangeInclusive<i64>) -> Self {
        Self { docs: Some(docs), start: Some(*times.start()), end: Some(*times.end()), ..Self::default() }
    }

    /// A realtime segment that is still being written, and has no count yet.
    pub fn consuming() -> Self {
        Self { consuming: true, ..Self::default() }
    }

    /// Whether the segment is finished, and its metadata still does not say how many docs it has.
    pub(super) fn lacks_count(&self) -> bool {
        !self.consuming && self.docs.is_none()
    }
}

pub type Rows = BTreeMap<Rc<str>, SegmentRow>;

/// A store or a listener failed. Nobody asks why: every failure leads to no statistics.
#[derive(Debug)]
pub struct Failed;

pub trait Store {
    fn rows(&self, side: Side) -> Result<&Rows, Failed>;

    /// What a reconcile compares with the cluster.
    fn crcs(&self, side: Side) -> Result<Rows, Failed>;

    /// Writes a segment's row or, with `None`, drops it.
    fn put(&mut self, side: Side, segment: &Rc<str>, row: Option<SegmentRow>) -> Result<(), Failed>;

    /// Drops all rows of the table, and returns them.
    fn release(&mut self) -> Result<[Rows; 2], Failed>;
}

/// A store in memory, into which a fault can be injected.
#[derive(Default)]
pub struct MemoryStore {
    pub sides: [Rows; 2],
    pub fault: Fault,
}

impl MemoryStore {
    fn unless(&self, fault: Fault) -> Result<(), Failed> {
        if self.fault == fault { Err(Failed) } else { Ok(()) }
    }
}

impl Store for MemoryStore {
    fn rows(&self, side: Side) -> Result<&Rows, Failed> {
        self.unless(Fault::StoreReads).map(|()| &self.sides[side as usize])
    }

    fn crcs(&self, side: Side) -> Result<Rows, Failed> {
        self.unless(Fault::StoreCrcs)?;
        self.rows(side).cloned()
    }

    fn put(&mut self, side: Side, segment: &Rc<str>, row: Option<SegmentRow>) -> Result<(), Failed> {
        self.unless(Fault::StoreWrites)?;
        let rows = &mut self.sides[side as usize];
        match row {
            Some(row) => rows.insert(segment.clone(), row),
            None => rows.remove(segment),
        };
        Ok(())
    }

    fn release(&mut self) -> Result<[Rows; 2], Failed> {
        self.unless(Fault::StoreWrites).map(|()| core::mem::take(&mut self.sides))
    }
}
