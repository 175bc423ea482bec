//! Packed rows: the form in which rows are hashed, sorted and returned.

use core::cmp::Ordering;

use crate::batch::{Batch, Slot, add_no_nulls};
use crate::prelude::*;
use crate::table::Field;

/// How some columns are packed into a row: a word for each, then their null flags if any can be null.
#[derive(Clone)]
pub struct Layout {
    pub slots: Vec<Slot>,
    pub fields: Vec<Field>,
    /// Words in a row. A row of no columns is one zero.
    pub width: usize,
}

/// One key of an ORDER BY.
#[derive(Clone, Copy)]
pub struct SortKey {
    /// The column's place in the layout.
    pub place: usize,
    pub descending: bool,
    pub nulls_first: bool,
}

impl SortKey {
    #[inline]
    pub fn compare(self, field: &Field, left: Option<i64>, right: Option<i64>) -> Ordering {
        match (left, right) {
            (Some(left), Some(right)) if self.descending => field.compare(right, left),
            (Some(left), Some(right)) => field.compare(left, right),
            _ if self.nulls_first => left.is_some().cmp(&right.is_some()),
            _ => left.is_none().cmp(&right.is_none()),
        }
    }
}

/// Null flags are bits, this many to a word.
const FLAGS_PER_WORD: usize = 64;

impl Layout {
    /// `fields` describes every slot of the query.
    pub fn new(slots: Vec<Slot>, fields: &[Field]) -> Self {
        let own = slots.iter().map(|&slot| fields[slot].clone()).collect();
        Self::of_fields(slots, own)
    }

    /// `fields` describes each of `slots`.
    pub fn of_fields(slots: Vec<Slot>, fields: Vec<Field>) -> Self {
        let has_nulls = fields.iter().any(|field| field.nullable);
        let flag_words = if has_nulls { fields.len().div_ceil(FLAGS_PER_WORD) } else { 0 };
        Self { width: (fields.len() + flag_words).max(1), slots, fields }
    }

    /// The word of a row that holds a column's null flag, and the flag's bit in that word.
    #[inline]
    fn null_flag(&self, place: usize) -> (usize, usize) {
        (self.slots.len() + place / FLAGS_PER_WORD, place % FLAGS_PER_WORD)
    }

    /// Packs every row of `batch`, using `buffer` unless the batch already has that form.
    pub fn pack<'a>(&self, batch: &'a Batch, buffer: &'a mut Vec<i64>) -> &'a [i64] {
        if let (1, &[slot]) = (self.width, self.slots.as_slice()) {
            return &batch.vectors[slot].words;
        }
        if let (2, &[first, second]) = (self.width, self.slots.as_slice()) {
            buffer.resize(2 * batch.len, 0);
            let firsts = &batch.vectors[first].words[..batch.len];
            let seconds = &batch.vectors[second].words[..batch.len];
            for (place, row) in buffer.as_chunks_mut().0[..batch.len].iter_mut().enumerate() {
                *row = [firsts[place], seconds[place]];
            }
            return buffer;
        }
        buffer.clear();
        buffer.resize(batch.len * self.width, 0);
        for (place, (&slot, field)) in self.slots.iter().zip(&self.fields).enumerate() {
            let vector = &batch.vectors[slot];
            for (row, &word) in buffer.chunks_exact_mut(self.width).zip(&vector.words) {
                row[place] = word;
            }
            if field.nullable {
                let (flags, bit) = self.null_flag(place);
                for (row, &null) in buffer.chunks_exact_mut(self.width).zip(&vector.nulls) {
                    row[flags] |= i64::from(null) << bit;
                }
            }
        }
        buffer
    }

    /// Replaces the layout's columns in `batch` by those of packed rows.
    pub fn unpack(&self, rows: &[i64], batch: &mut Batch) {
        for (place, &slot) in self.slots.iter().enumerate() {
            let vector = &mut batch.vectors[slot];
            vector.clear();
            let rows = rows.chunks_exact(self.width);
            vector.words.extend(rows.clone().map(|row| row[place]));
            if self.fields[place].nullable {
                vector.nulls.extend(rows.map(|row| self.cell(row, place).is_none()));
            } else {
                add_no_nulls(&mut vector.nulls, rows.len());
            }
        }
    }

    #[inline]
    pub fn cell(&self, row: &[i64], place: usize) -> Option<i64> {
        let (flags, bit) = self.null_flag(place);
        let is_null = self.fields[place].nullable && (row[flags] >> bit) & 1 == 1;
        (!is_null).then(|| row[place])
    }

    /// A row as people read it.
    pub fn text(&self, row: &[i64]) -> String {
        let cells = self.fields.iter().enumerate().map(|(place, field)| field.label(self.cell(row, place)));
        crate::text::excerpt(&crate::text::joined(cells, ", "))
    }

    pub fn compare(&self, order: &[SortKey], left: &[i64], right: &[i64]) -> Ordering {
        let by_key = |key: &SortKey| {
            key.compare(&self.fields[key.place], self.cell(left, key.place), self.cell(right, key.place))
        };
        order.iter().map(by_key).find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// The first `count` of `rows` in the given order. Ties keep their order of arrival.
    pub fn top(&self, order: &[SortKey], rows: &[i64], count: usize) -> Vec<i64> {
        let row = |index: u32| &rows[index as usize * self.width..][..self.width];
        let mut indexes: Vec<u32> = (0..(rows.len() / self.width) as u32).collect();
        indexes.sort_by(|&left, &right| self.compare(order, row(left), row(right)));
        indexes.iter().take(count).flat_map(|&index| row(index)).copied().collect()
    }
}
