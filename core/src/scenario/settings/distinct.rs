//! The options of streaming DISTINCT.

use super::{Domain, OPTION, Origin, Place, Setting};

/// Pinot reads these options as Java `int`s.
const INT: i64 = i32::MAX as i64;

pub static DISTINCT: &[&Setting] =
    &[&FLUSH_THRESHOLD, &TRACKED_BOUND, &STD_DEV, &WORKERS, &QUEUE_SLOTS, &EXIT_RULE, &HASH_SEED];

pub static FLUSH_THRESHOLD: Setting = Setting {
    name: "streamingDistinctFlushThreshold",
    label: "Flush threshold",
    help: "The accumulator is sent on and emptied once it holds this many values. 0 never flushes. Lower saves memory and sends more repeats.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, INT),
    usual: (0, 1_000_000),
    ..OPTION
};

pub static TRACKED_BOUND: Setting = Setting {
    name: "streamingDistinctMaxTrackedCardinality",
    label: "Exact bound",
    help: "The largest LIMIT that is tracked exactly, and above that the sketch's size. 0 turns the early exit off. Clamped to 1,048,576.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, INT),
    default: Some(16_384),
    usual: (0, 2_000_000),
    place: Place::Option { property: Some("pinot.broker.mse.streaming.distinct.max.tracked.cardinality") },
};

pub static STD_DEV: Setting = Setting {
    name: "streamingDistinctEstimatedExitStdDev",
    label: "Std. deviations",
    help: "How far below the sketch's estimate its lower bound lies. 0 turns the estimated exit off. Higher is safer and stops later.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, 3),
    usual: (0, 3),
    place: Place::Option { property: Some("pinot.broker.mse.streaming.distinct.estimated.exit.std.dev") },
    ..OPTION
};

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

pub static EXIT_RULE: Setting = Setting {
    name: "distinctExitRule",
    label: "Exit rule",
    help: "What stops a streaming scan: the tracker, a count of rows emitted (the tempting bug), or nothing (Pinot before the pull request).",
    domain: Domain::Choice(&["tracker", "rowCounter", "none"]),
    usual: (0, 2),
    ..OPTION
};

pub static HASH_SEED: Setting = Setting {
    name: "distinctHashSeed",
    label: "Hash seed",
    help: "Seeds the value hashes that the tracker and the exchange use. Another seed gives the sketch other luck.",
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 100),
    ..OPTION
};
