//! The groups that a segment, a server or the broker holds, in the order in which they came.

use super::docs::Partial;
use crate::exec::Meter;
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Table {
    groups: Vec<Partial>,
    /// For each key, one more than its place among the groups, or 0.
    places: Vec<u32>,
}

impl Table {
    pub fn len(&self) -> u64 {
        self.groups.len() as u64
    }

    pub fn groups(&mut self) -> &mut [Partial] {
        &mut self.groups
    }

    pub fn find(&mut self, key: u32) -> Option<&mut Partial> {
        let place = self.places.get(key as usize)?.checked_sub(1)?;
        Some(&mut self.groups[place as usize])
    }

    /// The group's key must be new to the table.
    pub fn insert(&mut self, group: Partial) {
        self.places.resize(self.places.len().max(group.key as usize + 1), 0);
        self.groups.push(group);
        self.places[group.key as usize] = self.groups.len() as u32;
    }

    /// Empties it.
    pub fn take(&mut self) -> Vec<Partial> {
        self.groups.iter().for_each(|group| self.places[group.key as usize] = 0);
        core::mem::take(&mut self.groups)
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.groups);
        meter.add(&self.places);
    }
}
