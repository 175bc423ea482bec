//! Calibrate: the scenario's workload, and the ratios that tell its sane queries from its runaways.

mod advice;
mod axis;
mod results;

use cutoff_core::decisions::join::Settings;
use cutoff_core::scenario::{Label, Marked};
use cutoff_core::text::joined;
use results::{Results, Tested};
use yew::prelude::*;

use crate::format::{self, grouped};
use crate::state::{Action, Landing, Run};
use crate::view::batch::use_settled_batch;
use crate::view::{Cx, View};
use crate::widgets::{Icon, Row, Tone, button, group, icon_button, note, refusal, table, toggle, verdict};

/// The query on the stage as one of the workload, named after its joins.
fn marked(run: &Run, label: Label) -> Marked {
    let name = match (&run.outline.decisions.join, run.scenario.profile.as_ref().and_then(|profile| profile.system)) {
        (_, Some(system)) => format!("A profile from {}", system.name()),
        (Some(outline), None) => {
            let keys =
                |keys: &[String]| if keys.is_empty() { "crossed".into() } else { format!("on {}", keys.join(", ")) };
            let joins = outline.joins.iter().map(|join| format!("{} {}", join.table, keys(&join.keys)));
            format!("{} with {}", outline.driver, joined(joins, "; "))
        }
        (None, None) => "A query".into(),
    };
    Marked {
        name,
        label,
        query: run.scenario.query.clone(),
        profile: run.scenario.profile.clone(),
        ..Marked::default()
    }
}

#[component]
pub fn Workload(view: &View) -> Html {
    let (cx, scenario) = (&view.cx, &view.cx.lab().scenario);
    let jobs = use_memo(scenario.clone(), |scenario| results::jobs(scenario));
    let (unguarded_batch, unguarded, is_measured) = use_settled_batch(cx, jobs.unguarded.clone());
    let (guarded_batch, guarded, is_judged) = use_settled_batch(cx, jobs.guarded.clone());
    let results = Results::of(scenario, is_measured.then_some(&unguarded), is_judged.then_some(&guarded));

    let mark = |text, label| button("", text, cx.on(Action::Mark(vec![marked(&view.run, label)])));
    let mut actions = vec![mark("Mark this query sane", Label::Sane), mark("Mark it runaway", Label::Runaway)];
    if cx.state.embed.is_none() {
        actions.push(button("", "Add profiles or .sql files", cx.ask("workload".into())));
    }
    if scenario.workload.is_empty() {
        actions.push(button("primary", "Try the flights workload", cx.ask("open workloads/flights".into())));
    } else {
        actions.push(button("", "Remove all", editing(cx, Vec::clear)));
    }
    let batch = if is_measured { guarded_batch } else { unguarded_batch };
    let (starter, jobs) = (batch.clone(), batch.answers().jobs.clone());
    let again = Callback::from(move |_| starter.start((*jobs).clone()));
    let has_rule = Settings::read(scenario).rule.is_some();
    let ratio = if has_rule { "Built-in guard passes from" } else { "Passes from ratio" };
    let headings = ["Query", "Marked", "Joined, no guard", ratio, "At these settings", "Remove"];
    let rows = results.queries.iter().enumerate().map(|(place, tested)| row(cx, place, tested)).collect();
    html! {
        <div class="stack" aria-busy={(!is_measured || !is_judged).to_string()}>
            {note("List your queries, and mark each as sane or runaway. The list is part of the scenario, so it is kept and shared.")}
            {group("buttons", actions)}
            if !scenario.workload.is_empty() {
                if is_measured && is_judged { {advice::view(cx, &results)} } else { {group("awaited", vec![batch.controls("Run them again", again)])} }
                if !has_rule { {axis::view(scenario, &results)} }
                {table("workload", "Workload", &headings, rows)}
            }
        </div>
    }
}

/// A handler that changes the workload.
fn editing<Input>(cx: &Cx, change: impl Fn(&mut Vec<Marked>) + 'static) -> Callback<Input> {
    let cx = cx.clone();
    Callback::from(move |_| cx.edit(&|scenario| change(&mut scenario.workload)))
}

fn row(cx: &Cx, place: usize, tested: &Tested) -> Row {
    let Tested { marked, unguarded, .. } = tested;
    let scenario = &cx.lab().scenario;
    let is_on_stage = (&marked.query, &marked.profile) == (&scenario.query, &scenario.profile);
    let (sender, staged) = (cx.clone(), marked.clone());
    let stage =
        Callback::from(move |_| sender.send(Action::Visit(sender.lab().staging(&staged).into(), Landing::Verdict)));
    let (label, other) = if marked.label == Label::Sane { ("sane", Label::Runaway) } else { ("runaway", Label::Sane) };
    let at_least = if unguarded.is_some_and(|query| query.is_capped) { "over " } else { "" };
    let joined = unguarded.map(|query| format!("{at_least}{}", grouped(query.joined)));
    let ratio = unguarded
        .map(|query| query.least_ratio.map_or("any".into(), |least| format!("{at_least}{}", format::ratio(least))));
    let outcome = match (&tested.refusal, tested.is_right()) {
        (Some(error), _) => refusal(Some(&cx.state.with_tables_at_hand(&cx.lab().staging(marked), error.clone()))),
        (None, Some(is_right)) => verdict(is_right, tested.outcome()),
        (None, None) => html! { <span class={classes!("verdict", Tone::Warn.class())}>{tested.outcome()}</span> },
    };
    Row {
        cells: vec![
            toggle("link", &marked.name, is_on_stage, stage),
            button("link", label, editing(cx, move |workload| workload[place].label = other)),
            joined.unwrap_or_default().into(),
            ratio.unwrap_or_default().into(),
            outcome,
            icon_button("plain", Icon::Cross, "Remove", editing(cx, move |workload| drop(workload.remove(place)))),
        ],
        selected: is_on_stage,
    }
}
