//! The stored cells of one column.

use core::ops::{Range, RangeInclusive};

use cutoff_kernels::{KeyBits, Words, lanes};

use super::time::DAY;
use super::{Dictionary, Field, Type, decimal};
use crate::batch::{Vector, add_no_nulls};
use crate::prelude::*;

/// Stands for null among the codes that [`Column::of_texts`] is given.
pub const NULL_CODE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Column {
    pub field: Field,
    /// A null's word is 0, so that packed rows with the same nulls are equal. A date is stored as its day, which
    /// takes half the room of its milliseconds.
    pub(super) words: Words,
    /// One flag for each row if the field is nullable, else empty.
    pub(super) nulls: Vec<bool>,
}

impl Column {
    pub(super) fn new(field: Field, capacity: usize) -> Self {
        Self { field, words: Words::Narrow(Vec::with_capacity(capacity)), nulls: Vec::new() }
    }

    /// A STRING column of codes in a dictionary that has no entry twice.
    pub fn of_texts(name: &str, texts: Dictionary, codes: Vec<u32>) -> Self {
        let field = Field::new(name, Type::String, lanes::any_is(&codes, NULL_CODE));
        field.dictionary.replace(texts);
        let nulls = if field.nullable { codes.iter().map(|&code| code == NULL_CODE).collect() } else { Vec::new() };
        let words = codes.into_iter().map(|code| if code == NULL_CODE { 0 } else { code as i32 });
        Self { field, words: Words::Narrow(words.collect()), nulls }
    }

    /// Some of its rows. It is nullable only if one of those is null.
    pub(super) fn gathered(&self, rows: &[u32]) -> Self {
        let is_null = |&row: &u32| self.nulls[row as usize];
        let nullable = self.field.nullable && rows.iter().any(is_null);
        let nulls = if nullable { rows.iter().map(is_null).collect() } else { Vec::new() };
        Self { field: Field { nullable, ..self.field.clone() }, words: self.words.gathered(rows), nulls }
    }

    pub fn count_nulls(&self) -> usize {
        self.nulls.iter().filter(|&&is_null| is_null).count()
    }

    pub(super) fn len(&self) -> usize {
        self.words.count()
    }

    #[inline]
    fn holds_days(&self) -> bool {
        self.field.ty == Type::Date
    }

    #[cold]
    fn make_nullable(&mut self) {
        self.field.nullable = true;
        self.nulls.resize(self.len(), false);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: Option<i64>) {
        if cell.is_none() && !self.field.nullable {
            self.make_nullable();
        }
        if self.field.nullable {
            self.nulls.push(cell.is_none());
        }
        let word = cell.unwrap_or(0);
        self.words.push(if self.holds_days() { word / DAY } else { word });
    }

    pub fn cell(&self, row: usize) -> Option<i64> {
        if self.field.nullable && self.nulls[row] {
            return None;
        }
        Some(self.words.get(row).wrapping_mul(if self.holds_days() { DAY } else { 1 }))
    }

    /// How many entries its dictionary has, if its words are codes.
    pub fn entries(&self) -> Option<usize> {
        self.field.is_coded().then(|| self.field.dictionary().len())
    }

    /// The words of the least and the greatest value in some rows, unless all are null.
    pub fn extent(&self, rows: Range<usize>) -> Option<(i64, i64)> {
        // Decimals are in the order of their words too, unless some are spilled.
        let is_ordered = !self.field.is_coded() && self.field.dictionary().is_empty();
        if is_ordered && !self.field.nullable {
            let unit = if self.holds_days() { DAY } else { 1 };
            let (least, greatest) = self.words.extent_of(rows)?;
            return Some((least.wrapping_mul(unit), greatest.wrapping_mul(unit)));
        }
        let mut words = rows.filter_map(|row| self.cell(row));
        let mut least = words.next()?;
        let mut greatest = least;
        if is_ordered {
            return Some(
                words.fold((least, greatest), |(least, greatest), word| (least.min(word), greatest.max(word))),
            );
        }
        for word in words {
            if self.field.compare(word, least).is_lt() {
                least = word;
            } else if self.field.compare(word, greatest).is_gt() {
                greatest = word;
            }
        }
        Some((least, greatest))
    }

    /// Fills an empty vector with a run of rows, or with those that are `picked` by their places in it.
    pub fn read(&self, run: Range<usize>, picked: Option<&[u32]>, out: &mut Vector) {
        let Vector { words, nulls } = out;
        self.words.read(run.clone(), picked, words);
        if self.holds_days() {
            lanes::multiply(words, DAY);
        }
        match picked {
            _ if !self.field.nullable => add_no_nulls(nulls, words.len()),
            None => nulls.extend_from_slice(&self.nulls[run]),
            Some(picked) => nulls.extend(picked.iter().map(|&place| self.nulls[run.start + place as usize])),
        }
    }

    /// Of the rows that [`Self::read`] would give, the places of those whose word lies in a range.
    pub fn places_within(&self, run: Range<usize>, picked: Option<&[u32]>, range: RangeInclusive<i64>) -> Vec<u32> {
        let first_day = range.start().div_euclid(DAY) + i64::from(range.start() % DAY != 0);
        let stored = if self.holds_days() { first_day..=range.end().div_euclid(DAY) } else { range.clone() };
        let places = self.words.places_within(run.clone(), picked, stored);
        if range.contains(&0) { self.without_nulls(run, picked, places) } else { places }
    }

    /// The same for the words that may be among some keys.
    pub fn places_among(&self, run: Range<usize>, picked: Option<&[u32]>, keys: &KeyBits) -> Vec<u32> {
        let places = if self.holds_days() {
            let mut dates = Vector::default();
            self.read(run.clone(), picked, &mut dates);
            keys.places_among(&dates.words)
        } else {
            self.words.places_among(run.clone(), picked, keys)
        };
        self.without_nulls(run, picked, places)
    }

    /// A null's word is 0, which may have passed a test.
    fn without_nulls(&self, run: Range<usize>, picked: Option<&[u32]>, mut places: Vec<u32>) -> Vec<u32> {
        if self.field.nullable {
            let nulls = &self.nulls[run];
            places.retain(|&place| !nulls[picked.map_or(place, |picked| picked[place as usize]) as usize]);
        }
        places
    }

    /// Whether the column has `rows` cells and every code has its entry. Decoded bytes may not.
    pub(super) fn is_whole(&self, rows: usize) -> bool {
        let dictionary = self.field.dictionary();
        let codes = 0..dictionary.len() as i64;
        let has_meaning = |word: i64| match self.field.scale {
            Some(_) => decimal::is_scaled(word) || codes.contains(&word.saturating_sub(decimal::SPILLED)),
            None => codes.contains(&word),
        };
        // A null's word is 0, so one look at the extremes nearly always settles it.
        let are_codes =
            || self.words.extent().is_none_or(|(least, most)| codes.contains(&least) && codes.contains(&most));
        self.len() == rows
            && self.nulls.len() == if self.field.nullable { rows } else { 0 }
            && dictionary.is_whole()
            && (self.field.has_ordered_words()
                || are_codes()
                || (0..rows).filter_map(|row| self.cell(row)).all(has_meaning))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.words.bytes() + self.nulls.capacity() as u64 + self.field.dictionary().bytes()
    }
}
