//! Lines that start with `#`. One may be a comment, a header, or a row with a value such as `#1` or `#ff0000`.

use super::cells::is_missing;
use super::header::{self, Evidence};
use super::rows::{Dialect, Row, Rows};
use super::separator::SEPARATORS;

/// The lines at the top of a text that start with `#`.
#[derive(Default)]
pub struct Preamble {
    /// The offset of each.
    lines: Vec<usize>,
    /// The offset of the first line after them.
    pub end: usize,
}

impl Preamble {
    /// A text that has no other lines has no preamble.
    pub fn of(text: &str) -> Self {
        let (mut lines, mut end) = (Vec::new(), 0);
        for line in text.split_inclusive(['\n', '\r']) {
            if line.starts_with('#') {
                lines.push(end);
            } else if !line.trim().is_empty() {
                return if lines.is_empty() { Self::default() } else { Self { lines, end } };
            }
            end += line.len();
        }
        Self::default()
    }

    /// Gives up the last lines if they are rows of the table. `below` is a sample of what follows the preamble.
    pub fn release_rows(&mut self, text: &str, dialect: Dialect, below: &[Row]) {
        let Some(next) = below.first().filter(|_| !header::is_above_values(below)) else { return };
        let could_be_row = |row: &Row| starts_with_value(row) && row.cells.len() == next.cells.len();
        let Some(&start) = self.lines.first() else { return };
        let lines = Vec::from_iter(Rows::new(&text[..self.end], start, dialect).all());
        let count = lines.iter().rev().take(self.lines.len()).take_while(|row| could_be_row(row)).count();
        // One such line may be the header, but several cannot.
        let is_row = |last: &Row| header::evidence(&[std::slice::from_ref(last), below].concat()) == Evidence::IsRow;
        if count > 1 || count == 1 && lines.last().is_some_and(is_row) {
            let kept = self.lines.len() - count;
            self.end = self.lines[kept];
            self.lines.truncate(kept);
        }
    }

    /// The last line and the offset of its names, if it has as many cells as the rows and no other header follows it.
    pub fn header(&self, text: &str, dialect: Dialect, below: &[Row]) -> Option<(usize, Row)> {
        let (&last, next) = (self.lines.last()?, below.first()?);
        let offset = last + length_of_mark(&text[last..]);
        let comment = Rows::new(text, offset, dialect).all().next()?;
        let is_sentence = comment.cells.len() == 1 && comment.cells[0].contains(' ');
        let is_before_data = match header::evidence(below) {
            Evidence::IsHeader => below.len() == 1 && !is_sentence,
            Evidence::IsRow => true,
            Evidence::None => !is_sentence,
        };
        (comment.last_line < next.line && comment.cells.len() == next.cells.len() && is_before_data)
            .then_some((offset, comment))
    }
}

/// How much of a line comes before its names. `#` and `# of items` are names themselves.
fn length_of_mark(line: &str) -> usize {
    let is_name = line.starts_with("# of ") || line.as_bytes().get(1).is_some_and(|byte| SEPARATORS.contains(byte));
    if is_name { 0 } else { line.len() - line.trim_start_matches(['#', ' ']).len() }
}

/// Whether the `#` is part of a one-word value: a rank, a colour, a tag or a spreadsheet's `#N/A`.
pub fn starts_with_value(row: &Row) -> bool {
    let is_word = |word: &str| word.chars().all(|sign| sign.is_alphanumeric() || "-_".contains(sign));
    let first = row.cells.get(0).unwrap_or_default().trim_end();
    row.starts_with_hash && (first.strip_prefix('#').is_some_and(is_word) || is_missing(first))
}

/// Whether a space follows the `#`, as in a comment that a person wrote.
pub fn reads_as_comment(row: &Row) -> bool {
    row.starts_with_hash && row.cells.get(0).is_some_and(|first| first.starts_with("# "))
}
