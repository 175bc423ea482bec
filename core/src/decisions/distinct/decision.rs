//! The early exit's part in a run.

use super::settings::{CHECK, DESCRIBED, DISTINCT, ESTIMATOR, EXIT_RULE, FLUSH_THRESHOLD, RISK, TRACKER_SCOPE};
use super::{Config, Delivery, DistinctReport, EXIT, End, FLUSH, Mode, NewEstimator, Outline, Settings, Spec, Summary};
use super::{cells_of, described, designs, search};
use crate::decisions::{About, Audit, Decision, DecisionId, Kind, Rulebook, Work};
use crate::exec::NodeId;
use crate::formula::{Formulas, Question};
use crate::planner::{self, Node, Plan};
use crate::prelude::*;
use crate::run::{self, Operators, Run, Status};
use crate::scenario::{Scenario, Shape};

pub(crate) struct EarlyExit;

pub(crate) struct Shared {
    pub settings: Settings,
    pub estimator: Option<NewEstimator>,
    pub formulas: Formulas,
}

impl Decision for EarlyExit {
    const ABOUT: About = About {
        settings: DISTINCT,
        other_settings: &[DESCRIBED, RISK],
        is_in: |scenario| scenario.query.as_ref().is_some_and(Shape::has_distinct),
        switch_off: |scenario| FLUSH_THRESHOLD.set(scenario, Some(0)),
        upstream: None,
        audit: Some(Audit { is_doubtful: |run| deliveries(run).iter().any(|own| own.may_be_short), judge }),
        rulebook: Some(Rulebook {
            questions: &[&EXIT, &FLUSH],
            built_in,
            check: |scenario| Settings::read(scenario).check(),
            why_unasked,
            variants: &[&EXIT_RULE, &CHECK, &TRACKER_SCOPE, &ESTIMATOR],
            designs: designs::stock,
            has_gone_wrong: |run| run.status == Status::Short,
            goes_wrong_at: |kind| matches!(kind, Kind::Distinct(step) if step.leaf.end == Some(End::Exit)),
            work: Work {
                verb: "scans",
                noun: "doc",
                of: |run| Some(run.decisions.distinct.as_ref()?.totals.docs_scanned),
                objection: |run| {
                    let blocks = run.decisions.distinct.as_ref()?.mode == Mode::Blocking;
                    blocks.then_some("On your data the DISTINCT does not stream, so there is no work to compare.")
                },
            },
            inputs: search::INPUTS,
        }),
    };

    type Shared = Shared;
    type Outline = Outline;
    type Tally = Summary;
    type Summary = Summary;
    type Report = Option<DistinctReport>;

    fn begin(run: &mut Run, plan: &Plan) -> Result<(Shared, Option<Outline>)> {
        let settings = Settings::read(run.scenario());
        run.outline.notes.extend(described::notes(run));
        let distincts = distincts_of(plan);
        run.draw_first(DecisionId::Distinct, distincts.iter().map(|(node, _)| node.id));
        let outline = distincts.first().map(|(node, spec)| {
            // Above any other source, the size of the input is not known until the run has ended.
            let scan = if let planner::Kind::Scan(scan) = &node.inputs[0].source().kind { Some(scan) } else { None };
            Outline {
                config: Config::new(&settings, spec.clauses),
                servers: node.inputs[0].servers as u32,
                segments: scan.map_or(0, |scan| scan.table.segments() as u32),
                docs: scan.map_or(0, |scan| scan.table.docs()),
                skipped: scan.map(|scan| scan.skipped_segments()).unwrap_or_default(),
                values: None,
                growth: scan
                    .filter(|_| run.options.trace)
                    .map(|scan| described::growth(&scan.table))
                    .unwrap_or_default(),
            }
        });
        Ok((Shared { settings, estimator: run.options.estimator, formulas: run.formulas.clone() }, outline))
    }

