//! Line numbers, as an editor shows them.

use cutoff_core::text::grouped;

/// Finds the lines of offsets that never decrease.
pub struct Lines<'a> {
    bytes: &'a [u8],
    /// A line feed, or a carriage return in a text that has none.
    end: u8,
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), end: if text.contains('\n') { b'\n' } else { b'\r' }, offset: 0, line: 1 }
    }

    pub fn at(&mut self, offset: usize) -> u32 {
        let offset = offset.clamp(self.offset, self.bytes.len());
        self.line += memchr::memchr_iter(self.end, &self.bytes[self.offset..offset]).count() as u32;
        self.offset = offset;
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
