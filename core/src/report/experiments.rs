//! The parts of a report that take runs of their own: the risk, the designs and the challenge.

use alloc::collections::BTreeMap;

use super::{DistinctReport, JoinReport, OverReport, PlanReport, ProfileReport, Report, ScanReport, StatisticsReport};
use crate::challenge::Search;
use crate::decisions::DecisionId;
use crate::decisions::distinct::NewEstimator;
use crate::decisions::distinct::risk::{Risk, Trials};
use crate::prelude::*;
use crate::run::{Run, Status};
use crate::scenario::{Design, Scenario};
use crate::text::counted;

/// How often the sketch's lower bound reached LIMIT before the true count did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RiskReport {
    /// How many were run.
    pub trials: u64,
    /// Those whose result was short.
    pub short: u64,
    /// The 95% Wilson interval of the share of short trials.
    pub interval: [f64; 2],
    /// The sketch's size after rounding.
    pub nominal_entries: u32,
}

impl RiskReport {
    pub(super) fn of(risk: Risk, seed: i64, estimator: Option<NewEstimator>) -> Result<Self> {
        let mut trials = Trials::new(risk, seed, 0..risk.trials as u32, estimator)?;
        while !trials.advance() {}
        let tally = &trials.tallies[risk.std_dev as usize - 1];
        Ok(Self {
            trials: tally.trials,
            short: tally.short,
            interval: tally.interval(),
            nominal_entries: risk.entries(),
        })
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
    #[serde(skip_serializing_if = "crate::json::is_default")]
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
    /// What the planner was told of each table.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub statistics: BTreeMap<String, StatisticsReport>,
    /// What was passed over, chosen or left open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl DesignReport {
    /// Runs a design on the tables of the scenario's own run.
    pub(super) fn of(design: &Design, own: &Run) -> Result<Self> {
        let run = own.again(design.on(own.scenario())?)?.complete()?;
        let report = Report::of_run(&run);
        Ok(Self {
            name: design.name.clone(),
            status: report.status,
            message: report.message,
            columns: report.columns,
            row_count: report.row_count,
            modelled: report.modelled,
            profile: report.profile,
            scans: report.scans,
            plan: report.plan,
            distinct: report.distinct,
            join: report.join,
            over: report.over,
            statistics: report.statistics,
            notes: report.notes,
        })
    }
}

/// What the search for an input that breaks the scenario's rules has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChallengeReport {
    /// The inputs that were tried, up to the first that went wrong.
    pub tried: u32,
    /// A scenario that goes wrong, made as small as the search could make it.
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Value>"))]
    pub counterexample: Option<Scenario>,
}

impl ChallengeReport {
    /// Adds to `notes` what the search could not try, and what finding nothing means.
    pub(super) fn of(tries: u32, own: &Run, notes: &mut Vec<String>) -> Result<Self> {
        let mechanisms = DecisionId::all_of(own.outline());
        if mechanisms.is_empty() {
            let message = "The query has no DISTINCT, join or streaming window, so there is no rule to challenge.";
            return Err(Error::new(ErrorKind::Unsupported, "challenge", message));
        }
        let mut search = Search::new(own, mechanisms.clone(), 0..tries);
        while !search.advance() {}
        let findings = search.findings();
        notes.extend(findings.notes);
        if findings.counterexample.is_none() && findings.tried > 0 {
            notes.push(format!("None of {} went wrong, which is no proof.", counted(findings.tried.into(), "input")));
            for mechanism in mechanisms {
                let built_in = own.again(mechanism.built_in(own.scenario()))?.complete()?;
                notes.extend(mechanism.work_compared(own.summary(), built_in.summary()));
            }
        }
        Ok(Self { tried: findings.tried, counterexample: search.counterexample() })
    }
}
