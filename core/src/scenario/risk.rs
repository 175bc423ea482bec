//! A scenario's `risk`.

use crate::distinct::Family;
use crate::json::{is_default, number};
use crate::prelude::*;

/// The settings of the risk experiment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Risk {
    #[serde(deserialize_with = "number")]
    pub limit: i64,
    #[serde(deserialize_with = "number")]
    pub flush_threshold: i64,
    /// Rounded as the operator rounds its bound.
    #[serde(deserialize_with = "number")]
    pub nominal_entries: i64,
    #[serde(deserialize_with = "number")]
    pub std_dev: i64,
    #[serde(deserialize_with = "number")]
    pub trials: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimator: Family,
}
