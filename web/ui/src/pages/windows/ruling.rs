//! A window's rule and designs.

use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::windows::Action;
use cutoff_core::formula::{Number, Question};
use cutoff_core::run::Summary;

use super::frame::{Frame, steps};
use super::of;
use crate::format::{grouped, signed};
use crate::state::Run;
use crate::view::{Counter, Outcome, RuleView};

/// A rule's work is not counted quite as Flink's is, which must be said wherever the two are compared.
pub const CHARGE: &str = "A rule's firing is charged only for the entries that it emits, as if the buffer were sorted.";

pub static RULING: RuleView = RuleView {
    decision: DecisionId::Windows,
    values,
    wrong: "a row is held back after it is due",
    broken,
    outcome,
    costs: &[
        Counter::count("timers fired", |run| Some(of(run)?.counters.timers_fired)),
        Counter::count("state reads and writes", |run| Some(of(run)?.counters.operations())),
        Counter::count("mean wait, ms", |run| Some(of(run)?.counters.mean_wait())),
        Counter::count("most timers stored", |run| Some(of(run)?.counters.most_timers_stored)),
        Counter::bytes("state bytes", |run| Some(of(run)?.bytes)),
    ],
    costs_note: CHARGE,
};

/// What the rule was last asked or, for a built-in one, the latest row and watermark.
fn values(_: &Question, run: &Run, cursor: usize) -> Vec<Number> {
    let steps = steps(run, cursor);
    let Some(now) = steps.last() else { return vec![Number::Unknown, Number::Whole(i64::MIN)] };
    if let Some(set) = now.last_set {
        return vec![Number::Whole(set.rowtime), Number::Whole(set.watermark)];
    }
    let mut times = steps
        .iter()
        .rev()
        .filter_map(|step| if let Action::Row { time, .. } = step.action { Some(time) } else { None });
    let marked = steps.iter().rev().find(|step| step.stream.watermark < i64::MAX).unwrap_or(now);
    vec![Number::Whole(times.next().unwrap_or(now.stream.highest)), Number::Whole(marked.stream.watermark)]
}

fn broken(run: &Run) -> Option<String> {
    let frame = Frame::at(run, run.last())?;
    let (rowtime, watermark) = frame.steps.iter().find_map(|step| Some((step.overdue?, step.stream.watermark)))?;
    Some(format!(
        "The row with rowtime {} is still buffered after the watermark {}.",
        signed(rowtime),
        signed(watermark)
    ))
}

fn outcome(summary: &Summary) -> Outcome {
    let held_back = of(summary).map_or(0, |over| over.counters.held_back);
    let text = if held_back > 0 { format!("{} held back", grouped(held_back)) } else { "on time".into() };
    Outcome { is_right: Some(held_back == 0), text }
}
