//! Runs a scenario's query in bounded slices.

mod parts;
mod pipeline;
mod summary;

use core::ops::Range;

pub(crate) use parts::{PLAIN, Parts, WHOLE};
use pipeline::{Pipeline, Setup};
pub use summary::{Outline, Summary, TableOutline};

use crate::distinct::{self, Config, NewEstimator};
use crate::exec::{Context, Meter, Rows};
use crate::join::{Coordinator, Rule};
use crate::over;
use crate::plan::Plan;
use crate::prelude::*;
use crate::report::Status;
use crate::scenario::{Scenario, TableCache, settings};
use crate::stats::{self, Resolver, Statistics};
use crate::table::{Field, Table};
use crate::trace::{Kind, Trace, Weight};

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
}

impl Viewing {
    pub const PLAIN: Self = Self { race: false, key: 0, planning_only: false };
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
    Running(Box<Pipeline>),
    /// An inexact exit returned less than LIMIT. A second run with no such exit finds the true answer's size.
    Auditing(Box<Run>),
    Finished,
}

pub struct Run {
    parts: &'static Parts,
    scenario: Scenario,
    wanted: Wanted,
    tables: Vec<(String, Rc<Table>)>,
    statistics: Rc<Statistics>,
    /// A scenario with only a catalog has none.
    plan: Option<Rc<Plan>>,
    outline: Outline,
    cx: Context,
    phase: Phase,
    summary: Summary,
    listed: Vec<i64>,
    flush_counts: Vec<Vec<u64>>,
}

impl Run {
    pub fn new(scenario: &Scenario, cache: &mut TableCache, wanted: Wanted) -> Result<Self> {
        Self::of_parts(&WHOLE, scenario, cache, wanted)
    }

    pub(crate) fn of_parts(
        parts: &'static Parts,
        scenario: &Scenario,
        cache: &mut TableCache,
        wanted: Wanted,
    ) -> Result<Self> {
        scenario.validate()?;
        let (mut tables, mut trace) = (cache.load(scenario, parts.table)?, Trace::new(wanted.trace));
        trace.record(Weight::Verdict, 0, || Kind::Start);
        let statistics = (parts.statistics)(scenario, &mut tables, &mut cache.metadata, &mut trace)?;
        Self::on_tables(parts, scenario.clone(), tables, Rc::new(statistics), wanted, trace)
    }

    fn on_tables(
        parts: &'static Parts,
        scenario: Scenario,
        tables: Vec<(String, Rc<Table>)>,
        statistics: Rc<Statistics>,
        wanted: Wanted,
        trace: Trace,
    ) -> Result<Self> {
        let stats = statistics.tables.first().map(|(.., summary)| summary.clone());
        let mut run = Self {
            outline: Outline {
                tables: tables.iter().map(|(name, table)| TableOutline::new(name, table)).collect(),
                notes: [settings::notes(&scenario), statistics.notes.clone()].concat(),
                ..Outline::default()
            },
            cx: Context { trace, work: 0, returned: 0, coordinator: None, window: None },
            summary: Summary {
                status: Status::Complete,
                row_count: 0,
                missing: 0,
                has_stopped_early: false,
                distinct: None,
                join: None,
                over: None,
                stats,
                order: None,
            },
            plan: None,
            phase: Phase::Finished,
            listed: Vec::new(),
            flush_counts: Vec::new(),
            parts,
            scenario,
            wanted,
            tables,
            statistics,
        };
        let refuse = |message| Err(Error::new(ErrorKind::Unsupported, "sql", message));
        match (&run.scenario.query, &run.scenario.sql) {
            (Some(query), _) => {
                let reorder = settings::JOIN_REORDER.value(&run.scenario) == 1;
                let plan = (parts.plan)(query, &run.tables, &run.statistics, reorder, run.wanted.rows.clone())?;
                run.start(Rc::new(plan))?
            }
            (None, Some(_)) => {
                return refuse(
                    "SQL text is parsed by the playground and its command line. Here, give the typed query instead.",
                );
            }
            (None, None) if run.scenario.catalog.is_empty() => {
                return refuse("The scenario has no sql and no query, so there is nothing to run.");
            }
            (None, None) => run.end(),
        }
        Ok(run)
    }

    fn start(&mut self, plan: Rc<Plan>) -> Result<()> {
        let (scenario, Viewing { race, key, planning_only }) = (&self.scenario, self.wanted.viewing);
        let window = plan.window.as_ref().map(|window| over::Config::new(scenario, window, race, key));
        // A window reads one ordered stream, so there the servers are its parallel instances.
        let servers = if window.is_some() { 1 } else { settings::SERVERS.value(scenario) as usize };
        let rule = Rule::of(scenario);
        let distinct = Config::of(scenario).filter(|_| plan.output.distinct);
        let setup = Setup {
            parts: self.parts,
            plan: plan.clone(),
            servers,
            window,
            distinct,
            estimator: self.wanted.estimator,
            traced: self.wanted.trace,
        };
        self.cx.coordinator = (!plan.joins.is_empty()).then(|| Coordinator::new(rule, plan.joins.len(), servers));
        self.cx.window = plan.window.as_ref().map(|_| over::Summary::default());
        self.outline = Outline {
            tables: core::mem::take(&mut self.outline.tables),
            notes: core::mem::take(&mut self.outline.notes),
            columns: plan.output.names.clone(),
            docs: plan.driver.table.rows() as u64,
            distinct: setup.distinct_outline(),
            join: self.cx.coordinator.as_ref().map(|_| plan.join_outline(rule)),
            over: setup.window.as_ref().map(|window| window.outline.clone()),
            order: plan.order.clone(),
        };
        self.summary.order.clone_from(&plan.order);
        if plan.order.is_some() {
            self.cx.trace.record(Weight::Verdict, 0, || Kind::Stats(stats::Step::Planned));
        }
        self.cx.trace.enable(self.wanted.trace && !planning_only);
        (self.phase, self.plan) = (Phase::Running(Box::new(Pipeline::new(setup)?)), Some(plan));
        Ok(())
    }

