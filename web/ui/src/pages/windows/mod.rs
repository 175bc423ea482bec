//! The Windows page: when is it worth waking up?

mod controls;
mod described;
mod frame;
mod lanes;
mod panels;
mod ruling;
mod sentence;
mod values;

pub(super) use controls::watermark_buttons;
use cutoff_core::decisions::windows::{Counters, Summary};
use cutoff_core::run::Kind;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use frame::Frame;
use ruling::RULING;
use yew::prelude::*;

use crate::state::{Action, DESCRIBE_STREAM};
use crate::tools::COMPARE_DESIGNS;
use crate::view::{Counter, Curve, InPlan, Page, Pieces, Reading, STAGE, Tool, View};
use crate::widgets::{Chart, figure, note, stage_card};

static PIECES: Pieces = Pieces {
    values: values::draw,
    totals: |scene| Some(lanes::draw(scene.run, scene.cursor, None, scene.width)),
    sketch: |_| None,
    chart: |scene| {
        let frame = Frame::at(scene.run, scene.cursor)?;
        Some(Chart { height: 208.0, ..panels::chart(&frame, scene.run, None) }.with_legend(scene.width))
    },
    caption: values::caption,
};

pub static PAGE: Page = Page {
    name: PageName::Windows,
    origin: "Two designs from Apache Flink.",
    reading: Reading {
        essay: "windows",
        manual: "over",
        upstream: "https://issues.apache.org/jira/browse/FLINK-37213",
    },
    controls: controls::view,
    sentence: sentence::tell,
    stage: |view| html! { <>{stage(view)}{PIECES.card(view, &STAGE)}</> },
    pieces: Some(&PIECES),
    in_plan: Some(InPlan {
        suits: |_| true,
        otherwise: |_| Html::default(),
        settings: &[&settings::DELAY, &settings::EVERY_ROWS, &settings::EVERY_MS, &settings::OVER_VERSION],
    }),
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&RULING),
    panels: |view| html! { <panels::Panels ..view.clone() /> },
    tools: &[
        Tool { id: DESCRIBE_STREAM, title: "Your stream's size", view: described::view, found: None },
        COMPARE_DESIGNS,
    ],
    settings: &[settings::OVER, &[&settings::SERVERS], settings::STREAM],
    sweep: |scenario| {
        let intervals = [&settings::EVERY_ROWS, &settings::EVERY_MS];
        (
            intervals.into_iter().find(|interval| interval.get(scenario).is_some()).unwrap_or(&settings::SERVERS),
            Some(&settings::OVER_VERSION),
        )
    },
    counters: &[
        Counter::count("timers fired", |run| Some(of(run)?.counters.timers_fired)),
        Counter::count("timers fired for nothing", |run| Some(of(run)?.counters.fired_idle)),
        Counter::count("most timers stored", |run| Some(of(run)?.counters.most_timers_stored)),
        Counter::count("state reads and writes", |run| Some(of(run)?.counters.operations())),
        Counter::count("map entries walked", |run| Some(of(run)?.counters.entries_walked)),
        Counter::count("comparisons", |run| Some(of(run)?.counters.comparisons)),
        Counter::count("most rows buffered", |run| Some(of(run)?.counters.most_buffered)),
        Counter::count("late rows dropped", |run| Some(of(run)?.stream.late)),
        Counter::count("rows held back", |run| Some(of(run)?.counters.held_back)),
        Counter::count("mean wait, ms", |run| Some(of(run)?.counters.mean_wait())),
        Counter::count("behind at the end, ms", |run| Some(of(run)?.counters.lag)),
        Counter::bytes("state bytes", |run| Some(of(run)?.bytes)),
    ],
    curves: &[
        Curve { label: "timers fired", read: |kind| Some(counters(kind)?.timers_fired) },
        Curve { label: "state reads and writes", read: |kind| Some(counters(kind)?.operations()) },
        Curve { label: "rows buffered", read: |kind| Some(counters(kind)?.buffered) },
        Curve { label: "rows emitted", read: |kind| Some(counters(kind)?.emitted) },
    ],
    export_note: "Flink 2.1.0 is the first release with this option, and version 2 is its default. Earlier releases have only version 1.",
};

fn of(summary: &cutoff_core::run::Summary) -> Option<&Summary> {
    summary.decisions.windows.as_ref()
}

pub(super) fn counters(kind: &Kind) -> Option<&Counters> {
    Some(&frame::step(kind)?.sides[0].counters)
}

fn stage(view: &View) -> Html {
    let (run, cursor, followed) = (view.run.clone(), view.cursor(), view.cx.lab().key);
    let follow = view.cx.with(Action::Follow);
    let lanes = figure("A lane for each key, along rowtime", move |width| {
        lanes::draw(&run, cursor, Some((followed, &follow)), width)
    });
    let state = Frame::at(&view.run, cursor).map(|frame| panels::followed(&frame, &view.run, followed));
    let has_rule = view.run.outline.decisions.windows.as_ref().is_some_and(|outline| outline.rule.is_some());
    stage_card(
        vec![lanes, state.unwrap_or_default(), note(if has_rule { ruling::CHARGE } else { "" })],
        &[
            ("Rowtime", "when a row's event happened."),
            (
                "Watermark",
                "a promise that no row at or below this rowtime will come. It fires the timers that it reaches.",
            ),
            ("Timer", "a key's wake-up call. A ring marks those that this step fired."),
        ],
    )
}
