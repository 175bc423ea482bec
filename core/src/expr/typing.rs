//! Builds expressions: checks their types, puts in the conversions, and works out what is constant.

use super::compare::List;
use super::{Conversion, Expr, Op, wrong_type};
use crate::batch::Batch;
use crate::prelude::*;
use crate::query::{Comparison, Operator};
use crate::table::{Class, Field, Type, decimal, float_cell};
use crate::text::excerpt;

impl Expr {
    /// An operator on constants becomes a constant. If that fails, it is left to fail for the first row that needs it.
    pub(super) fn new(op: Op, args: Vec<Self>, field: Field) -> Self {
        let expr = Self::of(op, args, field);
        if expr.args.iter().all(|arg| arg.as_constant().is_some())
            && let Ok(cell) = expr.value()
        {
            return Self::constant(cell, expr.field);
        }
        expr
    }

    /// The value of an expression that reads no column.
    pub fn value(&self) -> Result<Option<i64>> {
        Ok(self.evaluate(&Batch { len: 1, ..Batch::default() })?.cell(0))
    }

    fn test(op: Op, args: Vec<Self>) -> Self {
        Self::new(op, args, Field::computed(Type::Boolean))
    }

    /// A number as it is written: an integer, a decimal or, with an exponent, a DOUBLE.
    pub fn number(text: &str) -> Result<Self> {
        if let Ok(number) = text.parse() {
            return Ok(Self::integer(number));
        }
        let refusal = || wrong_type(format!("{} is not a number of at most 1,000 digits.", excerpt(text)));
        if text.contains(['e', 'E']) {
            return Ok(Self::constant(
                text.parse().map(float_cell).map_err(|_| refusal())?,
                Field::computed(Type::Double),
            ));
        }
        let number = decimal::parse(text).ok_or_else(refusal)?;
        let decimals = decimal::decimals(&decimal::canonical(&number));
        let field = match text.contains('.') {
            true => Field::of_decimals(decimals).with_declared_scale(decimal::written_scale(&number)),
            false => Field::of_wide_integers(),
        };
        Ok(Self::constant(Some(field.decimal_word(&number)), field))
    }

    /// How a message calls it.
    pub(super) fn description(&self) -> String {
        if self.field.name.is_empty() { "the value".into() } else { excerpt(&self.field.name) }
    }

    /// Whether it is a text in quotes, which may also spell a time or bytes.
    pub(super) fn is_text_literal(&self) -> bool {
        self.field.ty == Type::String && self.as_constant().is_some()
    }

    /// The same values as words of `to`. A constant that cannot be converted is refused at once.
    pub fn converted(self, to: &Field) -> Result<Self> {
        if self.field.ty == to.ty && self.field.shares_words_with(to) && self.op != Op::Null {
            return Ok(self);
        }
        let field = Field { nullable: true, ..to.clone() }.named(&self.field.name);
        let cast = Self::of(Op::Cast(Conversion::IMPLICIT), vec![self], field);
        match cast.args[0].as_constant() {
            Some(None) => Ok(Self::constant(None, cast.field)),
            Some(Some(_)) => Ok(Self::constant(cast.value()?, cast.field)),
            None => Ok(cast),
        }
    }

    /// As a condition. A number counts as true unless it is 0.
    pub fn condition(self) -> Result<Self> {
        if self.field.ty != Type::Boolean && !self.field.is_numeric() {
            return Err(wrong_type(format!(
                "A condition is true or false, and {} is {}.",
                self.description(),
                self.field.ty
            )));
        }
        self.converted(&Field::computed(Type::Boolean))
    }

    /// Of conditions.
    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::test(Op::And, parts) }
    }

    pub fn any(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::test(Op::Or, parts) }
    }

    pub fn negated(self) -> Self {
        Self::test(Op::Not, vec![self])
    }

    pub fn null_test(self) -> Self {
        Self::test(Op::IsNull, vec![self])
    }

    /// A constant goes on the right.
    pub fn compare(left: Self, comparison: Comparison, right: Self) -> Result<Self> {
        if left.as_constant().is_some() && right.as_constant().is_none() {
            return Self::compare(right, comparison.mirrored(), left);
        }
        Ok(Self::test(Op::Compare(comparison), comparable(left, right)?.into()))
    }

    pub fn same(left: Self, right: Self) -> Result<Self> {
        Ok(Self::test(Op::Same, comparable(left, right)?.into()))
    }

    /// `list` holds constants that are not null.
    pub fn among(self, list: Vec<Self>) -> Result<Self> {
        let like_it = Self::column(0, self.field.clone());
        let constants = list.into_iter().map(|item| comparable(like_it.clone(), item).map(|[_, item]| item));
        let list = List::new(&self.field, constants.collect::<Result<_>>()?);
        Ok(Self::test(Op::InList(Rc::new(list)), vec![self]))
    }

    pub fn arithmetic(left: Self, operator: Operator, right: Self) -> Result<Self> {
        let is_days = |side: &Self| matches!(side.field.ty, Type::Int | Type::Long);
        match (left.field.ty, operator, right.field.ty) {
            (Type::Date, Operator::Subtract, Type::Date) => return Self::days_between(right, left),
            (Type::Date, Operator::Add | Operator::Subtract, _) if is_days(&right) => {
                return left.days_later(Self::arithmetic(Self::integer(0), operator, right)?);
            }
            (_, Operator::Add, Type::Date) if is_days(&left) => return right.days_later(left),
            _ => {}
        }
        if let Some(other) = [&left, &right].into_iter().find(|side| !side.field.is_numeric()) {
            let advice = match other.field.ty {
                Type::Date => " A date takes + or - a whole number of days or an INTERVAL, or - another date.",
                Type::Timestamp => " To move a time, add an INTERVAL. For the time between two, use DATE_DIFF.",
                Type::String => " To join texts, use ||. To read a number from one, use CAST.",
                _ => "",
            };
            let (name, ty) = (other.description(), other.field.ty);
            return Err(wrong_type(format!("{operator} needs numbers, and {name} is {ty}.{advice}")));
        }
        let common = common_field(&[&left, &right])?.anew();
        let scale = |side: &Self| usize::from(side.field.scale.unwrap_or(0));
        let field = match (operator, common.ty) {
            (_, Type::Float) => common,
            (Operator::Divide, _) | (Operator::DivideWhole, Type::BigDecimal) => Field::computed(Type::Double),
            (Operator::Multiply, Type::BigDecimal) => {
                let declared = left.field.fixed_decimals().zip(right.field.fixed_decimals());
                Field::of_decimals(scale(&left) + scale(&right))
                    .with_declared_scale(declared.and_then(|(left, right)| left.checked_add(right)))
            }
            _ => common,
        };
        // Integers and decimals are taken as they are, each at its own scale.
        let args = if field.class() == Class::Float {
            vec![left.converted(&field)?, right.converted(&field)?]
        } else {
            vec![left, right]
        };
        Ok(Self::new(Op::Arithmetic(operator), args, field))
    }

    /// `branches` are conditions with their results.
    pub fn case(branches: Vec<(Self, Self)>, otherwise: Self) -> Result<Self> {
        let field = common_field(&Vec::from_iter(branches.iter().map(|(_, result)| result).chain([&otherwise])))?;
        let mut args = Vec::new();
        for (condition, result) in branches {
            args.extend([condition.condition()?, result.converted(&field)?]);
        }
        args.push(otherwise.converted(&field)?);
        Ok(Self::new(Op::Case, args, field))
    }

    pub fn coalesce(args: Vec<Self>) -> Result<Self> {
        let (args, field) = unified(args)?;
        Ok(Self::new(Op::Coalesce, args, field))
    }
}

