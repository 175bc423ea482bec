//! An exit rule at work: it hashes what a leaf feeds it, and remembers its last answer.

use super::Estimator;
use super::model::ExpectedSketch;
use super::share::{Model, Share};
use super::table::DistinctTable;
use super::written::WrittenExit;
use super::{
    Config, EXIT, ExactTracker, ExitRule, Flushed, Mode, NewEstimator, NoExit, Progress, RowCounter, SketchTracker,
    memory,
};
use crate::formula::Formulas;
use crate::hash::value_hash;
use crate::prelude::*;

/// Each server has one, or all share one.
pub(super) struct Tracker {
    pub rule: Box<dyn ExitRule>,
    /// What the rule last compared with the limit.
    pub count: u64,
    pub has_said_stop: bool,
    /// On a described table, all that it has been fed.
    heard: Option<Share>,
}

impl Tracker {
    pub fn new(
        config: &Config,
        theta: Option<NewEstimator>,
        formulas: &Formulas,
        described: Option<&Model>,
    ) -> Result<Self> {
        let limit = config.limit.unwrap_or(u64::MAX);
        let sketch: Option<Box<dyn Estimator>> = match config.sketch {
            Some(family) if described.is_some() => {
                Some(Box::new(ExpectedSketch::new(family, config.nominal_entries())))
            }
            Some(family) => Some(family.maker(theta)?(config.nominal_entries())),
            None => None,
        };
        let rule: Box<dyn ExitRule> = match (config.mode, formulas.answering(&EXIT), sketch, config.std_dev) {
            (Mode::Custom, Some(formula), sketch, _) => Box::new(WrittenExit::new(formula, config.clone(), sketch)),
            (Mode::Estimated, _, Some(sketch), Some(std_dev)) => Box::new(SketchTracker::new(limit, sketch, std_dev)),
            (Mode::Exact, ..) => Box::new(ExactTracker::new(limit)),
            (Mode::RowCounter, ..) => Box::new(RowCounter::new(limit)),
            _ => Box::new(NoExit),
        };
        Ok(Self { rule, count: 0, has_said_stop: false, heard: described.map(Model::nothing) })
    }

    /// Tells the rule of a table's values and asks it. Returns how many values had to be hashed.
    pub fn feed(&mut self, config: &Config, table: &mut DistinctTable, progress: Progress) -> u64 {
        let values = &table.values;
        let hashed = if config.hashes_values() { values.len() } else { 0 };
        let hashes = Vec::from_iter((0..hashed).map(|id| value_hash(config.hash_seed, values.row(id))));
        if let Some((heard, unheard)) = self.heard.as_mut().zip(table.take_unheard()) {
            heard.add(&unheard);
        }
        let expected = self.heard.as_ref().map(Share::count);
        let decision = self.rule.after_flush(&Flushed { rows: table.len(), hashes: &hashes, progress, expected });
        self.count = decision.count;
        self.has_said_stop = decision.may_stop;
        if config.hashes_values() { table.len() } else { 0 }
    }

    /// By the model in [`memory`]. A sketch is charged for all the room that it has.
    pub fn bytes(&self, config: &Config) -> u64 {
        let exact = if config.counts_exactly { memory::HASH * self.count } else { 0 };
        exact + config.sketch.map_or(0, |family| memory::of_sketch(family, config.nominal_entries()))
    }
}
