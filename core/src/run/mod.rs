//! Runs a scenario's query in bounded slices.
//!
//! A [`Run`] loads the tables, plans the query, lets each decision begin, and drives the operators until the result is
//! complete or the query is cancelled. Then each decision sums up. If one doubts the result, a second run checks it.

mod events;
mod execution;
mod operators;
mod profile;
mod rules;
mod sequel;
mod summary;
mod tiny;

use core::ops::Range;

pub use events::TraceUpdate;
use execution::Execution;
pub(crate) use operators::Operators;
pub use rules::check_rules;
use sequel::Auditing;
pub(crate) use sequel::Sequel;
pub use summary::{NodeOutline, Outline, ProfileSummary, Stage, Status, Summary, TableOutline};

pub use crate::decisions::Kind;
use crate::decisions::distinct::{self, NewEstimator};
use crate::decisions::orders::Counted;
use crate::decisions::statistics::{self, Statistics};
use crate::decisions::{self, DecisionId};
use crate::exec::{Context, Meter, ROOT, Trace};
pub use crate::exec::{Counters, Event, NodeId, Weight};
use crate::formula::Formulas;
pub use crate::planner::PassOutline;
use crate::planner::{Plan, PlanOptions};
use crate::prelude::*;
use crate::scenario::{Scenario, TableCache, settings};
use crate::table::{Field, Table};

/// The work in one slice, in rows touched: about a millisecond. A slice ends only between steps, and
/// merging or flushing one table is one step.
const SLICE: u64 = 1 << 16;
/// What a step counts for even if it touches no row.
const STEP: u64 = 32;

/// What a page wants in the trace. It changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewing {
    /// Whether the other version of a window runs too.
    pub race: bool,
    /// The key whose state is shown, by its number in order of arrival.
    pub key: u32,
    /// Whether the trace skips from the plan to the end.
    pub planning_only: bool,
    /// Whether scans, groups, sorts and limits record their decisions too.
    pub whole_plan: bool,
}

impl Viewing {
    /// Only the decisions' own events.
    pub const PLAIN: Self = Self { race: false, key: 0, planning_only: false, whole_plan: false };
}

/// What the caller wants of a run.
#[derive(Clone)]
pub struct RunOptions {
    /// Whether its events are recorded.
    pub trace: bool,
    /// The rows of the result to list.
    pub rows: Range<u64>,
    /// With none, DISTINCT's estimated mode is refused.
    pub estimator: Option<NewEstimator>,
    /// What the trace holds.
    pub viewing: Viewing,
}

impl RunOptions {
    /// Counters only.
    pub const COUNTERS: Self =
        Self { trace: false, rows: 0..0, estimator: distinct::DEFAULT_ESTIMATOR, viewing: Viewing::PLAIN };
}

enum Phase {
    Running(Box<Execution>),
    /// The query has ended. These are still to finish, from the first.
    Following(Vec<Box<dyn Sequel>>),
    Finished,
}

/// What a run reads. A second run of the same scenario shares it.
pub(crate) struct Inputs {
    pub tables: Vec<(String, Rc<Table>)>,
    pub statistics: Statistics,
    /// A planner that knows the truth counts the parts of the query, and so does the comparison of its orders.
    pub counted: Counted,
}

/// One execution of a scenario.
pub struct Run {
    scenario: Scenario,
    pub(crate) options: RunOptions,
    pub(crate) inputs: Rc<Inputs>,
    /// A scenario with only a catalog or a profile has none.
    plan: Option<Rc<Plan>>,
    pub(crate) outline: Outline,
    /// The user's rules.
    pub(crate) formulas: Formulas,
    pub(crate) cx: Context,
    phase: Phase,
    pub(crate) summary: Summary,
    /// The wanted rows of the result, packed.
    listed: Vec<i64>,
}

impl Run {
    /// Loads a scenario's tables and plans its query. No row is read until it [advances](Self::advance).
    pub fn new(scenario: &Scenario, cache: &mut TableCache, options: RunOptions) -> Result<Self> {
        scenario.validate()?;
        let mut tables = cache.load(scenario)?;
        let mut trace = Trace::new(options.trace);
        trace.record(ROOT, Weight::Verdict, 0, || Kind::Start);
        let settings = statistics::Settings::read(scenario);
        let statistics =
            Statistics::collect(&scenario.catalog, settings, &mut tables, &mut cache.metadata, &mut trace)?;
        let inputs = Inputs { tables, statistics, counted: Counted::default() };
        Self::on(Rc::new(inputs), scenario.clone(), options, trace)
    }

