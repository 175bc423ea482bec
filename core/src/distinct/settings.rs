//! The options of streaming DISTINCT.

use super::StdDev;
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
}

impl Settings {
    pub(crate) fn read(options: Options) -> Self {
        Self {
            flush_threshold: options.number(&FLUSH_THRESHOLD),
            tracked_bound: options.number(&TRACKED_BOUND),
            std_dev: StdDev::new(options.number(&STD_DEV) as i64),
            workers: options.number(&WORKERS),
            queue_slots: options.number(&QUEUE_SLOTS),
            exit: options.choice(&EXIT_RULE, &[Exit::Tracker, Exit::RowCounter, Exit::None]),
            hash_seed: options.number(&HASH_SEED),
        }
    }
}
