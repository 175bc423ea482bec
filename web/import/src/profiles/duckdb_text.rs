//! DuckDB's `EXPLAIN ANALYZE` as it prints by default. Version 2.0 has the form on the right.
//!
//! ```text
//! ┌─────────┴─────────┐
//! │     HASH_JOIN     │     ╭─ Hash Join ────┴──────╮
//! │   ─────────────   │     │ Conditions: cust = id │
//! │     342 rows      │     │ 342 rows       10.0ms │
//! │      (0.01s)      │     ╰───────────┬───────────╯
//! └─────────┬─────────┘
//! ```

use cutoff_base::profile::{Operator, Profile, System};

use super::boxes::{self, Boxed};
use super::duckdb::{Info, NO_ROWS, WRAPPERS};
use super::indented::number_after;
use super::{Listing, Result, operator, refusal};

const TOO_WIDE: &str =
    "The plan is cut off. DuckDB leaves out what is too wide to draw, so run EXPLAIN (ANALYZE, FORMAT JSON).";
/// The text rounds each time to 10 ms, so shares of a smaller sum would mean nothing.
const LEAST_TIMED_MS: f64 = 100.0;
const UNTIMED: &str = "DuckDB's text rounds each operator's time to 10 ms, which is too coarse for this query. Its JSON has \
    exact times.";

pub fn read(text: &str) -> Option<Result<Profile>> {
    let names_operator = ["SCAN", "Scan", "PROJECTION", "Projection"].iter().any(|name| text.contains(name));
    let has_boxes = text.contains("╭─ ") || text.contains("─┴─") && text.contains("┐\n") || text.contains("┐\r\n");
    // A client may draw a frame around another system's plan.
    let is_framed_plan = text.contains("(cost=") || text.contains("(actual ") || text.contains("QUERY PLAN");
    let is_own = text.contains("Total Time: ") && text.contains('│') || has_boxes && names_operator;
    (is_own && !is_framed_plan).then(|| listed(text))
}

fn listed(text: &str) -> Result<Profile> {
    let boxes = boxes::find(text)?;
    let mut listing = Listing::default();
    listing.overall.ms = number_after(text, "Total Time:").map(|seconds| seconds * 1e3);
    let mut places: Vec<Option<usize>> = Vec::new();
    let mut children = vec![0; boxes.len()];
    for boxed in &boxes {
        boxed.parent.into_iter().for_each(|parent| children[parent] += 1);
        let parent = boxed.parent.and_then(|parent| places[parent]);
        let kind = kind_of(boxed);
        let is_banner = kind == "SUMMARY" || boxed.lines.first().is_some_and(|line| line.starts_with('┌'));
        let is_operator = !is_banner && !WRAPPERS.contains(&kind.as_str());
        places.push(if is_operator { Some(listing.add(operator_of(&kind, boxed)?, parent, 0)?) } else { None });
    }
    if boxes.iter().zip(children).any(|(boxed, children)| children < boxed.branches) {
        return Err(refusal(TOO_WIDE));
    }
    if listing.entries.iter().filter_map(|entry| entry.operator.ms).sum::<f64>() < LEAST_TIMED_MS {
        listing.entries.iter_mut().for_each(|entry| entry.operator.ms = None);
        listing.notes.push(UNTIMED.into());
    }
    listing.into_profile(System::Duckdb)
}

/// The lines of an old box that hold its name, which a narrow one breaks.
fn name_lines(boxed: &Boxed) -> &[String] {
    let end = boxed.lines.iter().position(|line| line.is_empty() || line.starts_with('─')).unwrap_or(boxed.lines.len());
    &boxed.lines[..if boxed.title.is_empty() { end } else { 0 }]
}

/// As the JSON spells it.
fn kind_of(boxed: &Boxed) -> String {
    (boxed.title.clone() + &name_lines(boxed).concat()).to_uppercase().replace(' ', "_")
}

fn operator_of(kind: &str, boxed: &Boxed) -> Result<Operator> {
    let mut lines = Vec::from_iter(boxed.lines[name_lines(boxed).len()..].iter().map(String::as_str));
    let mut last = || std::iter::from_fn(|| lines.pop()).find(|line| !line.is_empty()).unwrap_or_default();
    let (rows, time) = match last() {
        time if time.starts_with('(') => (last(), time.trim_matches(['(', ')'])),
        both => both.rsplit_once(' ').unwrap_or_default(),
    };
    let rows = rows.split(' ').next().and_then(|digits| digits.replace(',', "").parse::<u64>().ok());
    let (rows, ms) = rows.zip(milliseconds(time)).ok_or_else(|| refusal(NO_ROWS))?;
    let info = Info::of_lines(lines.into_iter());
    let is_of_table = ["TABLE_SCAN", "SEQ_SCAN", "INDEX_SCAN"].contains(&kind);
    let table = info.get("Table").or(info.get("")).filter(|_| is_of_table);
    let mut own = Operator { ms: Some(ms), ..operator(kind, table, rows as f64) };
    info.fill_in(&mut own);
    Ok(own)
}

fn milliseconds(time: &str) -> Option<f64> {
    let units = [("µs", 1e-3), ("us", 1e-3), ("ms", 1.0), ("s", 1e3)];
    units.into_iter().find_map(|(unit, ms)| Some(time.strip_suffix(unit)?.parse::<f64>().ok()? * ms))
}
