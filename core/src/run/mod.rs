//! Runs a scenario's query in bounded slices.
//!
//! A [`Run`] loads the tables, collects their statistics, plans the query, makes its [`operators`] and drives them
//! until the result is complete or the guard has cancelled it.

mod described;
mod events;
mod execution;
mod joins;
mod operators;
mod profile;
mod settings;
mod summary;
mod tiny;

use core::ops::Range;

pub use events::{Event, Kind, News};
use execution::Execution;
use operators::Operators;
use settings::Settings;
pub use settings::check_rules;
pub use summary::{NodeOutline, Outline, ProfileSummary, Stage, Status, Summary, TableOutline};

pub use tiny::Tiny;

use crate::batch::Batch;
use crate::distinct::{self, NewEstimator};
use crate::exec::{Context, Meter, ROOT, Trace};
pub use crate::exec::{Counters, NodeId, Weight};
use crate::formula::Formulas;
use crate::plan::{self, Plan};
use crate::prelude::*;
use crate::scenario::{self, Scenario, TableCache};
use crate::stats::{self, Statistics};
use crate::table::{Field, Table};
use crate::{join, limit, over, scan};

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
    pub const PLAIN: Self = Self { race: false, key: 0, planning_only: false, whole_plan: false };
}

/// What the caller wants of a run.
#[derive(Clone)]
pub struct Wanted {
    pub trace: bool,
    /// The rows of the result to list.
    pub rows: Range<u64>,
    pub estimator: Option<NewEstimator>,
    pub viewing: Viewing,
}

impl Wanted {
    /// Counters only.
    pub const COUNTERS: Self =
        Self { trace: false, rows: 0..0, estimator: distinct::DEFAULT_ESTIMATOR, viewing: Viewing::PLAIN };
}

enum Phase {
    Running(Box<Execution>),
    /// An inexact exit returned less than LIMIT. A second run with no such exit finds the true answer's size.
    Auditing(Box<Run>),
    Finished,
}

/// What a run reads. A second run of the same scenario shares it.
struct Inputs {
    tables: Vec<(String, Rc<Table>)>,
    statistics: Statistics,
}

/// What a DISTINCT has delivered.
struct Delivery {
    node: NodeId,
    /// Its values, up to its limit.
    values: u64,
    /// Whether a leaf stopped below the limit, and all leaves together have not reached it.
    may_be_short: bool,
}

pub struct Run {
    scenario: Scenario,
    wanted: Wanted,
    inputs: Rc<Inputs>,
    /// A scenario with only a catalog has none.
    plan: Option<Plan>,
    outline: Outline,
    formulas: Formulas,
    cx: Context,
    phase: Phase,
    summary: Summary,
    /// For each DISTINCT, from the outermost.
    distincts: Vec<Delivery>,
    /// The wanted rows of the result, packed.
    listed: Vec<i64>,
}

impl Run {
    pub fn new(scenario: &Scenario, cache: &mut TableCache, wanted: Wanted) -> Result<Self> {
        scenario.validate()?;
        let mut tables = cache.load(scenario)?;
        let mut trace = Trace::new(wanted.trace);
        trace.record(ROOT, Weight::Verdict, 0, || Kind::Start);
        let settings = stats::Settings::read(scenario.given_options());
        let statistics =
            Statistics::collect(&scenario.catalog, settings, &mut tables, &mut cache.metadata, &mut trace)?;
        Self::on(Rc::new(Inputs { tables, statistics }), scenario.clone(), wanted, trace)
    }

    /// Another run on the same tables and statistics, for its counters.
    pub(crate) fn again(&self, scenario: Scenario) -> Result<Self> {
        let wanted = Wanted { estimator: self.wanted.estimator, ..Wanted::COUNTERS };
        Self::on(self.inputs.clone(), scenario, wanted, Trace::new(false))
    }

