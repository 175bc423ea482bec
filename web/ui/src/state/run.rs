//! A run as the page holds it, and the ways to name one of its events.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::decisions::DecisionId;
use cutoff_core::query::{Query, TableRef};
use cutoff_core::run::{Event, Kind, Outline, Summary, Weight};
use cutoff_lab::Moment;
use cutoff_lab::job::{TextRows, Watched};

/// An event of a run that may not have been run yet, as a link, a lesson or an embed names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Moment(Moment),
    /// From 0, among [`Run::steps`].
    Step(usize),
    /// Among those steps that are decisions. The first after the start is 1.
    Decision(usize),
    /// Where a counterexample to this decision's rule goes wrong.
    Wrong(DecisionId),
}

impl Mark {
    pub const END: Self = Self::Step(usize::MAX);
}

/// A run as the engine has reported it so far.
#[derive(Clone, Debug)]
pub struct Run {
    pub scenario: Rc<Scenario>,
    pub outline: Outline,
    pub events: Vec<Event>,
    pub progress: f32,
    pub finished: Option<(Summary, TextRows)>,
    /// As JSON, once it has finished.
    pub report: Option<String>,
    /// Whether it has only one node's events, for a figure of that node. Each of them is then a step.
    is_focused: bool,
}

fn beat_of(event: &Event) -> Option<u32> {
    if let Kind::Row(step) = &event.kind { Some(step.beat) } else { None }
}

impl Run {
    /// The run after some news of it.
    pub(super) fn extended(earlier: Option<Rc<Self>>, scenario: &Rc<Scenario>, watched: Watched) -> Rc<Self> {
        let Watched { outline, news, progress, finished, report } = watched;
        let mut events = earlier.map(|run| Rc::unwrap_or_clone(run).events).unwrap_or_default();
        events.truncate(news.from);
        events.extend(news.events);
        Rc::new(Self { scenario: scenario.clone(), outline, events, progress, finished, report, is_focused: false })
    }

    /// The start, the end, and the events of one node.
    pub fn steps_of(&self, node: usize) -> Vec<usize> {
        let is_own = |event: &Event| event.node == node || matches!(event.kind, Kind::Start | Kind::End);
        (0..self.events.len()).filter(|&index| is_own(&self.events[index])).collect()
    }

    pub(super) fn focus_on(&mut self, name: &str) {
        let Some(node) = self.node_named(name) else { return };
        self.events = self.steps_of(node).into_iter().map(|index| self.events[index].clone()).collect();
        self.is_focused = true;
    }

    /// The events that are not routine.
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.events.len()).filter(|&index| self.is_decision(index))
    }

    pub fn is_decision(&self, index: usize) -> bool {
        self.events[index].weight > Weight::Routine
    }

    /// The events that a stored `step` counts.
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        (0..self.events.len()).filter(|&index| self.is_focused || self.events[index].kind.is_step())
    }

    pub fn moment_at(&self, cursor: usize) -> Option<Moment> {
        self.events.get(cursor).map(|event| Moment {
            node: event.node as u32,
            event: event.number,
            row: beat_of(event),
        })
    }

    /// The event that a mark names. If that was merged away, the one that it was merged into, and else the last.
    pub fn find(&self, mark: Mark) -> usize {
        let found = match mark {
            Mark::Moment(Moment { node, event, row }) => self
                .events
                .iter()
                .position(|own| own.node == node as usize && own.number >= event && beat_of(own) == row),
            Mark::Step(step) => self.steps().nth(step),
            Mark::Wrong(decision) => decision.wrong_step(&self.events),
            Mark::Decision(number) => self.steps().filter(|&index| self.is_decision(index)).nth(number),
        };
        found.unwrap_or(self.last())
    }

    /// The rows of the driving table that had been read at a step, whether or not they passed WHERE.
    pub fn rows_read(&self, cursor: usize) -> u64 {
        self.events.get(cursor).map_or(0, |event| event.counters.rows_read)
    }

    /// The rows that a node of the plan had returned at a step.
    pub fn returned(&self, node: usize, cursor: usize) -> u64 {
        self.events.get(cursor).and_then(|event| event.counters.returned.get(node)).copied().unwrap_or_default()
    }

    /// A node's events up to a step.
    pub fn past_of(&self, node: usize, cursor: usize) -> impl DoubleEndedIterator<Item = &Kind> {
        self.events.iter().take(cursor + 1).filter(move |event| event.node == node).map(|event| &event.kind)
    }

    /// The summary, if the cursor is on the last step. What is drawn there comes from it, as the report does.
    pub fn summary_at(&self, cursor: usize) -> Option<&Summary> {
        self.summary().filter(|_| cursor == self.last())
    }

    pub fn columns_of(&self, table: &TableRef) -> Vec<String> {
        let known = self.outline.tables.iter().find(|known| table.is_table(&known.name));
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
