//! What the planner tells a window, and the form in which the window buffers a row.

use core::cell::Cell;

use super::SourceTimes;
use crate::aggregate::Aggregate;
use crate::batch::Slot;
use crate::exec::Layout;
use crate::prelude::*;
use crate::query::Frame;
use crate::table::Field;

/// One aggregate of the select list.
#[derive(Clone)]
pub struct Call {
    pub aggregate: Aggregate,
    pub has_wrapped: Rc<Cell<bool>>,
    /// The slot that it fills.
    pub slot: Slot,
    /// Its argument's place in [`Spec::row`]. `COUNT(*)` has none.
    pub argument: Option<usize>,
}

pub struct Spec {
    pub frame: Frame,
    pub keys: Layout,
    pub rowtime: Slot,
    pub rowtime_field: Field,
    /// What is buffered of a row: the `carried` columns that the result needs, and then other arguments.
    pub row: Layout,
    pub carried: usize,
    pub aggregates: Vec<Call>,
    /// Only where a filter or a join lies between the window and the table that has its rowtime.
    pub source_times: Option<SourceTimes>,
}

impl Spec {
    /// What it reads.
    pub fn slots(&self) -> Vec<Slot> {
        let row_numbers = self.source_times.as_ref().map(|source| source.row_numbers);
        [&self.keys.slots[..], &self.row.slots, &[self.rowtime], row_numbers.as_slice()].concat()
    }

    pub(super) fn buffered_width(&self) -> usize {
        self.row.width + BufferedRow::EXTRA_WORDS
    }
}

/// A packed row, followed by its number in the stream and the time at which it arrived.
#[derive(Clone, Copy)]
pub(super) struct BufferedRow<'a>(pub &'a [i64]);

impl<'a> BufferedRow<'a> {
    const EXTRA_WORDS: usize = 2;

    /// Fills in what follows the cells.
    #[inline(always)]
    pub fn stamp(words: &mut [i64], number: u64, arrived_at: i64) {
        let first = words.len() - Self::EXTRA_WORDS;
        words[first] = number as i64;
        words[first + 1] = arrived_at;
    }

    #[inline(always)]
    pub fn cells(self) -> &'a [i64] {
        &self.0[..self.0.len() - Self::EXTRA_WORDS]
    }

    #[inline(always)]
    pub fn number(self) -> u64 {
        self.0[self.0.len() - 2] as u64
    }

    #[inline(always)]
    pub fn arrived_at(self) -> i64 {
        self.0[self.0.len() - 1]
    }
}
