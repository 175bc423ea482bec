//! A state for each group. The function is chosen once for a batch, and its loop has no dispatch for each row.

use super::{FewGroups, Function, Row};
use crate::batch::{Vector, places_where};
use crate::exec::{Meter, RowSet};
use crate::prelude::*;
use crate::table::decimal::SCALED_BITS;
use cutoff_kernels::subtotals;

/// Whether no cell is null or a spilled decimal, and no sum of them can overflow a word.
fn can_sum(cells: &Vector) -> bool {
    subtotals::can_sum(cells, SCALED_BITS)
}

pub trait States {
    /// Makes sure that there are so many groups.
    fn grow(&mut self, groups: usize);

    /// Adds a batch's rows, each to its group.
    fn add(&mut self, groups: &[u32], inputs: &[&Vector]);

    /// The same, by subtotals if the function and the words allow.
    fn add_to_few(&mut self, few: &FewGroups, inputs: &[&Vector]);

    /// Adds so many rows to the first group.
    fn add_to_first(&mut self, rows: usize, inputs: &[&Vector]);

    /// Adds the only input of some rows in order, and gives each row its group's value so far. A row that `waits` gets the
    /// next row's value instead. It is for the aggregates that stream, none of which can fail.
    fn add_running(&mut self, groups: &[u32], waits: &[bool], cells: &Vector) -> Vector;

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
}

impl<F: Function> States for StatesOf<F> {
    fn grow(&mut self, groups: usize) {
        self.states.resize_with(groups.max(self.states.len()), F::State::default);
    }

    #[inline(never)]
    fn add(&mut self, groups: &[u32], inputs: &[&Vector]) {
        let (function, states) = (&*self.function, self.states.as_mut_slice());
        let Some(first) = inputs.first() else {
            return groups.iter().for_each(|&group| function.add_blank_rows(&mut states[group as usize], 1));
        };
        let len = first.len();
        self.added += len as u64;
        let (groups, words, nulls) = (&groups[..len], &first.words[..len], &first.nulls[..len]);
        match &mut self.seen {
            None => {
                for number in 0..len {
                    if !nulls[number] || F::SEES_NULLS {
                        function.add(&mut states[groups[number] as usize], words[number], Row { inputs, number });
                    }
                }
            }
            Some(seen) => {
                for number in 0..len {
                    if !nulls[number] && seen.insert(&[groups[number].into(), words[number]]) {
                        function.add(&mut states[groups[number] as usize], words[number], Row { inputs, number });
                    }
                }
            }
        }
    }

    fn add_to_few(&mut self, few: &FewGroups, inputs: &[&Vector]) {
        match F::ADD_SUBTOTAL.filter(|_| self.seen.is_none() && inputs.iter().all(|cells| can_sum(cells))) {
            Some(add_subtotal) => {
                for (state, (sum, rows)) in self.states.iter_mut().zip(few.subtotals(inputs.first().copied())) {
                    add_subtotal(state, sum, rows);
                }
            }
            None => self.add(few.groups, inputs),
        }
    }

    fn add_to_first(&mut self, rows: usize, inputs: &[&Vector]) {
        match (inputs, F::ADD_SUBTOTAL) {
            ([], _) => self.function.add_blank_rows(&mut self.states[0], rows as u64),
            ([cells], Some(add_subtotal)) if self.seen.is_none() && can_sum(cells) => {
                add_subtotal(&mut self.states[0], cells.words.iter().sum(), cells.len() as u32);
            }
            ([cells, ..], _) => self.add(&vec![0; cells.len()], inputs),
        }
    }

    fn add_running(&mut self, groups: &[u32], waits: &[bool], cells: &Vector) -> Vector {
        let (function, states, len) = (&*self.function, self.states.as_mut_slice(), groups.len());
        // A short loop first brings the states into the processor's cache, since its misses overlap.
        core::hint::black_box(groups.iter().fold(0, |loaded, &group| loaded ^ F::peek(&states[group as usize])));
        // Each row's cell is replaced by its value.
        let mut values = cells.clone();
        let (words, nulls, waits) = (&mut values.words[..len], &mut values.nulls[..len], &waits[..len]);
        for row in 0..len {
            let state = &mut states[groups[row] as usize];
            if !nulls[row] {
                function.add(state, words[row], Row { inputs: &[], number: 0 });
            }
            let value = if waits[row] { None } else { function.value(state).unwrap_or_default() };
            (words[row], nulls[row]) = (value.unwrap_or(0), value.is_none());
        }
        for row in places_where(len, |row| waits[row]).into_iter().rev() {
            values.set(row as usize, values.cell(row as usize + 1));
        }
        values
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
        self.seen.iter().for_each(|seen| meter.add_set(seen));
    }
}
