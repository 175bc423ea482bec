//! Where a table lies in a delimited text, and how it is written. Each doubtful choice gets a note that names its setting.

use cutoff_base::file::{Quoting, Reading};
use cutoff_base::limits;

use super::blocks::Block;
use super::comments::{self, Preamble};
use super::header::{self, Evidence};
use super::printed::Footer;
use super::quotes::{self, Survey};
use super::rows::{Dialect, Row, Rows, SAMPLE_ROWS};
use super::separator::{self, Separator};
use super::sheet::Sheet;
use super::{Result, titles};

const HEADER_LINE: &str = "the header line (read.headerLine)";

pub struct Layout {
    pub dialect: Dialect,
    /// The offset from which rows are read.
    pub start: usize,
    /// The table's first line, which may be its header.
    pub first_line: u32,
    pub has_header: bool,
    /// The place of the column that a header one cell short does not name.
    pub unnamed: Option<usize>,
    /// Whether rows start with values such as `#1`.
    pub has_hash_values: bool,
    pub footer: Option<Footer>,
    /// Whether more rows could change nothing but the quoting and the footer.
    pub is_settled: bool,
}

impl Layout {
    pub fn find(sheet: &mut Sheet, text: &str, reading: &Reading) -> Result<Self> {
        let footer = Footer::of(Block::at_top(text));
        let text = &text[..footer.map_or(text.len(), |footer| footer.offset)];
        let mut preamble = if reading.header_line.is_none() { Preamble::of(text) } else { Preamble::default() };
        let dialect = dialect(sheet, text, preamble.end, reading)?;
        let sample_from = |start| Rows::new(text, start, dialect).sample(reading.header_line);
        preamble.release_rows(text, dialect, &sample_from(preamble.end));
        let (mut start, mut table) = (preamble.end, sample_from(preamble.end));
        if table.is_empty() && reading.header_line.is_none_or(|line| line <= 1) {
            return Err(sheet.refuse(0, "The file is empty."));
        }
        sheet.check(&limits::COLUMNS, table.iter().map(Row::width).max().unwrap_or(0) as u64)?;

        // A single column's separator is one that splits none of its rows.
        let is_settled = table.len() == SAMPLE_ROWS && sheet.found.separator.is_some();

        let commented = preamble.header(text, dialect, &table);
        let is_commented = commented.is_some();
        if let Some((offset, header)) = commented {
            sheet.ask(header.line, &format!("This comment is taken as the header. If it is not, set {HEADER_LINE}."));
            start = offset;
            table.insert(0, header);
        } else if reading.header_line.is_none() {
            pass_over_titles(sheet, &mut table);
        }
        let first_line = table.first().map_or(reading.header_line.unwrap_or_default(), |row| row.line);
        let is_quoted = text[start..].trim_start().starts_with('"');
        let has_row_names =
            reading.header_line != Some(0) && header::has_row_names(&table, dialect.separator, is_quoted);
        let has_header = match reading.header_line {
            Some(line) => line > 0,
            None => is_commented || has_row_names || has_header(sheet, &table),
        };
        if has_row_names && reading.row_names.is_none() {
            sheet.ask(
                first_line,
                "The header is one cell short, so the first column is taken as row names. See read.rowNames.",
            );
        }
        let unnamed = match reading.row_names.or(has_row_names.then_some(true)) {
            Some(true) => Some(0),
            Some(false) => table.first().map(|header| header.cells.len()),
            None => None,
        };
        let is_full = |row: &Row| table.first().is_some_and(|first| row.cells.len() == first.cells.len());
        let has_hash_values =
            table.iter().skip(usize::from(has_header)).any(|row| is_full(row) && comments::starts_with_value(row));
        sheet.found.header_line = Some(if has_header { first_line } else { 0 });
        sheet.found.row_names = unnamed.map(|place| place == 0);
        Ok(Self { dialect, start, first_line, has_header, unnamed, has_hash_values, footer, is_settled })
    }
}

/// Finds how the text from `start` on is written.
fn dialect(sheet: &mut Sheet, text: &str, start: usize, reading: &Reading) -> Result<Dialect> {
    let separator = match separator::find(&text[start..], reading)? {
        Separator::Between(separator) => {
            sheet.found.separator = Some(separator.into());
            separator
        }
        Separator::Unused(separator) => {
            sheet.found.separator = None;
            if separator::could_split(&text[start..], reading) {
                let told = "This is read as one column, since its first line has no separator.";
                sheet.ask(0, &format!("{told} If it has several, set read.separator or {HEADER_LINE}."));
            }
            separator
        }
    };
    let quoting = quoting(sheet, Block::at_top(text), start, separator, reading)?;
    sheet.separator = Some(separator);
    sheet.found.quoting = Some(quoting);
    Ok(Dialect { separator, quoting })
}

/// Finds how the text from `start` on is quoted, and says so wherever that is unusual or doubtful.
pub fn quoting(sheet: &mut Sheet, block: Block, start: usize, separator: u8, reading: &Reading) -> Result<Quoting> {
    let body = &block.text[start..];
    let (quoting, survey) = match reading.quoting {
        Some(quoting) => (quoting, Survey::of(body, separator, quoting)),
        None => quotes::choose(body, separator),
    };
    let line = |offset: usize| block.lines().at(start + offset);
    if let Some(offset) = survey.unclosed {
        let cause = "A quote opens a cell here, and is never closed. If quotes are text, set read.quoting to none.";
        return Err(sheet.refuse(line(offset), cause));
    }
    if let Some(offset) = survey.trailed {
        sheet.ask(line(offset), "Text follows a closing quote, and the cell loses its quotes. See read.quoting.");
    }
    match (reading.quoting, quoting, survey.swallowing) {
        (None, Quoting::Backslash, _) => sheet.ask(0, "A backslash escapes a quote within a cell. See read.quoting."),
        (None, Quoting::None, _) => sheet.ask(0, "Quotes are kept as text, since they do not enclose cells. See read.quoting."),
        (None, _, Some(offset)) => sheet.ask(
            line(offset),
            "A quoted cell runs over lines that look like rows, and is read as one cell. If they are rows, set read.quoting to none.",
        ),
        _ => {}
    }
    Ok(quoting)
}

fn pass_over_titles(sheet: &mut Sheet, sample: &mut Vec<Row>) {
    let titles = Vec::from_iter(sample.drain(..titles::count(sample)));
    let is_sure = sample.first().is_some_and(|first| first.is_set_apart) && titles.iter().all(|row| row.width() == 1);
    if let Some(title) = titles.first().filter(|_| !is_sure) {
        let line = title.line;
        sheet.ask(line, &format!("This is taken as a title. If it is the header, set {HEADER_LINE} to {line}."));
    }
}

fn has_header(sheet: &mut Sheet, table: &[Row]) -> bool {
    let Some(first) = table.first() else { return true };
    let (line, evidence) = (first.line, header::evidence(table));
    let has_numbers = first.cells.iter().any(super::numbers::looks_numeric);
    match evidence {
        Evidence::IsRow => sheet.ask(
            line,
            &format!("This looks like the rows below it, so there is no header and the columns are numbered. If it is the header, set {HEADER_LINE} to {line}."),
        ),
        Evidence::IsHeader if !has_numbers => {}
        _ => sheet.ask(line, &format!("This is taken as the header. If it is a row, set {HEADER_LINE} to 0.")),
    }
    evidence != Evidence::IsRow
}
