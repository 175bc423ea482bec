//! Its part of the report.

use super::{Answer, Confidence, Count};
use crate::prelude::*;

/// What the planner is told about a table. `None` is unknown, or not asked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StatisticsReport {
    /// The table's count.
    pub rows: Option<u64>,
    /// How far that can be trusted.
    pub confidence: Confidence,
    /// Whether the planner takes it.
    pub usable: bool,
    /// Only a hybrid table has one.
    pub boundary_ms: Option<i64>,
    /// The estimate of the rows within the catalog's `range`.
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
