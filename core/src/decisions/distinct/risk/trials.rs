//! The pull request's experiment: distinct values go to a sketch in batches, and the bound is tested after each.

use core::ops::Range;

use super::{Example, Risk, Tally, hash_seed};
use crate::decisions::distinct::{Estimator, NewEstimator, StdDev};
use crate::hash::value_hash;
use crate::prelude::*;

/// Values fed in one slice: about a millisecond.
const SLICE: u64 = 1 << 15;
/// The most values that one experiment may feed, which takes a core about an hour.
const MOST_VALUES: crate::limits::Limit =
    crate::limits::Limit::new(100_000_000_000, "values in a risk experiment (LIMIT times trials)");

struct Trial {
    number: u32,
    hash_seed: i64,
    sketch: Box<dyn Estimator>,
    fed: u64,
    /// How many of the three bounds have reached LIMIT. A narrower one always does so first.
    crossed: usize,
}

/// Runs each trial once for all three standard deviations, since they read the same sketch.
pub struct Trials {
    risk: Risk,
    seed: i64,
    new_sketch: NewEstimator,
    unstarted: Range<u32>,
    current: Option<Trial>,
    hashes: Vec<u64>,
    /// One for each standard deviation, from 1.
    pub tallies: [Tally; 3],
}

impl Trials {
    /// A trial depends only on the seed and its number, so ranges can be dealt to workers.
    pub fn new(risk: Risk, seed: i64, trials: Range<u32>, estimator: Option<NewEstimator>) -> Result<Self> {
        MOST_VALUES.check((risk.limit.max(risk.flush_threshold) * risk.trials) as u64, "risk.trials")?;
        let new_sketch = risk.estimator.maker(estimator)?;
        Ok(Self {
            risk,
            seed,
            new_sketch,
            unstarted: trials,
            current: None,
            hashes: Vec::new(),
            tallies: Default::default(),
        })
    }

    /// Does one slice of work, and says whether every trial is done.
    pub fn advance(&mut self) -> bool {
        let (limit, batch) = (self.risk.limit as u64, self.risk.flush_threshold as u64);
        let Some(mut trial) = self.current.take().or_else(|| self.start()) else { return true };
        let pause = trial.fed + SLICE;
        while trial.fed < pause {
            let until = (trial.fed + 1).next_multiple_of(batch).min(pause);
            self.hashes.resize((until - trial.fed) as usize, 0);
            for (hash, value) in self.hashes.iter_mut().zip(trial.fed as i64..) {
                *hash = value_hash(trial.hash_seed as u64, &[value]);
            }
            trial.sketch.add_all(&self.hashes);
            trial.fed = until;
            // No sketch needs ten times LIMIT. The stop is for a caller's estimator that never gets there.
            let has_crossed = |std_dev| trial.sketch.lower_bound(std_dev) >= limit as f64 || until >= 10 * limit;
            while until.is_multiple_of(batch) && has_crossed(StdDev::ALL[trial.crossed]) {
                let missing = limit.saturating_sub(until);
                self.tallies[trial.crossed].note(
                    Example { trial: trial.number, hash_seed: trial.hash_seed, stopped_at: until, missing },
                    missing > 0,
                );
                trial.crossed += 1;
                if trial.crossed == StdDev::ALL.len() {
                    return self.unstarted.is_empty();
                }
            }
        }
        self.current = Some(trial);
        false
    }

    fn start(&mut self) -> Option<Trial> {
        let number = self.unstarted.next()?;
        Some(Trial {
            number,
            hash_seed: hash_seed(self.seed, number),
            sketch: (self.new_sketch)(self.risk.entries()),
            fed: 0,
            crossed: 0,
        })
    }
}
