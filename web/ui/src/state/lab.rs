//! One page's scenario, and the runs that have come of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use cutoff_core::formula::Rules;
use cutoff_core::{Error, Scenario};
use cutoff_lab::PageName;
use cutoff_lab::job::Reply;

use super::{Broken, Course, Draft, Mark, Removed, Run, Selection, Typed};
use crate::engine::Answer;

/// The name under which a lab keeps the id of its open tool.
pub const TOOL: &str = "tool";
/// The ids of the tools that a pinned run, designs, a workload and a stream's counts open.
pub const COMPARE: &str = "compare";
pub const DESIGNS: &str = "designs";
pub const CALIBRATE: &str = "calibrate";
pub const DESCRIBE_STREAM: &str = "stream";
/// That of the tool which measures how often a sketch stops short.
pub const RISK: &str = "risk";

/// The name under which a lab keeps the place of the curve that runs A and B are compared on.
pub const TIMELINE: &str = "timeline of";

/// A comparison of designs as text, for the review note.
#[derive(Debug, PartialEq)]
pub struct Compared {
    /// The scenario that it belongs to.
    pub scenario: Rc<Scenario>,
    /// The first holds the headings.
    pub rows: Vec<Vec<String>>,
}

/// Where the cursor goes when a run finishes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landing {
    Verdict,
    /// The user asked for another run, and watches it from the start.
    Play,
    /// A link or a lesson asked, so the page is not scrolled.
    PlayFrom(Mark),
    At(Mark),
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
    /// The first and the last event that the cursor may reach.
    bounds: (Mark, Mark),
    pub playing: bool,
    /// Run A of a comparison.
    pub pinned: Option<Rc<Run>>,
    /// Why run A could not be restored. It stays in `pinning`, and so in links, until the user unpins it.
    pub pin_refusal: Option<Error>,
    pub course: Option<Course>,
    /// What is in the SQL editor, if the user wrote it.
    pub typed: Option<Typed>,
    /// What the user has written for each rule, by its name.
    pub drafts: BTreeMap<String, Draft>,
    /// The person's rules. They stay while the stage shows a run that was made without them.
    pub(super) own_rules: Rules,
    /// Work that can be brought back, with the latest last.
    pub removed: Vec<Removed>,
    /// Only while the scenario has a counterexample's tables.
    pub broken: Option<Rc<Broken>>,
    pub compared: Option<Rc<Compared>>,
    /// Whatever else the user has typed, marked or chosen here, by name. It outlives the view that it was made in.
    pub kept: BTreeMap<String, Rc<str>>,
    /// The number of the window's key whose state is shown.
    pub key: u32,
    /// The decision whose stage the Query page shows, once the user has chosen.
    pub operator: Option<PageName>,
    /// It beats `operator`.
    pub node: Option<Selection>,
    /// The scenario of a link's run A, and that run so far, until it is pinned.
    pub pinning: Option<(Rc<Scenario>, Option<Rc<Run>>)>,
}

impl Lab {
    pub(super) fn new(sample: Option<usize>, scenario: Scenario) -> Self {
        Self {
            sample,
            scenario: Rc::new(scenario),
            status: Status::Ready,
            landing: Landing::Verdict,
            good: None,
            streaming: None,
            cursor: 0,
            bounds: (Mark::Step(0), Mark::END),
            playing: false,
            pinned: None,
            pin_refusal: None,
            course: None,
            typed: None,
            drafts: BTreeMap::new(),
            own_rules: Rules::new(),
            removed: Vec::new(),
            broken: None,
            compared: None,
            kept: BTreeMap::new(),
            key: 0,
            operator: None,
            node: None,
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

    /// Whether the run was refused for a text that has been written over since, by one that has an error of its own.
    pub fn is_refusal_outdated(&self) -> bool {
        let rule = self.refusal().and_then(|error| error.field.strip_prefix("rules."));
        match rule {
            Some(name) => self.drafts.get(name).is_some_and(|draft| draft.refusal().is_some()),
            None => self.typed.as_ref().is_some_and(|typed| typed.refusal().is_some()),
        }
    }

    /// Whether the page has moved on from the run on screen, and no new run is coming.
    pub fn is_outdated(&self) -> bool {
        let has_halted = matches!(self.status, Status::Refused(_) | Status::Cancelled);
        let has_refused_rule = self.drafts.values().any(|draft| draft.refusal().is_some());
        has_halted || has_refused_rule || self.typed.as_ref().is_some_and(|typed| typed.refusal().is_some())
    }

    pub fn kept(&self, name: &str) -> Option<&str> {
        self.kept.get(name).map(|text| &**text)
    }

    pub fn keep(&mut self, name: &str, text: &str) {
        self.kept.insert(name.into(), text.into());
    }

    /// The landing that leaves the cursor on its event.
    pub(super) fn staying(&self) -> Landing {
        self.shown()
            .and_then(|run| run.moment_at(self.cursor))
            .map_or(Landing::Verdict, |at| Landing::At(Mark::Moment(at)))
    }

    pub fn first(&self) -> usize {
        self.shown().map_or(0, |run| run.find(self.bounds.0))
    }

    pub fn last(&self) -> usize {
        self.shown().map_or(0, |run| run.find(self.bounds.1))
    }

    pub(super) fn bound(&mut self, from: Mark, to: Mark) {
        self.bounds = (from, to);
        self.seek(self.cursor);
    }

    pub(super) fn seek(&mut self, cursor: usize) {
        self.cursor = cursor.clamp(self.first(), self.last());
        self.playing = false;
    }

    /// From the end, it plays again from the start.
    pub(super) fn play_from(&mut self, cursor: usize) {
        self.seek(if cursor < self.last() { cursor } else { 0 });
        self.playing = self.cursor < self.last();
    }

    /// Moves on during playback. At the end it stops, unless it `repeats`.
    pub(super) fn tick(&mut self, steps: usize, repeats: bool) {
        if self.cursor == self.last() {
            return self.play_from(0);
        }
        self.seek(self.after_steps(steps as isize));
        self.playing = repeats || self.cursor < self.last();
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

    /// A `focus` names the one node whose events are kept.
    pub(super) fn hear(&mut self, answer: Answer, landing: Landing, focus: Option<&str>) {
        let mut run = match answer {
            Ok(Reply::Watched(watched)) => Run::extended(self.streaming.take(), &self.scenario, *watched),
            Ok(_) => return,
            Err(error) => return self.abandon(Status::Refused(error)),
        };
        self.cursor = run.last();
        if run.finished.is_none() {
            self.streaming = Some(run);
            return;
        }
        if let Some(name) = focus {
            Rc::make_mut(&mut run).focus_on(name);
            self.node = Some(Selection::Named(name.into()));
        }
        self.good = Some(run.clone());
        self.status = Status::Ready;
        match landing {
            // A profile has only its end.
            _ if run.scenario.profile.is_some() => {}
            Landing::Play => self.play_from(0),
            Landing::PlayFrom(mark) => self.play_from(run.find(mark)),
            Landing::At(mark) => self.seek(run.find(mark)),
            Landing::Verdict => self.seek(usize::MAX),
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
