//! The Join order page: which join goes first?

mod costs;
mod frame;
mod sentence;
mod working;

use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::orders::Summary;
use cutoff_core::scenario::settings::{JOIN_ORDER, JOIN_REORDER, PLANNER_KNOWS};
use cutoff_lab::PageName;
use frame::Frame;
use yew::prelude::*;

use crate::controls::control;
use crate::format::significant;
use crate::state::{Action, Piece};
use crate::tools::COMPARE_DESIGNS;
use crate::tools::designs::use_comparison;
use crate::view::{Counter, Cx, Outcome, Page, Pieces, Reading, RuleView, Scene, View};
use crate::widgets::{Drawing, button, card, figure, group, note, stage_card};

static PIECES: Pieces =
    Pieces { values: draw, totals: |_| None, sketch: |_| None, chart: chart_of, caption: sentence::caption };

const CHOSEN: Counter =
    Counter::count("rows joined, chosen order", |run| of(run).map(|own| own.costs[own.chosen].rows));
const BEST: Counter = Counter::count("rows joined, best order", |run| of(run).map(|own| own.costs[own.best].rows));

static RULING: RuleView = RuleView {
    decision: DecisionId::Orders,
    values: |_, run, cursor| {
        Frame::at(run, cursor).map_or(Vec::new(), |frame| frame.outline.orders[frame.shown()].joins[0].values().into())
    },
    wrong: "",
    broken: |_| None,
    outcome: |run| {
        let text = match of(run) {
            None => "not compared".into(),
            Some(own) if own.costs[own.chosen] == own.costs[own.best] => "the best order".into(),
            Some(own) => format!("{} × the best", significant(own.times_best(own.chosen), 2)),
        };
        Outcome { is_right: None, text }
    },
    costs: &[CHOSEN, BEST],
    costs_note: "Every order gives the same answer. Knowing more costs time and memory before the query starts, which is not counted here.",
};

pub static PAGE: Page = Page {
    name: PageName::Orders,
    origin: "Cutoff's own planner, with a textbook's estimates.",
    reading: Reading { essay: "orders", manual: "orders", upstream: "https://www.vldb.org/pvldb/vol9/p204-leis.pdf" },
    controls,
    sentence: sentence::tell,
    stage,
    pieces: Some(&PIECES),
    // It has no operator.
    in_plan: None,
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&RULING),
    panels: |view| html! { <Designs ..view.clone() /> },
    tools: &[],
    settings: &[&[&PLANNER_KNOWS, &JOIN_REORDER]],
    sweep: |_| (&PLANNER_KNOWS, None),
    counters: &[
        CHOSEN,
        BEST,
        Counter::count("rows joined, this run", |run| Some(run.decisions.join.as_ref()?.counts.sum())),
    ],
    curves: &[crate::view::Curve { label: "rows joined", read: |kind| Some(super::join::step(kind)?.counts.sum()) }],
    export_note: "These estimates are Cutoff's own. Pinot's planner is Apache Calcite, which has others.",
};

fn of(summary: &cutoff_core::run::Summary) -> Option<&Summary> {
    summary.decisions.orders.as_ref()
}

fn chart_of(scene: Scene) -> Option<Drawing> {
    Some(costs::draw(&Frame::at(scene.run, scene.cursor)?, None, scene.width))
}

/// A figure's `state` is the working, and its other parts are the orders.
fn draw(scene: Scene) -> Option<Drawing> {
    let mut drawing = Drawing::default();
    if scene.shows(Piece::Input) || scene.shows(Piece::Result) {
        drawing.stack(chart_of(scene)?);
    }
    if scene.shows(Piece::State) {
        drawing.stack(working::draw(&Frame::at(scene.run, scene.cursor)?, scene.width));
    }
    Some(drawing)
}

fn controls(cx: &Cx) -> Html {
    let is_forced = JOIN_ORDER.value(&cx.lab().scenario) > 0;
    let back = is_forced
        .then(|| group("buttons", vec![button("", "Run the planner's order", cx.on(Action::Set(&JOIN_ORDER, None)))]));
    html! {
        <>
            {control(cx, &PLANNER_KNOWS)}
            {back}
        </>
    }
}

fn stage(view: &View) -> Html {
    if view.run.outline.decisions.orders.is_none() {
        return card("stage", "Stage", vec![note("Write a query with 3 to 7 tables that inner joins connect.")]);
    }
    let (cx, cursor, [run, same_run]) = (view.cx.clone(), view.cursor(), [view.run.clone(), view.run.clone()]);
    let orders =
        move |width| Frame::at(&run, cursor).map(|frame| costs::draw(&frame, Some(&cx), width)).unwrap_or_default();
    let steps = move |width| Frame::at(&same_run, cursor).map(|frame| working::draw(&frame, width)).unwrap_or_default();
    stage_card(
        vec![
            figure("The orders, with their estimated and their true rows. Select one to run it", orders),
            figure("Where the estimate came from", steps),
        ],
        &[
            ("Order", "which two tables are joined first, which is added next, and so on. Select one to run it."),
            ("Cost", "the rows that all its joins return."),
            ("Chosen", "the planner's pick, by its estimates."),
            ("Written", "the order of the SQL."),
            ("Own error", "how far off a step would be if its inputs were true."),
        ],
    )
}

#[component]
fn Designs(view: &View) -> Html {
    let comparison = use_comparison(view, &RULING);
    card("wide", COMPARE_DESIGNS.title, vec![comparison.briefly()])
}
