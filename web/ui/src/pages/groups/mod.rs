//! The Trimming page: which groups may a server throw away?

mod advice;
mod chart;
mod controls;
mod frame;
mod lists;
mod panels;
mod ruling;
mod sentence;
mod words;

use cutoff_core::decisions::groups::Summary;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use frame::step;
use ruling::RULING;
use yew::prelude::*;

use crate::view::{Counter, Curve, InPlan, Page, Pieces, Reading, STAGE, Scene, Tool, View};
use crate::widgets::{Chart, figure, stage_card};

static PIECES: Pieces = Pieces {
    values: lists::draw,
    totals: |_| None,
    sketch: |_| None,
    chart: |scene| Some(Chart { height: 208.0, ..chart::of(scene.run, scene.cursor)? }.with_legend(scene.width)),
    caption: sentence::caption,
};

const SENT: Counter = Counter::count("groups sent", |run| Some(of(run)?.totals.sent));
const HELD: Counter = Counter::count("most groups held", |run| Some(of(run)?.totals.peak));
const ROUNDS: Counter = Counter::count("rounds", |run| Some(of(run)?.rounds));
const WRONG_ROWS: Counter = Counter::count("wrong rows", |run| Some(of(run)?.wrong_rows));

pub static PAGE: Page = Page {
    name: PageName::Groups,
    origin: "Apache Pinot's rule.",
    reading: Reading {
        essay: "groups",
        manual: "groups",
        upstream: "https://docs.pinot.apache.org/users/user-guide-query/query-syntax/grouping-algorithm",
    },
    controls: controls::view,
    sentence: sentence::tell,
    stage,
    pieces: Some(&PIECES),
    in_plan: Some(InPlan {
        suits: |_| true,
        otherwise: |_| Html::default(),
        settings: &[&settings::LIMIT, &settings::SERVER_TRIM_SIZE, &settings::SERVERS],
    }),
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&RULING),
    panels: |view| html! { <panels::Panels ..view.clone() /> },
    tools: &[Tool {
        id: "advice",
        title: "Advice",
        view: |view| html! { <advice::Advice ..view.clone() /> },
        found: None,
    }],
    settings: &[&[&settings::LIMIT], settings::GROUPS, &[&settings::SERVERS], settings::VALUES],
    sweep: |_| (&settings::SERVER_TRIM_SIZE, None),
    counters: &[WRONG_ROWS, SENT, HELD, ROUNDS, Counter::count("flushes", |run| Some(of(run)?.totals.flushes))],
    curves: &[
        Curve { label: "groups sent", read: |kind| Some(step(kind)?.totals.sent) },
        Curve { label: "groups thrown away", read: |kind| Some(step(kind)?.totals.dropped) },
    ],
    export_note: "Only Pinot's single-stage engine trims by default, and only its multi-stage engine flushes. Pinot has no three \
        rounds. It deals segments to servers in its own way, so leave a margin above the least size that is exact here.",
};

fn of(summary: &cutoff_core::run::Summary) -> Option<&Summary> {
    summary.decisions.groups.as_ref()
}

fn stage(view: &View) -> Html {
    let (run, cursor) = (view.run.clone(), view.cursor());
    let draw = move |width| lists::draw(Scene { run: &run, cursor, pieces: &STAGE, width }).unwrap_or_default();
    stage_card(
        vec![figure("Each server's best groups, and the broker's answer", draw)],
        &[
            ("Group", "one key with its aggregates. A server has only the part of it that lies in its own segments."),
            ("Broker", "the machine that merges the servers' replies into the answer."),
            ("Trim size", "how many groups a server sends: five times the LIMIT, or its minimum if that is more."),
        ],
    )
}
