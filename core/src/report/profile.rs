//! The part of a report about a real system's profile.

use crate::prelude::*;
use crate::profile::{Operator, Profile, System};
use crate::run::Run;

/// What stands out in a profile, and what the guard makes of its final counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ProfileReport {
    /// The system that ran the query.
    pub system: System,
    /// Rows that all scans returned.
    pub original: u64,
    /// Rows that all joins returned.
    pub joined: u64,
    /// Whether the query failed or was cut short. Its counts are then lower bounds.
    pub incomplete: bool,
    /// Whether those counts break the rule. It is null if they do not and are incomplete.
    pub cancelled: Option<bool>,
    /// What stands out.
    pub findings: Findings,
}

/// The worst operator of each kind. What the system does not report gives none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Findings {
    /// The join that adds the most rows to its larger input, if that is over half of that input.
    pub multiplied: Option<Finding>,
    /// The greatest ratio between rows and their estimate that begins at the operator itself, if it is at least 10.
    pub misestimate: Option<Finding>,
    /// The most rows that a filter threw away, if those are over nine in ten and at least 1,000.
    pub discarded: Option<Finding>,
    /// The largest share of the time, without the operator's children.
    pub slow: Option<Finding>,
    /// The most that was written to disk.
    pub spilled: Option<Finding>,
}

/// An operator of a profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// The system's own name for it.
    pub operator: String,
    /// The one that it reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Over all loops and workers.
    pub rows: u64,
    /// Only for `misestimate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_rows: Option<u64>,
    /// Only for `discarded`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discarded_rows: Option<u64>,
    /// Only for `slow`, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// Only for `spilled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
}

impl Finding {
    fn of(operator: &Operator) -> Self {
        Self { operator: operator.kind.clone(), table: operator.table.clone(), rows: operator.rows, ..Self::default() }
    }
}

impl Findings {
    fn of(profile: &Profile) -> Self {
        let found = profile.findings();
        Self {
            multiplied: found.multiplied.map(|found| Finding::of(found.join)),
            misestimate: found.misestimate.map(|it| Finding { estimated_rows: it.estimated_rows, ..Finding::of(it) }),
            discarded: found.discarded.map(|it| Finding { discarded_rows: it.discarded_rows, ..Finding::of(it) }),
            slow: found.slow.map(|(it, share)| Finding { share: Some(share), ..Finding::of(it) }),
            spilled: found.spilled.map(|it| Finding { bytes: it.spilled_bytes, ..Finding::of(it) }),
        }
    }
}

impl ProfileReport {
    pub(super) fn of(run: &Run) -> Option<Self> {
        let profile = run.scenario().profile.as_ref()?.read().ok()?;
        let join = run.summary().decisions.join.as_ref()?;
        Some(Self {
            system: profile.system,
            original: join.counts.original,
            joined: join.counts.sum(),
            incomplete: profile.incomplete,
            cancelled: Some(join.cancellation.is_some()).filter(|&is_cancelled| is_cancelled || !profile.incomplete),
            findings: Findings::of(&profile),
        })
    }
}
