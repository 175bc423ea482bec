//! Numbers and lists as the engine's messages and the page both write them.

use textdistance::{Algorithm, Levenshtein};

use crate::prelude::*;

/// Rows as people read them. `None` is null.
pub type TextRows = Vec<Vec<Option<String>>>;

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 row`, `1,200 rows`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {}", grouped(number), plural(number, noun))
}

/// A regular noun in the form that follows `number`.
pub fn plural(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("sh") || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{noun}{ending}")
}

/// The items' texts with `separator` between them.
pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The candidate that the fewest edits make of `name`, in any case. Of two as near, the first.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let name = letters(name);
    candidates.min_by_key(|candidate| edits(&name, &letters(candidate))).unwrap_or_default()
}

fn letters(name: &str) -> Vec<char> {
    excerpt(name).to_lowercase().chars().collect()
}

/// Whether two neighbours have changed places, and nothing else differs.
fn is_swap(one: &[char], other: &[char]) -> bool {
    let same = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    matches!((&one[same..], &other[same..]), ([a, b, rest @ ..], [c, d, others @ ..]) if (a, b, rest) == (d, c, others))
}

fn edits(one: &[char], other: &[char]) -> usize {
    if is_swap(one, other) { 1 } else { Levenshtein::default().for_vec(one, other).val() }
}

/// ` Did you mean …?` if a candidate is close enough to `name` to be a slip, and else nothing.
pub fn suggestion<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let near = nearest(name, candidates);
    let typed = letters(name);
    let most_edits = match typed.len() {
        ..2 => 0,
        2..10 => 1,
        _ => 2,
    };
    let is_slip = !near.is_empty() && edits(&typed, &letters(near)) <= most_edits;
    if is_slip { format!(" Did you mean {near}?") } else { String::new() }
}

/// Text as a cell of CSV. An apostrophe keeps a spreadsheet from running what looks like a formula.
pub fn csv_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}

/// Rows of finished cells as a file. Without the byte order mark, Excel would not read it as UTF-8.
pub fn csv_file(rows: impl Iterator<Item = Vec<String>>) -> String {
    rows.fold("\u{feff}".into(), |file, row| file + &row.join(",") + "\r\n")
}
