//! Reads a build side into a hash table.

use core::cell::Cell;

use super::{HotKey, Spec};
use crate::batch::{Batch, Vector};
use crate::exec::{Meter, RowSet};
use crate::prelude::*;
use crate::table::Translator;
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
    /// In the probe side's words, so that probing converts nothing. A key's id indexes `groups`.
    pub keys: RowSet,
    pub groups: Vec<Group>,
    /// The carried columns, ordered by key. One more row of nulls serves a left join's unmatched rows.
    pub columns: Vec<Vector>,
    pub null_row: u32,
}

pub(super) struct Builder {
    /// Its rows are in order of arrival until it is finished.
    table: HashTable,
    translators: Vec<Translator>,
    /// Each kept row's key id.
    ids: Vec<u32>,
}

impl Builder {
    pub fn new(spec: &Spec) -> Self {
        let table = HashTable {
            keys: RowSet::new(spec.key_width()),
            groups: Vec::new(),
            columns: vec![Vector::default(); spec.from_build.len()],
            null_row: 0,
        };
        let translators = spec.keys.iter().map(|key| Translator::new(&key.build_field, &key.probe_field)).collect();
        Self { table, translators, ids: Vec::new() }
    }

    pub fn insert(&mut self, spec: &Spec, batch: &Batch) {
        let mut key = vec![0; spec.key_width()];
        for row in 0..batch.len {
            if self.read_key(spec, batch, row, &mut key).is_none() {
                continue;
            }
            let HashTable { keys, groups, columns, .. } = &mut self.table;
            let id = keys.intern(&key);
            groups.resize_with(keys.len(), Group::default);
            groups[id as usize].len += 1;
            self.ids.push(id);
            for (&slot, column) in spec.from_build.iter().zip(columns) {
                column.push(batch.vectors[slot].cell(row));
            }
        }
    }

    /// A row whose key is null, or is a value that the probe column cannot hold, matches nothing and has no key.
    fn read_key(&self, spec: &Spec, batch: &Batch, row: usize, key: &mut [i64]) -> Option<()> {
        for ((part, translator), word) in spec.keys.iter().zip(&self.translators).zip(key) {
            *word = translator.translate(batch.vectors[part.build].cell(row)?)?;
        }
        Some(())
    }

    /// Orders the rows by key, with a counting sort that keeps their order within a key.
    pub fn finish(self) -> HashTable {
        let Self { mut table, ids, .. } = self;
        // Each group starts at its end, and moves back as its rows are placed from the last to the first.
        for group in &mut table.groups {
            table.null_row += group.len;
            group.start = table.null_row;
        }
        let mut order = vec![0; ids.len()];
        for (row, &id) in ids.iter().enumerate().rev() {
            let group = &mut table.groups[id as usize];
            group.start -= 1;
            order[group.start as usize] = row as u32;
        }
        for column in &mut table.columns {
            let arrived = core::mem::take(column);
            column.gather(&arrived, &order);
            column.push(None);
        }
        table
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.ids);
        self.table.measure(meter);
    }
}

impl HashTable {
    /// The most build rows that one probe row has matched.
    pub fn max_fan_out(&self) -> u64 {
        self.groups.iter().filter(|group| group.hits.get() > 0).map(|group| group.len.into()).max().unwrap_or_default()
    }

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
        let parts = spec.keys.iter().zip(self.keys.row(id)).map(|(part, &word)| part.probe_field.text(Some(word)));
        if spec.keys.is_empty() { "every row".into() } else { excerpt(&joined(parts, ", ")) }
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.keys.measure(meter);
        meter.add(&self.groups);
        self.columns.iter().for_each(|column| meter.add_vector(column));
    }
}
