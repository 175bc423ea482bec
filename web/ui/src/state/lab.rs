//! One page's scenario, and the runs that have come of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use cutoff_core::job::{Reply, TextRows, Watched};
use cutoff_core::runner::{Outline, Summary};
use cutoff_core::scenario::PageName;
use cutoff_core::scenario::query::{Query, TableRef};
use cutoff_core::trace::{Event, Weight};
use cutoff_core::{Error, Scenario};

use super::{Course, Typed};
use crate::engine::Answer;

/// The name under which a lab keeps the title of its open tool.
pub const TOOL: &str = "tool";

/// A run as the engine has reported it so far.
#[derive(Clone, Debug)]
pub struct Run {
    pub scenario: Rc<Scenario>,
    pub outline: Outline,
    pub events: Vec<Event>,
    pub progress: f32,
    pub finished: Option<(Summary, TextRows)>,
}

impl Run {
    /// The run after some news of it.
    fn extended(earlier: Option<Rc<Self>>, scenario: &Rc<Scenario>, watched: Watched) -> Rc<Self> {
        let Watched { outline, news, progress, finished } = watched;
        let mut events = earlier.map(|run| Rc::unwrap_or_clone(run).events).unwrap_or_default();
        events.truncate(news.from);
        events.extend(news.events);
        Rc::new(Self { scenario: scenario.clone(), outline, events, progress, finished })
    }

    /// The steps that are not routine.
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.events.len()).filter(|&index| self.events[index].weight > Weight::Routine)
    }

    /// The rows of the driving table that had been read at a step, whether or not they passed WHERE.
    pub fn rows_read(&self, cursor: usize) -> u64 {
        self.events.get(cursor).map_or(0, |event| event.rows_read)
    }

    /// The summary, if the cursor is on the last step. What is drawn there comes from it, as the report does.
    pub fn summary_at(&self, cursor: usize) -> Option<&Summary> {
        self.summary().filter(|_| cursor == self.last())
    }

    pub fn columns_of(&self, table: &TableRef) -> Vec<String> {
        let known = self.outline.tables.iter().find(|known| table.table.matches(&known.name));
        known.iter().flat_map(|known| &known.columns).map(|(name, _)| name.clone()).collect()
    }

    /// A query on this run's tables as SQL. Only their columns tell how to write a join that has ON and USING.
    pub fn sql(&self, query: &Query) -> String {
        match query.mixes_on_and_using() {
            true => query.without_using(&|table| self.columns_of(table)).to_string(),
            false => query.to_string(),
        }
    }

    pub fn summary(&self) -> Option<&Summary> {
        self.finished.as_ref().map(|(summary, _)| summary)
    }

    pub fn last(&self) -> usize {
        self.events.len().saturating_sub(1)
    }
}

/// Where the cursor goes when a run finishes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landing {
    Verdict,
    /// The user asked for another run, and watches it from the start.
    Play,
    /// A link or a lesson asked, so the page is not scrolled.
    PlayFrom(usize),
    At(usize),
    /// The first after the start is 1.
    Decision(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The run under this number is awaited.
    Running(u32),
    Ready,
    Refused(Error),
    Cancelled,
}

/// One page's scenario and what has come of it.
#[derive(Clone, Debug)]
pub struct Lab {
    /// The sample that the scenario started from.
    pub sample: Option<usize>,
    /// What the controls show.
    pub scenario: Rc<Scenario>,
    pub status: Status,
    /// That of the last run to be asked for.
    pub landing: Landing,
    /// The last run that finished. It stays through refusals and cancellations.
    pub good: Option<Rc<Run>>,
    /// A long run, while it streams in.
    pub streaming: Option<Rc<Run>>,
    pub cursor: usize,
    pub playing: bool,
    /// Run A of a comparison.
    pub pinned: Option<Rc<Run>>,
    /// Why run A could not be restored. It stays in `pinning`, and so in links, until the user unpins it.
    pub pin_refusal: Option<Error>,
    pub course: Option<Course>,
    /// What is in the SQL editor, if the user wrote it.
    pub typed: Option<Typed>,
    /// Whatever else the user has typed, marked or chosen here, by name. It outlives the view that it was made in.
    pub kept: BTreeMap<String, Rc<str>>,
    /// The number of the window's key whose state is shown.
    pub key: u32,
    /// The mechanism whose stage the Query page shows, once the user has chosen.
    pub operator: Option<PageName>,
    /// The scenario of a link's run A, and that run so far, until it is pinned.
    pub pinning: Option<(Rc<Scenario>, Option<Rc<Run>>)>,
}

