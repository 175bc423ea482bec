//! Its part of the report.

use super::{Knowledge, Summary};
use crate::prelude::*;

/// What a trimmed or flushed GROUP BY has sent, and what Pinot would say of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GroupReport {
    /// The flag that Pinot would return. A server's last cut does not set it.
    pub groups_trimmed: bool,
    /// The flag that Pinot would return.
    pub num_groups_limit_reached: bool,
    /// Summed over servers and rounds.
    pub groups_sent: u64,
    /// Summed over servers. A last one counts if it is not empty.
    pub flushes: u64,
    /// The most that one server held.
    pub peak_groups: u64,
    /// How often the broker waited for the servers.
    pub rounds: u64,
    /// How many groups there really are.
    pub groups: u64,
    /// The rows that no exact answer could have in their place, and those that are lacking.
    pub wrong_rows: u64,
    /// The most that any sum can lack, if the broker could work that out.
    pub error_bound: Option<f64>,
}

impl From<&Summary> for GroupReport {
    fn from(Summary { totals, rounds, groups, wrong_rows, knowledge, .. }: &Summary) -> Self {
        Self {
            groups_trimmed: totals.is_trimmed,
            num_groups_limit_reached: totals.is_limit_reached,
            groups_sent: totals.sent,
            flushes: totals.flushes,
            peak_groups: totals.peak,
            rounds: *rounds,
            groups: *groups,
            wrong_rows: *wrong_rows,
            error_bound: match *knowledge {
                Knowledge::Exact => Some(0.0),
                Knowledge::Bounded { most, .. } => Some(most),
                Knowledge::RightGroups | Knowledge::Unbounded => None,
            },
        }
    }
}
