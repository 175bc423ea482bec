//! Column types, and single values as they appear in JSON.

use core::fmt;

use serde::de::{self, Deserializer, Visitor};

use crate::prelude::*;

/// Pinot's column types, and DATE.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Type {
    Int,
    Long,
    Float,
    Double,
    BigDecimal,
    Boolean,
    Timestamp,
    String,
    Bytes,
    /// A day. Its cells are those of a TIMESTAMP at midnight UTC.
    Date,
}

impl Type {
    /// The bytes that one value takes, unless that depends on the value.
    pub fn width(self) -> Option<u64> {
        match self {
            Self::Int | Self::Float | Self::Boolean => Some(4),
            Self::Long | Self::Double | Self::Timestamp | Self::Date => Some(8),
            Self::BigDecimal | Self::String | Self::Bytes => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A JSON scalar: a cell of a result or of an inline table, or the value of an option.
///
/// In results, integers beyond 2^53, decimals, bytes and infinities are `Text`, and timestamps are
/// epoch milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

impl Value {
    /// The largest integer that every JSON reader keeps exact.
    pub const SAFE: i64 = 1 << 53;

    pub fn integer(number: i64) -> Self {
        if (-Self::SAFE..=Self::SAFE).contains(&number) {
            Self::Integer(number)
        } else {
            Self::Text(number.to_string())
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(flag) => flag.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Float(number) if *number != 0.0 && !(1e-6..1e15).contains(&number.abs()) => write!(f, "{number:e}"),
            Self::Float(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Scalar(&Ok))
    }
}

/// Reads a scalar and converts it. A refusal is made while the value is being read, so it carries the value's position.
pub struct Scalar<'a, T>(pub &'a dyn Fn(Value) -> Result<T, String>);

impl<T> Scalar<'_, T> {
    fn of<E: de::Error>(self, value: Value) -> Result<T, E> {
        self.0(value).map_err(E::custom)
    }
}

impl<'de, T> Visitor<'de> for Scalar<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a string, true, false or null")
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        self.of(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<T, E> {
        self.of(Value::Boolean(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.of(Value::integer(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.of(i64::try_from(number).map_or_else(|_| Value::Text(number.to_string()), Value::integer))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.of(Value::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.of(Value::Text(text.to_owned()))
    }

    /// Reads past the list first, so that the error is about it and not about its first item.
    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        de::IgnoredAny.visit_seq(list)?;
        Err(de::Error::invalid_type(de::Unexpected::Seq, &self))
    }
}

/// Reads a whole number, also when it is written as `2.0` or `1e10`, but never one that was rounded.
pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim();
    text.parse().ok().or_else(|| {
        let number: f64 = text.parse().ok()?;
        (number == libm::trunc(number) && number.abs() < Value::SAFE as f64).then_some(number as i64)
    })
}

pub fn parse_boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
