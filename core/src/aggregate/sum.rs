//! SUM and AVG. A sum of integers or decimals is exact and widens, and an average is a DOUBLE.

use bigdecimal::BigDecimal;

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::prelude::*;
use crate::table::decimal::{is_scaled, power_of_ten};
use crate::table::{Class, Field, Type, float_cell, word_float};

/// An average is a sum and a count until the end. Nearly every total fits in these few bytes, so many stay in the cache.
#[derive(Clone, Default)]
pub struct Total {
    /// At the argument's scale.
    digits: i64,
    count: i32,
    rest: Option<Box<Rest>>,
}

/// What a total has carried over, since it did not fit.
#[derive(Clone, Default)]
struct Rest {
    digits: i128,
    count: i64,
    /// The sum of the decimals that are too long for a word.
    spilled: Option<BigDecimal>,
}

impl Total {
    /// Without any spilled decimals.
    pub fn digits(&self) -> i128 {
        self.rest.as_ref().map_or(0, |rest| rest.digits) + i128::from(self.digits)
    }

    pub fn count(&self) -> i64 {
        self.rest.as_ref().map_or(0, |rest| rest.count) + i64::from(self.count)
    }

    fn spilled(&self) -> Option<&BigDecimal> {
        self.rest.as_ref()?.spilled.as_ref()
    }

    #[inline(always)]
    fn add(&mut self, digits: i64, count: i32) {
        match (self.digits.checked_add(digits), self.count.checked_add(count)) {
            (Some(digits), Some(count)) => (self.digits, self.count) = (digits, count),
            _ => _ = self.carry(digits.into(), count.into()),
        }
    }

    #[cold]
    #[inline(never)]
    fn carry(&mut self, digits: i128, count: i64) -> &mut Rest {
        let rest = self.rest.get_or_insert_default();
        rest.digits += digits + i128::from(core::mem::take(&mut self.digits));
        rest.count += count + i64::from(core::mem::take(&mut self.count));
        rest
    }
}

/// Of integers or decimals.
pub struct ExactSum {
    pub argument: Field,
    /// An average has none.
    result: Option<Field>,
}

impl ExactSum {
    pub fn of(argument: &Field) -> Self {
        Self { argument: argument.clone(), result: None }
    }

    pub fn with_all_digits(&self, total: &Total) -> BigDecimal {
        let sum = BigDecimal::new(total.digits().into(), self.argument.scale.unwrap_or(0).into());
        total.spilled().into_iter().fold(sum, |sum, spilled| sum + spilled)
    }

    /// Adds a very large integer or a spilled decimal, or with a negative sign takes it out.
    #[cold]
    #[inline(never)]
    fn change(&self, total: &mut Total, word: i64, sign: i8) {
        if self.argument.scale.is_some() {
            *total.carry(0, sign.into()).spilled.get_or_insert_default() += self.argument.decimal(word) * sign;
        } else {
            total.carry(i128::from(sign) * i128::from(word), sign.into());
        }
    }
}

impl Function for ExactSum {
    type State = Total;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|sum, total, word| match is_scaled(word) {
        true => total.add(-word, -1),
        false => sum.change(total, word, -1),
    });
    const ADD_SUBTOTAL: Option<fn(&mut Total, i64, u32)> = Some(|total, sum, rows| total.add(sum, rows as i32));

    #[inline(always)]
    fn add(&self, total: &mut Total, word: i64, _: Row) {
        if is_scaled(word) { total.add(word, 1) } else { self.change(total, word, 1) }
    }

    fn peek(total: &Total) -> i64 {
        total.digits ^ i64::from(total.count)
    }

    fn text(&self, total: &Total) -> Option<String> {
        self.result.is_none().then(|| format!("{} ÷ {}", self.with_all_digits(total).to_plain_string(), total.count()))
    }

    fn value(&self, total: &mut Total) -> Result<Option<i64>> {
        let one = || power_of_ten(self.argument.scale.unwrap_or(0)) as f64;
        let count = total.count();
        Ok(match (&self.result, total.spilled().is_some()) {
            _ if count == 0 => None,
            (Some(result), false) => Some(result.wide_word(total.digits())),
            (Some(result), true) => Some(result.decimal_word(&self.with_all_digits(total))),
            (None, false) => float_cell(total.digits() as f64 / (count as f64 * one())),
            (None, true) => {
                self.with_all_digits(total).to_string().parse().ok().and_then(|sum: f64| float_cell(sum / count as f64))
            }
        })
    }
}

struct FloatSum {
    is_average: bool,
}

impl Function for FloatSum {
    /// The sum and the count.
    type State = (f64, i64);
    const SLIDE: Slide<Self> =
        Slide::<Self>::Merge(|_, (sum, count), later| (*sum, *count) = (*sum + later.0, *count + later.1));

    #[inline]
    fn add(&self, (sum, count): &mut (f64, i64), word: i64, _: Row) {
        *sum += word_float(word);
        *count += 1;
    }

    fn peek((sum, count): &(f64, i64)) -> i64 {
        sum.to_bits() as i64 ^ count
    }

    fn text(&self, (sum, count): &(f64, i64)) -> Option<String> {
        self.is_average.then(|| format!("{sum} ÷ {count}"))
    }

    fn value(&self, &mut (sum, count): &mut (f64, i64)) -> Result<Option<i64>> {
        Ok(float_cell(if self.is_average { sum / count as f64 } else { sum }).filter(|_| count > 0))
    }
}

fn of(call: &Signature, is_average: bool) -> Result<Aggregate> {
    let input = if call.field().ty == Type::Boolean { call.arguments[0].clone() } else { call.number(0)? };
    let argument = input.field.clone();
    let result = match argument.class() {
        _ if is_average => Field::computed(Type::Double),
        Class::Float => Field::computed(Type::Double),
        Class::Decimal => argument.anew(),
        _ => Field::of_wide_integers(),
    };
    Ok(match argument.class() {
        Class::Float => Aggregate::new(call, FloatSum { is_average }, vec![input], result),
        _ => Aggregate::new(
            call,
            ExactSum { argument, result: (!is_average).then(|| result.clone()) },
            vec![input],
            result,
        ),
    })
}

pub fn sum(call: &Signature) -> Result<Aggregate> {
    of(call, false)
}

pub fn average(call: &Signature) -> Result<Aggregate> {
    of(call, true)
}
