//! The form that samples ship in and workers receive.
//!
//! After a head comes each column: its dictionary's text and the ends of its entries; a decimal's two scales; its words,
//! less their minimum, one byte of every row at a time; and its null flags. Such planes compress well. The writer and the
//! reader each hold only a slice of one besides the table.
//!
//! A large sample ships as its head alone, and as a table of one column for each of its columns.

use core::ops::Range;

use super::{Column, Dictionary, Field, Table, Type};
use crate::prelude::*;
use cutoff_kernels::{Words, slices};

/// It changes whenever the samples must be made anew.
const FORMAT: u8 = 3;
/// The format of a head that no columns follow.
const HEAD_ONLY: u8 = FORMAT | 0x80;

/// Gives the next so many bytes, unless too few are left.
type Next<'a> = &'a mut dyn FnMut(usize) -> Option<Vec<u8>>;

#[derive(Serialize, Deserialize)]
struct Head {
    format: u8,
    columns: Vec<ColumnHead>,
    segment_ends: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct ColumnHead {
    name: String,
    ty: Type,
    nullable: bool,
    /// The bytes of the dictionary's text, and those of its entries' lengths.
    dictionary: (usize, usize),
    least: i64,
    most: i64,
}

impl Head {
    fn encode(&self) -> Vec<u8> {
        let bytes = postcard::to_allocvec(self).unwrap_or_default();
        [&(bytes.len() as u32).to_le_bytes()[..], &bytes].concat()
    }
}

impl ColumnHead {
    fn of(column: &Column) -> Self {
        let (least, most) = column.words.extent().unwrap_or_default();
        let Field { name, ty, nullable, .. } = column.field.clone();
        let dictionary = column.field.dictionary();
        Self { name, ty, nullable, dictionary: (dictionary.text.len(), lengths(&dictionary).len()), least, most }
    }

    /// The bytes that the column takes.
    fn size(&self, rows: usize) -> usize {
        let scale = if self.ty == Type::BigDecimal { 2 } else { 0 };
        self.dictionary.0 + self.dictionary.1 + scale + rows * (self.shifts().count() + usize::from(self.nullable))
    }

    fn read_field(&self, next: Next) -> Option<Field> {
        let text = String::from_utf8(next(self.dictionary.0)?).ok()?;
        let mut ends: Vec<u32> = postcard::from_bytes(&next(self.dictionary.1)?).ok()?;
        for entry in 1..ends.len() {
            ends[entry] = ends[entry].checked_add(ends[entry - 1])?;
        }
        let mut field = Field::new(&self.name, self.ty, self.nullable);
        if let Some(scale) = &mut field.scale {
            *scale = next(1)?.pop().filter(|&scale| scale <= super::decimal::MOST_SCALE)?;
            field.declared_scale = next(1)?.pop().filter(|&scale| scale > 0);
        }
        field.dictionary.replace(Dictionary { text, ends });
        Some(field)
    }

    /// Where each plane's byte lies in a word.
    fn shifts(&self) -> impl Iterator<Item = u32> + use<> {
        (0..=self.most.abs_diff(self.least).checked_ilog2().unwrap_or(0)).step_by(8)
    }

    fn read(self, rows: usize, next: Next) -> Option<Column> {
        let field = self.read_field(next)?;
        let mut words = Words::zeros(rows, self.least..=self.most);
        for shift in self.shifts() {
            // The lowest plane also adds the minimum.
            let offset = if shift == 0 { self.least } else { 0 };
            for run in slices(rows) {
                words.add_plane(run.start, &next(run.len())?, shift, offset);
            }
        }
        let nulls = if self.nullable { next(rows)? } else { Vec::new() };
        Some(Column { field, words, nulls: nulls.into_iter().map(|flag| flag != 0).collect() })
    }
}

fn damaged() -> Error {
    Error::new(ErrorKind::Data, "tables", "The table's data is damaged or from another release.")
}

/// The length of each entry, in as few bytes as it takes.
fn lengths(dictionary: &Dictionary) -> Vec<u8> {
    let lengths = Vec::from_iter((0..dictionary.len() as i64).map(|code| dictionary.span(code).len() as u32));
    postcard::to_allocvec(&lengths).unwrap_or_default()
}

impl Table {
    pub fn encode(&self) -> Vec<u8> {
        self.encode_into(Vec::with_capacity, |bytes, part| bytes.extend_from_slice(part))
    }

    /// Its columns' names and types and its segments. Decoded, that is a table whose columns are all absent.
    pub fn encode_head(&self) -> Vec<u8> {
        self.head(HEAD_ONLY).encode()
    }

    fn head(&self, format: u8) -> Head {
        Head {
            format,
            columns: self.columns.iter().map(ColumnHead::of).collect(),
            segment_ends: self.segment_ends.clone(),
        }
    }

    /// `make` is given the whole length, and `append` then each part in turn.
    pub fn encode_into<Bytes>(
        &self,
        make: impl FnOnce(usize) -> Bytes,
        mut append: impl FnMut(&mut Bytes, &[u8]),
    ) -> Bytes {
        let head = self.head(FORMAT);
        let head_bytes = head.encode();
        let body: usize = head.columns.iter().map(|column| column.size(self.rows())).sum();
        let mut bytes = make(head_bytes.len() + body);
        let mut append = |part: &[u8]| append(&mut bytes, part);
        append(&head_bytes);
        for (column, head) in self.columns.iter().zip(&head.columns) {
            append(column.field.dictionary().text.as_bytes());
            append(&lengths(&column.field.dictionary()));
            if let Some(scale) = column.field.scale {
                append(&[scale, column.field.declared_scale.unwrap_or(0)]);
            }
            for shift in head.shifts() {
                slices(self.rows()).for_each(|run| append(&column.words.plane(run, head.least, shift)));
            }
            append(&Vec::from_iter(column.nulls.iter().map(|&null| u8::from(null))));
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
            let read = |column: ColumnHead| match format {
                FORMAT if rows <= length => column.read(rows, &mut next),
                HEAD_ONLY => Some(Column::new(Field::new(&column.name, column.ty, column.nullable), 0)),
                _ => None,
            };
            Some((columns.into_iter().map(read).collect::<Option<_>>()?, segment_ends, format == HEAD_ONLY))
        };
        match parts().ok_or_else(damaged)? {
            (columns, segment_ends, true) if segment_ends.is_sorted() => {
                Ok(Self { segment_ends, ..Self::new(columns, Vec::new())? })
            }
            (columns, segment_ends, _) => Self::new(columns, segment_ends),
        }
    }

    /// The names of the columns whose cells have yet to come. No query may read those.
    pub fn absent_columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|column| column.len() != self.rows()).map(|column| column.field.name.as_str())
    }

    /// Takes the cells of its absent columns from another table of the same rows.
    pub fn fill_from(&mut self, other: &Self) -> Result<()> {
        let rows = self.rows();
        if other.rows() != rows {
            return Err(damaged());
        }
        for given in other.columns() {
            if self.absent_columns().any(|name| name == given.field.name) {
                let columns = Rc::make_mut(&mut self.columns).iter_mut();
                columns
                    .filter(|column| column.field.name == given.field.name)
                    .for_each(|column| *column = given.clone());
            }
        }
        Ok(())
    }
}
