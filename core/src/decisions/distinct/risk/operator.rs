//! The same questions, asked of the real operator on a scenario's own table.

use core::ops::Range;

use hashbrown::HashSet;

use super::{Checks, Example, Tally, calculate, hash_seed};
use crate::decisions::distinct::{Config, Estimator, StdDev};
use crate::prelude::*;
use crate::run::{Run, RunOptions};
use crate::scenario::{Scenario, TableCache, settings};

/// Runs a query once for each of some hash seeds.
pub struct Seeds {
    scenario: Scenario,
    /// The first is under way.
    trials: Range<u32>,
    run: Run,
    /// The runs that have finished.
    pub tally: Tally,
}

impl Seeds {
    /// Plans the first of `trials`.
    pub fn new(scenario: &Scenario, trials: Range<u32>, cache: &mut TableCache) -> Result<Self> {
        let run = Run::new(&seeded(scenario, trials.start), cache, RunOptions::COUNTERS)?;
        Ok(Self { scenario: scenario.clone(), trials, run, tally: Tally::default() })
    }

    /// Does one slice of work, and says whether all have run.
    pub fn advance(&mut self) -> Result<bool> {
        if self.run.advance()?
            && let Some(trial) = self.trials.next()
        {
            let summary = self.run.summary();
            let (stopped_at, short_leaves) = summary
                .decisions
                .distinct
                .as_ref()
                .map_or((0, 0), |distinct| (distinct.totals.distinct, distinct.leaves_below_limit));
            let outcome = Example {
                trial,
                hash_seed: hash_seed(self.scenario.seed, trial),
                stopped_at,
                missing: summary.missing,
            };
            self.tally.note(outcome, short_leaves > 0);
            self.run = self.run.again(seeded(&self.scenario, self.trials.start))?;
        }
        Ok(self.trials.is_empty())
    }
}

fn seeded(scenario: &Scenario, trial: u32) -> Scenario {
    let mut seeded = scenario.clone();
    settings::HASH_SEED.set(&mut seeded, Some(hash_seed(scenario.seed, trial)));
    seeded
}

/// Never wrong, so that a run with it passes every flush at which a sketch could be.
#[derive(Default)]
struct TrueCount(HashSet<u64>);

impl Estimator for TrueCount {
    fn add(&mut self, hash: u64) {
        self.0.insert(hash);
    }

    fn lower_bound(&self, _: StdDev) -> f64 {
        self.0.len() as f64
    }
}

/// Calculates the risk at the true counts where a query's own flushes fall.
pub struct OwnFlushes {
    config: Option<Config>,
    run: Run,
    servers_done: usize,
    /// For each standard deviation, the highest chance that any one server stops below LIMIT.
    pub chances: [f64; 3],
}

impl OwnFlushes {
    /// Plans the run that finds the flushes.
    pub fn new(scenario: &Scenario, cache: &mut TableCache) -> Result<Self> {
        let wanted = RunOptions { estimator: Some(|_| Box::new(TrueCount::default())), ..RunOptions::COUNTERS };
        Ok(Self {
            config: Config::of(scenario),
            run: Run::new(scenario, cache, wanted)?,
            servers_done: 0,
            chances: [0.0; 3],
        })
    }

    /// Does one slice of work, and says whether the chances are known.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.run.advance()? {
            return Ok(false);
        }
        let counts = self
            .run
            .summary()
            .decisions
            .distinct
            .as_ref()
            .and_then(|distinct| distinct.tested_at.get(self.servers_done));
        let (Some(config), Some(counts)) = (&self.config, counts) else {
            return Ok(true);
        };
        // A server that has sent all it has loses nothing by stopping.
        let limit = config.limit.unwrap_or(u64::MAX);
        let harmless = limit.min(counts.last().copied().unwrap_or_default());
        let checks = Checks::At(&counts[..counts.partition_point(|&count| count < harmless)]);
        for (highest, chance) in self.chances.iter_mut().zip(calculate(config.nominal_entries(), limit, &checks)) {
            *highest = highest.max(chance);
        }
        self.servers_done += 1;
        Ok(false)
    }
}
