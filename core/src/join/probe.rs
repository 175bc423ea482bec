//! Streams probe rows through a hash table, and can pause in the middle of one key's matches.

use super::{Cancellation, Cause, HashTable, Node};
use crate::exec::{BATCH_ROWS, Batch, Context, Flow, Meter, RowSet, Source};
use crate::plan::JoinKey;
use crate::prelude::*;

pub struct Probe {
    input: Box<dyn Source>,
    table: Rc<HashTable>,
    join: usize,
    server: usize,
    batch: Batch,
    /// The key id of each row of `batch`, or [`RowSet::ABSENT`].
    found: Vec<u32>,
    /// The first of the build rows that each row of `batch` is paired with, and their number.
    spans: Vec<(u32, u32)>,
    /// The probe row to go on with, and how many of its matches have been returned.
    row: usize,
    returned: u32,
    /// The two sides' rows of the batch being made.
    pairs: (Vec<u32>, Vec<u32>),
    packed: Vec<i64>,
}

impl Probe {
    pub fn new(input: Box<dyn Source>, table: Rc<HashTable>, join: usize, server: usize, slots: usize) -> Self {
        let batch = Batch::new(slots);
        Self {
            input,
            table,
            join,
            server,
            batch,
            found: Vec::new(),
            spans: Vec::new(),
            row: 0,
            returned: 0,
            pairs: Default::default(),
            packed: Vec::new(),
        }
    }

    fn look_up(&mut self) {
        let HashTable { keys, groups, null_row, plan, .. } = &*self.table;
        let vector = |key: &JoinKey| &self.batch.vectors[key.probe];
        if let [key] = plan.keys.as_slice() {
            keys.find_all(&vector(key).words, &mut self.found);
        } else {
            let width = plan.keys.len().max(1);
            self.packed.clear();
            self.packed.resize(self.batch.len * width, 0);
            for (place, key) in plan.keys.iter().enumerate() {
                self.packed.chunks_exact_mut(width).zip(&vector(key).words).for_each(|(row, &word)| row[place] = word);
            }
            keys.find_all(&self.packed, &mut self.found);
        }
        for key in plan.keys.iter().filter(|key| key.probe_field.nullable) {
            let nulls = self.found.iter_mut().zip(&vector(key).nulls).filter(|(_, null)| **null);
            nulls.for_each(|(found, _)| *found = RowSet::ABSENT);
        }
        self.spans.resize(self.found.len(), (0, 0));
        for (span, &id) in self.spans.iter_mut().zip(&self.found) {
            *span = groups.get(id as usize).map_or((*null_row, plan.left.into()), |group| (group.start, group.len));
        }
    }

    /// Pairs rows until the batch is full or the input is used up, and returns how many pairs it made and probe rows it began.
    fn pair(&mut self) -> (usize, u64) {
        let table = &*self.table;
        // With no column to carry, as under COUNT(*), the pairs need only be counted.
        let is_listed = !(table.plan.from_probe.is_empty() && table.plan.from_build.is_empty());
        let (mut made, mut begun, mut row, mut returned) = (0, 0, self.row, self.returned);
        while made < BATCH_ROWS && row < self.found.len() {
            let (start, len) = self.spans[row];
            begun += u64::from(returned == 0);
            if let (0, Some(group)) = (returned, table.groups.get(self.found[row] as usize)) {
                group.hits.set(group.hits.get() + 1);
            }
            let count = (len - returned).min((BATCH_ROWS - made) as u32);
            if is_listed {
                for partner in start + returned..start + returned + count {
                    self.pairs.0.push(row as u32);
                    self.pairs.1.push(partner);
                }
            }
            made += count as usize;
            returned += count;
            if returned == len {
                (row, returned) = (row + 1, 0);
            }
        }
        (self.row, self.returned) = (row, returned);
        (made, begun)
    }

    fn first_duplicate(&self) -> Option<Cancellation> {
        let is_repeated = |id: &usize| self.table.groups.get(*id).is_some_and(|group| group.len > 1);
        let id = self.found.iter().map(|&id| id as usize).find(is_repeated)?;
        let group = &self.table.groups[id];
        group.hits.set(group.hits.get() + 1);
        Some(Cancellation {
            cause: Cause::Duplicate { key: self.table.key_text(id), matches: group.len.into() },
            join: self.join,
        })
    }
}

impl Source for Probe {
    fn open(&mut self, segment: usize) {
        self.found.clear();
        (self.row, self.returned) = (0, 0);
        self.input.open(segment);
    }

    /// Either takes a batch or returns one, never both, so that a cancellation lands between two batches.
    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        if self.row == self.found.len() {
            let flow = self.input.pull(cx, &mut self.batch)?;
            self.row = 0;
            self.look_up();
            cx.work += self.batch.len as u64;
            if let Some(coordinator) =
                cx.coordinator.as_mut().filter(|it| it.rule.unique_keys && it.cancellation.is_none())
                && let Some(duplicate) = self.first_duplicate()
            {
                coordinator.refuse(duplicate, &mut cx.trace);
            }
            return Ok(flow);
        }
        self.pairs.0.clear();
        self.pairs.1.clear();
        let (made, begun) = self.pair();
        let HashTable { plan, columns, .. } = &*self.table;
        plan.from_probe.iter().for_each(|&slot| out.vectors[slot].gather(&self.batch.vectors[slot], &self.pairs.0));
        plan.from_build.iter().zip(columns).for_each(|(&slot, column)| out.vectors[slot].gather(column, &self.pairs.1));
        out.len = made;
        cx.work += self.pairs.0.len() as u64;
        cx.coordinator.iter_mut().for_each(|coordinator| coordinator.note_probed(self.join, begun));
        cx.count(self.server, Node::Join(self.join), made);
        Ok(Flow::More)
    }

    fn measure(&self, meter: &mut Meter) {
        self.input.measure(meter);
    }
}
