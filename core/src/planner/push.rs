//! Moves each condition as far down as it can go without changing the result.
//!
//! There is one exception. A part of WHERE that reads several tables stays above joins that are written with JOIN, so
//! that those return the rows that their own conditions make. That is what the guard is there to count.

use super::relation::{Condition, Join, Relation, Slots, Step, is_within};
use crate::batch::Slot;
use crate::expr::{Expr, Op};
use crate::operators::hash_join::Kind;
use crate::prelude::*;
use crate::query::Comparison;

/// The relation's rows that pass `conditions`.
pub(super) fn push(mut relation: Relation, mut conditions: Vec<Condition>) -> Relation {
    let mut for_inputs = vec![Vec::new(); relation.inputs.len()];
    let mut sink = |within: Slots| Vec::from_iter(conditions.extract_if(.., |condition| condition.is_within(&within)));
    match &mut relation.step {
        Step::Filter(own) => {
            own.append(&mut conditions);
            return push(relation.inputs.remove(0), core::mem::take(own));
        }
        Step::Product { .. } => {
            relation.inputs = relation.inputs.into_iter().flat_map(|input| factors(input, &mut conditions)).collect();
            conditions = with_common_parts(conditions);
            for_inputs =
                relation.inputs.iter().map(|factor| take_for_factor(&factor.outputs(), &mut conditions)).collect();
        }
        Step::Scan(source) => source.conditions.append(&mut conditions),
        Step::Join(join) => for_inputs = share_out(join, &relation.inputs, &mut conditions).into(),
        Step::Project { computed, .. } => {
            for_inputs[0] = sink_through(computed, &relation.inputs[0].outputs(), &mut conditions)
        }
        Step::Sort { top: None, .. } => for_inputs[0] = sink(relation.inputs[0].outputs()),
        Step::Union(_) => for_inputs.fill(core::mem::take(&mut conditions)),
        // Leaving out whole groups changes no other group. But with no keys there is a group even of no rows.
        Step::Group { keys, .. } | Step::Partition { keys, .. } if !keys.is_empty() => {
            for_inputs[0] = sink(keys.iter().copied().collect());
        }
        Step::Distinct { clauses, .. } if clauses.limit.is_none() => for_inputs[0] = core::mem::take(&mut conditions),
        _ => {}
    }
    let inputs = core::mem::take(&mut relation.inputs).into_iter().zip(for_inputs);
    relation.inputs = inputs.map(|(input, conditions)| push(input, conditions)).collect();
    relation.filtered(conditions)
}

/// The relations that a product multiplies, those of products within it too.
fn factors(mut relation: Relation, conditions: &mut Vec<Condition>) -> Vec<Relation> {
    match &mut relation.step {
        Step::Product { .. } => {}
        Step::Filter(own) if matches!(relation.inputs[0].step, Step::Product { .. }) => conditions.append(own),
        _ => return vec![relation],
    }
    relation.inputs.into_iter().flat_map(|input| factors(input, conditions)).collect()
}

fn take_for_factor(outputs: &Slots, conditions: &mut Vec<Condition>) -> Vec<Condition> {
    let mut own = Vec::from_iter(conditions.extract_if(.., |condition| condition.is_within(outputs)));
    own.extend(conditions.iter().filter_map(|condition| required_within(condition, outputs)));
    own
}

/// Takes out the conditions that can be tested before a projection. A column that only copies or converts another, as
/// under a UNION, is no obstacle.
fn sink_through(computed: &[(Slot, Expr)], input: &Slots, conditions: &mut Vec<Condition>) -> Vec<Condition> {
    let is_copy =
        |expr: &Expr| expr.as_slot().is_some() || matches!(expr.op, Op::Cast(_)) && expr.args[0].as_slot().is_some();
    let source_of = |part: &Expr| {
        computed
            .iter()
            .find(|(slot, expr)| part.as_slot() == Some(*slot) && is_copy(expr))
            .map(|(_, expr)| expr.clone())
    };
    let mut sunk = Vec::new();
    conditions.retain(|condition| {
        let beneath = condition.expr.clone().reading(&source_of).ok().filter(|expr| is_within(expr, input));
        beneath.map(|expr| sunk.push(Condition { expr, ..condition.clone() })).is_none()
    });
    sunk
}

