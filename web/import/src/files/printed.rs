//! What a database's client prints around a table: a rule under the header, and a count of rows at the end.

use super::blocks::Block;
use super::rows::Row;
use super::separator::SEPARATORS;

/// Counts of rows, in the form that [`pattern`] gives.
const COUNTS: &[&str] = &[
    "(# row)",                               // psql, Trino
    "(# row affected)",                      // sqlcmd
    "# row in set",                          // MySQL
    "# row in set (# sec)",                  // MySQL
    "# row in set, # warning (# sec)",       // MySQL
    "empty set (# sec)",                     // MySQL
    "# row in set. elapsed: # sec",          // ClickHouse
    "# row selected",                        // Oracle
    "no row selected",                       // Oracle
    "# row selected (# seconds)",            // Beeline
    "# record selected",                     // Db2
    "# row produced. time elapsed: #s",      // SnowSQL
    "fetched # row in #s",                   // Impala
    "time taken: # seconds, fetched: # row", // Hive
    "time taken: # seconds, fetched # row",  // Spark
    "[# row x # columns]",                   // pandas
];
/// How the line starts in which a client follows the count with the time that the query took.
const TIMINGS: &[&str] = &["Time: ", "Elapsed: ", "Completion time: "];

/// A count of rows that nothing but a timing follows.
#[derive(Clone, Copy)]
pub struct Footer {
    pub offset: usize,
    pub line: u32,
    pub count: u64,
}

impl Footer {
    /// Whether some rows from the middle of a file end in what would be its footer if only a timing followed.
    pub fn may_end(text: &str) -> bool {
        split_count(text).is_some()
    }

    pub fn of(block: Block) -> Option<Self> {
        let (above, count) = split_count(block.text)?;
        let is_below_table = block.lines_above > 0 || !above.trim().is_empty();
        is_below_table.then(|| Self { offset: above.len(), line: block.lines().at(above.len()), count })
    }
}

/// The count of rows that a text ends in, with what lies above it.
fn split_count(text: &str) -> Option<(&str, u64)> {
    let (mut above, mut last) = split_last_line(text)?;
    if TIMINGS.iter().any(|start| last.starts_with(start)) {
        (above, last) = split_last_line(above)?;
    }
    Some((above, count_in(last)?))
}

fn split_last_line(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_end_matches(|sign: char| sign.is_whitespace() || SEPARATORS.map(char::from).contains(&sign));
    Some(text.split_at(text.rfind(['\r', '\n'])? + 1))
}

/// The number of rows that a line states, if it is a client's count and nothing else.
pub fn count_in(line: &str) -> Option<u64> {
    let line = line.trim().to_lowercase();
    if !COUNTS.contains(&pattern(&line).as_str()) {
        return None;
    }
    let before_noun = line.split(" row").next()?.split(" record").next()?;
    Some(before_noun.rsplit([' ', '(', '[']).next()?.parse().unwrap_or(0))
}

/// A line with `#` for each number, its nouns in the singular, and no full stop.
fn pattern(line: &str) -> String {
    let mut pattern = String::new();
    for sign in line.trim_end_matches('.').chars() {
        let continues_number = pattern.ends_with('#') && (sign.is_ascii_digit() || sign == '.');
        if !continues_number {
            pattern.push(if sign.is_ascii_digit() { '#' } else { sign });
        }
    }
    pattern.replace("(s)", "").replace("rows", "row").replace("warnings", "warning")
}

/// Whether a row is only dashes and the signs that join them.
pub fn is_drawn(row: &Row) -> bool {
    let line = row.cells.as_slice();
    line.chars().all(|sign| "-+: ".contains(sign)) && line.contains('-')
}

/// Whether a row is one long line across a table of several columns, as psql and MySQL draw it.
pub fn is_border(row: &Row) -> bool {
    row.cells.len() == 1 && is_drawn(row) && row.cells[0].contains("---")
}

/// Whether a row is the line that MySQL draws above the header.
pub fn is_top_border(row: &Row) -> bool {
    is_border(row) && row.cells[0].starts_with('+')
}

/// Whether the row under the header underlines it. A dash or two may also stand for a missing value, so a short rule
/// must be as long as each name, and a single dash counts only in a text that has a client's footer.
pub fn underlines(row: &Row, header: &Row, has_footer: bool) -> bool {
    let covers_names = row.cells.len() == header.cells.len()
        && row.cells.iter().zip(&header.cells).all(|(rule, name)| rule.len() >= name.trim().chars().count());
    let has_dashes = |dashes: &str| row.cells.iter().any(|cell| cell.contains(dashes));
    let is_long = header.cells.len() > 1 && has_dashes("---");
    is_drawn(row) && (is_long || covers_names && (has_footer || has_dashes("--")))
}
