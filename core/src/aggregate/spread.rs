//! Variance, standard deviation, covariance, correlation and the line of least squares.
//!
//! The state holds means and sums of squared distances from them, as in Welford's method. Subtracting the square of a sum
//! from a sum of squares would lose every digit where the values are large and close together.

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::prelude::*;
use crate::table::{Field, Type, float_cell, word_float};

/// Of two variables. A function of one has it as both.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    means: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Moments {
    fn merge(&mut self, later: &Self) {
        if self.count == 0.0 || later.count == 0.0 {
            *self = if later.count == 0.0 { *self } else { *later };
            return;
        }
        let count = self.count + later.count;
        let weight = self.count * later.count / count;
        let apart = [0, 1].map(|variable| later.means[variable] - self.means[variable]);
        for (variable, apart) in apart.into_iter().enumerate() {
            self.means[variable] += apart * later.count / count;
            self.squares[variable] += later.squares[variable] + apart * apart * weight;
        }
        self.products += later.products + apart[0] * apart[1] * weight;
        self.count = count;
    }

    /// A sample's mean is taken from the same rows, which costs one degree of freedom.
    fn sample_covariance(&self) -> f64 {
        self.products / (self.count - 1.0)
    }

    fn population_covariance(&self) -> f64 {
        self.products / self.count
    }
}

struct Spread(fn(&Moments) -> f64);

impl Function for Spread {
    type State = Moments;
    const SLIDE: Slide<Self> = Slide::<Self>::Merge(|_, moments, later| moments.merge(later));

    fn add(&self, moments: &mut Moments, word: i64, row: Row) {
        if let Some(other) = row.cell(row.inputs.len() - 1) {
            moments.merge(&Moments { count: 1.0, means: [word, other].map(word_float), ..Moments::default() });
        }
    }

    /// Too few rows make it 0 / 0, which is null.
    fn value(&self, moments: &mut Moments) -> Result<Option<i64>> {
        Ok(float_cell(self.0(moments)).filter(|_| moments.count > 0.0))
    }
}

fn of(call: &Signature, measure: fn(&Moments) -> f64) -> Result<Aggregate> {
    if call.is_distinct && call.arguments.len() > 1 {
        return Err(call.refusal("cannot take DISTINCT. Select the different pairs in a subquery"));
    }
    let inputs = (0..call.arguments.len()).map(|place| call.double(place)).collect::<Result<_>>()?;
    Ok(Aggregate::new(call, Spread(measure), inputs, Field::computed(Type::Double)))
}

pub fn sample_covariance(call: &Signature) -> Result<Aggregate> {
    of(call, Moments::sample_covariance)
}

pub fn population_covariance(call: &Signature) -> Result<Aggregate> {
    of(call, Moments::population_covariance)
}

// A variance is a variable's covariance with itself.
pub use {population_covariance as population_variance, sample_covariance as sample_variance};

pub fn sample_deviation(call: &Signature) -> Result<Aggregate> {
    of(call, |moments| libm::sqrt(moments.sample_covariance()))
}

pub fn population_deviation(call: &Signature) -> Result<Aggregate> {
    of(call, |moments| libm::sqrt(moments.population_covariance()))
}

/// Of the first variable against the second.
pub fn slope(call: &Signature) -> Result<Aggregate> {
    of(call, |Moments { products, squares, .. }| products / squares[1])
}

pub fn intercept(call: &Signature) -> Result<Aggregate> {
    of(call, |Moments { products, squares, means, .. }| means[0] - products / squares[1] * means[1])
}

pub fn correlation(call: &Signature) -> Result<Aggregate> {
    of(call, |Moments { products, squares, .. }| products / (libm::sqrt(squares[0]) * libm::sqrt(squares[1])))
}
