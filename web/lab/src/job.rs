//! The messages between the page and its workers, and the work that each request stands for.

use std::ops::Range;

use serde::de::DeserializeOwned;

use cutoff_base::prelude::*;
use cutoff_core::Report;
use cutoff_core::challenge::{Findings, Search};
use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::distinct::DEFAULT_ESTIMATOR;
use cutoff_core::decisions::distinct::risk::{OwnFlushes, Seeds, Tally, Trials};
use cutoff_core::run::{Outline, Run, RunOptions, Summary, TraceUpdate, Viewing};
use cutoff_core::scenario::{Columns, Scenario, TableCache};
pub use cutoff_core::text::TextRows;
use cutoff_core::text::{csv_file, csv_text};

use crate::same_rows::SameRows;

pub const CSV_ROWS: u64 = 1_000_000;
const REPORT_ROWS: u64 = 10;
/// The slices that a job for a learner's answer may take: some seconds. They are counted and not timed, so that an
/// answer gets the same mark on every machine.
const ANSWER_SLICES: u32 = 5_000;

/// What to do with a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Run it with a trace, and list the first rows.
    Watch { rows: u64, viewing: Viewing },
    /// Run it for its counters.
    Measure,
    /// Run it for some rows of its result.
    List(Range<u64>),
    /// Run it for its report, with the first few rows.
    Report,
    /// Run it for its result as CSV, up to [`CSV_ROWS`].
    Csv,
    /// Run these trials of its risk experiment.
    Trials(Range<u32>),
    /// Run it once with the hash seed of each of these trials.
    Seeds(Range<u32>),
    /// Calculate what its risk experiment would measure.
    Calculate,
    /// Calculate the risk at its query's own flushes.
    CalculateAtFlushes,
    /// Make these tries at an input on which its rules for one decision go wrong.
    Challenge(DecisionId, Range<u32>),
    /// [`Self::Report`] for a learner's answer, within a budget.
    Attempt,
    /// So many tries of [`Self::Challenge`] for a learner's answer, within a budget and with no shrinking.
    Survive(DecisionId, u32),
    /// Test within a budget whether its query, a learner's, gives the rows of this one, which is JSON.
    SameRows(String),
}

impl Task {
    /// The columns that it can read of a scenario's tables.
    pub fn columns(&self, scenario: &Scenario) -> Columns {
        if matches!(self, Self::SameRows(_)) { Columns::All } else { Columns::read_by(scenario) }
    }

    /// A worker does the highest first. Above 0, the user is waiting for it.
    pub fn priority(&self) -> u8 {
        match self {
            Self::Calculate => 3,
            Self::Watch { .. } | Self::List(_) => 2,
            Self::CalculateAtFlushes | Self::Report | Self::Attempt | Self::Csv => 1,
            Self::Measure
            | Self::Trials(_)
            | Self::Seeds(_)
            | Self::Challenge(..)
            | Self::Survive(..)
            | Self::SameRows(_) => 0,
        }
    }
}

/// A watched run so far. `finished` comes with the last of its events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    pub outline: Outline,
    pub news: TraceUpdate,
    pub progress: f32,
    pub finished: Option<(Summary, TextRows)>,
    /// Its report as JSON, once it has finished.
    pub report: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Watched(Box<Watched>),
    Measured(Box<Summary>),
    Listed(TextRows),
    /// A report as JSON, or a result as CSV.
    Text(String),
    /// A report as JSON, and the scenario that gave it with its rules parsed.
    Attempted {
        report: String,
        scenario: String,
    },
    /// Trials give a tally for each standard deviation; seeds give one.
    Tallied(Vec<Tally>),
    /// For each standard deviation.
    Calculated([f64; 3]),
    Searched(Findings),
    /// How two queries differ, if they were found to.
    Differed(Option<String>),
}

trait Work {
    fn advance(&mut self) -> Result<bool>;

    fn reply(&mut self, finished: bool) -> Option<Reply>;
}

/// Work that has nothing to tell until it has finished.
struct Quiet<T> {
    state: T,
    advance: fn(&mut T) -> Result<bool>,
    reply: fn(&T) -> Reply,
}

impl<T> Work for Quiet<T> {
    fn advance(&mut self) -> Result<bool> {
        (self.advance)(&mut self.state)
    }

    fn reply(&mut self, finished: bool) -> Option<Reply> {
        finished.then(|| (self.reply)(&self.state))
    }
}

struct Watch(Run);

impl Work for Watch {
    fn advance(&mut self) -> Result<bool> {
        self.0.advance()
    }

    fn reply(&mut self, finished: bool) -> Option<Reply> {
        let run = &mut self.0;
        Some(Reply::Watched(Box::new(Watched {
            outline: run.outline().clone(),
            news: run.trace_update(),
            progress: run.progress(),
            finished: finished.then(|| (run.summary().clone(), text_rows(run))),
            report: finished.then(|| Report::of_run(run).to_json()),
        })))
    }
}

pub struct Job {
    work: Box<dyn Work>,
    finished: bool,
    /// Only if it has a budget.
    slices_left: Option<u32>,
}

