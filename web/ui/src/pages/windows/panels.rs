//! The work of both versions, the followed key, and the rows that come out.

use cutoff_core::decisions::windows::{Counters, Version};
use cutoff_core::text::joined;
use yew::prelude::*;

use super::frame::{Frame, key_name, name, steps, title};
use crate::format::{counted, duration, grouped};
use crate::state::Run;
use crate::view::View;
use crate::widgets::{Axis, Chart, Dash, Row, Series, Tone, card, choices, group, note, table, text_rows, verdict};

type Measure = (&'static str, fn(&Counters) -> u64);

const CHARTED: [Measure; 3] =
    [("timers fired", |it| it.timers_fired), ("state operations", Counters::operations), ("ms behind", |it| it.lag)];
const LISTED: [Measure; 10] = [
    ("Timers fired", |it| it.timers_fired),
    ("Fired for nothing", |it| it.fired_idle),
    ("Timers stored now", |it| it.timers_stored),
    ("Most timers stored", |it| it.most_timers_stored),
    ("Map entries walked", |it| it.entries_walked),
    ("Comparisons", |it| it.comparisons),
    ("State reads", |it| it.reads),
    ("State writes", |it| it.writes),
    ("Rows buffered now", |it| it.buffered),
    ("Emitted after they were due", |it| it.held_back),
];

#[component]
pub fn Panels(view: &View) -> Html {
    let chosen = use_state(|| None);
    let Some(frame) = Frame::at(&view.run, view.cursor()) else { return Html::default() };
    let measure = chosen.unwrap_or(usual_measure(&frame));
    let picker = choices(
        "Chart",
        &CHARTED.map(|(name, _)| name),
        Some(measure),
        Callback::from(move |index| chosen.set(Some(index))),
    );
    html! {
        <>
            {card("", "Work so far", vec![picker, chart(&frame, &view.run, Some(measure)).view()])}
            {card("", "Counters at this step", vec![counters(&frame)])}
            {card("wide", "Output so far", output(&frame, &view.run))}
        </>
    }
}

/// Under a budget, what matters is how far behind a version falls.
fn usual_measure(frame: &Frame) -> usize {
    if frame.outline.budget > 0 { 2 } else { 0 }
}

pub fn chart(frame: &Frame, run: &Run, chosen: Option<usize>) -> Chart {
    let (measure, read) = CHARTED[chosen.unwrap_or(usual_measure(frame))];
    let all = steps(run, run.last());
    let top = all.iter().flat_map(|step| &step.sides).map(|side| read(&side.counters)).max().unwrap_or_default();
    let rows = all.last().map_or(0, |step| step.stream.rows);
    let line = |(version, side): (Version, usize)| {
        let (tone, dash) =
            if version == frame.versions()[0].0 { (Tone::Warn, Dash::Dashed) } else { (Tone::Accent, Dash::Solid) };
        let mut points =
            frame.steps.iter().map(|step| (step.stream.rows as f64, read(&step.sides[side].counters) as f64));
        let label = format!("{}: {}", name(version), grouped(read(&frame.counters(side, 0))));
        Series::total(label, tone, dash, &mut points)
    };
    let series = frame.versions().into_iter().map(line).collect();
    Chart {
        series,
        height: 270.0,
        ..Chart::new(Axis::linear("rows arrived", rows as f64), Axis::linear(measure, top as f64 * 1.08))
    }
}

fn counters(frame: &Frame) -> Html {
    let versions = frame.versions();
    let row = |name: &str, text: &dyn Fn(&Counters) -> String| {
        Row::of([name.to_owned()].into_iter().chain(versions.iter().map(|&(_, side)| text(&frame.counters(side, 0)))))
    };
    let waits =
        row("Wait, mean and longest", &|it| format!("{}, {}", duration(it.mean_wait()), duration(it.longest_wait)));
    let rows = LISTED.iter().map(|(name, read)| row(name, &|it| grouped(read(it)))).chain([waits]).collect();
    let headings: Vec<&str> =
        ["Counter"].into_iter().chain(versions.iter().map(|&(version, _)| title(version))).collect();
    table("tight", "Counters", &headings, rows)
}

fn agreement(frame: &Frame) -> Option<Html> {
    let [one, other] = frame.now()?.sides.as_slice() else { return None };
    Some(match one.counters.emitted.abs_diff(other.counters.emitted) {
        0 if one.digest == other.digest => {
            verdict(true, &format!("Outputs agree: {} emitted", grouped(one.counters.emitted)))
        }
        0 => verdict(false, "Outputs differ"),
        _ if frame.is_end => {
            note("The query stopped while timers were firing, so the versions had emitted different rows.")
        }
        behind if frame.now()?.overdue.is_some() => {
            verdict(false, &format!("Your rule holds back {}", counted(behind, "row")))
        }
        _ => note("Below watermark 0, version 1's timers wait, so it emits later."),
    })
}

/// The followed key's buffer and accumulators, and the check that both versions emit the same.
pub fn followed(frame: &Frame, run: &Run, key: u32) -> Html {
    let state = frame.now().and_then(|step| step.followed.as_ref()).map_or("no row yet".into(), |followed| {
        let entry = |&(time, rows): &(i64, u32)| {
            frame.time(time) + &if rows > 1 { format!(" × {rows}") } else { String::new() }
        };
        let buffer =
            if followed.buffer.is_empty() { "empty".into() } else { joined(followed.buffer.iter().map(entry), ", ") };
        let held = frame
            .outline
            .aggregates
            .iter()
            .zip(&followed.accumulators)
            .map(|(name, value)| format!("{name} = {value}"));
        format!(
            "accumulator {}; buffer {buffer}{}",
            joined(held, ", "),
            if followed.has_more { " and more" } else { "" }
        )
    });
    html! { <div class="aside-line"><p role="group" aria-label="Followed key"><strong>{format!("Key {}: ", key_name(run, key))}</strong>{state}</p>{agreement(frame)}</div> }
}

fn output(frame: &Frame, run: &Run) -> Vec<Html> {
    let emitted = frame.counters(0, 0).emitted;
    let is_in_order = run
        .scenario
        .query
        .as_ref()
        .is_some_and(|query| !query.distinct && query.order_by.is_empty() && query.offset == 0);
    let rows = run.finished.as_ref().map_or(&[][..], |(_, rows)| rows);
    let shown = if is_in_order {
        &rows[..rows.len().min(emitted as usize)]
    } else {
        &rows[..if frame.is_end { rows.len() } else { 0 }]
    };
    let kept = run.summary().map_or(0, |summary| summary.row_count);
    let cut = (emitted > shown.len() as u64).then(|| {
        let (emitted, kept) = (counted(emitted, "row"), counted(kept, "row"));
        format!(
            "The window has emitted {emitted}. Result, at the foot of the page, has the {kept} that the query returns. "
        )
    });
    let method = "The two versions' rows are compared by a hash of each row with its aggregates.";
    let rows = group("short", vec![text_rows("Output rows", &run.outline.columns, shown)]);
    vec![rows, note(&(cut.unwrap_or_default() + method))]
}