    /// Another run on the same tables, for its counters.
    pub(crate) fn again(&self, scenario: Scenario) -> Result<Self> {
        let wanted = Wanted { estimator: self.wanted.estimator, ..Wanted::COUNTERS };
        Self::on_tables(self.parts, scenario, self.tables.clone(), self.statistics.clone(), wanted, Trace::new(false))
    }

    /// Does one slice of work, and says whether the run has finished.
    pub fn advance(&mut self) -> Result<bool> {
        match &mut self.phase {
            Phase::Running(pipeline) => {
                let (until, mut done) = (self.cx.work + SLICE, false);
                while !done && self.cx.work < until {
                    self.cx.work += STEP;
                    done = pipeline.step(&mut self.cx)? || self.cx.is_cancelled();
                }
                if done { self.conclude()? } else { self.check_memory()? }
            }
            Phase::Auditing(audit) => {
                if audit.advance()? {
                    self.summary.missing = audit.summary.row_count.saturating_sub(self.summary.row_count);
                    self.summary.status = if self.summary.missing > 0 { Status::Short } else { Status::Complete };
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

    fn check_memory(&self) -> Result<()> {
        let mut meter = Meter::default();
        self.tables.iter().for_each(|(_, table)| meter.add_fixed(table.bytes()));
        if let Phase::Running(pipeline) = &self.phase {
            pipeline.measure(&mut meter);
        }
        meter.check()
    }

    fn conclude(&mut self) -> Result<()> {
        let Phase::Running(pipeline) = core::mem::replace(&mut self.phase, Phase::Finished) else { return Ok(()) };
        if let Some(distinct) = pipeline.distinct() {
            (self.summary.distinct, self.flush_counts) = (Some(distinct.summary()), distinct.flush_counts());
        }
        self.summary.over = self.cx.window.take();
        if let Some(coordinator) = &mut self.cx.coordinator {
            if coordinator.cancellation.is_none() {
                coordinator.finish(&mut self.cx.trace);
            }
            let (max_fan_out, hottest) = pipeline.fan_out();
            self.summary.join = Some(coordinator.summary(max_fan_out, hottest));
        }
        if self.cx.is_cancelled() {
            self.summary.status = Status::Aborted;
            self.end();
            return Ok(());
        }
        self.summary.has_stopped_early = pipeline.has_stopped_early();
        let Rows { count, listed } = pipeline.into_rows();
        (self.summary.row_count, self.listed) = (count, listed);
        let doubtful = self.summary.distinct.as_ref().is_some_and(|distinct| distinct.leaves_below_limit > 0);
        if doubtful && self.plan.as_ref().is_some_and(|plan| count < plan.output.count(u64::MAX)) {
            let mut blocking = self.scenario.clone();
            // The true answer is what counts, so nothing may cancel this run either.
            for setting in
                [&settings::FLUSH_THRESHOLD, &settings::RATIO, &settings::JOIN_ROWS_LIMIT, &settings::UNIQUE_KEYS]
            {
                setting.set(&mut blocking, Some(0));
            }
            self.phase = Phase::Auditing(Box::new(self.again(blocking)?));
        } else {
            self.end();
        }
        Ok(())
    }

    fn end(&mut self) {
        self.phase = Phase::Finished;
        let position = self.summary.distinct.as_ref().map_or(self.cx.rows_read(), |distinct| distinct.totals.position);
        self.cx.trace.enable(self.wanted.trace);
        self.cx.trace.record(Weight::Verdict, position, || Kind::End);
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    pub fn trace(&mut self) -> &mut Trace {
        &mut self.cx.trace
    }

    /// The share of the driving table that has been read.
    pub fn progress(&self) -> f32 {
        self.cx.rows_read() as f32 / self.outline.docs.max(1) as f32
    }

    /// Final once the run has finished.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// What the planner is told of each table, in the catalog or not.
    pub(crate) fn answers(&self) -> Vec<(String, stats::Answer)> {
        let listed =
            self.statistics.tables.iter().map(|(name, _, summary)| (name.clone(), summary.counts.answer.clone()));
        let plain = self.tables.iter().filter(|(name, _)| self.statistics.resolver(name).is_none());
        let answer = |table| Resolver::of_table(table, None, self.statistics.unknown_is_zero).answer(None);
        listed.chain(plain.map(|(name, table)| (name.clone(), answer(table)))).collect()
    }

    /// For each server of a finished DISTINCT, its true count at each test of its tracker.
    pub(crate) fn flush_counts(&self) -> &[Vec<u64>] {
        &self.flush_counts
    }

    /// The listed rows, with each cell made by `cell`.
    pub fn rows<T>(&self, cell: impl Fn(&Field, Option<i64>) -> T) -> Vec<Vec<T>> {
        let Some(plan) = &self.plan else { return Vec::new() };
        let (layout, columns) = (&plan.output.layout, self.outline.columns.len());
        let row =
            |row: &[i64]| (0..columns).map(|place| cell(&layout.fields[place], layout.cell(row, place))).collect();
        self.listed.chunks_exact(layout.width).map(row).collect()
    }
}
