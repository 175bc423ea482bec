//! The guard's part in a run.

use core::cell::RefCell;

use super::settings::{JOIN, JOIN_ROWS_LIMIT, RATIO, UNIQUE_KEYS};
use super::{CANCEL, Coordinator, Counting, JoinReport, Outline, Settings, Summary, designs, search, watched};
use crate::decisions::{About, Decision, DecisionId, Kind, Rulebook, Work};
use crate::exec::NodeId;
use crate::operators::hash_join::{Keys, Pairing};
use crate::planner::{Plan, PlanOptions};
use crate::prelude::*;
use crate::run::{self, Operators, Run, Stage, Status};
use crate::scenario::{Scenario, Shape};

pub(crate) struct Guard;

impl Decision for Guard {
    const ABOUT: About = About {
        settings: JOIN,
        other_settings: &[],
        is_in: |scenario| scenario.profile.is_some() || scenario.query.as_ref().is_some_and(Shape::has_join),
        switch_off,
        upstream: None,
        audit: None,
        rulebook: Some(Rulebook {
            questions: &[&CANCEL],
            // A rule cannot test each join alone, so `perJoin` gets the sum.
            built_in: |scenario, _| match Settings::read(scenario).guard.counting {
                Counting::Largest => "ratio > 0 AND largest_join > GREATEST(ratio * original, min_rows)",
                _ => "ratio > 0 AND joined > GREATEST(ratio * original, min_rows)",
            },
            check: |_| Ok(()),
            why_unasked: |_, plan| watched::joins(&plan.root).is_empty().then_some("the query has no join"),
            variants: &[],
            designs: designs::stock,
            has_gone_wrong,
            goes_wrong_at: |kind| matches!(kind, Kind::Join(step) if step.cancellation.is_some()),
            work: Work {
                verb: "lets the joins make",
                noun: "row",
                of: |run| Some(run.decisions.join.as_ref()?.counts.sum()),
                objection: |_| None,
            },
            inputs: search::INPUTS,
        }),
    };

    type Shared = Rc<RefCell<Coordinator>>;
    type Outline = Outline;
    type Tally = Keys;
    type Summary = Summary;
    type Report = Option<JoinReport>;

    fn before_planning(run: &Run, options: &mut PlanOptions) -> Result<()> {
        options.keeps_groups = Settings::read(run.scenario()).guard.counting == Counting::PerJoin;
        Ok(())
    }

    fn begin(run: &mut Run, plan: &Plan) -> Result<(Self::Shared, Option<Outline>)> {
        let settings = Settings::read(run.scenario());
        let outline = watched::outline(&plan.root, settings.clone());
        let servers = plan.root.driver().map_or(1, |(scan, _)| scan.servers);
        let coordinator = Coordinator::new(settings, &run.formulas, watched::watched(&plan.root), servers);
        let coordinator = Rc::new(RefCell::new(coordinator));
        for join in outline.iter().flat_map(|outline| &outline.joins) {
            run.outline.nodes[join.node].stage = Stage::Of(DecisionId::Join);
            run.cx.monitor = Some(coordinator.clone());
        }
        Ok((coordinator, outline))
    }

    fn end(run: &mut Run, operators: &Operators, tallies: Vec<(NodeId, Keys)>) -> Result<Option<Summary>> {
        let Some(outline) = &mut run.outline.decisions.join else { return Ok(None) };
        let mut coordinator = operators.shared.join.borrow_mut();
        coordinator.finish(&mut run.cx.trace);
        if let ([(join, spec)], true) = (watched::joins(&operators.plan.root).as_slice(), run.options.trace) {
            let sides = operators.tiny_input(&join.inputs[0]).zip(operators.tiny_input(&join.inputs[1]));
            outline.pairing = sides.and_then(|(probe, build)| Pairing::of(spec, &probe, &build));
        }
        Ok(Some(coordinator.summary(tallies.into_iter().map(|(_, keys)| keys).collect())))
    }

    fn report(run: &Run) -> Self::Report {
        JoinReport::of(run)
    }
}

/// Removes all that could cancel a scenario's query.
pub(super) fn switch_off(scenario: &mut Scenario) {
    scenario.rules.remove(CANCEL.name);
    for setting in [&RATIO, &JOIN_ROWS_LIMIT, &UNIQUE_KEYS] {
        setting.set(scenario, Some(0));
    }
}

/// A profile does not say whether its lookups were clean, and has no scans.
fn has_gone_wrong(run: &run::Summary) -> bool {
    let is_clean = |join: &Summary| join.counts.max_fan_out <= 1 && !run.scans.is_empty();
    run.status == Status::Aborted && run.decisions.join.as_ref().is_some_and(is_clean)
}
