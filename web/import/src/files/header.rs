//! Whether the first row of a table names its columns. It is taken for a row only on strong evidence.

use super::cells::is_missing;
use super::rows::Row;
use super::{dates, numbers};

const YEARS: std::ops::RangeInclusive<i64> = 1800..=2200;
/// A name such as `sku1` or `pm25` has fewer digits than this.
const CODE_DIGITS: usize = 3;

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

fn most<T>(items: &[T], test: impl Fn(&T) -> bool) -> bool {
    2 * items.iter().filter(|item| test(item)).count() > items.len()
}

fn digits_in(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// Whether two texts are written alike, as addresses and codes are.
fn are_alike(one: &str, other: &str) -> bool {
    if one.contains('@') && other.contains('@') {
        return true;
    }
    if digits_in(one) == 0 || digits_in(other) == 0 {
        return false;
    }
    let stem = |text: &str| text.replace(|sign: char| sign.is_ascii_digit(), "");
    let has_small_letters = |text: &str| text.contains(char::is_lowercase);
    let has_same_form = one.len() == other.len() && has_small_letters(one) == has_small_letters(other);
    let is_short_code = !has_small_letters(one) && digits_in(one) == digits_in(other);
    stem(one) == stem(other) || has_same_form && (digits_in(one) >= CODE_DIGITS || is_short_code)
}

/// A cell of a table's first row, and the values below it.
struct Column<'a> {
    first: &'a str,
    below: Vec<&'a str>,
}

impl<'a> Column<'a> {
    fn all_of(table: &'a [Row]) -> Vec<Self> {
        let Some((first, rest)) = table.split_first() else { return Vec::new() };
        // A copy of the whole row may be a repeated header, and tells nothing.
        let rest = Vec::from_iter(rest.iter().filter(|row| row.cells != first.cells));
        let column = |(place, cell): (usize, &'a str)| {
            let below = rest.iter().filter_map(|row| row.cells.get(place)).map(str::trim);
            Self { first: cell.trim(), below: below.filter(|cell| !is_missing(cell)).collect() }
        };
        first.cells.iter().enumerate().map(column).collect()
    }

    fn is_name_above_values(&self) -> bool {
        !is_missing(self.first) && kind(self.first) == Kind::Text && most(&self.below, |cell| kind(cell) != Kind::Text)
    }

    fn evidence(&self, has_other_columns: bool) -> Evidence {
        let Self { first, below } = self;
        let lacks_digits = digits_in(first) == 0 && !below.is_empty() && below.iter().all(|cell| digits_in(cell) > 0);
        match kind(first) {
            _ if is_missing(first) => Evidence::None,
            _ if self.is_name_above_values() => Evidence::IsHeader,
            Kind::Text if most(below, |cell| are_alike(first, cell)) => Evidence::IsRow,
            Kind::Text if lacks_digits => Evidence::IsHeader,
            Kind::Text if has_other_columns && below.contains(first) => Evidence::IsRow,
            Kind::Text => Evidence::None,
            own if below.is_empty() || below.iter().any(|cell| kind(cell) == own) => Evidence::IsRow,
            _ => Evidence::IsHeader,
        }
    }
}

/// A row's numbers, if all are whole.
fn whole_numbers(row: &Row) -> Option<Vec<i64>> {
    row.cells.iter().filter(|cell| numbers::looks_numeric(cell)).map(|cell| cell.trim().parse().ok()).collect()
}

fn has_years_in_order(row: &Row) -> bool {
    whole_numbers(row).is_some_and(|numbers| {
        let is_in_order = numbers.is_sorted_by(|one, next| one < next) || numbers.is_sorted_by(|one, next| one > next);
        !numbers.is_empty() && numbers.iter().all(|number| YEARS.contains(number)) && is_in_order
    })
}

/// Whether the first row's numbers are names: pandas' 0, 1, 2, or years in order above rows that have other numbers.
fn has_numbers_as_names(table: &[Row]) -> bool {
    let Some((first, rest)) = table.split_first().filter(|(_, rest)| !rest.is_empty()) else { return false };
    let counts_up =
        |numbers: Vec<i64>| numbers.len() > 2 && numbers.into_iter().zip(0..).all(|(one, place)| one == place);
    whole_numbers(first).is_some_and(counts_up)
        || first.width() > 1 && has_years_in_order(first) && !most(rest, has_years_in_order)
}

/// Whether no cell of a row is a number, a date or a mark for a missing value.
pub fn has_only_names(row: &Row) -> bool {
    row.cells.iter().map(str::trim).all(|cell| cell.is_empty() || !is_missing(cell) && kind(cell) == Kind::Text)
}

/// Whether the first row names a column of numbers, dates or flags, which is the surest sign of a header.
pub fn is_above_values(table: &[Row]) -> bool {
    Column::all_of(table).iter().any(Column::is_name_above_values)
        || has_numbers_as_names(table) && evidence(table) == Evidence::IsHeader
}

/// `table` starts with the row in question.
pub fn evidence(table: &[Row]) -> Evidence {
    let Some((first, rest)) = table.split_first() else { return Evidence::None };
    let columns = Column::all_of(table);
    if rest.iter().all(|row| row.cells == first.cells) && columns.iter().any(|column| kind(column.first) == Kind::Text)
    {
        return Evidence::IsHeader;
    }
    let of_column = |column: &Column| column.evidence(first.width() > 1);
    let is_value = |column: &Column| !numbers::looks_numeric(column.first) && of_column(column) == Evidence::IsRow;
    if has_numbers_as_names(table) && !columns.iter().any(is_value) {
        return Evidence::IsHeader;
    }
    columns.iter().map(of_column).max().unwrap_or(Evidence::None)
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
