//! CSV and its kin: which lines are the header and the rows, and which are passed over.

use cutoff_core::scenario::{Quoting, Reading};
use cutoff_core::text::counted;
use cutoff_core::{Error, ErrorKind, limits};

use super::header::{self, Evidence};
use super::lines::{LineList, Lines};
use super::quotes::{self, Survey};
use super::rows::{Dialect, Row, Rows, SAMPLE_ROWS};
use super::sheet::Sheet;
use super::{Progress, Result};

const SEPARATORS: &[u8] = b",;\t|";
/// The separator is found from this many bytes at the start.
const SAMPLE_BYTES: usize = 64 << 10;
const HEADER_LINE: &str = "the header line (read.headerLine)";

fn separator(text: &str, reading: &Reading) -> Result<u8> {
    if let Some(given) = reading.separator {
        let usable = u8::try_from(given).ok().filter(|byte| byte.is_ascii() && !b"\"\r\n".contains(byte));
        let message = format!("{given:?} cannot separate cells. Give one ASCII character, such as a comma.");
        return usable.ok_or_else(|| Error::new(ErrorKind::Setting, "read.separator", message));
    }
    let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let lines = Vec::from_iter(start.split(['\r', '\n']).filter(|line| !line.is_empty()).take(SAMPLE_ROWS));
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(lines.join("\n").as_bytes());
    let sniffed = sniffed.map(|found| found.dialect.delimiter).ok().filter(|byte| SEPARATORS.contains(byte));
    // The library also weighs spaces and colons, and can favour a decimal comma, so its answer must fit the header.
    let fit = |&separator: &u8| {
        let quoting = reading.quoting.unwrap_or_else(|| quotes::choose(start, separator).0);
        let sample = Rows::new(start, 0, Dialect { separator, quoting }).sample();
        let header = header::first_of_table(&sample).filter(|&index| sample[index].cells.len() > 1)?;
        let (width, rows) = (sample[header].cells.len(), &sample[header..]);
        let fitting = rows.iter().filter(|row| row.width() <= width && row.cells.len() >= sample[header].width());
        Some((fitting.count(), Some(separator) == sniffed, width))
    };
    let fitting = SEPARATORS.iter().rev().filter_map(|byte| Some((fit(byte)?, *byte)));
    Ok(fitting.max_by_key(|found| found.0).map_or(b',', |found| found.1))
}

/// Finds how the text from `start` on is written, and says so wherever that is unusual or doubtful.
fn dialect(sheet: &mut Sheet, text: &str, start: usize, reading: &Reading) -> Result<Dialect> {
    let body = &text[start..];
    let separator = separator(body, reading)?;
    let (quoting, survey) = match reading.quoting {
        Some(quoting) => (quoting, Survey::of(body, separator, quoting)),
        None => quotes::choose(body, separator),
    };
    let line = |offset: usize| Lines::of(text).at(start + offset);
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
    Ok(Dialect { separator, quoting })
}

/// The lines at the top that start with `#`: the offset of the last one's text, and that of the first line after them.
fn comments(text: &str) -> Option<(usize, usize)> {
    let (mut offset, mut last) = (0, None);
    for line in text.split_inclusive(['\n', '\r']) {
        if let Some(rest) = line.strip_prefix('#') {
            // `#` and `# of items` are names of columns.
            let is_name = rest
                .starts_with(|sign: char| u8::try_from(sign).is_ok_and(|byte| SEPARATORS.contains(&byte)))
                || rest.starts_with(" of ");
            last = Some(offset + if is_name { 0 } else { line.len() - rest.trim_start_matches(['#', ' ']).len() });
        } else if !line.trim().is_empty() {
            return Some((last?, offset));
        }
        offset += line.len();
    }
    None
}

/// Where a table lies in its text.
struct Layout {
    dialect: Dialect,
    /// The offset from which rows are read.
    start: usize,
    /// The table's first line, which may be its header.
    first_line: u32,
    has_header: bool,
    /// The place of the column that a header one cell short does not name.
    unnamed: Option<usize>,
}

impl Layout {
    fn find(sheet: &mut Sheet, text: &str, reading: &Reading) -> Result<Self> {
        let comments = comments(text).filter(|_| reading.header_line.is_none());
        let mut start = comments.map_or(0, |(_, after)| after);
        let dialect = dialect(sheet, text, start, reading)?;
        let mut sample = Rows::new(text, start, dialect).sample();
        let widest = sample.iter().map(Row::width).max().ok_or_else(|| sheet.refuse(0, "The file is empty."))?;
        sheet.check(&limits::COLUMNS, widest as u64)?;

        let commented = comments.and_then(|(last, _)| Some((last, commented_header(text, last, dialect, &sample)?)));
        let first = match (reading.header_line, &commented) {
            (_, Some((last, header))) => {
                start = *last;
                sample.insert(0, header.clone());
                0
            }
            (Some(line), _) => sample.partition_point(|row| row.line < line),
            (None, None) => header::first_of_table(&sample).unwrap_or_default(),
        };
        let table = &sample[first..];
        let first_line = table.first().map_or(reading.header_line.unwrap_or_default(), |row| row.line);
        let is_quoted = text[start..].trim_start().starts_with('"');
        let has_row_names =
            reading.header_line != Some(0) && header::has_row_names(table, dialect.separator, is_quoted);
        let has_header = match reading.header_line {
            Some(line) => line > 0,
            None => commented.is_some() || has_row_names || has_header(sheet, table),
        };
        if commented.is_some() {
            sheet.ask(first_line, &format!("This comment is taken as the header. If it is not, set {HEADER_LINE}."));
        }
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
        Ok(Self { dialect, start, first_line, has_header, unnamed })
    }

