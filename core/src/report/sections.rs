//! The parts of a report that tell of one run's operators.

use crate::distinct::{self, Mode};
use crate::prelude::*;
use crate::run::Run;
use crate::scan;
use crate::stats::{Answer, Confidence, Count};

/// One reading of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScanReport {
    pub table: String,
    pub segments: u64,
    /// Those that their least and greatest values ruled out.
    pub segments_skipped: u64,
    pub rows_read: u64,
    /// Those that passed the scan's filter.
    pub rows_returned: u64,
}

impl From<&scan::Summary> for ScanReport {
    fn from(scan: &scan::Summary) -> Self {
        Self {
            table: scan.table.clone(),
            segments: scan.segments.into(),
            segments_skipped: scan.segments_skipped.into(),
            rows_read: scan.rows_read,
            rows_returned: scan.rows_returned,
        }
    }
}

/// A node of the plan, and those beneath it. The shape of a query's plan may change from release to release.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlanReport {
    pub id: u32,
    pub kind: String,
    /// The rows that it returned.
    pub rows: u64,
    /// Its inputs. A join's probe side comes first.
    pub children: Vec<PlanReport>,
}

impl PlanReport {
    pub(super) fn of(run: &Run, id: usize) -> Option<Self> {
        let node = run.outline().nodes.get(id)?;
        let children = node.inputs.iter().filter_map(|&input| Self::of(run, input)).collect();
        Some(Self { id: id as u32, kind: node.kind.clone(), rows: *run.summary().returned.get(id)?, children })
    }
}

/// Counts are summed over servers. Bytes are modelled, and are the highest on any one server.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DistinctReport {
    pub mode: Mode,
    pub segments_consumed: u64,
    /// For a described table, the least and the most segments that it is likely to consume. It is not a bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments_range: Option<[u64; 2]>,
    /// The last one counts, also when it is the only one.
    pub flushes: u64,
    pub rows_emitted: u64,
    /// Segments that were read ahead and never used count too.
    pub num_docs_scanned: u64,
    pub total_docs: u64,
    pub peak_accumulator_bytes: u64,
    pub peak_queue_bytes: u64,
    pub peak_tracker_bytes: u64,
    /// The highest sum of the three at one moment.
    pub peak_bytes: u64,
    /// Values that were hashed for a tracker.
    pub values_hashed: u64,
    /// Those of them that had to be sent to a tracker that the servers share.
    pub values_sent_to_tracker: u64,
}

impl From<&distinct::Summary> for DistinctReport {
    fn from(summary: &distinct::Summary) -> Self {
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

/// The guard's counters when the query ended or was cancelled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct JoinReport {
    /// Rows that all scans returned, build sides too.
    pub original: u64,
    /// The sum of the joins' rows or, with `joinCounting` set to anything else, the largest join's.
    pub joined: u64,
    /// The most build rows that one probe row matched.
    pub max_fan_out: u64,
    /// Whether the joins ran in another order than written.
    pub reordered: bool,
    /// Rows that had left the last join, which an INSERT would have written.
    pub rows_delivered: u64,
}

/// A window's counters, summed over its instances.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OverReport {
    /// Those at the end of input too.
    pub timers_fired: u64,
    pub timers_fired_for_nothing: u64,
    pub peak_timers_stored: u64,
    pub entries_walked: u64,
    pub comparisons: u64,
    pub state_reads: u64,
    pub state_writes: u64,
    pub peak_rows_buffered: u64,
    /// On the virtual clock.
    pub mean_wait_ms: u64,
    /// Rows that were still buffered after a watermark at or above their rowtime.
    pub rows_held_back: u64,
    pub late_dropped: u64,
    /// The least bounded delay that keeps every row. It is given if rows were dropped or, with watermarks on the
    /// clock, if they could have been.
    pub delay_to_keep_all: Option<u64>,
    /// The aggregates whose integer sum wrapped around.
    pub wrapped_sums: Vec<String>,
}

impl From<&crate::over::Summary> for OverReport {
    fn from(crate::over::Summary { stream, counters, wrapped, .. }: &crate::over::Summary) -> Self {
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

/// What the planner is told about a table. `None` is unknown, or not asked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StatisticsReport {
    pub rows: Option<u64>,
    pub confidence: Confidence,
    pub usable: bool,
    /// Only a hybrid table has one.
    pub boundary_ms: Option<i64>,
    pub range_rows: Option<u64>,
}

impl From<Answer> for StatisticsReport {
    fn from(Answer { rows, confidence, boundary, range_rows, .. }: Answer) -> Self {
        Self {
            rows: rows.known(),
            confidence,
            usable: confidence.is_usable(),
            boundary_ms: boundary,
            range_rows: range_rows.and_then(Count::known),
        }
    }
}
