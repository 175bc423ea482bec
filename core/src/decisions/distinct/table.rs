//! Pinot's `DistinctTable`: a set of values that never holds more than the leaf's limit.

use super::share::Share;
use super::{Model, Spec, memory};
use crate::exec::RowSet;
use crate::prelude::*;

/// What stands for the values of a described table.
struct Modelled {
    held: Share,
    /// The part of that which no tracker has been fed.
    unheard: Share,
    bytes_each: u64,
}

pub(super) struct DistinctTable {
    /// Empty if the table is modelled.
    pub values: RowSet,
    modelled: Option<Box<Modelled>>,
    /// By the model in [`memory`].
    pub bytes: u64,
    /// With ORDER BY, the last value that is kept once the table is full. Later ones need no look.
    cutoff: Option<Vec<i64>>,
}

impl DistinctTable {
    pub fn new(spec: &Spec, described: Option<&Model>) -> Self {
        let modelled = described.map(|table| {
            let bytes_each = memory::of_described_value(&table.counts);
            Box::new(Modelled { held: table.nothing(), unheard: table.nothing(), bytes_each })
        });
        Self { values: RowSet::new(spec.layout.width), modelled, bytes: 0, cutoff: None }
    }

    pub fn len(&self) -> u64 {
        self.share().map_or(self.values.len() as u64, Share::count)
    }

    pub fn share(&self) -> Option<&Share> {
        self.modelled.as_ref().map(|modelled| &modelled.held)
    }

    /// Whether no further row can change the table. An ordered one must see them all.
    pub fn is_satisfied(&self, spec: &Spec, cap: u64) -> bool {
        spec.order.is_empty() && self.len() >= cap
    }

    /// Adds packed rows until the table is satisfied, and returns how many that took.
    pub fn add(&mut self, spec: &Spec, rows: &[i64], cap: u64) -> usize {
        let Spec { layout, order, .. } = spec;
        let words_before = self.values.words().len();
        let taken = match &self.cutoff {
            None if order.is_empty() => self.values.extend(rows, cap.try_into().unwrap_or(usize::MAX)),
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

    /// Adds some of a described table's values, until the table is satisfied.
    pub fn add_share(&mut self, share: &Share, cap: u64) {
        let Some(modelled) = &mut self.modelled else { return };
        modelled.held.add(share);
        modelled.held.cap(cap);
        modelled.unheard.add(share);
        self.bytes = modelled.held.count().saturating_mul(modelled.bytes_each);
    }

    /// Adds the values of another table, until this one is satisfied.
    pub fn merge(&mut self, spec: &Spec, other: &Self, cap: u64) {
        match other.share() {
            Some(share) => self.add_share(share, cap),
            None => drop(self.add(spec, other.values.words(), cap)),
        }
    }

    /// Shares do not know which values they have in common, so a tracker must be fed each only once.
    pub fn take_unheard(&mut self) -> Option<Share> {
        self.modelled.as_mut().map(|modelled| core::mem::replace(&mut modelled.unheard, modelled.held.emptied()))
    }

    /// Cuts an ordered table back to its first `cap` values.
    pub fn trim(&mut self, spec: &Spec, cap: u64) {
        if self.values.len() as u64 > cap {
            let kept = spec.layout.top(&spec.order, self.values.words(), cap as usize);
            self.clear();
            self.add(spec, &kept, cap);
            self.cutoff = kept.rchunks_exact(spec.layout.width).next().map(<[i64]>::to_vec);
        }
    }

    pub fn clear(&mut self) {
        self.values.clear();
        if let Some(modelled) = &mut self.modelled {
            modelled.held = modelled.held.emptied();
            modelled.unheard = modelled.held.emptied();
        }
        self.bytes = 0;
        self.cutoff = None;
    }
}
