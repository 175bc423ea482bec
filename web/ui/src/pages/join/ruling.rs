//! The guard's rule and designs.

use cutoff_core::Status;
use cutoff_core::decisions::DecisionId;
use cutoff_core::run::Summary;

use super::frame::Frame;
use super::of;
use crate::format::{counted, grouped};
use crate::state::Run;
use crate::view::{Counter, Outcome, RuleView};

pub static RULING: RuleView = RuleView {
    decision: DecisionId::Join,
    values: |_, run, cursor| {
        Frame::at(run, cursor)
            .map_or(Vec::new(), |frame| frame.outline.settings.guard.rule_values(&frame.counts).into())
    },
    wrong: "a join of clean lookups is cancelled",
    broken,
    outcome,
    costs: &[
        Counter::count("rows joined", |run| Some(of(run)?.counts.sum())),
        Counter::count("rows scanned", |run| Some(of(run)?.counts.original)),
        Counter::count("rows out of the last join", |run| Some(of(run)?.counts.delivered())),
        // A profile's joins were not run here, so their memory is not known.
        Counter::bytes("hash table bytes", |run| Some(of(run).filter(|_| run.profile.is_none())?.bytes)),
    ],
    costs_note: "Cancelling always saves work. It is marked as wrong if no row had matched twice, and otherwise only you can judge. Bytes are Cutoff's own.",
};

fn broken(run: &Run) -> Option<String> {
    let counts = &of(run.summary()?).filter(|join| join.cancellation.is_some())?.counts;
    Some(format!(
        "No row matches twice, and yet the query is cancelled, at {} from {} original.",
        counted(counts.sum(), "joined row"),
        grouped(counts.original)
    ))
}

fn outcome(summary: &Summary) -> Outcome {
    match summary.status {
        _ if DecisionId::Join.has_gone_wrong(summary) => {
            Outcome { is_right: Some(false), text: "cancelled, no fan-out".into() }
        }
        Status::Aborted => Outcome { is_right: None, text: "cancelled".into() },
        _ => Outcome { is_right: None, text: "completes".into() },
    }
}
