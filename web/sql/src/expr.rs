//! Expressions.

use cutoff_core::query::{Case, Cast, ColumnRef, Comparison, Expr, Operator, Target};
use cutoff_core::table::time_text::is_outside_utc;
use cutoff_core::text::joined;
use sqlparser::ast::{self, BinaryOperator, CastKind, DataType, ExactNumberInfo, InTarget, UnaryOperator, Value};

use super::{Reader, Result, name, unsupported, unsupported_kind};

fn not_if(is_negated: bool, expr: Expr) -> Expr {
    if is_negated { Expr::Not(Box::new(expr)) } else { expr }
}

impl Reader<'_> {
    pub fn expr(self, written: &ast::Expr) -> Result<Expr> {
        match written {
            ast::Expr::Nested(inner) => self.expr(inner),
            ast::Expr::Identifier(column) => Ok(Expr::Column(ColumnRef { table: None, name: Some(name(column)) })),
            ast::Expr::CompoundIdentifier(parts) => match parts.as_slice() {
                [table, column] => Ok(Expr::Column(ColumnRef { table: Some(name(table)), name: Some(name(column)) })),
                _ => Err(unsupported_kind("The name", &joined(parts, "."))),
            },
            ast::Expr::Value(value) => literal(&value.value),
            ast::Expr::BinaryOp { left, op, right } => self.deeper()?.binary(written, left, op, right),
            ast::Expr::UnaryOp { op, expr } => self.deeper()?.unary(op, expr),
            ast::Expr::Subquery(query) => Ok(Expr::Subquery(Box::new(self.query(query)?))),
            other => self.deeper()?.test(other),
        }
    }

    pub fn exprs<'e>(self, written: impl IntoIterator<Item = &'e ast::Expr>) -> Result<Vec<Expr>> {
        written.into_iter().map(|written| self.expr(written)).collect()
    }

    pub fn optional(self, written: Option<&ast::Expr>) -> Result<Option<Expr>> {
        written.map(|written| self.expr(written)).transpose()
    }

    fn boxed(self, written: &ast::Expr) -> Result<Box<Expr>> {
        self.expr(written).map(Box::new)
    }

    fn binary(self, whole: &ast::Expr, left: &ast::Expr, operator: &BinaryOperator, right: &ast::Expr) -> Result<Expr> {
        let operator = match operator {
            BinaryOperator::And => return self.exprs(chain(whole, operator)).map(Expr::And),
            BinaryOperator::Or => return self.exprs(chain(whole, operator)).map(Expr::Or),
            BinaryOperator::Plus => Operator::Add,
            BinaryOperator::Minus => Operator::Subtract,
            BinaryOperator::Multiply => Operator::Multiply,
            BinaryOperator::Divide => Operator::Divide,
            BinaryOperator::DuckIntegerDivide => Operator::DivideWhole,
            BinaryOperator::Modulo => Operator::Remainder,
            BinaryOperator::StringConcat => Operator::Concatenate,
            other => return Ok(Expr::Compare(self.boxed(left)?, comparison(other)?, self.boxed(right)?)),
        };
        Ok(Expr::Operate(self.boxed(left)?, operator, self.boxed(right)?))
    }

    fn unary(self, operator: &UnaryOperator, operand: &ast::Expr) -> Result<Expr> {
        Ok(match (operator, self.expr(operand)?) {
            (UnaryOperator::Not, operand) => not_if(true, operand),
            (UnaryOperator::Plus, operand) => operand,
            (UnaryOperator::Minus, Expr::Number(text)) => {
                Expr::Number(text.strip_prefix('-').map_or(format!("-{text}"), str::to_owned))
            }
            (UnaryOperator::Minus, operand) => Expr::Negate(Box::new(operand)),
            (other, _) => return Err(unsupported_kind("The operator", other)),
        })
    }

    /// The expressions that give true or false and are written with keywords.
    fn test(self, written: &ast::Expr) -> Result<Expr> {
        use ast::Expr::*;
        let same = |value, other| Ok(Expr::Operate(self.boxed(value)?, Operator::Same, Box::new(other)));
        let is_negated = matches!(
            written,
            IsNotNull(_) | IsNotUnknown(_) | IsNotTrue(_) | IsNotFalse(_) | IsDistinctFrom(..) | AllOp { .. }
        ) || matches!(
            written,
            Between { negated: true, .. }
                | In { negated: true, .. }
                | Like { negated: true, .. }
                | ILike { negated: true, .. }
                | Exists { negated: true, .. }
        );
        let test = match written {
            IsNull(value) | IsNotNull(value) | IsUnknown(value) | IsNotUnknown(value) => {
                Ok(Expr::IsNull(self.boxed(value)?))
            }
            IsTrue(value) | IsNotTrue(value) => same(value, Expr::Boolean(true)),
            IsFalse(value) | IsNotFalse(value) => same(value, Expr::Boolean(false)),
            IsDistinctFrom(value, other) | IsNotDistinctFrom(value, other) => same(value, self.expr(other)?),
            Between { expr, low, high, .. } => {
                Ok(Expr::Between(self.boxed(expr)?, self.boxed(low)?, self.boxed(high)?))
            }
            In { expr, target: InTarget::List(list), global: false, .. } => {
                Ok(Expr::In(self.boxed(expr)?, self.exprs(list)?))
            }
            In { expr, target: InTarget::Subquery(query), global: false, .. } => {
                self.any(expr, Comparison::Equal, query)
            }
            AnyOp { left, compare_op, right, .. } if let Subquery(query) = &**right => {
                self.any(left, comparison(compare_op)?, query)
            }
            // It holds for all rows if its opposite holds for none.
            AllOp { left, compare_op, right } if let Subquery(query) = &**right => {
                self.any(left, comparison(compare_op)?.negated(), query)
            }
            Like { any: false, expr, pattern, escape_char, .. } => {
                self.like(expr, Operator::Like, pattern, escape_char.as_deref())
            }
            ILike { any: false, expr, pattern, escape_char, .. } => {
                self.like(expr, Operator::LikeInAnyCase, pattern, escape_char.as_deref())
            }
            Exists { subquery, .. } => Ok(Expr::Exists(Box::new(self.query(subquery)?))),
            other => self.value(other),
        };
        test.map(|test| not_if(is_negated, test))
    }

    fn any(self, value: &ast::Expr, comparison: Comparison, query: &ast::Query) -> Result<Expr> {
        Ok(Expr::Any(self.boxed(value)?, comparison, Box::new(self.query(query)?)))
    }

    fn like(
        self,
        text: &ast::Expr,
        operator: Operator,
        pattern: &ast::Expr,
        escape: Option<&ast::Expr>,
    ) -> Result<Expr> {
        Ok(match escape {
            Some(escape) => Expr::call(&format!("{operator}_ESCAPE"), self.exprs([text, pattern, escape])?),
            None => Expr::Operate(self.boxed(text)?, operator, self.boxed(pattern)?),
        })
    }

    fn value(self, written: &ast::Expr) -> Result<Expr> {
        match written {
            ast::Expr::Case { operand, conditions, else_result, .. } => {
                let branch = |when: &ast::CaseWhen| Ok((self.expr(&when.condition)?, self.expr(&when.result)?));
                Ok(Expr::Case(Box::new(Case {
                    of: self.optional(operand.as_deref())?,
                    when: conditions.iter().map(branch).collect::<Result<_>>()?,
                    otherwise: self.optional(else_result.as_deref())?,
                })))
            }
            ast::Expr::Cast { kind, expr, data_type, format: None } => {
                let is_try = matches!(kind, CastKind::TryCast | CastKind::SafeCast);
                Ok(Expr::Cast(Box::new(Cast { value: self.expr(expr)?, to: target(data_type)?, is_try })))
            }
            ast::Expr::TypedString(typed) => match (target(&typed.data_type)?, literal(&typed.value.value)?) {
                (Target::Date, Expr::Text(text)) => Ok(Expr::Date(text)),
                (Target::Timestamptz, Expr::Text(text)) => Ok(Expr::Timestamp(text)),
                (Target::Timestamp, Expr::Text(text)) if !is_outside_utc(&text) => Ok(Expr::Timestamp(text)),
                (to, value) => Ok(Expr::Cast(Box::new(Cast { value, to, is_try: false }))),
            },
            ast::Expr::Interval(ast::Interval {
                value,
                leading_field,
                leading_precision: None,
                last_field: None,
                fractional_seconds_precision: None,
            }) => Ok(Expr::Interval(self.boxed(value)?, leading_field.as_ref().map(ToString::to_string))),
            other => self.call(other),
        }
    }
}

