//! The counts that describe a table or a stream.

use super::{Domain, OPTION, Place, Setting};
use crate::limits;
use crate::over::DescribedStream;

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

pub static DESCRIBED: &[&Setting] = &[
    &DESCRIBED_ROWS,
    &DESCRIBED_SEGMENTS,
    &table_count!(cardinality, "described.cardinality", "Distinct values", "The different values in the table.", ROWS),
    &DESCRIBED_PER_SEGMENT,
    &table_count!(value_bytes, "described.valueBytes", "Bytes in a value", "The length of a text value.", 100_000),
];
pub static DESCRIBED_ROWS: Setting = table_count!(rows, "described.rows", "Rows", "Rows in the table.", ROWS);
pub static DESCRIBED_SEGMENTS: Setting =
    table_count!(segments, "described.segments", "Segments", "Segments of equal size.", limits::SEGMENTS.most as i64);
pub static DESCRIBED_PER_SEGMENT: Setting =
    table_count!(per_segment, "described.perSegment", "Values in a segment", "The different values in each.", ROWS);

/// Declares a count of the scenario's stream. Setting one gives a scenario the ticket's stream, if it has none.
macro_rules! stream_count {
    ($field:ident, $name:literal, $label:literal, $help:literal, $least:expr, $most:expr) => {
        Setting {
            name: $name,
            label: $label,
            help: $help,
            domain: Domain::Whole($least, $most),
            default: None,
            usual: ($least, $most),
            place: Place::Field {
                path: $name,
                get: |scenario| Some(scenario.described_stream?.$field),
                set: |scenario, value| {
                    if let Some(value) = value {
                        scenario.described_stream.get_or_insert(DescribedStream::TICKET).$field = value;
                    }
                },
            },
            ..OPTION
        }
    };
}

pub static DESCRIBED_STREAM: &[&Setting] = &[
    &stream_count!(keys, "describedStream.keys", "Keys in all", "The keys that rows draw from evenly.", 1, ROWS),
    &DESCRIBED_RATE,
    &stream_count!(
        delay_ms,
        "describedStream.delayMs",
        "Watermark delay, ms",
        "How far the watermark trails.",
        0,
        10_000_000_000
    ),
    &stream_count!(
        interval_ms,
        "describedStream.intervalMs",
        "Watermark interval, ms",
        "The time between two.",
        1,
        100_000_000
    ),
    &stream_count!(parallelism, "describedStream.parallelism", "Parallelism", "The window's instances.", 1, 32_768),
];
pub static DESCRIBED_RATE: Setting = stream_count!(
    rows_per_second,
    "describedStream.rowsPerSecond",
    "Rows a second",
    "The rate at which rows arrive at the source, over all instances.",
    1,
    1_000_000_000
);
