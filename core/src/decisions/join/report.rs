//! Its part of the report.

use crate::prelude::*;
use crate::run::Run;

/// The guard's counters when the query ended or was cancelled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

impl JoinReport {
    /// A profile has a report of its own.
    pub(super) fn of(run: &Run) -> Option<Self> {
        run.outline().decisions.join.as_ref().filter(|outline| !outline.is_profile)?;
        let summary = run.summary().decisions.join.as_ref()?;
        Some(Self {
            original: summary.counts.original,
            joined: summary.joined,
            max_fan_out: summary.counts.max_fan_out,
            reordered: run.outline().is_reordered,
            rows_delivered: summary.counts.delivered(),
        })
    }
}

/// Why a run's query was cancelled. A profile's query has ended by itself.
pub(crate) fn message(run: &Run) -> Option<String> {
    let outline = run.outline().decisions.join.as_ref().filter(|outline| !outline.is_profile)?;
    let summary = run.summary().decisions.join.as_ref()?;
    Some(outline.message(summary.cancellation.as_ref()?, &summary.counts))
}
