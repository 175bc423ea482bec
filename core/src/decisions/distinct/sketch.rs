//! Two estimators from Apache DataSketches: the theta sketch, which Pinot uses, and HyperLogLog.

use cutoff_kernels::sketches::{feed_hll, feed_theta};
use datasketches::common::NumStdDev;
use datasketches::hll::{HllSketch, HllType};
use datasketches::theta::{ThetaSketch, ThetaSketchBuilder};

use super::{Estimator, Sketch, StdDev};
use crate::prelude::*;

/// About this many retained hashes are drawn right after a discard, and up to 15/8 as many before one.
const DOTS: u64 = 64;

pub fn theta(nominal_entries: u32) -> Box<dyn Estimator> {
    let sketch = ThetaSketchBuilder::default().lg_k(nominal_entries.ilog2() as u8).build();
    Box::new(sketch.expect("nominal entries are kept within the crate's range"))
}

/// It has one register of a byte for each nominal entry.
pub fn hll(nominal_entries: u32) -> Box<dyn Estimator> {
    let sketch = HllSketch::new(nominal_entries.ilog2() as u8, HllType::Hll8);
    Box::new(sketch.expect("nominal entries are kept within the crate's range"))
}

fn deviations(std_dev: StdDev) -> NumStdDev {
    match std_dev {
        StdDev::One => NumStdDev::One,
        StdDev::Two => NumStdDev::Two,
        StdDev::Three => NumStdDev::Three,
    }
}

impl Estimator for ThetaSketch {
    fn add(&mut self, hash: u64) {
        self.add_all(&[hash]);
    }

    fn add_all(&mut self, hashes: &[u64]) {
        feed_theta(self, hashes);
    }

    fn lower_bound(&self, std_dev: StdDev) -> f64 {
        ThetaSketch::lower_bound(self, deviations(std_dev))
    }

    fn estimate(&self) -> f64 {
        ThetaSketch::estimate(self)
    }

    fn picture(&self, std_dev: StdDev) -> Option<Sketch> {
        // Choosing dots by their low bits keeps the same ones from flush to flush.
        let one_in = ((1 << self.lg_k()) / DOTS).max(1);
        let hashes = self.iter().map(|entry| entry.hash()).filter(|hash| hash & (one_in - 1) == 0);
        Some(Sketch {
            theta: self.theta(),
            retained: self.num_retained() as u32,
            estimate: self.estimate() as u64,
            upper: libm::ceil(self.upper_bound(deviations(std_dev))) as u64,
            one_in: one_in as u32,
            dots: hashes.map(|hash| (hash >> 31) as u32).collect(),
        })
    }
}

impl Estimator for HllSketch {
    fn add(&mut self, hash: u64) {
        self.add_all(&[hash]);
    }

    fn add_all(&mut self, hashes: &[u64]) {
        feed_hll(self, hashes);
    }

    fn lower_bound(&self, std_dev: StdDev) -> f64 {
        HllSketch::lower_bound(self, deviations(std_dev))
    }

    fn estimate(&self) -> f64 {
        HllSketch::estimate(self)
    }
}
