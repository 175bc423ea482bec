//! Moves an `IN` or an `EXISTS` beneath comma joins, if it is about one of their tables and likely to leave few of its rows.

use super::Planner;
use super::relation::{Relation, Slots, Step};
use crate::expr::Op;
use crate::operators::hash_join::Kind;
use crate::query::Comparison;

impl Planner<'_> {
    pub(super) fn sink_semi_joins(&self, mut relation: Relation) -> Relation {
        while self.suits_one_factor(&relation) {
            relation = into_factor(relation);
        }
        relation.with_inputs(|input| self.sink_semi_joins(input))
    }

    /// Whether this is such a semi join, with a subquery that is expected to be smaller than one of the joined tables.
    fn suits_one_factor(&self, relation: &Relation) -> bool {
        let is_larger = |factor| self.estimate(factor) > self.estimate(&relation.inputs[1]);
        factor_tested(relation).is_some() && beneath_filters(&relation.inputs[0]).inputs.iter().any(is_larger)
    }
}

/// The semi join's input, with the join moved onto the factor that it tests.
fn into_factor(mut semi_join: Relation) -> Relation {
    let Some(place) = factor_tested(&semi_join) else { return semi_join };
    let mut input = semi_join.inputs.remove(0);
    let mut product = &mut input;
    while matches!(product.step, Step::Filter(_)) {
        product = &mut product.inputs[0];
    }
    semi_join.inputs.insert(0, product.inputs.remove(place));
    product.inputs.insert(place, semi_join);
    input
}

fn beneath_filters(relation: &Relation) -> &Relation {
    if matches!(relation.step, Step::Filter(_)) { beneath_filters(&relation.inputs[0]) } else { relation }
}

/// The place of the one factor whose columns a semi join compares. Only plain equalities move, since they cannot fail on
/// the rows that they then meet sooner.
fn factor_tested(relation: &Relation) -> Option<usize> {
    let Step::Join(join) = &relation.step else { return None };
    let product = beneath_filters(&relation.inputs[0]);
    let is_plain = join.conditions.iter().all(|condition| {
        condition.expr.op == Op::Compare(Comparison::Equal)
            && condition.expr.args.iter().all(|side| side.as_slot().is_some())
    });
    if join.kind != Kind::Semi || !is_plain || !matches!(product.step, Step::Product { keeps_driver: false }) {
        return None;
    }
    let is_enough = |slots: Slots| join.conditions.iter().all(|condition| condition.is_within(&slots));
    product.inputs.iter().position(|factor| is_enough(&factor.outputs() | &relation.inputs[1].outputs()))
}
