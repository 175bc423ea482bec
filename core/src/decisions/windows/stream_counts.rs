//! The counts that describe a stream.

use super::DescribedStream;
use crate::limits;
use crate::scenario::{Domain, OPTION, Place, Setting};

const ROWS: i64 = limits::DESCRIBED_ROWS.most as i64;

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

/// The counts that describe a stream.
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
/// The setting `describedStream.rowsPerSecond`.
pub static DESCRIBED_RATE: Setting = stream_count!(
    rows_per_second,
    "describedStream.rowsPerSecond",
    "Rows a second",
    "The rate at which rows arrive at the source, over all instances.",
    1,
    1_000_000_000
);
