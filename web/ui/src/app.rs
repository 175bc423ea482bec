//! The frame that every page shares: tabs, controls on the left, and the story of the run on the right.

use std::rc::Rc;

use cutoff_core::Scenario;
use yew::prelude::*;

use crate::batch::Batches;
use crate::code;
use crate::engine::Engine;
use crate::host::Host;
use crate::pages::Page;
use crate::shell;
use crate::state::{Action, Dispatcher, Lab, Landing, Panel, Run, State, Status};
use crate::widgets::{self, Transport};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
    pub dispatcher: Dispatcher,
}

/// What every view is given: the state, the way to change it, and the engine.
#[derive(Clone, Properties)]
pub struct Cx {
    /// As it was when this render began.
    pub state: Rc<State>,
    pub dispatcher: Dispatcher,
    pub engine: Engine,
    pub batches: Batches,
    pub host: Host,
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

    /// A handler that puts a scenario on the page.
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
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.cx == other.cx
    }
}

impl View {
    /// The page whose stage and tools suit the run.
    pub fn page(&self) -> &'static Page {
        self.cx.state.face(&self.run.scenario)
    }

    pub fn cursor(&self) -> usize {
        self.cx.lab().cursor
    }
}

#[component]
pub fn App(Props { host, dispatcher }: &Props) -> Html {
    dispatcher.drawn_by(Some(use_force_update()));
    let (state, engine) = (dispatcher.state(), Engine::new(host.pool()));
    let batches = (*use_memo((), |()| Batches::default())).clone();
    let cx = Cx { state: state.clone(), dispatcher: dispatcher.clone(), engine, batches, host: host.clone() };
    let shell::Parts { root, story, stages } = shell::use_effects(&cx);
    let (lab, is_site) = (state.lab(), state.embed.is_none());
    let view = lab.shown().map(|run| View { cx: cx.clone(), run: run.clone() });
    let theme = state.dark.map(|dark| if dark { "dark" } else { "light" });
    let busy = (state.visits == 0 || matches!(lab.status, Status::Running(_))).to_string();
    let modes = [(!is_site).then_some("embedded"), state.presenting.then_some("presenting")];
    let side = [shell::guide(&cx), shell::settings(&cx)];
    html! {
        <div ref={root} class={classes!("app", modes.to_vec())} data-theme={theme} tabindex="-1" onkeydown={widgets::transport_keys(&cx)}>
            {is_site.then(|| shell::header(&cx))}
            {shell::notice(&cx).unwrap_or_default()}
            <@{if is_site { "main" } else { "div" }} aria-busy={busy}>
                if state.visits > 0 {
                    <div class={classes!("page", side.iter().all(Option::is_none).then_some("alone"))} key={state.page().title} data-page={state.page().title}>
                        <div class="side">{side.into_iter().flatten().collect::<Html>()}</div>
                        if state.shows(Panel::Story) {
                            <section ref={story} class="card story" aria-label="What is happening">
                                {widgets::story(&cx)}
                                <Transport ..cx.clone() />
                                {widgets::run_notes(&cx)}
                                {widgets::run_status(&cx)}
                            </section>
                        } else {
                            <div class="story">{widgets::run_status(&cx)}</div>
                        }
                        if state.shows(Panel::Stage) {
                            <div ref={stages} class="stages">{view.as_ref().map(|view| (view.page().stage)(view))}</div>
                        }
                        <div class="panels">
                            if let Some(view) = view.filter(|_| !state.is_predicting()) {
                                {state.shows(Panel::Charts).then(|| (view.page().panels)(&view))}
                                {state.shows(Panel::Tools).then(|| code::tools(&view))}
                                {state.shows(Panel::Rows).then(|| widgets::result_rows(&view))}
                            }
                        </div>
                    </div>
                }
            </@>
            {Html::VRef(host.outside())}
        </div>
    }
}