    fn on(inputs: Rc<Inputs>, scenario: Scenario, mut wanted: Wanted, trace: Trace) -> Result<Self> {
        let is_modelled = described::is_modelled(&scenario)?;
        if is_modelled {
            wanted.rows = 0..0;
        }
        let Inputs { tables, statistics } = &*inputs;
        let refuse = |message| Err(Error::new(ErrorKind::Unsupported, "sql", message));
        let plan = match (&scenario.query, &scenario.sql) {
            (Some(query), _) => {
                let servers = scenario::settings::SERVERS.value(&scenario) as usize;
                Some(Plan::new(query, tables, statistics, servers, scenario.watermarks.is_some(), wanted.rows.end)?)
            }
            (None, Some(_)) => {
                return refuse("Without the feature sql, a scenario needs the typed query in place of its sql.");
            }
            (None, None) if scenario.catalog.is_empty() && scenario.profile.is_none() => {
                return refuse("The scenario has no sql and no query, so there is nothing to run.");
            }
            (None, None) => None,
        };
        let mut run = Self {
            outline: Outline {
                tables: tables.iter().map(|(name, table)| TableOutline::new(name, table)).collect(),
                notes: [scenario::settings::notes(&scenario), statistics.notes.clone()].concat(),
                is_modelled,
                ..Outline::default()
            },
            summary: Summary {
                stats: statistics.tables.first().map(|known| known.summary.clone()),
                ..Summary::default()
            },
            formulas: Formulas::default(),
            cx: Context::new(trace),
            phase: Phase::Finished,
            distincts: Vec::new(),
            listed: Vec::new(),
            scenario,
            wanted,
            inputs,
            plan,
        };
        run.start()?;
        Ok(run)
    }

