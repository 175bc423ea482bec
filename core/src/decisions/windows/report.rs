//! Its part of the report.

use super::Summary;
use crate::prelude::*;

/// A window's counters, summed over its instances.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OverReport {
    /// Those at the end of input too.
    pub timers_fired: u64,
    /// Those that emitted no row.
    pub timers_fired_for_nothing: u64,
    /// The most that were set at once.
    pub peak_timers_stored: u64,
    /// Buffered rowtimes that firings looked at.
    pub entries_walked: u64,
    /// Of a walked rowtime with the watermark, and in sorting those that were due.
    pub comparisons: u64,
    /// Reads of keyed state.
    pub state_reads: u64,
    /// Writes of keyed state.
    pub state_writes: u64,
    /// The most rows that waited at once.
    pub peak_rows_buffered: u64,
    /// On the virtual clock.
    pub mean_wait_ms: u64,
    /// Rows that were still buffered after a watermark at or above their rowtime.
    pub rows_held_back: u64,
    /// Rows that came at or below the watermark.
    pub late_dropped: u64,
    /// The least bounded delay that keeps every row. It is given if rows were dropped or, with watermarks on the
    /// clock, if they could have been.
    pub delay_to_keep_all: Option<u64>,
    /// The aggregates whose integer sum wrapped around.
    pub wrapped_sums: Vec<String>,
}

impl From<&Summary> for OverReport {
    fn from(Summary { stream, counters, wrapped, .. }: &Summary) -> Self {
        Self {
            timers_fired: counters.timers_fired,
            timers_fired_for_nothing: counters.fired_idle,
            peak_timers_stored: counters.most_timers_stored,
            entries_walked: counters.entries_walked,
            comparisons: counters.comparisons,
            state_reads: counters.reads,
            state_writes: counters.writes,
            peak_rows_buffered: counters.most_buffered,
            mean_wait_ms: counters.mean_wait(),
            rows_held_back: counters.held_back,
            late_dropped: stream.late,
            delay_to_keep_all: stream.delay_to_keep_all,
            wrapped_sums: wrapped.clone(),
        }
    }
}
