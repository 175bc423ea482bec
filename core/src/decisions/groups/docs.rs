//! The docs that have been read, and the partial groups that they make.
//!
//! A real server merges the states of its aggregates. Here a partial group is a chain of its docs, and merging joins two
//! chains. That gives the same values, and works for every aggregate. A group's states take in its new docs when it is
//! next ranked, so a doc is added at most once in its segment, once on its server and once at the broker.

use super::Spec;
use super::spec::{Clause, MEASURE, Reading};
use crate::aggregate::States;
use crate::batch::{BATCH_ROWS, Batch, Vector, places_where};
use crate::exec::{Layout, Meter, RowSet, SortKey};
use crate::prelude::*;

/// Some of the docs of one key.
#[derive(Clone, Copy)]
pub(super) struct Partial {
    /// Keys are numbered as they first come.
    pub key: u32,
    pub docs: u32,
    /// A bit for each server that it has docs of.
    pub servers: u64,
    first: u32,
    last: u32,
    /// Its place among the states, once it has been ranked, and its first doc that those have not taken in.
    state: Option<u32>,
    unadded: Option<u32>,
}

/// Some columns of some groups.
pub(super) struct Sheet {
    pub layout: Layout,
    /// For each row, its group's place among those that were read.
    pub places: Vec<u32>,
    words: Vec<i64>,
}

impl Sheet {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn row(&self, row: usize) -> &[i64] {
        &self.words[row * self.layout.width..][..self.layout.width]
    }

    pub fn cell(&self, row: usize, column: usize) -> Option<i64> {
        self.layout.cell(self.row(row), column)
    }

    /// A cell as a number, if it is one.
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        self.layout.fields[column].magnitude(self.cell(row, column)?)
    }

    /// A row's measure. A null sum adds nothing.
    pub fn level(&self, row: usize) -> f64 {
        self.number(row, MEASURE).unwrap_or(0.0)
    }

    /// The earlier group wins a tie.
    fn sorted(self, order: &[SortKey]) -> Self {
        let rows = self.layout.sorted(order, &self.words);
        Self {
            places: rows.iter().map(|&row| self.places[row as usize]).collect(),
            words: self.layout.picked(&self.words, &rows),
            layout: self.layout,
        }
    }
}

pub(super) struct Docs {
    spec: Rc<Spec>,
    pub keys: RowSet,
    /// For each key, all its docs and their servers.
    pub whole: Vec<(u32, u64)>,
    /// For each call: the inputs of every doc, a state for each key, and the states of partial groups.
    inputs: Vec<Vec<Vector>>,
    true_states: Vec<Box<dyn States>>,
    states: Vec<Box<dyn States>>,
    states_used: u32,
    /// For each doc, the next of its chain.
    next: Vec<u32>,
    batch: Batch,
}

impl Docs {
    pub fn new(spec: Rc<Spec>, batch: Batch) -> Self {
        let calls = &spec.group.calls;
        let states = || Vec::from_iter(calls.iter().map(|call| call.aggregate.states()));
        Self {
            keys: RowSet::new(spec.group.keys.width),
            whole: Vec::new(),
            inputs: calls.iter().map(|call| vec![Vector::default(); call.inputs.len()]).collect(),
            true_states: states(),
            states: states(),
            states_used: 0,
            next: Vec::new(),
            batch,
            spec,
        }
    }

    /// Keeps a batch that a server has read, and returns each of its docs as a group of its own.
    pub fn take(&mut self, batch: &Batch, server: u32) -> Vec<Partial> {
        let (mut packed, mut keys) = (Vec::new(), Vec::new());
        self.keys.intern_all(self.spec.group.keys.pack(batch, &mut packed), &mut keys);
        self.whole.resize(self.keys.len(), (0, 0));
        for ((call, states), kept) in self.spec.group.calls.iter().zip(&mut self.true_states).zip(&mut self.inputs) {
            let inputs = Vec::from_iter(call.inputs.iter().map(|&slot| &batch.vectors[slot]));
            states.grow(self.keys.len());
            states.add(&keys, &inputs);
            kept.iter_mut().zip(inputs).for_each(|(kept, input)| kept.append(input));
        }
        let alone = |key: u32| {
            let (doc, whole) = (self.next.len() as u32, &mut self.whole[key as usize]);
            *whole = (whole.0 + 1, whole.1 | 1 << server);
            self.next.push(doc);
            Partial { key, docs: 1, servers: 1 << server, first: doc, last: doc, state: None, unadded: Some(doc) }
        };
        keys.into_iter().map(alone).collect()
    }

    pub fn merge(&mut self, group: &mut Partial, later: Partial) {
        self.next[group.last as usize] = later.first;
        group.last = later.last;
        group.unadded = group.unadded.or(Some(later.first));
        group.docs += later.docs;
        group.servers |= later.servers;
    }

    pub fn is_whole(&self, group: &Partial) -> bool {
        group.docs == self.whole[group.key as usize].0
    }

