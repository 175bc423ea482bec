//! Pairs the rows of a probe batch with their matches, and can pause in the middle of one key's.

use super::build::HashTable;
use super::spec::PackedKeys;
use super::{Kind, Spec};
use crate::batch::{BATCH_ROWS, Batch};
use crate::exec::RowSet;
use crate::prelude::*;

/// The build rows that one probe row is paired with, which lie together.
#[derive(Clone, Copy, Default)]
struct Partners {
    first: u32,
    count: u32,
}

/// What one call of [`Probe::pair`] has done.
pub(super) struct Paired {
    pub pairs: usize,
    pub probe_rows_begun: u64,
    /// The most build rows that one of those has the key of.
    pub most_matches: u32,
}

#[derive(Default)]
pub(super) struct Probe {
    /// For each row of the batch, the id of its key or [`RowSet::ABSENT`].
    pub key_ids: Vec<u32>,
    partners: Vec<Partners>,
    /// The probe row to go on with, and how many of its partners it has been paired with.
    row: usize,
    partners_done: u32,
    /// The two rows of each pair that the last call made.
    pub probe_rows: Vec<u32>,
    pub build_rows: Vec<u32>,
    pub keys: PackedKeys,
}

impl Probe {
    pub fn is_done(&self) -> bool {
        self.row == self.key_ids.len()
    }

    pub fn abandon(&mut self) {
        self.key_ids.clear();
        self.row = 0;
        self.partners_done = 0;
    }

    /// Leaves the row that is half paired, if it already has a match.
    pub fn leave_matched_row(&mut self, matches: &[u32]) {
        if self.partners_done > 0 && matches[self.row] > 0 {
            self.row += 1;
            self.partners_done = 0;
        }
    }

    pub fn partner_counts(&self) -> impl Iterator<Item = u32> {
        self.partners.iter().map(|partners| partners.count)
    }

    /// Finds the partners of each row of a new batch.
    pub fn look_up(&mut self, spec: &Spec, table: &HashTable, batch: &Batch) -> Result<()> {
        spec.pack_keys(|key| &key.probe, batch, &mut self.keys)?;
        table.keys.find_all(&self.keys.words, &mut self.key_ids);
        self.row = if spec.needs_no_pairs() { batch.len } else { 0 };
        // A null's word is 0, which may be some key. But null matches nothing.
        if self.keys.is_void.contains(&true) {
            for (id, _) in self.key_ids.iter_mut().zip(&self.keys.is_void).filter(|(_, is_void)| **is_void) {
                *id = RowSet::ABSENT;
            }
        }
        // A plain left join pairs a row that has no match with the row of nulls.
        let unmatched = Partners { first: table.null_row, count: (spec.is_plain() && spec.kind == Kind::Left).into() };
        self.partners.resize(batch.len, Partners::default());
        for (partners, &id) in self.partners.iter_mut().zip(&self.key_ids) {
            let group = table.groups.get(id as usize);
            *partners = group.map_or(unmatched, |group| Partners { first: group.start, count: group.len });
        }
        Ok(())
    }

    /// Pairs rows until a batch is full or the probe rows are used up. Unless `is_listed`, pairs are only counted.
    pub fn pair(&mut self, table: &HashTable, is_listed: bool) -> Paired {
        self.probe_rows.clear();
        self.build_rows.clear();
        let mut paired = Paired { pairs: 0, probe_rows_begun: 0, most_matches: 0 };
        let mut row = self.row;
        let mut done = self.partners_done;
        while paired.pairs < BATCH_ROWS && row < self.key_ids.len() {
            if done == 0 {
                paired.probe_rows_begun += 1;
                if let Some(group) = table.groups.get(self.key_ids[row] as usize) {
                    group.hits.set(group.hits.get() + 1);
                    paired.most_matches = paired.most_matches.max(group.len);
                }
            }
            let Partners { first, count } = self.partners[row];
            let room = (BATCH_ROWS - paired.pairs) as u32;
            let taken = room.min(count - done);
            if is_listed {
                for partner in first + done..first + done + taken {
                    self.probe_rows.push(row as u32);
                    self.build_rows.push(partner);
                }
            }
            paired.pairs += taken as usize;
            done += taken;
            if done == count {
                row += 1;
                done = 0;
            }
        }
        self.row = row;
        self.partners_done = done;
        paired
    }
}
