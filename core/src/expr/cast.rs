//! Converts words of one field into those of another.

use bigdecimal::{BigDecimal, RoundingMode};

use super::evaluate::fill;
use super::{Expr, Op, wrong_type, wrong_value};
use crate::batch::Vector;
use crate::prelude::*;
use crate::query::Target;
use crate::table::decimal::{self, is_scaled, power_of_ten};
use crate::table::time_text::TimeText;
use crate::table::{Class, Field, Type, float_cell, parse_hex, time, word_float};
use crate::text::excerpt;

#[derive(Clone, Copy, PartialEq)]
pub struct Conversion {
    /// Whether a value that cannot be converted becomes null.
    is_try: bool,
    /// The type that a CAST names, which may be narrower than its field.
    named: Option<Target>,
}

impl Expr {
    pub fn cast(self, to: Target, is_try: bool) -> Result<Self> {
        let field = match to {
            Target::Decimal(precision, scale) if scale > precision => {
                return Err(wrong_type(format!("{to} has more digits after the point than in all.")));
            }
            Target::Decimal(_, scale) => Field::of_decimals(scale.into()).with_declared_scale(Some(scale)),
            Target::Tinyint | Target::Smallint | Target::Integer => Field::computed(Type::Int),
            Target::Bigint => Field::computed(Type::Long),
            Target::Float => Field::computed(Type::Float),
            Target::Double => Field::computed(Type::Double),
            Target::Boolean => Field::computed(Type::Boolean),
            Target::Date => Field::computed(Type::Date),
            Target::Timestamp | Target::Timestamptz => Field::computed(Type::Timestamp),
            Target::Varchar => Field::computed(Type::String),
        };
        let is_number = |field: &Field| field.is_numeric() || field.ty == Type::Boolean;
        let has_text = self.field.ty == Type::String || field.ty == Type::String;
        if !(has_text
            || self.op == Op::Null
            || self.field.class() == field.class()
            || is_number(&self.field) && is_number(&field))
        {
            let advice = " EPOCH_MS turns milliseconds into a time, and a time into milliseconds.";
            let has_time = self.field.class() == Class::Timestamp || field.class() == Class::Timestamp;
            let (name, ty, advice) = (self.description(), self.field.ty, if has_time { advice } else { "" });
            return Err(wrong_type(format!("CAST cannot make a {to} of {name}, which is {ty}.{advice}")));
        }
        Ok(Self::new(Op::Cast(Conversion { is_try, named: Some(to) }), vec![self], field))
    }
}

impl Conversion {
    pub const IMPLICIT: Self = Self { is_try: false, named: None };

    /// For a CAST to DECIMAL: the digits in all, and those after the point.
    fn digits(self) -> Option<(u8, u8)> {
        if let Some(Target::Decimal(precision, scale)) = self.named { Some((precision, scale)) } else { None }
    }

    fn holds_integer(self, word: i64, to: &Field) -> bool {
        match self.named {
            Some(Target::Tinyint) => i8::try_from(word).is_ok(),
            Some(Target::Smallint) => i16::try_from(word).is_ok(),
            _ => to.ty == Type::Long || i32::try_from(word).is_ok(),
        }
    }

    pub(super) fn apply(self, from: &Field, values: &Vector, to: &Field) -> Result<Vector> {
        let slowly = |word: i64| match self.cell(from, word, to) {
            None if !self.is_try => Err(self.refusal(from, word, to)),
            converted => Ok(converted.flatten()),
        };
        let nulls = values.nulls.clone();
        let words = &values.words;
        let added_scale = to.scale.and_then(|scale| scale.checked_sub(from.scale.unwrap_or(0)));
        // The conversions that arithmetic and joins need have loops of their own.
        match (from.class(), to.ty, added_scale) {
            (Class::Integer, Type::Long, None) | (Class::Float, Type::Double, _) => Ok(values.clone()),
            (Class::Timestamp, Type::Timestamp, _) => Ok(values.clone()),
            (Class::Timestamp, Type::Date, _) => fill(nulls, |row| Ok(Some(time::start_of_day(words[row])))),
            (Class::Integer, Type::Double, _) => fill(nulls, |row| Ok(float_cell(words[row] as f64))),
            (Class::Decimal, Type::Double, _) => fill(nulls, |row| Ok(float_cell(from.nearest_double(words[row])))),
            (Class::Integer | Class::Decimal, _, Some(added)) if self.digits().is_none() => {
                let factor = power_of_ten(added);
                fill(nulls, |row| match words[row].checked_mul(factor).filter(|&word| is_scaled(word)) {
                    None => slowly(words[row]),
                    scaled => Ok(scaled),
                })
            }
            _ => fill(nulls, |row| slowly(words[row])),
        }
    }

