//! What DISTINCT tells the page: before the run, at each step and at the end.

use super::{Config, Estimator, Memory, Mode, Progress, StdDev};
use crate::prelude::*;

/// What is known of the outermost DISTINCT before it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Its settings and its mode.
    pub config: Config,
    /// One leaf runs on each.
    pub servers: u32,
    /// The segments of its input, or 0 while those are not known.
    pub segments: u32,
    /// The docs in those segments.
    pub docs: u64,
    /// The segments that the scan's filter rules out, in order. They reach a leaf empty, and are never read.
    pub skipped: Vec<u32>,
    /// A tiny input's values by segment, once a traced run has ended.
    pub values: Option<Vec<Vec<super::Cell>>>,
    /// Only for a table that came as sketches, in a traced run.
    pub growth: Vec<GrowthPoint>,
}

/// The different values in a table's first so many segments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GrowthPoint {
    /// In the table's order.
    pub segments: u32,
    /// By the union of their sketches.
    pub measured: crate::table::Measured,
    /// If the same values were spread evenly.
    pub even: u64,
}

/// One step of one leaf, with the state that it left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The server whose leaf took it, from 0.
    pub server: u32,
    /// What the leaf did.
    pub action: Action,
    /// The leaf afterwards.
    pub leaf: LeafState,
    /// All leaves afterwards.
    pub totals: Totals,
    /// What a rule is told: this server's counts or, with one tracker for all, the totals.
    pub progress: Progress,
    /// What the tracker had counted, if this step fed it and asked the exit rule.
    pub fed: Option<Tracked>,
    /// Its theta sketch then, if it has one.
    pub sketch: Option<Sketch>,
    /// On tiny tables only: the values that the step is about.
    pub values: Vec<Detail>,
}

/// What a leaf does in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A worker scanned a segment before the consumer had started. Later scans are part of a merge.
    Scan {
        /// Its number in the table.
        segment: u32,
        /// The docs that were scanned.
        docs: u64,
        /// The different values among them.
        values: u64,
    },
    /// The consumer merged a segment's table, which freed workers to scan `read_ahead` more segments.
    Merge {
        /// Its number in the table.
        segment: u32,
        /// The different values in its table.
        values: u64,
        /// Those that the accumulator did not hold yet.
        added: u64,
        /// The segments that were scanned meanwhile.
        read_ahead: u32,
        /// Why a flush comes next, if one does.
        then: Option<Cause>,
    },
    /// The accumulator was sent on and emptied.
    Flush(Flush),
    /// The segments ran out with nothing left to flush.
    Drain,
}

/// One sending of the accumulator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flush {
    /// Why it was sent.
    pub cause: Cause,
    /// The values that it held.
    pub rows: u64,
    /// Rows that this leaf had not sent before.
    pub fresh: u64,
}

/// Why a leaf flushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// The accumulator has reached the threshold, or the user's rule says so.
    Threshold,
    /// The accumulator holds the limit by itself.
    Limit,
    /// The segments ran out.
    Remainder,
    /// The exit rule has said stop since the last flush, so the leaf sends on what it holds. That may be nothing.
    Stopped,
}

/// Why a leaf ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// Its exit rule said stop.
    Exit,
    /// Its accumulator held the limit.
    Satisfied,
    /// It merged all its segments.
    Drained,
}

/// A value as text, and whether the accumulator (in a merge) or an earlier flush (in a flush) had it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// As a page shows it.
    pub text: String,
    /// Whether it had been seen.
    pub repeat: bool,
}

/// What an exit rule has counted. It has only what it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracked {
    /// The size of its set of hashes.
    pub exact: Option<u64>,
    /// What the last feeding added to that.
    pub new_values: Option<u64>,
    /// Its sketch's estimate.
    pub estimate: Option<f64>,
    /// That estimate's lower confidence bound.
    pub lower_bound: Option<f64>,
}

impl Tracked {
    pub(super) fn of_sketch(sketch: &dyn Estimator, std_dev: Option<StdDev>) -> Self {
        let lower_bound = std_dev.map(|std_dev| sketch.lower_bound(std_dev));
        Self { estimate: Some(sketch.estimate()), lower_bound, ..Self::default() }
    }
}

