//! One column of a batch.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use crate::lanes;

/// The most rows in a batch that has cells.
pub const BATCH_ROWS: usize = 1_024;

/// Appends the flags of so many cells that are not null.
pub fn add_no_nulls(nulls: &mut Vec<bool>, count: usize) {
    static NO_NULLS: [bool; BATCH_ROWS] = [false; BATCH_ROWS];
    match NO_NULLS.get(..count) {
        Some(flags) => nulls.extend_from_slice(flags),
        None => nulls.resize(nulls.len() + count, false),
    }
}

/// The cells of one column. A null's word is 0.
#[derive(Clone, Default)]
pub struct Vector {
    pub words: Vec<i64>,
    pub nulls: Vec<bool>,
}

impl FromIterator<Option<i64>> for Vector {
    fn from_iter<Cells: IntoIterator<Item = Option<i64>>>(cells: Cells) -> Self {
        let (words, nulls) = cells.into_iter().map(|cell| (cell.unwrap_or(0), cell.is_none())).unzip();
        Self { words, nulls }
    }
}

impl Vector {
    /// `len` copies of one cell.
    pub fn repeated(cell: Option<i64>, len: usize) -> Self {
        Self { words: lanes::repeated(cell.unwrap_or(0), len), nulls: vec![cell.is_none(); len] }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn has_nulls(&self) -> bool {
        lanes::any_true(&self.nulls)
    }

    /// Its words times a factor, if every product takes at most `bits` bits.
    pub fn times(&self, factor: i64, bits: u32) -> Option<Cow<'_, Self>> {
        let added_bits = (factor as u64).next_power_of_two().ilog2();
        match factor {
            _ if lanes::bits_needed(&self.words) + added_bits > bits => None,
            1 => Some(Cow::Borrowed(self)),
            _ => {
                let mut products = self.clone();
                lanes::multiply(&mut products.words, factor);
                Some(Cow::Owned(products))
            }
        }
    }

    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Option<i64>> {
        self.words.iter().zip(&self.nulls).map(|(&word, &is_null)| (!is_null).then_some(word))
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, cell: Option<i64>) {
        self.words[row] = cell.unwrap_or(0);
        self.nulls[row] = cell.is_none();
    }
    #[inline]
    pub fn cell(&self, row: usize) -> Option<i64> {
        (!self.nulls[row]).then(|| self.words[row])
    }

    #[inline]
    pub fn push(&mut self, cell: Option<i64>) {
        self.words.push(cell.unwrap_or(0));
        self.nulls.push(cell.is_none());
    }

    /// Appends the given rows of `from`.
    pub fn gather(&mut self, from: &Self, rows: &[u32]) {
        // Looking for a null pays only where there are not many more flags than are gathered.
        self.gather_knowing(from, rows, from.len() > 16 * rows.len() || from.has_nulls());
    }

    /// The same, for a caller that knows whether any of those rows can be null.
    pub fn gather_knowing(&mut self, from: &Self, rows: &[u32], can_be_null: bool) {
        let (words, nulls) = (from.words.as_slice(), from.nulls.as_slice());
        self.words.extend(rows.iter().map(move |&row| words[row as usize]));
        if can_be_null {
            self.nulls.extend(rows.iter().map(move |&row| nulls[row as usize]));
        } else {
            add_no_nulls(&mut self.nulls, rows.len());
        }
    }

    /// Keeps only `rows`, which must ascend.
    pub fn keep(&mut self, rows: &[u32]) {
        move_up(&mut self.words, rows);
        if self.has_nulls() {
            move_up(&mut self.nulls, rows);
        }
        self.words.truncate(rows.len());
        self.nulls.truncate(rows.len());
    }

    pub fn append(&mut self, more: &Self) {
        self.words.extend_from_slice(&more.words);
        self.nulls.extend_from_slice(&more.nulls);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
        self.nulls.clear();
    }
}

/// Moves the items at some ascending places to the front.
#[inline]
fn move_up<Item: Copy>(items: &mut [Item], places: &[u32]) {
    for (to, &from) in places.iter().enumerate() {
        items[to] = items[from as usize];
    }
}