impl Lab {
    pub(super) fn new(sample: Option<usize>, scenario: Scenario) -> Self {
        Self {
            sample,
            scenario: Rc::new(scenario),
            status: Status::Ready,
            landing: Landing::Play,
            good: None,
            streaming: None,
            cursor: 0,
            playing: false,
            pinned: None,
            pin_refusal: None,
            course: None,
            typed: None,
            kept: BTreeMap::new(),
            key: 0,
            operator: None,
            pinning: None,
        }
    }

    /// The run on screen.
    pub fn shown(&self) -> Option<&Rc<Run>> {
        self.streaming.as_ref().or(self.good.as_ref())
    }

    pub fn refusal(&self) -> Option<&Error> {
        if let Status::Refused(error) = &self.status { Some(error) } else { None }
    }

    /// Whether the page has moved on from the run on screen, and no new run is coming.
    pub fn is_outdated(&self) -> bool {
        let has_halted = matches!(self.status, Status::Refused(_) | Status::Cancelled);
        has_halted || self.typed.as_ref().is_some_and(|typed| typed.refusal().is_some())
    }

    pub fn kept(&self, name: &str) -> Option<&str> {
        self.kept.get(name).map(|text| &**text)
    }

    pub fn keep(&mut self, name: &str, text: &str) {
        self.kept.insert(name.into(), text.into());
    }

    pub(super) fn last(&self) -> usize {
        self.shown().map_or(0, |run| run.last())
    }

    pub(super) fn seek(&mut self, cursor: usize) {
        self.cursor = cursor.min(self.last());
        self.playing = false;
    }

    pub(super) fn seek_decision(&mut self, forward: bool) {
        let found = self.shown().and_then(|run| match forward {
            true => run.decisions().find(|&index| index > self.cursor),
            false => run.decisions().rfind(|&index| index < self.cursor),
        });
        self.seek(found.unwrap_or(self.cursor));
    }

    /// Gives up the awaited run, and goes back to the last good one.
    pub(super) fn abandon(&mut self, status: Status) {
        self.status = status;
        if self.streaming.take().is_some() {
            self.seek(usize::MAX);
        }
    }

    pub(super) fn hear(&mut self, answer: Answer, landing: Landing) {
        let run = match answer {
            Ok(Reply::Watched(watched)) => Run::extended(self.streaming.take(), &self.scenario, *watched),
            Ok(_) => return,
            Err(error) => return self.abandon(Status::Refused(error)),
        };
        self.cursor = run.last();
        if run.finished.is_none() {
            self.streaming = Some(run);
            return;
        }
        (self.good, self.status) = (Some(run.clone()), Status::Ready);
        match landing {
            Landing::Play => (self.cursor, self.playing) = (0, true),
            Landing::At(cursor) => self.seek(cursor),
            Landing::PlayFrom(cursor) => {
                (self.cursor, self.playing) = (if cursor < run.last() { cursor } else { 0 }, true)
            }
            Landing::Decision(number) => self.seek(run.decisions().nth(number).unwrap_or(usize::MAX)),
            Landing::Verdict => {}
        }
    }

    pub(super) fn hear_pin(&mut self, answer: Answer) {
        let Some((scenario, earlier)) = self.pinning.take() else { return };
        let run = match answer {
            Ok(Reply::Watched(watched)) => Some(Run::extended(earlier, &scenario, *watched)),
            other => {
                self.pin_refusal = other.err();
                None
            }
        };
        match run {
            Some(run) if run.finished.is_some() => self.pinned = Some(run),
            run => self.pinning = Some((scenario, run)),
        }
    }

    pub(super) fn unpin(&mut self) {
        self.pinned = None;
        self.pinning = None;
        self.pin_refusal = None;
    }

    /// The scenario of run A.
    pub fn pin(&self) -> Option<&Rc<Scenario>> {
        self.pinning.as_ref().map(|(scenario, _)| scenario).or(self.pinned.as_ref().map(|run| &run.scenario))
    }
}
