//! Line numbers, as an editor shows them.

use cutoff_base::text::grouped;

/// Finds the lines of offsets that never decrease.
pub struct Lines<'a> {
    bytes: &'a [u8],
    /// A line feed, or a carriage return in a text that has none.
    end: u8,
    line: u32,
    /// An offset in that line.
    offset: usize,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self::below(0, text)
    }

    /// The lines of a text that has so many above it in its file.
    pub fn below(lines_above: u32, text: &'a str) -> Self {
        let (bytes, end) = (text.as_bytes(), if text.contains('\n') { b'\n' } else { b'\r' });
        Self { bytes, end, line: lines_above + 1, offset: 0 }
    }

    #[inline(always)]
    pub fn at(&mut self, offset: usize) -> u32 {
        let passed = self.bytes.get(self.offset..offset).unwrap_or_default();
        // Nearly always, just the end of the last row's line has been passed.
        self.line += match passed {
            [] => 0,
            [byte] => u32::from(*byte == self.end),
            [b'\r', b'\n'] => 1,
            _ => count(self.end, passed),
        };
        self.skip_to(offset)
    }

    /// The same, for an offset that is known to lie in the line of the last.
    #[inline]
    pub fn skip_to(&mut self, offset: usize) -> u32 {
        self.offset = offset.max(self.offset);
        self.line
    }
}

/// It is seldom needed, so it stays out of the loop over rows.
#[inline(never)]
fn count(byte: u8, bytes: &[u8]) -> u32 {
    memchr::memchr_iter(byte, bytes).count() as u32
}

/// Some lines of a file, of which a note names the first few.
#[derive(Default)]
pub struct LineList {
    first: Vec<u32>,
    count: u64,
}

impl LineList {
    const NAMED: usize = 8;

    pub fn push(&mut self, line: u32) {
        self.count += 1;
        if self.first.len() < Self::NAMED {
            self.first.push(line);
        }
    }

    /// `line 4`, or `lines 1, 2 and 30 more`.
    pub fn text(&self) -> Option<String> {
        let named = Vec::from_iter(self.first.iter().map(u32::to_string)).join(", ");
        match self.count {
            0 => None,
            1 => Some(format!("line {named}")),
            count if count <= Self::NAMED as u64 => Some(format!("lines {named}")),
            count => Some(format!("lines {named} and {} more", grouped(count - Self::NAMED as u64))),
        }
    }
}

/// The line that each row of a table starts on. Nearly every row follows the one before it, and takes no room.
#[derive(Default)]
pub struct RowLines {
    rows: usize,
    /// Each row that does not, and its line.
    jumps: Vec<(u32, u32)>,
    /// The line on which a row would follow the last.
    next: u32,
}

impl RowLines {
    /// In a file without lines, each is 0.
    #[inline(always)]
    pub fn push(&mut self, line: u32) {
        if line != self.next {
            self.jumps.push((self.rows as u32, line));
        }
        self.next = if line == 0 { 0 } else { line + 1 };
        self.rows += 1;
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn of_row(&self, row: usize) -> Option<u32> {
        let &(first, line) = self.jumps.iter().rfind(|(first, _)| *first as usize <= row)?;
        (line > 0).then(|| line + (row as u32 - first))
    }
}
