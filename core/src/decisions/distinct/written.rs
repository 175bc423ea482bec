//! The two decisions of a leaf that a user's own rule may take over: when to stop, and when to flush.

use super::{Config, Estimator, ExactTracker, ExitDecision, ExitRule, Flushed, Progress, Sketch, Tracked};
use crate::formula::{Formula, Gives, Name, Number, Question, Unit};
use crate::prelude::*;

const TARGET: Name = Name::whole("target", "LIMIT + OFFSET, or null with no LIMIT");
const THRESHOLD: Name = Name::whole("threshold", "The flush threshold");
const SEGMENTS_CONSUMED: Name = Name::whole("segments_consumed", "Segments merged so far");

/// May the leaf stop?
pub static EXIT: Question = Question {
    name: "distinctExit",
    label: "Stop when",
    help: "It is asked whenever a server has fed its tracker.",
    gives: Gives::Condition,
    names: &[
        TARGET,
        Name::whole("tracked", "The exact distinct count so far"),
        Name::whole("new_values", "What this feeding added to it"),
        Name { name: "estimate", unit: Unit::Real, help: "The sketch's estimate of that count" },
        Name { name: "lower_bound", unit: Unit::Real, help: "The sketch's bound, at the chosen deviations" },
        Name::whole("rows_emitted", "Rows flushed so far, repeats included"),
        Name::whole("flushes", "Flushes so far, with this one"),
        SEGMENTS_CONSUMED,
        Name::whole("segments_total", "Segments in all"),
        Name::whole("servers", "The number of servers"),
        THRESHOLD,
    ],
};

/// Should the leaf flush?
pub static FLUSH: Question = Question {
    name: "distinctFlush",
    label: "Flush when",
    help: "It is asked after each segment is merged.",
    gives: Gives::Condition,
    names: &[
        Name::whole("accumulated", "The values in the accumulator"),
        THRESHOLD,
        Name::whole("flushes", "Flushes so far"),
        SEGMENTS_CONSUMED,
        TARGET,
    ],
};

impl Config {
    fn target(&self) -> Number {
        self.limit.map_or(Number::Unknown, Number::count)
    }

    /// In the order of [`EXIT`]'s names.
    pub fn exit_values(&self, tracked: &Tracked, progress: &Progress) -> [Number; 11] {
        [
            self.target(),
            tracked.exact.map_or(Number::Unknown, Number::count),
            tracked.new_values.map_or(Number::Unknown, Number::count),
            tracked.estimate.map_or(Number::Unknown, Number::Real),
            tracked.lower_bound.map_or(Number::Unknown, Number::Real),
            Number::count(progress.rows_emitted),
            Number::count(progress.flushes),
            Number::count(progress.segments_consumed),
            Number::count(progress.segments_total),
            Number::count(progress.servers),
            Number::count(self.threshold),
        ]
    }

    /// In the order of [`FLUSH`]'s names.
    pub fn flush_values(&self, accumulated: u64, progress: &Progress) -> [Number; 5] {
        [
            Number::count(accumulated),
            Number::count(self.threshold),
            Number::count(progress.flushes),
            Number::count(progress.segments_consumed),
            self.target(),
        ]
    }
}

/// A user's exit rule, with the trackers that it names.
pub(super) struct WrittenExit {
    formula: Rc<Formula>,
    config: Config,
    exact: Option<ExactTracker>,
    sketch: Option<Box<dyn Estimator>>,
    tracked: Tracked,
}

impl WrittenExit {
    pub fn new(formula: Rc<Formula>, config: Config, sketch: Option<Box<dyn Estimator>>) -> Self {
        let exact = config.counts_exactly.then(|| ExactTracker::new(u64::MAX));
        Self { formula, config, exact, sketch, tracked: Tracked::default() }
    }

    fn feed(&mut self, flushed: &Flushed) {
        let before = self.tracked.exact.unwrap_or_default();
        if let Some(sketch) = &mut self.sketch {
            flushed.add_to(&mut **sketch);
            self.tracked = Tracked::of_sketch(&**sketch, self.config.std_dev);
        }
        self.tracked.exact = self.exact.as_mut().map(|exact| exact.after_flush(flushed).count);
        self.tracked.new_values = self.tracked.exact.map(|count| count - before);
    }
}

impl ExitRule for WrittenExit {
    fn after_flush(&mut self, flushed: &Flushed) -> ExitDecision {
        self.feed(flushed);
        let may_stop = self.formula.holds(&self.config.exit_values(&self.tracked, &flushed.progress));
        let estimate = self.tracked.estimate.map(|estimate| estimate as u64);
        ExitDecision { may_stop, count: self.tracked.exact.or(estimate).unwrap_or(flushed.progress.rows_emitted) }
    }

    fn counts(&self) -> Tracked {
        self.tracked
    }

    fn picture(&self) -> Option<Sketch> {
        self.sketch.as_ref()?.picture(self.config.std_dev?)
    }
}
