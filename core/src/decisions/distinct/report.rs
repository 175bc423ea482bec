//! Its part of the report.

use super::{Mode, Summary};
use crate::prelude::*;

/// Counts are summed over servers. Bytes are modelled, and are the highest on any one server.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DistinctReport {
    /// How it ran.
    pub mode: Mode,
    /// Segments whose values reached an accumulator.
    pub segments_consumed: u64,
    /// For a described table, the least and the most segments that it is likely to consume. It is not a bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments_range: Option<[u64; 2]>,
    /// The last one counts, also when it is the only one.
    pub flushes: u64,
    /// The rows in all flushes, repeats included.
    pub rows_emitted: u64,
    /// Segments that were read ahead and never used count too.
    pub num_docs_scanned: u64,
    /// The docs of its input, scanned or not.
    pub total_docs: u64,
    /// The table of values that had yet to be flushed.
    pub peak_accumulator_bytes: u64,
    /// Tables that were scanned and not yet merged.
    pub peak_queue_bytes: u64,
    /// The exit rule's set or sketch.
    pub peak_tracker_bytes: u64,
    /// The highest sum of the three at one moment.
    pub peak_bytes: u64,
    /// Values that were hashed for a tracker.
    pub values_hashed: u64,
    /// Those of them that had to be sent to a tracker that the servers share.
    pub values_sent_to_tracker: u64,
}

impl From<&Summary> for DistinctReport {
    fn from(summary: &Summary) -> Self {
        Self {
            mode: summary.mode,
            segments_consumed: summary.totals.segments_merged.into(),
            segments_range: summary.range.map(|range| range.map(|end| end.totals.segments_merged.into())),
            flushes: summary.totals.flushes.into(),
            rows_emitted: summary.totals.emitted,
            num_docs_scanned: summary.totals.docs_scanned,
            total_docs: summary.total_docs,
            peak_accumulator_bytes: summary.peak.accumulator,
            peak_queue_bytes: summary.peak.queue,
            peak_tracker_bytes: summary.peak.tracker,
            peak_bytes: summary.peak.together,
            values_hashed: summary.totals.hashed,
            values_sent_to_tracker: summary.totals.sent_to_tracker,
        }
    }
}
