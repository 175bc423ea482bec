//! When a query's joins have made too many rows.
//!
//! IMPALA-10430 proposes to cancel a query when
//!
//! ```text
//! joined > max(ratio × original, floor)
//! ```
//!
//! *Original* rows are those that scans return, and *joined* rows those that joins return. The ratio catches a join
//! that multiplies its input, and the floor spares small queries that do so on purpose. That is [`RatioGuard`].
//! What Impala ships is [`RowsLimit`].

use crate::prelude::*;
use crate::profile::rows_added;
use crate::scenario::Domain;

/// Decides, from the rows that have been counted so far, whether a query must be cancelled.
pub trait JoinGuard {
    /// Asked at each report, and once more when the query has ended.
    fn review(&mut self, counts: &Counts) -> Option<Cancellation>;

    /// What it would say between two reports. The answer cancels nothing; it measures how far a query overshoots.
    fn preview(&mut self, counts: &Counts) -> Option<Cancellation> {
        self.review(counts)
    }
}

/// Why a query is cancelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cancellation {
    /// The test that failed.
    pub cause: Cause,
    /// The join to blame, as a place in [`Counts::joins`].
    pub join: usize,
}

/// The tests that can cancel a query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// [`RatioGuard::test`] gives the numbers.
    Ratio,
    /// One join has returned more rows than the limit.
    RowsLimit,
    /// A rule that the user has written.
    Rule,
    /// Unique keys are required, and a probe row has matched several build rows.
    Duplicate {
        /// As a page shows it.
        key: String,
        /// The build rows that have it.
        matches: u64,
    },
}

/// Rows returned so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// By all scans, build sides too.
    pub original: u64,
    /// By the scan that has returned most.
    pub largest_scan: u64,
    /// The most build rows that one probe row has matched.
    pub max_fan_out: u64,
    /// A join comes after those whose rows it takes.
    pub joins: Vec<JoinCounts>,
}

/// The rows of one join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JoinCounts {
    /// Rows that have reached its probe side.
    pub input: u64,
    /// Rows that have reached its build side.
    pub built: u64,
    /// Probe rows that it has begun on.
    pub probed: u64,
    /// Rows that it has returned.
    pub out: u64,
}

impl Counts {
    /// The counts of a query with so many joins, before it has read a row.
    pub fn new(joins: usize) -> Self {
        Self { joins: vec![JoinCounts::default(); joins], ..Self::default() }
    }

    /// All joins' rows. The sum stops at `u64::MAX` instead of wrapping.
    pub fn sum(&self) -> u64 {
        self.joins.iter().fold(0, |sum, join| sum.saturating_add(join.out))
    }

    /// The rows of the join that has returned most.
    pub fn largest(&self) -> u64 {
        self.joins.iter().map(|join| join.out).max().unwrap_or_default()
    }

    /// The rows that have left the last join, which an INSERT would have written.
    pub fn delivered(&self) -> u64 {
        self.joins.last().map_or(0, |join| join.out)
    }

    /// The join that has added the most rows to its larger input, if any has multiplied them.
    pub fn multiplying(&self) -> Option<usize> {
        let added = |(join, counts): (usize, &JoinCounts)| Some((rows_added(counts.out, counts.larger_input())?, join));
        self.joins.iter().enumerate().rev().filter_map(added).max_by_key(|(added, _)| *added).map(|(_, join)| join)
    }

    /// The join that a cancellation names: that one, or else the one that has returned most.
    pub(super) fn to_blame(&self) -> Option<usize> {
        self.multiplying().or_else(|| (0..self.joins.len()).rev().max_by_key(|&join| self.joins[join].out))
    }
}

impl JoinCounts {
    /// The rows of its probe side or its build side, whichever has more.
    pub fn larger_input(&self) -> u64 {
        self.probed.max(self.built)
    }
}

/// A numerator and a denominator, compared without dividing.
#[derive(Clone, Copy)]
pub(super) struct Fraction(pub u64, pub u64);

impl Fraction {
    pub fn exceeds(self, other: Self) -> bool {
        u128::from(self.0) * u128::from(other.1) > u128::from(other.0) * u128::from(self.1)
    }
}

/// A ratio with six decimals. It is held as a whole number, so that "equal passes" holds for any ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratio {
    millionths: u64,
}

impl Ratio {
    const ONE: u64 = Domain::ONE as u64;

    /// A ratio with no decimals.
    pub fn whole(ratio: u32) -> Self {
        Self { millionths: u64::from(ratio) * Self::ONE }
    }

    /// A ratio of so many millionths.
    pub fn from_millionths(millionths: u64) -> Self {
        Self { millionths }
    }

    /// The ratio times a million.
    pub fn millionths(self) -> u64 {
        self.millionths
    }

