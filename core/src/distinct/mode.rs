//! The gates that choose between the blocking operator and the streaming one's ways to stop.

use super::StdDev;
use crate::prelude::*;
use crate::scenario::{Scenario, settings};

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
    /// The configuration of a scenario's query, if that is a DISTINCT.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let query = scenario.query.as_ref().filter(|query| query.deduplicates())?;
        let limit = query.limit.map(|limit| limit.saturating_add(query.offset));
        let reach = limit.unwrap_or(u64::MAX);
        let threshold = settings::FLUSH_THRESHOLD.value(scenario) as u64;
        let asked = settings::TRACKED_BOUND.value(scenario) as u64;
        let bound = asked.min(CLAMP);
        let std_dev = StdDev::new(settings::STD_DEV.value(scenario));
        let rule = settings::EXIT_RULE.written(settings::EXIT_RULE.value(scenario)).to_string();
        let (mode, gate) = match () {
            () if !query.order_by.is_empty() => (Mode::Blocking, Gate::OrderBy),
            () if threshold == 0 => (Mode::Blocking, Gate::ThresholdOff),
            () if reach <= threshold => (Mode::Blocking, Gate::LimitWithinThreshold),
            () if reach >= i32::MAX as u64 => (Mode::FullScan, Gate::NoLimit),
            () if rule == "none" => (Mode::FullScan, Gate::ExitRuleNone),
            () if rule == "rowCounter" => (Mode::RowCounter, Gate::ExitRuleRowCounter),
            () if bound == 0 => (Mode::FullScan, Gate::BoundOff),
            () if reach <= bound => (Mode::Exact, Gate::WithinBound),
            () if std_dev.is_none() => (Mode::FullScan, Gate::EstimateOff),
            () => (Mode::Estimated, Gate::AboveBound),
        };
        Some(Self {
            mode,
            gate,
            limit,
            offset: query.offset,
            threshold,
            bound,
            clamped: asked > bound,
            std_dev,
            workers: settings::WORKERS.value(scenario) as u64,
            slots: settings::QUEUE_SLOTS.value(scenario) as u64,
            hash_seed: settings::HASH_SEED.value(scenario) as u64,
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
