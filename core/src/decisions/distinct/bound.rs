//! The lower bound that DataSketches publishes for a theta sketch, which its Rust crate keeps private.
//!
//! Of n distinct values, the number that hash below theta is binomial. The bound is the n for which
//! seeing at least the retained number has the tail probability of the chosen standard deviations.

use libm::{erfc, exp, pow, sqrt};

use super::StdDev;

/// Above this many retained hashes, the normal approximation is used as it is.
const FEW: u64 = 120;
/// With few hashes, the tail is summed exactly while the estimate is at most this.
const SMALL_ESTIMATE: f64 = 360.0;

/// The chance that a standard normal variable is at most `z`.
pub(crate) fn normal(z: f64) -> f64 {
    erfc(-z / core::f64::consts::SQRT_2) / 2.0
}

/// The bound for one number of retained hashes, as a function of theta.
pub struct LowerBound {
    retained: u64,
    tail: f64,
    /// The deviations that the normal approximation uses.
    deviations: f64,
}

impl LowerBound {
    /// `retained` is at least 32, as in any sketch that has discarded.
    pub fn new(retained: u64, std_dev: StdDev) -> Self {
        let asked = f64::from(std_dev as u8);
        let tail = normal(-asked);
        if retained > FEW {
            return Self { retained, tail, deviations: asked };
        }
        // With few hashes, the deviations are adjusted so that the approximation is exact as theta nears 0,
        // where the binomial becomes a Poisson distribution.
        let mean = crossing(0.0, retained as f64, 50, |mean| poisson_at_least(retained, mean) <= tail);
        Self { retained, tail, deviations: (retained as f64 - 0.5 - mean) / sqrt(mean) }
    }

    /// The bound of a sketch whose threshold is `theta`.
    pub fn at(&self, theta: f64) -> f64 {
        let retained = self.retained as f64;
        let is_exact = self.retained <= FEW && retained / theta <= SMALL_ESTIMATE;
        (if is_exact { self.summed(theta) } else { self.approximated(theta) }).clamp(retained, retained / theta)
    }

    /// The largest theta at which the bound reaches `limit`, which is above the retained number.
    pub(crate) fn theta_for(&self, limit: f64) -> f64 {
        let estimate_reaches = self.retained as f64 / limit;
        crossing(estimate_reaches / 4.0, estimate_reaches, 22, |theta| self.at(theta) >= limit)
    }

    /// Solves n·theta + z·sqrt(n·theta·(1 - theta)) = retained - 1/2, a quadratic in sqrt(n·theta).
    fn approximated(&self, theta: f64) -> f64 {
        let spread = self.deviations * sqrt(1.0 - theta);
        let root = (sqrt(spread * spread + 4.0 * (self.retained as f64 - 0.5)) - spread) / 2.0;
        root * root / theta - 0.5
    }

    /// The largest n for which the last retained hash comes within n values no more often than the tail allows.
    fn summed(&self, theta: f64) -> f64 {
        let retained = self.retained as f64;
        let (mut chance_at, mut chance_by) = (pow(theta, retained), 0.0);
        let mut values = retained - 1.0;
        while chance_by + chance_at <= self.tail {
            chance_by += chance_at;
            values += 1.0;
            chance_at *= (1.0 - theta) * values / (values + 1.0 - retained);
        }
        values
    }
}

fn poisson_at_least(count: u64, mean: f64) -> f64 {
    let terms =
        (0..count).scan(exp(-mean), |term, seen| Some(core::mem::replace(term, *term * mean / (seen + 1) as f64)));
    1.0 - terms.sum::<f64>()
}

/// Where `holds` turns from true to false, by bisection.
fn crossing(mut low: f64, mut high: f64, halvings: u32, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..halvings {
        let middle = (low + high) / 2.0;
        *(if holds(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}
