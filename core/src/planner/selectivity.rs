//! What share of its rows a filter is expected to keep, and how many different values a column has.
//!
//! With a sample, the filters are tried on it together. Otherwise each gets a share of its own, and the shares are multiplied,
//! as if the columns were independent.

use super::Planner;
use super::relation::{Condition, Relation, Source, Step};
use crate::batch::Batch;
use crate::decisions::distinct::DEFAULT_ESTIMATOR;
use crate::decisions::orders::Knows;
use crate::expr::{Expr, Op};
use crate::hash::mix;
use crate::prelude::*;
use crate::query::Comparison;
use crate::table::{Class, Column, Table};

const SAMPLE_ROWS: usize = 1_000;
const SKETCH_ENTRIES: u32 = 4_096;
/// The guesses for an equality, another comparison and any other condition. They are Apache Calcite's.
const EQUAL_SHARE: f64 = 0.15;
const COMPARED_SHARE: f64 = 0.5;
pub(super) const UNKNOWN_SHARE: f64 = 0.25;

impl Planner<'_> {
    pub(super) fn share(&self, input: &Relation, conditions: &[Condition]) -> f64 {
        match (self.knows, &input.step) {
            (None | Some(Knows::Sample | Knows::Truth), Step::Scan(source)) => self.sampled_share(source, conditions),
            (None, _) => UNKNOWN_SHARE,
            _ => conditions.iter().map(|condition| self.share_of(&condition.expr)).product(),
        }
    }

    fn share_of(&self, condition: &Expr) -> f64 {
        let has_values = |column: &Expr| self.knows != Some(Knows::Rows) && self.home_of(column).is_some();
        let one_value = |column: &Expr| {
            if has_values(column) { 1.0 / self.different_values(column, 1.0).max(1.0) } else { EQUAL_SHARE }
        };
        match (&condition.op, condition.args.as_slice()) {
            (Op::Compare(Comparison::Equal), [column, _]) => one_value(column),
            (Op::Compare(Comparison::NotEqual), [column, _]) if has_values(column) => 1.0 - one_value(column),
            (Op::Compare(comparison), [column, bound]) => {
                let below = self.share_below(column, bound).filter(|_| has_values(column));
                let is_below = matches!(comparison, Comparison::Less | Comparison::AtMost);
                below.map_or(COMPARED_SHARE, |below| {
                    // A bound that lies within the column's values may keep the value at its end.
                    let least = if (0.0..=1.0).contains(&below) { one_value(column) } else { 0.0 };
                    if is_below { below } else { 1.0 - below }.clamp(least, 1.0)
                })
            }
            (Op::InList(list), [column]) if has_values(column) => (list.count() as f64 * one_value(column)).min(1.0),
            _ => UNKNOWN_SHARE,
        }
    }

    /// How far a constant lies from a column's least value towards its greatest.
    fn share_below(&self, column: &Expr, bound: &Expr) -> Option<f64> {
        let (table, place) = self.homes[column.as_slot()?].as_ref()?;
        let ends = table.zones(*place).iter().flatten().flat_map(|&(least, greatest)| [least, greatest]);
        let ends = Vec::from_iter(ends.filter_map(|word| column.field.magnitude(word)));
        let (least, greatest) = (ends.iter().copied().reduce(f64::min)?, ends.iter().copied().reduce(f64::max)?);
        let bound = bound.field.magnitude(bound.as_constant()??)?;
        (least < greatest).then(|| (bound - least) / (greatest - least))
    }

    fn home_of(&self, expr: &Expr) -> Option<(&Column, usize)> {
        let (table, place) = self.homes[expr.as_slot()?].as_ref()?;
        Some((&table.columns()[*place], table.rows()))
    }

    /// How many different values an expression can have. Where the table does not tell, each of `rows` has its own.
    pub(super) fn different_values(&self, expr: &Expr, rows: f64) -> f64 {
        let home = expr.as_slot().and_then(|slot| self.homes[slot].as_ref());
        let Some((table, column)) = home.filter(|(table, _)| table.described.is_none()) else { return rows };
        let extents = || table.zones(*column).iter().flatten();
        let values = match expr.field.class() {
            _ if let Some(sketched) = self.sketched_values(table, *column) => sketched,
            Class::Text | Class::Bytes => expr.field.dictionary().len() as f64,
            Class::Integer | Class::Boolean => {
                let least = extents().map(|extent| extent.0).min().unwrap_or_default();
                extents().map(|extent| extent.1).max().unwrap_or_default().abs_diff(least) as f64 + 1.0
            }
            _ => f64::INFINITY,
        };
        values.min(table.rows() as f64)
    }

    /// A sketch reads the whole column, so one is made only for a planner that is said to have them.
    fn sketched_values(&self, table: &Table, column: usize) -> Option<f64> {
        let new_sketch = self.knows.and(DEFAULT_ESTIMATOR)?;
        Some(table.sketched_values(column, |column| {
            let mut sketch = new_sketch(SKETCH_ENTRIES);
            (0..table.rows()).filter_map(|row| column.cell(row)).for_each(|word| sketch.add(mix(word as u64)));
            libm::round(sketch.estimate())
        }))
    }

    fn sampled_share(&self, source: &Source, conditions: &[Condition]) -> f64 {
        let rows = source.table.rows();
        if conditions.is_empty() || rows == 0 {
            return 1.0;
        }
        let filter = Expr::all(conditions.iter().map(|condition| condition.expr.clone()).collect());
        let read = filter.slots();
        let mut sample = Batch { len: rows.min(SAMPLE_ROWS), ..Batch::new(self.fields.len()) };
        let picked =
            Vec::from_iter((0..sample.len as u64).map(|place| (place * rows as u64 / sample.len as u64) as u32));
        for (slot, column) in source.slots.iter().zip(source.table.columns()).filter(|(slot, _)| read.contains(slot)) {
            column.read(0..rows, Some(&picked), &mut sample.vectors[*slot]);
        }
        // A filter that no sampled row passes may still pass a few others. One that fails will fail again in the run.
        filter.passing(&sample).map_or(UNKNOWN_SHARE, |passing| (passing.len() as f64).max(0.5) / sample.len as f64)
    }
}
