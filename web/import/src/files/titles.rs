//! Which of the first rows of a delimited text are titles above its table.
//!
//! A row that is taken for a title is lost, so each test here asks for a reason why it cannot belong to the table.

use super::header::{self, Evidence};
use super::rows::{Row, usual_width};

const MOST_TITLES: usize = 20;

/// How many rows are titles: too narrow for the table, and above an empty line or a row of names.
pub fn count(sample: &[Row]) -> usize {
    let usual = usual_width(sample.iter().map(Row::width));
    let first_wide = sample.iter().take(MOST_TITLES + 1).position(|row| row.width() >= usual).unwrap_or(0);
    let (titles, table) = sample.split_at(first_wide);
    let ([_, ..], [first, ..]) = (titles, table) else { return 0 };
    let are_captions = titles.iter().all(|title| title.width() == 1);
    let are_a_table = titles.len() > 2 && header::is_above_values(titles);
    let is_header = match are_captions {
        true => header::evidence(table) == Evidence::IsHeader || header::has_only_names(first),
        false => header::is_above_values(table) && header::has_only_names(first),
    };
    if first.is_set_apart || is_header && !are_a_table { first_wide } else { 0 }
}

/// Whether the titles could as well be the start of a single column, in whose later cells the separator is text.
pub fn may_be_one_column(titles: &[Row], table: &[Row], separator: u8) -> bool {
    let [first, rows @ ..] = table else { return false };
    if titles.is_empty() || titles.iter().any(|title| title.cells.len() > 1) {
        return false;
    }
    let is_phrase = |title: &Row| title.cells.as_slice().trim().contains(' ');
    let reads_as_title = titles.len() == 1 || titles.iter().any(is_phrase);
    if reads_as_title && header::is_above_values(table) {
        return false;
    }
    if first.is_set_apart {
        // The last line may be a footnote.
        return !reads_as_title || rows.iter().rev().skip(1).any(|row| row.cells.len() == 1);
    }
    let is_even = !rows.is_empty() && rows.iter().all(|row| row.cells.len() == first.cells.len());
    let is_prose = first.cells.iter().skip(1).all(|cell| cell.starts_with(' '));
    // Programs put quotes around a cell that holds a comma or a tab, but not around one with a semicolon or a pipe.
    let would_be_quoted = titles.len() == 1 && b",\t".contains(&separator);
    !is_even || is_prose || !(would_be_quoted || titles.iter().all(is_phrase))
}
