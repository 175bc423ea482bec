//! Line numbers, as an editor shows them.

use cutoff_base::text::grouped;

/// Finds the lines of offsets that never decrease.
pub struct Lines<'a> {
    bytes: &'a [u8],
    /// A line feed, or a carriage return in a text that has none.
    end: u8,
    line: u32,
    /// The offset at which that line ends.
    line_end: usize,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let (bytes, end) = (text.as_bytes(), if text.contains('\n') { b'\n' } else { b'\r' });
        Self { bytes, end, line: 1, line_end: memchr::memchr(end, bytes).unwrap_or(usize::MAX) }
    }

    #[inline]
    pub fn at(&mut self, offset: usize) -> u32 {
        while self.line_end < offset {
            let start = self.line_end + 1;
            self.line_end = memchr::memchr(self.end, &self.bytes[start..]).map_or(usize::MAX, |length| start + length);
            self.line += 1;
        }
        self.line
    }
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
