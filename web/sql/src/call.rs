//! Calls of functions, those with a syntax of their own too. The planner knows which functions there are.

use cutoff_core::query::{Call, ColumnRef, Expr};
use sqlparser::ast::{
    self, CeilFloorKind, DateTimeField, DuplicateTreatment, FunctionArg, FunctionArgExpr, FunctionArguments,
    TrimWhereField,
};

use super::from::single_name;
use super::{Reader, Result, expr, refuse_any, unsupported, unsupported_kind};

impl Reader<'_> {
    pub fn call(self, written: &ast::Expr) -> Result<Expr> {
        const TO_WHOLE: CeilFloorKind = CeilFloorKind::DateTimeField(DateTimeField::NoDateTime);
        let (name, args) = match written {
            ast::Expr::Function(function) => return self.function(function),
            ast::Expr::Ceil { expr, field } if *field == TO_WHOLE => ("CEIL", vec![self.expr(expr)?]),
            ast::Expr::Floor { expr, field } if *field == TO_WHOLE => ("FLOOR", vec![self.expr(expr)?]),
            ast::Expr::Position { expr, r#in } => ("STRPOS", self.exprs([&**r#in, expr])?),
            ast::Expr::Extract { field, expr, .. } => {
                let unit = field.to_string().trim_matches('\'').to_lowercase();
                ("DATE_PART", vec![Expr::Text(unit), self.expr(expr)?])
            }
            ast::Expr::Substring { expr, substring_from, substring_for, .. } => {
                let start = self.optional(substring_from.as_deref())?.unwrap_or(Expr::Number("1".into()));
                (
                    "SUBSTRING",
                    [self.expr(expr)?, start].into_iter().chain(self.optional(substring_for.as_deref())?).collect(),
                )
            }
            ast::Expr::Trim { trim_where, trim_what, expr, trim_characters } => {
                let name = match trim_where {
                    Some(TrimWhereField::Leading) => "LTRIM",
                    Some(TrimWhereField::Trailing) => "RTRIM",
                    _ => "TRIM",
                };
                (
                    name,
                    self.exprs(
                        [&**expr].into_iter().chain(trim_what.as_deref()).chain(trim_characters.iter().flatten()),
                    )?,
                )
            }
            other => return Err(expr::refusal(other)),
        };
        Ok(Expr::call(name, args))
    }

    fn function(self, function: &ast::Function) -> Result<Expr> {
        let ast::Function { name, uses_odbc_syntax, parameters, args, within_group, filter, null_treatment, over } =
            function;
        let FunctionArguments::List(list) = args else { return Err(unsupported_kind("The function", name)) };
        refuse_any(&[
            (!within_group.is_empty(), "WITHIN GROUP"),
            (null_treatment.is_some(), "IGNORE NULLS or RESPECT NULLS"),
        ])?;
        if *uses_odbc_syntax || *parameters != FunctionArguments::None || !list.clauses.is_empty() {
            return Err(unsupported(function));
        }
        let argument = |argument: &FunctionArg| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(written)) => self.expr(written),
            FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Ok(Expr::Column(ColumnRef::STAR)),
            other => Err(unsupported_kind("The argument", other)),
        };
        Ok(Expr::Call(Box::new(Call {
            name: single_name(name)?.text.to_uppercase(),
            args: list.args.iter().map(argument).collect::<Result<_>>()?,
            distinct: list.duplicate_treatment == Some(DuplicateTreatment::Distinct),
            filter: self.optional(filter.as_deref())?,
            over: over.as_ref().map(|over| self.over(over)).transpose()?,
        })))
    }
}
