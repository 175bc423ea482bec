//! The report: what a scenario's run returns to a program.

mod experiments;
mod production;
mod sections;

use alloc::collections::BTreeMap;

pub use experiments::{ChallengeReport, RiskReport};
pub use production::{DescribedStreamReport, Finding, Findings, ProfileReport, WorkloadQueryReport, WorkloadReport};
pub use sections::{PlanReport, ScanReport};

use crate::decisions::distinct::{self, DistinctReport, NewEstimator};
use crate::decisions::groups::GroupReport;
use crate::decisions::join::JoinReport;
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

/// A run's result and counters. A mechanism that the scenario does not use has no section.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// Whether the rows are the query's answer.
    pub status: Status,
    /// Why an aborted query was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The names of the result's columns.
    pub columns: Vec<String>,
    /// At most the scenario's `maxRows`.
    pub rows: Vec<Vec<Value>>,
    /// All rows, listed or not.
    pub row_count: u64,
    /// Whether the query read a described table, so that every count is modelled.
    #[serde(skip_serializing_if = "json::is_default")]
    pub modelled: bool,
    /// In the order in which their tables are written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<ScanReport>,
    /// The root of the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanReport>,
    /// The outermost DISTINCT.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<DistinctReport>,
    /// The join guard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join: Option<JoinReport>,
    /// The outermost window that streams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<OverReport>,
    /// A GROUP BY that is trimmed or flushed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<GroupReport>,
    /// Only if the scenario asks for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_orders: Option<JoinOrdersReport>,
    /// For each table, in the catalog or not.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub statistics: BTreeMap<String, StatisticsReport>,
    /// The scenario's risk experiment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<RiskReport>,
    /// One for each of the scenario's designs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub designs: Vec<DesignReport>,
    /// The search for a counterexample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<ChallengeReport>,
    /// What the guard makes of the scenario's profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileReport>,
    /// Which ratios suit the scenario's workload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<WorkloadReport>,
    /// The calculated load of the scenario's described stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub described_stream: Option<DescribedStreamReport>,
    /// What was passed over, chosen or left open in the scenario and its files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Report {
    /// Runs everything that the scenario asks for.
    pub fn of(scenario: &Scenario, cache: &mut TableCache, estimator: Option<NewEstimator>) -> Result<Self> {
        scenario.validate()?;
        let mut report = Self::empty();
        let has_query = scenario.query.is_some() || scenario.sql.is_some() || scenario.profile.is_some();
        let has_other_work =
            scenario.risk.is_some() || !scenario.workload.is_empty() || scenario.described_stream.is_some();
        let needs_run = !scenario.catalog.is_empty() || !scenario.designs.is_empty() || scenario.challenge.is_some();
        if has_query || needs_run || !has_other_work {
            let rows = 0..scenario.max_rows.unwrap_or(DEFAULT_MAX_ROWS);
            let run = Run::new(scenario, cache, RunOptions { rows, estimator, ..RunOptions::COUNTERS })?.complete()?;
            report.add(&run);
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

    fn empty() -> Self {
        Self {
            status: Status::Complete,
            columns: Vec::new(),
            rows: Vec::new(),
            row_count: 0,
            message: None,
            scans: Vec::new(),
            plan: None,
            distinct: None,
            join: None,
            over: None,
            group: None,
            join_orders: None,
            statistics: BTreeMap::new(),
            risk: None,
            designs: Vec::new(),
            challenge: None,
            modelled: false,
            profile: None,
            workload: None,
            described_stream: None,
            notes: Vec::new(),
        }
    }

    /// That of one finished run, with none of the experiments that its scenario may ask for.
    pub fn of_run(run: &Run) -> Self {
        let mut report = Self::empty();
        report.add(run);
        report
    }

    fn add(&mut self, run: &Run) {
        let summary = run.summary();
        self.modelled = run.outline().is_modelled;
        self.profile = ProfileReport::of(run);
        // A profile's query has ended, whatever the guard would have done.
        self.status = if self.profile.is_some() { Status::Complete } else { summary.status };
        self.row_count = summary.row_count;
        self.columns.clone_from(&run.outline().columns);
        self.rows = run.rows(Field::value);
        self.notes.clone_from(&run.outline().notes);
        self.scans = summary.scans.iter().map(Into::into).collect();
        self.plan = PlanReport::of(run, 0);
        Reports {
            distinct: self.distinct,
            join: self.join,
            windows: self.over,
            statistics: self.statistics,
            groups: self.group,
            orders: self.join_orders,
        } = decisions::report(run);
        let guard = summary.decisions.join.as_ref().zip(run.outline().decisions.join.as_ref());
        if let Some((join, outline)) = guard.filter(|(_, outline)| !outline.is_profile) {
            self.message = join.cancellation.as_ref().map(|cancellation| outline.message(cancellation, &join.counts));
        }
    }

    /// The form that the command line prints.
    pub fn to_json(&self) -> String {
        json::print(self)
    }
}

/// The report of one design's run, less its rows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DesignReport {
    /// The design's.
    pub name: String,
    /// Whether its rows are the query's answer.
    pub status: Status,
    /// Why an aborted query was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The names of the result's columns.
    pub columns: Vec<String>,
    /// The rows of the result.
    pub row_count: u64,
    /// Whether the query read a described table.
    #[serde(skip_serializing_if = "json::is_default")]
    pub modelled: bool,
    /// What the guard makes of the scenario's profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileReport>,
    /// In the order in which their tables are written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<ScanReport>,
    /// The root of the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanReport>,
    /// The outermost DISTINCT.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<DistinctReport>,
    /// The join guard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join: Option<JoinReport>,
    /// The outermost window that streams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<OverReport>,
    /// A GROUP BY that is trimmed or flushed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<GroupReport>,
    /// Only if the scenario asks for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_orders: Option<JoinOrdersReport>,
    /// What the planner was told of each table.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub statistics: BTreeMap<String, StatisticsReport>,
    /// What was passed over, chosen or left open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl DesignReport {
    /// A design's options may change the statistics too, so those are collected anew.
    fn of(design: &Design, own: &Run, cache: &mut TableCache) -> Result<Self> {
        let options = RunOptions { estimator: own.options.estimator, ..RunOptions::COUNTERS };
        let run = Run::new(&design.on(own.scenario())?, cache, options)?.complete()?;
        let Report { status, message, columns, row_count, modelled, profile, scans, plan, notes, .. } =
            Report::of_run(&run);
        let Reports { distinct, join, windows: over, statistics, groups: group, orders: join_orders } =
            decisions::report(&run);
        let name = design.name.clone();
        Ok(Self {
            name,
            status,
            message,
            columns,
            row_count,
            modelled,
            profile,
            scans,
            plan,
            distinct,
            join,
            over,
            group,
            join_orders,
            statistics,
            notes,
        })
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
