//! Decimals of any precision.
//!
//! A decimal's word is its value times ten to its field's scale, so 12.5 at scale 2 is 1250. A value with too many
//! digits for that is *spilled*: its canonical spelling goes into the field's dictionary, and its word is its code
//! above [`SPILLED`]. Each value has one form, so equal values still have equal words.

use core::cmp::Ordering;

use bigdecimal::{BigDecimal, ToPrimitive};

use super::Field;
use crate::limits::DECIMAL_DIGITS;
use crate::prelude::*;

/// The first word that is a code. Scaled values lie strictly between it and its negative.
pub const SPILLED: i64 = 1 << 62;
/// A word that needs no more bits than this is surely a scaled value.
pub const SCALED_BITS: u32 = 61;
/// The largest power of ten that is a scaled value.
pub const MOST_SCALE: u8 = 18;

#[inline]
pub fn is_scaled(word: i64) -> bool {
    word < SPILLED && word > -SPILLED
}

/// Ten to a power of at most [`MOST_SCALE`].
pub fn power_of_ten(power: u8) -> i64 {
    10i64.pow(power.into())
}

/// Reads a decimal, unless writing it out would take more digits than the limit.
pub fn parse(text: &str) -> Option<BigDecimal> {
    // Parsing takes quadratic time, so text that is far too long is not tried.
    let text = Some(text.trim()).filter(|text| text.len() as u64 <= 2 * DECIMAL_DIGITS.most)?;
    text.parse().ok().filter(|number| written_digits(number) <= DECIMAL_DIGITS.most)
}

/// How many digits a number has when it is written without an exponent.
pub fn written_digits(number: &BigDecimal) -> u64 {
    let decimals = i128::from(number.fractional_digit_count());
    let whole_digits = i128::from(number.digits()) - decimals;
    (whole_digits.max(0) + decimals.max(0)).try_into().unwrap_or(u64::MAX)
}

/// With no exponent, plus sign or trailing zeros.
pub fn canonical(number: &BigDecimal) -> String {
    number.normalized().to_plain_string()
}

/// The digits after the point in a canonical spelling.
pub fn decimals(spelling: &str) -> usize {
    spelling.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// A canonical spelling with as many trailing zeros as give it `scale` digits after the point.
pub fn padded(spelling: String, scale: u8) -> String {
    let missing = usize::from(scale).saturating_sub(decimals(&spelling));
    let point = if missing > 0 && !spelling.contains('.') { "." } else { "" };
    spelling + point + &"0".repeat(missing)
}

/// The digits after the point with which a number was written, trailing zeros too.
pub fn written_scale(number: &BigDecimal) -> Option<u8> {
    number.fractional_digit_count().max(0).try_into().ok()
}

/// The word of a canonical spelling at `scale`, unless it must be spilled.
pub fn scaled(spelling: &str, scale: u8) -> Option<i64> {
    let missing = usize::from(scale).checked_sub(decimals(spelling))?;
    let mut digits = spelling.bytes().filter(u8::is_ascii_digit).map(|digit| i64::from(digit - b'0'));
    let size = digits.try_fold(0i64, |number, digit| number.checked_mul(10)?.checked_add(digit))?;
    let size = size.checked_mul(power_of_ten(missing as u8)).filter(|&size| is_scaled(size))?;
    Some(if spelling.starts_with('-') { -size } else { size })
}

impl Field {
    /// The value of a word of an integer or a decimal.
    pub fn decimal(&self, word: i64) -> BigDecimal {
        match self.scale {
            Some(_) if !is_scaled(word) => self.dictionary().get(word - SPILLED).parse().unwrap_or_default(),
            scale => BigDecimal::new(word.into(), scale.unwrap_or(0).into()),
        }
    }

    /// The word of a value in a computed decimal field.
    pub fn decimal_word(&self, number: &BigDecimal) -> i64 {
        let spelling = canonical(number);
        scaled(&spelling, self.scale.unwrap_or(0)).unwrap_or_else(|| SPILLED + self.intern(&spelling))
    }

    /// The word of `digits` at this field's scale.
    pub fn wide_word(&self, digits: i128) -> i64 {
        let spill = || self.decimal_word(&BigDecimal::new(digits.into(), self.scale.unwrap_or(0).into()));
        i64::try_from(digits).ok().filter(|&word| is_scaled(word)).unwrap_or_else(spill)
    }

    /// The canonical spelling of a decimal's word.
    pub fn spelling(&self, word: i64) -> String {
        if !is_scaled(word) {
            return self.dictionary().get(word - SPILLED).to_owned();
        }
        let scale = self.scale.unwrap_or(0);
        let one = power_of_ten(scale);
        let sign = if word < 0 { "-" } else { "" };
        let padded = format!("{sign}{}.{:02$}", word.abs() / one, word.abs() % one, scale.into());
        padded.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// The DOUBLE closest to a decimal.
    #[inline]
    pub fn nearest_double(&self, word: i64) -> f64 {
        // Up to here both numbers are exact as floats, so their quotient is rounded once.
        if word.unsigned_abs() < 1 << 53 {
            return word as f64 / power_of_ten(self.scale.unwrap_or(0)) as f64;
        }
        self.spelling(word).parse::<f64>().unwrap_or_default() + 0.0
    }
}

/// The decimal that a float stands for: its shortest spelling, so that 0.1 equals 0.1. An infinity has none.
pub fn of_double(number: f64) -> Option<BigDecimal> {
    number.to_string().parse().ok()
}

pub fn compare_with_double(field: &Field, word: i64, number: f64) -> Ordering {
    let exactly = || of_double(number).map_or(0.0f64.total_cmp(&number), |other| field.decimal(word).cmp(&other));
    // Rounding keeps order, so only a tie needs all the digits.
    field.nearest_double(word).total_cmp(&number).then_with(exactly)
}

/// A whole number of 64 bits, if it is one.
pub fn whole(number: &BigDecimal) -> Option<i64> {
    number.to_i64().filter(|_| number.is_integer())
}
