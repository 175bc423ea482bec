//! Reading JSON with errors that name the field, and numbers that may be written as strings.

use serde::de::{DeserializeOwned, Deserializer, Error as _};

use crate::limits::{Limit, SQL_DEPTH};
use crate::prelude::*;
use crate::table::{Value, parse_integer};
use crate::text::excerpt;

/// Each level of a predicate is two of JSON, so serde_json's own limit of 128 would refuse SQL that is within Cutoff's.
const DEPTH: Limit = Limit::new(2 * SQL_DEPTH.most + 16, "levels of JSON");

fn depth(text: &str) -> u64 {
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0u64, 0, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Parses a document. `what` names it in the error.
pub fn parse<T: DeserializeOwned>(text: &str, what: &str) -> Result<T> {
    let refuse = |path: &str, error: &serde_json::Error| {
        let (field, place) =
            if matches!(path, "." | "?") { (what, String::new()) } else { (path, format!(" at {path}")) };
        let message = format!("The {what} cannot be read{place}: {error}.");
        Error::new(ErrorKind::Syntax, field, message).at(error.line() as u64, error.column() as u64)
    };
    DEPTH.check(depth(text), what)?;
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| refuse(&error.path().to_string(), error.inner()))?;
    reader.end().map_err(|error| refuse(".", &error))?;
    Ok(value)
}

/// Writes a value whose map keys are all strings, which cannot fail.
pub fn print(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub(crate) fn number<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<T, D::Error> {
    optional_number(deserializer)?.ok_or_else(|| D::Error::custom("expected a whole number, not null"))
}

pub(crate) fn optional_number<'de, D: Deserializer<'de>, T: TryFrom<i64>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(None),
        value => value.to_string(),
    };
    let refuse = |cause| D::Error::custom(format_args!("{} is {cause}", excerpt(&text)));
    let number = parse_integer(&text).ok_or_else(|| refuse("not a whole number of 64 bits"))?;
    T::try_from(number).map(Some).map_err(|_| refuse("out of range"))
}

pub(crate) fn optional_pair<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[i64; 2]>, D::Error> {
    #[derive(Deserialize)]
    struct Whole(#[serde(deserialize_with = "number")] i64);
    Ok(Option::<[Whole; 2]>::deserialize(deserializer)?.map(|pair| pair.map(|whole| whole.0)))
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
