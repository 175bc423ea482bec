//! The parts of a report that tell of one run's operators.

use crate::operators::scan;
use crate::prelude::*;
use crate::run::Run;

/// One reading of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScanReport {
    /// The table's name.
    pub table: String,
    /// The table's, read or not.
    pub segments: u64,
    /// Those that their least and greatest values ruled out.
    pub segments_skipped: u64,
    /// Whether or not they passed the scan's filter.
    pub rows_read: u64,
    /// Those that passed the scan's filter.
    pub rows_returned: u64,
    /// Those of them that a join's runtime filter then removed, since they could not match.
    pub rows_runtime_filtered: u64,
}

impl From<&scan::Summary> for ScanReport {
    fn from(scan: &scan::Summary) -> Self {
        Self {
            table: scan.table.clone(),
            segments: scan.segments.into(),
            segments_skipped: scan.segments_skipped.into(),
            rows_read: scan.rows_read,
            rows_returned: scan.rows_returned,
            rows_runtime_filtered: scan.filtered.iter().map(|counts| counts.removed).sum(),
        }
    }
}

/// A node of the plan, and those beneath it. The shape of a query's plan may change from release to release.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlanReport {
    /// Parents come before their inputs, and the result is 0.
    pub id: u32,
    /// The operator, such as `scan` or `join`.
    pub kind: String,
    /// The rows that it returned.
    pub rows: u64,
    /// Those that the planner expected.
    #[serde(rename = "estimatedRows")]
    pub estimated_rows: u64,
    /// Its inputs. A join's probe side comes first.
    pub children: Vec<PlanReport>,
}

impl PlanReport {
    pub(super) fn of(run: &Run, id: usize) -> Option<Self> {
        let node = run.outline().nodes.get(id)?;
        let children = node.inputs.iter().filter_map(|&input| Self::of(run, input)).collect();
        Some(Self {
            id: id as u32,
            kind: node.kind.clone(),
            rows: *run.summary().returned.get(id)?,
            estimated_rows: node.expected,
            children,
        })
    }
}
