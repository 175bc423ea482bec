//! Pinot's `DistinctTable`: a set of values that never holds more than the leaf's limit.

use super::{Spec, memory};
use crate::exec::RowSet;
use crate::prelude::*;

pub(super) struct DistinctTable {
    pub values: RowSet,
    /// By the model in [`memory`].
    pub bytes: u64,
    /// With ORDER BY, the last value that is kept once the table is full. Later ones need no look.
    cutoff: Option<Vec<i64>>,
}

impl DistinctTable {
    pub fn new(spec: &Spec) -> Self {
        Self { values: RowSet::new(spec.layout.width), bytes: 0, cutoff: None }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether no further row can change the table. An ordered one must see them all.
    pub fn is_satisfied(&self, spec: &Spec, cap: usize) -> bool {
        spec.order.is_empty() && self.len() >= cap
    }

    /// Adds packed rows until the table is satisfied, and returns how many that took.
    pub fn add(&mut self, spec: &Spec, rows: &[i64], cap: usize) -> usize {
        let Spec { layout, order, .. } = spec;
        let words_before = self.values.words().len();
        let taken = match &self.cutoff {
            None if order.is_empty() => self.values.extend(rows, cap),
            None => self.values.extend(rows, usize::MAX),
            Some(cutoff) => {
                for row in rows.chunks_exact(layout.width).filter(|row| layout.compare(order, row, cutoff).is_lt()) {
                    self.values.insert(row);
                }
                rows.len() / layout.width
            }
        };
        self.bytes += memory::of_rows(layout, &self.values.words()[words_before..]);
        taken
    }

    /// Cuts an ordered table back to its first `cap` values.
    pub fn trim(&mut self, spec: &Spec, cap: usize) {
        if self.len() > cap {
            let kept = spec.layout.top(&spec.order, self.values.words(), cap);
            self.clear();
            self.add(spec, &kept, cap);
            self.cutoff = kept.rchunks_exact(spec.layout.width).next().map(<[i64]>::to_vec);
        }
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.bytes = 0;
        self.cutoff = None;
    }
}
