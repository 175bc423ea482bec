//! Trimming's part in a run.

use super::settings::{GROUP_FLUSH_THRESHOLD, GROUP_TRIMMING, GROUPS, SERVER_TRIM_SIZE, TRIM_OPTIONS};
use super::spec::groups_one_table;
use super::{Act, GroupReport, KEEP, Mode, Outline, Spec, Summary, TrimOptions, designs, search};
use crate::decisions::{About, Decision, DecisionId, Kind, Rulebook, Upstream, Work};
use crate::exec::NodeId;
use crate::planner::{Plan, PlanOptions};
use crate::prelude::*;
use crate::run::{Operators, Run, Status};
use crate::scenario::{Scenario, settings};
use crate::text::joined;

const NOT_TRIMMED: &str = "Nothing was trimmed or flushed. That is done only for a query that groups one table, with no \
    join, subquery, window, DISTINCT or grouping set.";

pub(crate) struct Trimming;

impl Decision for Trimming {
    const ABOUT: About = About {
        settings: GROUPS,
        other_settings: &[],
        is_in,
        switch_off: |scenario| {
            scenario.rules.remove(KEEP.name);
            GROUP_TRIMMING.set(scenario, None);
        },
        upstream: Some(upstream),
        // Its operator keeps the true groups itself, since it must know where each was cut.
        audit: None,
        rulebook: Some(Rulebook {
            questions: &[&KEEP],
            built_in: |scenario, _| match () {
                _ if settings::SERVERS.value(scenario) == 1 && !keeps_having(scenario) => "rank <= target",
                _ if SERVER_TRIM_SIZE.value(scenario) <= 0 => "TRUE",
                _ => "rank <= GREATEST(5 * target, min_trim_size)",
            },
            check: |_| Ok(()),
            why_unasked,
            variants: &[],
            designs: designs::stock,
            has_gone_wrong: |run| run.status == Status::Wrong,
            goes_wrong_at: |kind| matches!(kind, Kind::Groups(step) if matches!(step.act, Act::Answered { .. })),
            work: Work {
                verb: "sends",
                noun: "group",
                of: |run| Some(run.decisions.groups.as_ref()?.totals.sent),
                objection: |_| None,
            },
            inputs: search::INPUTS,
        }),
    };

    type Shared = Option<Rc<Spec>>;
    type Outline = Outline;
    type Tally = Summary;
    type Summary = Summary;
    type Report = Option<GroupReport>;

    fn before_planning(run: &Run, options: &mut PlanOptions) -> Result<()> {
        if keeps_having(run.scenario()) {
            options.passes_off = settings::PASSES.iter().map(|pass| pass.name).collect();
        }
        Ok(())
    }

    fn begin(run: &mut Run, plan: &Plan) -> Result<(Self::Shared, Option<Outline>)> {
        let (mode, spec) = (Mode::of(run.scenario()), spec_of(run.scenario(), plan));
        run.outline.notes.extend(idle_options(run.scenario(), mode));
        let Some(mut spec) = spec else {
            run.outline.notes.extend(mode.map(|_| NOT_TRIMMED.into()));
            return Ok((None, None));
        };
        if mode == Some(Mode::Rounds) {
            spec.check_rounds()?;
        }
        spec.formula = run.formulas.answering(&KEEP);
        run.draw_first(DecisionId::Groups, [spec.node].into_iter());
        let outline = spec.outline.clone();
        Ok((Some(Rc::new(spec)), Some(outline)))
    }

    fn end(run: &mut Run, _: &Operators, tallies: Vec<(NodeId, Summary)>) -> Result<Option<Summary>> {
        let summary = tallies.into_iter().next().map(|(_, only)| only);
        if summary.as_ref().is_some_and(|summary| summary.wrong_rows > 0) {
            run.summary.status = Status::Wrong;
        }
        Ok(summary)
    }

    fn report(run: &Run) -> Self::Report {
        run.summary().decisions.groups.as_ref().map(Into::into)
    }
}

fn is_in(scenario: &Scenario) -> bool {
    Mode::of(scenario).is_some() && scenario.query.as_ref().is_some_and(groups_one_table)
}

/// Only the single-stage engine trims, only the multi-stage one flushes, and neither has three rounds.
fn upstream(scenario: &Scenario) -> Upstream {
    match Mode::of(scenario) {
        Some(Mode::Pinot) => Upstream {
            is_single_stage: true,
            needless: vec![&GROUP_TRIMMING, &GROUP_FLUSH_THRESHOLD],
            ..Upstream::default()
        },
        Some(Mode::Flushing { .. }) => {
            let at_default = TRIM_OPTIONS.iter().copied().filter(|setting| setting.get(scenario) == setting.default);
            Upstream { needless: at_default.chain([&GROUP_TRIMMING]).collect(), ..Upstream::default() }
        }
        _ => Upstream { is_impossible: true, ..Upstream::default() },
    }
}

/// Whether a HAVING must stay where it is written. Only the broker applies it, even if it reads nothing but keys.
fn keeps_having(scenario: &Scenario) -> bool {
    is_in(scenario) && scenario.query.as_ref().is_some_and(|query| query.having.is_some())
}

fn spec_of(scenario: &Scenario, plan: &Plan) -> Option<Spec> {
    Spec::new(scenario.query.as_ref()?, plan, Mode::of(scenario)?, TrimOptions::read(scenario))
}

/// Says which of Pinot's options were given in vain.
fn idle_options(scenario: &Scenario, mode: Option<Mode>) -> Option<String> {
    let given = TRIM_OPTIONS.iter().filter(|setting| setting.is_given(scenario));
    let names = joined(given.map(|setting| setting.name), ", ");
    let note = format!("These options of Pinot's change nothing here unless groupTrimming is pinot: {names}.");
    (!names.is_empty() && !mode.is_some_and(Mode::trims_segments)).then_some(note)
}

fn why_unasked(scenario: &Scenario, plan: &Plan) -> Option<&'static str> {
    match spec_of(scenario, plan) {
        None => Some("the query does not group one table"),
        Some(_) if GROUP_FLUSH_THRESHOLD.number(scenario) > 0 => Some("a server that flushes sends every group"),
        Some(spec) => (!spec.outline.rule.has_last_cut())
            .then_some("a server has no last cut. That takes a LIMIT, and an ORDER BY that is not just the keys"),
    }
}