    /// Another run on the same tables and statistics, for its counters.
    pub(crate) fn again(&self, scenario: Scenario) -> Result<Self> {
        let options = RunOptions { estimator: self.options.estimator, ..RunOptions::COUNTERS };
        Self::on(self.inputs.clone(), scenario, options, Trace::new(false))
    }

    pub(crate) fn on(inputs: Rc<Inputs>, scenario: Scenario, mut options: RunOptions, trace: Trace) -> Result<Self> {
        let is_modelled = distinct::is_modelled(&scenario)?;
        if is_modelled {
            options.rows = 0..0;
        }
        let mut run = Self {
            outline: Outline {
                tables: inputs.tables.iter().map(|(name, table)| TableOutline::new(name, table)).collect(),
                notes: [settings::notes(&scenario), inputs.statistics.notes.clone()].concat(),
                is_modelled,
                ..Outline::default()
            },
            summary: Summary::default(),
            formulas: rules::bind(&scenario)?,
            cx: Context::new(trace),
            phase: Phase::Finished,
            listed: Vec::new(),
            plan: None,
            scenario,
            options,
            inputs,
        };
        match run.planned()? {
            Some(plan) => run.begin(Rc::new(plan))?,
            None => run.end_without_query()?,
        }
        Ok(run)
    }

    /// `None` if the scenario has only a catalog or a profile.
    fn planned(&self) -> Result<Option<Plan>> {
        let scenario = &self.scenario;
        let refuse = |message| Err(Error::new(ErrorKind::Unsupported, "sql", message));
        let query = match (&scenario.query, &scenario.sql) {
            (Some(query), _) => query,
            (None, Some(_)) => {
                return refuse("Without the feature sql, a scenario needs the typed query in place of its sql.");
            }
            (None, None) if scenario.catalog.is_empty() && scenario.profile.is_none() => {
                return refuse("The scenario has no sql and no query, so there is nothing to run.");
            }
            (None, None) => return Ok(None),
        };
        let mut options = PlanOptions {
            servers: settings::SERVERS.number(scenario) as usize,
            has_watermarks: scenario.watermarks.is_some(),
            listed: self.options.rows.end,
            passes_off: settings::PASSES.iter().filter(|pass| !pass.is_on(scenario)).map(|pass| pass.name).collect(),
            explains: self.options.viewing.whole_plan,
            wishes: Default::default(),
            has_runtime_filters: settings::RUNTIME_FILTERS.is_on(scenario),
            keeps_groups: false,
        };
        decisions::before_planning(self, &mut options)?;
        Plan::new(query, &self.inputs.tables, &self.inputs.statistics, options).map(Some)
    }

    fn begin(&mut self, plan: Rc<Plan>) -> Result<()> {
        let RunOptions { trace, viewing, .. } = self.options;
        self.plan = Some(plan.clone());
        self.outline.add_plan(&plan, viewing.whole_plan);
        self.cx.trace.add_nodes(plan.nodes, plan.root.driver().map(|(scan, _)| scan.id));
        self.cx.trace.take_details(viewing.whole_plan);
        if viewing.whole_plan {
            self.cx.follow_rows(plan.nodes, &plan.fields);
        }
        let shared = decisions::begin(self, &plan)?;
        self.outline.notes.extend(rules::unasked(&self.scenario, &plan));
        self.cx.trace.enable(trace && !viewing.planning_only);
        let execution = Execution::new(Operators::new(plan, shared)?, self.options.rows.clone())?;
        self.phase = Phase::Running(Box::new(execution));
        Ok(())
    }

    /// Gives the first of a decision's nodes its stage. A page draws only one, so the others record nothing.
    pub(crate) fn draw_first(&mut self, decision: DecisionId, mut nodes: impl Iterator<Item = NodeId>) {
        nodes.next().into_iter().for_each(|first| self.outline.nodes[first].stage = Stage::Of(decision));
        nodes.for_each(|other| self.cx.trace.mute(other));
    }

    fn end_without_query(&mut self) -> Result<()> {
        self.summary.decisions.statistics = self.inputs.statistics.summary();
        if let Some(source) = &self.scenario.profile {
            self.judge(&source.read()?)?;
        }
        self.end();
        Ok(())
    }

