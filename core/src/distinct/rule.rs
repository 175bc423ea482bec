//! When a streaming DISTINCT may stop.
//!
//! A leaf forgets what it has flushed, so flushes overlap: `{a, b, c}` and then `{b, c, d}` are six rows and four
//! values. Counting rows therefore stops too soon. The *tracker* of Pinot's pull request 19668 counts the distinct
//! hashes in everything flushed so far. Equal values hash equally, so a collision can only delay the exit.

use super::{Estimator, Sketch, StdDev};
use crate::exec::RowSet;
use crate::prelude::*;

/// Decides, after each flush, whether a leaf has sent enough values.
pub trait ExitRule {
    /// `hashes` has one hash for each row of the flush.
    fn after_flush(&mut self, hashes: &[u64]) -> ExitDecision;

    /// What the page draws of its sketch.
    #[doc(hidden)]
    fn picture(&self) -> Option<Sketch> {
        None
    }
}

/// What an [`ExitRule`] has decided, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitDecision {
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
}

impl ExactTracker {
    pub fn new(limit: u64) -> Self {
        Self { limit, hashes: RowSet::new(1) }
    }
}

impl ExitRule for ExactTracker {
    fn after_flush(&mut self, hashes: &[u64]) -> ExitDecision {
        let words = Vec::from_iter(hashes.iter().map(|&hash| hash as i64));
        self.hashes.extend(&words, self.limit.try_into().unwrap_or(usize::MAX));
        ExitDecision::of(self.hashes.len() as u64, self.limit)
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
    pub fn new(limit: u64, sketch: Box<dyn Estimator>, std_dev: StdDev) -> Self {
        Self { limit, sketch, std_dev }
    }
}

impl ExitRule for SketchTracker {
    fn after_flush(&mut self, hashes: &[u64]) -> ExitDecision {
        self.sketch.add_all(hashes);
        // The limit is whole, so rounding the bound down does not change the comparison.
        let lower_bound = self.sketch.lower_bound(self.std_dev) as u64;
        ExitDecision::of(lower_bound, self.limit)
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
    pub fn new(limit: u64) -> Self {
        Self { limit, rows: 0 }
    }
}

impl ExitRule for RowCounter {
    fn after_flush(&mut self, hashes: &[u64]) -> ExitDecision {
        self.rows += hashes.len() as u64;
        ExitDecision::of(self.rows, self.limit)
    }
}

/// Pinot before the pull request: a streaming leaf reads every segment.
pub struct NoExit;

impl ExitRule for NoExit {
    fn after_flush(&mut self, _hashes: &[u64]) -> ExitDecision {
        ExitDecision { may_stop: false, count: 0 }
    }
}
