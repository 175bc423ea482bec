//! CSV and its kin: which lines are the header and the rows, and which are passed over.

use std::io::Read;

use csv::StringRecord;
use cutoff_core::scenario::Reading;
use cutoff_core::text::counted;
use cutoff_core::{Error, ErrorKind};

use super::lines::{LineList, Lines};
use super::sheet::Sheet;
use super::{Progress, Result, numbers};

const SEPARATORS: &[u8] = b",;\t|";
/// The separator and the header are found from this many rows at the start, within this many bytes.
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 64 << 10;
const MOST_TITLE_ROWS: usize = 20;
const ROWS_PER_REPORT: usize = 1 << 14;

#[derive(Clone, Default)]
struct Row {
    cells: StringRecord,
    line: u32,
    last_line: u32,
    /// Whether a quote opens a cell that runs over later lines and never closes.
    unclosed: bool,
}

impl Row {
    /// The cells up to the last that holds anything.
    fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| numbers::looks_numeric(cell)).count()
    }

    fn is_total(&self) -> bool {
        let first = self.cells.get(0).unwrap_or_default();
        ["total", "subtotal", "grand total"].iter().any(|label| first.eq_ignore_ascii_case(label))
    }
}

struct Rows<'a> {
    text: &'a [u8],
    reader: csv::Reader<std::io::Chain<&'a [u8], &'static [u8]>>,
    lines: Lines<'a>,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
        let reader = builder.from_reader(text.as_bytes().chain(&b"\n"[..]));
        Self { text: text.as_bytes(), reader, lines: Lines::of(text) }
    }

    fn offset(&self) -> usize {
        self.text.len().min(self.reader.position().byte() as usize)
    }

    /// Reads the next row that is not empty. Valid text in memory gives the reader no cause to fail.
    fn next(&mut self, row: &mut Row) -> bool {
        loop {
            let from = self.offset();
            if !self.reader.read_record(&mut row.cells).unwrap_or(false) {
                return false;
            }
            let raw = &self.text[from..self.offset()];
            let is_text = |byte: &u8| !b"\r\n".contains(byte);
            row.line = self.lines.at(from + raw.iter().position(is_text).unwrap_or(0));
            row.last_line = self.lines.at(from + raw.iter().rposition(is_text).unwrap_or(0));
            let runs_on = row.last_line > row.line || row.cells.as_slice().ends_with('\n');
            row.unclosed = runs_on && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            if row.unclosed || row.width() > 0 {
                return true;
            }
        }
    }

    fn sample(text: &'a str, separator: u8) -> Vec<Row> {
        let (mut rows, mut row) = (Self::new(text, separator), Row::default());
        std::iter::from_fn(|| rows.next(&mut row).then(|| row.clone())).take(SAMPLE_ROWS).collect()
    }
}

/// The commonest width in the later half of the sample, where there are no titles.
fn usual_width(sample: &[Row]) -> usize {
    let widths = Vec::from_iter(sample[sample.len() / 2..].iter().map(Row::width));
    let count = |width: &usize| (widths.iter().filter(|&other| other == width).count(), *width);
    widths.iter().copied().max_by_key(count).unwrap_or(0)
}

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
        let sample = Rows::sample(start, separator);
        let header = header_index(&sample).filter(|&index| sample[index].cells.len() > 1)?;
        let (width, rows) = (sample[header].cells.len(), &sample[header..]);
        let fitting = rows.iter().filter(|row| row.width() <= width && row.cells.len() >= sample[header].width());
        Some((fitting.count(), Some(separator) == sniffed, width))
    };
    Ok(SEPARATORS
        .iter()
        .rev()
        .filter_map(|byte| Some((fit(byte)?, *byte)))
        .max_by_key(|found| found.0)
        .map_or(b',', |found| found.1))
}

/// The first row, unless it and perhaps others are titles: too narrow for the table, above a row that reads as names.
fn header_index(sample: &[Row]) -> Option<usize> {
    let usual = usual_width(sample);
    let is_header = |&index: &usize| {
        let (row, titles) = (&sample[index], &sample[..index]);
        let set_apart = titles.last().is_none_or(|title| title.last_line + 1 < row.line);
        let above_data = sample.get(index + 1).is_some_and(|next| next.numbers() > row.numbers());
        set_apart
            || above_data && row.numbers() == 0
            || titles.iter().all(|title| title.width() == 1) && row.numbers() == 0
    };
    let wide = sample.iter().take(MOST_TITLE_ROWS + 1).position(|row| row.width() >= usual);
    wide.filter(is_header).or((!sample.is_empty()).then_some(0))
}

pub fn read(sheet: &mut Sheet, text: &str, reading: &Reading, progress: Progress) -> Result<()> {
    let separator = separator(text, reading)?;
    let sample = Rows::sample(text, separator);
    let Some(found) = header_index(&sample) else { return Err(sheet.refuse(0, "The file is empty.")) };
    let header_line = reading.header_line.unwrap_or(sample[found].line);
    sheet.separator = Some(separator);

    let (mut rows, mut row) = (Rows::new(text, separator), Row::default());
    let [mut titles, mut empty, mut repeated, mut short, mut totals] = std::array::from_fn(|_| LineList::default());
    let (mut header, mut columns, mut previous) = (StringRecord::new(), Vec::new(), 0);
    if header_line == 0 {
        columns = sheet.header(std::iter::repeat_n("", sample[0].cells.len()))?;
    }
    while rows.next(&mut row) {
        (previous + 1..row.line).for_each(|line| empty.push(line));
        previous = row.last_line;
        if row.unclosed {
            return Err(sheet.refuse(row.line, "A quote opens a cell here, and is never closed."));
        } else if row.line < header_line {
            titles.push(row.line);
        } else if columns.is_empty() {
            if row.numbers() == row.width() {
                sheet
                    .note("The header holds only numbers. If it is a row, set the header line (read.headerLine) to 0.");
                sheet.asks = true;
            }
            columns = sheet.header(row.cells.iter().take(row.width()))?;
            header.clone_from(&row.cells);
        } else if columns.len() > 1 && row.cells == header {
            repeated.push(row.line);
        } else {
            if row.cells.len() < columns.len() {
                short.push(row.line);
            }
            if row.is_total() {
                totals.push(row.line);
            }
            add(sheet, &columns, &row)?;
            if sheet.rows().is_multiple_of(ROWS_PER_REPORT) {
                progress(rows.offset() as f64 / text.len() as f64);
            }
        }
    }
    if columns.is_empty() {
        return Err(sheet.refuse(header_line, "The header line (read.headerLine) is past the end of the file."));
    }
    columns.iter().for_each(|&column| sheet.columns[column].bare = true);
    sheet.note_lines(&titles, "Passed over, as above the header.");
    sheet.note_lines(&empty, "Passed over, as empty.");
    sheet.note_lines(&repeated, "Passed over, as a repeat of the header.");
    sheet.note_lines(&short, "Fewer cells than the header has. The missing ones are null.");
    sheet.note_lines(&totals, "This may be a total of other rows. It is kept as a row.");
    Ok(())
}

fn add(sheet: &mut Sheet, columns: &[usize], row: &Row) -> Result<()> {
    if row.cells.len() > columns.len() && row.width() > columns.len() {
        let cause = format!(
            "The row has {}, and the header has {}. Put quotes around a cell that holds the separator.",
            counted(row.width() as u64, "cell"),
            columns.len()
        );
        return Err(sheet.refuse(row.line, &cause));
    }
    for (&column, cell) in columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty()) {
        sheet.put(column, cell);
    }
    sheet.end_row(row.line)
}
