//! A model of the heap that one server's leaf holds. It is arithmetic on real contents, not a JVM measurement.
//!
//! Every table is a hash set kept half full, so an entry pays for two buckets.
//!
//! - One column of fixed width is a primitive set: twice the width, so 16 bytes for a LONG.
//! - Anything else is a set of objects: 16 bytes for two references, plus the value. Text, bytes and
//!   decimals take 24 bytes plus their length. A tuple takes 16 bytes, plus 8 and the value for each cell.
//! - A tracker takes 16 bytes for each exact hash, or for each of a theta sketch's nominal entries. An HLL sketch
//!   takes one byte for each.

use super::Family;
use crate::exec::Layout;
use crate::prelude::*;
use crate::table::{Described, Type};

pub(super) const HASH: u64 = 16;
const REFERENCE: u64 = 8;
const ARRAY_HEADER: u64 = 16;
const TEXT_HEADER: u64 = 24;

/// Modelled bytes. In a peak, each part is its own highest, and `together` is the highest sum at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// The table of values that have yet to be flushed.
    pub accumulator: u64,
    /// Tables that are scanned and not yet merged, those held by blocked workers too.
    pub queue: u64,
    /// The exit rule's set or sketch.
    pub tracker: u64,
    /// All three parts.
    pub together: u64,
}

impl Memory {
    pub(super) fn new(accumulator: u64, queue: u64, tracker: u64) -> Self {
        Self { accumulator, queue, tracker, together: accumulator + queue + tracker }
    }

    pub(super) fn larger(self, other: Self) -> Self {
        Self {
            accumulator: self.accumulator.max(other.accumulator),
            queue: self.queue.max(other.queue),
            tracker: self.tracker.max(other.tracker),
            together: self.together.max(other.together),
        }
    }
}

pub(super) fn of_described_value(table: &Described) -> u64 {
    table.value_bytes.map_or(2 * size_of::<i64>() as u64, |length| 2 * REFERENCE + TEXT_HEADER + length as u64)
}

pub(super) fn of_sketch(family: Family, nominal_entries: u32) -> u64 {
    match family {
        Family::Theta => HASH * u64::from(nominal_entries),
        Family::Hll => nominal_entries.into(),
    }
}

/// The modelled size of packed rows in a table.
pub(super) fn of_rows(layout: &Layout, rows: &[i64]) -> u64 {
    let count = (rows.len() / layout.width) as u64;
    let overhead = match layout.fields.as_slice() {
        [field] => match field.ty.width() {
            Some(width) => return count * 2 * width,
            None => 2 * REFERENCE,
        },
        tuple => 2 * REFERENCE + ARRAY_HEADER + REFERENCE * tuple.len() as u64,
    };
    let column = |(place, field): (usize, &crate::table::Field)| -> u64 {
        let cells = rows.chunks_exact(layout.width).filter_map(|row| layout.cell(row, place));
        let dictionary = field.dictionary();
        match field.ty.width() {
            Some(width) if !field.nullable => width * count,
            Some(width) => width * cells.count() as u64,
            None if field.ty == Type::BigDecimal => {
                cells.map(|word| TEXT_HEADER + field.spelling(word).len() as u64).sum()
            }
            None if field.ty == Type::Bytes => {
                cells.map(|code| TEXT_HEADER + dictionary.span(code).len() as u64 / 2).sum()
            }
            None => cells.map(|code| TEXT_HEADER + dictionary.span(code).len() as u64).sum(),
        }
    };
    count * overhead + layout.fields.iter().enumerate().map(column).sum::<u64>()
}
