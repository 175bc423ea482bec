//! The naive sum, the estimate and the truth; and the joins run as written and as the statistics order them.

use cutoff_core::decisions::statistics::Question;
use cutoff_core::run::Summary;
use cutoff_core::scenario::settings::{BOUNDARY_AS_NUMBER, JOIN_REORDER, UNKNOWN_AS_ZERO};
use cutoff_lab::PageName;
use cutoff_lab::job::Task;
use yew::prelude::*;

use super::frame::Frame;
use super::sentence::chain;
use super::tree::tone;
use crate::format::count;
use crate::state::{Action, Landing, topics};
use crate::view::View;
use crate::view::batch::{use_settled, varied};
use crate::widgets::{Bar, Tone, bars, button, note, refusal};

pub fn of(frame: &Frame) -> Vec<Bar> {
    let counts = &frame.snapshot.counts;
    let (answer, is_resolved) = (&counts.answer, frame.asked == Some(Question::Verdict));
    let estimate = match is_resolved {
        true => Bar::maybe(
            &format!("Estimate (confidence: {})", answer.confidence),
            answer.rows.known(),
            "unknown",
            tone(answer.confidence),
        ),
        false => Bar::maybe("Estimate", None, "not yet", Tone::Plain),
    };
    vec![
        Bar::new("Naive sum of all segments' docs", counts.naive, Tone::Plain),
        estimate,
        Bar::maybe("True count, as served", counts.truth.map(|truth| truth.0), "no rows to scan", Tone::Accent),
    ]
}

pub fn view(frame: &Frame) -> Html {
    let counts = &frame.snapshot.counts;
    let (answer, is_resolved) = (&counts.answer, frame.asked == Some(Question::Verdict));
    let mut notes = Vec::new();
    if let Some(rows) = answer.range_rows.filter(|_| is_resolved) {
        let truth = counts.truth.map(|truth| format!(", truly {}", count(truth.1))).unwrap_or_default();
        notes.push(format!("In the range: estimate {}{truth}.", count(rows.known())));
    }
    if is_resolved && counts.right != *answer {
        notes.push(format!("Without the mistake: {}, {}.", count(counts.right.rows.known()), counts.right.confidence));
    }
    html! { <div><h2>{format!("Rows of {}", frame.snapshot.table)}</h2>{bars("Row counts", of(frame))}{note(&notes.join(" "))}</div> }
}

#[component]
pub fn Orders(view: &View) -> Html {
    let scenario = &view.run.scenario;
    let is_mistaken = UNKNOWN_AS_ZERO.value(scenario) + BOUNDARY_AS_NUMBER.value(scenario) > 0;
    let variants: [(&str, &[_]); 3] = [
        ("As written", &[(&JOIN_REORDER, Some(0))]),
        ("With statistics", &[(&JOIN_REORDER, Some(1)), (&UNKNOWN_AS_ZERO, Some(0)), (&BOUNDARY_AS_NUMBER, Some(0))]),
        ("With the mistake", &[(&JOIN_REORDER, Some(1))]),
    ];
    let variants =
        &variants[..if view.run.outline.decisions.statistics.is_none() { 0 } else { 2 + usize::from(is_mistaken) }];
    let jobs = variants.iter().map(|(_, changes)| (varied(scenario, changes), Task::Measure));
    let (answers, is_current) = use_settled(&view.cx, jobs.collect());
    let joined = |summary: &Summary| summary.decisions.join.as_ref().map(|join| join.counts.sum());
    let written = answers.summary(0).and_then(joined);
    let bar = |(index, (label, _)): (usize, &(&str, _))| {
        let rows = answers.summary(index).and_then(joined);
        let tone = [Tone::Good, Tone::Plain, Tone::Bad][(rows.cmp(&written) as isize + 1) as usize];
        Bar::maybe(label, rows, "running", tone)
    };
    let (cx, mut compared) = (view.cx.clone(), scenario.run_alone());
    compared.join_orders = true;
    let compare = Callback::from(move |_| {
        cx.send(Action::Open(topics::index(PageName::Orders)));
        cx.send(Action::Visit(compared.clone().into(), Landing::Verdict));
    });
    let onward = (view.cx.state.embed.is_none() && !view.cx.state.presenting && !variants.is_empty())
        .then(|| button("link", "See every order", compare));
    let order = view.run.outline.decisions.statistics.as_ref().map(|order| format!("This run: {}.", chain(order)));
    html! {
        <div class={(!is_current).then_some("stale")}>
            <h2>{"Rows joined, by join order"}</h2>
            {bars("Rows joined", variants.iter().enumerate().map(bar).collect())}
            {note(order.as_deref().unwrap_or("There is no query with joins to order."))}
            {onward}
            {refusal(answers.error())}
        </div>
    }
}
