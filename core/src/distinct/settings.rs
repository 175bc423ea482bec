//! The options of streaming DISTINCT.

use super::{EXIT, FLUSH, Family, StdDev};
use crate::formula::{Rule, Rules};
use crate::prelude::*;
use crate::setting::{Domain, InOptions, OPTION, Options, Origin, QueryOption};

/// Pinot reads these options as Java `int`s.
const INT: i64 = i32::MAX as i64;

pub const FLUSH_THRESHOLD: QueryOption = QueryOption {
    name: "streamingDistinctFlushThreshold",
    label: "Flush threshold",
    help: "The accumulator is sent on and emptied once it holds this many values. 0 never flushes. Lower saves memory and sends more repeats.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, INT),
    usual: (0, 1_000_000),
    place: InOptions { property: Some("pinot.broker.mse.streaming.distinct.flush.threshold") },
    ..OPTION
};

pub const TRACKED_BOUND: QueryOption = QueryOption {
    name: "streamingDistinctMaxTrackedCardinality",
    label: "Exact bound",
    help: "The largest LIMIT that is tracked exactly, and above that the sketch's size. 0 turns the early exit off. Clamped to 1,048,576.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, INT),
    default: Some(16_384),
    usual: (0, 2_000_000),
    place: InOptions { property: Some("pinot.broker.mse.streaming.distinct.max.tracked.cardinality") },
};

pub const STD_DEV: QueryOption = QueryOption {
    name: "streamingDistinctEstimatedExitStdDev",
    label: "Std. deviations",
    help: "How far below the sketch's estimate its lower bound lies. 0 turns the estimated exit off. Higher is safer and stops later.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, 3),
    usual: (0, 3),
    place: InOptions { property: Some("pinot.broker.mse.streaming.distinct.estimated.exit.std.dev") },
    ..OPTION
};

pub const WORKERS: QueryOption = QueryOption {
    name: "maxExecutionThreads",
    label: "Workers",
    help: "Threads that scan segments on each server. More workers read further ahead of the exit.",
    origin: Origin::Pinot,
    domain: Domain::Whole(1, INT),
    default: Some(1),
    usual: (1, 32),
    ..OPTION
};

pub const QUEUE_SLOTS: QueryOption = QueryOption {
    name: "maxStreamingPendingBlocks",
    label: "Queue slots",
    help: "Blocks that may wait for the consumer. A segment takes two: its table and an end marker.",
    origin: Origin::Pinot,
    domain: Domain::Whole(1, INT),
    default: Some(100),
    usual: (1, 200),
    ..OPTION
};

pub const EXIT_RULE: QueryOption = QueryOption {
    name: "distinctExitRule",
    label: "Exit rule",
    help: "What stops a streaming scan: the tracker, a count of rows emitted (the tempting bug), or nothing (Pinot before the pull request).",
    domain: Domain::Choice(&["tracker", "rowCounter", "none"]),
    usual: (0, 2),
    ..OPTION
};

pub const CHECK: QueryOption = QueryOption {
    name: "distinctCheck",
    label: "Test after each",
    help: "When the tracker is fed and tested: at each flush (Pinot), or after every segment, with all of the accumulator. That stops sooner and hashes more.",
    domain: Domain::Choice(&["flush", "segment"]),
    ..OPTION
};

pub const TRACKER_SCOPE: QueryOption = QueryOption {
    name: "distinctTrackerScope",
    label: "Tracker's scope",
    help: "Whether each server has a tracker (Pinot), or one hears all servers and stops them all. That stops sooner, and every hash must be sent to it.",
    domain: Domain::Choice(&["server", "shared"]),
    ..OPTION
};

pub const ESTIMATOR: QueryOption = QueryOption {
    name: "distinctEstimator",
    label: "Sketch",
    help: "The sketch of estimated mode: theta (Pinot), or HLL with as many entries. HLL is far smaller, and can be short at any LIMIT.",
    domain: Domain::Choice(&["theta", "hll"]),
    ..OPTION
};

pub const HASH_SEED: QueryOption = QueryOption {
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
    Tracker,
    RowCounter,
    None,
}

#[derive(Clone)]
pub struct Settings {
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
    pub(crate) fn read(options: Options, rules: &Rules) -> Self {
        Self {
            flush_threshold: options.number(&FLUSH_THRESHOLD),
            tracked_bound: options.number(&TRACKED_BOUND),
            std_dev: StdDev::new(options.number(&STD_DEV) as i64),
            workers: options.number(&WORKERS),
            queue_slots: options.number(&QUEUE_SLOTS),
            exit: options.choice(&EXIT_RULE, &[Exit::Tracker, Exit::RowCounter, Exit::None]),
            hash_seed: options.number(&HASH_SEED),
            checks_each_segment: options.choice(&CHECK, &[false, true]),
            shares_tracker: options.choice(&TRACKER_SCOPE, &[false, true]),
            family: options.choice(&ESTIMATOR, &Family::ALL),
            exit_rule: rules.get(EXIT.name).cloned(),
            flush_rule: rules.get(FLUSH.name).cloned(),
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
