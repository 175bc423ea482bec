//! The least ratio that lets a query pass, from one run of it with the guard off.
//!
//! The guard tests counts so far, so a query's final ratio is not enough. It is cancelled if at any report
//! joined is above the floor and joined / original is above the ratio. The highest such quotient is therefore
//! the least ratio that lets the query pass.

use super::rule::Fraction;
use super::{Counts, RatioGuard};
use crate::scenario::Domain;

/// The highest joined / original among the reports above the floor, if there has been one.
#[derive(Default)]
pub(super) struct Peak(Option<Fraction>);

impl Peak {
    pub fn note(&mut self, guard: &RatioGuard, counts: &Counts) {
        for test in guard.tests(counts).filter(|test| test.joined > guard.floor) {
            let ratio = Fraction(test.joined, test.original);
            if self.0.is_none_or(|peak| ratio.exceeds(peak)) {
                self.0 = Some(ratio);
            }
        }
    }

    /// In millionths, rounded up. With no original row, no ratio is enough.
    pub fn least_ratio(&self) -> Option<u64> {
        let Fraction(joined, original) = self.0?;
        let millionths = (original > 0).then(|| (u128::from(joined) * Domain::ONE as u128).div_ceil(original.into()));
        Some(millionths.and_then(|millionths| millionths.try_into().ok()).unwrap_or(u64::MAX))
    }
}
