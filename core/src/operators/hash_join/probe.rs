//! Pairs the rows of a probe batch with their matches, and can pause in the middle of one key's.

use super::build::{Group, HashTable};
use super::ranges::{Candidates, RangeIndex, Ranges};
use super::spec::PackedKeys;
use super::{Kind, Spec};
use crate::batch::{BATCH_ROWS, Batch, Vector, places_where};
use crate::exec::RowSet;
use crate::lanes;
use crate::prelude::*;

/// The build rows that one probe row is paired with, which lie together.
#[derive(Clone, Copy, Default)]
struct Partners {
    probe_row: u32,
    key: u32,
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
    /// Of each row that has any.
    partners: Vec<Partners>,
    /// The probe rows that have been begun or passed over.
    rows_begun: usize,
    /// The place in `partners` to go on from, and how many of those partners have been paired.
    next: usize,
    partners_done: u32,
    /// The two rows of each pair that the last call made.
    pub probe_rows: Vec<u32>,
    pub build_rows: Vec<u32>,
    pub keys: PackedKeys,
    /// If the table has an index: what the batch's rows search it for, and what is left of the current row's search.
    limits: Option<Vec<Vector>>,
    candidates: Option<Candidates>,
}

impl Probe {
    pub fn is_done(&self) -> bool {
        self.rows_begun == self.key_ids.len() && self.next == self.partners.len()
    }

    pub fn abandon(&mut self) {
        self.key_ids.clear();
        self.partners.clear();
        self.rows_begun = 0;
        self.next = 0;
        self.partners_done = 0;
    }

    /// Leaves the row that is half paired, if it already has a match.
    pub fn leave_matched_row(&mut self, matches: &[u32]) {
        if self.partners_done > 0 && matches[self.partners[self.next].probe_row as usize] > 0 {
            self.next += 1;
            self.partners_done = 0;
        }
    }

    /// For each row of the batch, how many build rows have its key.
    pub fn match_counts(&self, table: &HashTable) -> impl Iterator<Item = u32> {
        self.key_ids.iter().map(|&id| table.groups.get(id as usize).map_or(0, |group| group.len))
    }

    /// Finds the partners of each row of a new batch.
    pub fn look_up(&mut self, spec: &Spec, table: &HashTable, batch: &Batch) -> Result<()> {
        spec.pack_keys(|key| &key.probe, batch, &mut self.keys)?;
        self.rows_begun = 0;
        self.next = 0;
        table.keys.find_all(&self.keys.words, &mut self.key_ids);
        // A null's word is 0, which may be some key. But null matches nothing.
        if lanes::any_true(&self.keys.is_void) {
            for (id, _) in self.key_ids.iter_mut().zip(&self.keys.is_void).filter(|(_, is_void)| **is_void) {
                *id = RowSet::ABSENT;
            }
        }
        if spec.needs_no_pairs() {
            self.rows_begun = batch.len;
            return Ok(());
        }
        self.limits = table.index.as_ref().and(spec.ranges.as_ref()).and_then(|ranges| ranges.probe_values(batch));
        // A plain left join pairs a row that has no match with the row of nulls.
        let pads = spec.is_plain() && spec.kind == Kind::Left;
        let (ids, groups) = (self.key_ids.as_slice(), table.groups.as_slice());
        let unmatched = Group { start: table.null_row, len: 1, ..Group::default() };
        let is_selective = !pads && lanes::any_is(ids, RowSet::ABSENT);
        let matched = is_selective.then(|| places_where(ids.len(), |row| ids[row] != RowSet::ABSENT));
        let matched = matched.as_deref();
        self.partners.resize(matched.unwrap_or(ids).len(), Partners::default());
        for (place, partners) in self.partners.iter_mut().enumerate() {
            let probe_row = matched.map_or(place as u32, |rows| rows[place]);
            let key = ids[probe_row as usize];
            let group = groups.get(key as usize).unwrap_or(&unmatched);
            *partners = Partners { probe_row, key, first: group.start, count: group.len };
        }
        Ok(())
    }

    /// Pairs rows until a batch is full or the probe rows are used up. Unless `is_listed`, pairs are only counted.
    pub fn pair(&mut self, spec: &Spec, table: &HashTable, is_listed: bool) -> Paired {
        self.probe_rows.clear();
        self.build_rows.clear();
        match (&spec.ranges, &table.index) {
            (Some(ranges), Some(index)) if self.limits.is_some() => self.pair_in_ranges(spec.kind, ranges, index),
            _ => self.pair_with_all(table, is_listed),
        }
    }

    /// Gives `out` the columns of the pairs that were made last. `batch` is the one that was looked up.
    pub fn gather(&self, spec: &Spec, table: &HashTable, batch: &Batch, out: &mut Batch) {
        for &slot in &spec.from_probe {
            out.vectors[slot].gather(&batch.vectors[slot], &self.probe_rows);
        }
        for (&slot, column) in spec.from_build.iter().zip(&table.columns) {
            out.vectors[slot].gather(column, &self.build_rows);
        }
    }

    fn pair_in_ranges(&mut self, kind: Kind, ranges: &Ranges, index: &RangeIndex) -> Paired {
        let limits = self.limits.as_deref().unwrap_or_default();
        let (mut rows_begun, mut most_matches) = (self.key_ids.len(), 0);
        while let Some(&Partners { probe_row, first, count, .. }) = self.partners.get(self.next) {
            if self.partners_done == 0 {
                self.candidates =
                    Some(index.search(ranges, first..first + count, limits, probe_row as usize, kind.pairs()));
                most_matches = most_matches.max(count);
            }
            let Some(build_row) = self.candidates.as_mut().and_then(|candidates| index.next(ranges, candidates)) else {
                self.next += 1;
                self.partners_done = 0;
                continue;
            };
            self.probe_rows.push(probe_row);
            self.build_rows.push(build_row);
            self.partners_done += 1;
            if self.probe_rows.len() == BATCH_ROWS {
                rows_begun = probe_row as usize + 1;
                break;
            }
        }
        let probe_rows_begun = (rows_begun - core::mem::replace(&mut self.rows_begun, rows_begun)) as u64;
        Paired { pairs: self.probe_rows.len(), probe_rows_begun, most_matches }
    }

    /// Each row is paired with all the rows of its key.
    fn pair_with_all(&mut self, table: &HashTable, is_listed: bool) -> Paired {
        let (partners, groups) = (self.partners.as_slice(), table.groups.as_slice());
        let (mut pairs, mut most_matches) = (0, 0);
        let (mut next, mut done) = (self.next, self.partners_done);
        // Unless the batch fills up, the rows after the last that has partners are passed over too.
        let mut rows_begun = self.key_ids.len();
        while let Some(&Partners { probe_row, key, first, count }) = partners.get(next) {
            if let Some(group) = groups.get(key as usize).filter(|_| done == 0) {
                group.hits.set(group.hits.get() + 1);
                most_matches = most_matches.max(count);
            }
            let taken = (BATCH_ROWS as u32 - pairs).min(count - done);
            if is_listed {
                for partner in first + done..first + done + taken {
                    self.probe_rows.push(probe_row);
                    self.build_rows.push(partner);
                }
            }
            pairs += taken;
            done += taken;
            if done == count {
                next += 1;
                done = 0;
            }
            if pairs == BATCH_ROWS as u32 {
                rows_begun = probe_row as usize + 1;
                break;
            }
        }
        let probe_rows_begun = (rows_begun - self.rows_begun) as u64;
        self.rows_begun = rows_begun;
        self.next = next;
        self.partners_done = done;
        Paired { pairs: pairs as usize, probe_rows_begun, most_matches }
    }
}
