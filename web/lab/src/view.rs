//! Where a link or a saved file opens the playground. None of it changes a result.

use cutoff_base::prelude::*;
use cutoff_core::Scenario;
use cutoff_core::decisions::DecisionId;
use cutoff_core::formula::Rules;
use cutoff_core::json::is_default;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum PageName {
    Distinct,
    Join,
    Windows,
    Statistics,
    Groups,
    Orders,
    Query,
    Profile,
}

impl From<DecisionId> for PageName {
    fn from(decision: DecisionId) -> Self {
        match decision {
            DecisionId::Distinct => Self::Distinct,
            DecisionId::Join => Self::Join,
            DecisionId::Windows => Self::Windows,
            DecisionId::Statistics => Self::Statistics,
            DecisionId::Groups => Self::Groups,
            DecisionId::Orders => Self::Orders,
        }
    }
}

impl PageName {
    /// The decision that the page is about. The Query page is about them all.
    pub fn decision(self) -> Option<DecisionId> {
        DecisionId::ALL.iter().copied().find(|&decision| self == decision.into())
    }
}

/// One event of a run. It names the same one however a long trace is thinned, and whatever other nodes record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Moment {
    /// The id of a node of the plan.
    pub node: u32,
    /// The event's number among that node's, from 1.
    pub event: u64,
    /// If it is one that follows a single row, its number among those of the node, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct View {
    /// Left out, it is the page that suits the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<PageName>,
    /// The event on screen. It beats `step`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moment: Option<Moment>,
    /// The step of the run, from 0. It counts the start, the end, and the events of DISTINCT, the guard, a window and
    /// the statistics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// The window's key whose state is shown, by its number in order of arrival, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub key: u32,
    /// On the Query page, the decision that is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<PageName>,
    /// On the Query page, the node of the plan that is open. It beats `operator`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<u32>,
    /// Whether the tool that compares designs is open.
    #[serde(skip_serializing_if = "is_default")]
    pub designs: bool,
    /// Run A of a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pin: Option<Box<Scenario>>,
    /// The curve on which runs A and B are compared, by its place among the page's, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub timeline: u32,
    /// Rules that the editor and the comparison of designs show, and that this run does not use.
    #[serde(skip_serializing_if = "Rules::is_empty")]
    pub resting_rules: Rules,
    /// The step of the lesson, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesson_step: Option<u32>,
}
