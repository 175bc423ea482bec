//! Reads what Impala, Pinot, PostgreSQL or DuckDB says of a query that it has run.
//!
//! Each reader lists the operators with their parents, and takes nothing but their kinds, tables and rows.

mod duckdb;
mod impala;
mod impala_summary;
mod pinot;
mod postgres;

use std::io::Read;

use cutoff_core::limits::{PROFILE_BYTES, PROFILE_DEPTH, PROFILE_OPERATORS};
use cutoff_core::profile::{Operator, Profile, System};
use cutoff_core::{Error, ErrorKind, json};
use serde_json::Value;

type Result<T> = std::result::Result<T, Error>;
/// It gives `None` for what is not its system's.
type Reader<Input> = fn(&Input) -> Option<Result<Profile>>;

const HOW_TO_GET_ONE: &str = "It is not a profile that Cutoff reads. From Impala, give the query's JSON or text profile, or its \
    ExecSummary. From Pinot, give the broker's reply to a multi-stage query. From PostgreSQL, give the output of EXPLAIN \
    ANALYZE. From DuckDB, give that of EXPLAIN (ANALYZE, FORMAT JSON).";

const SEVERAL_PLANS: &str = "It has more than one plan. Give each query's in a file of its own.";

/// Reads a file, which may be gzipped. Errors call it `name`.
pub fn read_file(name: &str, stored: &[u8]) -> Result<Profile> {
    let mut bytes = Vec::new();
    if stored.starts_with(b"\x1f\x8b") {
        let mut unpacking = flate2::bufread::MultiGzDecoder::new(stored).take(PROFILE_BYTES.most + 1);
        unpacking.read_to_end(&mut bytes).map_err(|_| about(name, refusal("Its gzip data is damaged or cut off.")))?;
    }
    let (text, ..) = encoding_rs::UTF_8.decode(if bytes.is_empty() { stored } else { &bytes });
    read(name, &text)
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

fn recognise(text: &str) -> Result<Profile> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let text = crate::files::fenced(text).unwrap_or(text);
    if text.lines().filter(|line| postgres::is_heading(line)).count() > 1 {
        return Err(refusal(SEVERAL_PLANS));
    }
    let text = postgres::unframed(text);
    if !text.trim_start().starts_with(['{', '[']) {
        let readers: [Reader<str>; 2] = [impala_summary::read, postgres::read_text];
        return readers.iter().find_map(|reader| reader(&text)).unwrap_or_else(|| Err(refusal(HOW_TO_GET_ONE)));
    }
    let document: Value = json::parse(&text, "profile")?;
    let document = document.as_array().and_then(|documents| documents.first()).unwrap_or(&document);
    let readers: [Reader<Value>; 4] = [impala::read, pinot::read, postgres::read_json, duckdb::read];
    readers.iter().find_map(|reader| reader(document)).unwrap_or_else(|| Err(refusal(HOW_TO_GET_ONE)))
}

fn operator(kind: &str, table: Option<&str>, rows: f64) -> Operator {
    let table = table.filter(|table| !table.is_empty()).map(str::to_owned);
    Operator { kind: kind.trim().to_owned(), table, rows: rows.round() as u64, children: Vec::new() }
}

/// The entries of a list in a JSON object, or none.
fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object[key].as_array().map_or(&[], Vec::as_slice)
}

/// Operators that have been read, each after its parent.
#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
}

struct Entry {
    operator: Operator,
    parent: Option<usize>,
    depth: u64,
    /// Inputs are put in this order, and otherwise stay in that in which they came.
    rank: u8,
}

impl Listing {
    /// Returns the operator's place. Only the first may have no parent.
    fn add(&mut self, operator: Operator, parent: Option<usize>, rank: u8) -> Result<usize> {
        if parent.is_none() && !self.entries.is_empty() {
            return Err(refusal(SEVERAL_PLANS));
        }
        let depth = parent.map_or(1, |parent| self.entries[parent].depth + 1);
        PROFILE_DEPTH.check(depth, "profile")?;
        PROFILE_OPERATORS.check(self.entries.len() as u64 + 1, "profile")?;
        self.entries.push(Entry { operator, parent, depth, rank });
        Ok(self.entries.len() - 1)
    }

    fn into_profile(mut self, system: System) -> Result<Profile> {
        let mut inputs: Vec<Vec<(u8, Operator)>> = self.entries.iter().map(|_| Vec::new()).collect();
        while let Some((Entry { mut operator, parent, rank, .. }, mut own)) = self.entries.pop().zip(inputs.pop()) {
            own.reverse();
            own.sort_by_key(|(rank, _)| *rank);
            operator.children = own.into_iter().map(|(_, input)| input).collect();
            match parent {
                Some(parent) => inputs[parent].push((rank, operator)),
                None => return Ok(Profile { system, plan: operator, rounded: false }),
            }
        }
        Err(refusal("It has no operator. Take the profile once the query has run."))
    }
}
