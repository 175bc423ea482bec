//! The output of a blocking operator, handed out a batch to a segment.

use super::{Flow, Layout, Meter, Segment, Unread};
use crate::batch::{BATCH_ROWS, Batch};
use crate::prelude::*;

/// Rows without cells cost nothing to hand out, so they come this many at a time.
const BLANK_ROWS: u64 = 1 << 30;

/// A page lists the first few rows of a result, and only counts the rest. So the operator at the top of a query may keep
/// only the rows that will be listed, and follow them with *blank* rows, which have no cells.
#[derive(Default)]
pub struct HeldRows {
    packed: Vec<i64>,
    with_cells: u64,
    blank: u64,
    /// The rows of the open segment that have yet to be returned.
    open: core::ops::Range<u64>,
    opened: usize,
}

impl HeldRows {
    /// `count` rows, of which the first are `packed` and the others blank.
    pub fn new(layout: &Layout, packed: Vec<i64>, count: u64) -> Self {
        let with_cells = count.min((packed.len() / layout.width) as u64);
        Self { packed, with_cells, blank: count - with_cells, open: 0..0, opened: 0 }
    }

    pub fn unread(&self) -> Unread {
        let segments = self.with_cells.div_ceil(BATCH_ROWS as u64) + self.blank.div_ceil(BLANK_ROWS);
        Unread { segments: segments as usize - self.opened, rows: self.with_cells + self.blank - self.open.end }
    }

    pub fn open(&mut self) -> Segment {
        let start = self.open.end;
        let end = match start < self.with_cells {
            true => self.with_cells.min(start + BATCH_ROWS as u64),
            false => (self.with_cells + self.blank).min(start + BLANK_ROWS),
        };
        self.open = start..end;
        self.opened += 1;
        Segment { number: self.opened - 1, rows: end - start }
    }

    /// The numbers of the rows that the next pull returns.
    pub fn coming(&self) -> core::ops::Range<usize> {
        self.open.start as usize..self.open.end as usize
    }

    pub fn pull(&mut self, layout: &Layout, out: &mut Batch) -> Flow {
        out.clear();
        if self.open.is_empty() {
            return Flow::End;
        }
        if self.open.start < self.with_cells {
            let words = self.open.start as usize * layout.width..self.open.end as usize * layout.width;
            layout.unpack(&self.packed[words], out);
        }
        out.len = (self.open.end - self.open.start) as usize;
        self.open.start = self.open.end;
        Flow::More
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add_fixed(8 * self.packed.capacity() as u64);
    }
}
