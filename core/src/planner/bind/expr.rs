//! Binds an expression: its names become slots, and its subqueries, aggregates and window calls are set aside.

use super::call::Aggregated;
use super::scope::Scope;
use super::time::is_interval;
use super::tuple::is_tuple;
use super::window::Windows;
use crate::batch::Slot;
use crate::expr::Expr;
use crate::planner::relation::Condition;
use crate::planner::subquery::Subquery;
use crate::planner::{Planner, unsupported};
use crate::prelude::*;
use crate::query::{self, ColumnRef, Comparison, ExprKind, Item, Key, Operator, OrderKey};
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
    pub fn conditions(&mut self, written: &query::Expr) -> Result<Vec<Condition>> {
        let expr = match &written.kind {
            ExprKind::Any(value, comparison, query) if is_tuple(value) => {
                self.bind_any(value, *comparison, query, true)
            }
            _ => self.bind(written).and_then(Expr::condition),
        };
        let (text, part) = (excerpt(&one_line(written)), Some(written.span.id));
        let parts = expr.map_err(|error| error.about(written.span))?.conjuncts();
        Ok(parts.into_iter().map(|expr| Condition { expr, text: text.clone(), part }).collect())
    }

    pub fn bind(&mut self, written: &query::Expr) -> Result<Expr> {
        if let Some((_, key)) = self.keys.iter().find(|(key, _)| key == written) {
            return Ok(key.clone());
        }
        self.planner.descend()?;
        let located = |error: Error| if error.kind == ErrorKind::Limit { error } else { error.about(written.span) };
        let expr = self.bind_by_kind(written).map_err(located)?;
        self.planner.ascend();
        Ok(Expr { span: written.span, ..expr })
    }

    /// A key of an aggregate's or a window's ORDER BY.
    pub fn bind_order_key(&mut self, key: &OrderKey) -> Result<Expr> {
        match &key.by {
            Key::Expr(expr) => self.bind_named(expr),
            other => Err(unsupported(format!("A function's rows cannot be ordered by {other}."))),
        }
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
        match &written.kind {
            ExprKind::Column(column) => self.bind_column(column),
            ExprKind::Number(_)
            | ExprKind::Text(_)
            | ExprKind::Timestamp(_)
            | ExprKind::Date(_)
            | ExprKind::Bytes(_)
            | ExprKind::Boolean(_)
            | ExprKind::Null => literal(written),
            ExprKind::Interval(..) => {
                Err(unsupported("An INTERVAL can only be added to a time, subtracted from one, or compared."))
            }
            ExprKind::Tuple(_) => {
                Err(unsupported("Several values in brackets can only be compared. Leave the brackets out."))
            }
            ExprKind::And(parts) => self.bind_conditions(parts).map(Expr::all),
            ExprKind::Or(parts) => self.bind_conditions(parts).map(Expr::any),
            ExprKind::Not(inner) => Ok(self.bind(inner)?.condition()?.negated()),
            ExprKind::IsNull(value) => Ok(self.bind(value)?.null_test()),
            ExprKind::Compare(left, comparison, right) => self.bind_comparison(left, *comparison, right),
            ExprKind::Between(value, low, high) => self.bind_between(value, low, high),
            ExprKind::In(value, list) => self.bind_in(value, list),
            ExprKind::Operate(left, operator, right) => self.bind_operator(left, *operator, right),
            ExprKind::Negate(value) => Expr::arithmetic(Expr::integer(0), Operator::Subtract, self.bind(value)?),
            ExprKind::Case(case) => self.bind_case(case),
            ExprKind::Cast(cast) => self.bind(&cast.value)?.cast(cast.to, cast.is_try),
            ExprKind::Call(call) => self.bind_call(call),
            ExprKind::Subquery(query) => self.bind_scalar(query),
            ExprKind::Exists(query) => self.bind_exists(query),
            ExprKind::Any(value, comparison, query) => self.bind_any(value, *comparison, query, false),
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
        if is_tuple(left) || is_tuple(right) {
            return self.compare_tuples(left, comparison, right);
        }
        if is_interval(left) || is_interval(right) {
            return Expr::compare(self.bind_duration(left)?, comparison, self.bind_duration(right)?);
        }
        let left = self.bind(left)?;
        let right = self.bind(right)?;
        self.compare(left, comparison, right)
    }

    fn bind_between(&mut self, value: &query::Expr, low: &query::Expr, high: &query::Expr) -> Result<Expr> {
        if is_tuple(value) || is_interval(low) {
            let above = self.bind_comparison(value, Comparison::AtLeast, low)?;
            return Ok(Expr::all(vec![above, self.bind_comparison(value, Comparison::AtMost, high)?]));
        }
        let value = self.bind(value)?;
        let copy = self.planner.copy(&value)?;
        let low = self.bind(low)?;
        let above = self.compare(copy, Comparison::AtLeast, low)?;
        let high = self.bind(high)?;
        Ok(Expr::all(vec![above, self.compare(value, Comparison::AtMost, high)?]))
    }

    /// The constants of the list become one lookup. Its nulls and its other entries are compared one by one.
    fn bind_in(&mut self, value: &query::Expr, list: &[query::Expr]) -> Result<Expr> {
        if is_tuple(value) {
            return list
                .iter()
                .map(|entry| self.compare_tuples(value, Comparison::Equal, entry))
                .collect::<Result<_>>()
                .map(Expr::any);
        }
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
}

pub fn one_line(sql: &dyn ToString) -> String {
    crate::text::joined(sql.to_string().lines().map(str::trim), " ")
}

fn literal(written: &query::Expr) -> Result<Expr> {
    let spelt = |text: &str, ty| {
        let refusal =
            |_| Error::new(ErrorKind::Type, "query", format!("{} is not a valid {ty}.", excerpt(&written.to_string())));
        Expr::text(text).converted(&Field::computed(ty)).map_err(refusal)
    };
    let expr = match &written.kind {
        ExprKind::Number(text) => Expr::number(text)?,
        ExprKind::Text(text) => Expr::text(text),
        ExprKind::Timestamp(text) => spelt(text, Type::Timestamp)?,
        ExprKind::Date(text) => spelt(text, Type::Date)?,
        ExprKind::Bytes(hex) => spelt(hex, Type::Bytes)?,
        ExprKind::Boolean(flag) => Expr::boolean(*flag),
        _ => Expr::null(),
    };
    Ok(expr.named(&written.to_string()))
}
