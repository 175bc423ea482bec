//! What a DISTINCT holds when its table is only [`Described`]: not values, but how many to expect.
//!
//! The leaf, its queue and its rules are the real ones. Only the sets of values are replaced, by a [`Share`].

use libm::{expm1, log, log1p, round, sqrt};

use super::bound::LowerBound;
use super::{Estimator, Family, StdDev, exact_capacity};
use crate::table::{Described, Overlap};

/// HLL's relative standard error is this over the square root of its registers.
const HLL_ERROR: f64 = 0.832_554_6;

/// Some of a described table's values. Shares know their sizes, and the table's [`Overlap`] gives that of their union.
#[derive(Clone, Copy)]
pub(super) struct Share {
    overlap: Overlap,
    cardinality: f64,
    per_segment: f64,
    /// What each segment after the first brings, where they share all they can.
    new_in_each: f64,
    /// A measure that adds up in a union. In the even model a value is missing from a union if it is missing from each
    /// part, so this is the logarithm of that chance. In the others it is a number of segments.
    extent: f64,
}

impl Share {
    pub fn of(count: u64, table: &Described) -> Self {
        let (cardinality, per_segment) = (table.cardinality as f64, table.per_segment as f64);
        let new_in_each = (cardinality - per_segment) / (table.segments - 1).max(1) as f64;
        Self { overlap: table.overlap, cardinality, per_segment, new_in_each, extent: 0.0 }.with_count(count)
    }

    pub fn count(self) -> u64 {
        let count = match self.overlap {
            Overlap::Even => -self.cardinality * expm1(self.extent),
            Overlap::Most if self.extent > 1.0 => self.per_segment + self.new_in_each * (self.extent - 1.0),
            Overlap::Most | Overlap::Least => self.per_segment * self.extent,
        };
        round(count.min(self.cardinality)) as u64
    }

    /// The inverse of [`Self::count`].
    fn with_count(self, count: u64) -> Self {
        let count = count as f64;
        let extent = match self.overlap {
            Overlap::Even => log1p(-(count / self.cardinality)),
            Overlap::Most if count > self.per_segment => 1.0 + (count - self.per_segment) / self.new_in_each,
            Overlap::Most | Overlap::Least => count / self.per_segment,
        };
        Self { extent, ..self }
    }

    pub fn add(&mut self, other: Self) {
        self.extent += other.extent;
    }

    /// The same with at most `most` values.
    pub fn capped(self, most: u64) -> Self {
        if self.count() <= most { self } else { self.with_count(most) }
    }

    pub fn emptied(self) -> Self {
        Self { extent: 0.0, ..self }
    }
}

/// After how many of its docs a segment has shown `wanted` different values, if it has that many.
pub(super) fn docs_to_show(wanted: u64, table: &Described) -> Option<u64> {
    let held = table.per_segment as f64;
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
