//! Prints expressions, with no more brackets than they need.

use super::Printer;
use crate::prelude::*;
use crate::query::{Bound, Bounds, Call, Case, Comparison, Expr, ExprKind, Name, Operator, Over};
use crate::table::time_text::is_outside_utc;

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Concatenation,
    Sum,
    Product,
    Whole,
}

impl Binding {
    fn of(expr: &Expr) -> Self {
        use ExprKind::*;
        match &expr.kind {
            Or(_) => Self::Or,
            And(_) => Self::And,
            Not(_) => Self::Not,
            Compare(..) | Between(..) | In(..) | IsNull(_) | Any(..) => Self::Comparison,
            Operate(_, Operator::Like | Operator::LikeInAnyCase | Operator::Same, _) => Self::Comparison,
            Operate(_, Operator::Concatenate, _) => Self::Concatenation,
            Operate(_, Operator::Add | Operator::Subtract, _) => Self::Sum,
            Operate(..) => Self::Product,
            _ => Self::Whole,
        }
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// The name of a function or a unit, in quotes if it is not a plain word.
fn word(text: &str) -> Name {
    Name::new(text, false)
}

/// Whether it is a test that has a place for NOT within it.
fn takes_not(expr: &Expr) -> bool {
    let is_comparison = matches!(expr.kind, ExprKind::Compare(..));
    let is_any = matches!(expr.kind, ExprKind::Any(_, comparison, _) if comparison != Comparison::Equal);
    Binding::of(expr) == Binding::Comparison && !is_comparison && !is_any
}

impl Printer {
    /// In brackets, unless it binds at least so tightly.
    fn within(&mut self, expr: &Expr, least: Binding) {
        if Binding::of(expr) >= least { self.expr(expr) } else { self.bracketed([expr]) }
    }

    /// As a side of a comparison, with some words after it.
    fn side(&mut self, expr: &Expr, after: impl core::fmt::Display) {
        self.within(expr, Binding::Concatenation);
        self.put(after);
    }

    pub(super) fn bracketed<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        self.put("(");
        self.list(exprs, ", ", Self::expr);
        self.put(")");
    }

    pub(super) fn expr(&mut self, expr: &Expr) {
        self.piece(expr.span, |out| if takes_not(expr) { out.test(expr, "") } else { out.value(expr) });
    }

    fn value(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Column(column) => self.put(column),
            ExprKind::Number(number) => self.put(number),
            ExprKind::Text(text) => self.put(quoted(text)),
            ExprKind::Timestamp(text) if is_outside_utc(text) => self.put(format_args!("TIMESTAMPTZ {}", quoted(text))),
            ExprKind::Timestamp(text) => self.put(format_args!("TIMESTAMP {}", quoted(text))),
            ExprKind::Date(text) => self.put(format_args!("DATE {}", quoted(text))),
            ExprKind::Bytes(hex) => self.put(format_args!("X{}", quoted(hex))),
            ExprKind::Boolean(flag) => self.put(if *flag { "TRUE" } else { "FALSE" }),
            ExprKind::Null => self.put("NULL"),
            ExprKind::Interval(amount, unit) => {
                self.put("INTERVAL ");
                if matches!(amount.kind, ExprKind::Text(_)) {
                    self.expr(amount)
                } else {
                    self.bracketed([&**amount])
                }
                unit.iter().for_each(|unit| self.put(format_args!(" {}", word(unit))));
            }
            ExprKind::Tuple(parts) => self.bracketed(parts),
            ExprKind::And(parts) => self.list(parts, " AND ", |out, part| out.within(part, Binding::Not)),
            ExprKind::Or(parts) => self.list(parts, " OR ", |out, part| out.within(part, Binding::Not)),
            ExprKind::Not(inner) if takes_not(inner) => self.piece(inner.span, |out| out.test(inner, "NOT ")),
            ExprKind::Not(inner) => {
                self.put("NOT ");
                self.within(inner, Binding::Not);
            }
            ExprKind::Compare(left, comparison, right) => {
                self.side(left, format_args!(" {comparison} "));
                self.side(right, "");
            }
            ExprKind::Any(value, comparison, query) => {
                self.side(value, format_args!(" {comparison} ANY "));
                self.enclosed(query);
            }
            ExprKind::Operate(left, operator, right) => self.operation(Binding::of(expr), left, *operator, right),
            ExprKind::Negate(inner) => {
                self.put("-");
                if inner.column().is_some() || inner.call().is_some() {
                    self.expr(inner)
                } else {
                    self.bracketed([&**inner])
                }
            }
            ExprKind::Case(case) => self.case(case),
            ExprKind::Cast(cast) => {
                self.put(if cast.is_try { "TRY_CAST(" } else { "CAST(" });
                self.expr(&cast.value);
                self.put(format_args!(" AS {})", cast.to));
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Subquery(query) => self.enclosed(query),
            ExprKind::Exists(query) => {
                self.put("EXISTS ");
                self.enclosed(query);
            }
            ExprKind::Between(..) | ExprKind::In(..) | ExprKind::IsNull(_) => self.test(expr, ""),
        }
    }

    fn operation(&mut self, own: Binding, left: &Expr, operator: Operator, right: &Expr) {
        // Systems differ on how || binds beside arithmetic, so such a mixture is always in brackets.
        let is_mixture = own == Binding::Concatenation && Binding::of(left) != own;
        self.within(left, if is_mixture { Binding::Whole } else { own });
        self.put(format_args!(" {operator} "));
        self.within(right, if own == Binding::Sum { Binding::Product } else { Binding::Whole });
    }

    fn test(&mut self, expr: &Expr, not: &str) {
        match &expr.kind {
            ExprKind::IsNull(value) => self.side(value, format_args!(" IS {not}NULL")),
            ExprKind::Between(value, low, high) => {
                self.side(value, format_args!(" {not}BETWEEN "));
                self.side(low, " AND ");
                self.side(high, "");
            }
            ExprKind::In(value, list) => {
                self.side(value, format_args!(" {not}IN "));
                self.bracketed(list);
            }
            ExprKind::Any(value, _, query) => {
                self.side(value, format_args!(" {not}IN "));
                self.enclosed(query);
            }
            ExprKind::Operate(left, operator, right) => {
                match (operator, not) {
                    (Operator::Same, "NOT ") => self.side(left, " IS DISTINCT FROM "),
                    _ => self.side(left, format_args!(" {not}{operator} ")),
                }
                self.side(right, "");
            }
            _ => self.value(expr),
        }
    }

    fn case(&mut self, case: &Case) {
        let branches = case.when.iter().flat_map(|(condition, result)| [(" WHEN ", condition), (" THEN ", result)]);
        let parts = case
            .of
            .iter()
            .map(|of| (" ", of))
            .chain(branches)
            .chain(case.otherwise.iter().map(|last| (" ELSE ", last)));
        self.put("CASE");
        for (word, part) in parts {
            self.put(word);
            self.expr(part);
        }
        self.put(" END");
    }

    fn call(&mut self, call: &Call) {
        self.put(format_args!("{}({}", word(&call.name), if call.distinct { "DISTINCT " } else { "" }));
        self.list(&call.args, ", ", Self::expr);
        if !call.order_by.is_empty() {
            self.put(" ");
            self.order_by(&call.order_by);
        }
        self.put(if call.ignore_nulls { " IGNORE NULLS)" } else { ")" });
        if let Some(filter) = &call.filter {
            self.put(" FILTER (WHERE ");
            self.expr(filter);
            self.put(")");
        }
        if let Some(over) = &call.over {
            self.put(" OVER ");
            if self.shares_window { self.put("w") } else { self.over(over) }
        }
    }

    /// A shared window is a stream's, and names even the frame that goes without saying.
    pub(super) fn over(&mut self, Over { partition_by, order_by, bounds }: &Over) {
        let mut spaces = core::iter::once("").chain(core::iter::repeat(" "));
        let mut space = || spaces.next().unwrap_or_default();
        self.put("(");
        if !partition_by.is_empty() {
            self.put(format_args!("{}PARTITION BY ", space()));
            self.list(partition_by, ", ", Self::expr);
        }
        if !order_by.is_empty() {
            self.put(space());
            self.order_by(order_by);
        }
        if bounds.to != Bound::CURRENT_ROW {
            self.put(format_args!("{}{} BETWEEN ", space(), bounds.frame));
            self.bound(&bounds.from, "PRECEDING");
            self.put(" AND ");
            self.bound(&bounds.to, "FOLLOWING");
        } else if self.shares_window || *bounds != Bounds::default() {
            self.put(format_args!("{}{} ", space(), bounds.frame));
            self.bound(&bounds.from, "PRECEDING");
        }
        self.put(")");
    }

    fn bound(&mut self, bound: &Bound, unbounded_side: &str) {
        match bound {
            Bound::Unbounded => self.put(format_args!("UNBOUNDED {unbounded_side}")),
            Bound::Offset(0) => self.put("CURRENT ROW"),
            Bound::Offset(rows @ ..0) => self.put(format_args!("{} PRECEDING", rows.unsigned_abs())),
            Bound::Offset(rows) => self.put(format_args!("{rows} FOLLOWING")),
            Bound::Preceding(distance) => self.side(distance, " PRECEDING"),
            Bound::Following(distance) => self.side(distance, " FOLLOWING"),
        }
    }
}