    /// Brings the groups' states up to date, and returns each one's key and state.
    fn catch_up(&mut self, groups: &mut [Partial]) -> Vec<(u32, u32)> {
        let (mut docs, mut owners, mut caught_up) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            let state = *group.state.get_or_insert_with(|| {
                self.states_used += 1;
                self.states_used - 1
            });
            let after = |&doc: &u32| (doc != group.last).then(|| self.next[doc as usize]);
            docs.extend(core::iter::successors(group.unadded.take(), after));
            owners.resize(docs.len(), state);
            caught_up.push((group.key, state));
        }
        for (states, kept) in self.states.iter_mut().zip(&self.inputs) {
            states.grow(self.states_used as usize);
            for (docs, owners) in docs.chunks(BATCH_ROWS).zip(owners.chunks(BATCH_ROWS)) {
                let mut inputs = vec![Vector::default(); kept.len()];
                inputs.iter_mut().zip(kept).for_each(|(input, kept)| input.gather(kept, docs));
                states.add(owners, &Vec::from_iter(&inputs));
            }
        }
        caught_up
    }

    /// The groups from the best, by their values so far.
    pub fn rank(&mut self, groups: &mut [Partial]) -> Result<Sheet> {
        let (spec, groups) = (self.spec.clone(), self.catch_up(groups));
        Ok(read(&spec, &spec.for_ranking, &groups, &self.keys, &mut self.states, &mut self.batch)?.sorted(&spec.order))
    }

    /// The rows that the query makes of some groups, before its LIMIT.
    pub fn result_of(&mut self, groups: &mut [Partial]) -> Result<Sheet> {
        let (spec, groups) = (self.spec.clone(), self.catch_up(groups));
        read(&spec, &spec.for_result, &groups, &self.keys, &mut self.states, &mut self.batch)
            .map(|rows| self.in_order(rows))
    }

    /// The same of the true groups. A row's place is its key.
    pub fn true_result(&mut self) -> Result<Sheet> {
        let (spec, groups) = (self.spec.clone(), Vec::from_iter((0..self.keys.len() as u32).map(|key| (key, key))));
        read(&spec, &spec.for_result, &groups, &self.keys, &mut self.true_states, &mut self.batch)
            .map(|rows| self.in_order(rows))
    }

    fn in_order(&self, rows: Sheet) -> Sheet {
        if self.spec.outline.rule.clauses.order == super::Order::None { rows } else { rows.sorted(&self.spec.order) }
    }

    /// Gives a batch the keys and the aggregates of some groups.
    pub fn write(&mut self, groups: &mut [Partial], out: &mut Batch) -> Result<()> {
        let groups = self.catch_up(groups);
        fill(&self.spec, &groups, &self.keys, &mut self.states, out)
    }

    pub fn key_text(&self, key: u32) -> String {
        self.spec.group.keys.text(self.keys.row(key as usize))
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add_set(&self.keys);
        meter.add(&self.whole);
        meter.add(&self.next);
        self.inputs.iter().flatten().for_each(|input| meter.add_vector(input));
        self.true_states.iter().chain(&self.states).for_each(|states| states.measure(meter));
    }
}

/// Each of `groups` is a key and a state.
fn fill(
    spec: &Spec,
    groups: &[(u32, u32)],
    keys: &RowSet,
    states: &mut [Box<dyn States>],
    out: &mut Batch,
) -> Result<()> {
    out.clear();
    let packed = spec.group.keys.picked(keys.words(), &Vec::from_iter(groups.iter().map(|&(key, _)| key)));
    spec.group.keys.unpack(&packed, out);
    for (call, states) in spec.group.calls.iter().zip(states) {
        for &(_, state) in groups {
            out.vectors[call.slot].push(states.value(state as usize)?);
        }
    }
    out.len = groups.len();
    Ok(())
}

fn read(
    spec: &Spec,
    reading: &Reading,
    groups: &[(u32, u32)],
    keys: &RowSet,
    states: &mut [Box<dyn States>],
    batch: &mut Batch,
) -> Result<Sheet> {
    let mut sheet = Sheet { layout: reading.layout.clone(), places: Vec::new(), words: Vec::new() };
    let mut packed = Vec::new();
    for (first, groups) in (0..).step_by(BATCH_ROWS).zip(groups.chunks(BATCH_ROWS)) {
        fill(spec, groups, keys, states, batch)?;
        let mut places = Vec::from_iter(first..first + groups.len() as u32);
        for clause in &reading.clauses {
            match clause {
                Clause::Compute(slot, expr) => batch.vectors[*slot] = expr.evaluate(batch)?.into_owned(),
                Clause::Having(condition) => {
                    let truths = condition.evaluate(batch)?;
                    let passing = places_where(batch.len, |row| truths.cell(row) == Some(1));
                    places = passing.iter().map(|&row| places[row as usize]).collect();
                    batch.keep(&passing);
                }
            }
        }
        sheet.words.extend_from_slice(reading.layout.pack(batch, &mut packed));
        sheet.places.extend(places);
    }
    Ok(sheet)
}
