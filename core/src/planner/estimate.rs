//! How many rows a relation is expected to have. The order of comma joins depends on it, and so does the comparison of orders.
//!
//! A filter keeps a [share](super::selectivity) of its rows. A join on a key with `n` different values is taken to keep one
//! pair in `n`, as it would if the values were spread evenly. Any other condition of a join is taken to keep a quarter.

use super::Planner;
use super::relation::{Condition, Relation, Slots, Source, Step};
use super::selectivity::UNKNOWN_SHARE;
use crate::decisions::orders::{JoinEstimate, Knows};
use crate::operators::hash_join::Kind;
use crate::prelude::*;

/// The guess for a table that has no count. It is Apache Calcite's.
const UNKNOWN_ROWS: f64 = 100.0;

impl Planner<'_> {
    pub(super) fn estimate(&self, relation: &Relation) -> f64 {
        if let Some(rows) = relation.estimate.map(|rows| rows as f64).or(relation.expected) {
            return rows;
        }
        let inputs = Vec::from_iter(relation.inputs.iter().map(|input| self.estimate(input)));
        match &relation.step {
            Step::Scan(source) => {
                self.counted_rows(source).unwrap_or(UNKNOWN_ROWS) * self.share(relation, &source.conditions)
            }
            Step::OneRow => 1.0,
            Step::Values(columns) => columns[0].1.words.len() as f64,
            Step::Recall { place, .. } => self.estimate(&self.stored[*place].relation),
            Step::Filter(conditions) if self.knows.is_some() => inputs[0] * self.share(&relation.inputs[0], conditions),
            Step::Filter(_) => inputs[0] * UNKNOWN_SHARE,
            Step::Join(join) if matches!(join.kind, Kind::Semi | Kind::Anti) => inputs[0] * UNKNOWN_SHARE,
            Step::Join(join) if matches!(join.kind, Kind::Single | Kind::Mark) => inputs[0],
            Step::Join(join) => {
                let [left, right] = [0, 1].map(|side| relation.inputs[side].outputs());
                let pairs = self
                    .estimate_join([(&left, inputs[0]), (&right, inputs[1])], &Vec::from_iter(&join.conditions))
                    .rows;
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

    /// Gives every step its estimate, from the bottom up.
    pub(super) fn with_estimates(&self, relation: Relation) -> Relation {
        let relation = relation.with_inputs(|input| self.with_estimates(input));
        Relation { expected: Some(self.estimate(&relation)), ..relation }
    }

    /// A table's rows, unless the planner is to go by statistics that have no usable count.
    pub(super) fn counted_rows(&self, source: &Source) -> Option<f64> {
        let Some(known) = self.knows.and(self.statistics.of(&source.name)) else {
            return Some(source.table.docs() as f64);
        };
        let answer = known.resolver.answer(None);
        answer.rows.known().filter(|_| answer.confidence.is_usable()).map(|rows| rows as f64)
    }

    /// Each side is given with its columns and its rows. Of several keys, which are seldom independent, only the finest counts.
    pub(super) fn estimate_join(
        &self,
        [(left, left_rows), (right, right_rows)]: [(&Slots, f64); 2],
        conditions: &[&Condition],
    ) -> JoinEstimate {
        let mut join = JoinEstimate { sides: [left_rows, right_rows], distinct: [1.0; 2], ..JoinEstimate::default() };
        let finest = |[one, other]: [f64; 2]| one.max(other);
        for condition in conditions {
            let Some([one, other]) = condition.equates(left, right) else {
                join.others += 1;
                continue;
            };
            let distinct = match self.knows {
                Some(Knows::Rows) => [left_rows.min(right_rows); 2],
                _ => [self.different_values(one, left_rows), self.different_values(other, right_rows)],
            };
            join.keys += 1;
            join.distinct = if finest(distinct) > finest(join.distinct) { distinct } else { join.distinct };
        }
        let written = self.wishes.formula.as_ref().and_then(|formula| formula.rows(&join.values()));
        let pairs = written.unwrap_or(left_rows * right_rows / finest(join.distinct));
        JoinEstimate { rows: pairs * libm::pow(UNKNOWN_SHARE, join.others.into()), ..join }
    }
}
