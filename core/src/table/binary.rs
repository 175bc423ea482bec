//! The form that samples ship in and workers receive.
//!
//! After a head come each column's words, less their minimum, one byte of every row at a time, and then its null
//! flags. Such planes compress well, and a reader holds only one of them besides the table.

use core::ops::Range;

use super::column::Words;
use super::{Column, Field, Table};
use crate::prelude::*;

/// It changes whenever the form does.
const FORMAT: u8 = 2;

#[derive(Serialize, Deserialize)]
struct Head {
    format: u8,
    columns: Vec<ColumnHead>,
    segment_ends: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct ColumnHead {
    field: Field,
    least: i64,
    most: i64,
}

impl ColumnHead {
    fn of(column: &Column) -> Self {
        fn extent<Word: Copy + Into<i64>>(words: &[Word]) -> (i64, i64) {
            let first = words.first().map_or(0, |&word| word.into());
            words.iter().fold((first, first), |(least, most), &word| (least.min(word.into()), most.max(word.into())))
        }
        let (least, most) = match &column.words {
            Words::Narrow(words) => extent(words),
            Words::Wide(words) => extent(words),
        };
        Self { field: column.field.clone(), least, most }
    }

    /// Where each plane's byte lies in a word.
    fn shifts(&self) -> impl Iterator<Item = u32> + use<> {
        (0..=self.most.abs_diff(self.least).checked_ilog2().unwrap_or(0)).step_by(8)
    }

    fn read(self, rows: usize, next: &mut dyn FnMut(usize) -> Option<Vec<u8>>) -> Option<Column> {
        let mut words = match (i32::try_from(self.least), i32::try_from(self.most)) {
            (Ok(least), Ok(most)) if least <= most => Words::Narrow(vec![least; rows]),
            _ => Words::Wide(vec![self.least; rows]),
        };
        for shift in self.shifts() {
            let plane = next(rows)?;
            match &mut words {
                Words::Narrow(words) => {
                    words
                        .iter_mut()
                        .zip(plane)
                        .for_each(|(word, byte)| *word = word.wrapping_add(i32::from(byte) << shift));
                }
                Words::Wide(words) => {
                    words
                        .iter_mut()
                        .zip(plane)
                        .for_each(|(word, byte)| *word = word.wrapping_add(i64::from(byte) << shift));
                }
            }
        }
        let nulls = if self.field.nullable { next(rows)? } else { Vec::new() };
        Some(Column { field: self.field, words, nulls: nulls.into_iter().map(|flag| flag != 0).collect() })
    }
}

impl Table {
    pub fn encode(&self) -> Vec<u8> {
        let columns = self.columns.iter().map(ColumnHead::of).collect();
        let head = Head { format: FORMAT, columns, segment_ends: self.segment_ends.clone() };
        let head_bytes = crate::job::encode(&head);
        let mut bytes = [&(head_bytes.len() as u32).to_le_bytes()[..], &head_bytes].concat();
        for (column, head) in self.columns.iter().zip(&head.columns) {
            for shift in head.shifts() {
                let byte = |word: i64| (word.wrapping_sub(head.least) >> shift) as u8;
                match &column.words {
                    Words::Narrow(words) => bytes.extend(words.iter().map(|&word| byte(word.into()))),
                    Words::Wide(words) => bytes.extend(words.iter().map(|&word| byte(word))),
                }
            }
            bytes.extend(column.nulls.iter().map(|&null| u8::from(null)));
        }
        bytes
    }

    /// `read` copies a part of the `length` bytes that [`Self::encode`] gave.
    pub fn decode(length: usize, read: &dyn Fn(Range<usize>) -> Vec<u8>) -> Result<Self> {
        let mut at = 0usize;
        let mut next = |count: usize| {
            let end = at.checked_add(count).filter(|&end| end <= length)?;
            Some(read(core::mem::replace(&mut at, end)..end))
        };
        let mut parts = || {
            let head_length = u32::from_le_bytes(next(4)?.try_into().ok()?);
            let Head { format, columns, segment_ends } = postcard::from_bytes(&next(head_length as usize)?).ok()?;
            let rows = segment_ends.last().map_or(0, |&end| end as usize);
            if format != FORMAT || rows > length {
                return None;
            }
            Some((columns.into_iter().map(|column| column.read(rows, &mut next)).collect::<Option<_>>()?, segment_ends))
        };
        let damaged = || Error::new(ErrorKind::Data, "tables", "The table's data is damaged or from another release.");
        parts().ok_or_else(damaged).and_then(|(columns, segment_ends)| Self::new(columns, segment_ends))
    }
}
