//! Everything that an instance remembers, and the one reducer that changes it.

use std::rc::Rc;

use cutoff_core::job::{Reply, Task, TextRows, Watched};
use cutoff_core::runner::{Outline, Summary, Viewing};
use cutoff_core::scenario::Setting;
use cutoff_core::trace::{Event, Weight};
use cutoff_core::{Error, Scenario};
use yew::Reducible;

use crate::engine::Answer;
use crate::pages::{PAGES, Page};

/// The rows that come with a run. Further pages are fetched when asked for.
pub const FIRST_ROWS: u64 = 20;
pub const SPEEDS: [f64; 4] = [1.0, 2.0, 4.0, 0.5];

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
    Play,
    At(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The run under this number is awaited.
    Running(u32, Landing),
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
    /// The last run that finished. It stays through refusals and cancellations.
    pub good: Option<Rc<Run>>,
    /// A long run, while it streams in.
    pub streaming: Option<Rc<Run>>,
    pub cursor: usize,
    pub playing: bool,
    /// Run A of a comparison.
    pub pinned: Option<Rc<Run>>,
    /// The title of the open tool.
    pub tool: Option<&'static str>,
    /// The number of the window's key whose state is shown.
    pub key: u32,
}

#[derive(Clone, Debug)]
pub struct State {
    pub page: usize,
    labs: Vec<Lab>,
    pub speed: usize,
    /// `None` follows the system.
    pub dark: Option<bool>,
    /// Whether the user asked for reduced motion.
    still: bool,
    runs: u32,
}

