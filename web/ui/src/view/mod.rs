//! What every part of a page is given, and what a page must provide.

pub mod batch;
mod kept_batches;
pub mod marks;
mod page;
mod pieces;
mod ruling;

use std::rc::Rc;

use batch::Batches;
use cutoff_core::Scenario;
pub use page::{Counter, Curve, Found, InPlan, Page, Reading, Sentence, Tool, has_control};
pub use pieces::{Pieces, STAGE, Scene};
pub use ruling::{Outcome, RuleView, answered};
use yew::prelude::*;

use crate::engine::Engine;
use crate::host::Host;
use crate::state::{Action, Dispatcher, Lab, Landing, Run, State};

/// What every view is given: the state, the way to change it, and the engine.
#[derive(Clone, Properties)]
pub struct Cx {
    /// As it was when this render began.
    pub state: Rc<State>,
    pub dispatcher: Dispatcher,
    pub engine: Engine,
    pub batches: Batches,
    pub host: Host,
    /// The page that suits a scenario. The shell supplies it, since the pages lie above the views that ask.
    pub face: fn(&State, &Scenario) -> &'static Page,
    /// The page whose tab is open.
    pub home: fn(&State) -> &'static Page,
}

impl PartialEq for Cx {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

impl Cx {
    pub fn lab(&self) -> &Lab {
        self.state.lab()
    }

    pub fn send(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    /// A handler that sends `action`.
    pub fn on<Input>(&self, action: Action) -> Callback<Input> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |_| dispatcher.dispatch(action.clone()))
    }

    /// A handler that sends what `action` makes of its input.
    pub fn with<Input>(&self, action: impl Fn(Input) -> Action + 'static) -> Callback<Input> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |input| dispatcher.dispatch(action(input)))
    }

    /// A handler that puts a run on the stage. The person's work stays as it is.
    pub fn load<Input>(&self, scenario: Rc<Scenario>, landing: Landing) -> Callback<Input> {
        self.on(Action::Visit(scenario, landing))
    }

    /// Keeps what the user has typed or chosen, so that it outlives a change of page and a reload.
    pub fn keep(&self, name: &str, text: &str) {
        self.send(Action::Keep(name.into(), text.into()));
    }

    /// A handler that keeps its input under `name`.
    pub fn keeper<Input: ToString>(&self, name: &str) -> Callback<Input> {
        let name = name.to_owned();
        self.with(move |input: Input| Action::Keep(name.clone(), input.to_string().into()))
    }

    /// What was kept under `name`, if that reads as a `T`.
    pub fn kept<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.lab().kept(name)?.parse().ok()
    }

    /// A handler that asks the host for a dialog or a lesson.
    pub fn ask<Input>(&self, what: String) -> Callback<Input> {
        let host = self.host.clone();
        Callback::from(move |_| host.ask(&what))
    }

    /// Changes the scenario and runs it.
    pub fn edit(&self, change: &dyn Fn(&mut Scenario)) {
        let mut scenario = (*self.lab().scenario).clone();
        change(&mut scenario);
        self.send(Action::Load(scenario.into(), Landing::Verdict));
    }
}

/// What a view of a run is given.
#[derive(Clone, Properties)]
pub struct View {
    pub cx: Cx,
    pub run: Rc<Run>,
    /// The page whose stage and tools suit the run.
    pub page: &'static Page,
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.cx == other.cx
    }
}

impl View {
    pub fn cursor(&self) -> usize {
        self.cx.lab().cursor
    }

    /// The last step that a chart's axes may make room for. The end of the run would give a prediction away.
    pub fn horizon(&self) -> usize {
        if self.cx.state.is_predicting() { self.cursor() } else { self.run.last() }
    }

    /// The decision on the stage, if a rule can take it over.
    pub fn ruling(&self) -> Option<&'static RuleView> {
        (self.page.ruling)(self.cx.lab(), &self.run)
    }
}
