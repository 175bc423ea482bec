//! The gates that choose between the blocking operator and the streaming one's ways to stop.

use super::settings::{Exit, Settings};
use super::{End, Family, LeafState, StdDev, Totals};
use crate::formula::Rule;
use crate::prelude::*;

/// Pinot's clamp on the bound, so that a client cannot ask a server for unlimited memory.
const CLAMP: u64 = 1 << 20;
/// The smallest sketch that the `datasketches` crate builds. Pinot's is 16.
const FEWEST_ENTRIES: u32 = 32;

/// How a DISTINCT decides that it may stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// Streaming, and stopping when the scenario's `distinctExit` says so.
    Custom,
}

/// The first test that settled the mode, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gate {
    /// The query is ordered, so it needs every value.
    OrderBy,
    /// The flush threshold is 0.
    ThresholdOff,
    /// The accumulator reaches the limit before it would flush.
    LimitWithinThreshold,
    /// The user has written an exit rule.
    WrittenRule,
    /// No LIMIT, or one of at least Java's `Integer.MAX_VALUE`, which is how Pinot says none.
    NoLimit,
    /// `distinctExitRule` is `none`.
    ExitRuleNone,
    /// `distinctExitRule` is `rowCounter`.
    ExitRuleRowCounter,
    /// The tracked bound is 0.
    BoundOff,
    /// The limit is at most the tracked bound.
    WithinBound,
    /// The limit is above the bound, and no standard deviation is set.
    EstimateOff,
    /// The limit is above the bound, and a sketch may stand in.
    AboveBound,
}

/// The clauses of a query that bear on its DISTINCT.
#[derive(Clone, Copy, Default)]
pub struct Clauses {
    /// The rows that it asks for.
    pub limit: Option<u64>,
    /// The rows that it skips first.
    pub offset: u64,
    /// Whether it has an ORDER BY.
    pub is_ordered: bool,
}

impl Gate {
    /// `limit` is LIMIT + OFFSET, and `bound` is after the clamp.
    fn first_that_applies(settings: &Settings, is_ordered: bool, limit: u64, bound: u64) -> Self {
        let gates = [
            (is_ordered, Self::OrderBy),
            (settings.flush_threshold == 0, Self::ThresholdOff),
            (limit <= settings.flush_threshold, Self::LimitWithinThreshold),
            (settings.exit_rule.is_some(), Self::WrittenRule),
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
            Self::WrittenRule => Mode::Custom,
            Self::WithinBound => Mode::Exact,
            Self::AboveBound => Mode::Estimated,
        }
    }
}

/// A leaf's settings, and the mode that follows from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    /// How the leaf runs.
    pub mode: Mode,
    /// Why it runs so.
    pub gate: Gate,
    /// LIMIT + OFFSET.
    pub limit: Option<u64>,
    /// The query's OFFSET.
    pub offset: u64,
    /// The accumulator is flushed at this many values.
    pub threshold: u64,
    /// After the clamp.
    pub bound: u64,
    /// Whether the bound that was given had to be lowered.
    pub clamped: bool,
    /// `None` turns the estimated exit off.
    pub std_dev: Option<StdDev>,
    /// Threads that scan segments.
    pub workers: u64,
    /// Scanned tables that may wait to be merged.
    pub slots: u64,
    /// Seeds the hashes that the tracker is fed.
    pub hash_seed: u64,
    /// Whether the exit rule has a set of hashes.
    pub counts_exactly: bool,
    /// The exit rule's sketch, if it has one.
    pub sketch: Option<Family>,
    /// Whether the exit rule is asked after every segment, and not only at a flush.
    pub checks_each_segment: bool,
    /// Whether one exit rule hears all servers.
    pub shares_tracker: bool,
    /// The texts of the user's rules, where they are asked.
    pub exit_rule: Option<String>,
    /// The text of the user's flush rule.
    pub flush_rule: Option<String>,
}

impl Config {
    pub(crate) fn new(settings: &Settings, clauses: Clauses) -> Self {
        let limit = clauses.limit.map(|limit| limit.saturating_add(clauses.offset));
        let bound = settings.tracked_bound.min(CLAMP);
        let gate = Gate::first_that_applies(settings, clauses.is_ordered, limit.unwrap_or(u64::MAX), bound);
        let mode = gate.mode();
        let rule_names = |names: &[&str]| mode == Mode::Custom && settings.rule_names(names);
        let has_sketch = mode == Mode::Estimated || rule_names(&["estimate", "lower_bound"]);
        let has_exit = !matches!(mode, Mode::Blocking | Mode::FullScan);
        let asked = |rule: &Option<Rule>| rule.as_ref().filter(|_| mode != Mode::Blocking).map(|rule| rule.printed());
        Self {
            mode,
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
            counts_exactly: mode == Mode::Exact || rule_names(&["tracked", "new_values"]),
            sketch: has_sketch.then_some(settings.family),
            // The row counter counts what has been sent, and that changes only at a flush.
            checks_each_segment: settings.checks_each_segment && has_exit && mode != Mode::RowCounter,
            shares_tracker: settings.shares_tracker && has_exit,
            exit_rule: asked(&settings.exit_rule),
            flush_rule: asked(&settings.flush_rule),
        }
    }

    /// Whether the risk at its own flushes can be calculated, which takes Pinot's design as it is.
    pub fn has_calculated_risk(&self) -> bool {
        let is_varied = self.checks_each_segment || self.shares_tracker;
        self.mode == Mode::Estimated && self.sketch == Some(Family::Theta) && !is_varied
    }

    /// Whether the exit rule needs a hash of each value.
    pub fn hashes_values(&self) -> bool {
        self.counts_exactly || self.sketch.is_some()
    }

    /// Whether a leaf has taken the exit before enough values were sent: by itself or, with one tracker, by all.
    pub fn has_stopped_below_limit(&self, leaf: &LeafState, totals: &Totals) -> bool {
        let sent = if self.shares_tracker { totals.distinct } else { leaf.distinct };
        leaf.end == Some(End::Exit) && sent < self.limit.unwrap_or(u64::MAX)
    }

    /// The size of its theta sketch.
    pub fn nominal_entries(&self) -> u32 {
        nominal_entries(self.bound)
    }

    /// The most values that a table may hold.
    pub(super) fn cap(&self) -> u64 {
        self.limit.unwrap_or(u64::MAX)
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
