//! The gates that choose between the blocking operator and the streaming one's ways to stop.

use super::settings::{Exit, Settings};
use super::{ExactTracker, ExitRule, NewEstimator, NoExit, RowCounter, SketchTracker, StdDev, require};
use crate::prelude::*;

/// Pinot's clamp on the bound, so that a client cannot ask a server for unlimited memory.
const CLAMP: u64 = 1 << 20;
/// The smallest sketch that the `datasketches` crate builds. Pinot's is 16.
const FEWEST_ENTRIES: u32 = 32;

/// How a DISTINCT decides that it may stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Mode {
    /// One table that is never flushed. Without ORDER BY it stops when that holds LIMIT values.
    Blocking,
    /// Streaming, with a set of the hashes flushed.
    Exact,
    /// Streaming, with a sketch of the hashes flushed. It can stop short.
    Estimated,
    /// Streaming with no exit.
    FullScan,
    /// Streaming, and stopping when LIMIT rows are flushed, repeats included. This is a bug, kept for comparison.
    RowCounter,
}

/// The first test that settled the mode, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gate {
    OrderBy,
    ThresholdOff,
    LimitWithinThreshold,
    /// No LIMIT, or one of at least Java's `Integer.MAX_VALUE`, which is how Pinot says none.
    NoLimit,
    ExitRuleNone,
    ExitRuleRowCounter,
    BoundOff,
    WithinBound,
    EstimateOff,
    AboveBound,
}

/// The clauses of a query that bear on its DISTINCT.
#[derive(Clone, Copy, Default)]
pub struct Clauses {
    pub limit: Option<u64>,
    pub offset: u64,
    pub is_ordered: bool,
}

impl Gate {
    /// `limit` is LIMIT + OFFSET, and `bound` is after the clamp.
    fn first_that_applies(settings: &Settings, is_ordered: bool, limit: u64, bound: u64) -> Self {
        let gates = [
            (is_ordered, Self::OrderBy),
            (settings.flush_threshold == 0, Self::ThresholdOff),
            (limit <= settings.flush_threshold, Self::LimitWithinThreshold),
            (limit >= i32::MAX as u64, Self::NoLimit),
            (settings.exit == Exit::None, Self::ExitRuleNone),
            (settings.exit == Exit::RowCounter, Self::ExitRuleRowCounter),
            (bound == 0, Self::BoundOff),
            (limit <= bound, Self::WithinBound),
            (settings.std_dev.is_none(), Self::EstimateOff),
        ];
        gates.into_iter().find(|&(applies, _)| applies).map_or(Self::AboveBound, |(_, gate)| gate)
    }

    fn mode(self) -> Mode {
        match self {
            Self::OrderBy | Self::ThresholdOff | Self::LimitWithinThreshold => Mode::Blocking,
            Self::NoLimit | Self::ExitRuleNone | Self::BoundOff | Self::EstimateOff => Mode::FullScan,
            Self::ExitRuleRowCounter => Mode::RowCounter,
            Self::WithinBound => Mode::Exact,
            Self::AboveBound => Mode::Estimated,
        }
    }
}

/// A leaf's settings, and the mode that follows from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    pub mode: Mode,
    pub gate: Gate,
    /// LIMIT + OFFSET.
    pub limit: Option<u64>,
    pub offset: u64,
    pub threshold: u64,
    /// After the clamp.
    pub bound: u64,
    pub clamped: bool,
    pub std_dev: Option<StdDev>,
    pub workers: u64,
    pub slots: u64,
    pub hash_seed: u64,
}

impl Config {
    pub(crate) fn new(settings: &Settings, clauses: Clauses) -> Self {
        let limit = clauses.limit.map(|limit| limit.saturating_add(clauses.offset));
        let bound = settings.tracked_bound.min(CLAMP);
        let gate = Gate::first_that_applies(settings, clauses.is_ordered, limit.unwrap_or(u64::MAX), bound);
        Self {
            mode: gate.mode(),
            gate,
            limit,
            offset: clauses.offset,
            threshold: settings.flush_threshold,
            bound,
            clamped: settings.tracked_bound > bound,
            std_dev: settings.std_dev,
            workers: settings.workers,
            slots: settings.queue_slots,
            hash_seed: settings.hash_seed,
        }
    }

    /// A new rule for one leaf.
    pub(super) fn exit_rule(&self, estimator: Option<NewEstimator>) -> Result<Box<dyn ExitRule>> {
        let limit = self.limit.unwrap_or(u64::MAX);
        Ok(match (self.mode, self.std_dev) {
            (Mode::Exact, _) => Box::new(ExactTracker::new(limit)),
            (Mode::Estimated, Some(std_dev)) => {
                let sketch = require(estimator)?(self.nominal_entries());
                Box::new(SketchTracker::new(limit, sketch, std_dev))
            }
            (Mode::RowCounter, _) => Box::new(RowCounter::new(limit)),
            _ => Box::new(NoExit),
        })
    }

    pub fn nominal_entries(&self) -> u32 {
        nominal_entries(self.bound)
    }

    /// The most values that a table may hold.
    pub(super) fn cap(&self) -> usize {
        self.limit.and_then(|limit| usize::try_from(limit).ok()).unwrap_or(usize::MAX)
    }
}

/// The sketch's size: the bound rounded down to a power of two.
pub fn nominal_entries(bound: u64) -> u32 {
    1 << bound.clamp(FEWEST_ENTRIES.into(), CLAMP).ilog2()
}

/// How many values a sketch counts exactly. With one more it first discards.
pub fn exact_capacity(nominal_entries: u32) -> u64 {
    u64::from(nominal_entries) * 15 / 8
}
