//! The Query page: any query, with every operator's decisions on one timeline.

mod group;
mod limit;
pub mod operators;
mod passes;
mod plain;
pub mod runtime_filters;
mod scan;
mod sentence;
mod top;
mod tree;

use cutoff_core::decisions::DecisionId;
use cutoff_core::query::{Asks, SpanId};
use cutoff_core::run::{NodeId, Stage};
use cutoff_core::scenario::{Setting, settings};
use cutoff_lab::PageName;
use yew::prelude::*;

use super::{distinct, join, statistics, windows};
use crate::controls::{control, result_headings};
use crate::state::{Lab, Run, Selected};
use crate::tools::COMPARE_DESIGNS;
use crate::view::{Counter, Curve, Cx, Page, Reading, RuleView, Scene, View, has_control};
use crate::widgets::{Drawing, card, note, text_rows};

pub static PAGE: Page = Page {
    name: PageName::Query,
    origin: "Type your own SQL.",
    reading: Reading { essay: "query", manual: "sql", upstream: "" },
    pieces: None,
    controls,
    sentence: sentence::tell,
    stage,
    in_plan: None,
    parts,
    ruling,
    panels: |_| Html::default(),
    tools: &[passes::TOOL, COMPARE_DESIGNS],
    settings: &[&[&settings::LIMIT, &settings::SERVERS], settings::PASSES],
    sweep: |_| (&settings::LIMIT, None),
    counters: &[
        Counter::count("result rows", |run| Some(run.row_count)),
        Counter::count("rows read", |run| Some(run.scans.iter().map(|scan| scan.rows_read).sum())),
        Counter::count("segments skipped", |run| {
            Some(run.scans.iter().map(|scan| u64::from(scan.segments_skipped)).sum())
        }),
        Counter::count("docs scanned for DISTINCT", |run| Some(run.decisions.distinct.as_ref()?.totals.docs_scanned)),
        Counter::count("flushes", |run| Some(run.decisions.distinct.as_ref()?.totals.flushes.into())),
        Counter::count("original rows", |run| Some(run.decisions.join.as_ref()?.counts.original)),
        Counter::count("rows joined, all joins", |run| Some(run.decisions.join.as_ref()?.counts.sum())),
        Counter::count("timers fired", |run| Some(run.decisions.windows.as_ref()?.counters.timers_fired)),
        Counter::count("late rows dropped", |run| Some(run.decisions.windows.as_ref()?.stream.late)),
    ],
    curves: &[
        Curve { label: "distinct rows", read: |kind| Some(distinct::totals(kind)?.distinct) },
        Curve { label: "rows joined, all joins", read: |kind| Some(join::step(kind)?.counts.sum()) },
        Curve { label: "timers fired", read: |kind| Some(windows::counters(kind)?.timers_fired) },
    ],
    export_note: "No one system has all these mechanisms, so each block is for its own system.",
};

fn parts(lab: &Lab, run: &Run) -> Vec<SpanId> {
    if let Selected::Node(node) = lab.selected(run) { run.outline.nodes[node].parts.clone() } else { Vec::new() }
}

fn ruling(lab: &Lab, run: &Run) -> Option<&'static RuleView> {
    let of = |stage: &Stage| (page_of(stage)?.ruling)(lab, run);
    let own = if let Selected::Node(node) = lab.selected(run) { of(&run.outline.nodes[node].stage) } else { None };
    own.or_else(|| run.outline.nodes.iter().find_map(|node| of(&node.stage)))
}

/// The page of the decision that a node makes.
fn page_of(stage: &Stage) -> Option<&'static Page> {
    if let Stage::Of(decision) = *stage { Some(super::named(decision.into())) } else { None }
}

/// The tree by itself, for a compact figure.
pub fn plan_drawing(lab: &Lab, scene: Scene) -> Option<Drawing> {
    let Scene { run, cursor, width, .. } = scene;
    (!run.outline.nodes.is_empty()).then(|| tree::draw(None, run, cursor, lab.selected(run), width))
}

fn stage(view: &View) -> Html {
    let selected = view.cx.lab().selected(&view.run);
    let own = match selected {
        Selected::Statistics => (statistics::PAGE.stage)(view),
        Selected::Node(node) => stage_of(view, node),
    };
    let is_long = matches!(selected, Selected::Node(node) if view.run.outline.nodes[node].stage == Stage::Of(DecisionId::Distinct));
    let is_explained = view.run.scenario.query.as_ref().is_some_and(|query| query.asks == Some(Asks::Explain));
    if is_explained {
        return html! { <div class="planned explained">{tree::view(view, selected)}<div class="selected">{own}</div></div> };
    }
    html! { <div class={classes!("planned", is_long.then_some("long-stage"))}><div class="selected">{own}</div>{tree::view(view, selected)}</div> }
}

fn stage_of(view: &View, node: NodeId) -> Html {
    let outline = &view.run.outline;
    match &outline.nodes[node].stage {
        _ if node == 0 && view.cx.state.is_predicting() => {
            card("stage", "The first rows of the result", vec![note("They are shown once you have answered.")])
        }
        _ if node == 0 => {
            let rows = view.run.finished.as_ref().map_or(&[][..], |(_, rows)| &rows[..rows.len().min(10)]);
            card(
                "stage",
                "The first rows of the result",
                vec![text_rows("First rows", &result_headings(outline), rows)],
            )
        }
        stage if operators::is_drawn_by_decision(&view.cx.state, &view.run, node) => {
            page_of(stage).map(|page| (page.stage)(view)).unwrap_or_default()
        }
        _ => operators::stage(view, node),
    }
}

/// The main settings of the selected decision. Every other one can be SET in the SQL.
fn controls(cx: &Cx) -> Html {
    use settings::*;
    let lab = cx.lab();
    let stage = lab.shown().map_or(Some(&Stage::Plain), |run| match lab.selected(run) {
        Selected::Node(node) if operators::is_idle_guard(lab, run, node) => Some(&Stage::Plain),
        Selected::Node(node) => Some(&run.outline.nodes[node].stage),
        Selected::Statistics => None,
    });
    static OF_ANY_NODE: &[&Setting] = &[&LIMIT];
    let own: &[&'static Setting] = match stage {
        Some(stage) => {
            page_of(stage).and_then(|page| page.in_plan.as_ref()).map_or(OF_ANY_NODE, |in_plan| in_plan.settings)
        }
        None => &[&JOIN_REORDER],
    };
    let delay = (own.contains(&&DELAY) || lab.scenario.watermarks.is_some()).then(|| windows::watermark_buttons(cx));
    let has_limit = !own.contains(&&LIMIT) && LIMIT.get(&lab.scenario).is_some();
    own.iter()
        .chain(has_limit.then_some(&&LIMIT))
        .filter(|setting| has_control(setting, &lab.scenario))
        .map(|setting| control(cx, setting))
        .chain(delay)
        .collect()
}
