//! Binds an expression: its names become slots, and its subqueries, aggregates and window calls are set aside.

use super::call::Aggregated;
use super::scope::Scope;
use super::time::is_interval;
use super::window::Windows;
use crate::batch::Slot;
use crate::expr::Expr;
use crate::join::Kind;
use crate::plan::relation::Condition;
use crate::plan::subquery::{Subquery, peel};
use crate::plan::{Clause, Part, Planner, unsupported};
use crate::prelude::*;
use crate::query::{self, ColumnRef, Comparison, Item, Operator, Query};
use crate::table::{Field, Type};
use crate::text::excerpt;

pub struct Binder<'b, 'p> {
    pub planner: &'b mut Planner<'p>,
    pub scope: &'b Scope<'b>,
    /// Where in the query it is, for messages.
    pub place: &'static str,
    /// The select list, whose aliases stand for their expressions where no column has the name.
    pub items: &'b [Item],
    /// The entries of that list that are being bound, and so cannot stand for themselves.
    pub open_items: Vec<usize>,
    /// After GROUP BY: each key as it is written, and as it is read from then on.
    pub keys: Vec<(query::Expr, Expr)>,
    /// In HAVING and ORDER BY of a grouped query: the columns that the keys read. Any other yields to an alias.
    pub grouped_columns: Option<Vec<Slot>>,
    /// `None` where there may be none.
    pub aggregated: Option<Aggregated>,
    pub windows: Option<Windows>,
    /// Those that the expressions bound so far read. They must be joined on before those are evaluated.
    pub subqueries: Vec<Subquery>,
}

impl<'b, 'p> Binder<'b, 'p> {
    pub fn new(planner: &'b mut Planner<'p>, scope: &'b Scope<'b>, place: &'static str) -> Self {
        Self {
            planner,
            scope,
            place,
            items: &[],
            open_items: Vec::new(),
            keys: Vec::new(),
            grouped_columns: None,
            aggregated: None,
            windows: None,
            subqueries: Vec::new(),
        }
    }

    /// A condition, as the parts that must all hold.
    pub fn conditions(&mut self, written: &query::Expr, part: Part) -> Result<Vec<Condition>> {
        let expr = self.bind(written)?.condition().map_err(|error| located(error, written))?;
        let text = excerpt(&one_line(written));
        Ok(expr.conjuncts().into_iter().map(|expr| Condition { expr, text: text.clone(), part: Some(part) }).collect())
    }

    pub fn bind(&mut self, written: &query::Expr) -> Result<Expr> {
        if let Some((_, key)) = self.keys.iter().find(|(key, _)| key == written) {
            return Ok(key.clone());
        }
        self.planner.descend()?;
        let expr = self.bind_by_kind(written).map_err(|error| located(error, written))?;
        self.planner.ascend();
        Ok(expr)
    }

    fn compare(&mut self, left: Expr, comparison: Comparison, right: Expr) -> Result<Expr> {
        self.check_milliseconds(&left, &right)?;
        self.check_milliseconds(&right, &left)?;
        Expr::compare(left, comparison, right)
    }

    /// The same, with its SQL for a name.
    pub fn bind_named(&mut self, written: &query::Expr) -> Result<Expr> {
        let expr = self.bind(written)?;
        Ok(if expr.field.name.is_empty() { expr.named(&excerpt(&one_line(written))) } else { expr })
    }

    pub fn bind_all(&mut self, written: &[query::Expr]) -> Result<Vec<Expr>> {
        written.iter().map(|written| self.bind(written)).collect()
    }

    fn bind_conditions(&mut self, written: &[query::Expr]) -> Result<Vec<Expr>> {
        self.bind_all(written)?.into_iter().map(Expr::condition).collect()
    }

