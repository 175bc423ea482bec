//! Columnar tables.
//!
//! Every cell is one 64-bit *word* plus a null flag, whatever its type. Integers, booleans and
//! timestamps are their own word. A float's word orders as the float does. A decimal is a scaled
//! integer. Text and bytes are codes into a dictionary. Equal values therefore have equal words, and
//! operators hash and copy words without knowing the type; a [`Field`] gives words their meaning.

mod binary;
mod builder;
mod column;
mod compare;
pub mod decimal;
mod described;
mod dictionary;
mod field;
mod generate;
pub mod time;
pub mod time_text;
use core::cell::OnceCell;
use core::ops::Range;

pub use builder::ColumnBuilder;
pub use builder::{float_cell, parse_hex};
pub use column::{Column, NULL_CODE};
pub use compare::compare_across;
pub use described::{Described, Measured, Overlap, Strided, Unions};
pub use dictionary::{Dictionary, Interner};
pub use field::Field;
pub use field::{Class, float_word, word_float};
pub use generate::{Generator, Keys, Sequence, Stream, Values};

use crate::limits;
use crate::prelude::*;
pub use crate::value::{Type, Value};
pub use crate::value::{parse_boolean, parse_integer};

/// Columns of equal length, cut into segments.
#[derive(Clone, Debug)]
pub struct Table {
    /// Shared by the tables that cut the same rows in other ways.
    columns: Rc<[Column]>,
    /// The row after each segment's last.
    segment_ends: Vec<u32>,
    /// For each column, once a query has asked.
    zones: Vec<OnceCell<Rc<[Zone]>>>,
    /// For each column, once a planner has asked: about how many different values it has.
    sketched: Vec<OnceCell<f64>>,
    /// The counts that it stands for, if it stores no rows.
    pub described: Option<Described>,
    /// Only if those counts come from a sketch of each segment.
    pub unions: Option<Rc<dyn Unions>>,
}

/// What a segment knows of one column: the words of its least and greatest value, unless it has only nulls.
pub type Zone = Option<(i64, i64)>;

impl Table {
    pub fn new(columns: Vec<Column>, segment_ends: Vec<u32>) -> Result<Self> {
        let (zones, sketched) = (vec![OnceCell::new(); columns.len()], vec![OnceCell::new(); columns.len()]);
        let table = Self { zones, sketched, columns: columns.into(), segment_ends, described: None, unions: None };
        limits::COLUMNS.check(table.columns.len() as u64, "tables")?;
        limits::SEGMENTS.check(table.segments() as u64, "tables")?;
        limits::ROWS.check(table.rows() as u64, "tables")?;
        if !table.segment_ends.is_sorted() || !table.columns.iter().all(|column| column.is_whole(table.rows())) {
            return Err(Error::new(ErrorKind::Data, "tables", "The table's columns and segments do not agree."));
        }
        Ok(table)
    }

    /// The same rows, cut into segments of `size`.
    pub fn resegmented(self, size: u32) -> Result<Self> {
        let rows = self.rows() as u32;
        let ends = (1..=rows.div_ceil(size)).map(|segment| segment.saturating_mul(size).min(rows));
        limits::SEGMENTS.check(rows.div_ceil(size).into(), "tables")?;
        Ok(Self { segment_ends: ends.collect(), zones: vec![OnceCell::new(); self.columns.len()], ..self })
    }

    /// A table of some of these rows, given for each of its segments.
    pub fn gathered(&self, segments: &[Vec<u32>]) -> Result<Self> {
        let ends = segments.iter().scan(0, |end, rows| {
            *end += rows.len() as u32;
            Some(*end)
        });
        let rows = segments.concat();
        Self::new(self.columns.iter().map(|column| column.gathered(&rows)).collect(), ends.collect())
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn rows(&self) -> usize {
        self.segment_ends.last().map_or(0, |&end| end as usize)
    }

    /// Its rows, whether they are stored or described.
    pub fn docs(&self) -> u64 {
        self.described.map_or(self.rows() as u64, |described| described.rows as u64)
    }

    /// The same for one segment.
    pub fn docs_of(&self, segment: usize) -> u64 {
        match (&self.unions, self.described) {
            (Some(unions), _) => unions.docs_of(segment),
            (None, Some(described)) => described.rows_of(segment),
            (None, None) => self.segment(segment).len() as u64,
        }
    }

    pub fn segments(&self) -> usize {
        self.segment_ends.len()
    }

    /// The rows of one segment.
    pub fn segment(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.segment_ends[previous]);
        start as usize..self.segment_ends[index] as usize
    }

    /// What each segment knows of a column.
    pub fn zones(&self, column: usize) -> &Rc<[Zone]> {
        let zone = |segment| self.columns[column].extent(self.segment(segment));
        self.zones[column].get_or_init(|| (0..self.segments()).map(zone).collect())
    }

    /// What `sketch` estimates of a column. That reads the whole column, so the table keeps the answer for later runs.
    pub fn sketched_values(&self, column: usize, sketch: impl FnOnce(&Column) -> f64) -> f64 {
        *self.sketched[column].get_or_init(|| sketch(&self.columns[column]))
    }

    /// The heap that the table holds.
    pub fn bytes(&self) -> u64 {
        self.columns.iter().map(Column::bytes).chain(self.unions.iter().map(|unions| unions.bytes())).sum()
    }
}
