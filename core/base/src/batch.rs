//! Rows in flight between operators, column by column.

use alloc::borrow::Cow;
use core::ops::Range;

use crate::lanes;
use crate::prelude::*;
use crate::table::Table;

/// The most rows in a batch that has cells.
pub const BATCH_ROWS: usize = 1_024;

/// The index of a column among all that a query touches.
pub type Slot = usize;

/// The places below `len` that pass a test.
///
/// A branch on the test could not be predicted. So the outcomes are collected as bits, and only the set ones are visited.
#[inline(always)]
pub fn places_where(len: usize, passes: impl Fn(usize) -> bool) -> Vec<u32> {
    places_of_bits(len, &|run| run.rfold(0, |bits, place| bits << 1 | u64::from(passes(place))))
}

/// The places of the words that lie from `least` to `greatest`.
pub fn places_within(words: &[i64], least: i64, greatest: i64) -> Vec<u32> {
    places_of_bits(words.len(), &|run| lanes::bits_within(&words[run], least, greatest))
}

/// `bits_of` gives a bit for each of a run of at most 64 places.
fn places_of_bits(len: usize, bits_of: &dyn Fn(Range<usize>) -> u64) -> Vec<u32> {
    let mut places = Vec::new();
    for first in (0..len).step_by(64) {
        let mut bits = bits_of(first..len.min(first + 64));
        if bits == 0 {
            continue;
        }
        places.reserve(len - first);
        places.extend((0..bits.count_ones()).map(move |_| {
            let lowest = bits.trailing_zeros();
            bits &= bits - 1;
            first as u32 + lowest
        }));
    }
    places
}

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

    pub fn append(&mut self, more: &Self) {
        self.words.extend_from_slice(&more.words);
        self.nulls.extend_from_slice(&more.nulls);
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.nulls.clear();
    }
}

/// Some of a run of a table's rows.
#[derive(Clone)]
pub struct StoredRows {
    pub table: Rc<Table>,
    pub run: Range<usize>,
    /// The selection vector: places in the run, unless all its rows are meant.
    pub picked: Option<Vec<u32>>,
}

impl StoredRows {
    pub fn count(&self) -> usize {
        self.picked.as_ref().map_or(self.run.len(), Vec::len)
    }

    /// Keeps only some of them, given by their ascending places among them.
    pub fn keep(&mut self, places: Vec<u32>) {
        if places.len() < self.count() {
            self.picked = Some(self.in_run(places));
        }
    }

    fn in_run(&self, mut places: Vec<u32>) -> Vec<u32> {
        if let Some(picked) = self.picked.as_deref() {
            places.iter_mut().for_each(|place| *place = picked[*place as usize]);
        }
        places
    }

    /// Fills an empty vector with their cells of one of the table's columns.
    pub fn read(&self, column: usize, out: &mut Vector) {
        self.table.columns()[column].read(self.run.clone(), self.picked.as_deref(), out);
    }
}

/// Late materialisation: columns that a scan has not read, since its consumer may drop most rows on seeing the others.
#[derive(Clone)]
pub struct Deferred {
    pub rows: StoredRows,
    /// Each slot, with the table's column that fills it.
    pub columns: Rc<[(Slot, usize)]>,
}

/// A vector for every slot. Those that the producer does not carry are empty.
#[derive(Clone, Default)]
pub struct Batch {
    pub len: usize,
    pub vectors: Vec<Vector>,
    /// Only a consumer that has asked for this gets any. Their vectors are empty until it gathers or keeps rows.
    pub deferred: Option<Deferred>,
}

impl Batch {
    pub fn new(slots: usize) -> Self {
        Self { vectors: vec![Vector::default(); slots], ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.deferred = None;
        self.vectors.iter_mut().for_each(Vector::clear);
    }

    /// Fills some empty slots with the given rows of `from`, or with all its rows.
    pub fn gather(&mut self, from: &Self, slots: &[Slot], rows: Option<&[u32]>) {
        let mut unread = None;
        for &slot in slots {
            let out = &mut self.vectors[slot];
            let home = |deferred: &Deferred| Some(deferred.columns.iter().find(|(own, _)| *own == slot)?.1);
            match (from.deferred.as_ref().and_then(|deferred| Some((&deferred.rows, home(deferred)?))), rows) {
                (None, None) => out.append(&from.vectors[slot]),
                (None, Some(rows)) => out.gather(&from.vectors[slot], rows),
                (Some((stored, column)), None) => stored.read(column, out),
                (Some((stored, column)), Some(rows)) => {
                    let places = unread.get_or_insert_with(|| stored.in_run(rows.to_vec()));
                    stored.table.columns()[column].read(stored.run.clone(), Some(places), out);
                }
            }
        }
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

    /// Keeps only `rows`, which must ascend, and reads their deferred columns.
    pub fn keep(&mut self, rows: &[u32]) {
        if rows.len() < self.len {
            self.keep_carried(rows);
        }
        if let Some(mut deferred) = self.deferred.take() {
            deferred.rows.keep(rows.to_vec());
            deferred.columns.iter().for_each(|&(slot, column)| deferred.rows.read(column, &mut self.vectors[slot]));
        }
    }

    fn keep_carried(&mut self, rows: &[u32]) {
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
