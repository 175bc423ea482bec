//! A file as it arrives. A large delimited text is read a block of rows at a time, so that it is never held whole.
//!
//! A block is read early only if nothing in it is doubtful. From the first that is, the rest of the file is kept, and is
//! judged at its end as a small file is. If that calls for another quoting, the files are read again, whole.

use std::ops::Range;

use super::lines::Lines;

/// A block has at least this many bytes, which still lie in the cache when they are read.
pub const BLOCK_BYTES: usize = 1 << 20;

/// Whole rows of a file's text.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub text: &'a str,
    /// How many of the file's lines lie above its first.
    pub lines_above: u32,
}

impl<'a> Block<'a> {
    pub fn at_top(text: &'a str) -> Self {
        Self { text, lines_above: 0 }
    }

    pub fn lines(self) -> Lines<'a> {
        Lines::below(self.lines_above, self.text)
    }
}

/// The bytes of a file that have come and have not been read.
#[derive(Default)]
pub struct Unread {
    pub bytes: Vec<u8>,
    pub lines_above: u32,
    /// The bytes that have been read, and those of the whole file.
    read: usize,
    size: usize,
    /// Whether the rest of the file is kept until it has all come.
    is_kept: bool,
}

impl Unread {
    pub fn of_size(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn keep_the_rest(&mut self) {
        self.is_kept = true;
        self.bytes.reserve_exact(self.size.saturating_sub(self.read + self.bytes.len()));
    }

    /// Whether there are enough bytes for a block, and more are to come.
    pub fn has_block(&self, block_bytes: usize) -> bool {
        !self.is_kept && self.bytes.len() >= block_bytes && self.read + self.bytes.len() < self.size
    }

    /// The offset of the last line feed that has an even number of quotes before it, and so is in no quoted cell.
    pub fn last_row_end(&self) -> Option<usize> {
        let mut quotes = memchr::memchr_iter(b'"', &self.bytes).count();
        memchr::memrchr2_iter(b'"', b'\n', &self.bytes).find(|&offset| {
            quotes -= usize::from(self.bytes[offset] == b'"');
            self.bytes[offset] == b'\n' && quotes.is_multiple_of(2)
        })
    }

    /// Lets go of the bytes before a line feed. That stays, so that no later block starts as a file may, with a byte
    /// order mark.
    pub fn pass(&mut self, row_end: usize) {
        self.lines_above += memchr::memchr_iter(b'\n', &self.bytes[..row_end]).count() as u32;
        self.read += row_end;
        self.bytes.drain(..row_end);
    }

    /// Where its first bytes lie in the file, as shares of that.
    pub fn span_of(&self, bytes: usize) -> Range<f64> {
        self.read as f64 / self.size as f64..(self.read + bytes) as f64 / self.size as f64
    }
}
