//! The work done before the verdict against the work that it avoided, and the keys that made the rows.

use cutoff_core::decisions::join::calibration;
use std::rc::Rc;

use cutoff_core::decisions::join::calibration::{CAP, capped};
use cutoff_core::decisions::join::{HotKey, Outline, Summary};
use cutoff_lab::job::Task;
use yew::prelude::*;

use super::frame::Frame;
use super::overshoot;
use crate::format::{compact, counted, grouped, percent, share};
use crate::pages::query::runtime_filters;
use crate::view::View;
use crate::view::batch::use_settled;
use crate::widgets::{Bar, Row, Tone, bars, card, note, refusal, table};

const PINOT: &str = "Pinot has a limit of its own, maxRowsInJoin. Its published default is 1,048,576 rows, and past \
    that the query fails. Cutoff does not apply it.";

#[component]
pub fn Work(view: &View) -> Html {
    let summary = view.run.summary().and_then(super::of);
    let is_cancelled = summary.is_some_and(|summary| summary.cancellation.is_some() && summary.counts.largest() < CAP);
    let unguarded = || (Rc::new(capped(calibration::unguarded(view.run.scenario.run_alone()))), Task::Measure);
    let (answers, is_current) = use_settled(&view.cx, Vec::from_iter(is_cancelled.then(unguarded)));
    let Some(frame) = Frame::at(&view.run, view.cursor()) else { return Html::default() };
    let whole = answers.summary(0).and_then(super::of).filter(|_| is_current);
    let has_stopped_early = view.run.summary().is_some_and(|summary| summary.has_stopped_early);
    let mut content = summary.map_or(vec![note("Counting.")], |summary| outcome(summary, whole, has_stopped_early));
    content.push(refusal(answers.error()));
    content.push(runtime_filters::notes(&view.run, None, view.run.last()));
    content.push(note(&bound(frame.outline)));
    content.push(note(PINOT));
    html! {
        <>
            {card("", "Work done and avoided, by the end", content)}
            {summary.map(|summary| hottest(summary, frame.outline))}
            {servers(&frame)}
        </>
    }
}

/// `whole` is the same query with no guard.
fn outcome(summary: &Summary, whole: Option<&Summary>, has_stopped_early: bool) -> Vec<Html> {
    let (done, written) = (summary.counts.sum(), summary.counts.delivered());
    let mut shown = vec![Bar::new("rows joined", done, Tone::Accent)];
    let mut notes = Vec::new();
    if summary.cancellation.is_none() {
        notes.push(format!(
            "{}, so the guard avoided nothing. {} left the last join.",
            if has_stopped_early { "LIMIT stopped the query" } else { "The query ran to its end" },
            counted(written, "row")
        ));
    } else {
        shown.push(Bar::new("of those, an INSERT would have written", written, Tone::Bad));
        shown.push(Bar::new("of those, overshoot from late reports", overshoot(summary), Tone::Warn));
        let avoided = whole.map(|whole| (whole.counts.sum().saturating_sub(done), whole.cancellation.is_some()));
        shown.extend(avoided.map(|(rows, is_capped)| {
            Bar::new(if is_capped { "rows never joined, at least" } else { "rows never joined" }, rows, Tone::Good)
        }));
        notes.push(match avoided {
            Some((_, true)) => {
                format!("The same query with no guard was stopped when one join passed {} rows.", grouped(CAP))
            }
            Some((rows, false)) => format!(
                "Cancelling avoided {} of the join work, counted by running the query with no guard.",
                percent(share(rows, rows + done))
            ),
            None if summary.counts.largest() >= CAP => {
                format!("The work avoided is not counted once a join passes {} rows.", grouped(CAP))
            }
            None => "Counting the rest, with no guard.".into(),
        });
    }
    vec![bars("Rows", shown), note(&notes.concat())]
}

fn bound(outline: &Outline) -> String {
    let product = if outline.product < 1e15 {
        grouped(outline.product as u64)
    } else {
        format!("about 10^{}", outline.product.log10().round())
    };
    match outline.output_bound.filter(|&bound| (bound as f64) < outline.product) {
        None if outline.settings.rule.is_some() => {
            format!("For a planner: no bound is worked out from your rule. Table sizes bound the output at {product}.")
        }
        Some(bound) => format!(
            "For a planner, calculated: with these limits enforced, a query that completes has at most {} out of its last join. From table sizes alone it could have {product}.",
            counted(bound, "row")
        ),
        None => format!(
            "For a planner, calculated: these limits bound the output no tighter than table sizes do, at {product}."
        ),
    }
}

fn hottest(summary: &Summary, outline: &Outline) -> Html {
    let row = |hot: &HotKey| {
        let key =
            if outline.joins.len() > 1 { format!("{} in join {}", hot.key, hot.join + 1) } else { hot.key.clone() };
        let made = hot.probe_rows.saturating_mul(hot.build_rows);
        Row::of([
            key,
            grouped(hot.probe_rows),
            grouped(hot.build_rows),
            if made < 1_000_000_000 { grouped(made) } else { compact(made as f64) },
        ])
    };
    let content = match summary.hottest.as_slice() {
        [] => vec![note("No key has matched.")],
        hottest => vec![
            table(
                "",
                "Hottest keys",
                &["Key", "Probe rows", "× build rows", "= rows"],
                hottest.iter().map(row).collect(),
            ),
            note(&format!(
                "The most that one probe row matched is {}.{}",
                counted(summary.counts.max_fan_out, "build row"),
                if summary.cancellation.is_some() { " A row that was cancelled midway counts whole here." } else { "" }
            )),
        ],
    };
    card("", "Hottest keys, by the end", content)
}

fn servers(frame: &Frame) -> Option<Html> {
    let servers = &frame.step?.servers;
    let row = |name: String, (original, joined): (u64, u64)| Row::of([name, grouped(original), grouped(joined)]);
    let sum = Row { selected: true, ..row("Coordinator's sum".into(), (frame.counts.original, frame.counts.sum())) };
    let rows = [sum]
        .into_iter()
        .chain(servers.iter().zip(1..).map(|(&counts, server)| row(format!("Server {server}"), counts)));
    (!servers.is_empty()).then(|| {
        card(
            "wide",
            "Counters by server, at this step",
            vec![table("", "Servers", &["Where", "Original", "Joined"], rows.collect())],
        )
    })
}