#[derive(Clone)]
pub enum Action {
    Open(usize),
    Sample(usize),
    Set(&'static Setting, Option<i64>),
    Load(Box<Scenario>, Landing),
    Heard(u32, Box<Answer>),
    Cancel,
    Retry,
    Seek(usize),
    Step(isize),
    /// Forward or back to the nearest event that is not routine.
    Decision(bool),
    /// A step of playback.
    Tick(usize),
    TogglePlay,
    NextSpeed,
    Dark(bool),
    Tool(Option<&'static str>),
    Pin,
    Follow(u32),
    Unpin,
    /// Puts the pinned run on the stage, and pins the one that was there.
    Swap,
}

impl Lab {
    /// The run on screen.
    pub fn shown(&self) -> Option<&Rc<Run>> {
        self.streaming.as_ref().or(self.good.as_ref())
    }

    pub fn refusal(&self) -> Option<&Error> {
        if let Status::Refused(error) = &self.status { Some(error) } else { None }
    }

    fn last(&self) -> usize {
        self.shown().map_or(0, |run| run.last())
    }

    fn seek(&mut self, cursor: usize) {
        self.cursor = cursor.min(self.last());
        self.playing = false;
    }

    fn seek_decision(&mut self, forward: bool) {
        let events = self.shown().map_or(&[][..], |run| &run.events);
        let mut decisions = (0..events.len()).filter(|&index| events[index].weight > Weight::Routine);
        let found = if forward {
            decisions.find(|&index| index > self.cursor)
        } else {
            decisions.rfind(|&index| index < self.cursor)
        };
        self.seek(found.unwrap_or(self.cursor));
    }

    /// Gives up the awaited run, and goes back to the last good one.
    fn abandon(&mut self, status: Status) {
        self.status = status;
        if self.streaming.take().is_some() {
            self.seek(usize::MAX);
        }
    }

    fn hear(&mut self, answer: Answer, landing: Landing) {
        let Watched { outline, news, progress, finished } = match answer {
            Ok(Reply::Watched(run)) => *run,
            Ok(_) => return,
            Err(error) => return self.abandon(Status::Refused(error)),
        };
        let mut events = self.streaming.take().map(|run| Rc::unwrap_or_clone(run).events).unwrap_or_default();
        events.truncate(news.from);
        events.extend(news.events);
        let run = Rc::new(Run { scenario: self.scenario.clone(), outline, events, progress, finished });
        self.cursor = run.last();
        if run.finished.is_none() {
            self.streaming = Some(run);
            return;
        }
        (self.good, self.status) = (Some(run), Status::Ready);
        match landing {
            Landing::Play => (self.cursor, self.playing) = (0, true),
            Landing::At(cursor) => self.seek(cursor),
            Landing::Verdict => {}
        }
    }
}

impl State {
    /// Opens on `scenario`, or else on the first page's first sample.
    pub fn new(scenario: Option<Scenario>, still: bool) -> Self {
        let lab = |page: &&Page| Lab {
            sample: Some(0),
            scenario: Rc::new(page.samples[0].scenario()),
            status: Status::Ready,
            good: None,
            streaming: None,
            cursor: 0,
            playing: false,
            pinned: None,
            tool: None,
            key: 0,
        };
        let mut state = Self { page: 0, labs: PAGES.iter().map(lab).collect(), speed: 0, dark: None, still, runs: 0 };
        if let Some(scenario) = scenario {
            state.page = PAGES.iter().position(|page| (page.shows)(&scenario)).unwrap_or(0);
            (state.lab_mut().sample, state.lab_mut().scenario) = (None, Rc::new(scenario));
        }
        state.apply(Action::Open(state.page));
        state
    }

    pub fn page(&self) -> &'static Page {
        PAGES[self.page]
    }

    pub fn lab(&self) -> &Lab {
        &self.labs[self.page]
    }

    /// What the page asks of the engine for its stage.
    pub fn task(&self) -> Task {
        Task::Watch { rows: FIRST_ROWS, viewing: Viewing { key: self.lab().key, ..self.page().viewing } }
    }

    fn lab_mut(&mut self) -> &mut Lab {
        &mut self.labs[self.page]
    }

    /// Asks for a run of the lab's scenario. An answer to any earlier one is then ignored.
    fn rerun(&mut self, landing: Landing) {
        self.runs += 1;
        let status = Status::Running(self.runs, landing);
        self.lab_mut().abandon(status);
        self.lab_mut().playing = false;
    }

    pub fn apply(&mut self, action: Action) {
        let (page, still) = (self.page(), self.still);
        let lab = self.lab_mut();
        match action {
            Action::Open(page) => {
                lab.playing = false;
                self.page = page;
                if self.lab().good.is_none() || matches!(self.lab().status, Status::Running(..)) {
                    self.rerun(Landing::Play);
                }
            }
            Action::Sample(sample) => {
                (lab.sample, lab.scenario, lab.key) = (Some(sample), Rc::new(page.samples[sample].scenario()), 0);
                self.rerun(Landing::Play);
            }
            Action::Set(setting, value) => {
                setting.set(Rc::make_mut(&mut lab.scenario), value);
                self.rerun(Landing::Verdict);
            }
            Action::Load(scenario, landing) => {
                let has_its_data = |sample: &usize| page.samples[*sample].has_data_of(&scenario);
                lab.sample = lab.sample.into_iter().chain(0..page.samples.len()).find(has_its_data);
                lab.scenario = Rc::from(scenario);
                self.rerun(landing);
            }
            Action::Heard(run, answer) => match lab.status {
                Status::Running(awaited, landing) if awaited == run => {
                    lab.hear(*answer, if still && landing == Landing::Play { Landing::Verdict } else { landing })
                }
                _ => {}
            },
            Action::Follow(key) => {
                let landing = Landing::At(lab.cursor);
                lab.key = key;
                self.rerun(landing);
            }
            Action::Cancel => lab.abandon(Status::Cancelled),
            Action::Retry => self.rerun(Landing::Verdict),
            Action::Seek(cursor) => lab.seek(cursor),
            Action::Step(steps) => lab.seek(lab.cursor.saturating_add_signed(steps)),
            Action::Decision(forward) => lab.seek_decision(forward),
            Action::Tick(steps) if lab.playing => {
                lab.seek(lab.cursor + steps);
                lab.playing = lab.cursor < lab.last();
            }
            Action::Tick(_) => {}
            Action::TogglePlay => {
                lab.playing = !lab.playing && lab.last() > 0;
                if lab.playing && lab.cursor == lab.last() {
                    lab.cursor = 0;
                }
            }
            Action::NextSpeed => self.speed = (self.speed + 1) % SPEEDS.len(),
            Action::Dark(dark) => self.dark = Some(dark),
            Action::Tool(tool) => lab.tool = tool,
            Action::Pin => (lab.pinned, lab.tool) = (lab.good.clone(), Some(crate::tools::COMPARE)),
            Action::Unpin => lab.pinned = None,
            Action::Swap => {
                if let Some(pinned) = std::mem::replace(&mut lab.pinned, lab.good.clone()) {
                    self.apply(Action::Load(Box::new((*pinned.scenario).clone()), Landing::Verdict));
                }
            }
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

#[cfg(test)]
mod tests;
