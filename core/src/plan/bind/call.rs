//! Binds a call of a function or an aggregate.

use super::expr::{Binder, one_line};
use super::window;
use crate::batch::Slot;
use crate::expr::{Aggregate, Expr, function_names};
use crate::group;
use crate::plan::subquery::Subquery;
use crate::plan::unsupported;
use crate::prelude::*;
use crate::query::{self, Call, ColumnRef, Comparison, Function, Operator};
use crate::table::{Field, Type};
use crate::text::{excerpt, suggestion};

/// The functions that are other expressions in disguise, and the aggregates.
const OTHER_NAMES: &str = "COALESCE IFNULL NULLIF IF MOD DATE COUNT SUM AVG MIN MAX";

/// The aggregates of one SELECT.
pub struct Aggregated {
    /// The SELECT's first slot. Those before it belong to outer queries.
    pub first_slot: Slot,
    /// Each with its argument, which has no slot yet.
    pub calls: Vec<(group::Call, Option<Expr>)>,
    /// Those within the arguments.
    pub subqueries: Vec<Subquery>,
}

impl Binder<'_, '_> {
    pub(super) fn bind_call(&mut self, call: &Call) -> Result<Expr> {
        let name = call.name.to_uppercase();
        let mut known = function_names().chain(OTHER_NAMES.split(' ')).chain(window::NAMES.split(' '));
        if !known.clone().any(|known| known == name) {
            let near = suggestion(&name, &mut known);
            return Err(unsupported(format!(
                "The function {} is not supported.{near}",
                excerpt(&call.name.to_lowercase())
            )));
        }
        let shares_window = self.windows.as_ref().is_some_and(|windows| windows.shared.is_some());
        match call.aggregate() {
            _ if call.over.is_some() => self.bind_window_call(call, &name),
            Some(_) if shares_window => self.bind_window_call(call, &name),
            Some(function) => self.bind_aggregate(call, function),
            None if window::NAMES.split(' ').any(|own| own == name) => Err(unsupported(format!("{name} needs OVER."))),
            None if call.distinct || call.filter.is_some() => {
                Err(unsupported(format!("{name} is no aggregate, so it takes no DISTINCT or FILTER.")))
            }
            None => self.bind_function(&name, &call.args),
        }
    }

    fn bind_function(&mut self, name: &str, written: &[query::Expr]) -> Result<Expr> {
        let mut args = self.bind_all(written)?;
        match (name, args.len()) {
            ("COALESCE", 1..) | ("IFNULL", 2) => Expr::coalesce(args),
            ("MOD", 2) => Expr::arithmetic(args.remove(0), Operator::Remainder, args.remove(0)),
            ("DATE", 1) => args.remove(0).cast(query::Target::Date, false),
            ("IF", 3) => Expr::case(vec![(args.remove(0), args.remove(0))], args.remove(0)),
            ("NULLIF", 2) => {
                let value = args.remove(0);
                let is_equal = Expr::compare(self.planner.copy(&value)?, Comparison::Equal, args.remove(0))?;
                Expr::case(vec![(is_equal, Expr::null())], value)
            }
            ("COALESCE" | "IFNULL" | "MOD" | "IF" | "NULLIF" | "DATE", count) => Err(wrong_count(name, count)),
            _ => Expr::call(name, args),
        }
    }

    /// An aggregate's argument, which is null in the rows that its FILTER leaves out. `COUNT(*)` has none.
    pub(super) fn bind_argument(&mut self, call: &Call, function: Function) -> Result<Option<Expr>> {
        let is_count = function == Function::Count && !call.distinct;
        let argument = match call.args.as_slice() {
            [] | [query::Expr::Column(ColumnRef { table: None, name: None })] if is_count => None,
            [argument] => Some(self.bind_named(argument)?),
            args => return Err(wrong_count(&function.to_string(), args.len())),
        };
        let Some(filter) = &call.filter else { return Ok(argument) };
        let argument = argument.unwrap_or(Expr::integer(1));
        let name = argument.field.name.clone();
        Ok(Some(Expr::case(vec![(self.bind(filter)?, argument)], Expr::null())?.named(&name)))
    }

    fn bind_aggregate(&mut self, call: &Call, function: Function) -> Result<Expr> {
        let name = name_of(call);
        let Some(mut aggregated) = self.aggregated.take() else {
            let advice = if self.place == "WHERE" { " Use HAVING." } else { "" };
            return Err(unsupported(format!(
                "{} is an aggregate, which cannot be in {}.{advice}",
                excerpt(&name),
                self.place
            )));
        };
        // The argument is evaluated before the rows are grouped, and so knows nothing of what comes after.
        let mut inner = Binder::new(self.planner, self.scope, "another aggregate");
        inner.items = self.items;
        inner.open_items.clone_from(&self.open_items);
        let argument = inner.bind_argument(call, function)?;
        aggregated.subqueries.append(&mut inner.subqueries);
        let slots = argument.iter().flat_map(Expr::slots).max();
        if slots.is_some_and(|last| last < aggregated.first_slot) {
            return Err(unsupported(format!(
                "{} reads only columns of an outer query, which is not supported.",
                excerpt(&name)
            )));
        }

        let is_same = |(known, its_argument): &&(group::Call, Option<Expr>)| {
            let is_same_argument = match (its_argument, &argument) {
                (Some(one), Some(other)) => one.is_same_as(other),
                (one, other) => one.is_none() && other.is_none(),
            };
            known.aggregate.function == function && known.is_distinct == call.distinct && is_same_argument
        };
        let slot = match aggregated.calls.iter().find(is_same) {
            Some((known, _)) => known.slot,
            None => {
                let aggregate = Aggregate::new(&name, function, field_of(argument.as_ref()))?;
                let slot = self.planner.new_slot(aggregate.result.clone())?;
                aggregated
                    .calls
                    .push((group::Call { aggregate, argument: None, is_distinct: call.distinct, slot }, argument));
                slot
            }
        };
        self.aggregated = Some(aggregated);
        Ok(self.planner.column(slot))
    }
}

/// Its SQL, without its window.
pub fn name_of(call: &Call) -> String {
    one_line(&query::Expr::Call(Box::new(Call { over: None, ..call.clone() })))
}

pub fn field_of(argument: Option<&Expr>) -> Field {
    argument.map_or(Field::computed(Type::Long), |argument| argument.field.clone())
}

pub fn wrong_count(name: &str, count: usize) -> Error {
    Error::new(
        ErrorKind::Type,
        "query",
        format!("{name} cannot take {}.", crate::text::counted(count as u64, "argument")),
    )
}
