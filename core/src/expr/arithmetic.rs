//! Arithmetic, with DuckDB's meaning. Integers must not overflow, decimals are exact, and floats follow IEEE 754.

use bigdecimal::{BigDecimal, Zero};

use super::evaluate::{either_null, fill};
use super::wrong_value;
use crate::batch::Vector;
use crate::lanes::{self, bits_needed};
use crate::limits::DECIMAL_DIGITS;
use crate::prelude::*;
use crate::query::Operator;
use crate::table::decimal::{self, SCALED_BITS, is_scaled, power_of_ten};
use crate::table::{Class, Field, Type, float_cell, word_float};

struct Operation<'a> {
    operator: Operator,
    fields: [&'a Field; 2],
    left: &'a Vector,
    right: &'a Vector,
    result: &'a Field,
}

pub(super) fn apply(
    operator: Operator,
    fields: [&Field; 2],
    left: &Vector,
    right: &Vector,
    result: &Field,
) -> Result<Vector> {
    let operation = Operation { operator, fields, left, right, result };
    operation.refuse_zero_divisor()?;
    if let Some(cells) = operation.on_small_words() {
        return Ok(cells);
    }
    match (result.class(), operator) {
        (Class::Float, Operator::Add) => operation.on_floats(|left, right| left + right),
        (Class::Float, Operator::Subtract) => operation.on_floats(|left, right| left - right),
        (Class::Float, Operator::Multiply) => operation.on_floats(|left, right| left * right),
        (Class::Float, Operator::Remainder) => operation.on_floats(libm::fmod),
        (Class::Float, _) => operation.on_floats(|left, right| left / right),
        (_, Operator::Add) => operation.exactly(i64::checked_add, |left, right| left + right),
        (_, Operator::Subtract) => operation.exactly(i64::checked_sub, |left, right| left - right),
        (_, Operator::Multiply) => operation.exactly(i64::checked_mul, |left, right| left * right),
        (_, Operator::Remainder) => {
            operation.exactly(|left, right| Some(left.wrapping_rem(right)), |left, right| left % right)
        }
        _ => operation.exactly(i64::checked_div, whole_quotient),
    }
}

fn whole_quotient(left: BigDecimal, right: BigDecimal) -> BigDecimal {
    let digits = |number: BigDecimal| number.with_scale(0).into_bigint_and_scale().0;
    (digits(left) / digits(right)).into()
}

impl Operation<'_> {
    #[inline]
    fn each(&self, cell_of: impl Fn(i64, i64) -> Result<Option<i64>>) -> Result<Vector> {
        fill(either_null(self.left, self.right), |row| cell_of(self.left.words[row], self.right.words[row]))
    }

    fn spelt(&self, left: i64, right: i64) -> String {
        format!("{} {} {}", self.fields[0].text(Some(left)), self.operator, self.fields[1].text(Some(right)))
    }

    /// `/` gives an infinity, and a float's remainder is NaN. Zero's word is 0 in every type.
    fn refuse_zero_divisor(&self) -> Result<()> {
        let is_exact_remainder = self.operator == Operator::Remainder && self.result.class() != Class::Float;
        if self.operator != Operator::DivideWhole && !is_exact_remainder || !self.right.words.contains(&0) {
            return Ok(());
        }
        match self.left.cells().zip(self.right.cells()).find_map(|(left, right)| left.filter(|_| right == Some(0))) {
            Some(left) => {
                Err(wrong_value(format!("Division by zero, in {}. NULLIF(x, 0) makes it null.", self.spelt(left, 0))))
            }
            None => Ok(()),
        }
    }

    /// Where no word is large enough for a result to overflow, no row needs a check of its own.
    fn on_small_words(&self) -> Option<Vector> {
        let (room, factors) = match self.result.class() {
            Class::Integer => (if self.result.ty == Type::Int { i32::BITS } else { i64::BITS } - 2, [1, 1]),
            Class::Decimal => (SCALED_BITS, self.factors()?),
            _ => return None,
        };
        let (left_room, right_room) = match self.operator {
            Operator::Add | Operator::Subtract => (room - 1, room - 1),
            Operator::Multiply => (room, room.checked_sub(bits_needed(&self.left.words))?),
            _ => return None,
        };
        let (left, right) = (self.left.times(factors[0], left_room)?, self.right.times(factors[1], right_room)?);
        let words = match self.operator {
            Operator::Add => lanes::sums(&left.words, &right.words),
            Operator::Subtract => lanes::differences(&left.words, &right.words),
            _ => lanes::products(&left.words, &right.words),
        };
        let cells = Vector { words, nulls: either_null(&left, &right) };
        Some(if cells.has_nulls() { cells.cells().collect() } else { cells })
    }

    fn on_floats(&self, operate: impl Fn(f64, f64) -> f64) -> Result<Vector> {
        let is_single = self.result.ty == Type::Float;
        self.each(|left, right| {
            let number = operate(word_float(left), word_float(right));
            Ok(float_cell(if is_single { (number as f32).into() } else { number }))
        })
    }

    fn exactly(
        &self,
        on_words: impl Fn(i64, i64) -> Option<i64>,
        on_decimals: fn(BigDecimal, BigDecimal) -> BigDecimal,
    ) -> Result<Vector> {
        if self.result.class() == Class::Integer {
            let range =
                if self.result.ty == Type::Int { i32::MIN.into()..=i32::MAX.into() } else { i64::MIN..=i64::MAX };
            return self.each(|left, right| match on_words(left, right).filter(|word| range.contains(word)) {
                Some(word) => Ok(Some(word)),
                None => Err(self.overflow(left, right)),
            });
        }
        let factors = self.factors();
        let quickly = |left: i64, right: i64| {
            let [left_factor, right_factor] = factors.filter(|_| is_scaled(left) && is_scaled(right))?;
            on_words(left.checked_mul(left_factor)?, right.checked_mul(right_factor)?).filter(|&word| is_scaled(word))
        };
        self.each(|left, right| match quickly(left, right) {
            Some(word) => Ok(Some(word)),
            None => self.with_all_digits(left, right, on_decimals).map(Some),
        })
    }

    /// What each side's words are multiplied by for the result to have its scale, unless that is too small for a product.
    fn factors(&self) -> Option<[i64; 2]> {
        let [left, right, result] = [self.fields[0], self.fields[1], self.result].map(|field| field.scale.unwrap_or(0));
        match self.operator {
            Operator::Multiply => (left + right == result).then_some([1, 1]),
            _ => Some([power_of_ten(result - left), power_of_ten(result - right)]),
        }
    }

    #[cold]
    fn with_all_digits(&self, left: i64, right: i64, operate: fn(BigDecimal, BigDecimal) -> BigDecimal) -> Result<i64> {
        let number = operate(self.fields[0].decimal(left), self.fields[1].decimal(right));
        if !number.is_zero() {
            DECIMAL_DIGITS.check(decimal::written_digits(&number.normalized()), "query")?;
        }
        Ok(self.result.decimal_word(&number))
    }

    #[cold]
    fn overflow(&self, left: i64, right: i64) -> Error {
        let wider = if self.result.ty == Type::Int { "BIGINT" } else { "DOUBLE" };
        let (operation, ty) = (self.spelt(left, right), self.result.ty);
        wrong_value(format!("Integer overflow: {operation} does not fit in {ty}. CAST one side AS {wider}."))
    }
}