    fn start(&mut self) -> Result<()> {
        let Some(plan) = &self.plan else {
            if let Some(source) = &self.scenario.profile {
                self.judge(&source.read()?)?;
            }
            self.end();
            return Ok(());
        };
        let settings = Settings::of(&self.scenario, &self.wanted)?;
        self.formulas = settings.formulas.clone();
        if plan.has_sorted_window && self.scenario.watermarks.is_some() {
            let message = "The query has a window that cannot stream, so it takes no watermarks. A window streams if it \
                is the only one of its SELECT, has only MIN, MAX, SUM, COUNT and AVG, and runs from the start to the \
                current row in the order of one time or integer.";
            return Err(Error::new(ErrorKind::Unsupported, "watermarks", message));
        }
        self.outline.add_plan(plan, &settings, self.wanted.viewing.whole_plan);
        self.outline
            .notes
            .extend(self.outline.is_modelled.then(|| described::notes(&self.scenario)).into_iter().flatten());
        self.outline.notes.extend(settings.unasked_rules(plan));
        self.summary.order.clone_from(&plan.order);
        self.cx.trace.add_nodes(plan.nodes, plan.root.driver().map(|(scan, _)| scan.id));
        self.cx.trace.take_details(self.wanted.viewing.whole_plan);
        // The pages draw one DISTINCT and one window, which are the outermost.
        for node in plan.root.all().into_iter().filter(|node| self.outline.nodes[node.id].stage == Stage::Plain) {
            if matches!(node.kind, plan::Kind::Distinct(_) | plan::Kind::Window(_)) {
                self.cx.trace.mute(node.id);
            }
        }
        if plan.order.is_some() {
            self.cx.trace.record(ROOT, Weight::Verdict, 0, || stats::Step::Planned);
        }
        self.cx.trace.enable(self.wanted.trace && !self.wanted.viewing.planning_only);
        self.phase = Phase::Running(Box::new(Execution::new(plan, &settings, self.wanted.rows.clone(), &mut self.cx)?));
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
            Phase::Auditing(audit) => {
                if audit.advance()? {
                    self.summary.missing = audit.summary.row_count.saturating_sub(self.summary.row_count);
                    // A DISTINCT in a subquery can make the answer wrong without making it shorter.
                    let is_nested = |node| !self.outline.nodes[1..node].iter().all(|above| above.kind == "limit");
                    let mut deliveries = self.distincts.iter().zip(&audit.distincts);
                    let is_wrong = deliveries.any(|(own, right)| own.values < right.values && is_nested(own.node));
                    self.summary.status =
                        if self.summary.missing > 0 || is_wrong { Status::Short } else { Status::Complete };
                    self.end();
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
        self.summarise(&mut execution);
        let range = self.described_range()?;
        self.summary.distinct.iter_mut().for_each(|distinct| distinct.range = range);
        if let Some(plan) = self.plan.as_ref().filter(|_| self.wanted.trace) {
            let settings = &Settings::of(&self.scenario, &self.wanted)?;
            let operators = Operators { settings, coordinator: &execution.coordinator, batch: Batch::new(plan.slots) };
            self.outline.tiny = Tiny::of(plan, &operators);
        }
        if self.cx.is_cancelled() {
            self.summary.status = Status::Aborted;
            self.summary.has_stopped_early = false;
        } else {
            self.summary.row_count = self.cx.trace.counters.returned[ROOT];
            self.listed = execution.listed;
            if self.distincts.iter().any(|delivery| delivery.may_be_short) {
                self.phase = Phase::Auditing(Box::new(self.again(self.scenario.with_no_shortcuts())?));
                return Ok(());
            }
        }
        self.end();
        Ok(())
    }

    /// Of several DISTINCTs or windows, the summary describes the outermost.
    fn summarise(&mut self, execution: &mut Execution) {
        let mut summaries = execution.summaries(&self.cx);
        let nodes = self.plan.iter().flat_map(|plan| plan.root.all()).collect::<Vec<_>>();
        let distincts = summaries.take::<distinct::Summary>();
        for (node, summary) in &distincts {
            let limit = summary.limit.unwrap_or(u64::MAX);
            let values = summary.totals.distinct.min(limit);
            self.distincts.push(Delivery {
                node: *node,
                values,
                may_be_short: summary.leaves_below_limit > 0 && values < limit,
            });
        }
        // A cancelled run may have ended before its outermost DISTINCT began.
        let is_outermost = |(node, _): &(NodeId, _)| self.outline.nodes[*node].stage == Stage::Distinct;
        let distinct = distincts.into_iter().find(is_outermost).map(|(_, summary)| summary);
        if let Some((outline, summary)) = self.outline.distinct.as_mut().zip(distinct.as_ref()) {
            outline.segments = summary.total_segments;
            outline.docs = summary.total_docs;
        }
        self.summary.returned.clone_from(&self.cx.trace.counters.returned);
        self.summary.scans = summaries.take::<scan::Summary>().into_iter().map(|(_, summary)| summary).collect();
        self.summary.scans.sort_by_key(|scan| scan.written);
        let has_stopped_scan = |(node, limit): &(NodeId, limit::Summary)| {
            limit.has_stopped_input && !nodes[*node].spine().any(|node| node.kind.blocks())
        };
        self.summary.has_stopped_early = summaries.take().iter().any(has_stopped_scan)
            || distinct.as_ref().is_some_and(distinct::Summary::has_stopped_early);
        self.summary.distinct = distinct;
        let windows = summaries.take::<over::Summary>();
        self.outline
            .notes
            .extend(self.plan.iter().flat_map(|plan| &plan.aggregates).flat_map(|aggregate| aggregate.notes()));
        self.summary.over = windows.into_iter().next().map(|(_, summary)| summary);
        if self.outline.join.is_some() {
            let keys = summaries.take::<join::Keys>().into_iter().map(|(_, keys)| keys).collect();
            let mut coordinator = execution.coordinator.borrow_mut();
            coordinator.finish(&mut self.cx.trace);
            self.summary.join = Some(coordinator.summary(keys));
        }
    }

    fn end(&mut self) {
        self.phase = Phase::Finished;
        let rows_read = self.cx.trace.counters.rows_read;
        let position = self.summary.distinct.as_ref().map_or(rows_read, |distinct| distinct.totals.position);
        self.cx.trace.enable(self.wanted.trace);
        self.cx.trace.record(ROOT, Weight::Verdict, position, || Kind::End);
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The events that have changed since the last call. The first call gives them all.
    pub fn news(&mut self) -> News {
        let from = self.cx.trace.take_first_unsent();
        News { from, events: self.cx.trace.entries()[from..].iter().map(Event::of).collect() }
    }

    /// The share of the driving table that has been read.
    pub fn progress(&self) -> f32 {
        self.cx.trace.counters.rows_read as f32 / self.outline.docs.max(1) as f32
    }

    /// Final once the run has finished.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// What the planner is told of each table, in the catalog or not.
    pub(crate) fn answers(&self) -> Vec<(String, stats::Answer)> {
        let Inputs { tables, statistics } = &*self.inputs;
        let listed = statistics.tables.iter().map(|known| (known.name.clone(), known.summary.counts.answer.clone()));
        let plain = tables.iter().filter(|(name, _)| statistics.of(name).is_none());
        listed.chain(plain.map(|(name, table)| (name.clone(), statistics.plain(table, None).answer(None)))).collect()
    }

    /// The listed rows, with each cell made by `cell`.
    pub fn rows<T>(&self, cell: impl Fn(&Field, Option<i64>) -> T) -> Vec<Vec<T>> {
        let Some(Plan { result: layout, .. }) = &self.plan else { return Vec::new() };
        let row = |row: &[i64]| {
            layout.fields.iter().enumerate().map(|(place, field)| cell(field, layout.cell(row, place))).collect()
        };
        self.listed.chunks_exact(layout.width).map(row).collect()
    }
}
