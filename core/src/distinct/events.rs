//! What DISTINCT tells the page: before the run, at each step and at the end.

use super::{Config, Memory, Mode};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub config: Config,
    pub servers: u32,
    pub segments: u32,
    pub docs: u64,
}

/// One step of one leaf, with the state that it left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub server: u32,
    pub action: Action,
    pub leaf: LeafState,
    pub totals: Totals,
    /// On tiny tables only: the values that the step is about.
    pub values: Vec<Detail>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A worker scanned a segment before the consumer had started. Later scans are part of a merge.
    Scan {
        segment: u32,
        docs: u64,
        values: u64,
    },
    /// The consumer merged a segment's table, which freed workers to scan `read_ahead` more segments.
    Merge {
        segment: u32,
        values: u64,
        added: u64,
        read_ahead: u32,
    },
    Flush(Flush),
    /// The segments ran out with nothing left to flush.
    Drain,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flush {
    pub cause: Cause,
    pub rows: u64,
    /// Rows that this leaf had not sent before.
    pub fresh: u64,
    pub sketch: Option<Sketch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Threshold,
    /// The accumulator holds the limit by itself.
    Limit,
    /// The segments ran out.
    Remainder,
}

/// Why a leaf ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// Its tracker, or row counter, reached the limit.
    Exit,
    /// Its accumulator held the limit.
    Satisfied,
    /// It merged all its segments.
    Drained,
}

/// A value as text, and whether the accumulator (in a merge) or an earlier flush (in a flush) had it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub text: String,
    pub repeat: bool,
}

/// A theta sketch after a flush. Its lower bound is [`LeafState::tracked`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub theta: f64,
    pub retained: u32,
    pub estimate: u64,
    pub upper: u64,
    /// One in this many retained hashes is in `dots`, as a fraction of 2^32.
    pub one_in: u32,
    pub dots: Vec<u32>,
}

/// One server. It scans and merges its segments in order, so the two counts say which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeafState {
    pub scanned: u32,
    pub merged: u32,
    pub slots_used: u32,
    pub blocked_workers: u32,
    pub accumulated: u64,
    pub flushes: u32,
    pub emitted: u64,
    /// The distinct values among those emitted. The leaf does not know this; it is counted for the page.
    pub distinct: u64,
    /// What the exit rule compares with the limit.
    pub tracked: u64,
    pub end: Option<End>,
}

/// Sums over all servers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub segments_scanned: u32,
    pub segments_merged: u32,
    pub docs_scanned: u64,
    /// All docs of the merged segments, before any filter or cap.
    pub position: u64,
    pub flushes: u32,
    pub emitted: u64,
    /// Values in the final stage.
    pub distinct: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// LIMIT + OFFSET.
    pub limit: Option<u64>,
    pub mode: Mode,
    pub totals: Totals,
    pub total_docs: u64,
    pub total_segments: u32,
    /// Each server as the run left it.
    pub leaves: Vec<LeafState>,
    /// The most values that an accumulator held.
    pub largest_table: u64,
    /// The highest of any one server.
    pub peak: Memory,
    /// Leaves that took the exit with fewer distinct values than the limit. The union may hide them.
    pub leaves_below_limit: u32,
    /// For each server, its true distinct count at each test of its tracker. It stays in the worker.
    #[serde(skip)]
    pub(crate) tested_at: Vec<Vec<u64>>,
}

impl Summary {
    /// Whether a server ended with input left, because it had enough values.
    pub fn has_stopped_early(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.end != Some(End::Drained))
    }
}
