//! A picture for each operator: its first rows one by one, and its totals. The page, a compact figure and a still all draw it here.

mod rows;
mod sketch;
mod words;

use cutoff_core::decisions::DecisionId;
use cutoff_core::operators::followed::FOLLOWED;
use cutoff_core::run::{Kind, NodeId, Stage};
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
pub use words::tell;
use yew::prelude::*;

use super::{group, limit, page_of, plain, runtime_filters, scan, top};
use crate::state::{Lab, Piece, Run, State};
use crate::view::{STAGE, Scene, View};
use crate::widgets::{Drawing, button, figure, note, stage_card};

/// The name under which the page keeps which of an operator's two pictures is wanted.
const SHOWS_ROWS: &str = "single rows";

/// Whether the guard has been set, has a rule, or has marked a join.
pub fn guard_matters(run: &Run) -> bool {
    let is_set = settings::JOIN.iter().any(|setting| setting.get(&run.scenario) != setting.default);
    let has_rule = DecisionId::Join.questions().iter().any(|question| run.scenario.rules.contains_key(question.name));
    is_set || has_rule || run.blamed_join().is_some()
}

/// Whether a node is a join whose guard does not matter, and which no lesson has asked about.
pub fn is_idle_guard(lab: &Lab, run: &Run, node: NodeId) -> bool {
    let matters = guard_matters(run) || lab.operator == Some(PageName::Join);
    run.outline.nodes[node].stage == Stage::Of(DecisionId::Join) && !matters
}

/// Whether a decision's own page draws a node. A join is an operator first, unless a lesson is about its guard.
pub fn is_drawn_by_decision(state: &State, run: &Run, node: NodeId) -> bool {
    let stage = &run.outline.nodes[node].stage;
    let is_operator_first = *stage == Stage::Of(DecisionId::Join) && state.lab().operator != Some(PageName::Join);
    let in_plan = page_of(stage).and_then(|page| page.in_plan.as_ref());
    in_plan.is_some_and(|in_plan| (in_plan.suits)(run))
        && (!is_operator_first || state.focus().is_none() && run.blamed_join().is_some())
}

/// The rows that have reached a node by a step: those of its first input, or those that a scan has read.
fn rows_in(run: &Run, node: NodeId, cursor: usize) -> u64 {
    let own = &run.outline.nodes[node];
    match (own.kind.as_str(), own.inputs.first()) {
        ("scan", _) => scan::rows_read(run, node, cursor),
        ("union", _) => own.inputs.iter().map(|&input| run.returned(input, cursor)).sum(),
        ("group", Some(&first)) => runtime_filters::passed_on(run, first, cursor),
        (_, first) => run.returned(first.copied().unwrap_or(node), cursor),
    }
}

fn is_small(run: &Run, node: NodeId) -> bool {
    rows_in(run, node, run.last()) <= FOLLOWED as u64
}

/// What an operator has to show of all its rows, where single ones do not show that. `horizon` is the last step that axes may reach.
fn totals(run: &Run, cursor: usize, horizon: usize, node: NodeId, width: f64) -> Option<Drawing> {
    match &run.outline.nodes[node].stage {
        Stage::Scan(scan) if scan.zones.is_some() || !is_small(run, node) => {
            Some(scan::draw(run, cursor, node, scan, width))
        }
        Stage::Limit(_) => Some(limit::draw(run, cursor, node, width)),
        _ if let Some(sketches) = sketch::draw(run, cursor, node, width) => Some(sketches),
        Stage::Group if !is_small(run, node) => Some(group::draw(run, cursor, horizon, node, width)),
        Stage::Top(_) if !is_small(run, node) => Some(top::draw(run, cursor, horizon, node, width)),
        _ => None,
    }
}

/// A compact figure has room for one of the two. Its `state` alone asks for the totals.
pub fn draw(scene: Scene, node: NodeId) -> Drawing {
    let Scene { run, cursor, width, .. } = scene;
    let has_zones = matches!(&run.outline.nodes[node].stage, Stage::Scan(scan) if scan.zones.is_some());
    let wants_totals =
        has_zones || sketch::is_sketch(run, node) || !scene.shows(Piece::Input) && !scene.shows(Piece::Result);
    let totals = (scene.shows(Piece::State) && wants_totals).then(|| totals(run, cursor, run.last(), node, width));
    totals.flatten().unwrap_or_else(|| rows::draw(scene, node, run.last()))
}

/// Only the start, the end and single rows have a caption of their own. The page's sentence suits the other steps.
pub fn caption(run: &Run, cursor: usize, node: NodeId) -> Option<String> {
    match &run.events.get(cursor)?.kind {
        Kind::Start => Some(words::purpose(run, node).into()),
        Kind::End => Some(words::outcome(run, node, rows_in(run, node, cursor))),
        _ => None,
    }
}

pub fn stage(view: &View, node: NodeId) -> Html {
    let (run, cursor, horizon) = (view.run.clone(), view.cursor(), view.horizon());
    let own = &run.outline.nodes[node];
    let draw_rows = {
        let run = run.clone();
        move |width| rows::draw(Scene { run: &run, cursor, pieces: &STAGE, width }, node, horizon)
    };
    let (mut pictures, mut switch) = (vec![figure("Single rows", draw_rows)], None);
    let mut terms = words::terms(own, false);
    if totals(&run, cursor, horizon, node, 600.0).is_some() {
        let (label, drawn) = (words::totals_label(&own.stage), run.clone());
        let totals = figure(label, move |width| totals(&drawn, cursor, horizon, node, width).unwrap_or_default());
        let is_on_row =
            run.events.get(cursor).is_some_and(|event| event.node == node && matches!(event.kind, Kind::Row(_)));
        let wants_rows = view.cx.kept(SHOWS_ROWS).unwrap_or(is_small(&run, node) && own.kind != "scan");
        let other = if wants_rows { "Show the totals" } else { "Show single rows" };
        // The screen has room for one of the two, unless the totals are only a sketch's bounds.
        if sketch::is_sketch(&run, node) {
            pictures.insert(0, totals);
        } else if !is_on_row {
            switch = Some(button("link switch", other, view.cx.keeper(SHOWS_ROWS).reform(move |_| !wants_rows)));
            if !wants_rows {
                (pictures, terms) = (vec![totals], words::terms(own, true));
            }
        }
    }
    let in_plan = page_of(&own.stage).and_then(|page| page.in_plan.as_ref());
    pictures
        .extend(in_plan.filter(|_| !is_idle_guard(view.cx.lab(), &run, node)).map(|in_plan| (in_plan.otherwise)(view)));
    let heading = html! { <div class="heading">{plain::heading(&run, node)}{switch}</div> };
    let content = [heading, note(words::purpose(&run, node))].into_iter().chain(pictures);
    stage_card(content.collect(), terms)
}