/// All as words of one field.
pub(super) fn unified(exprs: Vec<Expr>) -> Result<(Vec<Expr>, Field)> {
    let field = common_field(&Vec::from_iter(&exprs))?;
    Ok((exprs.into_iter().map(|expr| expr.converted(&field)).collect::<Result<_>>()?, field))
}

/// A field that can hold the values of all. Where they have a dictionary, it is a new one.
pub fn common_field(exprs: &[&Expr]) -> Result<Field> {
    let typed = || exprs.iter().filter(|expr| expr.op != Op::Null);
    let Some(first) = typed().find(|expr| !expr.is_text_literal()).or(typed().next()) else {
        return Ok(Field::computed(Type::Int));
    };
    let reads_text = matches!(first.field.class(), Class::Timestamp | Class::Bytes);
    let fits = |expr: &&&Expr| {
        expr.field.class() == first.field.class()
            || expr.field.is_numeric() && first.field.is_numeric()
            || expr.is_text_literal() && reads_text
    };
    if let Some(other) = typed().find(|expr| !fits(expr)) {
        return Err(mismatch(first, other, "be mixed. CAST one of them"));
    }
    let has = |ty| typed().any(|expr| expr.field.ty == ty);
    let scale = typed().filter_map(|expr| expr.field.scale).max();
    let declared = typed().try_fold(0, |most, expr| expr.field.fixed_decimals().map(|own| own.max(most)));
    Ok(match scale {
        _ if has(Type::Timestamp) => Field::computed(Type::Timestamp),
        _ if !first.field.is_numeric() => first.field.anew(),
        _ if has(Type::Double) => Field::computed(Type::Double),
        _ if has(Type::Float) => Field::computed(Type::Float),
        Some(scale) if has(Type::BigDecimal) => Field::of_decimals(scale.into()).with_declared_scale(declared),
        Some(_) => Field::of_wide_integers(),
        None => Field::computed(if has(Type::Long) { Type::Long } else { Type::Int }),
    })
}

fn mismatch(one: &Expr, other: &Expr, verb: &str) -> Error {
    let [one, other] = [one, other].map(|expr| format!("{} is {}", expr.description(), expr.field.ty));
    wrong_type(format!("{one} and {other}, so they cannot {verb}."))
}

/// Two sides of a comparison. A literal takes the type of the other side.
fn comparable(left: Expr, right: Expr) -> Result<[Expr; 2]> {
    let adapts = |literal: &Expr, to: &Field| match to.class() {
        _ if literal.op == Op::Null => true,
        Class::Text => false,
        _ if literal.is_text_literal() => true,
        // It is rounded as the column's values were, so that FLOAT 0.1 equals 0.1.
        Class::Float => {
            literal.as_constant().is_some() && literal.field.is_numeric() && literal.field.class() != Class::Float
        }
        _ => false,
    };
    let is_milliseconds = |number: &Expr, time: &Expr| {
        time.field.class() == Class::Timestamp && number.as_constant().is_some() && number.field.is_numeric()
    };
    let adapted = |literal: Expr, other: &Expr| {
        let refusal = wrong_type(format!(
            "{} is {} and cannot be compared with {}.",
            other.description(),
            other.field.ty,
            literal.description()
        ));
        let span = literal.span;
        literal.converted(&other.field.anew()).map_err(|_| refusal.about(span))
    };
    if adapts(&right, &left.field) {
        let right = adapted(right, &left)?;
        return Ok([left, right]);
    }
    if adapts(&left, &right.field) {
        return Ok([adapted(left, &right)?, right]);
    }
    let are_numbers = left.field.is_numeric() && right.field.is_numeric();
    if are_numbers || left.field.class() == right.field.class() || is_milliseconds(&right, &left) {
        return Ok([left, right]);
    }
    Err(mismatch(&left, &right, "be compared").about(right.span))
}
