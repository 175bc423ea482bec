//! Turns a subquery into a join, so that it runs once and not once for each row of the outer query.
//!
//! A *correlated* subquery reads columns of the outer query. There are two ways to be rid of that.
//!
//! - **Pull the conditions up.** If only conditions read those columns, they become the condition of the join. An
//!   equality can also pass a GROUP BY, which then groups by its inner side too.
//! - **Push the values down.** Otherwise the subquery is joined with the *domain*, which is each different combination of
//!   the outer values, and so is answered for all of them at once. This costs a second reading of the outer tables.

use super::relation::{Condition, Join, Ordered, Relation, Slots, Step};
use super::{Planner, unsupported};
use crate::batch::Slot;
use crate::expr::Expr;
use crate::operators::hash_join::Kind;
use crate::operators::{limit, sorted_window};
use crate::prelude::*;
use crate::query::{Comparison, Query, SpanId};
use crate::table::{Field, Type};

/// A subquery whose value an expression reads from a slot, and which has yet to be joined to the rows that need it.
pub struct Subquery {
    pub relation: Relation,
    pub kind: Kind,
    /// For EXISTS, IN and ANY: the slot of the answer, and the comparison.
    pub mark: Option<(Slot, Option<Expr>)>,
    /// What else a pair of rows must satisfy.
    pub conditions: Vec<Condition>,
    pub part: SpanId,
}

impl Subquery {
    pub fn new(relation: Relation, kind: Kind, written: &Query) -> Self {
        Self { relation, kind, mark: None, conditions: Vec::new(), part: written.spans.whole.id }
    }

    /// The columns that any of its expressions read.
    pub fn reads(&self) -> Slots {
        let tests =
            self.mark.iter().flat_map(|(_, test)| test).chain(self.conditions.iter().map(|condition| &condition.expr));
        tests.flat_map(Expr::slots).chain(self.relation.reads()).collect()
    }
}

/// A relation without the conditions that read outer columns, and those conditions.
type Pulled = (Relation, Vec<Condition>);

struct Domain {
    relation: Relation,
    slots: Slots,
}

