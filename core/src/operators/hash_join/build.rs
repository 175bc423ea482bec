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
#[derive(Default)]
pub(super) struct Group {
    pub start: u32,
    pub len: u32,
    /// Probe rows that have matched it.
    pub hits: Cell<u64>,
}

/// Every server probes the same table, as in a broadcast join.
pub(super) struct HashTable {
    /// A key's id indexes `groups`.
    pub keys: RowSet,
    pub groups: Vec<Group>,
    /// The carried columns, ordered by key. Rows whose key is null follow, and last a row of nulls for a left join.
    pub columns: Vec<Vector>,
    pub null_row: u32,
    /// Whether some row's key is null, and so matches nothing.
    pub has_void_key: bool,
    pub index: Option<RangeIndex>,
}

pub(super) struct Builder {
    /// Its rows are in order of arrival until it is finished.
    table: HashTable,
    packed: PackedKeys,
    /// Each row's key id, or [`RowSet::ABSENT`].
    ids: Vec<u32>,
    /// What the index is made of, if there is to be one.
    compared: Option<Vec<Vector>>,
}

impl Builder {
    pub fn new(spec: &Spec) -> Self {
        let table = HashTable {
            keys: RowSet::new(spec.key_width()),
            groups: Vec::new(),
            columns: vec![Vector::default(); spec.from_build.len()],
            null_row: 0,
            has_void_key: false,
            index: None,
        };
        let compared = spec.ranges.as_ref().and_then(|ranges| ranges.build_values(&Batch::new(0)));
        Self { table, packed: PackedKeys::default(), ids: Vec::new(), compared }
    }

    pub fn insert(&mut self, spec: &Spec, batch: &Batch) -> Result<()> {
        spec.pack_keys(|key| &key.build, batch, &mut self.packed)?;
        let HashTable { keys, groups, columns, has_void_key, .. } = &mut self.table;
        let PackedKeys { words, is_void } = &self.packed;
        let mut ids = Vec::new();
        if lanes::any_true(is_void) {
            *has_void_key = true;
            let id_of = |(key, &is_void)| if is_void { RowSet::ABSENT } else { keys.intern(key) };
            ids.extend(words.chunks_exact(spec.key_width()).zip(is_void).map(id_of));
        } else {
            keys.intern_all(words, &mut ids);
        }
        groups.resize_with(keys.len(), Group::default);
        for &id in &ids {
            if let Some(group) = groups.get_mut(id as usize) {
                group.len += 1;
            }
        }
        self.ids.append(&mut ids);
        for (&slot, column) in spec.from_build.iter().zip(columns) {
            append(column, &batch.vectors[slot]);
        }
        self.compared = self.compared.take().and_then(|mut compared| {
            let more = spec.ranges.as_ref()?.build_values(batch)?;
            compared.iter_mut().zip(&more).for_each(|(values, more)| append(values, more));
            Some(compared)
        });
        Ok(())
    }

    /// Orders the rows by key, with a counting sort that keeps their order within a key.
    pub fn finish(self, spec: &Spec) -> HashTable {
        let Self { mut table, ids, mut compared, .. } = self;
        table.keys.thin_out();
        table.null_row = ids.len() as u32;
        // Each group starts at its end, and moves back as its rows are placed from the last to the first.
        let mut end = 0;
        for group in &mut table.groups {
            end += group.len;
            group.start = end;
        }
        let mut void_start = table.null_row;
        let mut order = vec![0; ids.len()];
        for (row, &id) in ids.iter().enumerate().rev() {
            let start = table.groups.get_mut(id as usize).map_or(&mut void_start, |group| &mut group.start);
            *start -= 1;
            order[*start as usize] = row as u32;
        }
        for column in table.columns.iter_mut().chain(compared.iter_mut().flatten()) {
            let arrived = core::mem::take(column);
            column.gather(&arrived, &order);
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

fn append(column: &mut Vector, more: &Vector) {
    column.words.extend_from_slice(&more.words);
    column.nulls.extend_from_slice(&more.nulls);
}

impl HashTable {
    /// The `count` keys whose matches make the most rows, the hottest first.
    pub fn hottest(&self, spec: &Spec, join: usize, count: usize) -> Vec<HotKey> {
        let rows = |id: usize| self.groups[id].hits.get().saturating_mul(self.groups[id].len.into());
        let mut top: Vec<usize> = Vec::new();
        for id in (0..self.groups.len()).filter(|&id| rows(id) > 0) {
            top.insert(top.partition_point(|&hotter| rows(hotter) >= rows(id)), id);
            top.truncate(count);
        }
        let hot = |id: usize| HotKey {
            join,
            key: self.key_text(spec, id),
            probe_rows: self.groups[id].hits.get(),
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
        self.keys.measure(meter);
        meter.add(&self.groups);
        self.index.iter().for_each(|index| index.measure(meter));
        self.columns.iter().for_each(|column| meter.add_vector(column));
    }
}
