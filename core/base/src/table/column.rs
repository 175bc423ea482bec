//! The stored cells of one column.

use core::ops::Range;

use super::{Field, decimal};
use crate::batch::{Vector, add_no_nulls};
use crate::lanes;
use crate::prelude::*;

/// Words, in 32 bits each for as long as they all fit.
#[derive(Clone, Debug)]
pub(super) enum Words {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

#[derive(Clone, Debug)]
pub struct Column {
    pub field: Field,
    /// A null's word is 0, so that packed rows with the same nulls are equal.
    pub(super) words: Words,
    /// One flag for each row if the field is nullable, else empty.
    pub(super) nulls: Vec<bool>,
}

impl Column {
    pub(super) fn new(field: Field, capacity: usize) -> Self {
        Self { field, words: Words::Narrow(Vec::with_capacity(capacity)), nulls: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        match &self.words {
            Words::Narrow(words) => words.len(),
            Words::Wide(words) => words.len(),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, cell: Option<i64>) {
        if cell.is_none() && !self.field.nullable {
            self.field.nullable = true;
            self.nulls.resize(self.len(), false);
        }
        if self.field.nullable {
            self.nulls.push(cell.is_none());
        }
        let word = cell.unwrap_or(0);
        match (&mut self.words, i32::try_from(word)) {
            (Words::Wide(words), _) => words.push(word),
            (Words::Narrow(words), Ok(narrow)) => words.push(narrow),
            (Words::Narrow(words), Err(_)) => {
                let mut wide = Vec::with_capacity(words.capacity());
                wide.extend(words.iter().map(|&narrow| i64::from(narrow)).chain([word]));
                self.words = Words::Wide(wide);
            }
        }
    }

    pub fn cell(&self, row: usize) -> Option<i64> {
        if self.field.nullable && self.nulls[row] {
            return None;
        }
        Some(match &self.words {
            Words::Narrow(words) => words[row].into(),
            Words::Wide(words) => words[row],
        })
    }

    /// How many entries its dictionary has, if its words are codes.
    pub fn entries(&self) -> Option<usize> {
        self.field.is_coded().then(|| self.field.dictionary().len())
    }

    /// The words of the least and the greatest value in some rows, unless all are null.
    pub fn extent(&self, rows: Range<usize>) -> Option<(i64, i64)> {
        let mut words = rows.filter_map(|row| self.cell(row));
        let mut least = words.next()?;
        let mut greatest = least;
        // Decimals are in the order of their words too, unless some are spilled.
        if !self.field.is_coded() && self.field.dictionary().is_empty() {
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
        match (&self.words, picked) {
            (Words::Narrow(stored), None) => lanes::widen(&stored[run.clone()], words),
            (Words::Wide(stored), None) => words.extend_from_slice(&stored[run.clone()]),
            (Words::Narrow(stored), Some(picked)) => pick(&stored[run.clone()], picked, words),
            (Words::Wide(stored), Some(picked)) => pick(&stored[run.clone()], picked, words),
        }
        match picked {
            _ if !self.field.nullable => add_no_nulls(nulls, words.len()),
            None => nulls.extend_from_slice(&self.nulls[run]),
            Some(picked) => pick(&self.nulls[run], picked, nulls),
        }
    }

    /// Whether the column has `rows` cells and every code has its entry. Decoded bytes may not.
    pub(super) fn is_whole(&self, rows: usize) -> bool {
        let dictionary = self.field.dictionary();
        let codes = 0..dictionary.len() as i64;
        let has_meaning = |word: i64| match self.field.scale {
            Some(_) => decimal::is_scaled(word) || codes.contains(&word.saturating_sub(decimal::SPILLED)),
            None => codes.contains(&word),
        };
        self.len() == rows
            && self.nulls.len() == if self.field.nullable { rows } else { 0 }
            && dictionary.is_whole()
            && (self.field.has_ordered_words() || (0..rows).filter_map(|row| self.cell(row)).all(has_meaning))
    }

    pub(super) fn bytes(&self) -> u64 {
        let words = match &self.words {
            Words::Narrow(words) => 4 * words.capacity() as u64,
            Words::Wide(words) => 8 * words.capacity() as u64,
        };
        words + self.nulls.capacity() as u64 + self.field.dictionary().bytes()
    }
}

fn pick<Stored: Copy, Read: From<Stored>>(stored: &[Stored], places: &[u32], out: &mut Vec<Read>) {
    out.extend(places.iter().map(move |&place| Read::from(stored[place as usize])));
}
