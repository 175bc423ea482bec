//! Says what is wrong with a JSON text in JSON's terms, where the library's message has Rust's.

use crate::prelude::*;

/// What the library says that it expected, by how that starts, and what a person must write there.
const EXPECTED: &[(&str, &str)] = &[
    ("u8", "a whole number from 0 to 255"),
    ("u16", "a whole number from 0 to 65,535"),
    ("u32", "a whole number from 0 to 4,294,967,295"),
    ("u64", "a whole number that is not negative"),
    ("usize", "a whole number that is not negative"),
    ("i32", "a whole number of 32 bits"),
    ("i64", "a whole number of 64 bits"),
    ("f32", "a number"),
    ("f64", "a number"),
    ("a boolean", "true or false"),
    ("a sequence", "a list"),
    ("a map", "an object"),
    ("struct ", "an object"),
    ("enum ", "a name, or an object with one field"),
    ("variant identifier", "a name"),
    ("field identifier", "a name"),
    ("newtype variant", "an object with that name as its one field"),
    ("unit", "null"),
];

/// The same for what it found.
const FOUND: &[(&str, &str)] = &[
    ("map", "an object"),
    ("sequence", "a list"),
    ("unit variant", "a name alone"),
    ("unit value", "null"),
    ("floating point", "the number"),
    ("integer", "the number"),
    ("boolean", "the value"),
    ("string", "the string"),
];

pub fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    match message.strip_suffix(&place) {
        Some(cause) => reworded(cause) + &place,
        None => reworded(&message),
    }
}

fn reworded(cause: &str) -> String {
    if let Some(rest) = cause.strip_prefix("unknown variant") {
        return format!("unknown name{rest}");
    }
    if cause.starts_with("data did not match any variant") {
        return "it has none of the forms that this field takes".into();
    }
    let Some((found, expected)) = cause.rsplit_once(", expected ") else { return cause.into() };
    let found = match found.strip_prefix("invalid type: ").or(found.strip_prefix("invalid value: ")) {
        Some(found) => FOUND
            .iter()
            .find_map(|(start, plain)| Some(format!("{plain}{}", found.strip_prefix(start)?)))
            .unwrap_or(found.into()),
        None if let Some(length) = found.strip_prefix("invalid length ") => format!("a list of {length}"),
        None => return cause.into(),
    };
    format!("found {found}, expected {}", wanted(expected))
}

fn wanted(expected: &str) -> String {
    if expected.starts_with("tuple") || expected.starts_with("a tuple") || expected.starts_with("an array") {
        let length = expected.split(' ').find(|word| word.parse::<u32>().is_ok());
        return length.map_or("a list".into(), |length| format!("a list of {length}"));
    }
    EXPECTED.iter().find(|(start, _)| expected.starts_with(start)).map_or(expected, |(_, plain)| plain).into()
}