impl Job {
    pub fn new(task: Task, scenario: &Scenario, cache: &mut TableCache) -> Result<Self> {
        scenario.validate()?;
        let risk =
            scenario.risk.ok_or_else(|| Error::new(ErrorKind::Syntax, "risk", "The scenario has no risk experiment."));
        let mut listing = |rows| Run::new(scenario, cache, RunOptions { rows, ..RunOptions::COUNTERS });
        let slices_left =
            matches!(task, Task::Attempt | Task::Survive(..) | Task::SameRows(_)).then_some(ANSWER_SLICES);
        let work = match task {
            Task::Watch { rows, viewing } => {
                let wanted = RunOptions { trace: true, rows: 0..rows, viewing, ..RunOptions::COUNTERS };
                Box::new(Watch(Run::new(scenario, cache, wanted)?))
            }
            Task::Measure => {
                Self::quiet(listing(0..0)?, Run::advance, |run| Reply::Measured(Box::new(run.summary().clone())))
            }
            Task::List(rows) => Self::quiet(listing(rows)?, Run::advance, |run| Reply::Listed(text_rows(run))),
            Task::Attempt => Self::quiet(listing(0..REPORT_ROWS)?, Run::advance, |run| Reply::Attempted {
                report: Report::of_run(run).to_json(),
                scenario: run.scenario().to_json(),
            }),
            Task::Report => {
                Self::quiet(listing(0..REPORT_ROWS)?, Run::advance, |run| Reply::Text(Report::of_run(run).to_json()))
            }
            Task::Csv => Self::quiet(listing(0..CSV_ROWS)?, Run::advance, |run| Reply::Text(csv(run))),
            Task::Trials(trials) => {
                let trials = Trials::new(risk?, scenario.seed, trials, DEFAULT_ESTIMATOR)?;
                Self::quiet(trials, |trials| Ok(trials.advance()), |trials| Reply::Tallied(trials.tallies.to_vec()))
            }
            Task::Seeds(trials) => {
                let seeds = Seeds::new(scenario, trials, cache)?;
                Self::quiet(seeds, Seeds::advance, |seeds| Reply::Tallied(vec![seeds.tally.clone()]))
            }
            Task::Challenge(decision, tries) => {
                let search = Search::new(&listing(0..0)?, vec![decision], tries);
                Self::quiet(search, |search| Ok(search.advance()), |search| Reply::Searched(search.findings()))
            }
            Task::Survive(decision, tries) => {
                let search = Search::new(&listing(0..0)?, vec![decision], 0..tries).without_shrinking();
                Self::quiet(search, |search| Ok(search.advance()), |search| Reply::Searched(search.findings()))
            }
            Task::SameRows(given) => {
                let same = SameRows::new(scenario, cutoff_core::json::parse(&given, "query")?, cache)?;
                Self::quiet(same, SameRows::advance, |same| Reply::Differed(same.difference.clone()))
            }
            Task::CalculateAtFlushes => {
                let flushes = OwnFlushes::new(scenario, cache)?;
                Self::quiet(flushes, OwnFlushes::advance, |flushes| Reply::Calculated(flushes.chances))
            }
            Task::Calculate => {
                let message = "The risk is calculated for the theta sketch only. Measure it for another.";
                let chances = risk?.calculated().ok_or_else(|| Error::new(ErrorKind::Unsupported, "risk", message))?;
                Self::quiet(chances, |_| Ok(true), |&chances| Reply::Calculated(chances))
            }
        };
        Ok(Self { work, finished: false, slices_left })
    }

    fn quiet<T: 'static>(state: T, advance: fn(&mut T) -> Result<bool>, reply: fn(&T) -> Reply) -> Box<dyn Work> {
        Box::new(Quiet { state, advance, reply })
    }

    /// Does one slice of work, and says whether the job has finished.
    pub fn advance(&mut self) -> Result<bool> {
        if let Some(slices) = &mut self.slices_left {
            let message = "It takes more work than an answer is allowed, so it was stopped.";
            *slices = slices.checked_sub(1).ok_or_else(|| Error::new(ErrorKind::Limit, "answer", message))?;
        }
        self.finished = self.work.advance()?;
        Ok(self.finished)
    }

    /// What there is to tell now. Only a watched run has something before it has finished.
    pub fn reply(&mut self) -> Option<Reply> {
        self.work.reply(self.finished)
    }
}

fn text_rows(run: &Run) -> TextRows {
    run.rows(|field, cell| cell.map(|_| field.text(cell)))
}

fn csv(run: &Run) -> String {
    let header = run.outline().columns.iter().map(|name| csv_text(name)).collect();
    let rows = run.rows(|field, cell| match cell {
        None => String::new(),
        Some(_) if field.ty == cutoff_core::table::Type::String => csv_text(&field.text(cell)),
        Some(_) => field.text(cell),
    });
    csv_file([header].into_iter().chain(rows))
}

/// Writes a message. Every message has a known length, so this cannot fail.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let message = "The page and its engine are from different releases. Reload the page.";
    postcard::from_bytes(bytes).map_err(|_| Error::new(ErrorKind::Internal, "", message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_knows_the_priority_of_the_run_on_the_stage() {
        let priority = Task::Watch { rows: 0, viewing: Viewing::PLAIN }.priority();
        assert!(include_str!("../../../www/js/protocol.js").contains(&format!("const STAGE = {priority};")));
    }
}
