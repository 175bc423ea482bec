//! JSON values that stay text until they are needed, so that no number is rounded, and what is wrong with bad ones.

use std::fmt;

use cutoff_base::text::excerpt;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// An object's members in the order written.
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Members<'a> {
    pub fn of(value: &'a RawValue) -> Option<Self> {
        value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok()).flatten()
    }

    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|(other, _)| other == key).map(|(_, value)| *value)
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object, with a key for each column")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

pub fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok()).flatten()
}

/// JSON without the spaces between its tokens, so that equal values are equal text however they were laid out.
pub fn compact(json: &str) -> String {
    let (mut in_string, mut escaped) = (false, false);
    let keep = |&c: &char| {
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        in_string || !c.is_ascii_whitespace()
    };
    json.chars().filter(keep).collect()
}

/// The library's cause, without its place.
pub fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

/// What is wrong with `text`: the column, the token there and, for the usual slips, how to mend it.
pub fn fault(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    if error.is_eof() || rest.is_empty() {
        return format!("The JSON cannot be read: {}.", cause(error));
    }
    let word = rest.split([',', '}', ']', ' ', ':', '\r']).next().filter(|word| !word.is_empty());
    let token = word.unwrap_or(&rest[..rest.ceil_char_boundary(1)]);
    let earlier = &text[..before.as_ptr().addr() - text.as_ptr().addr() + before.len()];
    let advice = match token {
        "NaN" | "Infinity" | "None" | "undefined" => " JSON has no such value. Write null in its place.",
        "True" | "False" => " JSON writes it in small letters.",
        "]" | "}" if earlier.trim_end().ends_with(',') => " Remove the trailing comma before it.",
        _ if token.starts_with(['/', '#']) => " JSON has no comments. Remove it.",
        _ if token.starts_with('\'') => " JSON takes double quotes.",
        _ => "",
    };
    let column = before.chars().count() + 1;
    format!("The JSON cannot be read at column {column}, at {}: {}.{advice}", excerpt(token), cause(error))
}