/// Whether each side's rows can be filtered before the join instead of after it. A side that the join pads with nulls
/// cannot: that would turn dropped rows into unmatched ones.
fn takes_filters(kind: Kind) -> [bool; 2] {
    [!kind.keeps_unmatched_build_rows(), matches!(kind, Kind::Inner | Kind::Right)]
}

/// The same for a part of the join's own condition, which cannot go into a side whose unmatched rows are returned.
fn takes_own_conditions(kind: Kind) -> [bool; 2] {
    [matches!(kind, Kind::Inner | Kind::Right | Kind::Semi), !kind.keeps_unmatched_build_rows()]
}

/// The side of a join that a condition from above goes into, if any.
fn side_for(join: &Join, inputs: &[Relation], condition: &Condition) -> Option<usize> {
    let goes_into = |input: &Relation| match &input.step {
        Step::Join(lower) if join.is_written && lower.is_written => side_for(lower, &input.inputs, condition).is_some(),
        _ => condition.is_within(&input.outputs()),
    };
    (0..2).find(|&side| takes_filters(join.kind)[side] && goes_into(&inputs[side]))
}

/// Takes the conditions that go into each side out of `above` and out of the join's own.
fn share_out(join: &mut Join, inputs: &[Relation], above: &mut Vec<Condition>) -> [Vec<Condition>; 2] {
    join.conditions = with_common_parts(core::mem::take(&mut join.conditions));
    [0, 1].map(|side| {
        let outputs = inputs[side].outputs();
        let takes_own = takes_own_conditions(join.kind)[side];
        let mut taken =
            Vec::from_iter(join.conditions.extract_if(.., |condition| takes_own && condition.is_within(&outputs)));
        taken.extend(above.extract_if(.., |condition| side_for(join, inputs, condition) == Some(side)));
        taken
    })
}

/// Adds whatever every branch of an OR requires: `(k = j AND a) OR (k = j AND b)` needs `k = j`, which is a join's key.
fn with_common_parts(mut conditions: Vec<Condition>) -> Vec<Condition> {
    let mut common_parts = Vec::new();
    for condition in conditions.iter().filter(|condition| condition.expr.op == Op::Or) {
        let mut branches = condition.expr.args.iter().map(|branch| branch.clone().conjuncts());
        let mut common = branches.next().unwrap_or_default();
        for branch in branches {
            common.retain(|part| branch.iter().any(|other| is_equivalent(part, other)));
        }
        common_parts.extend(common.into_iter().map(|part| Condition { part: condition.part, ..part.into() }));
    }
    common_parts.retain(|part| !conditions.iter().any(|known| is_equivalent(&known.expr, &part.expr)));
    common_parts.append(&mut conditions);
    common_parts
}

/// What an OR over several tables requires of one: `(a = 1 AND b = 2) OR (a = 2 AND b = 1)` needs `a = 1 OR a = 2`.
fn required_within(condition: &Condition, slots: &Slots) -> Option<Condition> {
    // A test that could fail must not be tried on rows that the rest of its branch would have kept from it.
    let is_safe = |part: &Expr| {
        matches!(part.op, Op::Compare(_) | Op::InList(_)) && part.args.iter().all(|arg| arg.args.is_empty())
    };
    let required_by = |branch: &Expr| {
        let mut parts = branch.clone().conjuncts();
        parts.retain(|part| is_safe(part) && is_within(part, slots) && !part.slots().is_empty());
        (!parts.is_empty()).then(|| Expr::all(parts))
    };
    let branches = Some(&condition.expr.args).filter(|_| condition.expr.op == Op::Or)?;
    let required = Expr::any(branches.iter().map(required_by).collect::<Option<_>>()?);
    Some(Condition { part: condition.part, ..required.into() })
}

fn is_equivalent(one: &Expr, other: &Expr) -> bool {
    let is_equality = |expr: &Expr| expr.op == Op::Compare(Comparison::Equal);
    let is_mirrored = || one.args[0].is_same_as(&other.args[1]) && one.args[1].is_same_as(&other.args[0]);
    one.is_same_as(other) || is_equality(one) && is_equality(other) && is_mirrored()
}
