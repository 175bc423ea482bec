//! A window's rule and designs.

use cutoff_core::Scenario;
use cutoff_core::challenge::Mechanism;
use cutoff_core::formula::{Number, Question};
use cutoff_core::over::{Action, TIMER};
use cutoff_core::query::{ColumnRef, Expr, ExprKind, Operator};
use cutoff_core::run::Summary;
use cutoff_core::scenario::Design;
use cutoff_core::scenario::settings::OVER_VERSION;

use super::frame::{Frame, steps};
use super::of;
use crate::format::{grouped, signed};
use crate::state::Run;
use crate::view::{Counter, Outcome, Ruling, design};

/// A rule's work is not counted quite as Flink's is, which must be said wherever the two are compared.
pub const CHARGE: &str = "A rule's firing is charged only for the entries that it emits, as if the buffer were sorted.";

pub static RULING: Ruling = Ruling {
    mechanism: Mechanism::Window,
    values,
    wrong: "a row is held back after it is due",
    broken,
    designs,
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

/// `rowtime - rowtime % 1000 + 999`, typed so that the page needs no parser for it.
fn end_of_second() -> Expr {
    let rowtime = || Expr::from(ColumnRef::of("rowtime"));
    let number = |digits: &str| Expr::from(ExprKind::Number(digits.into()));
    let operate = Expr::operate;
    let into_second = operate(rowtime(), Operator::Remainder, number("1000"));
    operate(operate(rowtime(), Operator::Subtract, into_second), Operator::Add, number("999"))
}

fn designs(_: &Scenario) -> Vec<Design> {
    let mut each_second = design("A timer each second", Mechanism::Window, &[(&OVER_VERSION, None)]);
    each_second.rules.insert(TIMER.name.into(), Some(end_of_second().into()));
    vec![
        design("Flink's version 2", Mechanism::Window, &[(&OVER_VERSION, None)]),
        design("Flink's version 1", Mechanism::Window, &[(&OVER_VERSION, Some(1))]),
        each_second,
    ]
}

fn outcome(summary: &Summary) -> Outcome {
    let held_back = of(summary).map_or(0, |over| over.counters.held_back);
    let text = if held_back > 0 { format!("{} held back", grouped(held_back)) } else { "on time".into() };
    Outcome { is_right: Some(held_back == 0), text }
}
