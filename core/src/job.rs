//! The messages between the page and its workers, and the work that each request stands for.

use core::ops::Range;

use serde::de::DeserializeOwned;

use crate::prelude::*;
use crate::runner::{Outline, Run, Summary, Wanted};
use crate::scenario::{Scenario, TableCache};
use crate::trace::News;

/// What to do with a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Run it with a trace, and list the first rows.
    Watch { rows: u64 },
    /// Run it for its counters.
    Measure,
    /// Run it for some rows of its result.
    List(Range<u64>),
}

impl Task {
    /// Whether the user is waiting for it, so that it goes before sweeps and trials.
    pub fn is_urgent(&self) -> bool {
        !matches!(self, Self::Measure)
    }
}

/// Result rows as people read them. `None` is null.
pub type TextRows = Vec<Vec<Option<String>>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// A watched run so far. `finished` comes with the last of its events.
    Watched {
        outline: Outline,
        news: News,
        progress: f32,
        finished: Option<(Summary, TextRows)>,
    },
    Measured(Summary),
    Listed(TextRows),
}

pub struct Job {
    task: Task,
    run: Run,
    finished: bool,
}

impl Job {
    pub fn new(task: Task, scenario: &Scenario, cache: &mut TableCache) -> Result<Self> {
        let wanted = match &task {
            Task::Watch { rows } => Wanted { trace: true, rows: 0..*rows, ..Wanted::COUNTERS },
            Task::Measure => Wanted::COUNTERS,
            Task::List(rows) => Wanted { rows: rows.clone(), ..Wanted::COUNTERS },
        };
        Ok(Self { task, run: Run::new(scenario, cache, wanted)?, finished: false })
    }

    /// Does one slice of work, and says whether the job has finished.
    pub fn advance(&mut self) -> Result<bool> {
        self.finished = self.run.advance()?;
        Ok(self.finished)
    }

    /// What there is to tell now, if anything.
    pub fn reply(&mut self) -> Option<Reply> {
        let run = &mut self.run;
        let rows = |run: &Run| run.rows(|field, cell| cell.map(|_| field.text(cell)));
        match self.task {
            Task::Watch { .. } => Some(Reply::Watched {
                outline: run.outline().clone(),
                news: run.trace().news(),
                progress: run.progress(),
                finished: self.finished.then(|| (run.summary().clone(), rows(run))),
            }),
            Task::Measure => self.finished.then(|| Reply::Measured(run.summary().clone())),
            Task::List(_) => self.finished.then(|| Reply::Listed(rows(run))),
        }
    }
}

/// Writes a message. Every message has a known length, so this cannot fail.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let message = "The page and its engine are from different releases. Reload the page.";
    postcard::from_bytes(bytes).map_err(|_| Error::new(ErrorKind::Internal, "", message))
}
