//! Reads what Impala, Pinot, PostgreSQL, MySQL or DuckDB says of a query that it has run.
//!
//! Each reader lists the operators with their parents. It accounts for all of its input: what it does not understand is
//! refused or named, and never counted as zero. `times.rs` and `excuses.rs` then work out what no system prints.

mod boxes;
mod duckdb;
mod duckdb_text;
mod excuses;
mod frame;
mod impala;
mod impala_details;
mod impala_summary;
mod indented;
mod listing;
mod mysql;
mod others;
mod pinot;
mod postgres;
mod postgres_details;
mod times;

use std::io::Read;

use cutoff_base::limits::PROFILE_BYTES;
use cutoff_base::profile::{Operator, Profile};
use cutoff_base::text::{excerpt, joined};
use cutoff_base::{Error, ErrorKind, json};
use frame::Line;
use listing::Listing;
use serde_json::Value;

type Result<T> = std::result::Result<T, Error>;
/// It gives `None` for what is not its system's.
type JsonReader = fn(&Value) -> Option<Result<Profile>>;

const SEVERAL_PLANS: &str = "It has more than one plan. Give each query's in a file of its own.";

/// Reads a file, which may be gzipped. Errors call it `name`.
pub fn read_file(name: &str, stored: &[u8]) -> Result<Profile> {
    let mut bytes = Vec::new();
    if stored.starts_with(b"\x1f\x8b") {
        let mut unpacking = flate2::bufread::MultiGzDecoder::new(stored).take(PROFILE_BYTES.most + 1);
        unpacking.read_to_end(&mut bytes).map_err(|_| about(name, refusal("Its gzip data is damaged or cut off.")))?;
    }
    read(name, &crate::encoding::Encoding::utf_8().decode(if bytes.is_empty() { stored } else { &bytes }).text)
}

pub fn read(name: &str, text: &str) -> Result<Profile> {
    let profile = PROFILE_BYTES.check(text.len() as u64, "profile").and_then(|()| recognise(text));
    profile.and_then(|profile| profile.check().map(|()| profile)).map_err(|error| about(name, error))
}

fn about(name: &str, error: Error) -> Error {
    Error::new(error.kind, "profile", format!("{name}: {error}"))
}

fn refusal(message: &str) -> Error {
    Error::new(ErrorKind::Data, "profile", message)
}

fn cut_off(kind: &str) -> Error {
    let cause = "so the plan is cut off or has lost its indentation. Copy the whole of it, as it was printed.";
    refusal(&format!("Its {} lacks an input, {cause}", excerpt(kind)))
}

fn unreadable(line: usize) -> Error {
    refusal(&format!(
        "Line {line} looks like an operator, but its rows and loops cannot be read. Copy the plan as it was printed."
    ))
}

fn recognise(text: &str) -> Result<Profile> {
    let text = text.trim_start_matches('\u{feff}');
    let text = crate::files::fenced(text.trim()).unwrap_or(text);
    let explained = || others::explanation(text).map(|explanation| Err(refusal(&explanation)));
    // Most JSON is bare, and may be large, so it is tried before any frame is looked for.
    let profile = match starts_json(text).then(|| json::parse(text, "profile")) {
        Some(Ok(document)) => read_json(&document),
        _ => (impala_summary::read(text).or_else(|| duckdb_text::read(text)))
            .or_else(|| read_framed(frame::unframed(text))),
    };
    profile.or_else(explained).unwrap_or_else(|| Err(refusal(&others::unknown())))
}

/// The prompt of impala-shell starts with a bracket too.
fn starts_json(text: &str) -> bool {
    let text = text.trim_start();
    let object = text.strip_prefix('[').map_or(text, str::trim_start);
    object.starts_with('{') || text.trim_end() == "["
}

fn read_framed(lines: Vec<Line>) -> Option<Result<Profile>> {
    if mysql::is_mysql(&lines) {
        return Some(mysql::read(lines));
    }
    let has_text_plan = |line: &Line| indented::counted(&line.text).is_some();
    let Some(start) = lines.iter().position(|line| starts_json(&line.text) || has_text_plan(line)) else {
        return postgres::read_text(lines);
    };
    if has_text_plan(&lines[start]) {
        return postgres::read_text(lines);
    }
    // A prompt or a log's next line may follow the JSON.
    let end = lines.iter().rposition(|line| line.text.trim_end().ends_with(['}', ']'])).filter(|&end| end >= start);
    let text = joined(lines[start..=end.unwrap_or(lines.len() - 1)].iter().map(|line| &line.text), "\n");
    match json::parse(&text, "profile") {
        Ok(document) => read_json(&document),
        Err(_) if text.matches("\"Plan\":").count() > 1 => Some(Err(refusal(SEVERAL_PLANS))),
        Err(error) => Some(Err(error)),
    }
}

fn read_json(document: &Value) -> Option<Result<Profile>> {
    let documents = document.as_array().map_or(std::slice::from_ref(document), Vec::as_slice);
    let readers: [JsonReader; 4] = [impala::read, pinot::read, postgres::read_json, duckdb::read];
    let profile = readers.iter().find_map(|reader| reader(documents.first()?))?;
    Some(if documents.len() > 1 { Err(refusal(SEVERAL_PLANS)) } else { profile })
}

fn operator(kind: &str, table: Option<&str>, rows: f64) -> Operator {
    let table = table.filter(|table| !table.is_empty()).map(str::to_owned);
    Operator { kind: kind.trim().to_owned(), table, rows: rows.round() as u64, ..Operator::default() }
}

/// Keeps a condition, unless the operator has many. A long one is cut.
fn add_condition(operator: &mut Operator, condition: &str) {
    const MOST_CONDITIONS: usize = 8;
    const MOST_CHARACTERS: usize = 400;
    if operator.conditions.len() < MOST_CONDITIONS {
        let mut characters = condition.trim().chars();
        let kept = String::from_iter(characters.by_ref().take(MOST_CHARACTERS));
        operator.conditions.push(if characters.next().is_some() { kept + "…" } else { kept });
    }
}

/// Adds to a count that may not have been reported so far.
fn add_to(count: &mut Option<u64>, amount: f64) {
    *count = Some(count.unwrap_or_default().saturating_add(amount.round() as u64));
}

/// The entries of a list in a JSON object, or none.
fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object[key].as_array().map_or(&[], Vec::as_slice)
}
