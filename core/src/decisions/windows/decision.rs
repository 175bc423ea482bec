//! The timers' part in a run.

use super::settings::{DESCRIBED_STREAM, OVER};
use super::{Config, Outline, OverReport, Settings, Spec, Summary, TIMER, Version, designs, search};
use crate::decisions::{About, Decision, DecisionId, Kind, Rulebook, Work};
use crate::exec::NodeId;
use crate::planner::{self, Plan};
use crate::prelude::*;
use crate::run::{Operators, Run};
use crate::scenario::Shape;

const CANNOT_STREAM: &str = "The query has a window that cannot stream, so it takes no watermarks. A window streams if it \
    is the only one of its SELECT, has only MIN, MAX, SUM, COUNT and AVG, and runs from the start to the \
    current row in the order of one time or integer.";

pub(crate) struct Timers;

impl Decision for Timers {
    const ABOUT: About = About {
        settings: OVER,
        other_settings: &[DESCRIBED_STREAM],
        is_in: |scenario| scenario.query.as_ref().is_some_and(Shape::has_window),
        // A late row is dropped by the stream's own meaning, which is no shortcut.
        switch_off: |_| {},
        upstream: None,
        audit: None,
        rulebook: Some(Rulebook {
            questions: &[&TIMER],
            built_in: |scenario, _| match Version::of(scenario) {
                Version::One => "CASE WHEN watermark < 0 THEN 0 ELSE watermark + 1 END",
                _ => "rowtime",
            },
            check: |_| Ok(()),
            why_unasked: |_, plan| windows_of(plan).is_empty().then_some("the query has no window that streams"),
            variants: &[],
            designs: designs::stock,
            has_gone_wrong: |run| run.decisions.windows.as_ref().is_some_and(|own| own.counters.held_back > 0),
            goes_wrong_at: |kind| matches!(kind, Kind::Windows(step) if step.overdue.is_some()),
            work: Work {
                verb: "fires",
                noun: "timer",
                of: |run| Some(run.decisions.windows.as_ref()?.counters.timers_fired),
                objection: |_| None,
            },
            inputs: search::INPUTS,
        }),
    };

    type Shared = Config;
    type Outline = Outline;
    type Tally = Summary;
    type Summary = Summary;
    type Report = Option<OverReport>;

    fn begin(run: &mut Run, plan: &Plan) -> Result<(Config, Option<Outline>)> {
        if plan.has_sorted_window && run.scenario().watermarks.is_some() {
            return Err(Error::new(ErrorKind::Unsupported, "watermarks", CANNOT_STREAM));
        }
        let config = Config {
            settings: Settings::read(run.scenario()),
            formula: run.formulas.answering(&TIMER),
            races: run.options.viewing.race,
            followed: run.options.viewing.key,
        };
        let windows = windows_of(plan);
        run.draw_first(DecisionId::Windows, windows.iter().map(|(node, _)| *node));
        let outline = windows.first().map(|(_, spec)| config.outline(spec));
        Ok((config, outline))
    }

    fn end(_: &mut Run, _: &Operators, tallies: Vec<(NodeId, Summary)>) -> Result<Option<Summary>> {
        Ok(tallies.into_iter().next().map(|(_, outermost)| outermost))
    }

    fn report(run: &Run) -> Self::Report {
        run.summary().decisions.windows.as_ref().map(Into::into)
    }
}

/// Those that stream, from the outermost.
fn windows_of(plan: &Plan) -> Vec<(NodeId, &Spec)> {
    let nodes = plan.root.all().into_iter();
    nodes
        .filter_map(|node| if let planner::Kind::Window(spec) = &node.kind { Some((node.id, &**spec)) } else { None })
        .collect()
}
