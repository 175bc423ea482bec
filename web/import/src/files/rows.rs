//! The rows of a delimited text, each with its lines.

use csv::StringRecord;
use cutoff_core::scenario::Quoting;

use super::lines::Lines;

/// The separator and the header are found from this many rows at the start.
pub const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    pub quoting: Quoting,
}

#[derive(Clone, Default)]
pub struct Row {
    pub cells: StringRecord,
    pub line: u32,
    pub last_line: u32,
}

impl Row {
    /// The cells up to the last that holds anything.
    pub fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    /// Whether it is part of how psql or Markdown draws a table: the rule under the header, or `(2 rows)` at the end.
    pub fn is_frame(&self, columns: usize) -> bool {
        let line = self.cells.as_slice().trim();
        let is_rule = columns > 1 && line.contains("---") && line.chars().all(|sign| "-+: ".contains(sign));
        let count = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(" rows)").or(rest.strip_suffix(" row)")));
        is_rule || self.cells.len() == 1 && count.is_some_and(|count| count.parse::<u64>().is_ok())
    }

    pub fn is_total(&self) -> bool {
        let first = self.cells.get(0).unwrap_or_default();
        ["total", "subtotal", "grand total"].iter().any(|label| first.eq_ignore_ascii_case(label))
    }
}

pub struct Rows<'a> {
    text: &'a [u8],
    start: usize,
    reader: csv::Reader<&'a [u8]>,
    lines: Lines<'a>,
}

impl<'a> Rows<'a> {
    /// The rows from the offset `start` on.
    pub fn new(text: &'a str, start: usize, Dialect { separator, quoting }: Dialect) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
        builder.quoting(quoting != Quoting::None).escape((quoting == Quoting::Backslash).then_some(b'\\'));
        let reader = builder.from_reader(&text.as_bytes()[start..]);
        Self { text: text.as_bytes(), start, reader, lines: Lines::of(text) }
    }

    pub fn offset(&self) -> usize {
        self.start + self.reader.position().byte() as usize
    }

    /// Reads the next row that is not empty. Valid text in memory gives the reader no cause to fail.
    pub fn next(&mut self, row: &mut Row) -> bool {
        loop {
            let from = self.offset();
            if !self.reader.read_record(&mut row.cells).unwrap_or(false) {
                return false;
            }
            let raw = &self.text[from..self.offset()];
            let is_text = |byte: &u8| !b"\r\n".contains(byte);
            row.line = self.lines.at(from + raw.iter().position(is_text).unwrap_or(0));
            row.last_line = self.lines.at(from + raw.iter().rposition(is_text).unwrap_or(0));
            if !row.cells.as_slice().trim_start().is_empty() {
                return true;
            }
        }
    }

    pub fn sample(mut self) -> Vec<Row> {
        let mut row = Row::default();
        std::iter::from_fn(|| self.next(&mut row).then(|| row.clone())).take(SAMPLE_ROWS).collect()
    }
}
