//! How many rows a relation is expected to have. Only the order of comma joins depends on it.
//!
//! A scan's filter is tried on a sample of its table. A join on a key with `n` different values is taken to keep one
//! pair in `n`, as it would if the values were spread evenly. Any other condition is taken to keep a quarter.

use super::Planner;
use super::relation::{Condition, Relation, Slots, Source, Step};
use crate::batch::Batch;
use crate::expr::Expr;
use crate::operators::hash_join::Kind;
use crate::prelude::*;
use crate::table::Class;

const SAMPLE_ROWS: usize = 1_000;
const UNKNOWN_SHARE: f64 = 0.25;

impl Planner<'_> {
    pub(super) fn estimate(&self, relation: &Relation) -> f64 {
        if let Some(rows) = relation.estimate {
            return rows as f64;
        }
        let inputs = Vec::from_iter(relation.inputs.iter().map(|input| self.estimate(input)));
        match &relation.step {
            Step::Scan(source) => source.table.docs() as f64 * self.passing_share(source),
            Step::OneRow => 1.0,
            Step::Values(columns) => columns[0].1.words.len() as f64,
            Step::Recall { place, .. } => self.estimate(&self.stored[*place].relation),
            Step::Filter(_) => inputs[0] * UNKNOWN_SHARE,
            Step::Join(join) if matches!(join.kind, Kind::Semi | Kind::Anti) => inputs[0] * UNKNOWN_SHARE,
            Step::Join(join) if matches!(join.kind, Kind::Single | Kind::Mark) => inputs[0],
            Step::Join(join) => {
                let [left, right] = [0, 1].map(|side| relation.inputs[side].outputs());
                let pairs =
                    self.estimate_join([(&left, inputs[0]), (&right, inputs[1])], &Vec::from_iter(&join.conditions));
                if join.kind == Kind::Inner { pairs } else { pairs.max(inputs[0]) }
            }
            Step::Group { keys, .. } if keys.is_empty() => 1.0,
            Step::Group { keys, .. } | Step::Distinct { columns: keys, .. } => {
                inputs[0].min(keys.iter().map(|&key| self.different_values(&self.column(key), inputs[0])).product())
            }
            Step::Limit(spec) => inputs[0].min(spec.limit.unwrap_or(u64::MAX) as f64),
            _ => inputs.iter().sum(),
        }
    }

    /// Each side is given with its columns and its rows. Of several keys, which are seldom independent, only the finest counts.
    pub(super) fn estimate_join(
        &self,
        [(left, left_rows), (right, right_rows)]: [(&Slots, f64); 2],
        conditions: &[&Condition],
    ) -> f64 {
        let mut values: f64 = 1.0;
        let mut share = 1.0;
        for condition in conditions {
            match condition.equates(left, right) {
                Some([one, other]) => {
                    values =
                        values.max(self.different_values(one, left_rows)).max(self.different_values(other, right_rows))
                }
                None => share *= UNKNOWN_SHARE,
            }
        }
        left_rows * right_rows / values * share
    }

    /// How many different values an expression can have. Where the table does not tell, each of `rows` has its own.
    fn different_values(&self, expr: &Expr, rows: f64) -> f64 {
        let Some((table, column)) = expr.as_slot().and_then(|slot| self.homes[slot].as_ref()) else { return rows };
        let extents = || table.zones(*column).iter().flatten();
        let values = match expr.field.class() {
            Class::Text | Class::Bytes => expr.field.dictionary().len() as f64,
            Class::Integer | Class::Boolean => {
                let least = extents().map(|extent| extent.0).min().unwrap_or_default();
                extents().map(|extent| extent.1).max().unwrap_or_default().abs_diff(least) as f64 + 1.0
            }
            _ => f64::INFINITY,
        };
        values.min(table.rows() as f64)
    }

    fn passing_share(&self, source: &Source) -> f64 {
        let rows = source.table.rows();
        if source.conditions.is_empty() || rows == 0 {
            return 1.0;
        }
        let filter = Expr::all(source.conditions.iter().map(|condition| condition.expr.clone()).collect());
        let read = filter.slots();
        let mut sample = Batch { len: rows.min(SAMPLE_ROWS), ..Batch::new(self.fields.len()) };
        for (slot, column) in source.slots.iter().zip(source.table.columns()).filter(|(slot, _)| read.contains(slot)) {
            let row = |place: usize| (place as u64 * rows as u64 / sample.len as u64) as usize;
            sample.vectors[*slot] = (0..sample.len).map(|place| column.cell(row(place))).collect();
        }
        // A filter that no sampled row passes may still pass a few others. One that fails will fail again in the run.
        filter.passing(&sample).map_or(UNKNOWN_SHARE, |passing| (passing.len() as f64).max(0.5) / sample.len as f64)
    }
}
