//! The frame that every page shares: the header, controls on the left, the story of the run on the right, and the tools.

use std::rc::Rc;

use yew::prelude::*;

use super::compact::Compact;
use super::effects::{Parts, use_effects};
use super::header::Header;
use super::{surroundings, workbench};
use crate::controls::{self, Transport};
use crate::engine::Engine;
use crate::host::Host;
use crate::pages;
use crate::state::{Dispatcher, Panel, Status};
use crate::tools::{self, Tools};
use crate::view::batch::Batches;
use crate::view::{Cx, View};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
    pub dispatcher: Dispatcher,
    pub batches: Batches,
}

#[component]
pub fn App(Props { host, dispatcher, batches }: &Props) -> Html {
    let redraw = use_force_update();
    dispatcher.drawn_by(Some(Rc::new(move || redraw.force_update())));
    let state = dispatcher.state();
    let engine = Engine::new(host.clone());
    let cx = Cx {
        state: state.clone(),
        dispatcher: dispatcher.clone(),
        engine,
        batches: batches.clone(),
        host: host.clone(),
        face: pages::face,
        home: |state| pages::named(state.topic().name),
    };
    let Parts { root, story, stages } = use_effects(&cx);
    let (lab, is_site) = (state.lab(), state.embed.is_none());
    let view =
        lab.shown().map(|run| View { cx: cx.clone(), run: run.clone(), page: pages::face(&state, &run.scenario) });
    let theme = state.dark.map(|dark| if dark { "dark" } else { "light" });
    if !state.pieces().is_empty() {
        return html! {
            <div key="compact" class="app figure-only" data-theme={theme} tabindex="-1" onkeydown={controls::transport_keys(&cx)}>
                {surroundings::notice(&cx).unwrap_or_default()}
                <Compact ..cx.clone() />
            </div>
        };
    }
    // A profile has no steps, and its rule and the guard's notes are with the guard's own question.
    let of_query = view.as_ref().filter(|view| view.run.scenario.profile.is_none());
    let rule = of_query.and_then(tools::rule_editor);
    let finished = view.clone().filter(|_| !state.is_predicting());
    let busy = (state.visits == 0 || matches!(lab.status, Status::Running(_))).to_string();
    let is_modelled = lab.shown().is_some_and(|run| run.outline.is_modelled);
    let modes =
        [(!is_site).then_some("embedded"), state.presenting.then_some("presenting"), is_modelled.then_some("modelled")];
    let is_workbench = state.is_workbench();
    let shelf = (is_workbench && state.course().is_none()).then(|| workbench::shelf(&cx));
    let side = [surroundings::guide(&cx), shelf, surroundings::settings(&cx)];
    html! {
        <div ref={root} class={classes!("app", modes.to_vec())} data-theme={theme} tabindex="-1" onkeydown={controls::transport_keys(&cx)}>
            {is_site.then(|| html! { <Header ..cx.clone() /> })}
            {surroundings::notice(&cx).unwrap_or_default()}
            <@{if is_site { "main" } else { "div" }} aria-busy={busy}>
                if state.visits > 0 {
                    <div class={classes!("page", side.iter().all(Option::is_none).then_some("alone"), is_workbench.then_some("workbench"))} key={state.topic().title} data-page={state.topic().title}>
                        <div class="side">{side.into_iter().map(Option::unwrap_or_default).collect::<Html>()}</div>
                        {is_workbench.then(|| workbench::bench(&cx, view.as_ref()))}
                        if state.shows(Panel::Story) {
                            <section ref={story} class="card story" aria-label="What is happening">
                                {controls::story(&cx, pages::sentence(&state, lab.cursor), of_query.and_then(tools::rule_button).unwrap_or_default())}
                                {if lab.scenario.profile.is_none() { html! { <Transport ..cx.clone() /> } } else { Html::default() }}
                                {of_query.map(|_| controls::run_notes(&cx)).unwrap_or_default()}
                                {controls::run_status(&cx)}
                                {rule.unwrap_or_default()}
                            </section>
                        } else {
                            <div class={classes!("story", rule.is_some().then_some("card"))}>{controls::run_status(&cx)}{rule.unwrap_or_default()}</div>
                        }
                        if state.shows(Panel::Stage) {
                            <div ref={stages} class="stages">{view.as_ref().map(|view| (view.page.stage)(view))}</div>
                        }
                        <div class="panels">
                            if let Some(view) = &finished {
                                {state.shows(Panel::Charts).then(|| (view.page.panels)(view))}
                                {(state.shows(Panel::Rows) && !is_workbench).then(|| controls::result_rows(view))}
                            }
                        </div>
                    </div>
                    if let Some(view) = finished.filter(|_| state.shows(Panel::Tools)) {
                        <Tools key={format!("tools of {}", state.topic().title)} ..view />
                    }
                }
            </@>
            {surroundings::undo(&cx).unwrap_or_default()}
            {Html::VRef(host.outside())}
        </div>
    }
}