    /// Writes down the choices, for the preview.
    fn tell(&self, sheet: &mut Sheet) {
        sheet.separator = Some(self.dialect.separator);
        sheet.found.separator = Some(self.dialect.separator.into());
        sheet.found.quoting = Some(self.dialect.quoting);
        sheet.found.header_line = Some(if self.has_header { self.first_line } else { 0 });
        sheet.found.row_names = self.unnamed.map(|place| place == 0);
    }
}

/// The comment at `offset` as a header, if it has as many cells as the rows and no other header follows it.
fn commented_header(text: &str, offset: usize, dialect: Dialect, sample: &[Row]) -> Option<Row> {
    let mut comment = Row::default();
    Rows::new(text, offset, dialect).next(&mut comment);
    let is_sentence = comment.cells.len() == 1 && comment.cells[0].contains(' ');
    let is_before_data = match header::evidence(sample) {
        Evidence::IsHeader => sample.len() == 1,
        Evidence::IsRow => true,
        Evidence::None => !is_sentence,
    };
    (comment.last_line < sample[0].line && comment.cells.len() == sample[0].cells.len() && is_before_data)
        .then_some(comment)
}

fn has_header(sheet: &mut Sheet, table: &[Row]) -> bool {
    let (line, evidence) = (table[0].line, header::evidence(table));
    let has_numbers = table[0].cells.iter().any(super::numbers::looks_numeric);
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

pub fn read(sheet: &mut Sheet, text: &str, reading: &Reading, progress: Progress) -> Result<()> {
    let layout = Layout::find(sheet, text, reading)?;
    layout.tell(sheet);
    let (mut rows, mut row) = (Rows::new(text, layout.start, layout.dialect), Row::default());
    let [mut above, mut empty, mut repeated, mut short, mut totals, mut frame] =
        std::array::from_fn(|_| LineList::default());
    let mut previous = Lines::of(text).at(layout.start) - 1;
    (1..=previous).for_each(|line| above.push(line));
    let (mut first, mut columns) = (Row::default(), Vec::new());
    while rows.next(&mut row) {
        (previous + 1..row.line).for_each(|line| empty.push(line));
        previous = row.last_line;
        if row.line < layout.first_line {
            above.push(row.line);
            continue;
        }
        if columns.is_empty() {
            first.clone_from(&row);
            columns = name_columns(sheet, &first, &layout)?;
            if layout.has_header {
                continue;
            }
        }
        if layout.has_header && columns.len() > 1 && row.cells == first.cells {
            repeated.push(row.line);
            continue;
        }
        if (row.cells.len() == 1 || row.line == first.last_line + 1) && row.is_frame(columns.len()) {
            frame.push(row.line);
            continue;
        }
        if row.cells.len() < columns.len() {
            short.push(row.line);
        }
        if row.is_total() {
            totals.push(row.line);
        }
        if row.cells.len() > columns.len() {
            widen(sheet, &mut columns, &row, first.cells.len())?;
        }
        for (&column, cell) in columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty()) {
            sheet.put(column, cell);
        }
        sheet.end_row(row.line)?;
        sheet.report(progress, || rows.offset() as f64 / text.len() as f64);
    }
    if columns.is_empty() {
        return Err(sheet.refuse(layout.first_line, "The header line (read.headerLine) is past the end of the file."));
    }
    columns.iter().for_each(|&column| sheet.columns[column].bare = true);
    sheet.note_lines(&above, "Passed over, as above the header.");
    sheet.note_lines(&empty, "Passed over, as empty.");
    sheet.note_lines(&repeated, "Passed over, as a repeat of the header.");
    sheet.note_lines(&frame, "Passed over, as the rule or the row count of a printed table.");
    sheet.note_lines(&short, "Fewer cells than the header has. The missing ones are null.");
    sheet.note_lines(&totals, "This may be a total of other rows. It is kept as a row.");
    Ok(())
}

/// The sheet's columns for the table's first row. An empty name is made up.
fn name_columns(sheet: &mut Sheet, first: &Row, layout: &Layout) -> Result<Vec<usize>> {
    if !layout.has_header {
        return sheet.header(std::iter::repeat_n("", first.cells.len()));
    }
    let mut names = Vec::from_iter(first.cells.iter().take(first.width()));
    if let Some(place) = layout.unnamed {
        names.insert(place.min(names.len()), "");
    }
    sheet.header(names.into_iter())
}

/// An empty cell at the end of the header becomes a column once a row has something beneath it.
fn widen(sheet: &mut Sheet, columns: &mut Vec<usize>, row: &Row, header_cells: usize) -> Result<()> {
    if row.width() > header_cells.max(columns.len()) {
        let cause = format!(
            "The row has {}, and the header has {}. Put quotes around a cell that holds the separator.",
            counted(row.width() as u64, "cell"),
            columns.len()
        );
        return Err(sheet.refuse(row.line, &cause));
    }
    while columns.len() < row.width() {
        let column = sheet.column(&format!("column_{}", columns.len() + 1), &|column, _| columns.contains(&column))?;
        columns.push(column);
    }
    Ok(())
}
