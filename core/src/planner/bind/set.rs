//! UNION, INTERSECT and EXCEPT.
//!
//! Each is a UNION ALL with a GROUP BY of all columns above it. INTERSECT and EXCEPT tag each row with its side, and keep
//! the groups that have both tags, or only the first. With ALL, equal rows are first numbered, so that each is matched once.

use super::expr::Binder;
use super::scope::{Scope, Visible};
use super::select::{Columns, Entry, Origin, order_and_limit};
use super::{Bound, Output};
use crate::aggregate::{Aggregate, Signature};
use crate::batch::Slot;
use crate::expr::{Expr, common_field};
use crate::operators::group;
use crate::planner::relation::{Relation, Step};
use crate::planner::{Planner, unsupported};
use crate::prelude::*;
use crate::query::{Combination, Comparison, Key, Query, SetOperation, SpanId};
use crate::table::{Field, Type};

impl Planner<'_> {
    pub(super) fn bind_set(&mut self, query: &Query, scope: &Scope) -> Result<Bound> {
        let first_slot = self.fields.len();
        if let Some(bound) = self.bind_values(query, scope)? {
            return self.order_set(bound, query, scope, first_slot);
        }
        let mut bound = self.bind_select(query, scope)?;
        // A run of one kind of UNION is one step.
        let is_one_run = |one: &Combination, other: &Combination| {
            [one, other].iter().all(|each| each.operation == SetOperation::Union && each.all == one.all)
        };
        for run in query.combine.chunk_by(is_one_run) {
            let mut operands = vec![bound];
            for combination in run {
                operands.push(self.bind_query(&combination.query, scope)?);
            }
            bound = self
                .combine(operands, run[0].operation, run[0].all)
                .map_err(|error| error.about(run[0].query.spans.whole))?;
        }
        self.order_set(bound, query, scope, first_slot)
    }

    fn combine(&mut self, operands: Vec<Bound>, operation: SetOperation, keeps_duplicates: bool) -> Result<Bound> {
        let (mut inputs, columns) = self.align(operands, operation)?;
        let mut keys = Vec::from_iter(columns.iter().map(|column| column.slot));
        if operation == SetOperation::Union {
            let all = Relation::new(Step::Union(keys.clone()), inputs);
            let relation = if keeps_duplicates { all } else { all.beneath(Step::Group { keys, calls: Vec::new() }) };
            return Ok(Bound { relation: relation.checked()?, columns });
        }
        let side = self.new_slot(Field::new("side", Type::Int, false))?;
        let copy = self.new_slot(Field::new("copy", Type::Long, false))?;
        for (mut input, tag) in core::mem::take(&mut inputs).into_iter().zip(0..) {
            let mut tags = vec![(side, Expr::integer(tag))];
            if keeps_duplicates {
                let number;
                (input, number) = self.numbered(input, keys.clone(), Vec::new())?;
                tags.push((copy, self.column(number)));
            }
            inputs.push(input.with_columns(tags, None));
        }
        keys.extend(keeps_duplicates.then_some(copy));
        let all = Relation::new(Step::Union([keys.as_slice(), &[side]].concat()), inputs);
        let calls = vec![self.aggregate_call("MIN", Some(side))?, self.aggregate_call("MAX", Some(side))?];
        let [first_side, last_side] = [0, 1].map(|place| self.column(calls[place].slot));
        let (expr, text) = match operation {
            SetOperation::Intersect => {
                (Expr::compare(first_side, Comparison::Less, last_side)?, "INTERSECT: on both sides")
            }
            _ => (Expr::compare(last_side, Comparison::Equal, Expr::integer(0))?, "EXCEPT: only on the first side"),
        };
        let is_kept = crate::planner::relation::Condition { expr, text: text.into(), part: None };
        Ok(Bound { relation: all.beneath(Step::Group { keys, calls }).filtered(vec![is_kept]).checked()?, columns })
    }

    /// An aggregate that the planner makes up, of one column or of none.
    pub(super) fn aggregate_call(&mut self, name: &str, input: Option<Slot>) -> Result<group::Call> {
        let title = format!("{name}({})", input.map_or("*", |slot| &self.fields[slot].name));
        let arguments = Vec::from_iter(input.map(|slot| self.column(slot)));
        let aggregate = Aggregate::of(name, &Signature { title, arguments, ..Signature::default() })?;
        Ok(group::Call { slot: self.new_slot(aggregate.result.clone())?, aggregate, inputs: Vec::from_iter(input) })
    }

    /// Has all operands put their columns in the same new slots, as words of the same fields. The first names them.
    fn align(&mut self, operands: Vec<Bound>, operation: SetOperation) -> Result<(Vec<Relation>, Vec<Output>)> {
        let width = operands[0].columns.len();
        if let Some(other) = operands.iter().find(|operand| operand.columns.len() != width) {
            let message = format!(
                "The sides of {operation} must select as many columns, and they select {width} and {}.",
                other.columns.len()
            );
            return Err(unsupported(message));
        }
        let mut computed = vec![Vec::new(); operands.len()];
        let mut columns = Vec::new();
        for place in 0..width {
            let value = |column: &Output| {
                if column.is_null { Expr::null() } else { self.column(column.slot).named(&column.name) }
            };
            let values = Vec::from_iter(operands.iter().map(|operand| value(&operand.columns[place])));
            let name = operands[0].columns[place].name.clone();
            let field = common_field(&Vec::from_iter(&values))?.named(&name);
            let slot = self.new_slot(field.clone())?;
            let is_null = operands.iter().all(|operand| operand.columns[place].is_null);
            for (value, computed) in values.into_iter().zip(&mut computed) {
                computed.push((slot, value.converted(&field)?));
            }
            columns.push(Output { name, slot, is_null });
        }
        let inputs =
            operands.into_iter().zip(computed).map(|(operand, computed)| operand.relation.with_columns(computed, None));
        Ok((inputs.collect(), columns))
    }

    /// ORDER BY sees the result's columns, also as the first SELECT writes them.
    fn order_set(&mut self, bound: Bound, query: &Query, outer: &Scope, first_slot: Slot) -> Result<Bound> {
        let Bound { relation, columns } = bound;
        let mut keyed = Query { order_by: query.order_by.clone(), ..Query::default() };
        let has_star = query.select.iter().any(|item| item.column().is_some_and(|column| column.name.is_none()));
        for key in keyed.order_by.iter_mut().filter(|_| !has_star) {
            let name = key.by.column().filter(|column| column.table.is_none()).and_then(|column| column.name.as_ref());
            let is_name = name.is_some_and(|name| columns.iter().any(|own| name.matches(&own.name)));
            if let Some(place) = query.select.iter().position(|item| !is_name && Key::Expr(item.expr.clone()) == key.by)
            {
                key.by = Key::Position(place as u32 + 1);
            }
        }
        let visible = |column: &Output| Visible {
            table: None,
            origin: SpanId::default(),
            name: column.name.clone(),
            slot: column.slot,
            is_merged_away: false,
        };
        let visible = Vec::from_iter(columns.iter().map(visible));
        let entries = Vec::from_iter(
            columns.iter().map(|column| Entry { name: column.name.clone(), origin: Origin::Slot(column.slot) }),
        );
        let scope = outer.with_columns(&visible);
        let mut binder = Binder::new(self, &scope, "the ORDER BY of a set operation");
        let mut selected = binder.bind_entries(&entries)?;
        binder.bind_order(&keyed, &entries, &mut selected)?;
        let subqueries = binder.subqueries;
        let mut computed = Columns::new(first_slot);
        let slots = computed.slots(self, core::mem::take(&mut selected.exprs))?;
        let relation = self.attach(relation, subqueries)?.with_columns(computed.computed, None);
        Ok(Bound { relation: order_and_limit(relation, selected.order(&slots), query), columns })
    }
}