    fn end(run: &mut Run, operators: &Operators, tallies: Vec<(NodeId, Summary)>) -> Result<Option<Summary>> {
        let Some(&(outermost, spec)) = distincts_of(&operators.plan).first() else { return Ok(None) };
        let delivery = |(node, own): &(NodeId, Summary)| {
            let limit = own.limit.unwrap_or(u64::MAX);
            let values = own.totals.distinct.min(limit);
            let is_nested = !run.outline.nodes[1..*node].iter().all(|above| above.kind == "limit");
            Delivery { values, is_nested, may_be_short: own.leaves_below_limit > 0 && values < limit }
        };
        let deliveries = tallies.iter().map(delivery).collect();
        // A cancelled run may have ended before its outermost DISTINCT began.
        let own = tallies.into_iter().find(|(node, _)| *node == outermost.id).map(|(_, own)| own);
        let tiny = run.options.trace.then(|| operators.tiny_input(&outermost.inputs[0])).flatten();
        let (range, estimator) = (described::range(run)?, run.options.estimator);
        if let Some(outline) = &mut run.outline.decisions.distinct {
            let cells = |segment| cells_of(segment, spec, &outline.config, estimator);
            outline.values = tiny.as_ref().map(|segments| segments.iter().map(cells).collect());
            own.iter().for_each(|own| (outline.segments, outline.docs) = (own.total_segments, own.total_docs));
        }
        run.summary.has_stopped_early |= own.as_ref().is_some_and(Summary::has_stopped_early);
        Ok(own.map(|own| Summary { range, deliveries, ..own }))
    }

    fn report(run: &Run) -> Self::Report {
        run.summary().decisions.distinct.as_ref().map(Into::into)
    }
}

/// From the outermost.
fn distincts_of(plan: &Plan) -> Vec<(&Node, &Spec)> {
    let nodes = plan.root.all().into_iter();
    nodes
        .filter_map(|node| if let planner::Kind::Distinct(spec) = &node.kind { Some((node, spec)) } else { None })
        .collect()
}

fn deliveries(run: &run::Summary) -> &[Delivery] {
    run.decisions.distinct.as_ref().map_or(&[], |own| &own.deliveries)
}

fn judge(own: &mut run::Summary, exact: &run::Summary) {
    own.missing = exact.row_count.saturating_sub(own.row_count);
    // A DISTINCT in a subquery can make the answer wrong without making it shorter.
    let mut pairs = deliveries(own).iter().zip(deliveries(exact));
    if own.missing > 0 || pairs.any(|(own, exact)| own.is_nested && own.values < exact.values) {
        own.status = Status::Short;
    }
}

impl Config {
    /// How the DISTINCT of a scenario's outermost SELECT would run, if that has one.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let query = scenario.query.as_ref().filter(|query| query.deduplicates())?;
        let clauses =
            super::Clauses { limit: query.limit, offset: query.offset, is_ordered: !query.order_by.is_empty() };
        Some(Self::new(&Settings::read(scenario), clauses))
    }
}

fn built_in(scenario: &Scenario, question: &Question) -> &'static str {
    let without_rules = Scenario { query: scenario.query.clone(), ..scenario.settings_alone() };
    match Config::of(&without_rules).map(|config| config.mode) {
        _ if *question == FLUSH => "accumulated >= threshold",
        Some(Mode::Estimated) => "lower_bound >= target",
        Some(Mode::RowCounter) => "rows_emitted >= target",
        Some(Mode::FullScan) => "FALSE",
        _ => "tracked >= target",
    }
}

fn why_unasked(scenario: &Scenario, plan: &Plan) -> Option<&'static str> {
    let (settings, distincts) = (Settings::read(scenario), distincts_of(plan));
    if distincts.is_empty() {
        return Some("the query has no DISTINCT");
    }
    let all_block = distincts.iter().all(|(_, spec)| Config::new(&settings, spec.clauses).mode == Mode::Blocking);
    all_block.then_some(
        "the DISTINCT does not stream. That takes no ORDER BY, and a flush threshold above 0 and below LIMIT",
    )
}
