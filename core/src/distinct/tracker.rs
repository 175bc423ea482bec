//! Decides when a streaming leaf may stop.

use super::{Config, Mode, Sketch};
use crate::exec::RowSet;
use crate::hash::value_hash;
use crate::prelude::*;

/// How far below the estimate a sketch's lower bound lies. DataSketches admits no other values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StdDev {
    One = 1,
    Two = 2,
    Three = 3,
}

impl StdDev {
    #[doc(hidden)]
    pub const ALL: [Self; 3] = [Self::One, Self::Two, Self::Three];

    #[doc(hidden)]
    pub fn new(deviations: i64) -> Option<Self> {
        Self::ALL.into_iter().find(|&std_dev| std_dev as i64 == deviations)
    }
}

/// Estimates how many distinct hashes it has been given. Estimated mode runs on one.
pub trait Estimator {
    fn add(&mut self, hash: u64);

    /// One call for many hashes, which spares the sketch a dynamic call for each.
    #[doc(hidden)]
    fn add_all(&mut self, hashes: &[u64]) {
        hashes.iter().for_each(|&hash| self.add(hash));
    }

    /// A count that the true one is above, with the confidence of `std_dev` standard deviations.
    fn lower_bound(&self, std_dev: StdDev) -> f64;

    /// What the page draws of it.
    #[doc(hidden)]
    fn picture(&self, _std_dev: StdDev) -> Option<Sketch> {
        None
    }
}

/// Makes an estimator with the given number of nominal entries, a power of two from 32 to 2^20.
pub type NewEstimator = fn(u32) -> Box<dyn Estimator>;

#[cfg(feature = "theta")]
pub const DEFAULT_ESTIMATOR: Option<NewEstimator> = Some(super::sketch::new);
#[cfg(not(feature = "theta"))]
pub const DEFAULT_ESTIMATOR: Option<NewEstimator> = None;

pub(crate) fn require(estimator: Option<NewEstimator>) -> Result<NewEstimator> {
    let message =
        "Estimated mode needs the theta feature of cutoff-core, or an estimator passed to run_with_estimator.";
    estimator.ok_or_else(|| Error::new(ErrorKind::Unsupported, &crate::scenario::settings::STD_DEV.path(), message))
}

/// Counts what a leaf has flushed so far.
///
/// Flush windows overlap, so counting emitted rows stops too soon. The two real trackers count
/// distinct hashes instead. Equal values hash equally, so a collision can only delay the exit.
pub(super) enum Tracker {
    None,
    /// Stops growing at the limit.
    Exact(RowSet),
    Estimated(Box<dyn Estimator>, StdDev),
    RowCounter(u64),
}

impl Tracker {
    pub fn new(config: &Config, estimator: Option<NewEstimator>) -> Result<Self> {
        Ok(match (config.mode, config.std_dev) {
            (Mode::Exact, _) => Self::Exact(RowSet::new(1)),
            (Mode::Estimated, Some(std_dev)) => Self::Estimated(require(estimator)?(config.nominal_entries()), std_dev),
            (Mode::RowCounter, _) => Self::RowCounter(0),
            _ => Self::None,
        })
    }

    /// Folds in a flushed table.
    pub fn feed(&mut self, config: &Config, flushed: &RowSet) {
        let hashes = (0..flushed.len()).map(|id| value_hash(config.hash_seed, flushed.row(id)));
        match self {
            Self::None => {}
            Self::Exact(set) => {
                set.extend(&hashes.map(|hash| hash as i64).collect::<Vec<_>>(), config.cap());
            }
            Self::Estimated(sketch, _) => sketch.add_all(&hashes.collect::<Vec<_>>()),
            Self::RowCounter(rows) => *rows += flushed.len() as u64,
        }
    }

    /// The number that is compared with LIMIT.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::None => None,
            Self::Exact(set) => Some(set.len() as u64),
            // LIMIT is whole, so rounding the bound down does not change the comparison.
            Self::Estimated(sketch, std_dev) => Some(sketch.lower_bound(*std_dev) as u64),
            Self::RowCounter(rows) => Some(*rows),
        }
    }

    pub fn picture(&self) -> Option<Sketch> {
        if let Self::Estimated(sketch, std_dev) = self { sketch.picture(*std_dev) } else { None }
    }

    /// The hashes that it has room for, by the model in [`super::memory`].
    pub fn entries(&self, config: &Config) -> u64 {
        match self {
            Self::Exact(set) => set.len() as u64,
            Self::Estimated(..) => config.nominal_entries().into(),
            Self::None | Self::RowCounter(_) => 0,
        }
    }
}
