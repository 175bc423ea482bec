//! Binds a user's rule: an expression whose only columns are the names of its question.

use super::call::takes_rows;
use super::expr::Binder;
use super::scope::{Scope, Visible, missing};
use crate::decisions::statistics::Statistics;
use crate::expr::Expr;
use crate::formula::{Formula, Gives, Question, Rule};
use crate::limits;
use crate::planner::{Planner, unsupported};
use crate::prelude::*;
use crate::query::{self, ExprKind, SpanId, Spanned};
use crate::table::{Field, Type};

pub fn bind_formula(question: &'static Question, rule: &Rule) -> Result<Formula> {
    let unparsed = "Without the feature sql, it needs its expr too.";
    let expr = rule.expr().ok_or_else(|| unsupported(unparsed)).and_then(|written| bind(question, &written.numbered()));
    expr.map(|expr| Formula::new(question, expr)).map_err(|error| error.in_rule(question.name, rule.sql()))
}

fn bind(question: &Question, written: &query::Expr) -> Result<Expr> {
    check_parts(question, written)?;
    let statistics = Statistics::default();
    let mut planner = Planner::new(&[], &statistics);
    let mut columns = Vec::new();
    for name in question.names {
        let slot = planner.new_slot(name.field())?;
        columns.push(Visible {
            table: None,
            origin: SpanId::default(),
            name: name.name.into(),
            slot,
            is_merged_away: false,
        });
    }
    let outer = Scope::default();
    let expr = Binder::new(&mut planner, &outer.with_columns(&columns), "a rule").bind(written)?;

    let mut terms = 0;
    let mut makes_text = false;
    expr.each(&mut |part| {
        terms += 1;
        makes_text |= part.field.is_coded() && part.as_constant().is_none();
    });
    limits::RULE_TERMS.check(terms, "")?;
    if makes_text {
        return Err(unsupported("A rule works with numbers, and cannot make text."));
    }
    as_answer(expr, question.gives)
}

/// Refuses unknown names, and whatever needs rows.
fn check_parts(question: &Question, written: &query::Expr) -> Result<()> {
    let known = Vec::from_iter(question.names.iter().map(|name| name.name));
    let fault_of = |part: &query::Expr| match &part.kind {
        ExprKind::Column(column) => {
            let name = column.name.as_ref().filter(|_| column.table.is_none());
            let is_known = name.is_some_and(|name| known.iter().any(|known| name.matches(known)));
            (!is_known).then(|| missing("name", column, &column.to_string(), &known))
        }
        ExprKind::Subquery(_) | ExprKind::Exists(_) | ExprKind::Any(..) => {
            Some(unsupported("A rule reads no table, so it has no subquery."))
        }
        ExprKind::Call(call) if takes_rows(part) => {
            let advice = "For the larger or smaller of two numbers, write GREATEST or LEAST.";
            Some(unsupported(format!("{} works on rows, and a rule has none. {advice}", call.name)))
        }
        _ => None,
    };
    let mut fault = None;
    written.clone().each(&mut |part| fault = fault.take().or_else(|| Some(fault_of(part)?.about(part.span))));
    fault.map_or(Ok(()), Err)
}

fn as_answer(expr: Expr, gives: Gives) -> Result<Expr> {
    let ty = expr.field.ty;
    let wanted = match gives {
        Gives::Condition if ty == Type::Boolean || expr.as_constant() == Some(None) => {
            return expr.converted(&Field::computed(Type::Boolean));
        }
        Gives::Rows if expr.field.is_numeric() => return expr.converted(&Field::computed(Type::Double)),
        Gives::Rows => "a number of rows",
        Gives::Time if expr.field.is_numeric() => return Ok(expr),
        Gives::Condition => "true or false, as a comparison does",
        Gives::Time => "a time, as a whole number",
    };
    Err(Error::new(ErrorKind::Type, "", format!("It must give {wanted}, and it gives a value of type {ty}.")))
}
