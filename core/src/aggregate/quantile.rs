//! MEDIAN and the exact quantiles.
//!
//! The values are kept in order, in two halves that meet at the wanted rank. When a window's frame slides, the rank moves
//! by a row or so, and so only a value or so changes halves.

use alloc::collections::BTreeMap;
use core::cmp::Ordering;

use bigdecimal::{BigDecimal, RoundingMode};

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::prelude::*;
use crate::table::{Class, Field, Type, decimal, float_cell, word_float};

/// A word that orders as its value does.
#[derive(Clone)]
pub(super) struct Ranked(pub i64, pub Rc<Field>);

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        self.1.compare(self.0, other.0)
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Ranked {}

/// Values in order, each with its rows.
#[derive(Clone, Default)]
struct Half {
    counts: BTreeMap<Ranked, u64>,
    rows: u64,
}

impl Half {
    fn put(&mut self, value: Ranked, rows: u64) {
        *self.counts.entry(value).or_default() += rows;
        self.rows += rows;
    }

    /// Takes out at most so many rows of a value, and says how many it did.
    fn take(&mut self, value: &Ranked, most: u64) -> u64 {
        let Some(count) = self.counts.get_mut(value) else { return 0 };
        let taken = most.min(*count);
        *count -= taken;
        if *count == 0 {
            self.counts.remove(value);
        }
        self.rows -= taken;
        taken
    }
}

/// No value of `low` is above one of `high`.
#[derive(Clone, Default)]
struct Halves {
    low: Half,
    high: Half,
}

impl Halves {
    /// The words of the value at a rank, from 0, and of the one after it.
    fn at(&mut self, rank: u64) -> Option<(i64, i64)> {
        while self.low.rows > rank + 1 {
            let value = self.low.counts.last_key_value()?.0.clone();
            let rows = self.low.take(&value, self.low.rows - rank - 1);
            self.high.put(value, rows);
        }
        while self.low.rows < rank + 1 {
            let value = self.high.counts.first_key_value()?.0.clone();
            let rows = self.high.take(&value, rank + 1 - self.low.rows);
            self.low.put(value, rows);
        }
        let own = self.low.counts.last_key_value()?.0.0;
        Some((own, self.high.counts.first_key_value().map_or(own, |(next, _)| next.0)))
    }
}

#[derive(Clone, Copy)]
enum Method {
    /// Between the two nearest values.
    Continuous,
    /// The first value that has at least that share of the rows at or below it.
    Discrete,
    /// Pinot's: the value at the share times the count, rounded down and counted from 0.
    Floor,
}

struct Quantile {
    field: Rc<Field>,
    result: Field,
    /// A negative one counts from the top.
    share: f64,
    method: Method,
}

impl Quantile {
    fn between(&self, low: i64, high: i64, part: f64) -> Option<i64> {
        match self.field.class() {
            Class::Float if part == 0.0 || low == high => Some(low),
            Class::Float => float_cell(word_float(low) * (1.0 - part) + word_float(high) * part),
            Class::Decimal => {
                let [low, high] = [low, high].map(|word| self.field.decimal(word));
                let exact: BigDecimal = &low + (high - &low) * decimal::of_double(part)?;
                let scale = self.field.declared_scale.unwrap_or(decimal::MOST_SCALE / 2);
                let scale = i64::from(scale).max(self.field.scale.unwrap_or(0).into());
                Some(self.result.decimal_word(&exact.with_scale_round(scale, RoundingMode::Down)))
            }
            _ => Some(low.saturating_add(libm::round(high.abs_diff(low) as f64 * part) as i64)),
        }
    }
}

impl Function for Quantile {
    type State = Halves;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|quantile, halves, word| {
        let value = Ranked(word, quantile.field.clone());
        if halves.high.take(&value, 1) == 0 {
            halves.low.take(&value, 1);
        }
    });

    fn add(&self, halves: &mut Halves, word: i64, _: Row) {
        let value = Ranked(word, self.field.clone());
        let is_low = halves.low.counts.last_key_value().is_some_and(|(highest, _)| value < *highest);
        if is_low { halves.low.put(value, 1) } else { halves.high.put(value, 1) }
    }

    fn value(&self, halves: &mut Halves) -> Result<Option<i64>> {
        let Some(last) = (halves.low.rows + halves.high.rows).checked_sub(1) else { return Ok(None) };
        let (rows, share) = ((last + 1) as f64, self.share.abs());
        let place = match self.method {
            Method::Continuous => last as f64 * share,
            Method::Discrete => (rows - libm::floor(rows - rows * share) - 1.0).max(0.0),
            Method::Floor => libm::floor(rows * share / 100.0).min(last as f64),
        };
        let place = if self.share.is_sign_negative() { last as f64 - place } else { place };
        Ok(halves.at(place as u64).and_then(|(low, high)| match self.method {
            Method::Continuous => self.between(low, high, place - libm::floor(place)),
            Method::Discrete | Method::Floor => Some(low),
        }))
    }

    fn growth(&self) -> (u64, u64) {
        (40, u64::MAX)
    }
}

fn of(call: &Signature, share: f64, method: Method) -> Result<Aggregate> {
    let input = match (method, call.field().ty) {
        (Method::Discrete, _) | (Method::Continuous, Type::BigDecimal | Type::Timestamp) => call.arguments[0].clone(),
        (Method::Continuous, Type::Date) => call.arguments[0].clone().converted(&Field::computed(Type::Timestamp))?,
        _ => call.double(0)?,
    };
    let field = Field { nullable: true, ..input.field.clone() };
    let result = if matches!(method, Method::Continuous) { field.anew() } else { field.clone() };
    Ok(Aggregate::new(
        call,
        Quantile { field: Rc::new(field), result: result.clone(), share, method },
        vec![input],
        result,
    ))
}

/// Nothing lies between two texts, so theirs is the lower of the middle two.
pub fn median(call: &Signature) -> Result<Aggregate> {
    let has_between = call.field().is_numeric() || call.field().class() == Class::Timestamp;
    of(call, 0.5, if has_between { Method::Continuous } else { Method::Discrete })
}

pub fn continuous(call: &Signature) -> Result<Aggregate> {
    of(call, call.constant(1, -1.0, 1.0)?, Method::Continuous)
}

pub fn discrete(call: &Signature) -> Result<Aggregate> {
    of(call, call.constant(1, -1.0, 1.0)?, Method::Discrete)
}

pub fn percentile(call: &Signature) -> Result<Aggregate> {
    of(call, call.constant(1, 0.0, 100.0)?, Method::Floor)
}
