//! A state for each group. The function is chosen once for a batch, and its loop has no dispatch for each row.

use super::{FewGroups, Function, Row};
use crate::batch::Vector;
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

    /// Loads the states of those groups that exist into the processor's cache. Done for a whole batch, the misses overlap.
    fn prefetch(&self, groups: &[u32]);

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

    fn prefetch(&self, groups: &[u32]) {
        let states = groups.iter().filter_map(|&group| self.states.get(group as usize));
        core::hint::black_box(states.fold(0, |loaded, state| loaded ^ F::peek(state)));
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
        self.seen.iter().for_each(|seen| meter.add_set(seen));
    }
}