    fn bind_by_kind(&mut self, written: &query::Expr) -> Result<Expr> {
        use query::Expr as Written;
        match written {
            Written::Column(column) => self.bind_column(column),
            Written::Number(_)
            | Written::Text(_)
            | Written::Timestamp(_)
            | Written::Date(_)
            | Written::Bytes(_)
            | Written::Boolean(_)
            | Written::Null => literal(written),
            Written::Interval(..) => {
                Err(unsupported("An INTERVAL can only be added to a time, or subtracted from one.").about(&"INTERVAL"))
            }
            Written::And(parts) => self.bind_conditions(parts).map(Expr::all),
            Written::Or(parts) => self.bind_conditions(parts).map(Expr::any),
            Written::Not(inner) => Ok(self.bind(inner)?.condition()?.negated()),
            Written::IsNull(value) => Ok(self.bind(value)?.null_test()),
            Written::Compare(left, comparison, right) => self.bind_comparison(left, *comparison, right),
            Written::Between(value, low, high) => self.bind_between(value, low, high),
            Written::In(value, list) => self.bind_in(value, list),
            Written::Operate(left, operator, right) => self.bind_operator(left, *operator, right),
            Written::Negate(value) => Expr::arithmetic(Expr::integer(0), Operator::Subtract, self.bind(value)?),
            Written::Case(case) => self.bind_case(case),
            Written::Cast(cast) => self.bind(&cast.value)?.cast(cast.to, cast.is_try),
            Written::Call(call) => self.bind_call(call),
            Written::Subquery(query) => self.bind_scalar(query),
            Written::Exists(query) => self.bind_mark(query, None),
            Written::Any(value, comparison, query) => {
                let value = self.bind(value)?;
                self.bind_mark(query, Some((value, *comparison)))
            }
        }
    }

    fn bind_column(&mut self, column: &ColumnRef) -> Result<Expr> {
        let is_alias = |place: &usize| {
            let alias = self.items[*place].alias.as_ref().zip(column.name.as_ref());
            column.table.is_none()
                && !self.open_items.contains(place)
                && alias.is_some_and(|(alias, name)| name.matches(&alias.text))
        };
        let item = (0..self.items.len()).find(is_alias);
        let own = self.scope.own(column)?;
        let is_usable = |slot: Slot| self.grouped_columns.as_ref().is_none_or(|columns| columns.contains(&slot));
        match item {
            Some(item) if !own.is_some_and(is_usable) => self.bind_item(item),
            _ => Ok(self.planner.column(own.map_or_else(|| self.scope.resolve(column), Ok)?)),
        }
    }

    /// An entry of the select list, which is not a star.
    pub fn bind_item(&mut self, place: usize) -> Result<Expr> {
        self.open_items.push(place);
        let grouped_columns = self.grouped_columns.take();
        let expr = self.bind(&self.items[place].expr);
        self.grouped_columns = grouped_columns;
        self.open_items.pop();
        expr
    }

    fn bind_comparison(&mut self, left: &query::Expr, comparison: Comparison, right: &query::Expr) -> Result<Expr> {
        let left = self.bind(left)?;
        let right = self.bind(right)?;
        self.compare(left, comparison, right)
    }

    fn bind_between(&mut self, value: &query::Expr, low: &query::Expr, high: &query::Expr) -> Result<Expr> {
        let value = self.bind(value)?;
        let copy = self.planner.copy(&value)?;
        let low = self.bind(low)?;
        let above = self.compare(copy, Comparison::AtLeast, low)?;
        let high = self.bind(high)?;
        Ok(Expr::all(vec![above, self.compare(value, Comparison::AtMost, high)?]))
    }

    /// The constants of the list become one lookup. Its nulls and its other entries are compared one by one.
    fn bind_in(&mut self, value: &query::Expr, list: &[query::Expr]) -> Result<Expr> {
        let value = self.bind(value)?;
        let is_looked_up = |item: &Expr| value.as_constant().is_none() && item.as_constant().flatten().is_some();
        let (constants, others): (Vec<Expr>, Vec<Expr>) = self.bind_all(list)?.into_iter().partition(is_looked_up);
        constants.iter().try_for_each(|constant| self.check_milliseconds(&value, constant))?;
        let mut parts = Vec::new();
        for other in others {
            parts.push(Expr::compare(self.planner.copy(&value)?, Comparison::Equal, other)?);
        }
        if !constants.is_empty() {
            parts.insert(0, value.among(constants)?);
        }
        Ok(Expr::any(parts))
    }

