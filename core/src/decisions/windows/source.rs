//! Takes watermarks at the source, as Flink does: rows that WHERE or a join removes still move them.

use super::generator::Generator;
use crate::batch::Slot;
use crate::prelude::*;
use crate::table::Table;

/// The rowtimes of all the driving table's rows.
#[derive(Clone)]
pub struct SourceTimes {
    table: Rc<Table>,
    column: usize,
    /// Holds, for each row that reaches the window, the number of the table's row that it was made from.
    pub row_numbers: Slot,
    /// The first row that the generator has not seen, and the end of the open segment.
    next: usize,
    segment_end: usize,
}

impl SourceTimes {
    pub fn new(table: Rc<Table>, column: usize, row_numbers: Slot) -> Self {
        Self { table, column, row_numbers, next: 0, segment_end: 0 }
    }

    pub(super) fn open(&mut self, segment: usize) {
        self.segment_end = self.table.segment(segment).end;
    }

    /// Shows the generator the rows up to and including `last`, and pauses at each watermark between them.
    pub(super) fn replay_through(&mut self, last: usize, generator: &mut Generator) -> Option<i64> {
        self.replay_before(last + 1, generator)
    }

    /// The same for the rest of the segment, with the watermark that may follow its last row.
    pub(super) fn replay_rest(&mut self, generator: &mut Generator) -> Option<i64> {
        self.replay_before(self.segment_end, generator).or_else(|| generator.due(None))
    }

    fn replay_before(&mut self, end: usize, generator: &mut Generator) -> Option<i64> {
        while self.next < end {
            if let Some(time) = self.table.columns()[self.column].cell(self.next) {
                if let Some(watermark) = generator.due(Some(time)) {
                    return Some(watermark);
                }
                generator.observe(time);
            }
            self.next += 1;
        }
        None
    }
}