    /// `None` if the value cannot be converted.
    fn cell(self, from: &Field, word: i64, to: &Field) -> Option<Option<i64>> {
        match from.class() {
            Class::Integer if to.class() == Class::Integer => self.holds_integer(word, to).then_some(Some(word)),
            Class::Text => self.parsed(from.dictionary().get(word), to),
            _ if to.is_coded() => Some(Some(to.intern(&text_of(from, word)))),
            Class::Float => self.of_float(word_float(word), to),
            Class::Integer | Class::Decimal | Class::Boolean => self.of_decimal(&from.decimal(word), to),
            Class::Timestamp | Class::Bytes => None,
        }
    }

    fn parsed(self, text: &str, to: &Field) -> Option<Option<i64>> {
        let word = match to.class() {
            Class::Text => to.intern(text),
            Class::Bytes => to.intern(&parse_hex(text)?),
            Class::Timestamp if to.ty == Type::Date => TimeText::parse(text)?.date,
            Class::Timestamp if self.named == Some(Target::Timestamp) => TimeText::parse(text)?.wall_clock(),
            // It is read as a file's cells are, so a time that is copied from the file finds its row.
            Class::Timestamp => TimeText::parse(text)?.instant()?,
            Class::Boolean => match text.trim().to_lowercase().as_str() {
                "true" | "t" | "yes" | "y" | "1" => 1,
                "false" | "f" | "no" | "n" | "0" => 0,
                _ => return None,
            },
            Class::Float => return self.of_float(text.trim().parse().ok()?, to),
            Class::Integer | Class::Decimal => return self.of_decimal(&decimal::parse(text)?, to),
        };
        Some(Some(word))
    }

    fn of_float(self, number: f64, to: &Field) -> Option<Option<i64>> {
        match to.class() {
            Class::Float if to.ty == Type::Float => {
                Some(float_cell((number as f32).into())).filter(|_| (number as f32).is_finite() || !number.is_finite())
            }
            Class::Float => Some(float_cell(number)),
            Class::Boolean => Some(Some((number != 0.0).into())),
            // A tie goes to the even integer.
            Class::Integer => self.of_decimal(&BigDecimal::try_from(libm::rint(number)).ok()?, to),
            _ => {
                let scale = self.digits().map_or(0, |(_, scale)| scale);
                let digits = libm::round(number * libm::pow(10.0, scale.into()));
                let (digits, _) = BigDecimal::try_from(digits).ok()?.with_scale(0).into_bigint_and_scale();
                self.of_decimal(&BigDecimal::new(digits, scale.into()), to)
            }
        }
    }

    /// A tie goes away from zero.
    fn of_decimal(self, number: &BigDecimal, to: &Field) -> Option<Option<i64>> {
        let rounded = |scale: u8| number.with_scale_round(scale.into(), RoundingMode::HalfUp);
        let word = match (to.class(), self.digits()) {
            (Class::Boolean, _) => (*number != 0).into(),
            (Class::Float, _) if to.ty == Type::Float => {
                return self.of_float(number.to_string().parse::<f32>().ok()?.into(), to);
            }
            (Class::Float, _) => return self.of_float(number.to_string().parse().ok()?, to),
            (Class::Integer, _) => decimal::whole(&rounded(0)).filter(|&word| self.holds_integer(word, to))?,
            (Class::Decimal, Some((precision, scale))) => {
                to.decimal_word(&Some(rounded(scale)).filter(|number| number.digits() <= precision.into())?)
            }
            (Class::Decimal, None) => to.decimal_word(number),
            _ => return None,
        };
        Some(Some(word))
    }

    #[cold]
    fn refusal(self, from: &Field, word: i64, to: &Field) -> Error {
        let target = self.named.map_or(to.ty.to_string(), |named| named.to_string());
        let value = excerpt(&from.text(Some(word)));
        let cause = if from.is_numeric() {
            format!("{value} would overflow {target}")
        } else {
            format!("'{value}' cannot be read as {target}")
        };
        wrong_value(format!("{cause}. TRY_CAST makes such a value null."))
    }
}

/// A value as DuckDB writes it.
fn text_of(field: &Field, word: i64) -> String {
    match field.class() {
        Class::Float => float_text(word_float(word), field.ty),
        Class::Timestamp if word % 1_000 != 0 => time::format(word).trim_end_matches('0').to_owned(),
        _ => field.text(Some(word)),
    }
}

/// With a point even if it is whole, or else with an exponent that has a sign and two digits.
fn float_text(number: f64, ty: Type) -> String {
    let shortest = if ty == Type::Float { format!("{:?}", number as f32) } else { format!("{number:?}") };
    match shortest.split_once('e') {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default()),
        None => shortest,
    }
}