    /// Does one slice of work, and says whether the run has finished.
    pub fn advance(&mut self) -> Result<bool> {
        match &mut self.phase {
            Phase::Running(execution) => {
                let until = self.cx.work + SLICE;
                let mut has_ended = false;
                while !has_ended && self.cx.work < until {
                    self.cx.work += STEP;
                    has_ended = execution.step(&mut self.cx)? || self.cx.is_cancelled();
                }
                let outcome = if has_ended { self.conclude() } else { self.check_memory() };
                self.formulas.check().and(outcome)?;
            }
            Phase::Following(sequels) => {
                if sequels[0].advance()? {
                    let mut sequels = core::mem::take(sequels);
                    sequels.remove(0).finish(self);
                    self.follow_with(sequels);
                }
            }
            Phase::Finished => {}
        }
        Ok(matches!(self.phase, Phase::Finished))
    }

    /// Runs to the end.
    pub fn complete(mut self) -> Result<Self> {
        while !self.advance()? {}
        Ok(self)
    }

    fn check_memory(&mut self) -> Result<()> {
        let mut meter = Meter::default();
        self.inputs.tables.iter().for_each(|(_, table)| meter.add_fixed(table.bytes()));
        let nodes = self.plan.iter().flat_map(|plan| plan.root.all());
        nodes.flat_map(|node| node.kind.expressions()).for_each(|expr| meter.add_growing(expr.bytes()));
        self.formulas.0.iter().for_each(|formula| meter.add_growing(formula.bytes()));
        if let Phase::Running(execution) = &mut self.phase {
            execution.measure(&mut meter);
        }
        meter.check()
    }

    fn conclude(&mut self) -> Result<()> {
        let Phase::Running(mut execution) = core::mem::replace(&mut self.phase, Phase::Finished) else { return Ok(()) };
        let (tallies, plan) = (execution.tallies(&self.cx), &execution.operators.plan);
        let (nodes, mut scans) = (plan.root.all(), tallies.scans);
        scans.order_by_key(|scan| scan.written);
        self.summary.scans = scans;
        self.summary.returned.clone_from(&self.cx.trace.counters.returned);
        let has_reached_scan = |limit: &NodeId| !nodes[*limit].spine().any(|node| node.kind.blocks());
        self.summary.has_stopped_early = tallies.limits_that_stopped.iter().any(has_reached_scan);
        self.outline.notes.extend(plan.aggregates.iter().flat_map(|aggregate| aggregate.notes()));
        decisions::end(self, &execution.operators, tallies.decisions)?;
        let mut sequels = Vec::new();
        if self.cx.is_cancelled() {
            self.summary.status = Status::Aborted;
            self.summary.has_stopped_early = false;
        } else {
            self.summary.row_count = self.cx.trace.counters.returned[ROOT];
            self.listed = execution.listed;
            sequels.extend(Auditing::of(self)?);
        }
        sequels.extend(decisions::sequels(self));
        self.follow_with(sequels);
        Ok(())
    }

    fn follow_with(&mut self, sequels: Vec<Box<dyn Sequel>>) {
        if sequels.is_empty() {
            self.end();
        } else {
            self.phase = Phase::Following(sequels);
        }
    }

    fn end(&mut self) {
        self.phase = Phase::Finished;
        let rows_read = self.cx.trace.counters.rows_read;
        // A DISTINCT reads ahead, and its page's axis has only the docs that it has merged.
        let position = self.summary.decisions.distinct.as_ref().map_or(rows_read, |distinct| distinct.totals.position);
        self.cx.trace.enable(self.options.trace);
        self.cx.trace.record(ROOT, Weight::Verdict, position, || Kind::End);
    }

    /// What it runs.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The scenario's tables, each with its name.
    pub fn tables(&self) -> &[(String, Rc<Table>)] {
        &self.inputs.tables
    }

    /// What is known once the query is planned.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The events that have changed since the last call. The first call gives them all.
    pub fn trace_update(&mut self) -> TraceUpdate {
        let (from, events) = self.cx.trace.take_unsent(matches!(self.phase, Phase::Finished));
        TraceUpdate { from, events }
    }

    /// The share of the driving table that has been read, and then that of any work which follows the query.
    pub fn progress(&self) -> f32 {
        if let Phase::Following(sequels) = &self.phase
            && let Some(progress) = sequels[0].progress()
        {
            return progress;
        }
        self.cx.trace.counters.rows_read as f32 / self.outline.docs.max(1) as f32
    }

    /// Final once the run has finished.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The listed rows, with each cell made by `cell`.
    pub fn rows<T>(&self, cell: impl Fn(&Field, Option<i64>) -> T) -> Vec<Vec<T>> {
        let Some(Plan { result: layout, .. }) = self.plan.as_deref() else { return Vec::new() };
        let row = |row: &[i64]| {
            layout.fields.iter().enumerate().map(|(place, field)| cell(field, layout.cell(row, place))).collect()
        };
        self.listed.chunks_exact(layout.width).map(row).collect()
    }
}
