//! Which character separates the cells of a delimited text, if any does.

use cutoff_base::file::Reading;
use cutoff_base::{Error, ErrorKind};

use super::rows::{Dialect, Row, Rows};
use super::{Result, comments, header, numbers, quotes, titles};

pub const SEPARATORS: [u8; 4] = *b",;\t|";
/// The separator is found from this many bytes at the start.
const SAMPLE_BYTES: usize = 64 << 10;
/// ASCII's unit separator, which stands in for none.
const NO_SEPARATOR: u8 = 0x1f;

pub enum Separator {
    Between(u8),
    /// The text is one column. It is read with this separator, which splits none of its rows.
    Unused(u8),
}

pub fn find(text: &str, reading: &Reading) -> Result<Separator> {
    if let Some(given) = reading.separator {
        let usable = u8::try_from(given).ok().filter(|byte| byte.is_ascii() && !b"\"\r\n".contains(byte));
        let message = format!("{given:?} cannot separate cells. Give one ASCII character, such as a comma.");
        return usable.map(Separator::Between).ok_or_else(|| Error::new(ErrorKind::Setting, "read.separator", message));
    }
    let start = start_of(text);
    let fit = |separator: u8| {
        let table = table_with(start, separator, reading)?;
        let header = table.first()?;
        let fitting = table.iter().filter(|row| row.cells.len() > 1 && row.width() <= header.cells.len());
        let full = fitting.clone().filter(|row| row.cells.len() >= header.width());
        // Another separator must earn a tie from the comma, as the semicolon does in `1,5;2,5`.
        let is_clean = separator != b',' && cuts_cleanly(&table, separator);
        Some(((fitting.count(), full.count(), is_clean && separator == b'\t', is_clean), separator))
    };
    Ok(match SEPARATORS.into_iter().rev().filter_map(fit).max_by_key(|(fit, _)| *fit) {
        Some((_, separator)) => Separator::Between(separator),
        None => Separator::Unused(unused(text, reading)),
    })
}

/// Whether a separator leaves no cell that looks cut in the wrong place. A comma within a number or before a space is text.
fn cuts_cleanly(table: &[Row], separator: u8) -> bool {
    let is_clean = |cell: &str| match separator {
        // Cells hardly ever hold a tab, so only one that is quoted or that pads another separator is doubted.
        b'\t' => !cell.contains('"') && !cell.ends_with([',', ';', '|']),
        _ => numbers::looks_numeric(cell) || !cell.replace(", ", "").contains([',', ';', '\t']),
    };
    table.iter().flat_map(|row| &row.cells).all(is_clean)
}

/// Whether some separator would split one of the first rows of a text that is read as one column.
pub fn could_split(text: &str, reading: &Reading) -> bool {
    SEPARATORS.into_iter().any(|separator| splits(start_of(text), separator, reading))
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

fn rows_with<'a>(text: &'a str, separator: u8, reading: &Reading) -> Rows<'a> {
    let quoting = reading.quoting.unwrap_or_else(|| quotes::choose(text, separator).0);
    Rows::new(text, 0, Dialect { separator, quoting })
}

/// The table's first rows, header and all, if this separator gives it several columns.
fn table_with(text: &str, separator: u8, reading: &Reading) -> Option<Vec<Row>> {
    let mut above = rows_with(text, separator, reading).sample(reading.header_line);
    let table = above.split_off(if reading.header_line.is_some() { 0 } else { titles::count(&above) });
    let has_columns = match table.first()?.cells.len() {
        1 => text.starts_with('"') && header::has_row_names(&table, separator, true),
        _ => !titles::may_be_one_column(&above, &table, separator),
    };
    has_columns.then_some(table)
}

fn splits(text: &str, separator: u8, reading: &Reading) -> bool {
    if !text.as_bytes().contains(&separator) {
        return false;
    }
    let (mut rows, mut row) = (rows_with(text, separator, reading), Row::default());
    while rows.next(&mut row) {
        let is_in_table = reading.header_line.is_none_or(|line| row.line >= line);
        if is_in_table && row.width() > 1 && !comments::reads_as_comment(&row) {
            return true;
        }
    }
    false
}

/// A comma where that splits nothing, since the comma of a quoted `"1,5"` is then no more a decimal mark than in any CSV.
fn unused(text: &str, reading: &Reading) -> u8 {
    if splits(text, b',', reading) { NO_SEPARATOR } else { b',' }
}
