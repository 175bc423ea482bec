//! The chance of a short result, without a trial for each value.
//!
//! A sketch only compares hashes, so its state follows from order statistics of uniform numbers:
//!
//! - A discard multiplies theta by a beta variable, and the next comes after a negative binomial number
//!   of values. That gives a whole history in a few dozen draws, even for a LIMIT of 10^9.
//! - Between discards the bound only grows, so only the last check of each such *epoch* matters.
//! - At a check after n values with r retained, theta is the (r + 1)th smallest of n uniform numbers,
//!   and that value is independent of r. So its chance of being too small is integrated, not sampled.
//!
//! The last check before LIMIT gives most of the risk. An earlier epoch adds to it only when a discard
//! falls just before LIMIT, and that share is found by integrating over the size of the smallest theta
//! with the gaps to the earlier ones held fixed.

use hashbrown::HashMap;
use libm::{cbrt, round, sqrt};
use rand_distr::{Distribution, Gamma, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::decisions::distinct::bound::{LowerBound, normal};
use crate::decisions::distinct::{StdDev, exact_capacity};
use crate::prelude::*;

const HISTORIES: u32 = 1_500;

/// The true counts, all below LIMIT, at which the bound is tested.
pub enum Checks<'a> {
    /// At every multiple of this. With 1 it is the ceiling: no flushes can fall worse.
    Every(u64),
    /// At these, which ascend.
    At(&'a [u64]),
}

impl Checks<'_> {
    fn last_up_to(&self, count: u64) -> u64 {
        match self {
            Self::Every(batch) => count / batch * batch,
            Self::At(counts) => counts[..counts.partition_point(|&check| check <= count)].last().copied().unwrap_or(0),
        }
    }
}

/// The sketch at the last check of an epoch.
struct Checked {
    theta: f64,
    retained: u64,
}

/// The chance, for each standard deviation, that the bound reaches `limit` at one of `checks`.
///
/// It is exactly 0 only if the sketch cannot have discarded by the last check.
pub fn calculate(nominal_entries: u32, limit: u64, checks: &Checks) -> [f64; 3] {
    let last = checks.last_up_to(limit.saturating_sub(1));
    if last <= exact_capacity(nominal_entries) {
        return [0.0; 3];
    }
    // A fixed seed keeps the figure steady while a slider moves.
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(0));
    let mut known = HashMap::new();
    let mut sums = [0.0; 3];
    for _ in 0..HISTORIES {
        let history = history(&mut dice, nominal_entries, last, checks);
        let Some(latest) = history.last() else { continue };
        // Uniform order statistics are partial sums of exponential gaps, divided by the sum of all n + 1.
        let total = dice.gamma(last as f64 + 1.0);
        let rank = latest.retained as f64 + 1.0;
        for (sum, std_dev) in sums.iter_mut().zip(StdDev::ALL) {
            let mut too_small = |checked: &Checked| {
                *known
                    .entry((checked.retained, std_dev as u8))
                    .or_insert_with(|| LowerBound::new(checked.retained, std_dev).theta_for(limit as f64))
            };
            let latest_alone = beta(rank, last as f64 + 1.0 - rank, too_small(latest));
            // How small the latest theta's partial sum must be for one epoch's bound to reach LIMIT.
            let mut needed = |checked: &Checked| {
                let theta = too_small(checked);
                total * (theta * (1.0 - latest.theta) - (checked.theta - latest.theta)) / (1.0 - theta)
            };
            let any_epoch = history.iter().rev().take(EPOCHS).map(&mut needed).fold(0.0, f64::max);
            *sum += latest_alone + (gamma(rank, any_epoch) - gamma(rank, needed(latest)));
        }
    }
    sums.map(|sum| (sum / f64::from(HISTORIES)).clamp(f64::MIN_POSITIVE, 1.0))
}

/// Each epoch nearly doubles the count, so one further back than this would need an estimate several times too high.
const EPOCHS: usize = 3;

/// Draws a sketch's epochs up to the check at `last`.
fn history(dice: &mut Dice, nominal_entries: u32, last: u64, checks: &Checks) -> Vec<Checked> {
    let (kept, full) = (u64::from(nominal_entries), exact_capacity(nominal_entries) + 1);
    let gained = (full - kept) as f64;
    let (mut start, mut theta, mut history) = (full, 1.0, Vec::new());
    while start <= last {
        let below = dice.gamma(kept as f64 + 1.0);
        theta *= below / (below + dice.gamma(gained));
        // The values that hash above theta, by the gamma law with the negative binomial's mean and variance.
        let length = gained + round(dice.gamma(gained * (1.0 - theta)) / theta);
        let check = checks.last_up_to(last.min(start + length as u64 - 1));
        if check >= start {
            // Which of the epoch's hashes came before the check is hypergeometric, and close to normal.
            let (others, part) = (gained - 1.0, (check - start) as f64 / (length - 1.0));
            let spread = sqrt(others * part * (1.0 - part) * (length - gained) / (length - 2.0));
            let retained = kept
                + round(others * part + spread * dice.normal()).clamp(0.0, others.min((check - start) as f64)) as u64;
            history.push(Checked { theta, retained });
        }
        start += length as u64;
    }
    history
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn gamma(&mut self, shape: f64) -> f64 {
        Gamma::new(shape, 1.0).map_or(0.0, |gamma| gamma.sample(&mut self.0))
    }

    fn normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.0)
    }
}

/// The gamma distribution function, by Wilson and Hilferty's cube root. Shapes here are at least 33.
fn gamma(shape: f64, at: f64) -> f64 {
    normal((cbrt(at / shape) - 1.0 + 1.0 / (9.0 * shape)) * 3.0 * sqrt(shape))
}

/// The beta distribution function, by Paulson's extension of the same to a ratio of two gammas.
fn beta(a: f64, b: f64, at: f64) -> f64 {
    let (ratio, of_a, of_b) = (cbrt(at * b / ((1.0 - at) * a)), 1.0 / (9.0 * a), 1.0 / (9.0 * b));
    normal(((1.0 - of_b) * ratio - (1.0 - of_a)) / sqrt(ratio * ratio * of_b + of_a))
}
