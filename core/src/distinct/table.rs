//! Pinot's `DistinctTable`: a set of values that never holds more than the leaf's limit.

use super::memory;
use crate::exec::RowSet;
use crate::plan::Output;
use crate::prelude::*;

pub(super) struct DistinctTable {
    pub values: RowSet,
    /// By the model in [`memory`].
    pub bytes: u64,
    /// With ORDER BY, the last value that is kept once the table is full. Later ones need no look.
    cutoff: Option<Vec<i64>>,
}

impl DistinctTable {
    pub fn new(output: &Output) -> Self {
        Self { values: RowSet::new(output.layout.width), bytes: 0, cutoff: None }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether no further row can change the table. An ordered one must see them all.
    pub fn is_satisfied(&self, output: &Output, cap: usize) -> bool {
        output.order.is_empty() && self.len() >= cap
    }

    /// Adds packed rows until the table is satisfied, and returns how many that took.
    pub fn add(&mut self, output: &Output, rows: &[i64], cap: usize) -> usize {
        let (layout, before) = (&output.layout, self.values.words().len());
        let taken = match &self.cutoff {
            None => self.values.extend(rows, if output.order.is_empty() { cap } else { usize::MAX }),
            Some(cutoff) => {
                for row in
                    rows.chunks_exact(layout.width).filter(|row| layout.compare(&output.order, row, cutoff).is_lt())
                {
                    self.values.insert(row);
                }
                rows.len() / layout.width
            }
        };
        self.bytes += memory::of_rows(layout, &self.values.words()[before..]);
        taken
    }

    /// Cuts an ordered table back to its first `cap` values.
    pub fn trim(&mut self, output: &Output, cap: usize) {
        if self.len() > cap {
            let kept = output.layout.top(&output.order, self.values.words(), cap);
            self.clear();
            self.add(output, &kept, cap);
            self.cutoff = kept.rchunks_exact(output.layout.width).next().map(<[i64]>::to_vec);
        }
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.bytes = 0;
        self.cutoff = None;
    }
}
