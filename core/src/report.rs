//! The report: what a scenario's run returns to a program.

use alloc::collections::BTreeMap;

use crate::distinct::{self, Mode, NewEstimator};
use crate::experiment::{Risk, Trials};
use crate::prelude::*;
use crate::run::{Run, Status, Wanted};
use crate::scenario::{Scenario, TableCache};
use crate::stats::{Answer, Confidence, Count};
use crate::table::{Field, Value};
use crate::{json, scan};

const DEFAULT_MAX_ROWS: u64 = 100_000;

/// A run's result and counters. A mechanism that the scenario does not use has no section.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    pub status: Status,
    /// Why an aborted query was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub columns: Vec<String>,
    /// At most the scenario's `maxRows`.
    pub rows: Vec<Vec<Value>>,
    /// All rows, listed or not.
    pub row_count: u64,
    /// In the order in which their tables are written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<ScanReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<DistinctReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join: Option<JoinReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<OverReport>,
    /// For each table, in the catalog or not.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub statistics: BTreeMap<String, StatisticsReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<RiskReport>,
    /// What was passed over, chosen or left open in the scenario and its files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One reading of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScanReport {
    pub table: String,
    pub segments: u64,
    /// Those that their least and greatest values ruled out.
    pub segments_skipped: u64,
    pub rows_read: u64,
    /// Those that passed the scan's filter.
    pub rows_returned: u64,
}

impl From<&scan::Summary> for ScanReport {
    fn from(scan: &scan::Summary) -> Self {
        Self {
            table: scan.table.clone(),
            segments: scan.segments.into(),
            segments_skipped: scan.segments_skipped.into(),
            rows_read: scan.rows_read,
            rows_returned: scan.rows_returned,
        }
    }
}

/// A node of the plan, and those beneath it. The shape of a query's plan may change from release to release.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlanReport {
    pub id: u32,
    pub kind: String,
    /// The rows that it returned.
    pub rows: u64,
    /// Its inputs. A join's probe side comes first.
    pub children: Vec<PlanReport>,
}

impl PlanReport {
    fn of(run: &Run, id: usize) -> Option<Self> {
        let node = run.outline().nodes.get(id)?;
        let children = node.inputs.iter().filter_map(|&input| Self::of(run, input)).collect();
        Some(Self { id: id as u32, kind: node.kind.clone(), rows: *run.summary().returned.get(id)?, children })
    }
}

/// Counts are summed over servers. Bytes are modelled, and are the highest on any one server.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DistinctReport {
    pub mode: Mode,
    pub segments_consumed: u64,
    /// The last one counts, also when it is the only one.
    pub flushes: u64,
    pub rows_emitted: u64,
    /// Segments that were read ahead and never used count too.
    pub num_docs_scanned: u64,
    pub total_docs: u64,
    pub peak_accumulator_bytes: u64,
    pub peak_queue_bytes: u64,
    pub peak_tracker_bytes: u64,
    /// The highest sum of the three at one moment.
    pub peak_bytes: u64,
}

impl From<&distinct::Summary> for DistinctReport {
    fn from(summary: &distinct::Summary) -> Self {
        Self {
            mode: summary.mode,
            segments_consumed: summary.totals.segments_merged.into(),
            flushes: summary.totals.flushes.into(),
            rows_emitted: summary.totals.emitted,
            num_docs_scanned: summary.totals.docs_scanned,
            total_docs: summary.total_docs,
            peak_accumulator_bytes: summary.peak.accumulator,
            peak_queue_bytes: summary.peak.queue,
            peak_tracker_bytes: summary.peak.tracker,
            peak_bytes: summary.peak.together,
        }
    }
}

/// The guard's counters when the query ended or was cancelled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct JoinReport {
    /// Rows that all scans returned, build sides too.
    pub original: u64,
    /// The sum of the joins' rows or, with `joinCounting` set to anything else, the largest join's.
    pub joined: u64,
    /// The most build rows that one probe row matched.
    pub max_fan_out: u64,
    /// Whether the joins ran in another order than written.
    pub reordered: bool,
    /// Rows that had left the last join, which an INSERT would have written.
    pub rows_delivered: u64,
}

/// A window's counters, summed over its instances.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OverReport {
    /// Those at the end of input too.
    pub timers_fired: u64,
    pub timers_fired_for_nothing: u64,
    pub peak_timers_stored: u64,
    pub entries_walked: u64,
    pub comparisons: u64,
    pub state_reads: u64,
    pub state_writes: u64,
    pub peak_rows_buffered: u64,
    /// On the virtual clock.
    pub mean_wait_ms: u64,
    pub late_dropped: u64,
    /// The least bounded delay that keeps every row. It is given if rows were dropped or, with watermarks on the
    /// clock, if they could have been.
    pub delay_to_keep_all: Option<u64>,
    /// The aggregates whose integer sum wrapped around.
    pub wrapped_sums: Vec<String>,
}

