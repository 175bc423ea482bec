//! What estimated mode needs of a sketch.

use super::Sketch;
use super::settings::{ESTIMATOR, STD_DEV};
use crate::prelude::*;

/// How far below the estimate a sketch's lower bound lies. DataSketches admits no other values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StdDev {
    /// About 84% one-sided confidence at each test.
    One = 1,
    /// About 97.7%.
    Two = 2,
    /// About 99.9%.
    Three = 3,
}

impl StdDev {
    /// From the boldest to the most cautious.
    pub const ALL: [Self; 3] = [Self::One, Self::Two, Self::Three];

    /// `None` unless the number is 1, 2 or 3.
    pub fn new(deviations: i64) -> Option<Self> {
        Self::ALL.into_iter().find(|&std_dev| std_dev as i64 == deviations)
    }
}

/// Estimates how many distinct hashes it has been given. Estimated mode runs on one.
pub trait Estimator {
    /// Takes the hash of one value. A repeated one must change nothing.
    fn add(&mut self, hash: u64);

    /// One call for many hashes, which spares the sketch a dynamic call for each.
    fn add_all(&mut self, hashes: &[u64]) {
        hashes.iter().for_each(|&hash| self.add(hash));
    }

    /// Tells a model of a sketch how many distinct values there have been, in place of their hashes.
    fn expect(&mut self, _count: u64) {}

    /// A count that the true one is above, with the confidence of `std_dev` standard deviations.
    fn lower_bound(&self, std_dev: StdDev) -> f64;

    /// Its best guess at the count. Only a rule that a user has written reads it.
    fn estimate(&self) -> f64 {
        self.lower_bound(StdDev::One)
    }

    /// What the page draws of it.
    fn picture(&self, _std_dev: StdDev) -> Option<Sketch> {
        None
    }
}

/// Makes an estimator with the given number of nominal entries, a power of two from 32 to 2^20.
pub type NewEstimator = fn(u32) -> Box<dyn Estimator>;

/// The theta sketch, where the crate has it.
#[cfg(feature = "theta")]
pub const DEFAULT_ESTIMATOR: Option<NewEstimator> = Some(super::sketch::theta);
#[cfg(feature = "theta")]
const HLL: Option<NewEstimator> = Some(super::sketch::hll);
/// Without the feature `theta` there is none.
#[cfg(not(feature = "theta"))]
pub const DEFAULT_ESTIMATOR: Option<NewEstimator> = None;
#[cfg(not(feature = "theta"))]
const HLL: Option<NewEstimator> = None;

/// The kinds of sketch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// Pinot's. It keeps the smallest hashes, and so is exact until it is full.
    #[default]
    Theta,
    /// HyperLogLog. It is far smaller, and is never exact for long.
    Hll,
}

impl Family {
    /// In the order of the option's choices.
    pub const ALL: [Self; 2] = [Self::Theta, Self::Hll];

    /// `theta` is what the caller has given to stand for the theta sketch.
    pub(crate) fn maker(self, theta: Option<NewEstimator>) -> Result<NewEstimator> {
        let refusal = |option: &str, message| Error::new(ErrorKind::Unsupported, &format!("options.{option}"), message);
        match self {
            Self::Theta => theta.ok_or_else(|| {
                let message =
                    "Estimated mode needs the theta feature of cutoff-core, or an estimator passed to run_with_estimator.";
                refusal(STD_DEV.name, message)
            }),
            Self::Hll => HLL.ok_or_else(|| refusal(ESTIMATOR.name, "HLL needs the theta feature of cutoff-core.")),
        }
    }
}
