//! DISTINCT's rules and designs.

use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::distinct::{Action, FLUSH, Mode, Progress, Tracked};
use cutoff_core::formula::{Number, Question};
use cutoff_core::run::Summary;

use super::counters::COSTS;
use super::frame::Frame;
use crate::format::{counted, grouped};
use crate::state::Run;
use crate::view::{Outcome, RuleView};

pub static RULING: RuleView = RuleView {
    decision: DecisionId::Distinct,
    values,
    wrong: "the result is short",
    broken,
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
    let (outline, distinct) = (run.outline.decisions.distinct.as_ref()?, summary.decisions.distinct.as_ref()?);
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

fn outcome(summary: &Summary) -> Outcome {
    let is_lucky = summary.decisions.distinct.as_ref().is_some_and(|distinct| distinct.leaves_below_limit > 0);
    let text = match summary.status {
        cutoff_core::Status::Complete if is_lucky => "full, by luck".into(),
        cutoff_core::Status::Complete => "full".into(),
        cutoff_core::Status::Short if summary.missing > 0 => format!("{} short", grouped(summary.missing)),
        cutoff_core::Status::Short => "wrong".into(),
        _ => "cancelled".into(),
    };
    Outcome { is_right: Some(summary.status == cutoff_core::Status::Complete), text }
}
