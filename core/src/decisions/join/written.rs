//! The decision of the guard that a user's own rule may take over: when to cancel.

use super::{Cancellation, Cause, Counts, JoinGuard, RatioGuard};
use crate::formula::{Formula, Gives, Name, Number, Question, Unit};
use crate::prelude::*;

/// Must the query be cancelled?
pub static CANCEL: Question = Question {
    name: "joinCancel",
    label: "Cancel when",
    help: "It is asked at each report, and at the end. The rows limit and unique keys still apply.",
    gives: Gives::Condition,
    names: &[
        Name::whole("original", "Rows that all scans have returned"),
        Name::whole("joined", "Rows that all joins have returned"),
        Name::whole("largest_join", "The most rows from one join"),
        Name::whole("largest_scan", "The most rows from one scan"),
        Name::whole("max_fan_out", "The most matches of one probe row"),
        Name::whole("rows_delivered", "Rows that have left the last join"),
        Name::whole("joins", "The number of joins"),
        Name { name: "ratio", unit: Unit::Millionths, help: "The guard's ratio" },
        Name::whole("min_rows", "The guard's floor"),
    ],
};

impl RatioGuard {
    /// What a rule in this guard's place is told, in the order of [`CANCEL`]'s names.
    pub fn rule_values(&self, counts: &Counts) -> [Number; 9] {
        [
            Number::count(counts.original),
            Number::count(counts.sum()),
            Number::count(counts.largest()),
            Number::count(counts.largest_scan),
            Number::count(counts.max_fan_out),
            Number::count(counts.delivered()),
            Number::count(counts.joins.len() as u64),
            Number::Millionths(self.ratio.millionths() as i64),
            Number::count(self.floor),
        ]
    }
}

pub(super) struct WrittenGuard {
    pub formula: Rc<Formula>,
    /// The guard that it replaces, whose ratio and floor it may read.
    pub replaced: RatioGuard,
}

fn blame(counts: &Counts) -> Option<Cancellation> {
    Some(Cancellation { cause: Cause::Rule, join: counts.to_blame()? })
}

impl JoinGuard for WrittenGuard {
    fn review(&mut self, counts: &Counts) -> Option<Cancellation> {
        blame(counts).filter(|_| self.formula.holds(&self.replaced.rule_values(counts)))
    }

    fn preview(&mut self, counts: &Counts) -> Option<Cancellation> {
        blame(counts).filter(|_| self.formula.would_hold(&self.replaced.rule_values(counts)))
    }
}
