//! The report: what a scenario's run returns to a program.

mod experiments;
mod of_run;
mod production;
mod profile;
mod sections;

use alloc::collections::BTreeMap;

pub use experiments::{ChallengeReport, RiskReport};
pub use production::{DescribedStreamReport, WorkloadQueryReport, WorkloadReport};
pub use profile::{Finding, Findings, ProfileReport};
pub use sections::{PlanReport, ScanReport};

use crate::decisions::distinct::{self, DistinctReport, NewEstimator};
use crate::decisions::groups::GroupReport;
use crate::decisions::join::{self, JoinReport};
use crate::decisions::orders::JoinOrdersReport;
use crate::decisions::statistics::StatisticsReport;
use crate::decisions::windows::OverReport;
use crate::decisions::{self, Reports};
use crate::json;
use crate::prelude::*;
use crate::run::{Run, RunOptions, Status};
use crate::scenario::{Design, Scenario, TableCache};
use crate::table::{Field, Value};

const DEFAULT_MAX_ROWS: u64 = 100_000;

of_run::report_of_a_run! {
    /// A run's result and counters. A mechanism that the scenario does not use has no section.
    pub struct Report {
        /// At most the scenario's `maxRows`.
        pub rows: Vec<Vec<Value>>,
        /// The scenario's risk experiment.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub risk: Option<RiskReport>,
        /// One for each of the scenario's designs.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub designs: Vec<DesignReport>,
        /// The search for a counterexample.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub challenge: Option<ChallengeReport>,
        /// Which ratios suit the scenario's workload.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub workload: Option<WorkloadReport>,
        /// The calculated load of the scenario's described stream.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub described_stream: Option<DescribedStreamReport>,
    }
}

impl Report {
    /// Runs everything that the scenario asks for.
    pub fn of(scenario: &Scenario, cache: &mut TableCache, estimator: Option<NewEstimator>) -> Result<Self> {
        scenario.validate()?;
        let mut report = Self::default();
        let has_query = scenario.query.is_some() || scenario.sql.is_some() || scenario.profile.is_some();
        let has_other_work =
            scenario.risk.is_some() || !scenario.workload.is_empty() || scenario.described_stream.is_some();
        let needs_run = !scenario.catalog.is_empty() || !scenario.designs.is_empty() || scenario.challenge.is_some();
        if has_query || needs_run || !has_other_work {
            let rows = 0..scenario.max_rows.unwrap_or(DEFAULT_MAX_ROWS);
            let run = Run::new(scenario, cache, RunOptions { rows, estimator, ..RunOptions::COUNTERS })?.complete()?;
            report = Self::of_run(&run);
            for (place, design) in scenario.designs.iter().enumerate() {
                report.designs.push(DesignReport::of(design, &run, cache).map_err(|error| design.blame(place, error))?);
            }
            if let Some(challenge) = scenario.challenge {
                report.challenge = Some(ChallengeReport::of(challenge.tries, &run, &mut report.notes)?);
            }
        }
        if !scenario.workload.is_empty() {
            report.workload = Some(WorkloadReport::of(scenario, cache, estimator)?);
        }
        report.described_stream = scenario.described_stream.map(Into::into);
        report.risk = scenario.risk.map(|risk| RiskReport::of(risk, scenario.seed, estimator)).transpose()?;
        Ok(report)
    }

    /// That of one finished run, with none of the experiments that its scenario may ask for.
    pub fn of_run(run: &Run) -> Self {
        Self { rows: run.rows(Field::value), ..Self::default() }.with_run(run)
    }

    /// The form that the command line prints.
    #[inline]
    pub fn to_json(&self) -> String {
        json::print(self)
    }
}

of_run::report_of_a_run! {
    /// The report of one design's run, less its rows.
    pub struct DesignReport {
        /// The design's.
        pub name: String,
    }
}

impl DesignReport {
    /// A design's options may change the statistics too, so those are collected anew.
    fn of(design: &Design, own: &Run, cache: &mut TableCache) -> Result<Self> {
        let options = RunOptions { estimator: own.options.estimator, ..RunOptions::COUNTERS };
        let run = Run::new(&design.on(own.scenario())?, cache, options)?.complete()?;
        Ok(Self { name: design.name.clone(), ..Self::default() }.with_run(&run))
    }
}

/// Runs a scenario whose tables are inline or generated.
///
/// Without the feature `sql`, its query and its rules must be typed. Without `theta`, estimated mode is refused.
pub fn run(scenario: &Scenario) -> Result<Report> {
    report(scenario, distinct::DEFAULT_ESTIMATOR)
}

/// Like [`run`], with the caller's estimator in place of the theta sketch.
pub fn run_with_estimator(scenario: &Scenario, estimator: NewEstimator) -> Result<Report> {
    report(scenario, Some(estimator))
}

fn report(scenario: &Scenario, estimator: Option<NewEstimator>) -> Result<Report> {
    let sql = scenario.sql.as_deref().unwrap_or_default();
    #[cfg(feature = "sql")]
    let scenario = &scenario.validate().and_then(|()| scenario.parsed())?;
    Report::of(scenario, &mut TableCache::default(), estimator).map_err(|error| error.located_in(sql))
}
