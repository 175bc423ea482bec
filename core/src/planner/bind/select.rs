//! One SELECT: FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, the select list, DISTINCT, ORDER BY and LIMIT, in that order.

mod group;
mod list;

use group::Grouping;
pub use list::{Columns, Entry, Origin, order_and_limit};

use super::call::Aggregated;
use super::expr::Binder;
use super::from::Joined;
use super::scope::Scope;
use super::window::Windows;
use super::{Bound, Output};
use crate::decisions::distinct;
use crate::expr::{Expr, Op};
use crate::operators::hash_join::Kind;
use crate::planner::relation::{Condition, Relation, Step};
use crate::planner::subquery::Subquery;
use crate::planner::{Planner, unsupported};
use crate::prelude::*;
use crate::query::{self, Comparison, Query};

impl Planner<'_> {
    /// If the query has set operations, its ORDER BY and LIMIT are theirs, and are left out.
    pub(super) fn bind_select(&mut self, query: &Query, outer: &Scope) -> Result<Bound> {
        let first_slot = self.fields.len();
        let list = query.spans.select;
        let is_last = query.combine.is_empty();
        let Joined { relation, columns } = self.bind_from(query, outer)?;
        let scope = outer.with_columns(&columns);
        let windows = Windows::of(query, &scope, self);
        let relation = self.bind_where(relation, query, &scope, windows.streams)?;

        // Everything is bound before anything is stacked, since an aggregate anywhere makes the whole SELECT grouped.
        let mut binder = Binder::new(self, &scope, "GROUP BY");
        binder.items = &query.select;
        let entries = binder.entries()?;
        let mut grouping = Grouping::bind(&mut binder, query, &entries, first_slot)?;
        binder.aggregated = Some(Aggregated::new(first_slot));
        let mut having = grouping.bind_having(&mut binder, query)?;
        let mut having_subqueries = core::mem::take(&mut binder.subqueries);
        binder.place = "the select list";
        binder.windows = Some(windows);
        let mut selected = binder.bind_entries(&entries)?;
        let has_aggregates = binder.aggregated.as_ref().is_some_and(|aggregated| !aggregated.calls.is_empty());
        binder.grouped_columns = (has_aggregates || !grouping.is_total()).then(|| grouping.columns_read());
        let mut qualify = Vec::new();
        for written in query.qualify.iter().flat_map(query::Expr::conjuncts) {
            qualify.extend(binder.conditions(written)?);
        }
        let distinct_on = binder.bind_keys(&query.distinct_on, query, &entries, &mut selected)?;
        if is_last {
            binder.bind_order(query, &entries, &mut selected).map_err(|error| error.about(query.spans.order_by))?;
        }
        let Binder { aggregated, windows, mut subqueries, .. } = binder;
        let (Some(aggregated), Some(mut windows)) = (aggregated, windows) else {
            unreachable!("the binder puts both back")
        };

        if let Some(condition) = query.qualify.as_ref().filter(|_| windows.calls.is_empty()) {
            return Err(unsupported("QUALIFY filters by a window function, and this SELECT has none. Use WHERE.")
                .about(condition.span));
        }
        let is_asked = query.having.is_some() || !query.grouping_sets.is_empty() || !aggregated.groupings.is_empty();
        let is_grouped = !grouping.is_total() || !aggregated.calls.is_empty() || is_asked;
        let is_one_row = is_grouped && grouping.is_total() && query.grouping_sets.len() < 2;
        let mut relation = relation;
        if is_grouped {
            let grouped;
            (relation, grouped) = grouping.stack(self, relation, aggregated, query)?;
            let conditions = having.iter_mut().chain(&mut qualify).map(|condition| &mut condition.expr);
            selected.exprs.iter_mut().chain(conditions).try_for_each(|expr| grouped.rewrite(expr))?;
            for input in windows.calls.iter_mut().flat_map(|call| call.inputs.iter_mut().flatten()) {
                // The function has been made for its input's own words.
                let field = input.field.clone();
                grouped.rewrite(input)?;
                *input = input.clone().converted(&field)?;
            }
            let mut waiting = having_subqueries.iter_mut().chain(&mut windows.subqueries).chain(&mut subqueries);
            waiting.try_for_each(|subquery| grouped.rewrite_subquery(subquery))?;
        }
        relation = self.attach(relation, having_subqueries)?.filtered(having);
        relation = self.stack_windows(relation, windows, first_slot, list)?;
        relation = self.attach(relation, subqueries)?.filtered(qualify);

        let are_null = Vec::from_iter(selected.exprs.iter().map(|expr| expr.op == Op::Null));
        let mut computed = Columns::new(first_slot);
        let slots = computed.slots(self, core::mem::take(&mut selected.exprs))?;
        relation = relation.with_columns(computed.computed, Some(list.id));
        let order = selected.order(&slots);
        if !distinct_on.is_empty() {
            let keys = distinct_on.into_iter().map(|place| slots[place]).collect();
            let (numbered, number) = self.numbered(relation, keys, order.clone())?;
            let expr = Expr::compare(self.column(number), Comparison::Equal, Expr::integer(1))?;
            let is_first = Condition { expr, text: "DISTINCT ON: the first row of each".into(), part: Some(list.id) };
            relation = numbered.of(list).filtered(vec![is_first]);
        }
        if query.distinct && !is_one_row {
            let columns = slots[..entries.len()].to_vec();
            if let Some(key) = order.iter().find(|key| !columns.contains(&key.slot)) {
                let name = &self.fields[key.slot].name;
                return Err(unsupported(format!("With DISTINCT, ORDER BY {name} must be in the select list."))
                    .about(query.spans.order_by));
            }
            let clauses = distinct::Clauses { limit: query.limit, offset: query.offset, is_ordered: !order.is_empty() };
            let clauses = if is_last { clauses } else { distinct::Clauses::default() };
            relation = relation.beneath(Step::Distinct { columns, order: order.clone(), clauses }).of(list);
        }
        if is_last {
            relation = order_and_limit(relation, order, query);
        }
        let outputs = entries.into_iter().zip(slots).zip(are_null).map(|((entry, slot), is_null)| Output {
            name: entry.name,
            slot,
            is_null,
        });
        Ok(Bound { relation, columns: outputs.collect() })
    }

    /// The parts with no subquery come first, so that the subqueries are joined to as few rows as can be.
    fn bind_where(&mut self, mut relation: Relation, query: &Query, scope: &Scope, streams: bool) -> Result<Relation> {
        let parts = query.filter.as_ref().map(|filter| filter.conjuncts()).unwrap_or_default();
        let mut plain = Vec::new();
        let mut with_subqueries = Vec::new();
        for written in parts {
            let mut binder = Binder::new(self, scope, "WHERE");
            binder.items = &query.select;
            let conditions = binder.conditions(written)?;
            match binder.subqueries {
                subqueries if subqueries.is_empty() => plain.extend(conditions),
                subqueries => with_subqueries.push((conditions, subqueries)),
            }
        }
        if let Step::Product { keeps_driver } = &mut relation.step {
            *keeps_driver = streams;
        }
        let is_outermost = self.outermost == Some(query.spans.whole.id) && !streams;
        let in_order = if is_outermost { self.order_graph(&relation, &plain) } else { None };
        let base = in_order.unwrap_or_else(|| self.order_chain(relation, &plain, streams).filtered(plain));
        let mut relation = base.clone();
        for (mut conditions, mut subqueries) in with_subqueries {
            make_filtering_join(&mut conditions, &mut subqueries);
            for subquery in subqueries {
                relation = self.attach_one(relation, &base, subquery)?.checked()?;
            }
            relation = relation.filtered(conditions);
        }
        Ok(relation)
    }
}

/// A condition that is just EXISTS, IN or NOT EXISTS needs no column for its answer: the join itself drops the rows.
/// NOT IN is not among them, since a null in the subquery makes it null.
fn make_filtering_join(conditions: &mut Vec<Condition>, subqueries: &mut [Subquery]) {
    let ([condition], Some(subquery)) = (conditions.as_slice(), subqueries.last_mut()) else { return };
    let Some((mark, test)) = &subquery.mark else { return };
    let expr = &condition.expr;
    subquery.kind = match expr.op {
        Op::Column(slot) if slot == *mark => Kind::Semi,
        Op::Not if test.is_none() && expr.args[0].as_slot() == Some(*mark) => Kind::Anti,
        _ => return,
    };
    subquery.part = condition.part.unwrap_or(subquery.part);
    conditions.clear();
}
