//! The Profile page: what is wrong with a query that a real system has run?

mod advice;
mod cards;
mod guard;
mod plan;
mod words;

use cutoff_core::profile::Profile;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use yew::prelude::*;

use super::join::{self, of};
use crate::state::Run;
use crate::view::{Counter, Cx, Page, Reading, Sentence, View};
use crate::widgets::{button, note};

pub static PAGE: Page = Page {
    name: PageName::Profile,
    origin: "For PostgreSQL, MySQL, DuckDB, Impala and Pinot.",
    reading: Reading { essay: "", manual: "production", upstream: "" },
    pieces: None,
    controls,
    sentence: |run, _| profile_of(run).map_or_else(Sentence::default, |profile| cards::tell(&profile)),
    stage: |view| html! { <Stage ..view.clone() /> },
    in_plan: None,
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&join::RULING),
    panels: |_| Html::default(),
    tools: join::TOOLS,
    settings: &[settings::JOIN],
    sweep: |_| (&settings::RATIO, None),
    counters: &[
        Counter::count("cancellations", |run| Some(of(run)?.cancellation.is_some().into())),
        Counter::count("rows joined, all joins", |run| Some(of(run)?.counts.sum())),
        Counter::count("original rows", |run| Some(of(run)?.counts.original)),
    ],
    curves: join::CURVES,
    export_note: "The ratio and the floor are a proposal, IMPALA-10430, and no system has them. Of the page's other settings, only \
        Impala has one: JOIN_ROWS_PRODUCED_LIMIT.",
};

fn profile_of(run: &Run) -> Option<Profile> {
    run.scenario.profile.as_ref()?.read().ok()
}

fn controls(cx: &Cx) -> Html {
    html! {
        <>
            {button("", "Paste your own", cx.ask("bring".into()))}
            {note("Or drop its file anywhere. It stays in this tab, and goes into a link, a note or a file only if you tick the box in Share.")}
        </>
    }
}

#[component]
fn Stage(view: &View) -> Html {
    let Some(profile) = profile_of(&view.run) else { return Html::default() };
    let findings = cards::Review::of(&profile);
    html! {
        <>
            {findings.view(&view.cx, &profile)}
            {plan::view(&view.cx, &profile, &findings)}
            {guard::view(view)}
        </>
    }
}
