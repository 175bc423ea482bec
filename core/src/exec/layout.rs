//! Packed rows: the form in which rows are hashed, sorted and returned.

use core::cmp::Ordering;

use super::{Batch, Slot};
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

/// Sort keys, as a place in the layout and whether it descends.
pub type Order = Vec<(usize, bool)>;

impl Layout {
    /// `fields` describes every slot of the query.
    pub fn new(slots: Vec<Slot>, fields: &[Field]) -> Self {
        let fields: Vec<Field> = slots.iter().map(|&slot| fields[slot].clone()).collect();
        let flag_words = if fields.iter().any(|field| field.nullable) { fields.len().div_ceil(64) } else { 0 };
        Self { width: (fields.len() + flag_words).max(1), slots, fields }
    }

    /// Packs every row of `batch`, using `buffer` unless the batch already has that form.
    pub fn pack<'a>(&self, batch: &'a Batch, buffer: &'a mut Vec<i64>) -> &'a [i64] {
        if let (1, &[slot]) = (self.width, self.slots.as_slice()) {
            return &batch.vectors[slot].words;
        }
        if let (2, &[first, second]) = (self.width, self.slots.as_slice()) {
            buffer.resize(2 * batch.len, 0);
            let (firsts, seconds) =
                (&batch.vectors[first].words[..batch.len], &batch.vectors[second].words[..batch.len]);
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
                let flags = self.slots.len() + place / 64;
                for (row, &null) in buffer.chunks_exact_mut(self.width).zip(&vector.nulls) {
                    row[flags] |= i64::from(null) << (place % 64);
                }
            }
        }
        buffer
    }

    #[inline]
    pub fn cell(&self, row: &[i64], place: usize) -> Option<i64> {
        let null = self.fields[place].nullable && row[self.slots.len() + place / 64] >> (place % 64) & 1 == 1;
        (!null).then(|| row[place])
    }

    /// A row as people read it.
    pub fn text(&self, row: &[i64]) -> String {
        let cells = self.fields.iter().enumerate().map(|(place, field)| field.text(self.cell(row, place)));
        crate::text::excerpt(&crate::text::joined(cells, ", "))
    }

    /// Nulls come last in either direction.
    pub fn compare(&self, order: &Order, left: &[i64], right: &[i64]) -> Ordering {
        let by_key = |&(place, descending): &(usize, bool)| match (self.cell(left, place), self.cell(right, place)) {
            (Some(left), Some(right)) if descending => self.fields[place].compare(right, left),
            (Some(left), Some(right)) => self.fields[place].compare(left, right),
            (left, right) => left.is_none().cmp(&right.is_none()),
        };
        order.iter().map(by_key).find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// The first `count` of `rows` in the given order. Ties keep their order of arrival.
    pub fn top(&self, order: &Order, rows: &[i64], count: usize) -> Vec<i64> {
        let row = |index: u32| &rows[index as usize * self.width..][..self.width];
        let mut indexes: Vec<u32> = (0..(rows.len() / self.width) as u32).collect();
        indexes.sort_by(|&left, &right| self.compare(order, row(left), row(right)));
        indexes.iter().take(count).flat_map(|&index| row(index)).copied().collect()
    }
}

/// A query's result.
#[derive(Default)]
pub struct Rows {
    /// How many rows it has, listed or not.
    pub count: u64,
    /// The rows that were asked for, packed.
    pub listed: Vec<i64>,
}
