//! The Query page: any query, with every operator's decisions on one timeline.

mod group;
mod limit;
mod plain;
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
use crate::state::{Lab, Run};
use crate::tools::COMPARE_DESIGNS;
use crate::view::{Counter, Curve, Cx, Page, Reading, RuleView, View, has_control};
use crate::widgets::{card, note, text_rows};

pub static PAGE: Page = Page {
    name: PageName::Query,
    question: "What does your query decide?",
    origin: "Type your own SQL.",
    reading: Reading { essay: "", manual: "sql", upstream: "" },
    pieces: None,
    controls,
    sentence: sentence::tell,
    stage,
    in_plan: None,
    parts,
    ruling,
    panels: |_| Html::default(),
    tools: &[COMPARE_DESIGNS],
    settings: &[&[&settings::LIMIT, &settings::SERVERS]],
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
    export_note: "No one system has all four mechanisms, so each block is for its own system.",
};

/// What the stage shows.
#[derive(Clone, Copy, PartialEq)]
enum Selected {
    Node(NodeId),
    Statistics,
}

fn has_statistics(run: &Run) -> bool {
    run.outline.decisions.statistics.is_some() || !run.scenario.catalog.is_empty()
}

/// The user's choice if the run has it, or else the node whose decision matters most.
fn selected(lab: &Lab, run: &Run) -> Selected {
    let nodes = &run.outline.nodes;
    let first = |is_wanted: &dyn Fn(&Stage) -> bool| nodes.iter().position(|node| is_wanted(&node.stage));
    let of_decision = |name: PageName| match name.decision() {
        Some(decision) => first(&|stage| *stage == Stage::Of(decision)),
        None => Some(0),
    };
    let chosen = lab.selected_node().filter(|&node| node < nodes.len());
    if nodes.is_empty() || chosen.is_none() && lab.operator == Some(PageName::Statistics) && has_statistics(run) {
        return Selected::Statistics;
    }
    let skips = |stage: &Stage| matches!(stage, Stage::Scan(scan) if scan.bars.iter().any(|bar| bar.is_skipped));
    let node = chosen
        .or(lab.operator.and_then(of_decision))
        .or(sentence::blamed_join(run))
        // Every join has a guard, which seldom matters.
        .or(DecisionId::ALL.iter().filter(|&&own| own != DecisionId::Join).find_map(|&own| of_decision(own.into())))
        .or(first(&skips))
        .or(run.outline.spine(0).find(|&node| nodes[node].stage == Stage::Group))
        .or(first(&|stage| matches!(stage, Stage::Top(_))))
        .or(of_decision(PageName::Join))
        .or(first(&|stage| matches!(stage, Stage::Limit(_))))
        .or(first(&|stage| matches!(stage, Stage::Scan(_))));
    Selected::Node(node.unwrap_or(1))
}

fn parts(lab: &Lab, run: &Run) -> Vec<SpanId> {
    if let Selected::Node(node) = selected(lab, run) { run.outline.nodes[node].parts.clone() } else { Vec::new() }
}

fn ruling(lab: &Lab, run: &Run) -> Option<&'static RuleView> {
    let of = |stage: &Stage| (page_of(stage)?.ruling)(lab, run);
    let own = if let Selected::Node(node) = selected(lab, run) { of(&run.outline.nodes[node].stage) } else { None };
    own.or_else(|| run.outline.nodes.iter().find_map(|node| of(&node.stage)))
}

/// The page of the decision that a node makes.
fn page_of(stage: &Stage) -> Option<&'static Page> {
    if let Stage::Of(decision) = *stage { Some(super::named(decision.into())) } else { None }
}

/// The tree by itself, with one node selected.
pub(super) fn plan(view: &View, node: NodeId) -> Html {
    tree::view(view, Selected::Node(node))
}

fn stage(view: &View) -> Html {
    let selected = selected(view.cx.lab(), &view.run);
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
        Stage::Scan(_) => scan::stage(view, node),
        Stage::Group => group::stage(view, node),
        Stage::Top(_) => top::stage(view, node),
        Stage::Limit(_) => limit::stage(view, node),
        other => match page_of(other).and_then(|page| Some((page, page.in_plan.as_ref()?))) {
            Some((page, in_plan)) if (in_plan.suits)(&view.run) => (page.stage)(view),
            Some((_, in_plan)) => plain::stage(view, node, (in_plan.otherwise)(view)),
            None => plain::stage(view, node, Html::default()),
        },
    }
}

/// The main settings of the selected decision. Every other one can be SET in the SQL.
fn controls(cx: &Cx) -> Html {
    use settings::*;
    let lab = cx.lab();
    let stage = lab.shown().map_or(Some(&Stage::Plain), |run| match selected(lab, run) {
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
