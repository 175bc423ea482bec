//! The decision of a window that a user's own rule may take over: when a timer fires.

use core::cell::Cell;

use super::{Lookup, TimerSet, TimerStrategy};
use crate::formula::{Formula, Gives, Name, Number, Question};
use crate::prelude::*;

/// When should a row's timer fire?
pub static TIMER: Question = Question {
    name: "timerAt",
    label: "Set a timer at",
    help: "It is asked for each row that is not late and, after a firing that leaves rows, for the earliest of them.",
    gives: Gives::Time,
    names: &[
        Name::whole("rowtime", "The row's time"),
        Name::whole("watermark", "The latest watermark, which starts at the least LONG"),
    ],
};

/// All of a window's instances share one.
pub(super) struct WrittenTimers {
    formula: Rc<Formula>,
    pub last: Cell<Option<TimerSet>>,
}

impl WrittenTimers {
    pub fn new(formula: Rc<Formula>) -> Self {
        Self { formula, last: Cell::new(None) }
    }
}

impl TimerStrategy for WrittenTimers {
    fn timer_for_row(&self, rowtime: i64, watermark: i64) -> i64 {
        let answer = self.formula.time(&[Number::Whole(rowtime), Number::Whole(watermark)]).unwrap_or(rowtime);
        // A timer that is due as it is set would fire without end.
        let time = answer.max(watermark.saturating_add(1));
        self.last.set(Some(TimerSet { rowtime, watermark, answer, time }));
        time
    }

    fn lookup(&self) -> Lookup {
        Lookup::DueRows
    }

    fn timer_after_firing(&self, earliest: i64, watermark: i64) -> Option<i64> {
        Some(self.timer_for_row(earliest, watermark))
    }
}
