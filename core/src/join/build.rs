//! Reads a build side into a hash table.

use core::cell::Cell;

use super::{HotKey, Node};
use crate::exec::{Batch, Context, Meter, RowSet, Scan, Source, Vector};
use crate::plan::JoinPlan;
use crate::prelude::*;
use crate::table::Translator;

/// The build rows of one key, which are stored together.
#[derive(Default)]
pub(super) struct Group {
    pub start: u32,
    pub len: u32,
    /// Probe rows that have matched it.
    pub hits: Cell<u64>,
}

/// Every server probes the same table, as in a broadcast join.
pub struct HashTable {
    pub(super) plan: Rc<JoinPlan>,
    /// In the probe side's words, so that probing converts nothing. A key's id indexes `groups`.
    pub(super) keys: RowSet,
    pub(super) groups: Vec<Group>,
    /// The carried columns, ordered by key. One more row of nulls serves a left join's unmatched rows.
    pub(super) columns: Vec<Vector>,
    pub(super) null_row: u32,
}

pub struct Builder {
    table: HashTable,
    join: usize,
    servers: usize,
    scan: Scan,
    next_segment: usize,
    batch: Batch,
    translators: Vec<Translator>,
    /// Each kept row's key id, in order of arrival.
    ids: Vec<u32>,
}

impl Builder {
    pub fn new(plan: Rc<JoinPlan>, join: usize, slots: usize, servers: usize) -> Self {
        Self {
            join,
            servers,
            scan: Scan::new(plan.build.clone(), 0),
            next_segment: 0,
            batch: Batch::new(slots),
            translators: plan.keys.iter().map(|key| Translator::new(&key.build_field, &key.probe_field)).collect(),
            ids: Vec::new(),
            table: HashTable::new(plan),
        }
    }

    /// Takes one batch, and says whether the build side is read.
    pub fn step(&mut self, cx: &mut Context) -> bool {
        let docs = self.scan.read(&mut self.batch);
        if docs == 0 {
            if self.next_segment == self.table.plan.build.table.segments() {
                return true;
            }
            self.scan.open(self.next_segment);
            self.next_segment += 1;
            return false;
        }
        cx.work += 2 * docs as u64;
        cx.count((self.next_segment - 1) % self.servers, Node::Build(self.join), self.batch.len);
        self.insert();
        false
    }

    /// A row whose key is null, or is a value that the probe column cannot hold, matches nothing and is not kept.
    fn insert(&mut self) {
        let HashTable { plan, keys, groups, columns, .. } = &mut self.table;
        let mut key = vec![0; plan.keys.len().max(1)];
        for row in 0..self.batch.len {
            let mut parts = plan.keys.iter().zip(&self.translators).zip(&mut key);
            let can_match = parts.all(|((part, translator), word)| {
                self.batch.vectors[part.build]
                    .cell(row)
                    .and_then(|cell| translator.translate(cell))
                    .map(|cell| *word = cell)
                    .is_some()
            });
            if can_match {
                let id = keys.intern(&key);
                groups.resize_with(keys.len(), Group::default);
                groups[id as usize].len += 1;
                self.ids.push(id);
                plan.from_build
                    .iter()
                    .zip(&mut *columns)
                    .for_each(|(&slot, column)| column.push(self.batch.vectors[slot].cell(row)));
            }
        }
    }

    /// Orders the rows by key, with a counting sort that keeps their order within a key.
    pub fn finish(&mut self) -> HashTable {
        let empty = HashTable::new(self.table.plan.clone());
        let (mut table, ids) = (core::mem::replace(&mut self.table, empty), core::mem::take(&mut self.ids));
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
    fn new(plan: Rc<JoinPlan>) -> Self {
        let (keys, columns) = (RowSet::new(plan.keys.len().max(1)), vec![Vector::default(); plan.from_build.len()]);
        Self { plan, keys, groups: Vec::new(), columns, null_row: 0 }
    }

    /// The most build rows that one probe row has matched.
    pub fn max_fan_out(&self) -> u64 {
        self.groups.iter().filter(|group| group.hits.get() > 0).map(|group| group.len.into()).max().unwrap_or_default()
    }

    /// The `count` keys whose matches make the most rows, the hottest first.
    pub fn hottest(&self, join: usize, count: usize) -> Vec<HotKey> {
        let rows = |id: usize| self.groups[id].hits.get().saturating_mul(self.groups[id].len.into());
        let mut top: Vec<usize> = Vec::new();
        for id in (0..self.groups.len()).filter(|&id| rows(id) > 0) {
            top.insert(top.partition_point(|&hotter| rows(hotter) >= rows(id)), id);
            top.truncate(count);
        }
        let hot = |id: usize| HotKey {
            join,
            key: self.key_text(id),
            probe_rows: self.groups[id].hits.get(),
            build_rows: self.groups[id].len.into(),
        };
        top.into_iter().map(hot).collect()
    }

    pub(super) fn key_text(&self, id: usize) -> String {
        let parts = self.plan.keys.iter().zip(self.keys.row(id)).map(|(part, &word)| part.probe_field.text(Some(word)));
        if self.plan.keys.is_empty() {
            "every row".into()
        } else {
            crate::text::excerpt(&crate::text::joined(parts, ", "))
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.keys.measure(meter);
        meter.add(&self.groups);
        self.columns.iter().for_each(|column| meter.add_growing(9 * column.words.capacity() as u64));
    }
}