/// A theta sketch after a flush. Its lower bound is in [`Step::fed`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    /// The share of all hashes that it keeps.
    pub theta: f64,
    /// The hashes that it holds.
    pub retained: u32,
    /// Those, divided by theta.
    pub estimate: u64,
    /// The estimate's upper confidence bound.
    pub upper: u64,
    /// One in this many retained hashes is in `dots`, as a fraction of 2^32.
    pub one_in: u32,
    /// A sample of the retained hashes.
    pub dots: Vec<u32>,
}

/// One server. It scans and merges its segments in order, so the two counts say which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeafState {
    /// Segments that its workers have scanned.
    pub scanned: u32,
    /// Those of them that its consumer has merged.
    pub merged: u32,
    /// Its share of those in [`Totals`].
    pub docs_scanned: u64,
    /// All docs of the merged segments.
    pub position: u64,
    /// The rows that were read for its segments, whether or not they passed the filter.
    pub rows_read: u64,
    /// Scanned tables that wait in the queue.
    pub slots_used: u32,
    /// Workers that hold a table and wait for a slot.
    pub blocked_workers: u32,
    /// Values in its accumulator.
    pub accumulated: u64,
    /// How often it has flushed.
    pub flushes: u32,
    /// The rows in those flushes, repeats included.
    pub emitted: u64,
    /// The distinct values among those emitted. The leaf does not know this; it is counted for the page.
    pub distinct: u64,
    /// What the exit rule compares with the limit.
    pub tracked: u64,
    /// Why it has ended, if it has.
    pub end: Option<End>,
}

/// Sums over all servers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// Those that were read ahead count too.
    pub segments_scanned: u32,
    /// Those that reached an accumulator.
    pub segments_merged: u32,
    /// The docs of the scanned segments.
    pub docs_scanned: u64,
    /// All docs of the merged segments, before any filter or cap.
    pub position: u64,
    /// How often leaves have flushed.
    pub flushes: u32,
    /// The rows in those flushes, repeats included.
    pub emitted: u64,
    /// Values in the final stage.
    pub distinct: u64,
    /// Values that were hashed for a tracker, and those of them that had to be sent to a shared one.
    pub hashed: u64,
    /// Hashes that went to a shared tracker.
    pub sent_to_tracker: u64,
}

/// What the outermost DISTINCT came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// LIMIT + OFFSET.
    pub limit: Option<u64>,
    /// How it ran.
    pub mode: Mode,
    /// Its counts at the end.
    pub totals: Totals,
    /// The docs of its input, scanned or not.
    pub total_docs: u64,
    /// The segments of its input, scanned or not.
    pub total_segments: u32,
    /// Each server as the run left it.
    pub leaves: Vec<LeafState>,
    /// The most values that an accumulator held.
    pub largest_table: u64,
    /// The highest of any one server.
    pub peak: Memory,
    /// Leaves that took the exit with fewer distinct values than the limit. The union may hide them.
    pub leaves_below_limit: u32,
    /// On a described table, the same run where the scan stops soonest, and where it stops latest.
    pub range: Option<[RangeEnd; 2]>,
    /// For each server, its true distinct count at each test of its tracker. It stays in the worker.
    #[serde(skip)]
    pub(crate) tested_at: Vec<Vec<u64>>,
    /// For each of the query's DISTINCTs, from the outermost.
    #[serde(skip)]
    pub(crate) deliveries: Vec<Delivery>,
}

/// What one DISTINCT has delivered.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Delivery {
    /// Its values, up to its limit.
    pub values: u64,
    /// Whether anything but a LIMIT stands between it and the result.
    pub is_nested: bool,
    /// Whether a leaf stopped below the limit, and all leaves together have not reached it.
    pub may_be_short: bool,
}

/// What a run on a described table comes to if its segments share the least, or the most, that their counts allow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RangeEnd {
    /// Its counts at the end.
    pub totals: Totals,
    /// The most memory on one server.
    pub peak_bytes: u64,
    /// How many rows its result lacks.
    pub missing: u64,
}

impl Summary {
    /// Whether a server ended with input left, because it had enough values.
    pub fn has_stopped_early(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.end != Some(End::Drained))
    }
}
