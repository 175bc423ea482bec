//! Rows emitted against distinct values emitted: the gap that a row counter falls into.

use cutoff_core::decisions::distinct::Totals;
use yew::prelude::*;

use super::frame::{Frame, steps, totals_told};
use super::sentence::target;
use crate::format::grouped;
use crate::state::Run;
use crate::view::View;
use crate::widgets::{Axis, Chart, Dash, Mark, Series, Tone, card, note};

/// `row_counter` is where that strategy ends on the same data, if it stops short.
pub fn view(view: &View, row_counter: Option<Totals>) -> Html {
    let (run, cursor) = (&view.run, view.cursor());
    let Some((frame, chart)) = Frame::at(run, cursor).zip(of(run, cursor, row_counter)) else { return Html::default() };
    let tester =
        if frame.config.shares_tracker { "One tracker hears them all." } else { "Each server tests LIMIT on its own." };
    let servers = (frame.leaves.len() > 1).then(|| note(&format!("The lines add up all servers. {tester}")));
    card("wide", "Rows emitted are not distinct values", [chart.view()].into_iter().chain(servers).collect())
}

pub fn of(run: &Run, cursor: usize, row_counter: Option<Totals>) -> Option<Chart> {
    let frame = Frame::at(run, cursor)?;
    let (docs, totals) = (frame.outline.docs as f64, frame.totals);
    let emitted = steps(&run.events).next_back().map_or(0, |step| step.totals.emitted);
    // A LIMIT far above the data would flatten both lines.
    let limit = frame.config.limit.filter(|&limit| limit <= 4 * emitted.max(1));
    let top = emitted.max(limit.unwrap_or_default()) as f64 * 1.12;
    let mut chart = Chart::new(Axis::linear("docs in merged segments", docs), Axis::linear("rows", top));

    let line = |name: &str, tone, dash, read: fn(&Totals) -> u64| {
        let told = totals_told(&run.events[..=cursor], frame.outline.servers);
        let mut points = told.map(|totals| (totals.position as f64, read(&totals) as f64));
        Series::total(format!("{name} {}", grouped(read(&totals))), tone, dash, &mut points).stepped()
    };
    chart.series = vec![
        line("rows emitted", Tone::Warn, Dash::Dashed, |totals| totals.emitted),
        line("distinct among them", Tone::Accent, Dash::Solid, |totals| totals.distinct),
    ];
    let position = totals.position as f64;
    chart
        .marks
        .extend(limit.map(|limit| Mark::Level(limit as f64, format!("{} {}", target(frame.config), grouped(limit)))));
    if frame.leaves.iter().all(|leaf| leaf.end.is_some()) && position < docs {
        let is_short = run.summary().is_some_and(|summary| summary.missing > 0);
        let (tone, label) = if is_short { (Tone::Bad, "wrongly skipped") } else { (Tone::Good, "not merged") };
        chart.marks.push(Mark::Region(
            tone,
            vec![(docs, 0.0), (position, 0.0), (position, top), (docs, top)],
            label.into(),
        ));
        chart.marks.push(Mark::Dot(tone, (position, totals.distinct as f64), String::new()));
    }
    if let Some(stop) = row_counter.filter(|stop| stop.position <= totals.position) {
        chart.marks.push(Mark::Cross((stop.position as f64, stop.emitted as f64), "row counter stops".into()));
    }
    Some(chart)
}
