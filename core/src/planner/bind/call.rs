//! Binds a call of a function or an aggregate.

use super::expr::{Binder, one_line};
use super::tuple::Nulls;
use super::window;
use crate::aggregate::{self, Aggregate, Signature};
use crate::batch::Slot;
use crate::exec::SortKey;
use crate::expr::{Expr, is_function, wrong_count};
use crate::planner::functions::functions;
use crate::planner::subquery::Subquery;
use crate::planner::unsupported;
use crate::prelude::*;
use crate::query::alternatives::alternative_to;
use crate::query::{self, Call, ColumnRef, Comparison, ExprKind, Key};
use crate::table::{Field, Type};
use crate::text::{excerpt, suggestion};

/// The aggregates of one SELECT.
pub struct Aggregated {
    /// The SELECT's first slot. Those before it belong to outer queries.
    first_slot: Slot,
    pub calls: Vec<AggregateCall>,
    /// For each call of GROUPING: its arguments, and its slot.
    pub groupings: Vec<(Vec<Expr>, Slot)>,
    /// Those within the arguments.
    pub subqueries: Vec<Subquery>,
}

pub struct AggregateCall {
    name: String,
    signature: Signature,
    pub aggregate: Aggregate,
    pub slot: Slot,
}

impl Aggregated {
    pub fn new(first_slot: Slot) -> Self {
        Self { first_slot, calls: Vec::new(), groupings: Vec::new(), subqueries: Vec::new() }
    }
}

/// Whether it is a call that takes many rows.
pub fn takes_rows(expr: &query::Expr) -> bool {
    expr.call().is_some_and(|call| {
        aggregate::is_aggregate(&call.name) || call.over.is_some() || call.name.eq_ignore_ascii_case("GROUPING")
    })
}

impl Binder<'_, '_> {
    pub(super) fn bind_call(&mut self, call: &Call) -> Result<Expr> {
        let name = call.name.to_uppercase();
        let needs_window = window::NAMES.split(' ').any(|own| own == name);
        let is_known = is_function(&name) || aggregate::is_aggregate(&name) || needs_window;
        if !is_known && !["NULLIF", "GROUPING"].contains(&name.as_str()) {
            return Err(unknown(&name));
        }
        if call.ignore_nulls && !window::WITH_VALUE.contains(&name.as_str()) {
            return Err(unsupported(format!("{name} takes no IGNORE NULLS. {} do.", window::WITH_VALUE.join(", "))));
        }
        match &call.over {
            Some(over) => self.bind_window_call(call, &name, over),
            None if aggregate::is_aggregate(&name) => self.bind_aggregate(call, name),
            None if needs_window => Err(unsupported(format!("{name} needs OVER."))),
            None if name == "GROUPING" => self.bind_grouping(call),
            None => refuse_aggregate_clauses(call).and_then(|()| self.bind_function(&name, &call.args)),
        }
    }

    fn bind_function(&mut self, name: &str, written: &[query::Expr]) -> Result<Expr> {
        if let Some(expr) = self.bind_call_on_interval(name, written)? {
            return Ok(expr);
        }
        let mut args = self.bind_all(written)?;
        match (name, args.len()) {
            // It reads its first argument twice, which must count against the limit on terms.
            ("NULLIF", 2) => {
                let value = args.remove(0);
                let is_equal = Expr::compare(self.planner.copy(&value)?, Comparison::Equal, args.remove(0))?;
                Expr::case(vec![(is_equal, Expr::null())], value)
            }
            _ => Expr::call(name, args),
        }
    }

    /// An aggregate's first argument is null in the rows that its FILTER leaves out. `COUNT(*)` has none.
    pub(super) fn bind_signature(&mut self, call: &Call) -> Result<Signature> {
        let is_star = matches!(call.args.as_slice(), [only] if only.column() == Some(&ColumnRef::STAR));
        let counts_rows =
            call.name.eq_ignore_ascii_case("COUNT") && !call.distinct && (is_star || call.args.is_empty());
        let counts_values = call.name.eq_ignore_ascii_case("COUNT") && call.distinct;
        let is_ordered_by = |value: &query::Expr| matches!(&call.order_by[0].by, Key::Expr(key) if key == value);
        if call.name.eq_ignore_ascii_case("MODE") && !call.order_by.is_empty() && !call.args.iter().all(is_ordered_by) {
            return Err(unsupported("MODE can be ordered only by its own argument."));
        }
        let mut arguments = Vec::new();
        match call.args.as_slice() {
            _ if counts_rows => {}
            [_, _, ..] if counts_values => arguments.push(self.bind_combination(&call.args, Nulls::LeftOut)?),
            [query::Expr { kind: ExprKind::Tuple(parts), .. }] if counts_values => {
                arguments.push(self.bind_combination(parts, Nulls::Counted)?);
            }
            written => arguments = written.iter().map(|argument| self.bind_named(argument)).collect::<Result<_>>()?,
        }
        if let Some(filter) = &call.filter {
            let first = if arguments.is_empty() { Expr::integer(1) } else { arguments.remove(0) };
            let name = first.field.name.clone();
            arguments.insert(0, Expr::case(vec![(self.bind(filter)?, first)], Expr::null())?.named(&name));
        }
        if arguments.is_empty() && !counts_rows {
            return Err(wrong_count(&call.name, 0));
        }
        let mut order = Vec::new();
        for (place, key) in call.order_by.iter().enumerate() {
            let direction = SortKey { place, descending: key.descending, nulls_first: key.nulls_first };
            order.push((self.bind_order_key(key)?, direction));
        }
        Ok(Signature { title: name_of(call), arguments, order, is_distinct: call.distinct })
    }