impl Planner<'_> {
    pub(super) fn attach(&mut self, outer: Relation, subqueries: Vec<Subquery>) -> Result<Relation> {
        let base = if subqueries.is_empty() { return Ok(outer) } else { outer.clone() };
        subqueries.into_iter().try_fold(outer, |outer, subquery| self.attach_one(outer, &base, subquery)?.checked())
    }

    /// `base` is `outer` as it was before any subquery was joined to it.
    pub(super) fn attach_one(&mut self, outer: Relation, base: &Relation, subquery: Subquery) -> Result<Relation> {
        let Subquery { relation, kind, mark, conditions: own_conditions, part } = subquery;
        let correlated = &relation.reads() & &base.outputs();
        if kind == Kind::Single && !correlated.is_empty() {
            let (projections, core) = peel(relation.clone());
            if let Some((grouped, conditions)) = self.pull_through_total(core, &correlated)? {
                let joined = self.join_totals(outer, grouped, conditions, Some(part))?;
                return Ok(projections
                    .into_iter()
                    .rev()
                    .fold(joined, |joined, projection| Relation { inputs: vec![joined], ..projection }));
            }
        }
        let (relation, mut conditions) = match self.pull(relation.clone(), &correlated)? {
            Some(pulled) => pulled,
            None => {
                let keys = correlated.iter().copied().collect();
                let domain = Domain {
                    relation: base.clone().beneath(Step::Group { keys, calls: Vec::new() }),
                    slots: correlated,
                };
                self.answer_for(relation, &domain)?
            }
        };
        self.make_nullable(&relation);
        conditions.extend(own_conditions);
        // A semi or anti join returns no mark, so its comparison is one more condition.
        let mark = match mark {
            Some((_, test)) if kind != Kind::Mark => {
                conditions.extend(test.map(Condition::from));
                None
            }
            mark => mark,
        };
        let join = Step::Join(Join { kind, conditions, mark, is_written: false });
        Ok(Relation { part: Some(part), ..Relation::new(join, vec![outer, relation]) })
    }

    /// An outer join can fill any of these columns with null.
    pub(super) fn make_nullable(&mut self, relation: &Relation) {
        relation.outputs().into_iter().for_each(|slot| self.fields[slot].nullable = true);
    }

    fn pull(&mut self, mut relation: Relation, outer: &Slots) -> Result<Option<Pulled>> {
        if !relation.reads_any(outer) {
            return Ok(Some((relation, Vec::new())));
        }
        let reads_outer = !relation.own_reads().is_disjoint(outer);
        let is_inner = matches!(relation.step, Step::Join(Join { kind: Kind::Inner, .. }));
        let mut pulled = Vec::new();
        match &mut relation.step {
            Step::Group { keys, .. } if !keys.is_empty() => return self.pull_through_group(relation, outer),
            Step::Filter(conditions) => {
                pulled.extend(conditions.extract_if(.., |condition| condition.reads_any(outer)))
            }
            Step::Join(join) if is_inner => {
                pulled.extend(join.conditions.extract_if(.., |condition| condition.reads_any(outer)))
            }
            Step::Join(join)
                if !reads_outer && !join.kind.keeps_unmatched_build_rows() && !relation.inputs[1].reads_any(outer) => {}
            Step::Project { hidden, .. } if !reads_outer && hidden.is_empty() => {}
            Step::Product { .. } | Step::Sort { top: None, .. } => {}
            _ => return Ok(None),
        }
        for input in core::mem::take(&mut relation.inputs) {
            let Some((input, conditions)) = self.pull(input, outer)? else { return Ok(None) };
            relation.inputs.push(input);
            pulled.extend(conditions);
        }
        Ok(Some((relation, pulled)))
    }

    fn pull_through_group(&mut self, mut group: Relation, outer: &Slots) -> Result<Option<Pulled>> {
        let Some((input, conditions)) = self.pull(group.inputs.remove(0), outer)? else { return Ok(None) };
        let inner = input.outputs();
        let mut computed = Vec::new();
        let mut pulled = Vec::new();
        for condition in &conditions {
            let (Some([outer_side, inner_side]), Step::Group { keys, .. }) =
                (condition.equates(outer, &inner), &mut group.step)
            else {
                return Ok(None);
            };
            let key = inner_side.as_slot().map_or_else(|| self.slot_for(inner_side), Ok)?;
            computed.extend(inner_side.as_slot().is_none().then(|| (key, inner_side.clone())));
            keys.extend((!keys.contains(&key)).then_some(key));
            let expr = Expr { args: vec![outer_side.clone(), self.column(key)], ..condition.expr.clone() };
            pulled.push(Condition { expr, ..condition.clone() });
        }
        group.inputs.push(input.with_columns(computed, None));
        Ok(Some((group, pulled)))
    }

    /// The same for an aggregate with no GROUP BY. That has a row even where no row matches, so it needs [`Self::join_totals`].
    fn pull_through_total(&mut self, relation: Relation, outer: &Slots) -> Result<Option<Pulled>> {
        let is_total = matches!(&relation.step, Step::Group { keys, .. } if keys.is_empty());
        if is_total { self.pull_through_group(relation, outer) } else { Ok(None) }
    }

    /// Joins each row to its group. A row that has none gets the aggregates of no rows: null, but 0 for a count.
    fn join_totals(
        &mut self,
        rows: Relation,
        mut groups: Relation,
        conditions: Vec<Condition>,
        part: Option<SpanId>,
    ) -> Result<Relation> {
        let mut counts = Vec::new();
        let group = if let Step::Project { .. } = groups.step { &mut groups.inputs[0] } else { &mut groups };
        if let Step::Group { calls, .. } = &mut group.step {
            for call in calls {
                let (count, Some(word)) = (call.slot, call.aggregate.of_nothing()?) else { continue };
                let zero = Expr::constant(Some(word), self.fields[count].clone());
                call.slot = self.slot_for(&self.column(count))?;
                counts.push((count, Expr::coalesce(vec![self.column(call.slot), zero])?));
            }
        }
        self.make_nullable(&groups);
        Ok(Relation { part, ..rows.joined(Kind::Left, groups, conditions) }.with_columns(counts, None))
    }

    /// The relation's rows for every value of the domain, and the conditions that match them with the outer rows.
    fn answer_for(&mut self, relation: Relation, domain: &Domain) -> Result<Pulled> {
        let answered = self.push_down(relation, domain)?;
        self.set_apart(answered, domain)
    }

    /// Moves the domain's values into slots of their own, so that the relation can be joined to one that has them too.
    fn set_apart(&mut self, relation: Relation, domain: &Domain) -> Result<Pulled> {
        let mut computed = Vec::new();
        let mut conditions = Vec::new();
        for &slot in &domain.slots {
            let copy = self.slot_for(&self.column(slot))?;
            computed.push((copy, self.column(slot)));
            conditions.push(Expr::same(self.column(slot), self.column(copy))?.into());
        }
        Ok((relation.beneath(Step::Project { computed, hidden: domain.slots.iter().copied().collect() }), conditions))
    }

    /// The result has the domain's values in the outer query's own slots, so its expressions need no change.
    fn push_down(&mut self, mut relation: Relation, domain: &Domain) -> Result<Relation> {
        if !relation.reads_any(&domain.slots) {
            return Relation::new(Step::Product { keeps_driver: false }, vec![relation, domain.relation.clone()])
                .checked();
        }
        match &mut relation.step {
            Step::Limit(spec) => return self.limit_each(relation.inputs.remove(0), *spec, domain),
            Step::Join(join) if join.kind.keeps_unmatched_build_rows() => {
                return Err(unsupported(
                    "A RIGHT or FULL JOIN that reads a column of an outer query is not supported.",
                ));
            }
            Step::Distinct { columns, .. } => {
                relation.step = Step::Group { keys: core::mem::take(columns), calls: Vec::new() }
            }
            _ => {}
        }
        let mut matching = Vec::new();
        for (place, input) in core::mem::take(&mut relation.inputs).into_iter().enumerate() {
            let input = if place == 0 || matches!(relation.step, Step::Union(_)) {
                self.push_down(input, domain)?
            } else if input.reads_any(&domain.slots) {
                let (input, conditions) = self.answer_for(input, domain)?;
                matching.extend(conditions);
                input
            } else {
                input
            };
            relation.inputs.push(input);
        }
        match &mut relation.step {
            Step::Join(join) => join.conditions.append(&mut matching),
            Step::Group { keys, .. } if keys.is_empty() => {
                keys.extend(&domain.slots);
                let (groups, conditions) = self.set_apart(relation, domain)?;
                return self.join_totals(domain.relation.clone(), groups, conditions, None)?.checked();
            }
            Step::Group { keys, .. } | Step::Partition { keys, .. } | Step::Stream { keys, .. } | Step::Union(keys) => {
                keys.extend(&domain.slots)
            }
            Step::Filter(_) | Step::Project { .. } | Step::Product { .. } | Step::Sort { top: None, .. } => {}
            _ => return Err(unsupported("This subquery cannot read columns of an outer query.")),
        }
        relation.filtered(matching).checked()
    }

    /// LIMIT for each value of the domain: the rows are numbered within it, and the numbers are filtered.
    fn limit_each(&mut self, mut input: Relation, spec: limit::Spec, domain: &Domain) -> Result<Relation> {
        let mut order = Vec::new();
        if let Step::Sort { order: own, .. } = &mut input.step {
            order = core::mem::take(own);
            input = input.inputs.remove(0);
        }
        let input = self.push_down(input, domain)?;
        let (numbered, number) = self.numbered(input, domain.slots.iter().copied().collect(), order)?;
        let bounds = [(Comparison::Greater, Some(spec.offset)), (Comparison::AtMost, spec.reach())];
        let mut conditions = Vec::new();
        for (comparison, bound) in bounds {
            let bound = Expr::integer(bound.and_then(|bound| bound.try_into().ok()).unwrap_or(i64::MAX));
            conditions.push(Expr::compare(self.column(number), comparison, bound)?.into());
        }
        Ok(numbered.filtered(conditions))
    }

    /// Adds ROW_NUMBER within each partition, and returns its slot too.
    pub(super) fn numbered(
        &mut self,
        input: Relation,
        keys: Vec<Slot>,
        order: Vec<Ordered>,
    ) -> Result<(Relation, Slot)> {
        let slot = self.new_slot(Field::new("ROW_NUMBER()", Type::Long, false))?;
        let call = sorted_window::Call {
            function: sorted_window::Function::RowNumber,
            arguments: Vec::new(),
            ignores_nulls: false,
            start: sorted_window::Edge::Partition,
            end: sorted_window::Edge::Peers,
            slot,
        };
        Ok((input.beneath(Step::Partition { keys, order, calls: vec![call] }), slot))
    }
}

/// The projections at the top of a relation, from the highest and without their inputs, and what is beneath them.
pub fn peel(mut relation: Relation) -> (Vec<Relation>, Relation) {
    let mut projections = Vec::new();
    while matches!(&relation.step, Step::Project { hidden, .. } if hidden.is_empty()) {
        let input = relation.inputs.remove(0);
        projections.push(core::mem::replace(&mut relation, input));
    }
    (projections, relation)
}
