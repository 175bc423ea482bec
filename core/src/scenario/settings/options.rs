//! The options that the mechanisms declare.

use super::Setting;
use crate::{distinct, join, over, stats};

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
pub static FLUSH_THRESHOLD: Setting = Setting::of(distinct::settings::FLUSH_THRESHOLD);
pub static TRACKED_BOUND: Setting = Setting::of(distinct::settings::TRACKED_BOUND);
pub static STD_DEV: Setting = Setting::of(distinct::settings::STD_DEV);
pub static WORKERS: Setting = Setting::of(distinct::settings::WORKERS);
pub static QUEUE_SLOTS: Setting = Setting::of(distinct::settings::QUEUE_SLOTS);
pub static EXIT_RULE: Setting = Setting::of(distinct::settings::EXIT_RULE);
pub static CHECK: Setting = Setting::of(distinct::settings::CHECK);
pub static TRACKER_SCOPE: Setting = Setting::of(distinct::settings::TRACKER_SCOPE);
pub static ESTIMATOR: Setting = Setting::of(distinct::settings::ESTIMATOR);
pub static HASH_SEED: Setting = Setting::of(distinct::settings::HASH_SEED);

pub static JOIN: &[&Setting] = &[&RATIO, &FLOOR, &COUNTING, &REPORT_BATCHES, &JOIN_ROWS_LIMIT, &UNIQUE_KEYS];
pub static RATIO: Setting = Setting::of(join::settings::RATIO);
/// The greatest ratio that can be set, in millionths.
pub const MOST_RATIO: u64 = 1_000_000_000 * super::Domain::ONE as u64;
pub static FLOOR: Setting = Setting::of(join::settings::FLOOR);
pub static COUNTING: Setting = Setting::of(join::settings::COUNTING);
pub static REPORT_BATCHES: Setting = Setting::of(join::settings::REPORT_BATCHES);
pub static JOIN_ROWS_LIMIT: Setting = Setting::of(join::settings::JOIN_ROWS_LIMIT);
pub static UNIQUE_KEYS: Setting = Setting::of(join::settings::UNIQUE_KEYS);

pub static OVER_VERSION: Setting = Setting::of(over::settings::VERSION);
pub static STATE_BUDGET: Setting = Setting::of(over::settings::STATE_BUDGET);

pub static JOIN_REORDER: Setting = Setting::of(stats::settings::JOIN_REORDER);
pub static UNKNOWN_AS_ZERO: Setting = Setting::of(stats::settings::UNKNOWN_AS_ZERO);
pub static BOUNDARY_AS_NUMBER: Setting = Setting::of(stats::settings::BOUNDARY_AS_NUMBER);
