//! The rows of a delimited text, each with its lines.

use csv::StringRecord;
use cutoff_base::file::Quoting;

use super::blocks::Block;
use super::lines::Lines;
use super::{comments, printed};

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
    /// Whether an empty line lies above it.
    pub is_set_apart: bool,
    /// Whether it holds nothing but quotes, as pandas writes a null in a single column.
    pub is_blank: bool,
    /// Whether its line starts with `#`, outside any quotes.
    pub starts_with_hash: bool,
}

impl Row {
    /// The cells up to the last that holds anything.
    pub fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }
}

/// The commonest of the later half of some rows' widths, where there are no titles.
pub fn usual_width(widths: impl Iterator<Item = usize>) -> usize {
    let widths = Vec::from_iter(widths);
    let later = &widths[widths.len() / 2..];
    let count = |width: &usize| (later.iter().filter(|&other| other == width).count(), *width);
    later.iter().copied().max_by_key(count).unwrap_or(0)
}

/// The first byte nearly always tells, which spares decoding a character.
fn is_blank(text: &str) -> bool {
    !text.as_bytes().first().is_some_and(u8::is_ascii_graphic) && text.trim_start().is_empty()
}

pub struct Rows<'a> {
    text: &'a [u8],
    start: usize,
    reader: csv::Reader<&'a [u8]>,
    lines: Lines<'a>,
    /// The last line of the row that was returned last.
    previous_line: Option<u32>,
}

impl<'a> Rows<'a> {
    /// The rows from the offset `start` on.
    pub fn new(text: &'a str, start: usize, dialect: Dialect) -> Self {
        Self::of(Block::at_top(text), start, dialect)
    }

    pub fn of(block: Block<'a>, start: usize, Dialect { separator, quoting }: Dialect) -> Self {
        let text = block.text.as_bytes();
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
        builder.quoting(quoting != Quoting::None).escape((quoting == Quoting::Backslash).then_some(b'\\'));
        Self { text, start, reader: builder.from_reader(&text[start..]), lines: block.lines(), previous_line: None }
    }

    pub fn share_read(&self) -> f64 {
        self.offset() as f64 / self.text.len() as f64
    }

    fn offset(&self) -> usize {
        self.start + self.reader.position().byte() as usize
    }

    /// Reads the next row that has more than separators and spaces. Valid text in memory gives the reader no cause to fail.
    pub fn next(&mut self, row: &mut Row) -> bool {
        loop {
            let from = self.offset();
            if !self.reader.read_record(&mut row.cells).unwrap_or(false) {
                return false;
            }
            let raw = &self.text[from..self.offset()];
            let is_text = |byte: &u8| !b"\r\n".contains(byte);
            let first = raw.iter().position(is_text).unwrap_or(0);
            row.line = self.lines.at(from + first);
            let last = raw.iter().rposition(is_text).unwrap_or(0);
            // Only a row that has lost quotes can have several lines.
            let is_bare = row.cells.as_slice().len() + row.cells.len() + first == last + 2;
            row.last_line = if is_bare { self.lines.skip_to(from + last + 1) } else { self.lines.at(from + last) };
            row.starts_with_hash = raw.get(first) == Some(&b'#');
            row.is_blank = is_blank(row.cells.as_slice());
            if !row.is_blank || raw.contains(&b'"') {
                row.is_set_apart = self.previous_line.replace(row.last_line).is_some_and(|line| line + 1 < row.line);
                return true;
            }
        }
    }

    /// The remaining rows. Each is a new allocation, so a whole table is read with [`Self::next`].
    pub fn all(&mut self) -> impl Iterator<Item = Row> {
        std::iter::from_fn(|| {
            let mut row = Row::default();
            self.next(&mut row).then_some(row)
        })
    }

    /// The first rows, from the header line on if that is given. Blank rows, rules and comments say nothing of the
    /// table's shape, and are left out.
    pub fn sample(mut self, header_line: Option<u32>) -> Vec<Row> {
        let mut rows = self.all().filter(|row| row.line >= header_line.unwrap_or(0));
        // A first row of nulls is a row, but a line of empty quotes cannot name the columns.
        let can_start = |row: &Row| header_line == Some(0) || !row.is_blank && !printed::is_top_border(row);
        let Some(first) = rows.find(can_start) else { return Vec::new() };
        let rest = Vec::from_iter(rows.filter(|row| !row.is_blank && !printed::is_drawn(row)).take(SAMPLE_ROWS - 1));
        let unmarked = [&first].into_iter().chain(&rest).filter(|row| !row.starts_with_hash);
        let usual = usual_width(unmarked.map(|row| row.cells.len()));
        // Where only a title is unmarked, the marked lines may be the table itself.
        let is_comment = |row: &Row| {
            row.starts_with_hash && row.cells.len() != usual && (usual > 1 || comments::reads_as_comment(row))
        };
        [first].into_iter().chain(rest.into_iter().filter(|row| !is_comment(row))).collect()
    }
}
