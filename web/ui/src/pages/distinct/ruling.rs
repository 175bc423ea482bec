//! DISTINCT's rules and designs.

use cutoff_core::Scenario;
use cutoff_core::challenge::Mechanism;
use cutoff_core::distinct::{Action, FLUSH, Family, Mode, Progress, Tracked, nominal_entries};
use cutoff_core::formula::{Number, Question};
use cutoff_core::run::Summary;
use cutoff_core::scenario::settings::{
    CHECK, ESTIMATOR, EXIT_RULE, FLUSH_THRESHOLD, LIMIT, STD_DEV, TRACKED_BOUND, TRACKER_SCOPE,
};
use cutoff_core::scenario::{Design, Setting};

use super::counters::COSTS;
use super::frame::Frame;
use crate::format::{counted, grouped};
use crate::state::Run;
use crate::view::{Outcome, Ruling, design};

pub static RULING: Ruling = Ruling {
    mechanism: Mechanism::Distinct,
    values,
    wrong: "the result is short",
    broken,
    designs,
    outcome,
    costs: COSTS,
    costs_note: "Bytes are modelled, for one server. An exact tracker costs 16 bytes a value, so it saves memory on text and \
        tuples, and none on one LONG column.",
};

fn values(question: &Question, run: &Run, cursor: usize) -> Vec<Number> {
    let Some(frame) = Frame::at(run, cursor) else { return Vec::new() };
    let server = frame.acting();
    let progress = frame.history(server).next().map_or_else(|| progress_at_start(&frame), |step| step.progress);
    match *question == FLUSH {
        true => frame.config.flush_values(frame.leaves[server].accumulated, &progress).into(),
        false => frame.config.exit_values(&tracked(&frame, server), &progress).into(),
    }
}

fn progress_at_start(frame: &Frame) -> Progress {
    let mut progress = Progress::default();
    progress.servers = frame.outline.servers.into();
    progress.segments_total = if frame.config.shares_tracker { frame.outline.segments } else { frame.dealt(0) }.into();
    progress
}

/// What the tracker had last counted. Where it is fed only flushes, the page knows the exact count without it.
fn tracked(frame: &Frame, server: usize) -> Tracked {
    let config = frame.config;
    let fed = frame.last_fed(server).and_then(|step| step.fed).unwrap_or_default();
    if config.checks_each_segment || config.mode == Mode::Custom && fed.exact.is_some() {
        return fed;
    }
    let fresh = frame.last_fed(server).map_or(Some(0), |step| match &step.action {
        Action::Flush(flush) if !config.shares_tracker => Some(flush.fresh),
        _ => None,
    });
    let exact = if config.shares_tracker { frame.totals.distinct } else { frame.leaves[server].distinct };
    Tracked { exact: Some(exact), new_values: fresh, ..fed }
}

fn broken(run: &Run) -> Option<String> {
    let summary = run.summary().filter(|summary| summary.missing > 0)?;
    let (outline, distinct) = (run.outline.distinct.as_ref()?, summary.distinct.as_ref()?);
    let servers = if outline.servers > 1 { format!(" on {} servers", outline.servers) } else { String::new() };
    Some(format!(
        "With LIMIT {} and threshold {}{servers}, the scan stops after {} of {} and returns {} where {} were due.",
        grouped(outline.config.limit?),
        grouped(outline.config.threshold),
        grouped(distinct.totals.segments_merged.into()),
        counted(distinct.total_segments.into(), "segment"),
        counted(summary.row_count, "row"),
        grouped(summary.row_count + summary.missing)
    ))
}

fn designs(scenario: &Scenario) -> Vec<Design> {
    let limit = LIMIT.get(scenario);
    let eighth = limit.map_or(1_000, |limit| (limit / 8).clamp(1, 1 << 20));
    // A scenario that never flushes has no threshold for the designs that do.
    let threshold = (FLUSH_THRESHOLD.value(scenario) == 0).then_some((&FLUSH_THRESHOLD, Some(eighth)));
    let variant = |name: &str, changes: &[(&'static Setting, Option<i64>)]| {
        let as_pinot = [&EXIT_RULE, &CHECK, &TRACKER_SCOPE, &ESTIMATOR].map(|setting| (setting, None));
        let settings = Vec::from_iter(as_pinot.into_iter().chain(threshold).chain(changes.iter().copied()));
        design(name, Mechanism::Distinct, &settings)
    };
    let choice = |setting: &'static Setting, name: &str| (setting, setting.parse(name).ok());
    let mut designs = vec![
        variant("Pinot's tracker", &[]),
        variant("Blocking", &[(&FLUSH_THRESHOLD, Some(0))]),
        variant("Flush only", &[choice(&EXIT_RULE, "none")]),
        variant("Row counter", &[choice(&EXIT_RULE, "rowCounter")]),
        variant("Test after each segment", &[choice(&CHECK, "segment")]),
        variant("One tracker for all servers", &[choice(&TRACKER_SCOPE, "shared")]),
    ];
    let hll = (&ESTIMATOR, Some(Family::Hll as i64));
    let entries = i64::from(nominal_entries(eighth as u64));
    if STD_DEV.value(scenario) > 0 && limit > Some(TRACKED_BOUND.value(scenario)) {
        designs.push(variant("HLL in place of theta", &[hll]));
    } else if limit > Some(entries) {
        let sketched = [(&TRACKED_BOUND, Some(entries)), (&STD_DEV, Some(2))];
        designs.push(variant("HLL sketch", &[sketched[0], sketched[1], hll]));
    }
    designs
}

fn outcome(summary: &Summary) -> Outcome {
    let is_lucky = summary.distinct.as_ref().is_some_and(|distinct| distinct.leaves_below_limit > 0);
    let text = match summary.status {
        cutoff_core::Status::Complete if is_lucky => "full, by luck".into(),
        cutoff_core::Status::Complete => "full".into(),
        cutoff_core::Status::Short if summary.missing > 0 => format!("{} short", grouped(summary.missing)),
        cutoff_core::Status::Short => "wrong".into(),
        _ => "cancelled".into(),
    };
    Outcome { is_right: Some(summary.status == cutoff_core::Status::Complete), text }
}
