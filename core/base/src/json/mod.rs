//! Reading JSON with errors that name the field, and numbers that may be written as strings.

mod nesting;
mod wording;

use serde::de::{DeserializeOwned, Deserializer};

pub use wording::cause;

use crate::limits::{EXPRESSION_DEPTH, Limit};
use crate::prelude::*;
use crate::text::excerpt;
use crate::value::{Scalar, Value, parse_integer};

/// A level of an expression is up to four of JSON, so serde_json's own limit of 128 would refuse SQL within Cutoff's.
const DEPTH: Limit = Limit::new(4 * EXPRESSION_DEPTH.most + 16, "levels of JSON");

/// Parses a document. `what` names it in the error.
///
/// The reader of `T` is compiled in the crate that calls this. `cutoff-core` marks its callers `#[inline]`, which leaves
/// that to the playground's crates. They are built for the least size, and the engine is not.
pub fn parse<T: DeserializeOwned>(text: &str, what: &str) -> Result<T> {
    DEPTH.check(nesting::depth(text), what)?;
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let value = T::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    value.map_err(|error| refusal(&error, text, what))
}

fn refusal(error: &serde_json::Error, text: &str, what: &str) -> Error {
    let path = nesting::path_of(error, text);
    let (field, place) = if path.is_empty() { (what, String::new()) } else { (&*path, format!(" at {path}")) };
    let message = format!("The {what} cannot be read{place}: {}.", cause(error));
    Error::new(ErrorKind::Syntax, field, message).at(error.line() as u64, error.column() as u64)
}

/// Writes a value whose map keys are all strings, which cannot fail.
pub fn print(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Sixteen hexadecimal digits that stand for a value. Links hold them, so they must never change.
pub fn fingerprint(value: &impl Serialize) -> String {
    format!("{:016x}", print(value).bytes().fold(0, |hash, byte| crate::hash::mix(hash ^ u64::from(byte))))
}

/// Reads a whole number that `fits`, or null if that `may_be_null`.
fn whole(value: &Value, fits: fn(i64) -> bool, may_be_null: bool) -> Result<Option<i64>, String> {
    if *value == Value::Null {
        return if may_be_null { Ok(None) } else { Err("expected a whole number, not null".into()) };
    }
    let text = value.to_string();
    match parse_integer(&text) {
        Some(number) if fits(number) => Ok(Some(number)),
        Some(_) => Err(format!("{} is out of range", excerpt(&text))),
        None => Err(format!("{} is not a whole number of 64 bits", excerpt(&text))),
    }
}

fn read_whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(from: D, may_be_null: bool) -> Result<Option<T>, D::Error> {
    let read = |value| whole(&value, |number| T::try_from(number).is_ok(), may_be_null);
    Ok(from.deserialize_any(Scalar(&read))?.and_then(|number| T::try_from(number).ok()))
}

pub fn number<'de, D: Deserializer<'de>, T: TryFrom<i64> + Default>(from: D) -> Result<T, D::Error> {
    read_whole(from, false).map(Option::unwrap_or_default)
}

pub fn optional_number<'de, D: Deserializer<'de>, T: TryFrom<i64>>(from: D) -> Result<Option<T>, D::Error> {
    read_whole(from, true)
}

/// Reads a count that is a mean or an estimate, and so may have a fraction. It is rounded.
pub fn rounded<'de, D: Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
    let read = |value: Value| match value.to_string().parse::<f64>() {
        Ok(number) if number.abs() < Value::SAFE as f64 => Ok(libm::round(number) as i64),
        _ => whole(&value, |_| true, false).map(Option::unwrap_or_default),
    };
    from.deserialize_any(Scalar(&read))
}

pub fn optional_pair<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[i64; 2]>, D::Error> {
    #[derive(Deserialize)]
    struct Whole(#[serde(deserialize_with = "number")] i64);
    Ok(Option::<[Whole; 2]>::deserialize(deserializer)?.map(|pair| pair.map(|whole| whole.0)))
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// JSON that is kept as it was written, for another crate to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Verbatim(Box<serde_json::value::RawValue>);

impl Verbatim {
    /// The JSON of a value.
    pub fn of(value: &impl Serialize) -> Option<Self> {
        serde_json::value::to_raw_value(value).ok().map(Self)
    }
}

impl PartialEq for Verbatim {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}
