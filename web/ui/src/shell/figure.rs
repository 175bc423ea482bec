//! The drawing and the caption of a compact figure, which the live one and its still share.

use cutoff_core::decisions::DecisionId;
use cutoff_core::run::{NodeId, Stage};
use cutoff_core::text::{excerpt, joined};
use cutoff_lab::PageName;

use crate::pages::{self, query::operators};
use crate::state::{PIECES, Piece, Run, Selected, State};
use crate::tools::designs;
use crate::view::batch::{Answers, Jobs};
use crate::view::{Page, RuleView, STAGE, Scene};
use crate::widgets::Drawing;

pub fn ruling(state: &State, run: &Run) -> Option<&'static RuleView> {
    (pages::face(state, &run.scenario).ruling)(state.lab(), run)
}

/// The further runs that the figure draws.
pub fn jobs(state: &State) -> Jobs {
    let run = state.lab().good.as_ref().filter(|_| state.pieces().contains(&Piece::Designs));
    run.and_then(|run| Some(designs::jobs(&run.scenario, ruling(state, run)?))).unwrap_or_default()
}

/// Whether anything in the figure changes from step to step.
pub fn has_steps(state: &State) -> bool {
    state.pieces().iter().any(|piece| !matches!(piece, Piece::Rule | Piece::Designs))
}

/// The page of the decision that is drawn. Of several in one query, that is the first of these.
pub fn page_of(state: &State, run: &Run) -> Option<&'static Page> {
    let outline = &run.outline;
    if let Some(name) = state.focus() {
        let Stage::Of(decision) = outline.nodes[run.node_named(name)?].stage else { return None };
        return Some(pages::named(decision.into()));
    }
    // Statistics are drawn from a catalog, whether or not the planner has used them.
    let is_used = |decision: &&DecisionId| match decision {
        DecisionId::Statistics => !run.scenario.catalog.is_empty(),
        _ => outline.decisions.has(**decision) && run.scenario.profile.is_none(),
    };
    let used = DecisionId::ALL.iter().filter(is_used).map(|&decision| pages::named(decision.into()));
    [pages::face(state, &run.scenario)].into_iter().chain(used).find(|page| page.pieces.is_some())
}

/// The node on the Query page's stage, if it is drawn as an operator and not by a decision's page.
pub fn selected_operator(state: &State, run: &Run) -> Option<NodeId> {
    let is_query_page = pages::face(state, &run.scenario).name == PageName::Query;
    let Selected::Node(node) = state.lab().selected(run) else { return None };
    Some(node).filter(|&node| is_query_page && !operators::is_drawn_by_decision(state, run, node))
}

/// The operator that the figure draws: the one that it names or, if the query has no decision, the selected one.
fn operator_of(state: &State, run: &Run) -> Option<NodeId> {
    selected_operator(state, run).filter(|_| state.focus().is_some() || page_of(state, run).is_none())
}

/// The parts from top to bottom, or else why one of them cannot be drawn. `answers` are those to [`jobs`].
pub fn draw(state: &State, answers: &Answers, width: f64) -> Result<Drawing, String> {
    let mut drawing = Drawing::default();
    let Some(run) = state.lab().shown() else { return Ok(drawing) };
    let scene = Scene { run, cursor: state.lab().cursor, pieces: state.pieces(), width };
    if let Some(name) = state.focus().filter(|name| run.finished.is_some() && run.node_named(name).is_none()) {
        let nodes = run.outline.nodes.iter().enumerate().map(|(id, node)| format!("{id} {}", node.kind));
        return Err(format!(
            "The plan has no node \"{}\". Its nodes are {}.",
            excerpt(name),
            joined(nodes.take(20), ", ")
        ));
    }
    let (page, operator) = (page_of(state, run), operator_of(state, run));
    let pieces = page.and_then(|page| page.pieces);
    let first_of_stage = STAGE.into_iter().find(|&piece| scene.shows(piece));
    for (name, piece) in PIECES.into_iter().filter(|&(_, piece)| scene.shows(piece)) {
        let own = match piece {
            Piece::Sent if page.is_none_or(|page| page.name != PageName::Distinct) => None,
            Piece::Plan => pages::query::plan_drawing(state.lab(), scene),
            _ if Some(piece) == first_of_stage
                && let Some(node) = operator =>
            {
                Some(operators::draw(scene, node))
            }
            Piece::Sketch => pieces.and_then(|pieces| (pieces.sketch)(scene)),
            Piece::Chart => pieces.and_then(|pieces| (pieces.chart)(scene)),
            Piece::Rule => ruling(state, run).map(|_| Drawing::default()),
            Piece::Designs => ruling(state, run).map(|ruling| designs::draw(&run.scenario, ruling, answers, width)),
            _ if Some(piece) == first_of_stage => {
                pieces.and_then(|it| (it.values)(scene).or_else(|| (it.totals)(scene)))
            }
            _ => continue,
        };
        let own = own.ok_or_else(|| format!("This scenario has nothing to draw for the part \"{name}\"."))?;
        if own.height > 0.0 {
            drawing.stack(own);
        }
    }
    Ok(drawing)
}

pub fn caption(state: &State) -> String {
    let (Some(run), cursor) = (state.lab().shown(), state.lab().cursor) else { return String::new() };
    if let Some(node) = operator_of(state, run) {
        return operators::caption(run, cursor, node).unwrap_or_else(|| pages::sentence(state, cursor).lead);
    }
    let of_values = page_of(state, run).and_then(|page| (page.pieces?.caption)(run, cursor));
    of_values.unwrap_or_else(|| pages::sentence(state, cursor).lead)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::topics::TOPICS;
    use crate::testing::{answered, opened};

    #[test]
    fn every_sample_has_a_figure_whose_height_stands_still() {
        for topic in TOPICS.iter().filter(|topic| ![PageName::Query, PageName::Profile].contains(&topic.name)) {
            for sample in topic.samples.iter().filter(|sample| sample.name != "ten-billion") {
                let mut state = opened(topic.title, sample.title);
                state.embed(cutoff_core::json::parse(r#"{"parts": "input state result chart"}"#, "").unwrap()).unwrap();
                let last = state.lab().last();
                for width in [300.0, 660.0] {
                    let height_at = |cursor| {
                        state.apply(crate::state::Action::Seek(cursor));
                        assert!(!caption(&state).is_empty(), "{}", sample.title);
                        draw(&state, &answered(Vec::new()), width).unwrap().height
                    };
                    let heights = [0, 1, last / 2, last].map(height_at);
                    assert!(heights.iter().all(|&height| height == heights[0]), "{}: {heights:?}", sample.title);
                }
            }
        }
    }
}