/// The operands of `a AND b AND c`, however it is bracketed.
pub fn chain<'a>(expression: &'a ast::Expr, operator: &BinaryOperator) -> Vec<&'a ast::Expr> {
    let mut parts = Vec::new();
    let mut pending = vec![expression];
    while let Some(next) = pending.pop() {
        match next {
            ast::Expr::Nested(inner) => pending.push(inner),
            ast::Expr::BinaryOp { left, op, right } if op == operator => pending.extend([&**right, left]),
            part => parts.push(part),
        }
    }
    parts
}

fn comparison(operator: &BinaryOperator) -> Result<Comparison> {
    Ok(match operator {
        BinaryOperator::Eq => Comparison::Equal,
        BinaryOperator::NotEq => Comparison::NotEqual,
        BinaryOperator::Lt => Comparison::Less,
        BinaryOperator::LtEq => Comparison::AtMost,
        BinaryOperator::Gt => Comparison::Greater,
        BinaryOperator::GtEq => Comparison::AtLeast,
        other => return Err(unsupported_kind("The operator", other)),
    })
}

fn literal(value: &Value) -> Result<Expr> {
    Ok(match value {
        Value::Number(text, _) => Expr::Number(text.clone()),
        Value::SingleQuotedString(text) => Expr::Text(text.clone()),
        Value::HexStringLiteral(hex) => Expr::Bytes(hex.clone()),
        Value::Boolean(flag) => Expr::Boolean(*flag),
        Value::Null => Expr::Null,
        other => return Err(unsupported_kind("The literal", other)),
    })
}

