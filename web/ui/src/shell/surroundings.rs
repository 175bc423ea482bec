//! What surrounds a page: the header, the guide and the column of settings.

use yew::prelude::*;

use super::lesson::Lesson;
use crate::controls::{self, Sql};
use crate::pages::{self, PAGES};
use crate::state::topics::{TOPICS, Topic};
use crate::state::{Action, Panel};
use crate::view::{Cx, has_control};
use crate::widgets::{Icon, button, group, icon_button, note, problem};

pub fn header(cx: &Cx) -> Html {
    let tab = |(index, page): (usize, &Topic)| {
        let current = (index == cx.state.page).then_some("page");
        html! { <button aria-current={current} onclick={cx.on(Action::Open(index))}>{page.title}</button> }
    };
    let presenting = cx.state.presenting;
    html! {
        <header>
            <h1>{"Cutoff"}</h1>
            <nav aria-label="Mechanisms">{TOPICS.iter().enumerate().map(tab).collect::<Html>()}</nav>
            <p class="tagline">{"A real query engine, deciding as you watch"}</p>
            <div class="actions">
                if !presenting {
                    {button("primary", "Bring your query", cx.ask("bring".into()))}
                    {button("", "Your files", cx.ask("files".into()))}
                    {button("", "Pin as A", cx.on(Action::Pin))}
                    {button("", "Share", cx.ask("share".into()))}
                }
                {button("present", if presenting { "Stop presenting" } else { "Present" }, cx.on(Action::Present(!presenting)))}
                {icon_button("when-light", Icon::Moon, "Dark theme", cx.on(Action::Dark(true)))}
                {icon_button("when-dark", Icon::Sun, "Light theme", cx.on(Action::Dark(false)))}
            </div>
        </header>
    }
}

pub fn notice(cx: &Cx) -> Option<Html> {
    let dismiss = button("", "Dismiss", cx.on(Action::Notify(None)));
    cx.state.notice.as_ref().map(|notice| group("notice bad", vec![problem(notice), dismiss]))
}

/// The lesson, or else what the page is about and how to begin.
pub fn guide(cx: &Cx) -> Option<Html> {
    if cx.state.course().is_some() {
        return Some(html! { <Lesson ..cx.clone() /> });
    }
    let page = PAGES[cx.state.page];
    let lesson = cx.ask(format!("open lessons/{}", cutoff_core::json::print(&page.name).trim_matches('"')));
    (cx.state.embed.is_none() && !cx.state.is_workbench()).then(|| html! {
        <section class="card guide accent" aria-label="About this page">
            <h2>{page.question}</h2>
            <p class="note">{page.origin}{" Play the run, move a slider, or "}{button("link", "take the lesson", lesson)}{"."}</p>
        </section>
    })
}

/// The data, the SQL and the controls, as far as they are shown.
pub fn settings(cx: &Cx) -> Option<Html> {
    let (state, scenario) = (&cx.state, &cx.lab().scenario);
    let exposed = state.embed.as_ref().map_or(&[][..], |embed| &embed.controls);
    let has_sql = state.shows(Panel::Sql) && !state.is_workbench();
    let has_all = state.shows(Panel::Controls);
    let has_samples = state.embed.is_none() && state.course().is_none() && !state.is_workbench();
    let control = |setting: &&'static _| match has_control(setting, scenario) {
        true => controls::control(cx, setting),
        false => note(&format!("This scenario has no {}.", setting.name)),
    };
    (has_sql || has_all || !exposed.is_empty()).then(|| html! {
        <section class="card controls" aria-label="Settings">
            {has_samples.then(|| controls::sample_picker(cx))}
            if has_sql { <Sql ..cx.clone() /> }
            if has_all { {(pages::face(state, scenario).controls)(cx)} } else { {exposed.iter().map(control).collect::<Html>()} }
        </section>
    })
}
