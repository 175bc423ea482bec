//! The options of streaming DISTINCT.

pub use super::described::settings::*;
pub use super::risk::settings::*;
use super::{EXIT, FLUSH, Family, StdDev};
use crate::formula::Rule;
use crate::prelude::*;
use crate::scenario::{Domain, OPTION, Origin, Place, Scenario, Setting};

/// Pinot reads these options as Java `int`s.
const INT: i64 = i32::MAX as i64;

/// The options of streaming DISTINCT.
pub static DISTINCT: &[&Setting] = &[
    &FLUSH_THRESHOLD,
    &TRACKED_BOUND,
    &STD_DEV,
    &WORKERS,
    &QUEUE_SLOTS,
    &EXIT_RULE,
    &CHECK,
    &TRACKER_SCOPE,
    &ESTIMATOR,
    &HASH_SEED,
];

/// The setting `streamingDistinctFlushThreshold`.
pub static FLUSH_THRESHOLD: Setting = Setting {
    name: "streamingDistinctFlushThreshold",
    label: "Flush threshold",
    help: "The accumulator is sent on and emptied once it holds this many values. 0 never flushes. Lower saves memory and sends more repeats.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, INT),
    usual: (0, 1_000_000),
    place: Place::Options { property: Some("pinot.broker.mse.streaming.distinct.flush.threshold") },
    ..OPTION
};

/// The setting `streamingDistinctMaxTrackedCardinality`.
pub static TRACKED_BOUND: Setting = Setting {
    name: "streamingDistinctMaxTrackedCardinality",
    label: "Exact bound",
    help: "The largest LIMIT that is tracked exactly, and above that the sketch's size. 0 turns the early exit off. Clamped to 1,048,576.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, INT),
    default: Some(16_384),
    usual: (0, 2_000_000),
    place: Place::Options { property: Some("pinot.broker.mse.streaming.distinct.max.tracked.cardinality") },
    ..OPTION
};

/// The setting `streamingDistinctEstimatedExitStdDev`.
pub static STD_DEV: Setting = Setting {
    name: "streamingDistinctEstimatedExitStdDev",
    label: "Std. deviations",
    help: "How far below the sketch's estimate its lower bound lies. 0 turns the estimated exit off. Higher is safer and stops later.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, 3),
    usual: (0, 3),
    place: Place::Options { property: Some("pinot.broker.mse.streaming.distinct.estimated.exit.std.dev") },
    ..OPTION
};

/// The setting `maxExecutionThreads`.
pub static WORKERS: Setting = Setting {
    name: "maxExecutionThreads",
    label: "Workers",
    help: "Threads that scan segments on each server. More workers read further ahead of the exit.",
    origin: Origin::Pinot,
    domain: Domain::Whole(1, INT),
    default: Some(1),
    usual: (1, 32),
    ..OPTION
};

/// The setting `maxStreamingPendingBlocks`.
pub static QUEUE_SLOTS: Setting = Setting {
    name: "maxStreamingPendingBlocks",
    label: "Queue slots",
    help: "Blocks that may wait for the consumer. A segment takes two: its table and an end marker.",
    origin: Origin::Pinot,
    domain: Domain::Whole(1, INT),
    default: Some(100),
    usual: (1, 200),
    ..OPTION
};

/// The setting `distinctExitRule`.
pub static EXIT_RULE: Setting = Setting {
    name: "distinctExitRule",
    label: "Exit rule",
    help: "What stops a streaming scan: the tracker, a count of rows emitted (the tempting bug), or nothing (Pinot before the pull request).",
    domain: Domain::Choice(&["tracker", "rowCounter", "none"]),
    usual: (0, 2),
    ..OPTION
};

/// The setting `distinctCheck`.
pub static CHECK: Setting = Setting {
    name: "distinctCheck",
    label: "Test after each",
    help: "When the tracker is fed and tested: at each flush (Pinot), or after every segment, with all of the accumulator. That stops sooner and hashes more.",
    domain: Domain::Choice(&["flush", "segment"]),
    ..OPTION
};

/// The setting `distinctTrackerScope`.
pub static TRACKER_SCOPE: Setting = Setting {
    name: "distinctTrackerScope",
    label: "Tracker's scope",
    help: "Whether each server has a tracker (Pinot), or one hears all servers and stops them all. That stops sooner, and every hash must be sent to it.",
    domain: Domain::Choice(&["server", "shared"]),
    ..OPTION
};

/// The setting `distinctEstimator`.
pub static ESTIMATOR: Setting = Setting {
    name: "distinctEstimator",
    label: "Sketch",
    help: "The sketch of estimated mode: theta (Pinot), or HLL with as many entries. HLL is far smaller, and can be short at any LIMIT.",
    domain: Domain::Choice(&["theta", "hll"]),
    ..OPTION
};

/// The setting `distinctHashSeed`.
pub static HASH_SEED: Setting = Setting {
    name: "distinctHashSeed",
    label: "Hash seed",
    help: "Seeds the value hashes that the tracker and the exchange use. Another seed gives the sketch other luck.",
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 100),
    ..OPTION
};

/// The choices of [`EXIT_RULE`].
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// Pinot's.
    Tracker,
    /// The tempting bug.
    RowCounter,
    /// No exit.
    None,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub flush_threshold: u64,
    pub tracked_bound: u64,
    /// `None` turns the estimated exit off.
    pub std_dev: Option<StdDev>,
    pub workers: u64,
    pub queue_slots: u64,
    pub exit: Exit,
    pub hash_seed: u64,
    pub checks_each_segment: bool,
    pub shares_tracker: bool,
    pub family: Family,
    pub exit_rule: Option<Rule>,
    pub flush_rule: Option<Rule>,
}

impl Settings {
    pub(crate) fn read(scenario: &Scenario) -> Self {
        Self {
            flush_threshold: FLUSH_THRESHOLD.number(scenario),
            tracked_bound: TRACKED_BOUND.number(scenario),
            std_dev: StdDev::new(STD_DEV.number(scenario) as i64),
            workers: WORKERS.number(scenario),
            queue_slots: QUEUE_SLOTS.number(scenario),
            exit: EXIT_RULE.choice(scenario, &[Exit::Tracker, Exit::RowCounter, Exit::None]),
            hash_seed: HASH_SEED.number(scenario),
            checks_each_segment: CHECK.choice(scenario, &[false, true]),
            shares_tracker: TRACKER_SCOPE.choice(scenario, &[false, true]),
            family: ESTIMATOR.choice(scenario, &Family::ALL),
            exit_rule: scenario.rules.get(EXIT.name).cloned(),
            flush_rule: scenario.rules.get(FLUSH.name).cloned(),
        }
    }

    /// Whether the user's exit rule reads any of these names.
    pub(super) fn rule_names(&self, names: &[&str]) -> bool {
        self.exit_rule.as_ref().is_some_and(|rule| names.iter().any(|name| rule.names(name)))
    }

    /// Refuses a rule that reads a bound which these settings leave undefined.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(rule) = self.exit_rule.as_ref().filter(|rule| rule.names("lower_bound") && self.std_dev.is_none())
        else {
            return Ok(());
        };
        let message = format!("lower_bound needs a stdDev. Set {} to 1, 2 or 3.", STD_DEV.name);
        Err(Error::new(ErrorKind::Setting, "", message)
            .about(rule.span_of("lower_bound"))
            .in_rule(EXIT.name, rule.sql()))
    }
}
