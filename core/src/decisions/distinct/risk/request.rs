//! A scenario's `risk`.

use crate::decisions::distinct::Family;
use crate::json::{is_default, number};
use crate::prelude::*;

/// The settings of the risk experiment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Risk {
    /// The count that the bound must reach.
    #[serde(deserialize_with = "number")]
    pub limit: i64,
    /// Values fed between two tests of the bound.
    #[serde(deserialize_with = "number")]
    pub flush_threshold: i64,
    /// Rounded as the operator rounds its bound.
    #[serde(deserialize_with = "number")]
    pub nominal_entries: i64,
    /// Which bound is reported: 1, 2 or 3.
    #[serde(deserialize_with = "number")]
    pub std_dev: i64,
    /// How many to run. Each has values of its own.
    #[serde(deserialize_with = "number")]
    pub trials: i64,
    /// The sketch that they feed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimator: Family,
}
