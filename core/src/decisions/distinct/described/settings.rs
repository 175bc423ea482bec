//! The counts that describe a table.

use crate::limits;
use crate::scenario::{Domain, OPTION, Place, Setting};

const ROWS: i64 = limits::DESCRIBED_ROWS.most as i64;

/// Declares a count of the first described table.
macro_rules! table_count {
    ($field:ident, $name:literal, $label:literal, $help:literal, $most:expr) => {
        Setting {
            name: $name,
            label: $label,
            help: $help,
            domain: Domain::Whole(1, $most),
            default: None,
            usual: (1, $most),
            place: Place::Field {
                path: $name,
                get: |scenario| scenario.tables.values().find_map(|source| source.described)?.$field.into(),
                set: |scenario, value| {
                    let table = scenario.tables.values_mut().find_map(|source| source.described.as_mut());
                    table.into_iter().zip(value).for_each(|(table, value)| table.$field = value.into());
                },
            },
            ..OPTION
        }
    };
}

/// The counts that describe a table.
pub static DESCRIBED: &[&Setting] = &[
    &DESCRIBED_ROWS,
    &DESCRIBED_SEGMENTS,
    &table_count!(cardinality, "described.cardinality", "Distinct values", "The different values in the table.", ROWS),
    &DESCRIBED_PER_SEGMENT,
    &table_count!(value_bytes, "described.valueBytes", "Bytes in a value", "The length of a text value.", 100_000),
];
/// The setting `described.rows`.
pub static DESCRIBED_ROWS: Setting = table_count!(rows, "described.rows", "Rows", "Rows in the table.", ROWS);
/// The setting `described.segments`.
pub static DESCRIBED_SEGMENTS: Setting =
    table_count!(segments, "described.segments", "Segments", "Segments of equal size.", limits::SEGMENTS.most as i64);
/// The setting `described.perSegment`.
pub static DESCRIBED_PER_SEGMENT: Setting =
    table_count!(per_segment, "described.perSegment", "Values in a segment", "The different values in each.", ROWS);
