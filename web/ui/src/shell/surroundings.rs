//! What surrounds a page: notices, the guide and the column of settings.

use cutoff_core::scenario::Setting;
use yew::prelude::*;

use super::lesson::Lesson;
use crate::controls::{self, Sql};
use crate::pages;
use crate::state::{Action, Panel};
use crate::view::{Cx, Reading, has_control};
use crate::widgets::{Icon, button, group, icon_button, note, problem};

pub fn notice(cx: &Cx) -> Option<Html> {
    let dismiss = button("", "Dismiss", cx.on(Action::Notify(None)));
    cx.state.notice.as_ref().map(|notice| group("notice bad", vec![problem(notice), dismiss]))
}

/// Offers to bring back what was removed last. It stays in view, since the action may have been far down the page.
pub fn undo(cx: &Cx) -> Option<Html> {
    let removed = &cx.lab().removed;
    let last = removed.last().filter(|_| cx.state.embed.is_none() && !cx.state.presenting)?;
    let earlier = (removed.len() > 1).then(|| note(&format!("{} more before that", removed.len() - 1)));
    Some(html! {
        <section class="undo" aria-label="Removed work">
            <p aria-live="polite">{last.sentence()}</p>
            {earlier}
            {button("primary", "Undo", cx.on(Action::Undo))}
            {icon_button("plain", Icon::Cross, "Forget what was removed", cx.on(Action::ForgetRemoved))}
        </section>
    })
}

/// The lesson, or else what the page is about and how to begin.
pub fn guide(cx: &Cx) -> Option<Html> {
    if cx.state.course().is_some() {
        return Some(html! { <Lesson ..cx.clone() /> });
    }
    let page = pages::named(cx.state.topic().name);
    // A topic that has an essay has a lesson of the same name.
    let lesson =
        Some(page.reading.essay).filter(|name| !name.is_empty()).map(|name| cx.ask(format!("open lessons/{name}")));
    (cx.state.embed.is_none() && !cx.state.is_workbench()).then(|| html! {
        <section class="card guide accent" aria-label="About this page">
            <p class="note">
                {page.origin}
                if let Some(lesson) = lesson { {" Play the run, or "}{button("link", "take the lesson", lesson)}{"."} }
            </p>
            {further_reading(cx)}
        </section>
    })
}

/// Links to the page's essay, its upstream source and its manual. The single file has only upstream's.
pub fn further_reading(cx: &Cx) -> Html {
    let Reading { essay, manual, upstream } = pages::face(&cx.state, &cx.lab().scenario).reading;
    let own =
        |folder: &str, name: &str| cx.host.address_of(&format!("{folder}/{name}.html")).filter(|_| !name.is_empty());
    let upstream = (!upstream.is_empty()).then(|| upstream.to_owned());
    let links = [("Essay", own("essays", essay)), ("Upstream", upstream), ("Manual", own("manual", manual))];
    let link = |(label, href): (&str, Option<String>)| Some(html! { <a href={href?} rel="noreferrer">{label}</a> });
    html! { <p class="note reading">{links.into_iter().filter_map(link).collect::<Html>()}</p> }
}

/// A control that an embed's author has named.
pub fn exposed(cx: &Cx, setting: &'static Setting) -> Html {
    match has_control(setting, &cx.lab().scenario) {
        true => controls::control(cx, setting),
        false => note(&format!("This scenario has no {}.", setting.name)),
    }
}

/// The data, the SQL and the controls, as far as they are shown.
pub fn settings(cx: &Cx) -> Option<Html> {
    let (state, scenario) = (&cx.state, &cx.lab().scenario);
    // A goal has just the controls that it allows, and those are beside it.
    let goal = state.course().and_then(|course| course.goal());
    let named = state.embed.as_ref().filter(|_| goal.is_none()).map(|embed| embed.controls.clone()).unwrap_or_default();
    let has_sql = state.shows(Panel::Sql) && !state.is_workbench() && scenario.profile.is_none();
    let has_all = state.shows(Panel::Controls) && goal.is_none();
    let has_samples = state.embed.is_none() && state.course().is_none() && !state.is_workbench();
    (has_sql || has_all || !named.is_empty()).then(|| html! {
        <section class="card controls" aria-label="Settings">
            {has_samples.then(|| controls::sample_picker(cx))}
            if has_sql { <Sql ..cx.clone() /> }
            if has_all { {(pages::face(state, scenario).controls)(cx)} } else { {named.iter().map(|setting| exposed(cx, setting)).collect::<Html>()} }
        </section>
    })
}
