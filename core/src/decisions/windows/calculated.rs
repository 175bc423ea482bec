//! What each version costs on a stream that is known only by its counts, once that stream has settled.
//!
//! Rows are taken to arrive evenly and in order, each with a key that is drawn evenly. A row then waits for the delay,
//! and on average for half an interval more. The state operations are those that [`super::state`] counts.

use crate::json::{number, rounded};
use crate::prelude::*;

const MS: f64 = 1_000.0;
/// A row is read and written as it is buffered, an entry as it is emitted, and the accumulator at each firing.
const READ_AND_WRITE: f64 = 2.0;

/// A stream that is known only by its counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DescribedStream {
    /// The keys that rows draw from evenly.
    #[serde(deserialize_with = "number")]
    pub keys: i64,
    /// The rate at which rows arrive at the source, whether or not the job keeps up with it.
    #[serde(deserialize_with = "rounded")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub rows_per_second: i64,
    /// How far the watermark trails.
    #[serde(deserialize_with = "number")]
    pub delay_ms: i64,
    /// The time between two watermarks.
    #[serde(deserialize_with = "number")]
    pub interval_ms: i64,
    /// The window's instances.
    #[serde(deserialize_with = "number")]
    pub parallelism: i64,
}

/// What one instance of a version must do to keep up with a described stream. It is calculated, and not run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StreamLoad {
    /// The timers that fire.
    pub timers_per_second: f64,
    /// State reads and writes.
    pub state_operations_per_second: f64,
    /// Just before a watermark, when they are most.
    pub rows_held: f64,
    /// At the same moment.
    pub timers_stored: f64,
}

impl DescribedStream {
    /// FLINK-37213's. The ticket gives no delay, and its 10,000 timers for each row imply this one.
    pub const TICKET: Self =
        Self { keys: 50_000_000, rows_per_second: 270, delay_ms: 2_000_000, interval_ms: 200, parallelism: 50 };

    /// How many different keys to expect among some rows.
    fn keys_among(&self, rows: f64) -> f64 {
        let keys = self.keys as f64;
        rows.min(-keys * libm::expm1(rows * libm::log1p(-1.0 / keys)))
    }

    /// The load of version 1, and that of version 2.
    pub fn loads(&self) -> [StreamLoad; 2] {
        let rows_each_ms = self.rows_per_second as f64 / MS;
        // Rows of one key in one millisecond share an entry.
        let entries_each_ms = self.keys_among(rows_each_ms);
        // A watermark that does not advance fires nothing, and only a row advances it.
        let interval = (self.interval_ms as f64).max(1.0 / rows_each_ms);
        let longest_wait = self.delay_ms as f64 + interval;
        let entries_held = entries_each_ms * longest_wait;
        let keys_held = self.keys_among(rows_each_ms * longest_wait);

        // A key is never split, so instances beyond the number of keys stand idle.
        let instances = self.parallelism.min(self.keys) as f64;
        let load = |timers_each_ms: f64, walked_each_ms: f64, timers_stored: f64| {
            let operations = READ_AND_WRITE * (rows_each_ms + entries_each_ms + timers_each_ms) + walked_each_ms;
            StreamLoad {
                timers_per_second: timers_each_ms * MS / instances,
                state_operations_per_second: operations * MS / instances,
                rows_held: rows_each_ms * longest_wait / instances,
                timers_stored: timers_stored / instances,
            }
        };
        [load(keys_held / interval, entries_held / interval, keys_held), load(entries_each_ms, 0.0, entries_held)]
    }
}
