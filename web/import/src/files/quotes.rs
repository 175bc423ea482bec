//! Which way of quoting a delimited text has.
//!
//! The CSV reader takes any text without complaint, and a wrong guess would merge or split rows. So each way is first
//! tried on the whole text's quotes alone.

use std::ops::Range;

use cutoff_base::file::Quoting;

/// What the quotes of a text come to under one way of quoting. Places are offsets.
#[derive(Default)]
pub struct Survey {
    /// The first quote that opens a cell and never closes.
    pub unclosed: Option<usize>,
    /// The first quoted cell that has text after its closing quote.
    pub trailed: Option<usize>,
    /// The first quoted cell whose lines would each be a row of the same width if quotes were text.
    pub swallowing: Option<usize>,
    /// Quotes within cells that are not quoted, such as inch marks.
    strays: usize,
}

impl Survey {
    pub fn of(text: &str, separator: u8, quoting: Quoting) -> Self {
        let first_line = text.split('\n').find(|line| !line.is_empty()).unwrap_or_default();
        Self::below(first_line, text, separator, quoting)
    }

    /// The same for rows from the middle of a file. Without its first line, more cells may seem to swallow rows.
    pub fn of_later(text: &str, separator: u8, quoting: Quoting) -> Self {
        Self::below("", text, separator, quoting)
    }

    fn below(first_line: &str, text: &str, separator: u8, quoting: Quoting) -> Self {
        let (bytes, mut survey) = (text.as_bytes(), Self::default());
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| [separator, b'\n', b'\r'].contains(&byte));
        let mut from = if quoting == Quoting::None { bytes.len() } else { 0 };
        while let Some(open) = memchr::memchr(b'"', &bytes[from..]).map(|found| from + found) {
            from = open + 1;
            if !is_edge(bytes[..open].last()) {
                survey.strays += 1;
                continue;
            }
            let Some(close) = closing_quote(bytes, from, quoting) else {
                survey.unclosed = Some(open);
                break;
            };
            from = close + 1;
            if !is_edge(bytes[from..].iter().find(|&&byte| byte != b' ')) {
                survey.trailed.get_or_insert(open);
            }
            if survey.swallowing.is_none() && spans_rows(bytes, open..close, separator, first_line) {
                survey.swallowing = Some(open);
            }
        }
        survey
    }

    /// Whether nothing speaks for another way of quoting, or calls for a note.
    pub fn is_plain(&self) -> bool {
        self.is_well_formed() && self.swallowing.is_none() && self.strays == 0
    }

    fn is_well_formed(&self) -> bool {
        self.unclosed.is_none() && self.trailed.is_none()
    }
}

fn closing_quote(bytes: &[u8], mut from: usize, quoting: Quoting) -> Option<usize> {
    let escape = if quoting == Quoting::Backslash { b'\\' } else { b'"' };
    loop {
        let found = from + memchr::memchr2(b'"', escape, bytes.get(from..)?)?;
        if bytes[found] == b'"' && bytes.get(found + 1) != Some(&b'"') {
            return Some(found);
        }
        from = found + 2;
    }
}

/// Whether a cell's lines are several, and each is as wide as a whole row above them.
fn spans_rows(bytes: &[u8], Range { start: open, end: close }: Range<usize>, separator: u8, first_line: &str) -> bool {
    if memchr::memchr(b'\n', &bytes[open..close]).is_none() {
        return false;
    }
    let start = memchr::memrchr(b'\n', &bytes[..open]).map_or(0, |end| end + 1);
    let end = memchr::memchr(b'\n', &bytes[close..]).map_or(bytes.len(), |end| close + end);
    let mut counts =
        bytes[start..end].split(|&byte| byte == b'\n').map(|line| memchr::memchr_iter(separator, line).count());
    let above = bytes[..start].rsplit(|&byte| byte == b'\n').find(|line| !line.is_empty());
    let samples = above.into_iter().flat_map(|above| [first_line.as_bytes(), above]);
    let least = samples.map(|line| memchr::memchr_iter(separator, line).count()).max().unwrap_or(0).max(1);
    counts.next().is_some_and(|first| first >= least && counts.all(|count| count == first))
}

/// Whether every line that holds anything has as many separators as the first.
fn is_even(text: &str, separator: u8) -> bool {
    let lines = text.lines().filter(|line| !line.is_empty());
    let mut counts = lines.map(|line| memchr::memchr_iter(separator, line.as_bytes()).count());
    counts.next().is_some_and(|first| counts.all(|count| count == first))
}

/// Doubled quotes, unless another way fits the text better.
pub fn choose(text: &str, separator: u8) -> (Quoting, Survey) {
    let doubled = Survey::of(text, separator, Quoting::Doubled);
    let is_doubtful = !doubled.is_well_formed() || doubled.strays > 0;
    if is_doubtful && text.contains("\\\"") {
        let escaped = Survey::of(text, separator, Quoting::Backslash);
        if escaped.is_well_formed() && (!doubled.is_well_formed() || escaped.strays < doubled.strays) {
            return (Quoting::Backslash, escaped);
        }
    }
    // Most programs that write tabs quote nothing. With other separators, an unclosed quote is a fault to report.
    let is_plain = match separator {
        b'\t' => !doubled.is_well_formed() || doubled.swallowing.is_some(),
        _ => doubled.trailed.is_some() && is_even(text, separator),
    };
    if is_plain { (Quoting::None, Survey::default()) } else { (Quoting::Doubled, doubled) }
}
