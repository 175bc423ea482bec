//! Packed rows: the form in which rows are hashed, sorted and returned.

use core::cmp::Ordering;

use cutoff_kernels::places::sort_by_word;

use crate::batch::{Batch, Slot, add_no_nulls};
use crate::lanes;
use crate::prelude::*;
use crate::sort::sort_places;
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
    #[inline(always)]
    pub fn compare(self, field: &Field, left: Option<i64>, right: Option<i64>) -> Ordering {
        match (left, right) {
            (Some(left), Some(right)) if self.descending => field.compare(right, left),
            (Some(left), Some(right)) => field.compare(left, right),
            _ if self.nulls_first => left.is_some().cmp(&right.is_some()),
            _ => left.is_none().cmp(&right.is_none()),
        }
    }

    /// A number that is never greater for a cell that comes earlier.
    #[inline]
    fn prefix(self, field: &Field, cell: Option<i64>) -> i64 {
        match cell {
            Some(word) if self.descending => !field.sort_prefix(word),
            Some(word) => field.sort_prefix(word),
            None if self.nulls_first => i64::MIN,
            None => i64::MAX,
        }
    }
}

/// Sorting by prefixes takes 24 bytes for each row, which a run's limit on memory does not count. So it is done for
/// this many at a time.
const RUN_ROWS: usize = 1 << 22;
/// So few rows are quicker to compare than to sort by another prefix.
const FEW_TIES: usize = 8;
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
            lanes::interleave(&batch.vectors[first].words, &batch.vectors[second].words, buffer);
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

    #[inline(always)]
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
        for key in order {
            let ordering =
                key.compare(&self.fields[key.place], self.cell(left, key.place), self.cell(right, key.place));
            if ordering.is_ne() {
                return ordering;
            }
        }
        Ordering::Equal
    }

    /// The places of `rows` in the given order. Ties keep their order of arrival.
    pub fn sorted(&self, order: &[SortKey], rows: &[i64]) -> Vec<u32> {
        self.sorted_in_runs(order, rows, RUN_ROWS)
    }

    fn sorted_in_runs(&self, order: &[SortKey], rows: &[i64], run_rows: usize) -> Vec<u32> {
        let mut places = Vec::from_iter(0..(rows.len() / self.width) as u32);
        places.chunks_mut(run_rows).for_each(|run| self.sort_by_prefixes(order, rows, run));
        // The standard sort finds runs that are in order, and merges them.
        if places.len() > run_rows {
            self.sort_fully(order, rows, &mut places);
        }
        places
    }

    /// Comparing two rows is slow. So they are first sorted by one number each, and compared only where those tie.
    /// Many rows that share one key's value are sorted by the next key's numbers in the same way.
    fn sort_by_prefixes(&self, order: &[SortKey], rows: &[i64], places: &mut [u32]) {
        let mut unsorted = vec![(places, order)];
        while let Some((mut places, order)) = unsorted.pop() {
            let [key, later_keys @ ..] = order else { continue };
            let cell = |place: u32| self.cell(self.row(rows, place as usize), key.place);
            let prefix = |place: u32| key.prefix(&self.fields[key.place], cell(place));
            let mut prefixed = Vec::from_iter(places.iter().map(|&place| (prefix(place), place)));
            sort_by_word(&mut prefixed);
            places.iter_mut().zip(&prefixed).for_each(|(place, &(_, sorted))| *place = sorted);
            for count in prefixed.chunk_by(|one, other| one.0 == other.0).map(<[_]>::len) {
                let (tied, rest) = places.split_at_mut(count);
                places = rest;
                if count > FEW_TIES && tied.iter().all(|&place| cell(place) == cell(tied[0])) {
                    unsorted.push((tied, later_keys));
                } else {
                    self.sort_fully(order, rows, tied);
                }
            }
        }
    }

    fn sort_fully(&self, order: &[SortKey], rows: &[i64], places: &mut [u32]) {
        sort_places(places, &|one, other| self.compare(order, self.row(rows, one), self.row(rows, other)));
    }

    #[inline(always)]
    fn row<'a>(&self, rows: &'a [i64], place: usize) -> &'a [i64] {
        &rows[place * self.width..][..self.width]
    }

    /// The rows at some places.
    pub fn picked(&self, rows: &[i64], places: &[u32]) -> Vec<i64> {
        let mut picked = Vec::with_capacity(places.len() * self.width);
        for &place in places {
            for &word in self.row(rows, place as usize) {
                picked.push(word);
            }
        }
        picked
    }

    /// The first `count` of `rows` in the given order.
    pub fn top(&self, order: &[SortKey], rows: &[i64], count: usize) -> Vec<i64> {
        let places = self.sorted(order, rows);
        self.picked(rows, &places[..count.min(places.len())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;
    use crate::table::{ColumnBuilder, Type};

    /// Each list has values whose prefixes tie, and values at the ends, where the prefixes of nulls are.
    const VALUES: [(Type, &[&str]); 5] = [
        (Type::Long, &["-9223372036854775808", "-1", "0", "1", "9223372036854775807"]),
        (Type::Double, &["-inf", "-0.5", "0", "1e300", "inf"]),
        (Type::String, &["", "\0", "a", "a\0", "abcdefgh", "abcdefghz", "abcdefgha", "é", "\u{10ffff}\u{10ffff}"]),
        (Type::BigDecimal, &["-2.5", "0", "0.25", "10"]),
        (Type::BigDecimal, &["1e40", "-1e40", "-2.5", "0", "10"]),
    ];

    #[test]
    fn sorting_by_prefixes_first_gives_the_order_of_comparing_in_full() {
        for seed in 0..400 {
            let draw = |what: u64, below: usize| (mix(mix(seed) ^ what) % below as u64) as usize;
            let mut batch = Batch::new(2);
            batch.len = draw(0, 200);
            let mut fields = Vec::new();
            for (place, vector) in (1..).zip(&mut batch.vectors) {
                let (ty, values) = VALUES[draw(place, VALUES.len())];
                let mut builder = ColumnBuilder::new("c", ty, 0);
                for row in 0..batch.len as u64 {
                    match values.get(draw(place << 8 | row, values.len() + 1)) {
                        Some(text) => builder.push_text(text).unwrap(),
                        None => builder.push(None),
                    }
                }
                let column = builder.finish();
                column.read(0..batch.len, None, vector);
                fields.push(column.field);
            }
            let layout = Layout::new(vec![0, 1], &fields);
            let key =
                |place| SortKey { place, descending: draw(3 + place as u64, 2) == 1, nulls_first: draw(5, 2) == 1 };
            let order = Vec::from_iter((0..draw(6, 3)).map(key));
            let words = layout.pack(&batch, &mut Vec::new()).to_vec();
            let rows = Vec::from_iter(words.chunks(layout.width));
            let mut expected = Vec::from_iter(0..batch.len as u32);
            expected.sort_by(|&one, &other| layout.compare(&order, rows[one as usize], rows[other as usize]));
            assert_eq!(layout.sorted(&order, &words), expected);
            assert_eq!(layout.sorted_in_runs(&order, &words, 1 + draw(7, 30)), expected);
        }
    }
}
