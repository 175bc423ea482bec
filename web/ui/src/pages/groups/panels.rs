//! What is beneath the stage: the answer beside the truth, what the broker could know, and the designs side by side.

use cutoff_core::decisions::groups::{Line, Mode, Outline, Picture, Summary};
use yew::prelude::*;

use super::frame::Frame;
use super::{RULING, chart, words};
use crate::format::grouped;
use crate::tools::COMPARE_DESIGNS;
use crate::tools::designs::use_comparison;
use crate::view::View;
use crate::widgets::{Chart, Row, badge, card, note, table, verdict};

#[component]
pub fn Panels(view: &View) -> Html {
    let comparison = use_comparison(view, &RULING);
    let frame = Frame::at(&view.run, view.cursor()).filter(|_| !view.cx.state.is_predicting());
    let Some(Frame { outline, summary: Some(summary), picture: Some(picture), .. }) = frame else {
        return Html::default();
    };
    let chart = chart::of(&view.run, view.cursor()).map(Chart::view).unwrap_or_default();
    html! {
        <>
            {card("", "The answer beside the truth", beside_truth(outline, picture))}
            {card("", "What the broker knows", [known(outline, summary), vec![chart]].concat())}
            {card("wide", COMPARE_DESIGNS.title, vec![comparison.briefly()])}
        </>
    }
}

fn beside_truth(outline: &Outline, picture: &Picture) -> Vec<Html> {
    let key = |line: Option<&Line>| line.map_or(String::new(), |line| line.key.clone());
    let amount = |line: Option<&Line>| line.map_or(String::new(), |line| words::amount(&line.amount));
    let row = |place: usize| {
        let (own, truth) = (picture.answer.get(place), picture.truth.get(place));
        let (line, is_right) = (own.map(|(line, _)| line), own.is_some_and(|(_, is_right)| *is_right));
        let mut row = Row::of([key(line), amount(line), key(truth), amount(truth)]);
        if !is_right {
            row.cells[0] = verdict(false, line.map_or("no row", |line| &line.key));
        }
        row
    };
    let rows = (0..picture.answer.len().max(picture.truth.len())).map(row).collect();
    let headings = ["Answer", &outline.measure, "Truth", &outline.measure];
    let faults = picture.faults.iter().map(|fault| html! { <p>{words::symptom(fault)}{" "}{words::cause(fault)}</p> });
    let ties = note("Up to 20 rows are listed. Where groups tie, any choice among them is right.");
    [table("tight", "The answer and the truth", &headings, rows)].into_iter().chain(faults).chain([ties]).collect()
}

fn known(outline: &Outline, summary: &Summary) -> Vec<Html> {
    let totals = &summary.totals;
    let reply =
        format!("\"groupsTrimmed\": {},\n\"numGroupsLimitReached\": {}", totals.is_trimmed, totals.is_limit_reached);
    let reply = html! { <><p>{"Pinot's reply would say:"}</p><pre class="sql">{reply}</pre></> };
    let (tone, title, reason) = words::knowledge(outline, summary.knowledge);
    let spread = format!(
        "Groups with rows on several servers: {} of {}.",
        grouped(summary.spread_groups),
        grouped(summary.groups)
    );
    vec![if outline.mode == Mode::Rounds { Html::default() } else { reply }, badge(tone, title, &reason), note(&spread)]
}
