//! The Distinct page: when may a scan stop?

mod advice;
mod chart;
mod controls;
mod counters;
mod default_queue;
mod described;
mod frame;
mod growth;
mod panels;
mod risk;
mod ruling;
mod sentence;
mod sketch;
mod stage;
mod values;

pub(super) use counters::totals;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use ruling::RULING;
use yew::prelude::*;

use crate::view::{InPlan, Page, Pieces, Reading, STAGE, Tool};
use crate::widgets::Chart;

static PIECES: Pieces = Pieces {
    values: values::draw,
    totals: stage::draw_pieces,
    sketch: |scene| values::draw_hashes(scene).or_else(|| sketch::draw(scene.run, scene.cursor, None, scene.width)),
    chart: |scene| Some(Chart { height: 208.0, ..chart::of(scene.run, scene.cursor, None)? }.with_legend(scene.width)),
    caption: values::caption,
};

pub static PAGE: Page = Page {
    name: PageName::Distinct,
    origin: "Apache Pinot's rule.",
    reading: Reading { essay: "distinct", manual: "distinct", upstream: "https://github.com/apache/pinot/pull/19668" },
    controls: controls::view,
    sentence: sentence::tell,
    stage: |view| html! { <>{PIECES.card(view, &STAGE)}{growth::view(view).unwrap_or_default()}<stage::Stage ..view.clone() /></> },
    pieces: Some(&PIECES),
    in_plan: Some(InPlan {
        // Above a blocking operator, its segments are not known until the run has ended.
        suits: |run| run.outline.decisions.distinct.as_ref().is_some_and(|distinct| distinct.segments > 0),
        otherwise: |_| Html::default(),
        settings: &[&settings::LIMIT, &settings::FLUSH_THRESHOLD, &settings::EXIT_RULE],
    }),
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&RULING),
    panels: |view| html! { <panels::Panels ..view.clone() /> },
    tools: &[
        Tool {
            id: crate::state::RISK,
            title: "Measure the risk",
            view: |view| html! { <><risk::Experiment ..view.clone() /><hr /><risk::OwnTable ..view.clone() /></> },
            found: Some(risk::found),
        },
        Tool {
            id: "claims",
            title: "Test the claims",
            view: |view| html! { <risk::Claims ..view.clone() /> },
            found: None,
        },
        Tool { id: "advice", title: "Advice", view: |view| html! { <advice::Advice ..view.clone() /> }, found: None },
    ],
    settings: &[&[&settings::LIMIT], settings::DISTINCT, &[&settings::SERVERS], settings::VALUES, settings::DESCRIBED],
    sweep: |_| (&settings::LIMIT, Some(&settings::EXIT_RULE)),
    counters: counters::COUNTERS,
    curves: counters::CURVES,
    export_note: "Streaming DISTINCT runs only in the multi-stage engine. Pinot 1.6.0 has the flush threshold but not the early exit, whose bound and std. deviations come from a pull request. \
        Without those, a query that flushes reads every segment. One worker and a short queue \
        make the exit easy to see here, and slow a real server; Pinot's default queue is 100.",
};
