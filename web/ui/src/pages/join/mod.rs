//! The Join guard page: when must a query be cancelled?

mod chart;
mod controls;
mod flow;
mod frame;
mod ruling;
pub(super) mod sentence;
mod values;
mod work;
mod workload;

use cutoff_core::Status;
use cutoff_core::decisions::join::Summary;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
pub(super) use frame::step;
pub(super) use ruling::RULING;
use yew::prelude::*;

use crate::state::CALIBRATE;
use crate::tools::COMPARE_DESIGNS;
use crate::view::{Counter, Curve, InPlan, Page, Pieces, Reading, STAGE, Tool, View};
use crate::widgets::{Chart, figure, stage_card};

static PIECES: Pieces = Pieces {
    values: values::draw,
    totals: |scene| Some(flow::draw(scene.run, scene.cursor, scene.width)),
    sketch: |_| None,
    chart: |scene| Some(Chart { height: 208.0, ..chart::of(scene.run, scene.cursor, None)? }.with_legend(scene.width)),
    caption: values::caption,
};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        id: CALIBRATE,
        title: "Calibrate",
        view: |view| html! { <workload::Workload ..view.clone() /> },
        found: None,
    },
    COMPARE_DESIGNS,
];
pub(super) const CURVES: &[Curve] = &[
    Curve { label: "rows joined, all joins", read: |kind| Some(step(kind)?.counts.sum()) },
    Curve { label: "original rows", read: |kind| Some(step(kind)?.counts.original) },
    Curve { label: "rows out of the last join", read: |kind| Some(step(kind)?.counts.delivered()) },
];

pub static PAGE: Page = Page {
    name: PageName::Join,
    origin: "A proposal for Apache Impala.",
    reading: Reading { essay: "join", manual: "join", upstream: "https://issues.apache.org/jira/browse/IMPALA-10430" },
    controls: controls::view,
    sentence: sentence::tell,
    stage: |view| html! { <>{PIECES.card(view, &STAGE)}{stage(view)}</> },
    pieces: Some(&PIECES),
    in_plan: Some(InPlan {
        // A longer chain would only repeat the plan beside it.
        suits: |run| run.outline.decisions.join.as_ref().is_some_and(|joins| joins.is_chain && joins.joins.len() <= 2),
        otherwise: chart,
        settings: &[&settings::RATIO, &settings::FLOOR, &settings::COUNTING],
    }),
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&RULING),
    panels: |view| html! { <work::Work ..view.clone() /> },
    tools: TOOLS,
    settings: &[settings::JOIN, &[&settings::SERVERS], settings::KEYS],
    sweep: |scenario| {
        // With one join, the sum and the largest are the same.
        let has_several = scenario.query.as_ref().is_some_and(|query| query.joins.len() > 1);
        (&settings::RATIO, has_several.then_some(&settings::COUNTING))
    },
    counters: &[
        Counter::count("rows joined, all joins", |run| Some(of(run)?.counts.sum())),
        Counter::count("rows of the largest join", |run| Some(of(run)?.counts.largest())),
        Counter::count("original rows", |run| Some(of(run)?.counts.original)),
        Counter::count("rows out of the last join", |run| Some(of(run)?.counts.delivered())),
        Counter::count("overshoot from late reports", |run| of(run).map(overshoot)),
        Counter::count("largest fan-out", |run| Some(of(run)?.counts.max_fan_out)),
        Counter::count("cancellations", |run| Some((run.status == Status::Aborted).into())),
    ],
    curves: CURVES,
    export_note: "The ratio and the floor are a proposal, IMPALA-10430. Impala does not have them. JOIN_ROWS_PRODUCED_LIMIT is what it ships; \
        set it here under Other limits, where 0 is off.",
};

pub(super) fn of(summary: &cutoff_core::run::Summary) -> Option<&Summary> {
    summary.decisions.join.as_ref()
}

/// The rows joined after a report on every batch would have cancelled the query.
fn overshoot(summary: &Summary) -> u64 {
    summary.prompt_sum.map_or(0, |prompt| summary.counts.sum() - prompt)
}

/// Its axes span the whole run, and would give a prediction away.
fn chart(view: &View) -> Html {
    let chart = chart::of(&view.run, view.cursor(), view.cx.lab().pinned.as_deref());
    chart.filter(|_| !view.cx.state.is_predicting()).map(Chart::view).unwrap_or_default()
}

fn stage(view: &View) -> Html {
    let (run, cursor) = (view.run.clone(), view.cursor());
    stage_card(
        vec![
            figure("The plan, with edges that widen with their rows", move |width| flow::draw(&run, cursor, width)),
            chart(view),
        ],
        &[
            ("Original", "rows that scans return or, per join, its two inputs."),
            ("Joined", "rows that joins return."),
            ("Build side", "the table read first, into a hash table."),
            ("Fan-out", "rows out for each row probed so far. An edge's width follows the square root of its rows."),
        ],
    )
}
