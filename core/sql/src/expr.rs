//! Expressions.

use cutoff_base::prelude::*;
use cutoff_base::query::{Call, Case, Cast, ColumnRef, Comparison, Expr, ExprKind, Operator, Span, Target};
use cutoff_base::table::time_text::is_outside_utc;
use cutoff_base::text::joined;
use sqlparser::ast::{self, BinaryOperator, CastKind, DataType, ExactNumberInfo, InTarget, UnaryOperator, Value};
use sqlparser::keywords::Keyword;

use crate::refusal::unsupported_kind;
use crate::{Reader, name};

/// What may follow IS.
const TESTS: &[Keyword] =
    &[Keyword::IS, Keyword::NOT, Keyword::NULL, Keyword::NOTNULL, Keyword::TRUE, Keyword::FALSE, Keyword::UNKNOWN];

impl Reader<'_> {
    pub fn expr(self, written: &ast::Expr) -> Result<Expr> {
        if let ast::Expr::Nested(inner) = written {
            return self.expr(inner).map(|inner| Expr { span: self.places.balanced(inner.span, 1), ..inner });
        }
        let mut kind = self.kind_of(written).map_err(|error| self.about_start_of(written, error))?;
        let span = self.expr_span(written, &mut kind);
        // A part that stands for no text of its own, as the test within NOT IN does, is where the whole is.
        kind.operands().into_iter().filter(|part| !part.span.is_written()).for_each(|part| part.span = span);
        Ok(Expr { kind, span })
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

    fn kind_of(self, written: &ast::Expr) -> Result<ExprKind> {
        match written {
            ast::Expr::Identifier(column) => Ok(ExprKind::Column(ColumnRef { table: None, name: Some(name(column)) })),
            ast::Expr::CompoundIdentifier(parts) => match parts.as_slice() {
                [table, column] => {
                    Ok(ExprKind::Column(ColumnRef { table: Some(name(table)), name: Some(name(column)) }))
                }
                _ => Err(unsupported_kind("The name", &joined(parts, "."))),
            },
            ast::Expr::Value(value) => literal(&value.value),
            ast::Expr::BinaryOp { left, op, right } => self.deeper()?.binary(written, left, op, right),
            ast::Expr::UnaryOp { op, expr } => self.deeper()?.unary(op, expr),
            ast::Expr::Subquery(query) => Ok(ExprKind::Subquery(Box::new(self.query(query)?))),
            other => self.deeper()?.test(other),
        }
    }

    /// The span of a name, a literal or a call, or else of the first of those within an expression.
    fn first_span(self, written: &ast::Expr) -> Span {
        use ast::Expr::*;
        match written {
            Identifier(name) => self.span_of([name]),
            CompoundIdentifier(names) => self.span_of(names),
            Value(value) | TypedString(ast::TypedString { value, .. }) => self.places.of(value.span),
            Function(function) => self.span_of(function.name.0.iter().filter_map(ast::ObjectNamePart::as_ident)),
            Case { case_token, end_token, .. } => {
                self.places.of(case_token.0.span).with(self.places.of(end_token.0.span))
            }
            BinaryOp { left: first, .. } | UnaryOp { expr: first, .. } | Cast { expr: first, .. } | Nested(first) => {
                self.first_span(first)
            }
            SimilarTo { expr: first, .. } | AtTimeZone { timestamp: first, .. } | Collate { expr: first, .. } => {
                self.first_span(first)
            }
            _ => Span::default(),
        }
    }

    fn about_start_of(self, written: &ast::Expr, error: Error) -> Error {
        let span = self.first_span(written);
        if span.is_written() { error.about(span) } else { error }
    }

    fn expr_span(self, written: &ast::Expr, kind: &mut ExprKind) -> Span {
        use ast::Expr::*;
        let places = self.places;
        let mut parts = || places.balanced(parts_span(kind), 0);
        match written {
            Identifier(_) | CompoundIdentifier(_) | Value(_) | Case { .. } => self.first_span(written),
            Function(_) => places.of_call(self.first_span(written)),
            TypedString(_) => places.with_tokens(self.first_span(written), 1, 0),
            UnaryOp { expr, .. } if !parts().is_written() => places.with_tokens(self.first_span(expr), 1, 0),
            UnaryOp { .. } => places.with_tokens(parts(), 1, 0),
            Interval(interval) => places.with_tokens(parts(), 1, interval.leading_field.is_some().into()),
            Cast { kind: CastKind::DoubleColon, .. } => places.with_tokens(parts(), 0, 2),
            Cast { .. }
            | Ceil { .. }
            | Floor { .. }
            | Extract { .. }
            | Position { .. }
            | Substring { .. }
            | Trim { .. } => places.with_tokens(places.balanced(parts(), 1), 1, 0),
            Subquery(_) | Tuple(_) => places.balanced(parts(), 1),
            Exists { .. } => places.with_words(places.balanced(parts(), 1), &[Keyword::EXISTS, Keyword::NOT], &[]),
            IsNull(_) | IsNotNull(_) | IsTrue(_) | IsNotTrue(_) | IsFalse(_) | IsNotFalse(_) | IsUnknown(_)
            | IsNotUnknown(_) => places.with_words(places.with_tokens(parts(), 0, 1), &[], TESTS),
            _ => parts(),
        }
    }

    fn binary(
        self,
        whole: &ast::Expr,
        left: &ast::Expr,
        operator: &BinaryOperator,
        right: &ast::Expr,
    ) -> Result<ExprKind> {
        let operator = match operator {
            BinaryOperator::And => return self.exprs(chain(whole, operator)).map(ExprKind::And),
            BinaryOperator::Or => return self.exprs(chain(whole, operator)).map(ExprKind::Or),
            BinaryOperator::Plus => Operator::Add,
            BinaryOperator::Minus => Operator::Subtract,
            BinaryOperator::Multiply => Operator::Multiply,
            BinaryOperator::Divide => Operator::Divide,
            BinaryOperator::DuckIntegerDivide => Operator::DivideWhole,
            BinaryOperator::Modulo => Operator::Remainder,
            BinaryOperator::StringConcat => Operator::Concatenate,
            BinaryOperator::BitwiseXor => return Ok(Expr::from(Call::new("POWER", self.exprs([left, right])?)).kind),
            BinaryOperator::PGRegexMatch
            | BinaryOperator::PGRegexIMatch
            | BinaryOperator::PGRegexNotMatch
            | BinaryOperator::PGRegexNotIMatch => return self.regex_match(left, operator, right),
            other => return Ok(ExprKind::Compare(self.boxed(left)?, comparison(other)?, self.boxed(right)?)),
        };
        Ok(ExprKind::Operate(self.boxed(left)?, operator, self.boxed(right)?))
    }

    /// `~`, which a `!` before it negates and a `*` after it makes ignore case.
    fn regex_match(self, text: &ast::Expr, operator: &BinaryOperator, pattern: &ast::Expr) -> Result<ExprKind> {
        let signs = operator.to_string();
        let mut args = self.exprs([text, pattern])?;
        args.extend(signs.ends_with('*').then(|| Expr { span: args[1].span, kind: ExprKind::Text("i".into()) }));
        let test = Expr::from(Call::new("REGEXP_MATCHES", args));
        Ok(if signs.starts_with('!') { ExprKind::Not(Box::new(test)) } else { test.kind })
    }

    fn unary(self, operator: &UnaryOperator, operand: &ast::Expr) -> Result<ExprKind> {
        let operand = self.boxed(operand)?;
        Ok(match (operator, &operand.kind) {
            (UnaryOperator::Not, _) => ExprKind::Not(operand),
            (UnaryOperator::Plus, _) => operand.kind,
            (UnaryOperator::Minus, ExprKind::Number(text)) => {
                ExprKind::Number(text.strip_prefix('-').map_or(format!("-{text}"), str::to_owned))
            }
            (UnaryOperator::Minus, _) => ExprKind::Negate(operand),
            (other, _) => return Err(unsupported_kind("The operator", other)),
        })
    }

    /// The expressions that give true or false and are written with keywords.
    fn test(self, written: &ast::Expr) -> Result<ExprKind> {
        use ast::Expr::*;
        let same = |value, other: Expr| Ok(ExprKind::Operate(self.boxed(value)?, Operator::Same, Box::new(other)));
        let is_negated = matches!(
            written,
            IsNotNull(_) | IsNotUnknown(_) | IsNotTrue(_) | IsNotFalse(_) | IsDistinctFrom(..) | AllOp { .. }
        ) || matches!(
            written,
            Between { negated: true, .. }
                | In { negated: true, .. }
                | Like { negated: true, .. }
                | ILike { negated: true, .. }
                | SimilarTo { negated: true, .. }
                | RLike { negated: true, .. }
                | Exists { negated: true, .. }
        );
        let test = match written {
            IsNull(value) | IsNotNull(value) | IsUnknown(value) | IsNotUnknown(value) => {
                Ok(ExprKind::IsNull(self.boxed(value)?))
            }
            IsTrue(value) | IsNotTrue(value) => same(value, ExprKind::Boolean(true).into()),
            IsFalse(value) | IsNotFalse(value) => same(value, ExprKind::Boolean(false).into()),
            IsDistinctFrom(value, other) | IsNotDistinctFrom(value, other) => same(value, self.expr(other)?),
            Between { expr, low, high, .. } => {
                Ok(ExprKind::Between(self.boxed(expr)?, self.boxed(low)?, self.boxed(high)?))
            }
            In { expr, target: InTarget::List(list), global: false, .. } => {
                Ok(ExprKind::In(self.boxed(expr)?, self.exprs(list)?))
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
            Exists { subquery, .. } => Ok(ExprKind::Exists(Box::new(self.query(subquery)?))),
            other => self.value(other),
        };
        test.map(|test| if is_negated { ExprKind::Not(Box::new(test.into())) } else { test })
    }

    fn any(self, value: &ast::Expr, comparison: Comparison, query: &ast::Query) -> Result<ExprKind> {
        Ok(ExprKind::Any(self.boxed(value)?, comparison, Box::new(self.query(query)?)))
    }

    fn like(
        self,
        text: &ast::Expr,
        operator: Operator,
        pattern: &ast::Expr,
        escape: Option<&ast::Expr>,
    ) -> Result<ExprKind> {
        Ok(match escape {
            Some(escape) => {
                Expr::from(Call::new(&format!("{operator}_ESCAPE"), self.exprs([text, pattern, escape])?)).kind
            }
            None => ExprKind::Operate(self.boxed(text)?, operator, self.boxed(pattern)?),
        })
    }

    fn value(self, written: &ast::Expr) -> Result<ExprKind> {
        match written {
            ast::Expr::Tuple(parts) => self.exprs(parts).map(ExprKind::Tuple),
            ast::Expr::Case { operand, conditions, else_result, .. } => {
                let branch = |when: &ast::CaseWhen| Ok((self.expr(&when.condition)?, self.expr(&when.result)?));
                Ok(ExprKind::Case(Box::new(Case {
                    of: self.optional(operand.as_deref())?,
                    when: conditions.iter().map(branch).collect::<Result<_>>()?,
                    otherwise: self.optional(else_result.as_deref())?,
                })))
            }
            ast::Expr::Cast { kind, expr, data_type, format: None } => {
                let is_try = matches!(kind, CastKind::TryCast | CastKind::SafeCast);
                Ok(ExprKind::Cast(Box::new(Cast { value: self.expr(expr)?, to: target(data_type)?, is_try })))
            }
            ast::Expr::TypedString(typed) => match (target(&typed.data_type)?, literal(&typed.value.value)?) {
                (Target::Date, ExprKind::Text(text)) => Ok(ExprKind::Date(text)),
                (Target::Timestamptz, ExprKind::Text(text)) => Ok(ExprKind::Timestamp(text)),
                (Target::Timestamp, ExprKind::Text(text)) if !is_outside_utc(&text) => Ok(ExprKind::Timestamp(text)),
                (to, value) => Ok(ExprKind::Cast(Box::new(Cast { value: value.into(), to, is_try: false }))),
            },
            ast::Expr::Interval(ast::Interval {
                value,
                leading_field,
                leading_precision: None,
                last_field: None,
                fractional_seconds_precision: None,
            }) => Ok(ExprKind::Interval(self.boxed(value)?, leading_field.as_ref().map(ToString::to_string))),
            other => self.call(other).map(|call| ExprKind::Call(Box::new(call))),
        }
    }
}

/// What an expression's parts cover. A part with no span of its own covers what its parts do.
fn parts_span(kind: &mut ExprKind) -> Span {
    let subquery = kind.subquery().map_or(Span::default(), |query| query.spans.whole);
    let span_of = |part: &mut Expr| if part.span.is_written() { part.span } else { parts_span(&mut part.kind) };
    kind.operands().into_iter().map(span_of).fold(subquery, Span::with)
}

/// The operands of `a AND b AND c`, however it is bracketed.
fn chain<'a>(expression: &'a ast::Expr, operator: &BinaryOperator) -> Vec<&'a ast::Expr> {
    let mut parts = Vec::new();
    let mut pending = vec![expression];
    while let Some(next) = pending.pop() {
        let bare =
            core::iter::successors(
                Some(next),
                |expr| if let ast::Expr::Nested(inner) = expr { Some(&**inner) } else { None },
            );
        match bare.last() {
            Some(ast::Expr::BinaryOp { left, op, right }) if op == operator => pending.extend([&**right, left]),
            _ => parts.push(next),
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

fn literal(value: &Value) -> Result<ExprKind> {
    Ok(match value {
        Value::Number(text, _) => ExprKind::Number(text.clone()),
        Value::SingleQuotedString(text) => ExprKind::Text(text.clone()),
        Value::HexStringLiteral(hex) => ExprKind::Bytes(hex.clone()),
        Value::Boolean(flag) => ExprKind::Boolean(*flag),
        Value::Null => ExprKind::Null,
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