impl From<&crate::over::Summary> for OverReport {
    fn from(crate::over::Summary { stream, counters, wrapped, .. }: &crate::over::Summary) -> Self {
        Self {
            timers_fired: counters.timers_fired,
            timers_fired_for_nothing: counters.fired_idle,
            peak_timers_stored: counters.most_timers_stored,
            entries_walked: counters.entries_walked,
            comparisons: counters.comparisons,
            state_reads: counters.reads,
            state_writes: counters.writes,
            peak_rows_buffered: counters.most_buffered,
            mean_wait_ms: counters.mean_wait(),
            late_dropped: stream.late,
            delay_to_keep_all: stream.delay_to_keep_all,
            wrapped_sums: wrapped.clone(),
        }
    }
}

/// What the planner is told about a table. `None` is unknown, or not asked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StatisticsReport {
    pub rows: Option<u64>,
    pub confidence: Confidence,
    pub usable: bool,
    /// Only a hybrid table has one.
    pub boundary_ms: Option<i64>,
    pub range_rows: Option<u64>,
}

impl From<Answer> for StatisticsReport {
    fn from(Answer { rows, confidence, boundary, range_rows, .. }: Answer) -> Self {
        Self {
            rows: rows.known(),
            confidence,
            usable: confidence.is_usable(),
            boundary_ms: boundary,
            range_rows: range_rows.and_then(Count::known),
        }
    }
}

/// How often the sketch's lower bound reached LIMIT before the true count did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RiskReport {
    pub trials: u64,
    pub short: u64,
    /// The 95% Wilson interval of the share of short trials.
    pub interval: [f64; 2],
    /// The sketch's size after rounding.
    pub nominal_entries: u32,
}

impl RiskReport {
    fn of(risk: Risk, seed: i64, estimator: Option<NewEstimator>) -> Result<Self> {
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

impl Report {
    /// Runs everything that the scenario asks for.
    #[doc(hidden)]
    pub fn of(scenario: &Scenario, cache: &mut TableCache, estimator: Option<NewEstimator>) -> Result<Self> {
        scenario.validate()?;
        let mut report = Self::empty();
        if scenario.query.is_some() || scenario.sql.is_some() || !scenario.catalog.is_empty() || scenario.risk.is_none()
        {
            let rows = 0..scenario.max_rows.unwrap_or(DEFAULT_MAX_ROWS);
            report.add(&Run::new(scenario, cache, Wanted { rows, estimator, ..Wanted::COUNTERS })?.complete()?);
        }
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
            statistics: BTreeMap::new(),
            risk: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn of_run(run: &Run) -> Self {
        let mut report = Self::empty();
        report.add(run);
        report
    }

    fn add(&mut self, run: &Run) {
        let summary = run.summary();
        self.status = summary.status;
        self.row_count = summary.row_count;
        self.columns.clone_from(&run.outline().columns);
        self.rows = run.rows(Field::value);
        self.notes.clone_from(&run.outline().notes);
        self.scans = summary.scans.iter().map(Into::into).collect();
        self.plan = PlanReport::of(run, 0);
        self.distinct = summary.distinct.as_ref().map(Into::into);
        self.over = summary.over.as_ref().map(Into::into);
        self.statistics.extend(run.answers().into_iter().map(|(name, answer)| (name, answer.into())));
        if let Some((join, outline)) = summary.join.as_ref().zip(run.outline().join.as_ref()) {
            let counts = &join.counts;
            self.message = join.cancellation.as_ref().map(|cancellation| outline.message(cancellation, counts));
            self.join = Some(JoinReport {
                original: counts.original,
                joined: join.joined,
                max_fan_out: join.max_fan_out,
                reordered: run.outline().is_reordered,
                rows_delivered: counts.delivered(),
            });
        }
    }

    /// The form that the command line prints.
    pub fn to_json(&self) -> String {
        json::print(self)
    }
}

/// Runs a scenario whose tables are inline or generated and whose query is typed.
///
/// Without the `theta` feature, estimated mode is refused.
pub fn run(scenario: &Scenario) -> Result<Report> {
    Report::of(scenario, &mut TableCache::default(), distinct::DEFAULT_ESTIMATOR)
}

/// Like [`run`], with the caller's estimator in place of the theta sketch.
pub fn run_with_estimator(scenario: &Scenario, estimator: NewEstimator) -> Result<Report> {
    Report::of(scenario, &mut TableCache::default(), Some(estimator))
}
