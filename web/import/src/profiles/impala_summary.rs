//! Impala's ExecSummary: alone, within a text profile, or as impala-shell frames it.
//!
//! ```text
//! Operator         #Hosts  #Inst  Avg Time  Max Time    #Rows  …  Detail
//! 02:HASH JOIN          1      1  12.573ms  12.573ms   55.82K  …  INNER JOIN, BROADCAST
//! |--01:SCAN HDFS       1      1  31.019ms  31.019ms      366  …  tpcds.date_dim
//! 00:SCAN HDFS          1      1 477.022ms 477.022ms  287.51K  …  tpcds.store_returns
//! ```
//!
//! A line is the first input of the line above it that has as many bars. `|--` starts a further input.

use cutoff_base::profile::{Operator, Profile, Role, System};

use super::impala_details::{self, ById, Details};
use super::{Listing, Result, operator, refusal};

pub const NOT_RUN: &str = "This profile of Impala's has no ExecSummary with actual rows. Take it once the query has ended, with \
    PROFILE or SUMMARY in impala-shell. EXPLAIN has only estimates.";

/// Takes what a profile says of how its query ended.
pub fn heed_ending(listing: &mut Listing, state: Option<&str>, status: Option<&str>) {
    if state == Some("EXCEPTION") || status.is_some_and(|status| status != "OK") {
        listing.cut_short("The query failed or was cancelled.");
    } else if state.is_some_and(|state| state != "FINISHED") {
        listing.cut_short("The query was still running.");
    }
}

pub fn read(text: &str) -> Option<Result<Profile>> {
    let value = |label: &str| text.lines().find_map(|line| line.trim().strip_prefix(label)).map(str::trim);
    let mut listing = Listing::default();
    heed_ending(&mut listing, value("Query State:"), value("Query Status:"));
    listing.overall.ms = value("Duration:").and_then(elapsed);
    let mut details = ById::new();
    text.split_once(" Plan:").into_iter().for_each(|(_, plan)| impala_details::add_plan(&mut details, plan));
    impala_details::add_counters(&mut details, text);
    read_into(listing, text, &mut details)
}

/// Reads a query's duration, such as `1s200ms (1200123 us)`.
pub fn elapsed(duration: &str) -> Option<f64> {
    milliseconds(duration.split(' ').next()?)
}

/// `details` gain what the summary says of each node.
pub fn read_into(listing: Listing, text: &str, details: &mut ById) -> Option<Result<Profile>> {
    let is_heading = |line: &&str| line.contains("Operator") && line.contains("#Hosts") && line.contains("#Rows");
    let mut lines = text.lines().skip_while(|line| !is_heading(line));
    let Some(heading) = lines.next() else {
        return (text.contains("Query (id=") || text.contains("PLAN-ROOT SINK")).then(|| Err(refusal(NOT_RUN)));
    };
    // The rows follow the hosts, the instances (in newer releases), and two times.
    let rows_column = if heading.contains("#Inst") { 4 } else { 3 };
    let is_framed = heading.trim_start().starts_with('|');
    let lines = lines.map(|line| line.trim().strip_prefix('|').filter(|_| is_framed).unwrap_or(line).trim());
    let lines = lines.filter(|line| !line.chars().all(|sign| "-+| ".contains(sign)));
    let profile = listed(listing, lines, rows_column, details).and_then(|listing| listing.into_profile(System::Impala));
    Some(profile.map(|profile| Profile { rounded: true, ..profile }))
}

/// An operator's or a fragment's id and what follows it, as in `|--01:SCAN HDFS …`.
fn id_and_cells(line: &str) -> Option<(&str, &str)> {
    let parts = line.trim_start_matches(['|', '-', ' ']).split_once(':');
    parts.filter(|(id, cells)| {
        id.trim_start_matches('F').parse::<u32>().is_ok() && cells.starts_with(char::is_uppercase)
    })
}

