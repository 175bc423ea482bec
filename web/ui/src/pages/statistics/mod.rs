//! The Statistics page: which row counts may a planner trust?

mod axis;
mod controls;
mod counts;
mod frame;
mod paste;
mod sentence;
mod store;
mod times;
mod tree;
mod values;

use cutoff_core::decisions::statistics::{Counts, Mark};
use cutoff_core::run::Summary;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use frame::{Frame, snapshot};
use yew::prelude::*;

use crate::state::Piece;
use crate::view::{Counter, Curve, Page, Pieces, Reading, Scene, Tool, View};
use crate::widgets::{Drawing, SEGMENT, draw_bars, figure, group, stage_card};

static PIECES: Pieces = Pieces {
    values: values::draw,
    totals,
    sketch: |_| None,
    chart: |scene| Some(draw_bars(&counts::of(&Frame::at(scene.run, scene.cursor)?), scene.width)),
    caption: |_, _| None,
};

pub static PAGE: Page = Page {
    name: PageName::Statistics,
    origin: "Apache Pinot's rules.",
    reading: Reading {
        essay: "statistics",
        manual: "statistics",
        upstream: "https://github.com/apache/pinot/pull/19410",
    },
    controls: controls::view,
    sentence: sentence::tell,
    stage: |view| html! { <>{PIECES.card(view, &[Piece::Input, Piece::Result])}{stage(view)}</> },
    pieces: Some(&PIECES),
    // It has no operator.
    in_plan: None,
    parts: |_, _| Vec::new(),
    ruling: |_, _| None,
    panels: store::view,
    tools: &[Tool {
        id: paste::ID,
        title: paste::TITLE,
        view: |view| html! { <paste::Paste ..view.cx.clone() /> },
        found: None,
    }],
    settings: &[settings::LAYOUT, &[&settings::JOIN_REORDER], settings::STATS],
    sweep: |scenario| {
        let shapes = [&settings::REALTIME_SEGMENTS, &settings::OFFLINE_SEGMENTS, &settings::RANGE_TO];
        let along = shapes.into_iter().find(|setting| setting.value(scenario) > 0);
        (along.unwrap_or(&settings::UNKNOWN_AS_ZERO), None)
    },
    counters: &[
        Counter::count("estimated rows", |run| counts(run)?.answer.rows.known()),
        Counter::count("true rows", |run| Some(counts(run)?.truth?.0)),
        Counter::count("naive sum", |run| Some(counts(run)?.naive)),
        Counter::count("rows between estimate and truth", |run| {
            Some(counts(run)?.answer.rows.known()?.abs_diff(counts(run)?.truth?.0))
        }),
        Counter::count("estimated rows in the range", |run| counts(run)?.answer.range_rows?.known()),
        Counter::count("true rows in the range", |run| counts(run)?.truth?.1),
        Counter::count("rows joined", |run| Some(run.decisions.join.as_ref()?.counts.sum())),
        Counter::count("store rows written", |run| {
            Some(run.decisions.statistics.as_ref()?.marked[Mark::Written as usize])
        }),
        Counter::count("store rows skipped", |run| {
            Some(run.decisions.statistics.as_ref()?.marked[Mark::Skipped as usize])
        }),
        Counter::count("docs scanned by polls", |run| Some(run.decisions.statistics.as_ref()?.scanned)),
    ],
    curves: &[
        Curve { label: "estimated rows", read: |kind| snapshot(kind)?.counts.answer.rows.known() },
        Curve { label: "true rows", read: |kind| Some(snapshot(kind)?.counts.truth?.0) },
        Curve { label: "rows in the store", read: |kind| Some(snapshot(kind)?.stored) },
    ],
    export_note: "Pull request 19410 only collects statistics. The planner that reads them, with useJoinReorder, is in later parts of its series.",
};

fn counts(summary: &Summary) -> Option<&Counts> {
    Some(&summary.decisions.statistics.as_ref()?.counts)
}

fn totals(scene: Scene) -> Option<Drawing> {
    let Scene { run, cursor, width, .. } = scene;
    let frame = Frame::at(run, cursor)?;
    let mut drawing = Drawing::default();
    if scene.shows(Piece::Input) {
        drawing.stack(axis::draw(run, cursor, axis::range_of(&run.scenario), width));
    }
    if scene.shows(Piece::State) {
        drawing.stack(tree::draw(run, cursor, width));
    }
    if scene.shows(Piece::Result) {
        drawing.stack(values::counts(&frame, width));
    }
    Some(drawing)
}

fn stage(view: &View) -> Html {
    let (run, cursor) = (view.run.clone(), view.cursor());
    let frame = Frame::at(&view.run, cursor);
    let table = frame.as_ref().map(|frame| {
        let tree = figure("The resolver's decision tree", move |width| tree::draw(&run, cursor, width));
        group("split", vec![axis::view(view, frame), tree])
    });
    // The counts would give away what a lesson asks the learner to predict.
    let outcome = (!view.cx.state.is_predicting()).then(|| {
        let counts = frame.as_ref().map(counts::view).unwrap_or_default();
        group("split", vec![counts, html! { <counts::Orders ..view.clone() /> }])
    });
    stage_card(
        vec![table.unwrap_or_default(), outcome.unwrap_or_default()],
        &[
            SEGMENT,
            ("Consuming", "still being written, so it has no count."),
            ("Hybrid", "offline serves up to the boundary, realtime after it."),
            ("Confidence", "EXACT > ESTIMATED > LOW > UNKNOWN."),
            ("Upsert", "a row replaces its key's last one."),
        ],
    )
}
