//! Where a link or a saved file opens the playground. None of it changes a result.

use super::Scenario;
use super::json::is_default;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum PageName {
    Distinct,
    Join,
    Windows,
    Statistics,
    Query,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct View {
    /// Left out, it is the page that suits the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<PageName>,
    /// The step of the run, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// The window's key whose state is shown, by its number in order of arrival, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub key: u32,
    /// On the Query page, the mechanism that is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<PageName>,
    /// Run A of a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pin: Option<Box<Scenario>>,
    /// The step of the lesson, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesson_step: Option<u32>,
}
