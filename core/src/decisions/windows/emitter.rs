//! Folds the rows that are due into their key's accumulators, and sends them on.
//!
//! Timers release a row or a few at a time. Those rows are collected, so that each aggregate takes many in one loop.

use core::cell::RefCell;

use super::Spec;
use super::spec::BufferedRow;
use crate::aggregate::States;
use crate::batch::{Batch, Vector};
use crate::exec::Meter;
use crate::hash::mix;
use crate::prelude::*;
use crate::query::Frame;

/// Stands for a null aggregate in a digest.
const NULL_IN_DIGEST: u64 = u64::MAX / 3;

struct Collected {
    key: u32,
    /// Whether the next row has the same key and rowtime.
    is_tied: bool,
    /// Its number in the stream.
    number: u64,
}

pub(super) struct Emitter {
    spec: Rc<Spec>,
    /// For each aggregate, with a state for each key. The page reads them too, and reading one may rearrange it.
    accumulators: RefCell<Vec<Box<dyn States>>>,
    /// The rows that have been collected, and their packed cells.
    collected: Vec<Collected>,
    cells: Vec<i64>,
    unpacked: Batch,
}

impl Emitter {
    pub fn new(spec: Rc<Spec>) -> Self {
        Self {
            accumulators: RefCell::new(spec.aggregates.iter().map(|call| call.aggregate.states()).collect()),
            collected: Vec::new(),
            cells: Vec::new(),
            unpacked: Batch::new(spec.row.slots.iter().max().map_or(0, |last| last + 1)),
            spec,
        }
    }

    /// Makes sure that so many keys have accumulators.
    pub fn grow(&mut self, keys: usize) {
        self.accumulators.get_mut().iter_mut().for_each(|states| states.grow(keys));
    }

    /// Takes a row that is due. `is_tied` says that the next row has the same key and rowtime.
    #[inline(always)]
    pub fn collect(&mut self, key: u32, row: BufferedRow, is_tied: bool) {
        self.collected.push(Collected { key, is_tied, number: row.number() });
        for &word in row.cells() {
            self.cells.push(word);
        }
    }

    pub fn collected(&self) -> usize {
        self.collected.len()
    }

    /// Adds the collected rows to `out`, which a version that runs only for comparison lacks. Returns their digest.
    pub fn emit(&mut self, mut out: Option<&mut Batch>) -> u64 {
        let Spec { aggregates, row: layout, carried, frame, .. } = &*self.spec;
        let count = self.collected();
        layout.unpack(&self.cells, &mut self.unpacked);
        let column = |place: usize| &self.unpacked.vectors[layout.slots[place]];
        // COUNT(*) counts a cell that is never null.
        let never_null = Vector::repeated(Some(0), count);

        let keys = Vec::from_iter(self.collected.iter().map(|row| row.key));
        // With RANGE a row sees all the rows of its rowtime, and with ROWS only itself and those before it.
        let waits = Vec::from_iter(self.collected.iter().map(|row| row.is_tied && *frame == Frame::Range));

        let mut digests = Vec::from_iter(self.collected.iter().map(|row| mix(row.number + 1)));
        for (call, states) in aggregates.iter().zip(self.accumulators.get_mut()) {
            let values = states.add_running(&keys, &waits, call.argument.map_or(&never_null, column));
            for (row, digest) in digests.iter_mut().enumerate() {
                *digest = mix(*digest ^ values.cell(row).map_or(NULL_IN_DIGEST, |word| word as u64));
            }
            if let Some(out) = &mut out {
                out.vectors[call.slot].append(&values);
            }
        }
        if let Some(out) = out {
            (0..*carried).for_each(|place| out.vectors[layout.slots[place]].append(column(place)));
            out.len += count;
        }
        self.collected.clear();
        self.cells.clear();
        digests.into_iter().fold(0, u64::wrapping_add)
    }

    /// For the page: each aggregate's value so far.
    pub fn texts_of(&self, key: u32) -> Vec<String> {
        let mut accumulators = self.accumulators.borrow_mut();
        let calls = self.spec.aggregates.iter().zip(accumulators.iter_mut());
        calls.map(|(call, states)| call.aggregate.result.text(states.value(key as usize).unwrap_or_default())).collect()
    }

    pub fn measure_accumulators(&self, meter: &mut Meter) {
        self.accumulators.borrow().iter().for_each(|states| states.measure(meter));
    }

    /// The heap for rows on their way out, which are no part of Flink's state.
    pub fn measure_collected(&self, meter: &mut Meter) {
        meter.add(&self.collected);
        meter.add(&self.cells);
        self.unpacked.vectors.iter().for_each(|vector| meter.add_vector(vector));
    }
}
