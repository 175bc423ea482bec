//! The plan as a row of operators, each with its counters at the cursor.

use cutoff_core::run::Kind;
use cutoff_core::scenario::PageName;
use yew::prelude::*;

use super::{has, mechanism, sentence};
use crate::format::{counted, grouped, plural};
use crate::pages::{distinct, join, over};
use crate::state::Run;
use crate::widgets::{Icon, icon};

pub struct Node {
    pub title: String,
    figure: String,
    detail: String,
    /// The stage that selecting it opens.
    opens: Option<PageName>,
    tone: &'static str,
}

pub fn nodes(run: &Run, cursor: usize) -> Vec<Node> {
    let outline = &run.outline;
    let past = || run.events.iter().take(cursor + 1).rev().map(|event| &event.kind);
    let summary = run.summary_at(cursor);
    let mut nodes = Vec::new();
    let mut add = |opens, title: &str, figure: String, detail: String, tone| {
        nodes.push(Node { title: title.into(), figure, detail, opens, tone });
    };

    if has(run, PageName::Statistics) {
        let is_planned = past().any(|kind| matches!(kind, Kind::Stats(cutoff_core::stats::Step::Planned)));
        let figure = match &outline.order {
            Some(order) if is_planned && order.is_reordered() => "reordered",
            Some(_) if is_planned => "as written",
            Some(_) => "not yet",
            None => "no joins",
        };
        add(Some(PageName::Statistics), "Statistics", figure.into(), "join order".into(), "accent");
    }
    let Some(query) = &run.scenario.query else { return nodes };

    let (read, driver) =
        (run.rows_read(cursor), outline.join.as_ref().map_or(&query.from.label().text, |join| &join.driver));
    let (detail, tone) = match summary.is_some() && read < outline.docs {
        true => (format!("of {} read, stopped", grouped(outline.docs)), "good"),
        false => (format!("of {} read", counted(outline.docs, "row")), "accent"),
    };
    add(
        None,
        &format!("Scan {driver}"),
        grouped(read),
        detail,
        if sentence::is_cancelled(run) { "accent" } else { tone },
    );

    let step = past().find_map(join::step);
    let counts = summary.and_then(|summary| Some(&summary.join.as_ref()?.counts)).or(step.map(|step| &step.counts));
    for (index, join) in outline.join.iter().flat_map(|outline| &outline.joins).enumerate() {
        let (built, out) = counts.map_or((0, 0), |counts| (counts.joins[index].built, counts.joins[index].out));
        let (detail, tone) = match step.is_some_and(|step| step.cancellation.is_some()) {
            true => ("out, cancelled".into(), "bad"),
            false => (format!("out, {} built", grouped(built)), "accent"),
        };
        add(Some(PageName::Join), &format!("Join {}", join.table), grouped(out), detail, tone);
    }

    if outline.over.is_some() {
        let step = past().find_map(over::counters).copied();
        let counters = summary.and_then(|summary| Some(summary.over.as_ref()?.counters)).or(step).unwrap_or_default();
        let detail = format!("out, {} waiting", grouped(counters.buffered));
        add(Some(PageName::Windows), "Window", grouped(counters.emitted), detail, "accent");
    }
    if outline.distinct.is_some() {
        let step = past().find_map(distinct::totals).copied();
        let totals = summary.and_then(|summary| Some(summary.distinct.as_ref()?.totals)).or(step).unwrap_or_default();
        let detail = format!("{}, {}", plural(totals.distinct, "value"), counted(totals.flushes.into(), "flush"));
        add(Some(PageName::Distinct), "Distinct", grouped(totals.distinct), detail, "accent");
    }
    let (rows, detail) = match summary {
        Some(summary) => (grouped(summary.row_count), plural(summary.row_count, "row")),
        None => ("…".into(), "at the end".into()),
    };
    add(Some(PageName::Query), "Result", rows, detail, "accent");
    nodes
}

pub fn view(run: &Run, cursor: usize, selected: PageName, select: &Callback<PageName>) -> Html {
    let acting = run.events.get(cursor).and_then(|event| mechanism(&event.kind));
    let node = |(index, Node { title, figure, detail, opens, tone })| {
        let class = classes!("operator", tone, (opens.is_some() && opens == acting).then_some("acting"));
        let parts = html! { <><span title={title.clone()}>{title}</span>{" "}<strong>{figure}</strong>{" "}<small>{detail}</small></> };
        html! {
            <li>
                {(index > 0).then(|| icon(Icon::Forward))}
                if let Some(name) = opens {
                    <button {class} aria-pressed={(name == selected).to_string()} onclick={select.reform(move |_| name)}>{parts}</button>
                } else {
                    <div {class}>{parts}</div>
                }
            </li>
        }
    };
    html! { <ol class="plan" aria-label="The plan">{nodes(run, cursor).into_iter().enumerate().map(node).collect::<Html>()}</ol> }
}
