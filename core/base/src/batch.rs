//! Rows in flight between operators, column by column.

use core::ops::{Range, RangeInclusive};

use cutoff_kernels::KeyBits;
pub use cutoff_kernels::places::{picked_from, places_less, places_where, places_within};
pub use cutoff_kernels::vector::{BATCH_ROWS, Vector, add_no_nulls};

use crate::prelude::*;
use crate::table::Table;

/// The index of a column among all that a query touches.
pub type Slot = usize;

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
            self.picked = Some(picked_from(self.picked.as_deref(), places));
        }
    }

    /// The places among them whose word in a column lies in a range. It is tested as it is stored, and a null fails.
    pub fn places_within(&self, column: usize, range: RangeInclusive<i64>) -> Vec<u32> {
        self.table.columns()[column].places_within(self.run.clone(), self.picked.as_deref(), range)
    }

    /// The same for the words that may be among some keys.
    pub fn places_among(&self, column: usize, keys: &KeyBits) -> Vec<u32> {
        self.table.columns()[column].places_among(self.run.clone(), self.picked.as_deref(), keys)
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

impl Deferred {
    fn column_of(&self, slot: Slot) -> Option<usize> {
        Some(self.columns.iter().find(|(own, _)| *own == slot)?.1)
    }
}

/// What a batch was before a runtime filter removed some of its rows. Every count of rows is taken from that.
#[derive(Clone)]
pub struct Thinned {
    pub offered: usize,
    /// The place among those of each row that is left.
    pub places: Vec<u32>,
}

/// A vector for every slot. Those that the producer does not carry are empty.
#[derive(Clone, Default)]
pub struct Batch {
    pub len: usize,
    pub vectors: Vec<Vector>,
    /// Only a consumer that has asked for this gets any. Their vectors are empty until it gathers or keeps rows.
    pub deferred: Option<Deferred>,
    pub thinned: Option<Thinned>,
}

impl Batch {
    pub fn new(slots: usize) -> Self {
        Self { vectors: vec![Vector::default(); slots], ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.deferred = None;
        self.thinned = None;
        self.vectors.iter_mut().for_each(Vector::clear);
    }

    /// Its rows, with those that a runtime filter has removed.
    pub fn offered(&self) -> usize {
        self.thinned.as_ref().map_or(self.len, |thinned| thinned.offered)
    }

    /// The stored rows and the table's column that a slot is still to be read from.
    fn unread(&self, slot: Slot) -> Option<(&StoredRows, usize)> {
        self.deferred.as_ref().and_then(|deferred| Some((&deferred.rows, deferred.column_of(slot)?)))
    }

    /// The rows whose word in a slot with no nulls lies in a range. A deferred column stays unread.
    pub fn places_within(&self, slot: Slot, range: RangeInclusive<i64>) -> Vec<u32> {
        match self.unread(slot) {
            Some((stored, column)) => stored.places_within(column, range),
            None => places_within(&self.vectors[slot].words, range),
        }
    }

    /// Fills some empty slots with the given rows of `from`, or with all its rows.
    pub fn gather(&mut self, from: &Self, slots: &[Slot], rows: Option<&[u32]>) {
        let mut unread = None;
        for &slot in slots {
            let out = &mut self.vectors[slot];
            match (from.unread(slot), rows) {
                (None, None) => out.append(&from.vectors[slot]),
                (None, Some(rows)) => out.gather(&from.vectors[slot], rows),
                (Some((stored, column)), None) => stored.read(column, out),
                (Some((stored, column)), Some(rows)) => {
                    let places = unread.get_or_insert_with(|| picked_from(stored.picked.as_deref(), rows.to_vec()));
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
            vector.keep(rows);
        }
        self.len = rows.len();
    }
}
