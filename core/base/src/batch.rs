//! Rows in flight between operators, column by column.

use alloc::borrow::Cow;
use core::ops::Range;

use crate::lanes;
use crate::prelude::*;

/// The most rows in a batch that has cells.
pub const BATCH_ROWS: usize = 1_024;

/// The index of a column among all that a query touches.
pub type Slot = usize;

/// The places below `len` that pass a test.
///
/// A branch on the test could not be predicted. So every place is written, and only one that passes is kept from being
/// written over.
#[inline(always)]
pub fn places_where(len: usize, passes: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut places = vec![0; len];
    let mut passed = 0;
    for place in 0..len {
        places[passed] = place as u32;
        passed += usize::from(passes(place));
    }
    places.truncate(passed);
    places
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
        Self { words: vec![cell.unwrap_or(0); len], nulls: vec![cell.is_none(); len] }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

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
            _ => Some(Cow::Owned(Self {
                words: self.words.iter().map(|word| word * factor).collect(),
                nulls: self.nulls.clone(),
            })),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Option<i64>> {
        self.words.iter().zip(&self.nulls).map(|(&word, &is_null)| (!is_null).then_some(word))
    }

    #[inline]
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
        self.words.extend(rows.iter().map(|&row| from.words[row as usize]));
        // Looking for a null pays only where there are not many more flags than are gathered.
        if from.len() <= 16 * rows.len() && !from.has_nulls() {
            self.nulls.extend_from_slice(&vec![false; rows.len()]);
        } else {
            self.nulls.extend(rows.iter().map(|&row| from.nulls[row as usize]));
        }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.nulls.clear();
    }
}

/// A vector for every slot. Those that the producer does not carry are empty.
#[derive(Clone)]
pub struct Batch {
    pub len: usize,
    pub vectors: Vec<Vector>,
}

impl Batch {
    pub fn new(slots: usize) -> Self {
        Self { len: 0, vectors: vec![Vector::default(); slots] }
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.vectors.iter_mut().for_each(Vector::clear);
    }

    /// The vectors that have cells.
    fn carried(&mut self) -> impl Iterator<Item = &mut Vector> {
        self.vectors.iter_mut().filter(|vector| !vector.words.is_empty())
    }

    /// Takes some of the rows of `from`.
    pub fn copy(&mut self, from: &Self, rows: Range<usize>) {
        self.len = rows.len();
        for (vector, from) in self.vectors.iter_mut().zip(&from.vectors).filter(|(_, from)| !from.words.is_empty()) {
            vector.words.extend_from_slice(&from.words[rows.clone()]);
            vector.nulls.extend_from_slice(&from.nulls[rows.clone()]);
        }
    }

    /// Keeps only a run of rows.
    pub fn slice(&mut self, rows: Range<usize>) {
        self.len = rows.len();
        for vector in self.carried() {
            vector.words.truncate(rows.end);
            vector.nulls.truncate(rows.end);
            vector.words.drain(..rows.start);
            vector.nulls.drain(..rows.start);
        }
    }

    /// Keeps only `rows`, which must ascend.
    pub fn keep(&mut self, rows: &[u32]) {
        if rows.len() == self.len {
            return;
        }
        for vector in self.carried() {
            move_up(&mut vector.words, rows);
            if vector.has_nulls() {
                move_up(&mut vector.nulls, rows);
            }
            vector.words.truncate(rows.len());
            vector.nulls.truncate(rows.len());
        }
        self.len = rows.len();
    }
}

/// Moves the items at some ascending places to the front.
#[inline]
fn move_up<Item: Copy>(items: &mut [Item], places: &[u32]) {
    for (to, &from) in places.iter().enumerate() {
        items[to] = items[from as usize];
    }
}
