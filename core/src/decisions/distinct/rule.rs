//! When a streaming DISTINCT may stop.
//!
//! A leaf forgets what it has flushed, so flushes overlap: `{a, b, c}` and then `{b, c, d}` are six rows and four
//! values. Counting rows therefore stops too soon. The *tracker* of Pinot's pull request 19668 counts the distinct
//! hashes in everything flushed so far. Equal values hash equally, so a collision can only delay the exit.

use super::{Estimator, Sketch, StdDev, Tracked};
use crate::exec::RowSet;
use crate::prelude::*;

/// Decides, after each flush, whether a leaf has sent enough values.
pub trait ExitRule {
    /// Hears of one flush, and says whether the leaf may stop.
    fn after_flush(&mut self, flushed: &Flushed) -> ExitDecision;

    /// What it has counted, as far as it keeps count.
    fn counts(&self) -> Tracked {
        Tracked::default()
    }

    /// What the page draws of its sketch.
    fn picture(&self) -> Option<Sketch> {
        None
    }
}

/// What an [`ExitRule`] is told of a flush.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flushed<'a> {
    /// The values that it sent.
    pub rows: u64,
    /// One for each row. A leaf leaves them out for a rule that counts no values.
    pub hashes: &'a [u64],
    /// The leaf's counts, this flush included.
    pub progress: Progress,
    /// On a described table, which has no hashes: the distinct values to expect in all flushes so far.
    pub(super) expected: Option<u64>,
}

impl<'a> Flushed<'a> {
    /// A flush of one row for each hash.
    pub fn of(hashes: &'a [u64]) -> Self {
        Self { rows: hashes.len() as u64, hashes, progress: Progress::default(), expected: None }
    }

    pub(super) fn add_to(&self, sketch: &mut dyn Estimator) {
        match self.expected {
            Some(count) => sketch.expect(count),
            None => sketch.add_all(self.hashes),
        }
    }
}

/// How far a leaf has come, with the flush that it has just made. No built-in rule needs to know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The rows in all flushes, repeats included.
    pub rows_emitted: u64,
    /// How often it has flushed.
    pub flushes: u64,
    /// The segments that it has merged.
    pub segments_consumed: u64,
    /// Those that it would merge with no exit.
    pub segments_total: u64,
    /// How many servers run a leaf.
    pub servers: u64,
}

/// What an [`ExitRule`] has decided, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitDecision {
    /// Whether the leaf has sent enough.
    pub may_stop: bool,
    /// The number that the rule compared with the limit.
    pub count: u64,
}

impl ExitDecision {
    fn of(count: u64, limit: u64) -> Self {
        Self { may_stop: count >= limit, count }
    }
}

/// The tracker for a small limit: a set of the hashes flushed. It is never short.
pub struct ExactTracker {
    limit: u64,
    /// It stops growing at the limit.
    hashes: RowSet,
    count: u64,
}

impl ExactTracker {
    /// It stops at `limit` different hashes.
    pub fn new(limit: u64) -> Self {
        Self { limit, hashes: RowSet::new(1), count: 0 }
    }
}

impl ExitRule for ExactTracker {
    fn after_flush(&mut self, flushed: &Flushed) -> ExitDecision {
        let words = Vec::from_iter(flushed.hashes.iter().map(|&hash| hash as i64));
        self.hashes.extend(&words, self.limit.try_into().unwrap_or(usize::MAX));
        self.count = flushed.expected.unwrap_or(self.hashes.len() as u64).min(self.limit);
        ExitDecision::of(self.count, self.limit)
    }

    fn counts(&self) -> Tracked {
        Tracked { exact: Some(self.count), ..Tracked::default() }
    }
}

/// The tracker for a large limit: a sketch of the hashes flushed, whose lower confidence bound must reach the limit.
///
/// That bound now and then lies above the truth, and the result is then short.
pub struct SketchTracker {
    limit: u64,
    sketch: Box<dyn Estimator>,
    std_dev: StdDev,
}

impl SketchTracker {
    /// It stops when the sketch's lower bound at `std_dev` reaches `limit`.
    pub fn new(limit: u64, sketch: Box<dyn Estimator>, std_dev: StdDev) -> Self {
        Self { limit, sketch, std_dev }
    }
}

impl ExitRule for SketchTracker {
    fn after_flush(&mut self, flushed: &Flushed) -> ExitDecision {
        flushed.add_to(&mut *self.sketch);
        // The limit is whole, so rounding the bound down does not change the comparison.
        let lower_bound = self.sketch.lower_bound(self.std_dev) as u64;
        ExitDecision::of(lower_bound, self.limit)
    }

    fn counts(&self) -> Tracked {
        Tracked::of_sketch(&*self.sketch, Some(self.std_dev))
    }

    fn picture(&self) -> Option<Sketch> {
        self.sketch.picture(self.std_dev)
    }
}

/// The tempting bug: stops when as many rows as the limit have been flushed, repeats included.
pub struct RowCounter {
    limit: u64,
    rows: u64,
}

impl RowCounter {
    /// It stops at `limit` rows.
    pub fn new(limit: u64) -> Self {
        Self { limit, rows: 0 }
    }
}

impl ExitRule for RowCounter {
    fn after_flush(&mut self, flushed: &Flushed) -> ExitDecision {
        self.rows += flushed.rows;
        ExitDecision::of(self.rows, self.limit)
    }
}

/// Pinot before the pull request: a streaming leaf reads every segment.
pub struct NoExit;

impl ExitRule for NoExit {
    fn after_flush(&mut self, _: &Flushed) -> ExitDecision {
        ExitDecision { may_stop: false, count: 0 }
    }
}