    pub(super) fn aggregate_of(&mut self, call: &Call, signature: &Signature) -> Result<Aggregate> {
        let aggregate = Aggregate::of(&call.name, signature)?;
        if call.filter.is_some() && aggregate.sees_nulls() {
            return Err(unsupported(format!("{} takes no FILTER. ANY_VALUE, ARG_MIN and ARG_MAX do.", call.name)));
        }
        self.planner.aggregates.push(aggregate.clone());
        Ok(aggregate)
    }

    /// The SELECT's aggregates, which the caller must put back, if this is a place where one may be.
    fn take_aggregated(&mut self, call: &Call) -> Result<Aggregated> {
        self.aggregated.take().ok_or_else(|| {
            let advice = if self.place == "WHERE" { " Use HAVING." } else { "" };
            unsupported(format!(
                "{} is an aggregate, which cannot be in {}.{advice}",
                excerpt(&name_of(call)),
                self.place
            ))
        })
    }

    /// For what is evaluated before the rows are grouped, and so knows nothing of what comes after.
    fn before_grouping<T>(
        &mut self,
        aggregated: &mut Aggregated,
        bind: impl FnOnce(&mut Binder) -> Result<T>,
    ) -> Result<T> {
        let mut inner = Binder::new(self.planner, self.scope, "another aggregate");
        inner.items = self.items;
        inner.open_items.clone_from(&self.open_items);
        let bound = bind(&mut inner);
        aggregated.subqueries.append(&mut inner.subqueries);
        bound
    }

    fn bind_aggregate(&mut self, call: &Call, name: String) -> Result<Expr> {
        let mut aggregated = self.take_aggregated(call)?;
        let signature = self.before_grouping(&mut aggregated, |inner| inner.bind_signature(call))?;
        let last_slot = signature.arguments.iter().flat_map(Expr::slots).max();
        if last_slot.is_some_and(|last| last < aggregated.first_slot) {
            let title = excerpt(&signature.title);
            return Err(unsupported(format!("{title} reads only columns of an outer query, which is not supported.")));
        }
        let slot =
            match aggregated.calls.iter().find(|known| known.name == name && known.signature.is_same_as(&signature)) {
                Some(known) => known.slot,
                None => {
                    let aggregate = self.aggregate_of(call, &signature)?;
                    let slot = self.planner.new_slot(aggregate.result.clone())?;
                    aggregated.calls.push(AggregateCall { name, signature, aggregate, slot });
                    slot
                }
            };
        self.aggregated = Some(aggregated);
        Ok(self.planner.column(slot))
    }

    /// GROUPING has a bit for each of its arguments, which is 1 in the rows that are not grouped by that.
    fn bind_grouping(&mut self, call: &Call) -> Result<Expr> {
        refuse_aggregate_clauses(call)?;
        if !(1..i64::BITS as usize).contains(&call.args.len()) {
            return Err(wrong_count("GROUPING", call.args.len()));
        }
        let mut aggregated = self.take_aggregated(call)?;
        let keys = self.before_grouping(&mut aggregated, |inner| inner.bind_all(&call.args))?;
        let slot = self.planner.new_slot(Field::computed(Type::Long).named(&name_of(call)))?;
        aggregated.groupings.push((keys, slot));
        self.aggregated = Some(aggregated);
        Ok(self.planner.column(slot))
    }
}

/// A function of another system gets the way to write it here. Only any other name may be a slip.
fn unknown(name: &str) -> Error {
    // Another letter in a short name makes another function, as MAD does of MAX.
    let may_be_meant =
        |known: &&str| name.len() > 4 || known.len() != name.len() || name.chars().all(|letter| known.contains(letter));
    let hint = match alternative_to(name) {
        "" => suggestion(name, functions().iter().flat_map(|function| function.names()).filter(may_be_meant)),
        advice => format!(" {advice}"),
    };
    unsupported(format!("The function {} is not supported.{hint}", excerpt(&name.to_lowercase())))
}

pub fn refuse_aggregate_clauses(call: &Call) -> Result<()> {
    match call.distinct || call.filter.is_some() || !call.order_by.is_empty() {
        true => {
            Err(unsupported(format!("{} is no aggregate, so it takes no DISTINCT, ORDER BY or FILTER.", call.name)))
        }
        false => Ok(()),
    }
}

/// Its SQL, without its window.
pub fn name_of(call: &Call) -> String {
    one_line(&query::Expr::from(Call { over: None, ..call.clone() }))
}