    fn bind_operator(&mut self, left: &query::Expr, operator: Operator, right: &query::Expr) -> Result<Expr> {
        match operator {
            Operator::Add | Operator::Subtract if is_interval(right) => return self.bind_shift(left, operator, right),
            Operator::Add if is_interval(left) => return self.bind_shift(right, operator, left),
            _ => {}
        }
        let left = self.bind(left)?;
        let right = self.bind(right)?;
        match operator {
            Operator::Same => Expr::same(left, right),
            Operator::Concatenate | Operator::Like | Operator::LikeInAnyCase => {
                Expr::call(&operator.to_string(), vec![left, right])
            }
            _ => Expr::arithmetic(left, operator, right),
        }
    }

    /// A time plus or minus an interval.
    fn bind_shift(&mut self, time: &query::Expr, operator: Operator, interval: &query::Expr) -> Result<Expr> {
        self.bind(time)?.shifted(self.bind_signed_interval(operator, interval)?)
    }

    fn bind_case(&mut self, case: &query::Case) -> Result<Expr> {
        let compared = case.of.as_ref().map(|of| self.bind(of)).transpose()?;
        let mut branches = Vec::new();
        for (when, then) in &case.when {
            let mut condition = self.bind(when)?;
            if let Some(compared) = &compared {
                condition = Expr::compare(self.planner.copy(compared)?, Comparison::Equal, condition)?;
            }
            branches.push((condition, self.bind(then)?));
        }
        Expr::case(branches, case.otherwise.as_ref().map_or(Ok(Expr::null()), |otherwise| self.bind(otherwise))?)
    }

    fn bind_scalar(&mut self, query: &Query) -> Result<Expr> {
        let bound = self.planner.bind_query(query, self.scope)?;
        let value = self.planner.column(only_column(&bound)?);
        self.subqueries.push(Subquery { relation: bound.relation, kind: Kind::Single, mark: None, part: whole(query) });
        Ok(value)
    }

    /// EXISTS or, with a value and a comparison, IN or ANY.
    fn bind_mark(&mut self, query: &Query, compared: Option<(Expr, Comparison)>) -> Result<Expr> {
        let bound = self.planner.bind_query(query, self.scope)?;
        let test = match compared {
            Some((value, comparison)) => {
                Some(Expr::compare(value, comparison, self.planner.column(only_column(&bound)?))?)
            }
            None => None,
        };
        // What EXISTS selects does not matter.
        let relation = if test.is_none() { peel(bound.relation).1 } else { bound.relation };
        let slot = self.planner.new_slot(Field::computed(Type::Boolean))?;
        self.subqueries.push(Subquery { relation, kind: Kind::Mark, mark: Some((slot, test)), part: whole(query) });
        Ok(self.planner.column(slot))
    }
}

fn whole(query: &Query) -> Part {
    Part { select: query.number, clause: Clause::Whole }
}

fn only_column(bound: &super::Bound) -> Result<Slot> {
    match bound.columns.as_slice() {
        [only] => Ok(only.slot),
        columns => Err(unsupported(format!(
            "A subquery that is compared or stands for a value selects one column, not {}.",
            columns.len()
        ))),
    }
}

pub fn one_line(sql: &dyn ToString) -> String {
    crate::text::joined(sql.to_string().lines().map(str::trim), " ")
}

/// Makes an error about an expression, unless it is already about a part of that.
fn located(error: Error, written: &query::Expr) -> Error {
    match written {
        _ if !error.subject.is_empty() || error.kind == ErrorKind::Limit => error,
        query::Expr::Call(call) => error.about(&call.name),
        other => error.about(other),
    }
}

fn literal(written: &query::Expr) -> Result<Expr> {
    let spelt = |text: &str, ty| {
        let refusal =
            |_| Error::new(ErrorKind::Type, "query", format!("{} is not a valid {ty}.", excerpt(&written.to_string())));
        Expr::text(text).converted(&Field::computed(ty)).map_err(refusal)
    };
    let expr = match written {
        query::Expr::Number(text) => Expr::number(text)?,
        query::Expr::Text(text) => Expr::text(text),
        query::Expr::Timestamp(text) => spelt(text, Type::Timestamp)?,
        query::Expr::Date(text) => spelt(text, Type::Date)?,
        query::Expr::Bytes(hex) => spelt(hex, Type::Bytes)?,
        query::Expr::Boolean(flag) => Expr::boolean(*flag),
        _ => Expr::null(),
    };
    Ok(expr.named(&written.to_string()))
}
