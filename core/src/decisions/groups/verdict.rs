//! Whether the broker's rows could be an exact answer. Any choice among ties is right, and so is any choice of groups
//! when there is no ORDER BY.

use core::ops::Range;

use hashbrown::HashMap;

use super::docs::{Docs, Partial, Sheet};
use super::{Order, Spec};
use crate::prelude::*;
use crate::table::Class;

/// Floats that were added in another order may differ by this share, and are then taken to tie.
const ROUNDING: f64 = 1e-12;

pub(super) struct Verdict {
    /// The broker's rows and the true ones, before the LIMIT.
    pub own: Sheet,
    pub truth: Sheet,
    /// For each key, its row of the truth if it passes HAVING.
    pub true_rows: Vec<Option<u32>>,
    /// For each row of the answer.
    pub is_right: Vec<bool>,
    pub wrong_rows: u64,
}

/// The rows that OFFSET and LIMIT leave.
pub(super) fn shown_rows(spec: &Spec, rows: &Sheet) -> Range<usize> {
    let within = |row: u64| row.min(rows.len() as u64) as usize;
    within(spec.outline.offset)..within(spec.outline.rule.clauses.limit.unwrap_or(u64::MAX))
}

/// Whether the ORDER BY leaves a choice between two rows.
pub(super) fn ties(spec: &Spec, rows: &Sheet, one: usize, other: usize) -> bool {
    let is_near = |column: usize| match (rows.number(one, column), rows.number(other, column)) {
        (Some(one), Some(other)) if rows.layout.fields[column].class() == Class::Float => {
            libm::fabs(one - other) <= ROUNDING * libm::fabs(one)
        }
        _ => false,
    };
    let is_equal = |key| rows.layout.compare(&[key], rows.row(one), rows.row(other)).is_eq();
    spec.outline.rule.clauses.order == Order::None || spec.order.iter().all(|&key| is_equal(key) || is_near(key.place))
}

impl Verdict {
    /// `groups` are those that the broker has ended with.
    pub fn of(spec: &Spec, docs: &mut Docs, groups: &mut [Partial]) -> Result<Self> {
        let (own, truth) = (docs.result_of(groups)?, docs.true_result()?);
        let mut true_rows = vec![None; docs.keys.len()];
        (0..).zip(&truth.places).for_each(|(row, &key)| true_rows[key as usize] = Some(row));

        let columns = spec.for_ranking.layout.slots.len()..truth.layout.slots.len();
        let cells = |rows: &Sheet, row| Vec::from_iter(columns.clone().map(|column| rows.cell(row, column)));
        // A group that has all its docs is right, even if its aggregate depends on their order.
        let own_cells = |row: usize| {
            let group = &groups[own.places[row] as usize];
            let true_row = true_rows[group.key as usize].filter(|_| docs.is_whole(group));
            true_row.map_or_else(|| cells(&own, row), |true_row| cells(&truth, true_row as usize))
        };

        // The true rows that tie for the place in question, and how many of each are left.
        let (mut tied, mut choices) = (0..0, HashMap::<_, u32>::new());
        let mut is_right = Vec::new();
        for row in shown_rows(spec, &own) {
            if row >= tied.end && row < truth.len() {
                let is_other = |&other: &usize| !ties(spec, &truth, row, other);
                let start = (0..row).rfind(is_other).map_or(0, |before| before + 1);
                tied = start..(row..truth.len()).find(is_other).unwrap_or(truth.len());
                choices.clear();
                tied.clone().for_each(|choice| *choices.entry(cells(&truth, choice)).or_default() += 1);
            }
            let left = choices.get_mut(&own_cells(row)).filter(|left| **left > 0 && row < truth.len());
            is_right.push(left.map(|left| *left -= 1).is_some());
        }
        let lacking = shown_rows(spec, &truth).len().saturating_sub(is_right.len());
        let wrong_rows = (is_right.iter().filter(|is_right| !**is_right).count() + lacking) as u64;
        Ok(Self { own, truth, true_rows, is_right, wrong_rows })
    }
}
