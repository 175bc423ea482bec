//! The messages between the page and its workers, and the work that each request stands for.

use core::ops::Range;

use serde::de::DeserializeOwned;

use crate::distinct::DEFAULT_ESTIMATOR;
use crate::experiment::{Checks, OwnFlushes, Seeds, Tally, Trials, calculate};
use crate::prelude::*;
use crate::runner::{Outline, Run, Summary, Viewing, Wanted};
use crate::scenario::{Scenario, TableCache};
use crate::text::{csv_file, csv_text};
use crate::trace::News;

pub const CSV_ROWS: u64 = 1_000_000;
const REPORT_ROWS: u64 = 10;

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
}

impl Task {
    /// A worker does the highest first. Above 0, the user is waiting for it.
    pub fn priority(&self) -> u8 {
        match self {
            Self::Calculate => 3,
            Self::Watch { .. } | Self::List(_) => 2,
            Self::CalculateAtFlushes | Self::Report | Self::Csv => 1,
            Self::Measure | Self::Trials(_) | Self::Seeds(_) => 0,
        }
    }
}

/// Result rows as people read them. `None` is null.
pub type TextRows = Vec<Vec<Option<String>>>;

/// A watched run so far. `finished` comes with the last of its events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    pub outline: Outline,
    pub news: News,
    pub progress: f32,
    pub finished: Option<(Summary, TextRows)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Watched(Box<Watched>),
    Measured(Box<Summary>),
    Listed(TextRows),
    /// A report as JSON, or a result as CSV.
    Text(String),
    /// Trials give a tally for each standard deviation; seeds give one.
    Tallied(Vec<Tally>),
    /// For each standard deviation.
    Calculated([f64; 3]),
}

enum Work {
    Query(Task, Box<Run>),
    Trials(Box<Trials>),
    Seeds(Box<Seeds>),
    OwnFlushes(Box<OwnFlushes>),
    Done(Reply),
}

pub struct Job {
    work: Work,
    finished: bool,
}

impl Job {
    pub fn new(task: Task, scenario: &Scenario, cache: &mut TableCache) -> Result<Self> {
        scenario.validate()?;
        let risk =
            scenario.risk.ok_or_else(|| Error::new(ErrorKind::Syntax, "risk", "The scenario has no risk experiment."));
        let mut query = |wanted| Run::new(scenario, cache, wanted).map(|run| Work::Query(task.clone(), Box::new(run)));
        let work = match task.clone() {
            Task::Watch { rows, viewing } => query(Wanted { trace: true, viewing, rows: 0..rows, ..Wanted::COUNTERS })?,
            Task::Measure => query(Wanted::COUNTERS)?,
            Task::Report => query(Wanted { rows: 0..REPORT_ROWS, ..Wanted::COUNTERS })?,
            Task::Csv => query(Wanted { rows: 0..CSV_ROWS, ..Wanted::COUNTERS })?,
            Task::List(rows) => query(Wanted { rows, ..Wanted::COUNTERS })?,
            Task::Trials(trials) => {
                Work::Trials(Box::new(Trials::new(risk?, scenario.seed, trials, DEFAULT_ESTIMATOR)?))
            }
            Task::Seeds(trials) => Work::Seeds(Box::new(Seeds::new(scenario, trials, cache)?)),
            Task::CalculateAtFlushes => Work::OwnFlushes(Box::new(OwnFlushes::new(scenario, cache)?)),
            Task::Calculate => {
                let risk = risk?;
                Work::Done(Reply::Calculated(calculate(
                    risk.entries(),
                    risk.limit as u64,
                    &Checks::Every(risk.flush_threshold as u64),
                )))
            }
        };
        Ok(Self { work, finished: false })
    }

    /// Does one slice of work, and says whether the job has finished.
    pub fn advance(&mut self) -> Result<bool> {
        self.finished = match &mut self.work {
            Work::Query(_, run) => run.advance()?,
            Work::Trials(trials) => trials.advance(),
            Work::Seeds(seeds) => seeds.advance()?,
            Work::OwnFlushes(flushes) => flushes.advance()?,
            Work::Done(_) => true,
        };
        Ok(self.finished)
    }

    /// What there is to tell now. Only a watched run has something before it has finished.
    pub fn reply(&mut self) -> Option<Reply> {
        let rows = |run: &Run| run.rows(|field, cell| cell.map(|_| field.text(cell)));
        Some(match &mut self.work {
            Work::Query(Task::Watch { .. }, run) => Reply::Watched(Box::new(Watched {
                outline: run.outline().clone(),
                news: run.trace().news(),
                progress: run.progress(),
                finished: self.finished.then(|| (run.summary().clone(), rows(run))),
            })),
            _ if !self.finished => return None,
            Work::Query(Task::List(_), run) => Reply::Listed(rows(run)),
            Work::Query(Task::Report, run) => Reply::Text(crate::Report::of_run(run).to_json()),
            Work::Query(Task::Csv, run) => Reply::Text(csv(run)),
            Work::Query(_, run) => Reply::Measured(Box::new(run.summary().clone())),
            Work::Trials(trials) => Reply::Tallied(trials.tallies.to_vec()),
            Work::Seeds(seeds) => Reply::Tallied(vec![seeds.tally.clone()]),
            Work::OwnFlushes(flushes) => Reply::Calculated(flushes.chances),
            Work::Done(reply) => reply.clone(),
        })
    }
}

fn csv(run: &Run) -> String {
    let header = run.outline().columns.iter().map(|name| csv_text(name)).collect();
    let rows = run.rows(|field, cell| match cell {
        None => String::new(),
        Some(_) if field.ty == crate::table::Type::String => csv_text(&field.text(cell)),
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
