//! Which of the first rows of a delimited text names its columns, if any does.

use super::cells::is_missing;
use super::rows::Row;
use super::{dates, numbers};

const MOST_TITLE_ROWS: usize = 20;
const YEARS: std::ops::RangeInclusive<i64> = 1800..=2200;

fn numbers_in(row: &Row) -> usize {
    row.cells.iter().filter(|cell| numbers::looks_numeric(cell)).count()
}

/// The commonest width in the later half of the sample, where there are no titles.
fn usual_width(sample: &[Row]) -> usize {
    let widths = Vec::from_iter(sample[sample.len() / 2..].iter().map(Row::width));
    let count = |width: &usize| (widths.iter().filter(|&other| other == width).count(), *width);
    widths.iter().copied().max_by_key(count).unwrap_or(0)
}

/// The first row, unless it and perhaps others are titles: too narrow for the table, above a row that reads as names.
pub fn first_of_table(sample: &[Row]) -> Option<usize> {
    let usual = usual_width(sample);
    let is_header = |&index: &usize| {
        let (row, titles) = (&sample[index], &sample[..index]);
        let set_apart = titles.last().is_none_or(|title| title.last_line + 1 < row.line);
        let above_data = sample.get(index + 1).is_some_and(|next| numbers_in(next) > numbers_in(row));
        let under_captions = titles.iter().all(|title| title.width() == 1);
        set_apart || (above_data || under_captions) && numbers_in(row) == 0
    };
    let wide = sample.iter().take(MOST_TITLE_ROWS + 1).position(|row| row.width() >= usual);
    wide.filter(is_header).or((!sample.is_empty()).then_some(0))
}

/// What the rows below say of a table's first row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It is text above text.
    None,
    IsRow,
    /// One column that says so outweighs all others.
    IsHeader,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Date,
    Flag,
    Text,
}

fn kind(cell: &str) -> Kind {
    match cell {
        _ if numbers::looks_numeric(cell) || numbers::amount(cell).is_some() => Kind::Number,
        _ if dates::is_date(cell) => Kind::Date,
        _ if cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false") => Kind::Flag,
        _ => Kind::Text,
    }
}

fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year| YEARS.contains(&year))
}

/// Whether two texts are written alike, as codes and addresses are.
fn are_alike(one: &str, other: &str) -> bool {
    let has_digit = |text: &str| text.contains(|sign: char| sign.is_ascii_digit());
    one.contains('@') && other.contains('@') || has_digit(one) && has_digit(other) && one.len() == other.len()
}

fn evidence_of_column(first: &str, below: &[&str], has_other_columns: bool) -> Evidence {
    let own = kind(first);
    let most_are = |test: &dyn Fn(&str) -> bool| 2 * below.iter().filter(|cell| test(cell)).count() > below.len();
    match own {
        _ if is_missing(first) => Evidence::None,
        Kind::Text if most_are(&|cell| kind(cell) != Kind::Text) => Evidence::IsHeader,
        Kind::Text if has_other_columns && below.contains(&first) => Evidence::IsRow,
        Kind::Text if most_are(&|cell| are_alike(first, cell)) => Evidence::IsRow,
        Kind::Text => Evidence::None,
        _ if below.is_empty() => Evidence::IsRow,
        _ if is_year(first) && !below.iter().any(|cell| cell.len() == 4 && cell.parse::<u16>().is_ok()) => {
            Evidence::IsHeader
        }
        _ if below.iter().any(|cell| kind(cell) == own) => Evidence::IsRow,
        _ => Evidence::IsHeader,
    }
}

/// Whether a row's numbers count up as column names do: 2019, 2020, or pandas' 0, 1, 2.
fn counts_up(row: &Row) -> bool {
    let numbers = Vec::from_iter(row.cells.iter().filter_map(|cell| cell.trim().parse::<i64>().ok()));
    let starts_as_names =
        matches!(numbers[..], [0, _, _, ..]) || matches!(numbers[..], [year, _, ..] if YEARS.contains(&year));
    starts_as_names
        && numbers.len() == numbers_in(row)
        && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

/// `table` starts with the row in question.
pub fn evidence(table: &[Row]) -> Evidence {
    let Some((first, rest)) = table.split_first() else { return Evidence::None };
    if counts_up(first) && !rest.is_empty() {
        return Evidence::IsHeader;
    }
    // A copy of the whole row may be a repeated header, and tells nothing.
    let rest = Vec::from_iter(rest.iter().filter(|row| row.cells != first.cells));
    let of_column = |(place, cell): (usize, &str)| {
        let below = rest.iter().filter_map(|row| row.cells.get(place)).map(str::trim).filter(|cell| !is_missing(cell));
        evidence_of_column(cell.trim(), &Vec::from_iter(below), first.width() > 1)
    };
    let has_names_only = rest.is_empty() && first.cells.iter().any(|cell| kind(cell.trim()) == Kind::Text);
    let found = first.cells.iter().enumerate().map(of_column).max().unwrap_or(Evidence::None);
    if has_names_only { Evidence::IsHeader } else { found }
}

/// Whether the header lacks a cell for the first column, as R's `write.table` leaves it. With commas, rows that are all
/// too wide may instead have one within a cell, so there it takes R's quotes or its numbering.
pub fn has_row_names(table: &[Row], separator: u8, is_quoted: bool) -> bool {
    let Some((header, rows)) = table.split_first().filter(|(_, rows)| !rows.is_empty()) else { return false };
    let is_one_short = rows.iter().all(|row| row.cells.len() == header.cells.len() + 1)
        && rows.iter().any(|row| row.width() > header.cells.len());
    let is_numbered = rows.len() > 1 && rows.iter().zip(1..).all(|(row, number)| row.cells[0].parse() == Ok(number));
    let ends_in_digits = |row: &Row| row.cells.iter().next_back().is_some_and(|cell| cell.parse::<u64>().is_ok());
    is_one_short && (is_quoted || separator != b',' || is_numbered && !rows.iter().all(ends_in_digits))
}
