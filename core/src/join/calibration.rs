//! Which ratios and floors would cancel a query, from one run of it with the guard off.
//!
//! The guard tests counts so far, so a query's final ratio is not enough. It is cancelled if at any report
//! joined is above the floor and joined / original is above the ratio. For each floor, the highest such
//! quotient among the reports above it is therefore the least ratio that lets the query pass.

use super::Test;
use super::rule::Fraction;
use crate::prelude::*;
use crate::setting::Domain;

/// The floors that calibration is exact at: 0, and six for each power of ten up to 10^10.
pub fn floors() -> Vec<u64> {
    let rounds = (0..10).flat_map(|power| [15, 20, 30, 50, 70, 100].map(|tenths| tenths * 10u64.pow(power) / 10));
    [0].into_iter().chain(rounds).collect()
}

pub(super) struct Profile {
    floors: Vec<u64>,
    /// The highest joined / original among the reports that lie between each floor and the next.
    peaks: Vec<Fraction>,
}

impl Profile {
    pub fn new() -> Self {
        let floors = floors();
        Self { peaks: vec![Fraction(0, 1); floors.len()], floors }
    }

    pub fn note(&mut self, test: &Test) {
        let Some(floor) = self.floors.partition_point(|&floor| floor < test.joined).checked_sub(1) else { return };
        let ratio = Fraction(test.joined, test.original);
        if ratio.exceeds(self.peaks[floor]) {
            self.peaks[floor] = ratio;
        }
    }

    pub fn needed_ratios(&self) -> Vec<u64> {
        let millionths = |&Fraction(joined, original): &Fraction| {
            (u128::from(joined) * Domain::ONE as u128).div_ceil(original.max(1).into())
        };
        let mut needed: Vec<u64> =
            self.peaks.iter().map(|peak| millionths(peak).try_into().unwrap_or(u64::MAX)).collect();
        for floor in (1..needed.len()).rev() {
            needed[floor - 1] = needed[floor - 1].max(needed[floor]);
        }
        needed
    }
}

/// At one floor: every sane query passes from the ratio `least` up, and every runaway is cancelled below `below`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub floor: u64,
    pub least: u64,
    pub below: u64,
}

impl Window {
    /// Whether some ratio does both. A ratio of 0 would turn the guard off.
    pub fn is_open(&self) -> bool {
        self.least.max(1) < self.below
    }
}

/// The window at each floor, given each query's needed ratios.
pub fn separate(sane: &[&[u64]], runaway: &[&[u64]]) -> Vec<Window> {
    let window = |(index, floor)| Window {
        floor,
        least: sane.iter().map(|needed| needed[index]).max().unwrap_or(0),
        below: runaway.iter().map(|needed| needed[index]).min().unwrap_or(u64::MAX),
    };
    floors().into_iter().enumerate().map(window).collect()
}
