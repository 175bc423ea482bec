//! JSON Lines, and JSON arrays of objects.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::lines::Lines;
use super::sheet::Sheet;
use super::{Progress, Result};

const ROWS_PER_REPORT: usize = 1 << 13;

/// An object's members in the order written. Values stay text, so that no number is rounded.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object, with a key for each column")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

pub fn read(sheet: &mut Sheet, text: &str, progress: Progress) -> Result<()> {
    let (mut lines, first_row) = (Lines::of(text), sheet.rows());
    let mut known = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| malformed(sheet, 1, &error))?;
        let rows = serde_json::from_str::<Vec<&RawValue>>(value.get()).unwrap_or_else(|_| vec![value]);
        for row in rows {
            let offset = row.get().as_ptr().addr() - text.as_ptr().addr();
            add(sheet, row, lines.at(offset), &mut known)?;
            if sheet.rows().is_multiple_of(ROWS_PER_REPORT) {
                progress(offset as f64 / text.len() as f64);
            }
        }
    }
    if sheet.rows() == first_row || sheet.columns.is_empty() {
        return Err(sheet.refuse(0, "The file is empty: it has no object with a key."));
    }
    Ok(())
}

/// `line` is where the text that was parsed starts.
fn malformed(sheet: &Sheet, line: u32, error: &serde_json::Error) -> cutoff_core::Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    sheet.refuse(line + (error.line() as u32).saturating_sub(1), &format!("The JSON cannot be read: {cause}."))
}

/// `known` holds the columns of the row before, which nearly always has the same keys in the same order.
fn add(sheet: &mut Sheet, row: &RawValue, line: u32, known: &mut Vec<usize>) -> Result<()> {
    let Members(members) = serde_json::from_str(row.get()).map_err(|error| malformed(sheet, line, &error))?;
    let keys = || members.iter().map(|(key, _)| Some(key.trim()).filter(|key| !key.is_empty()).unwrap_or("column"));
    for (place, (key, (_, value))) in keys().zip(&members).enumerate() {
        if known.get(place).is_none_or(|&column| sheet.columns[column].name != key) {
            known.truncate(place);
            if keys().take(place).any(|earlier| earlier == key) {
                return Err(sheet.refuse(line, &format!("The object has the key {key} twice.")));
            }
            // A column whose name differs only in case is not this key's if the row spells that name too.
            let is_claimed = |name: &str| name != key && keys().any(|other| other == name);
            known.push(sheet.column(key, &|column, name| known.contains(&column) || is_claimed(name))?);
        }
        let (column, text) = (known[place], value.get());
        match text.as_bytes().first() {
            Some(b'n') => {}
            Some(b'"') => {
                let text: String = serde_json::from_str(text).map_err(|error| malformed(sheet, line, &error))?;
                sheet.put(column, &text);
            }
            Some(b'[' | b'{') => sheet.put(column, &compact(text)),
            first => {
                sheet.columns[column].bare = true;
                sheet.columns[column].has_json_number |= !matches!(first, Some(b't' | b'f'));
                sheet.put(column, text);
            }
        }
    }
    sheet.end_row(line)
}

/// JSON without the spaces between its tokens, so that equal values are equal text however they were laid out.
fn compact(json: &str) -> String {
    let (mut in_string, mut escaped) = (false, false);
    let keep = |&c: &char| {
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        in_string || !c.is_ascii_whitespace()
    };
    json.chars().filter(keep).collect()
}
