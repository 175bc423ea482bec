//! How often estimated mode stops short: measured on the real sketch, and calculated.
//!
//! The exit tests a *confidence* bound, which now and then lies above the truth. If it reaches LIMIT
//! at a flush where the true count has not, the result is short. [`Trials`] is the experiment of
//! Pinot's pull request 19668. [`calculate`] gives the same probability without feeding a sketch.

mod calculated;
mod operator;
mod request;
pub(super) mod settings;
mod trials;

pub use crate::decisions::distinct::bound::LowerBound;
pub use calculated::{Checks, calculate};
pub use operator::{OwnFlushes, Seeds};
pub use request::Risk;
pub use trials::Trials;

use crate::decisions::distinct::{Family, nominal_entries};
use crate::hash::mix;
use crate::prelude::*;
use crate::query::{ColumnRef, Name, Query, TableRef};
use crate::scenario::settings as all_settings;
use crate::scenario::{Scenario, TableSource, VERSION};
use crate::table::{Generator, Sequence};

/// How many short trials a tally remembers for replay.
const EXAMPLES: usize = 12;
/// A replay starts with one large segment if it would otherwise need more flushes than this.
const REPLAY_FLUSHES: u64 = 200;

impl Risk {
    /// The sketch's size after rounding.
    pub fn entries(&self) -> u32 {
        nominal_entries(self.nominal_entries as u64)
    }

    /// The chance of a short result at each standard deviation. There is a calculation for the theta sketch only.
    pub fn calculated(&self) -> Option<[f64; 3]> {
        let checks = Checks::Every(self.flush_threshold as u64);
        (self.estimator == Family::Theta).then(|| calculate(self.entries(), self.limit as u64, &checks))
    }

    /// A scenario that asks for this experiment and nothing else.
    pub fn scenario(self, seed: i64) -> Scenario {
        Scenario { version: VERSION, seed, risk: Some(self), ..Scenario::default() }
    }

    /// A query that gives the real operator the hashes of one trial, in the same batches.
    ///
    /// Checks that passed changed nothing, so leading batches may be joined into one.
    pub fn replay(&self, example: &Example) -> Result<Scenario> {
        let (limit, batch) = (self.limit as u64, self.flush_threshold as u64);
        let head = (example.stopped_at / batch).saturating_sub(REPLAY_FLUSHES) * batch;
        // Rows go on past LIMIT, so that the stage shows what the exit left unread.
        let rows = (limit + (limit / 8).min(REPLAY_FLUSHES * batch)).next_multiple_of(batch);
        crate::limits::ROWS.check(rows, "risk").and(crate::limits::SEGMENTS.check((rows - head) / batch, "risk"))?;
        let generate =
            Some(Generator::Sequence(Sequence { rows: rows as u32, per_segment: batch as u32, head: head as u32 }));
        let query = Query {
            distinct: true,
            limit: Some(limit),
            ..Query::select(ColumnRef::of("v").into(), TableRef::of(Name::of("trial")))
        };
        let tables = [("trial".into(), TableSource { generate, ..TableSource::default() })].into();
        let mut scenario = Scenario { version: VERSION, tables, query: Some(query), ..Scenario::default() };
        for (setting, value) in [
            (&all_settings::FLUSH_THRESHOLD, self.flush_threshold),
            (&all_settings::TRACKED_BOUND, self.entries().into()),
            (&all_settings::STD_DEV, self.std_dev),
            (&all_settings::ESTIMATOR, self.estimator as i64),
            (&all_settings::QUEUE_SLOTS, 1),
            (&all_settings::HASH_SEED, example.hash_seed),
        ] {
            setting.set(&mut scenario, Some(value));
        }
        Ok(scenario)
    }
}

/// The hash seed of one trial. It depends on nothing else, so trials can be dealt to any number of workers.
fn hash_seed(seed: i64, trial: u32) -> i64 {
    (mix(mix(seed as u64) ^ u64::from(trial)) >> 24) as i64
}

/// One short trial.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Its number, from 0.
    pub trial: u32,
    /// The `distinctHashSeed` that replays it.
    pub hash_seed: i64,
    /// The true count at the exit.
    pub stopped_at: u64,
    /// The rows that it lacked.
    pub missing: u64,
}

/// What some trials came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// How many were run.
    pub trials: u64,
    /// Those whose result was short.
    pub short: u64,
    /// Trials in which a server stopped below LIMIT, whether or not the result showed it.
    pub short_leaves: u64,
    /// Rows lacking, over all short trials and in the worst.
    pub missing: u64,
    /// The most rows that one trial lacked.
    pub most_missing: u64,
    /// The true counts at the end, summed.
    pub counted: u64,
    /// The first few short trials.
    pub examples: Vec<Example>,
}

impl Tally {
    fn note(&mut self, outcome: Example, has_short_leaf: bool) {
        self.add(&Self {
            trials: 1,
            short: (outcome.missing > 0).into(),
            short_leaves: has_short_leaf.into(),
            missing: outcome.missing,
            most_missing: outcome.missing,
            counted: outcome.stopped_at,
            examples: Vec::from_iter((outcome.missing > 0).then_some(outcome)),
        });
    }

    /// Adds trials that were run elsewhere.
    pub fn add(&mut self, other: &Self) {
        self.trials += other.trials;
        self.short += other.short;
        self.short_leaves += other.short_leaves;
        self.missing += other.missing;
        self.most_missing = self.most_missing.max(other.most_missing);
        self.counted += other.counted;
        self.examples.extend(other.examples.iter().take(EXAMPLES - self.examples.len()));
    }

    /// The 95% Wilson interval of the share of short trials.
    pub fn interval(&self) -> [f64; 2] {
        wilson(self.short, self.trials)
    }
}

/// The 95% Wilson score interval of a share. Unlike the normal one, it is not empty at zero events.
pub fn wilson(events: u64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    if trials == 0 {
        return [0.0, 1.0];
    }
    let (hits, total) = (events as f64, trials as f64);
    let reach = Z * libm::sqrt(hits * (total - hits) / total + Z * Z / 4.0);
    let end = |side: f64| (hits + Z * Z / 2.0 + side * reach) / (total + Z * Z);
    [if events == 0 { 0.0 } else { end(-1.0) }, if events == trials { 1.0 } else { end(1.0) }]
}
