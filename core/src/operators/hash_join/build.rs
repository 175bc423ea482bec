//! Reads a build side into a hash table.

use core::cell::Cell;

use super::Spec;
use super::ranges::RangeIndex;
use super::spec::PackedKeys;
use crate::batch::{Batch, Vector};
use crate::decisions::join::HotKey;
use crate::exec::{Meter, RowSet};
use crate::lanes;
use crate::prelude::*;
use crate::text::{excerpt, joined};

/// The build rows of one key, which are stored together.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub start: u32,
    pub len: u32,
}

/// Every server probes the same table, as in a broadcast join.
pub(super) struct HashTable {
    /// A key's id indexes `groups`.
    pub keys: RowSet,
    pub groups: Vec<Group>,
    /// For each key, the probe rows that have matched it. Only a plain join has these: where a further condition rejects
    /// pairs, a key's hits do not tell how many rows it made.
    pub hits: Vec<Cell<u64>>,
    /// The carried columns, ordered by key. Rows whose key is null follow, and last a row of nulls for a left join.
    pub columns: Vec<Vector>,
    /// Whether each of them has a null before that last row.
    pub has_nulls: Vec<bool>,
    pub null_row: u32,
    /// Whether every key has one row, whose place is then the key's id.
    pub has_unique_keys: bool,
    /// Whether some row's key is null, and so matches nothing.
    pub has_void_key: bool,
    pub index: Option<RangeIndex>,
}

pub(super) struct Builder {
    /// Its rows are in order of arrival until it is finished.
    table: HashTable,
    /// Each row's key id, or [`RowSet::ABSENT`], if there is anything to put in the order of those.
    ids: Vec<u32>,
    /// What the index is made of, if there is to be one.
    compared: Option<Vec<Vector>>,
}

impl Builder {
    pub fn new(spec: &Spec) -> Self {
        let table = HashTable {
            keys: RowSet::new(spec.key_width()),
            groups: Vec::new(),
            hits: Vec::new(),
            columns: vec![Vector::default(); spec.from_build.len()],
            has_nulls: Vec::new(),
            null_row: 0,
            has_unique_keys: false,
            has_void_key: false,
            index: None,
        };
        let compared = spec.ranges.as_ref().and_then(|ranges| ranges.build_values(&Batch::new(0)));
        Self { table, ids: Vec::new(), compared }
    }

    pub fn insert(&mut self, spec: &Spec, batch: &Batch) -> Result<()> {
        let PackedKeys { words, is_void } = &spec.pack_keys(|key| &key.build, batch)?;
        let HashTable { keys, groups, columns, has_void_key, null_row, .. } = &mut self.table;
        let mut ids = Vec::new();
        if lanes::any_true(is_void) {
            *has_void_key = true;
            let id_of = |(key, &is_void)| if is_void { RowSet::ABSENT } else { keys.intern(key) };
            ids.extend(words.chunks_exact(spec.key_width()).zip(is_void.iter()).map(id_of));
        } else {
            keys.intern_all(words, &mut ids);
        }
        groups.resize_with(keys.len(), Group::default);
        let groups = groups.as_mut_slice();
        for &id in &ids {
            if let Some(group) = groups.get_mut(id as usize) {
                group.len += 1;
            }
        }
        *null_row += ids.len() as u32;
        if !columns.is_empty() || self.compared.is_some() {
            self.ids.append(&mut ids);
        }
        for (&slot, column) in spec.from_build.iter().zip(columns) {
            column.append(&batch.vectors[slot]);
        }
        self.compared = self.compared.take().and_then(|mut compared| {
            let more = spec.ranges.as_ref()?.build_values(batch)?;
            compared.iter_mut().zip(&more).for_each(|(values, more)| values.append(more));
            Some(compared)
        });
        Ok(())
    }

    /// Orders the rows by key.
    pub fn finish(self, spec: &Spec) -> HashTable {
        let Self { mut table, ids, mut compared, .. } = self;
        table.keys.thin_out();
        let mut end = 0;
        for group in &mut table.groups {
            group.start = end;
            end += group.len;
        }
        table.hits = vec![Cell::new(0); if spec.is_plain() { table.groups.len() } else { 0 }];
        table.has_unique_keys = end as usize == table.groups.len();
        table.has_nulls = table.columns.iter().map(Vector::has_nulls).collect();
        // Keys are numbered as they arrive, so rows that are unique or stored by key are in order already.
        let mut order = None;
        let is_in_order = ids.is_sorted();
        for column in table.columns.iter_mut().chain(compared.iter_mut().flatten()) {
            if !is_in_order {
                let arrived = core::mem::take(column);
                column.gather(&arrived, order.get_or_insert_with(|| order_by_key(&ids, &table.groups)));
            }
            column.push(None);
        }
        let ranges = spec.ranges.as_ref().zip(compared);
        table.index = ranges.and_then(|(ranges, values)| RangeIndex::new(ranges, &table.groups, &values));
        table
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.ids);
        self.compared.iter().flatten().for_each(|values| meter.add_vector(values));
        self.table.measure(meter);
    }
}

/// The rows in the order of their keys, by a counting sort that keeps their order within a key. `ids` has each row's key.
fn order_by_key(ids: &[u32], groups: &[Group]) -> Vec<u32> {
    let mut next = Vec::from_iter(groups.iter().map(|group| group.start));
    let mut next_void = groups.last().map_or(0, |last| last.start + last.len);
    let mut order = vec![0; ids.len()];
    for (row, &id) in ids.iter().enumerate() {
        let place = next.get_mut(id as usize).unwrap_or(&mut next_void);
        order[*place as usize] = row as u32;
        *place += 1;
    }
    order
}

impl HashTable {
    /// Counts a probe row for each of these keys.
    #[inline]
    pub fn count_hits(&self, ids: &[u32]) {
        let hits = self.hits.as_slice();
        for &id in ids {
            if let Some(count) = hits.get(id as usize) {
                count.set(count.get() + 1);
            }
        }
    }

    /// The `count` keys whose matches make the most rows, the hottest first.
    pub fn hottest(&self, spec: &Spec, join: usize, count: usize) -> Vec<HotKey> {
        let rows = |id: usize| self.hits[id].get().saturating_mul(self.groups[id].len.into());
        let mut top: Vec<usize> = Vec::new();
        let mut to_beat = 0;
        for id in 0..self.hits.len() {
            if rows(id) > to_beat {
                top.insert(top.partition_point(|&hotter| rows(hotter) >= rows(id)), id);
                top.truncate(count);
                to_beat = top.last().filter(|_| top.len() == count).map_or(0, |&last| rows(last));
            }
        }
        let hot = |id: usize| HotKey {
            join,
            key: self.key_text(spec, id),
            probe_rows: self.hits[id].get(),
            build_rows: self.groups[id].len.into(),
        };
        top.into_iter().map(hot).collect()
    }

    pub fn key_text(&self, spec: &Spec, id: usize) -> String {
        let (words, null_flags) = self.keys.row(id).split_at(spec.keys.len());
        let mut null_flags = null_flags.iter();
        let parts = spec.keys.iter().zip(words).map(|(part, &word)| {
            let is_null = part.null_matches_null && null_flags.next() == Some(&1);
            part.build.field.text((!is_null).then_some(word))
        });
        if spec.keys.is_empty() { "every row".into() } else { excerpt(&joined(parts, ", ")) }
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add_set(&self.keys);
        meter.add(&self.groups);
        meter.add(&self.hits);
        self.index.iter().for_each(|index| index.measure(meter));
        self.columns.iter().for_each(|column| meter.add_vector(column));
    }
}
