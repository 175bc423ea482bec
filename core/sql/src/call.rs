//! Calls of functions, those with a syntax of their own too. The planner knows which functions there are.

use cutoff_base::prelude::*;
use cutoff_base::query::{Call, ColumnRef, Expr, ExprKind, Key, OrderKey};
use sqlparser::ast::{
    self, CeilFloorKind, DateTimeField, DuplicateTreatment, FunctionArg, FunctionArgExpr, FunctionArgumentClause,
    FunctionArguments, NullTreatment, TrimWhereField,
};

use crate::Reader;
use crate::from::single_name;
use crate::refusal::{unsupported, unsupported_kind};

/// The aggregates whose argument WITHIN GROUP gives, and what each is with that argument first.
const ORDERED_SETS: [(&str, &str); 3] =
    [("PERCENTILE_CONT", "QUANTILE_CONT"), ("PERCENTILE_DISC", "QUANTILE_DISC"), ("MODE", "MODE")];

/// The functions whose first argument of three is a unit, which needs no quotes.
const WITH_UNIT: [&str; 6] = ["TIMESTAMPADD", "TIMESTAMPDIFF", "DATEADD", "DATE_ADD", "DATEDIFF", "DATE_DIFF"];

fn unit(field: &DateTimeField) -> Expr {
    ExprKind::Text(field.to_string().trim_matches('\'').to_lowercase()).into()
}

impl Reader<'_> {
    pub fn call(self, written: &ast::Expr) -> Result<Call> {
        const TO_WHOLE: CeilFloorKind = CeilFloorKind::DateTimeField(DateTimeField::NoDateTime);
        let (name, args) = match written {
            ast::Expr::Function(function) => return self.function(function),
            ast::Expr::Ceil { expr, field } if *field == TO_WHOLE => ("CEIL", vec![self.expr(expr)?]),
            ast::Expr::Floor { expr, field } if *field == TO_WHOLE => ("FLOOR", vec![self.expr(expr)?]),
            ast::Expr::Floor { expr, field: CeilFloorKind::DateTimeField(field) } => {
                ("FLOOR_TO", vec![unit(field), self.expr(expr)?])
            }
            ast::Expr::Ceil { expr, field: CeilFloorKind::DateTimeField(field) } => {
                ("CEIL_TO", vec![unit(field), self.expr(expr)?])
            }
            ast::Expr::SimilarTo { expr, pattern, escape_char: None, .. } => {
                ("REGEXP_FULL_MATCH", self.exprs([&**expr, pattern])?)
            }
            ast::Expr::RLike { expr, pattern, .. } => ("REGEXP_MATCHES", self.exprs([&**expr, pattern])?),
            ast::Expr::AtTimeZone { .. } => return Err(unsupported(&"AT TIME ZONE")),
            ast::Expr::Position { expr, r#in } => ("STRPOS", self.exprs([&**r#in, expr])?),
            ast::Expr::Extract { field, expr, .. } => ("DATE_PART", vec![unit(field), self.expr(expr)?]),
            ast::Expr::Substring { expr, substring_from, substring_for, .. } => {
                let start = self.optional(substring_from.as_deref())?.unwrap_or(ExprKind::Number("1".into()).into());
                let length = self.optional(substring_for.as_deref())?;
                ("SUBSTRING", [self.expr(expr)?, start].into_iter().chain(length).collect())
            }
            ast::Expr::Trim { trim_where, trim_what, expr, trim_characters } => {
                let name = match trim_where {
                    Some(TrimWhereField::Leading) => "LTRIM",
                    Some(TrimWhereField::Trailing) => "RTRIM",
                    _ => "TRIM",
                };
                let signs = trim_what.as_deref().into_iter().chain(trim_characters.iter().flatten());
                (name, self.exprs([&**expr].into_iter().chain(signs))?)
            }
            other => return Err(unsupported_kind("The expression", other)),
        };
        Ok(Call::new(name, args))
    }

    fn function(self, function: &ast::Function) -> Result<Call> {
        let ast::Function { name, uses_odbc_syntax, parameters, args, within_group, filter, null_treatment, over } =
            function;
        let FunctionArguments::List(list) = args else { return Err(unsupported_kind("The function", name)) };
        let order = match list.clauses.as_slice() {
            _ if *uses_odbc_syntax || *parameters != FunctionArguments::None => return Err(unsupported(function)),
            [] => within_group,
            [FunctionArgumentClause::OrderBy(keys)] if within_group.is_empty() => keys,
            _ => return Err(unsupported(function)),
        };
        let argument = |argument: &FunctionArg| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(written)) => self.expr(written),
            FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Ok(ColumnRef::STAR.into()),
            other => Err(unsupported_kind("The argument", other)),
        };
        let mut call = Call {
            ignore_nulls: *null_treatment == Some(NullTreatment::IgnoreNulls),
            distinct: list.duplicate_treatment == Some(DuplicateTreatment::Distinct),
            order_by: self.ordered_by_values(order)?,
            filter: self.optional(filter.as_deref())?,
            over: over.as_ref().map(|over| self.over(over)).transpose()?,
            ..Call::new(&single_name(name)?.text, list.args.iter().map(argument).collect::<Result<_>>()?)
        };
        if let ([first, _, _], true) = (call.args.as_mut_slice(), WITH_UNIT.contains(&call.name.as_str()))
            && let ExprKind::Column(ColumnRef { table: None, name: Some(word) }) = &first.kind
        {
            first.kind = ExprKind::Text(word.text.to_lowercase());
        }
        Ok(if within_group.is_empty() { with_percent_as_argument(call) } else { with_ordered_argument(call) })
    }
}

/// Pinot's `PERCENTILE95(x)` is `PERCENTILE(x, 95)`.
fn with_percent_as_argument(mut call: Call) -> Call {
    let stem = call.name.trim_end_matches(|sign: char| sign.is_ascii_digit()).len();
    if call.name.starts_with("PERCENTILE") && stem < call.name.len() {
        call.args.push(ExprKind::Number(call.name.split_off(stem)).into());
    }
    call
}

/// `PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY x)` is `QUANTILE_CONT(x, 0.9)`. A negative share counts from the top.
fn with_ordered_argument(mut call: Call) -> Call {
    if let Some((_, name)) = ORDERED_SETS.iter().find(|(written, _)| *written == call.name)
        && let [OrderKey { by: Key::Expr(value), descending, .. }] = call.order_by.as_slice()
    {
        let from_its_end = |share: Expr| match &share.kind {
            _ if !descending => share,
            // Zero has no sign to say so.
            ExprKind::Number(digits) if digits.parse() == Ok(0.0) => ExprKind::Number("1".into()).into(),
            _ => ExprKind::Negate(Box::new(share)).into(),
        };
        call.args = [value.clone()].into_iter().chain(call.args.into_iter().map(from_its_end)).collect();
        // MODE breaks its ties by the order.
        let order_by = if *name == "MODE" { call.order_by } else { Vec::new() };
        return Call { name: (*name).into(), order_by, ..call };
    }
    call
}
