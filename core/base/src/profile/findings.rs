//! The worst operator of each kind in a profile. Whether one is worth mending is for the reader to judge.

use super::{Multiplied, Operator, Profile};

/// A misestimate is at least so many times too high or too low, and the larger of its two numbers at least so large.
const LEAST_RATIO: f64 = 10.0;
const LEAST_MISESTIMATED_ROWS: u64 = 100;
/// An operator only passes on its inputs' error unless it makes that at least so many times as large.
const LEAST_OWN_RATIO: f64 = 2.0;
const LEAST_DISCARDED_ROWS: u64 = 1_000;

pub struct Findings<'a> {
    pub multiplied: Option<Multiplied<'a>>,
    pub misestimate: Option<&'a Operator>,
    pub discarded: Option<&'a Operator>,
    /// With its share of the time.
    pub slow: Option<(&'a Operator, f64)>,
    pub spilled: Option<&'a Operator>,
}

impl Profile {
    pub fn findings(&self) -> Findings<'_> {
        let operators = self.operators();
        // Of equals the last wins, and that is the one nearest to the tables.
        let worst = |measure: &dyn Fn(&Operator) -> Option<f64>| {
            let measured = operators.iter().filter_map(|&operator| Some((operator, measure(operator)?)));
            measured.filter(|(_, amount)| *amount > 0.0).max_by(|(_, one), (_, other)| one.total_cmp(other))
        };
        // A query that was cut short has not returned all that it would have.
        let misestimate =
            |operator: &Operator| own_misestimate(operator).filter(|&ratio| !self.incomplete || ratio > 1.0);
        Findings {
            multiplied: self.multiplied(),
            misestimate: worst(&|operator| misestimate(operator).map(either_way)).map(|(operator, _)| operator),
            discarded: worst(&|operator| Some(wasted_rows(operator)? as f64)).map(|(operator, _)| operator),
            slow: worst(&|operator| operator.ms).map(|(operator, ms)| (operator, ms / self.operators_ms())),
            spilled: worst(&|operator| Some(operator.spilled_bytes? as f64)).map(|(operator, _)| operator),
        }
    }
}

impl Operator {
    /// Its rows over its estimate. Neither counts as less than one.
    pub fn error(&self) -> Option<f64> {
        Some(self.rows.max(1) as f64 / self.estimated_rows?.max(1) as f64)
    }
}

fn either_way(ratio: f64) -> f64 {
    ratio.max(1.0 / ratio)
}

/// An operator's error, if that is large and begins there.
fn own_misestimate(operator: &Operator) -> Option<f64> {
    let error = operator.error().filter(|&error| either_way(error) >= LEAST_RATIO && operator.excuse.is_none())?;
    let is_large = operator.rows.max(operator.estimated_rows?) >= LEAST_MISESTIMATED_ROWS;
    // A join's inputs multiply their errors. Only those that point its own way can explain any of it.
    let same_way = operator.inputs().map(handed_up).filter(|&input| (input > 1.0) == (error > 1.0));
    let inherited: f64 = same_way.map(either_way).product();
    (is_large && either_way(error) >= LEAST_OWN_RATIO * inherited).then_some(error)
}

/// The error that an operator gives to what reads it. One that has no estimate gives that of its first input.
fn handed_up(operator: &Operator) -> f64 {
    let mut beneath = core::iter::successors(Some(operator), |operator| operator.inputs().next());
    beneath.find_map(Operator::error).unwrap_or(1.0)
}

/// The rows that it discarded, if those are many, and over nine in ten.
fn wasted_rows(operator: &Operator) -> Option<u64> {
    let is_wasteful = |&rows: &u64| rows >= LEAST_DISCARDED_ROWS && rows > operator.rows.saturating_mul(9);
    operator.discarded_rows.filter(is_wasteful)
}