    /// Rows are whole, so rounding the product down changes no verdict.
    fn times(self, rows: u64) -> u64 {
        // Dividing 128 bits is slow in WebAssembly, and is seldom needed.
        if let Some(product) = self.millionths.checked_mul(rows) {
            return product / Self::ONE;
        }
        let product = u128::from(self.millionths) * u128::from(rows);
        (product / u128::from(Self::ONE)).try_into().unwrap_or(u64::MAX)
    }
}

/// What counts as joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Counting {
    /// Every join's output, added up: the proposal.
    Sum,
    /// The output of the largest join.
    Largest,
    /// Each join against its own two inputs. Fan-outs multiply along a chain, so this misses the product.
    PerJoin,
}

/// The proposal: cancels when `joined > max(ratio × original, floor)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RatioGuard {
    /// 0 turns the guard off.
    pub ratio: Ratio,
    /// This many joined rows always pass.
    pub floor: u64,
    /// What counts as joined.
    pub counting: Counting,
}

/// The numbers that a [`RatioGuard`] compares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Test {
    /// The rows that the ratio multiplies.
    pub original: u64,
    /// The rows that are compared with `allowed`.
    pub joined: u64,
    /// `u64::MAX` while the guard is off.
    pub allowed: u64,
    /// The join that was tested, when each is on its own.
    pub join: Option<usize>,
}

impl Test {
    /// Equal passes.
    pub fn is_over(&self) -> bool {
        self.joined > self.allowed
    }

    /// Whether it has used more of its allowance than `other` has.
    fn is_worse_than(&self, other: &Self) -> bool {
        if self.is_over() != other.is_over() {
            return self.is_over();
        }
        // A join that is allowed nothing has not started, and tells nothing.
        other.allowed == 0 || Fraction(self.joined, self.allowed).exceeds(Fraction(other.joined, other.allowed))
    }
}

impl RatioGuard {
    /// A guard that allows the greater of `ratio` times the original rows and `floor`.
    pub fn new(ratio: Ratio, floor: u64, counting: Counting) -> Self {
        Self { ratio, floor, counting }
    }

    /// Whether its ratio is above 0.
    pub fn is_on(&self) -> bool {
        self.ratio.millionths > 0
    }

    /// The most joined rows that pass.
    pub fn allowed(&self, original: u64) -> u64 {
        if self.is_on() { self.ratio.times(original).max(self.floor) } else { u64::MAX }
    }

    /// The test that is furthest over its allowance, or nearest to it.
    pub fn test(&self, counts: &Counts) -> Test {
        self.tests(counts)
            .reduce(|worst, next| if next.is_worse_than(&worst) { next } else { worst })
            .unwrap_or_default()
    }

    /// One test for the whole query, or one for each join.
    pub(super) fn tests(&self, counts: &Counts) -> impl Iterator<Item = Test> {
        let test = |original, joined, join| Test { original, joined, allowed: self.allowed(original), join };
        let tests = if self.counting == Counting::PerJoin { counts.joins.len() } else { 1 };
        (0..tests).map(move |index| match self.counting {
            Counting::Sum => test(counts.original, counts.sum(), None),
            Counting::Largest => test(counts.original, counts.largest(), None),
            Counting::PerJoin => {
                let JoinCounts { input, built, out, .. } = counts.joins[index];
                test(input.saturating_add(built), out, Some(index))
            }
        })
    }
}

impl JoinGuard for RatioGuard {
    fn review(&mut self, counts: &Counts) -> Option<Cancellation> {
        let test = self.test(counts);
        if !test.is_over() {
            return None;
        }
        let join = test.join.or_else(|| counts.to_blame())?;
        Some(Cancellation { cause: Cause::Ratio, join })
    }
}

/// Impala's `JOIN_ROWS_PRODUCED_LIMIT`: cancels when any one join has returned more rows than this.
#[derive(Clone, Copy, Debug)]
pub struct RowsLimit {
    most: u64,
}

impl RowsLimit {
    /// It allows each join `most` rows.
    pub fn new(most: u64) -> Self {
        Self { most }
    }
}

impl JoinGuard for RowsLimit {
    fn review(&mut self, counts: &Counts) -> Option<Cancellation> {
        let join = counts.joins.iter().position(|join| join.out > self.most)?;
        Some(Cancellation { cause: Cause::RowsLimit, join })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_stop_at_their_largest_value_and_the_rule_still_decides() {
        let mut guard = RatioGuard::new(Ratio::whole(1_000_000_000), 0, Counting::Sum);
        let mut counts = Counts::new(2);
        counts.original = 10_000_000_000;
        counts.joins[0].out = 10_000_000_000_000_000_000;
        assert_eq!(guard.review(&counts), None);
        counts.joins[1].out = u64::MAX;
        assert_eq!(counts.sum(), u64::MAX);
        assert!(guard.review(&counts).is_some());
    }
}
