//! The guard's rule, in whole numbers, so that "equal passes" holds for any ratio.

use super::Counts;
use crate::prelude::*;
use crate::scenario::{Domain, Scenario, settings};

/// What counts as joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counting {
    /// Every join's output, added up: the proposal.
    Sum,
    Largest,
    /// Each join against its own two inputs. Fan-outs multiply along a chain, so this misses the product.
    PerJoin,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// In millionths. 0 turns the guard off.
    pub ratio: u64,
    pub floor: u64,
    pub counting: Counting,
    /// Batches between two reports.
    pub interval: u64,
    /// Impala's `JOIN_ROWS_PRODUCED_LIMIT`. 0 is off.
    pub rows_limit: u64,
    pub unique_keys: bool,
}

/// The numbers that the rule compares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub original: u64,
    pub joined: u64,
    /// `u64::MAX` while the guard is off.
    pub allowed: u64,
    /// The join that was tested, when each is on its own.
    pub join: Option<usize>,
}

impl Test {
    pub fn is_over(&self) -> bool {
        self.joined > self.allowed
    }
}

/// Whether the fraction `one` is above `other`.
pub(super) fn exceeds(one: (u64, u64), other: (u64, u64)) -> bool {
    u128::from(one.0) * u128::from(other.1) > u128::from(other.0) * u128::from(one.1)
}

impl Rule {
    pub fn of(scenario: &Scenario) -> Self {
        Self {
            ratio: settings::RATIO.value(scenario) as u64,
            floor: settings::FLOOR.value(scenario) as u64,
            counting: [Counting::Sum, Counting::Largest, Counting::PerJoin]
                [settings::COUNTING.value(scenario) as usize],
            interval: settings::REPORT_BATCHES.value(scenario) as u64,
            rows_limit: settings::JOIN_ROWS_LIMIT.value(scenario) as u64,
            unique_keys: settings::UNIQUE_KEYS.value(scenario) != 0,
        }
    }

    /// The most joined rows that pass. Rows are whole, so rounding the product down changes no verdict.
    pub fn allowed(&self, original: u64) -> u64 {
        let product = match self.ratio.checked_mul(original) {
            _ if self.ratio == 0 => u64::MAX,
            Some(product) => product / Domain::ONE as u64,
            None => {
                (u128::from(self.ratio) * u128::from(original) / Domain::ONE as u128).try_into().unwrap_or(u64::MAX)
            }
        };
        product.max(self.floor)
    }

    /// One test for the whole query, or one for each join.
    pub(super) fn tests<'a>(&'a self, counts: &'a Counts) -> impl Iterator<Item = Test> + 'a {
        let tests = if self.counting == Counting::PerJoin { counts.joins.len() } else { 1 };
        (0..tests).map(move |index| {
            let (original, joined, join) = match self.counting {
                Counting::Sum => (counts.original(), counts.sum(), None),
                Counting::Largest => (counts.original(), counts.largest(), None),
                Counting::PerJoin => (
                    counts.input(index).saturating_add(counts.joins[index].built),
                    counts.joins[index].out,
                    Some(index),
                ),
            };
            Test { original, joined, allowed: self.allowed(original), join }
        })
    }

    /// The test that is furthest over its allowance, or nearest to it.
    pub fn test(&self, counts: &Counts) -> Test {
        let nearer = |one: Test, other: Test| match one.allowed == 0
            || exceeds((other.joined, other.allowed), (one.joined, one.allowed))
        {
            true if other.is_over() || !one.is_over() => other,
            _ => one,
        };
        self.tests(counts).reduce(nearer).unwrap_or_default()
    }

    /// The most rows that the last join of a query that completes can return, if these settings bound that.
    /// A planner could rely on it, because a query that passes it is cancelled.
    pub(crate) fn output_bound(&self, driver: u64, builds: &[u64]) -> Option<u64> {
        let by_ratio = match self.counting {
            Counting::PerJoin => builds.iter().fold(driver, |input, &build| self.allowed(input.saturating_add(build))),
            _ => self.allowed(driver + builds.iter().sum::<u64>()),
        };
        let bounds = [(self.ratio > 0, by_ratio), (self.rows_limit > 0, self.rows_limit), (self.unique_keys, driver)];
        bounds.into_iter().filter(|(is_enforced, _)| *is_enforced).map(|(_, bound)| bound).min()
    }
}
