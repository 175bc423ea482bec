//! The parts of a report about what comes from a real cluster: a profile, a workload and a described stream.

use crate::decisions::distinct::NewEstimator;
use crate::decisions::join::calibration;
use crate::decisions::join::calibration::{Separation, Unguarded, capped, cause_of};
use crate::decisions::windows::{DescribedStream, StreamLoad};
use crate::prelude::*;
use crate::profile::System;
use crate::run::{ProfileSummary, Run, RunOptions, Summary};
use crate::scenario::{Domain, Marked, Scenario, TableCache};

/// What the guard makes of a profile's final counts.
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

/// What stands out in a profile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Findings {
    /// The join that adds the most rows to its larger input, if that is over half of that input.
    pub multiplied: Option<Finding>,
}

/// An operator of a profile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// The system's own name for it.
    pub operator: String,
    /// Over all loops and workers.
    pub rows: u64,
}

impl ProfileReport {
    pub(super) fn of(run: &Run) -> Option<Self> {
        let join = run.summary().decisions.join.as_ref()?;
        let ProfileSummary { is_incomplete, multiplied } = *run.summary().profile.as_ref()?;
        let finding = |(place, _): (usize, u64)| {
            let node = run.outline().decisions.join.as_ref()?.joins[place].node;
            Some(Finding { operator: run.outline().nodes[node].title.clone(), rows: join.counts.joins[place].out })
        };
        Some(Self {
            system: run.scenario().profile.as_ref()?.system?,
            original: join.counts.original,
            joined: join.counts.sum(),
            incomplete: is_incomplete,
            cancelled: Some(join.cancellation.is_some()).filter(|&is_cancelled| is_cancelled || !is_incomplete),
            findings: Findings { multiplied: multiplied.and_then(finding) },
        })
    }
}

/// Whether some ratio tells a workload's sane queries from its runaways.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkloadReport {
    /// In the order of the workload.
    pub queries: Vec<WorkloadQueryReport>,
    /// The least that passes every sane query at the scenario's floor, or null if none goes above that floor.
    pub least_ratio: Option<f64>,
    /// Whether that ratio cancels every runaway.
    pub separable: bool,
}

/// One query of a workload.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WorkloadQueryReport {
    /// As the workload has it.
    pub name: String,
    /// Its final counts with no guard.
    pub original: u64,
    /// Rows that its joins returned with no guard.
    pub joined: u64,
    /// At the scenario's settings.
    pub cancelled: bool,
    /// Whether it was stopped when one join passed two billion rows, or is the profile of a query that was cut short.
    pub capped: bool,
}

impl WorkloadReport {
    pub(super) fn of(scenario: &Scenario, cache: &mut TableCache, estimator: Option<NewEstimator>) -> Result<Self> {
        let mut run = |scenario: &Scenario| -> Result<Summary> {
            let wanted = RunOptions { estimator, ..RunOptions::COUNTERS };
            Ok(Run::new(scenario, cache, wanted)?.complete()?.summary().clone())
        };
        let mut measure = |marked: &Marked| -> Result<(Unguarded, bool)> {
            let own = capped(marked.on(scenario)?);
            let unguarded = Unguarded::of(&run(&capped(calibration::unguarded(own.clone())))?);
            Ok((unguarded, cause_of(&run(&own)?, &own).is_some()))
        };
        let mut queries = Vec::new();
        let mut labelled = Vec::new();
        for (place, marked) in scenario.workload.iter().enumerate() {
            let (unguarded, cancelled) = measure(marked).map_err(|error| marked.blame(place, error))?;
            let Unguarded { original, joined, is_capped: capped, .. } = unguarded;
            queries.push(WorkloadQueryReport { name: marked.name.clone(), original, joined, cancelled, capped });
            labelled.push((marked.label, unguarded));
        }
        let separation = Separation::of(&labelled);
        let least_ratio = separation.least.map(|millionths| millionths as f64 / Domain::ONE as f64);
        Ok(Self { queries, least_ratio, separable: separation.range().is_some() })
    }
}

/// What one instance of each version must do on a described stream.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DescribedStreamReport {
    /// With a timer for each key.
    pub version1: StreamLoad,
    /// With a timer for each key and rowtime.
    pub version2: StreamLoad,
}

impl From<DescribedStream> for DescribedStreamReport {
    fn from(stream: DescribedStream) -> Self {
        let [version1, version2] = stream.loads();
        Self { version1, version2 }
    }
}
