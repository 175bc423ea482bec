//! What a DISTINCT is expected to do when its table has no rows.
//!
//! The leaf, its queue and its rules are the real ones. Only the sets of values are replaced, by the shares of `share.rs`.

use libm::{log, log1p, round, sqrt};

use super::bound::LowerBound;
use super::{Estimator, Family, StdDev, exact_capacity};

/// HLL's relative standard error is this over the square root of its registers.
const HLL_ERROR: f64 = 0.832_554_6;

/// After how many of its docs a segment that holds so many values has shown `wanted` of them, if it has that many.
pub(super) fn docs_to_show(wanted: u64, held: u64) -> Option<u64> {
    let held = held as f64;
    // The count is rounded, so half a value less is enough.
    let docs = log(1.0 - (wanted as f64 - 0.5) / held) / log1p(-1.0 / held);
    (wanted as f64 <= held).then(|| libm::ceil(docs) as u64)
}

/// Stands for a sketch. Its estimate is the true count, and its bound is what a sketch gives on average.
pub(super) struct ExpectedSketch {
    family: Family,
    entries: u32,
    count: u64,
}

impl ExpectedSketch {
    pub fn new(family: Family, entries: u32) -> Self {
        Self { family, entries, count: 0 }
    }

    fn theta_bound(&self, std_dev: StdDev) -> f64 {
        let capacity = exact_capacity(self.entries) as f64;
        let count = self.count as f64;
        if count <= capacity {
            return count;
        }
        // Each time that the sketch is full, it lowers theta until its nominal entries remain.
        let mut theta = 1.0;
        while count * theta > capacity {
            theta *= f64::from(self.entries) / capacity;
        }
        let retained = round(count * theta);
        LowerBound::new(retained as u64, std_dev).at(retained / count)
    }
}

impl Estimator for ExpectedSketch {
    /// A described table has no hashes.
    fn add(&mut self, _hash: u64) {}

    fn expect(&mut self, count: u64) {
        self.count = count;
    }

    fn lower_bound(&self, std_dev: StdDev) -> f64 {
        match self.family {
            Family::Theta => self.theta_bound(std_dev),
            Family::Hll => self.estimate() / (1.0 + f64::from(std_dev as u8) * HLL_ERROR / sqrt(self.entries.into())),
        }
    }

    fn estimate(&self) -> f64 {
        self.count as f64
    }
}
