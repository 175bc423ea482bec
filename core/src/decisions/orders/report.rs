//! Its part of the report.

use super::{Outline, Summary};
use crate::prelude::*;

/// The orders of the outermost inner joins.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct JoinOrdersReport {
    /// How many there are that are left-deep and have no cross product.
    pub count: u64,
    /// Null if it has a cross product.
    pub written: Option<OrderReport>,
    /// The one with the least estimate.
    pub chosen: OrderReport,
    /// The one with the least true cost.
    pub best: OrderReport,
    /// The one with the greatest.
    pub worst: OrderReport,
}

/// One order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OrderReport {
    /// The tables' aliases.
    pub order: Vec<String>,
    /// The rows that its joins return.
    pub rows: u64,
    /// What the planner expected of that.
    pub estimated_rows: u64,
    /// Whether counting was given up, so that `rows` is a lower bound.
    pub capped: bool,
}

impl JoinOrdersReport {
    pub(super) fn of(outline: &Outline, summary: &Summary) -> Self {
        let report = |place: usize| OrderReport {
            order: outline.orders[place].tables.iter().map(|&table| outline.tables[table].name.clone()).collect(),
            rows: summary.costs[place].rows,
            estimated_rows: libm::round(outline.orders[place].estimate()) as u64,
            capped: summary.costs[place].is_capped,
        };
        Self {
            count: outline.orders.len() as u64,
            written: outline.written.map(report),
            chosen: report(summary.chosen),
            best: report(summary.best),
            worst: report(summary.worst),
        }
    }
}
