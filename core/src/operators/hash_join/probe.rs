//! Pairs the rows of a probe batch with their matches, and can pause in the middle of one key's.

use cutoff_kernels::places::places_without;

use super::build::{Group, HashTable};
use super::ranges::{Candidates, RangeIndex, Ranges};
use super::spec::PackedKeys;
use super::{Kind, Spec};
use crate::batch::{BATCH_ROWS, Batch, Vector};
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
    /// The rows whose key is in the table, unless all are.
    matched: Option<Vec<u32>>,
    /// Only for a mark join: whether each row's key has a null that matches nothing.
    pub is_void: Vec<bool>,
    /// The batch's rows with those that a runtime filter removed, and the places among them of those that are left.
    pub offered: usize,
    places_offered: Option<Vec<u32>>,
    /// Of each row that has any. They are not listed if the keys are unique.
    partners: Vec<Partners>,
    /// The offered rows that have been begun or passed over.
    rows_begun: usize,
    /// The place in `partners` to go on from, and how many of those partners have been paired.
    next: usize,
    partners_done: u32,
    /// The two rows of each pair that the last call made.
    pub probe_rows: Vec<u32>,
    pub build_rows: Vec<u32>,
    /// If the table has an index: what the batch's rows search it for, and what is left of the current row's search.
    limits: Option<Vec<Vector>>,
    candidates: Option<Candidates>,
}

impl Probe {
    pub fn is_done(&self) -> bool {
        self.rows_begun == self.offered && self.next == self.partners.len()
    }

    pub fn abandon(&mut self) {
        self.offered = 0;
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
        let keys = spec.pack_keys(|key| &key.probe, batch)?;
        self.find_keys(table, &keys);
        if spec.mark.is_some() {
            self.is_void = keys.is_void.into_owned();
        }
        self.offered = batch.offered();
        self.places_offered = batch.thinned.as_ref().map(|thinned| thinned.places.clone());
        self.rows_begun = 0;
        self.next = 0;
        self.limits = None;
        if spec.needs_no_pairs() {
            self.rows_begun = self.offered;
            return Ok(());
        }
        if self.pairs_at_once(table) {
            self.partners.clear();
            return Ok(());
        }
        self.limits = table.index.as_ref().and(spec.ranges.as_ref()).and_then(|ranges| ranges.probe_values(batch));
        let (ids, groups) = (self.key_ids.as_slice(), table.groups.as_slice());
        let unmatched = Group { start: table.null_row, len: 1 };
        let matched = self.matched.as_deref().filter(|_| !spec.pads());
        self.partners.resize(matched.unwrap_or(ids).len(), Partners::default());
        for (place, partners) in self.partners.iter_mut().enumerate() {
            let probe_row = matched.map_or(place as u32, |rows| rows[place]);
            let key = ids[probe_row as usize];
            let group = groups.get(key as usize).unwrap_or(&unmatched);
            *partners = Partners { probe_row, key, first: group.start, count: group.len };
        }
        Ok(())
    }

    /// Sets `key_ids` and `matched`.
    fn find_keys(&mut self, table: &HashTable, keys: &PackedKeys) {
        table.keys.find_all(&keys.words, &mut self.key_ids);
        // A null's word is 0, which may be some key. But null matches nothing.
        if lanes::any_true(&keys.is_void) {
            for (id, _) in self.key_ids.iter_mut().zip(keys.is_void.iter()).filter(|(_, is_void)| **is_void) {
                *id = RowSet::ABSENT;
            }
        }
        let ids = self.key_ids.as_slice();
        let has_unmatched = lanes::any_is(ids, RowSet::ABSENT);
        self.matched = has_unmatched.then(|| places_without(ids, RowSet::ABSENT));
    }

    /// Moves on to a row of the batch, or to its end, and returns how many offered rows that has begun.
    fn begin_through(&mut self, row: Option<u32>) -> u64 {
        let place = |row: u32| self.places_offered.as_ref().map_or(row, |places| places[row as usize]);
        let begun = row.map_or(self.offered, |row| place(row) as usize + 1);
        (begun - core::mem::replace(&mut self.rows_begun, begun)) as u64
    }

