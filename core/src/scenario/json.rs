//! Reading JSON with errors that name the field, and numbers that may be written as strings.

use serde::de::{DeserializeOwned, Deserializer, Error as _};

use crate::prelude::*;
use crate::table::{Value, parse_integer};
use crate::text::excerpt;

/// Parses a document. `what` names it in the error.
pub fn parse<T: DeserializeOwned>(text: &str, what: &str) -> Result<T> {
    let refuse = |path: &str, error: &serde_json::Error| {
        let (field, place) =
            if matches!(path, "." | "?") { (what, String::new()) } else { (path, format!(" at {path}")) };
        let message = format!("The {what} cannot be read{place}: {error}.");
        Error::new(ErrorKind::Syntax, field, message).at(error.line() as u64, error.column() as u64)
    };
    let mut reader = serde_json::Deserializer::from_str(text);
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

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
