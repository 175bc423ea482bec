//! MySQL's `EXPLAIN ANALYZE`. An operator's kind is the words that start its line, and the whole title is its condition.
//!
//! ```text
//! -> Nested loop inner join  (cost=9 rows=20) (actual time=0.01..4 rows=20 loops=1)
//!     -> Table scan on o  (cost=2 rows=20) (actual time=0.01..0.8 rows=20 loops=1)
//! ```

use cutoff_base::profile::{Operator, Profile, Role, System};

use super::frame::Line;
use super::indented::{Ancestors, counted, has_arrow, indent_of, unwrapped};
use super::times::Within;
use super::{Listing, Result, add_condition, operator, refusal, unreadable};

const NO_ROWS: &str =
    "This plan of MySQL's has no actual rows. Run EXPLAIN ANALYZE before the query, in its TREE format.";
/// After one of these, a title goes on with names or conditions.
const ENDS_OF_KIND: [&str; 7] = [" on ", " using ", " from ", " in ", " CTE", " with ", " where "];

/// PostgreSQL's arrows have two spaces after them, and its estimates have a width.
pub fn is_mysql(lines: &[Line]) -> bool {
    let starts_operator = |line: &Line| {
        let title = line.text.trim_start().strip_prefix("-> ");
        title.is_some_and(|title| title.starts_with(|sign: char| sign.is_ascii_uppercase()))
    };
    let has_counts = |line: &Line| line.text.contains("(cost=") || line.text.contains("(actual ");
    let is_postgres = |line: &Line| line.text.contains(" width=") && !line.text.contains("width = ");
    let root = lines.iter().find(|line| has_counts(line) || starts_operator(line));
    root.is_some_and(starts_operator) && lines.iter().any(has_counts) && !lines.iter().any(is_postgres)
}

pub fn read(lines: Vec<Line>) -> Result<Profile> {
    // With its output piped, the client writes the plan's line breaks as a backslash and an n.
    let pieces = |line: Line| match line.text.contains("\\n    ") {
        true => Vec::from_iter(line.text.split("\\n").map(|text| Line { number: line.number, text: text.into() })),
        false => vec![line],
    };
    let lines = unwrapped(lines.into_iter().flat_map(pieces).collect(), |line| {
        line.contains("(cost=") || line.contains("(actual ")
    });
    if !lines.iter().any(|line| counted(&line.text).is_some()) {
        return Err(refusal(NO_ROWS));
    }
    let is_operator = |line: &&Line| has_arrow(&line.text) && !line.text.trim().ends_with(';');
    let first = lines.iter().position(|line| is_operator(&line) && line.text.contains("loops=")).unwrap_or_default();
    let first =
        first - lines[..first].iter().rev().take_while(is_operator).filter(|line| indent_of(&line.text) < 4).count();
    let last = lines.iter().rposition(|line| is_operator(&line)).unwrap_or(first).max(first);
    listed(&lines[first..=last])
}

fn listed(lines: &[Line]) -> Result<Profile> {
    let mut listing = Listing::default();
    let mut ancestors = Ancestors::new();
    let mut uncounted = Vec::new();
    let mut strays = Vec::new();
    for Line { number, text } in lines.iter().filter(|line| !line.text.trim().is_empty()) {
        let (title, counts) = match counted(text) {
            Some((title, counts)) if has_arrow(text) => (title, Some(counts)),
            _ if text.contains("(actual ") => return Err(unreadable(*number)),
            _ if has_arrow(text) => (text.trim_start().trim_start_matches("->").trim(), None),
            _ => {
                strays.push(*number);
                continue;
            }
        };
        let mut own = operator_of(title, counts.unwrap_or_default().total());
        if title != own.kind && !title.starts_with("Table scan on") {
            add_condition(&mut own, title);
        }
        if counts.is_none() && System::Mysql.role_of(&own.kind) != Role::Other {
            return Err(unreadable(*number));
        }
        let (indent, is_subquery) = (indent_of(text), own.is_subquery);
        // The subqueries of the select list are printed beside the root.
        let above = ancestors.parent_of(indent);
        let parent = above.or((is_subquery && !listing.entries.is_empty()).then_some(0));
        let place = listing.add(own, parent, is_subquery.into())?;
        let entry = &mut listing.entries[place];
        counts.into_iter().for_each(|counts| counts.fill_in(entry));
        // MySQL writes 0 where it has made no estimate.
        entry.operator.estimated_rows.take_if(|rows| *rows == 0);
        if above.is_none() {
            entry.within = Within::Nobody;
        }
        ancestors.push(indent, place);
        uncounted.extend(counts.is_none().then_some(place));
    }
    listing.pass_over(&strays);
    settle(&mut listing, &uncounted);
    listing.into_profile(System::Mysql)
}

/// A line with no counts, such as Hash, passes on its input's rows. A scan above Materialize reads what that has made.
fn settle(listing: &mut Listing, uncounted: &[usize]) {
    for place in (0..listing.entries.len()).rev() {
        let Some(parent) = listing.entries[place].parent else { continue };
        let Operator { rows, is_subquery, ref kind, .. } = listing.entries[place].operator;
        let is_index_of_parent = System::Mysql.role_of(kind) == Role::Scan;
        let reader = &mut listing.entries[parent].operator;
        if uncounted.contains(&parent) && !is_subquery {
            reader.rows += rows;
        }
        if System::Mysql.role_of(&reader.kind) == Role::Scan && !is_subquery && !is_index_of_parent {
            (reader.kind, reader.table) = (TEMPORARY.into(), None);
        }
    }
}

const TEMPORARY: &str = "Temporary table";

fn operator_of(title: &str, rows: f64) -> Operator {
    let words =
        title.split(|sign: char| !sign.is_ascii_alphabetic() && !" -/".contains(sign)).next().unwrap_or_default();
    let end = ENDS_OF_KIND.iter().filter_map(|end| words.find(end)).min();
    let (kind, rest) = title.split_at(end.unwrap_or(words.len()));
    let table = rest.split_whitespace().nth(1).filter(|_| System::Mysql.role_of(kind) == Role::Scan);
    match table {
        Some(table) if table.starts_with('<') => operator(TEMPORARY, None, rows),
        _ => Operator { is_subquery: title.starts_with("Select #"), ..operator(kind, table, rows) },
    }
}
