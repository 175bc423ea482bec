//! The frame that every page shares: tabs, controls on the left, and the story of the run on the right.

use std::rc::Rc;

use cutoff_core::Scenario;
use yew::prelude::*;

use crate::engine::Engine;
use crate::pages::PAGES;
use crate::state::{Action, Lab, Landing, Run, State, Status};
use crate::tools::{self, Tools};
use crate::widgets::{self, Icon, Transport};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub engine: Engine,
    pub scenario: Option<Scenario>,
    pub still: bool,
}

/// What every view is given: the state, the way to change it, and the engine.
#[derive(Clone, Properties)]
pub struct Cx {
    /// As it was when this render began.
    pub state: Rc<State>,
    pub dispatcher: UseReducerDispatcher<State>,
    pub engine: Engine,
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

    /// Changes the scenario and runs it.
    pub fn edit(&self, change: &dyn Fn(&mut Scenario)) {
        let mut scenario = Box::new((*self.lab().scenario).clone());
        change(&mut scenario);
        self.send(Action::Load(scenario, Landing::Verdict));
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
    pub fn cursor(&self) -> usize {
        self.cx.lab().cursor
    }
}

#[component]
pub fn App(props: &Props) -> Html {
    let state = use_reducer(|| State::new(props.scenario.clone(), props.still));
    let cx = Cx { state: Rc::new((*state).clone()), dispatcher: state.dispatcher(), engine: props.engine.clone() };
    use_run(&cx);
    let story = use_story_in_view(&cx);
    let (page, lab) = (cx.state.page(), cx.lab());
    let view = lab.shown().map(|run| View { cx: cx.clone(), run: run.clone() });
    let theme = cx.state.dark.map(|dark| if dark { "dark" } else { "light" });
    let busy = matches!(lab.status, Status::Running(..)).to_string();
    html! {
        <div class="app" data-theme={theme} tabindex="-1" onkeydown={widgets::transport_keys(&cx)}>
            {header(&cx)}
            <main aria-busy={busy}>
                <div class="page" key={page.title}>
                    <section ref={story} class="card story" aria-label="What is happening">
                        {widgets::story(&cx, view.as_ref())}
                        <Transport ..cx.clone() />
                        {widgets::run_status(&cx)}
                    </section>
                    <div class="stages">{view.as_ref().map(page.stage)}</div>
                    <section class="card controls" aria-label="Settings">
                        {widgets::sample_picker(&cx)}
                        {(page.controls)(&cx)}
                    </section>
                    <div class="panels">
                        if let Some(view) = view {
                            {(page.panels)(&view)}
                            <Tools ..view.clone() />
                            {widgets::result_rows(&view)}
                        }
                    </div>
                </div>
            </main>
        </div>
    }
}

/// Keeps the awaited run under way, and cancels it when another takes its place.
#[hook]
fn use_run(cx: &Cx) {
    let awaited = if let Status::Running(run, _) = cx.lab().status { Some(run) } else { None };
    let cx = cx.clone();
    use_effect_with(awaited, move |&awaited| {
        let ticket = awaited.map(|run| {
            let dispatcher = cx.dispatcher.clone();
            let hear = move |answer| dispatcher.dispatch(Action::Heard(run, Box::new(answer)));
            cx.engine.submit(&cx.lab().scenario, &cx.state.task(), Box::new(hear))
        });
        move || drop(ticket)
    });
}

/// Scrolls to the story when a run starts to play, since a tool far beneath it may have asked for that.
#[hook]
fn use_story_in_view(cx: &Cx) -> NodeRef {
    let node = use_node_ref();
    let (story, is_first) = (node.clone(), cx.lab().good.is_none());
    use_effect_with(matches!(cx.lab().status, Status::Running(_, Landing::Play)), move |&starts| {
        story.cast().filter(|_| starts && !is_first).inspect(tools::reveal);
    });
    node
}

fn header(cx: &Cx) -> Html {
    let tab = |(index, page): (usize, &&crate::pages::Page)| {
        let current = (index == cx.state.page).then_some("page");
        html! { <button aria-current={current} onclick={cx.on(Action::Open(index))}>{page.title}</button> }
    };
    html! {
        <header>
            <h1>{"Cutoff"}</h1>
            <nav aria-label="Mechanisms">{PAGES.iter().enumerate().map(tab).collect::<Html>()}</nav>
            <p class="question">{cx.state.page().question}</p>
            <div class="actions">
                {widgets::button("", "Pin as A", cx.on(Action::Pin))}
                {widgets::button("", tools::EXPORT, cx.on(Action::Tool(Some(tools::EXPORT))))}
                {widgets::icon_button("when-light", Icon::Moon, "Dark theme", cx.on(Action::Dark(true)))}
                {widgets::icon_button("when-dark", Icon::Sun, "Light theme", cx.on(Action::Dark(false)))}
            </div>
        </header>
    }
}
