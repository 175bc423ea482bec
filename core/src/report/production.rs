//! The parts of a report about what comes from a real cluster: a workload and a described stream.

use crate::decisions::distinct::NewEstimator;
use crate::decisions::join::calibration;
use crate::decisions::join::calibration::{Separation, Unguarded, capped, cause_of};
use crate::decisions::windows::{DescribedStream, StreamLoad};
use crate::prelude::*;
use crate::run::{Run, RunOptions, Summary};
use crate::scenario::{Domain, Marked, Scenario, TableCache};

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