fn listed<'a>(
    mut listing: Listing,
    lines: impl Iterator<Item = &'a str>,
    rows_column: usize,
    details: &mut ById,
) -> Result<Listing> {
    let mut lines = lines.peekable();
    // For each number of bars, the operator that the next line with as many is an input of.
    let mut consumers: Vec<Option<usize>> = vec![None];
    while let Some(line) = lines.next() {
        let Some((id, cells)) = id_and_cells(line) else {
            // A detail may go on for several lines, which are drawn with bars, and a terminal may have wrapped a line.
            let goes_on = line.starts_with('|') || lines.peek().is_some_and(|next| id_and_cells(next).is_some());
            if goes_on { continue } else { break }
        };
        let prefix = &line[..line.len() - line.trim_start_matches(['|', '-', ' ']).len()];
        let bars = prefix.matches('|').count();
        consumers.truncate(if prefix.ends_with("--") { bars.max(1) } else { bars + 1 });
        consumers.resize(bars + 1, consumers.last().copied().flatten());
        // A fragment's own line is its sink, which returns no rows.
        if !id.starts_with('F') {
            let known = details.entry(id.parse().unwrap_or_default()).or_default();
            let own = operator_in(cells, rows_column, known).ok_or_else(|| {
                refusal(&format!("Operator {id} has no #Rows. Copy the summary with its lines whole."))
            })?;
            let rank = u8::from(consumers.len() > 1 && consumers[bars] == consumers[bars - 1]);
            let place = listing.add(own, consumers[bars], rank)?;
            known.fill_in(&mut listing.entries[place]);
            consumers[bars] = Some(place);
        }
    }
    Ok(listing)
}

fn operator_in(cells: &str, rows_column: usize, details: &mut Details) -> Option<Operator> {
    let words = Vec::from_iter(cells.split([' ', '\t', '|']).filter(|word| !word.is_empty()));
    let (name, columns) = words.split_at(words.iter().position(|word| word.parse::<u32>().is_ok())?);
    let kind = name.join(" ");
    let is_table =
        |word: &&str| word.contains('.') && !word.starts_with(|sign: char| sign.is_ascii_digit() || sign == '-');
    let table = columns.iter().copied().find(is_table).filter(|_| System::Impala.role_of(&kind) == Role::Scan);
    // A line that ends at its rows may have been cut within them.
    let estimate = columns.get(rows_column + 1)?;
    // An unknown estimate is -1.
    details.estimated_rows = count(estimate).filter(|&rows| rows >= 0.0);
    details.ms = milliseconds(columns[rows_column - 1]);
    details.memory_bytes = columns.get(rows_column + 2..rows_column + 4).and_then(|cells| bytes(cells[0], cells[1]));
    Some(operator(&kind, table, count(columns[rows_column])?))
}

/// Reads `12.573ms` or `1m20s`.
fn milliseconds(mut text: &str) -> Option<f64> {
    let units = [("ns", 1e-6), ("us", 1e-3), ("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6)];
    let mut sum = 0.0;
    while !text.is_empty() {
        let (digits, rest) = text.split_at(text.find(|sign: char| sign.is_ascii_alphabetic())?);
        let (after, ms) = units.into_iter().find_map(|(unit, ms)| Some((rest.strip_prefix(unit)?, ms)))?;
        sum += digits.parse::<f64>().ok()? * ms;
        text = after;
    }
    Some(sum)
}

fn bytes(digits: &str, unit: &str) -> Option<f64> {
    let power = ["B", "KB", "MB", "GB", "TB"].iter().position(|own| *own == unit)?;
    Some(digits.parse::<f64>().ok()? * 1024f64.powi(power as i32))
}

/// Reads `366` or `55.82K`.
fn count(text: &str) -> Option<f64> {
    let units = [('K', 1e3), ('M', 1e6), ('B', 1e9)];
    let scaled = units.into_iter().find_map(|(unit, size)| Some((text.strip_suffix(unit)?, size)));
    let (digits, size) = scaled.unwrap_or((text, 1.0));
    digits.parse::<f64>().ok().map(|number| number * size)
}
