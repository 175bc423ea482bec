//! What the planner tells a join.

use crate::batch::Slot;
use crate::prelude::*;
use crate::table::Field;

/// Two columns that must be equal.
pub struct Key {
    pub probe: Slot,
    pub build: Slot,
    pub probe_field: Field,
    pub build_field: Field,
}

pub struct Spec {
    /// Whether a probe row with no match is kept, beside nulls.
    pub left: bool,
    /// A cross join has none.
    pub keys: Vec<Key>,
    /// The slots of each side that something above this join reads.
    pub from_probe: Vec<Slot>,
    pub from_build: Vec<Slot>,
}

impl Spec {
    /// The words in a key. That of a cross join is one zero, which every row has.
    pub(super) fn key_width(&self) -> usize {
        self.keys.len().max(1)
    }
}