fn target(written: &DataType) -> Result<Target> {
    let refusal = || unsupported_kind("The type", written);
    if let DataType::Decimal(digits) | DataType::Numeric(digits) | DataType::Dec(digits) = written {
        let (precision, scale) = match *digits {
            ExactNumberInfo::None => (18, 3),
            ExactNumberInfo::Precision(precision) => (precision, 0),
            ExactNumberInfo::PrecisionAndScale(precision, scale) => (precision, scale),
        };
        return precision
            .try_into()
            .ok()
            .zip(scale.try_into().ok())
            .map(|(precision, scale)| Target::Decimal(precision, scale))
            .ok_or_else(refusal);
    }
    let spelling = written.to_string().to_uppercase();
    Ok(match spelling.as_str() {
        "TINYINT" => Target::Tinyint,
        "SMALLINT" | "INT2" => Target::Smallint,
        "INT" | "INTEGER" | "INT4" => Target::Integer,
        "BIGINT" | "LONG" | "INT8" => Target::Bigint,
        "FLOAT" | "REAL" | "FLOAT4" => Target::Float,
        "DOUBLE" | "DOUBLE PRECISION" | "FLOAT8" => Target::Double,
        "BOOLEAN" | "BOOL" => Target::Boolean,
        "DATE" => Target::Date,
        "TIMESTAMP" | "DATETIME" | "TIMESTAMP(3)" | "TIMESTAMP WITHOUT TIME ZONE" => Target::Timestamp,
        "TIMESTAMPTZ" | "TIMESTAMP WITH TIME ZONE" => Target::Timestamptz,
        // As in DuckDB, a length cuts nothing off.
        _ if matches!(spelling.split('(').next(), Some("VARCHAR" | "TEXT" | "STRING" | "CHAR")) => Target::Varchar,
        _ => return Err(refusal()),
    })
}

/// Refuses an expression by its SQL.
pub fn refusal(written: &ast::Expr) -> cutoff_core::Error {
    match written {
        ast::Expr::Rollup(_) => unsupported(&"ROLLUP"),
        ast::Expr::Cube(_) => unsupported(&"CUBE"),
        ast::Expr::GroupingSets(_) => unsupported(&"GROUPING SETS"),
        other => unsupported_kind("The expression", other),
    }
}
