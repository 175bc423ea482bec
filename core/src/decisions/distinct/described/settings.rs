//! The counts that describe a table.

use crate::limits;
use crate::scenario::Setting;

const ROWS: i64 = limits::DESCRIBED_ROWS.most as i64;

/// Declares a count of the first described table.
macro_rules! table_count {
    ($field:ident, $name:literal, $label:literal, $help:literal, $most:expr) => {
        Setting::whole_field(
            [$name, $label, $help],
            (1, $most),
            (1, $most),
            |scenario| scenario.tables.values().find_map(|source| source.described)?.$field.into(),
            |scenario, value| {
                let table = scenario.tables.values_mut().find_map(|source| source.described.as_mut());
                table.into_iter().zip(value).for_each(|(table, value)| table.$field = value.into());
            },
        )
    };
}

/// The counts that describe a table.
pub static DESCRIBED: &[&Setting] = &[
    &DESCRIBED_ROWS,
    &DESCRIBED_SEGMENTS,
    &table_count!(cardinality, "described.cardinality", "Distinct values", "The different values in the table.", ROWS),
    &DESCRIBED_PER_SEGMENT,
    &VALUE_BYTES,
];

/// The setting `described.valueBytes`. A table of sketches has it too.
pub static VALUE_BYTES: Setting = Setting::whole_field(
    ["described.valueBytes", "Bytes in a value", "The length of a text value."],
    (1, 100_000),
    (1, 100_000),
    |scenario| {
        let source = scenario.tables.values().find(|source| source.is_modelled())?;
        source.described.map_or(source.sketches.as_ref().and_then(|own| own.value_bytes), |own| own.value_bytes)
    },
    |scenario, bytes| {
        if let Some(source) = scenario.tables.values_mut().find(|source| source.is_modelled()) {
            source.described.iter_mut().for_each(|own| own.value_bytes = bytes);
            source.sketches.iter_mut().for_each(|own| own.value_bytes = bytes);
        }
    },
);
/// The setting `described.rows`.
pub static DESCRIBED_ROWS: Setting = table_count!(rows, "described.rows", "Rows", "Rows in the table.", ROWS);
/// The setting `described.segments`.
pub static DESCRIBED_SEGMENTS: Setting =
    table_count!(segments, "described.segments", "Segments", "Segments of equal size.", limits::SEGMENTS.most as i64);
/// The setting `described.perSegment`.
pub static DESCRIBED_PER_SEGMENT: Setting =
    table_count!(per_segment, "described.perSegment", "Values in a segment", "The different values in each.", ROWS);