    /// With unique keys, a batch of probe rows makes at most a batch of pairs.
    fn pairs_at_once(&self, table: &HashTable) -> bool {
        table.has_unique_keys && self.key_ids.len() <= BATCH_ROWS
    }

    /// Pairs rows until a batch is full or the probe rows are used up. Unless `is_listed`, pairs are only counted.
    pub fn pair(&mut self, spec: &Spec, table: &HashTable, is_listed: bool) -> Paired {
        self.probe_rows.clear();
        self.build_rows.clear();
        match (&spec.ranges, &table.index) {
            (Some(ranges), Some(index)) if self.limits.is_some() => self.pair_in_ranges(spec.kind, ranges, index),
            _ if self.pairs_at_once(table) => self.pair_with_one(spec, table, is_listed),
            _ => self.pair_with_all(table, is_listed),
        }
    }

    /// Gives `out` the columns of the pairs that were made last. `batch` is the one that was looked up.
    pub fn gather(&self, spec: &Spec, table: &HashTable, batch: &Batch, out: &mut Batch) {
        let is_each_row_once = self.pairs_at_once(table) && self.probe_rows.len() == batch.len;
        out.gather(batch, &spec.from_probe, (!is_each_row_once).then_some(&self.probe_rows));
        let is_padded = spec.pads() && self.matched.is_some();
        for ((&slot, column), &has_nulls) in spec.from_build.iter().zip(&table.columns).zip(&table.has_nulls) {
            out.vectors[slot].gather_knowing(column, &self.build_rows, has_nulls || is_padded);
        }
    }

    /// Each row is paired with the one row of its key.
    fn pair_with_one(&mut self, spec: &Spec, table: &HashTable, is_listed: bool) -> Paired {
        let ids = self.key_ids.as_slice();
        let picked = self.matched.as_deref().filter(|_| !spec.pads());
        match picked {
            Some(rows) => self.build_rows.extend(rows.iter().map(move |&row| ids[row as usize])),
            None if self.matched.is_some() => self.build_rows.extend(ids.iter().map(|&id| id.min(table.null_row))),
            None => self.build_rows.extend_from_slice(ids),
        }
        match picked {
            _ if !is_listed => {}
            Some(rows) => self.probe_rows.extend_from_slice(rows),
            None => self.probe_rows.extend(0..ids.len() as u32),
        }
        table.count_hits(&self.build_rows);
        let has_match = self.matched.as_ref().is_none_or(|matched| !matched.is_empty());
        Paired {
            pairs: self.build_rows.len(),
            probe_rows_begun: self.begin_through(None),
            most_matches: has_match.into(),
        }
    }

    fn pair_in_ranges(&mut self, kind: Kind, ranges: &Ranges, index: &RangeIndex) -> Paired {
        let limits = self.limits.as_deref().unwrap_or_default();
        let (mut paused_at, mut most_matches) = (None, 0);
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
                paused_at = Some(probe_row);
                break;
            }
        }
        Paired { pairs: self.probe_rows.len(), probe_rows_begun: self.begin_through(paused_at), most_matches }
    }

    /// Each row is paired with all the rows of its key.
    fn pair_with_all(&mut self, table: &HashTable, is_listed: bool) -> Paired {
        let partners = self.partners.as_slice();
        let (mut pairs, mut most_matches) = (0, 0);
        let (mut next, mut done) = (self.next, self.partners_done);
        // Unless the batch fills up, the rows after the last that has partners are passed over too.
        let mut paused_at = None;
        while let Some(&Partners { probe_row, key, first, count }) = partners.get(next) {
            if done == 0 && key != RowSet::ABSENT {
                table.count_hits(&[key]);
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
                paused_at = Some(probe_row);
                break;
            }
        }
        self.next = next;
        self.partners_done = done;
        Paired { pairs: pairs as usize, probe_rows_begun: self.begin_through(paused_at), most_matches }
    }
}
