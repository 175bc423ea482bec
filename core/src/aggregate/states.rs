//! A state for each group. The function is chosen once for a batch, and its loop has no dispatch for each row.

use super::{Function, Row};
use crate::batch::Vector;
use crate::exec::{Meter, RowSet};
use crate::prelude::*;

pub trait States {
    /// Makes sure that there are so many groups.
    fn grow(&mut self, groups: usize);

    /// Adds a batch's rows, each to its group.
    fn add(&mut self, groups: &[u32], inputs: &[&Vector]);

    /// Adds so many rows to the first group.
    fn add_to_first(&mut self, rows: usize, inputs: &[&Vector]);

    /// Adds one row's only input.
    fn add_cell(&mut self, group: usize, cell: Option<i64>);

    fn value(&mut self, group: usize) -> Result<Option<i64>>;

    /// See [`Function::text`].
    fn text(&self, group: usize) -> Option<String>;

    fn bounds(&self, group: usize) -> Option<[f64; 2]>;

    fn measure(&self, meter: &mut Meter);
}

pub(super) struct StatesOf<F: Function> {
    function: Rc<F>,
    states: Vec<F::State>,
    /// With DISTINCT, the pairs of group and value that have been added.
    seen: Option<RowSet>,
    added: u64,
}

impl<F: Function> StatesOf<F> {
    pub fn new(function: Rc<F>, is_distinct: bool) -> Self {
        Self { function, states: Vec::new(), seen: is_distinct.then(|| RowSet::new(2)), added: 0 }
    }

    #[inline(always)]
    fn add_each(&mut self, inputs: &[&Vector], groups: impl Iterator<Item = usize>) {
        let (function, states) = (&*self.function, self.states.as_mut_slice());
        let Some(first) = inputs.first() else {
            return groups.for_each(|group| function.add_blank_rows(&mut states[group], 1));
        };
        self.added += first.len() as u64;
        let rows = groups.zip(first.words.iter().zip(&first.nulls)).enumerate();
        match &mut self.seen {
            None => {
                for (number, (group, (&word, &is_null))) in rows {
                    if !is_null || F::SEES_NULLS {
                        function.add(&mut states[group], word, Row { inputs, number });
                    }
                }
            }
            Some(seen) => {
                for (number, (group, (&word, &is_null))) in rows {
                    if !is_null && seen.insert(&[group as i64, word]) {
                        function.add(&mut states[group], word, Row { inputs, number });
                    }
                }
            }
        }
    }
}

impl<F: Function> States for StatesOf<F> {
    fn grow(&mut self, groups: usize) {
        self.states.resize_with(groups.max(self.states.len()), F::State::default);
    }

    fn add(&mut self, groups: &[u32], inputs: &[&Vector]) {
        self.add_each(inputs, groups.iter().map(|&group| group as usize));
    }

    fn add_to_first(&mut self, rows: usize, inputs: &[&Vector]) {
        match inputs {
            [] => self.function.add_blank_rows(&mut self.states[0], rows as u64),
            _ => self.add_each(inputs, core::iter::repeat(0)),
        }
    }

    fn add_cell(&mut self, group: usize, cell: Option<i64>) {
        if let Some(word) = cell {
            self.function.add(&mut self.states[group], word, Row { inputs: &[], number: 0 });
        }
    }

    fn value(&mut self, group: usize) -> Result<Option<i64>> {
        self.function.value(&mut self.states[group])
    }

    fn text(&self, group: usize) -> Option<String> {
        self.function.text(self.states.get(group)?)
    }

    fn bounds(&self, group: usize) -> Option<[f64; 2]> {
        self.function.bounds(self.states.get(group)?)
    }

    fn measure(&self, meter: &mut Meter) {
        let (for_row, most) = self.function.growth();
        meter.add(&self.states);
        meter.add_fixed((for_row * self.added).min(most.saturating_mul(self.states.len() as u64)));
        self.seen.iter().for_each(|seen| seen.measure(meter));
    }
}
