//! Decimals of any precision, kept as canonical text: no exponent, plus sign or trailing zeros.

use core::cmp::Ordering;

use bigdecimal::BigDecimal;

use crate::limits::DECIMAL_DIGITS;
use crate::prelude::*;

/// Reads a decimal, unless writing it out would take more digits than the limit.
pub fn parse(text: &str) -> Option<BigDecimal> {
    let most = DECIMAL_DIGITS.most;
    // Parsing takes quadratic time, so text that is far too long is not tried.
    let text = Some(text.trim()).filter(|text| text.len() as u64 <= 2 * most)?;
    let number: BigDecimal = text.parse().ok()?;
    let decimals = i128::from(number.fractional_digit_count());
    let whole_digits = i128::from(number.digits()) - decimals;
    (whole_digits.max(0) + decimals.max(0) <= most.into()).then_some(number)
}

pub fn canonical(number: &BigDecimal) -> String {
    number.normalized().to_plain_string()
}

/// Orders two canonical spellings by value.
pub fn compare(left: &str, right: &str) -> Ordering {
    let whole_digits = |text: &str| text.find('.').unwrap_or(text.len());
    match (left.strip_prefix('-'), right.strip_prefix('-')) {
        (Some(left), Some(right)) => compare(right, left),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => (whole_digits(left), left).cmp(&(whole_digits(right), right)),
    }
}

/// The DOUBLE closest to a canonical spelling.
pub fn nearest_double(text: &str) -> f64 {
    text.parse::<f64>().unwrap_or_default() + 0.0
}

/// Orders a canonical spelling against a float, which stands for its shortest spelling: so 0.1 equals 0.1.
pub fn compare_with_double(text: &str, number: f64) -> Ordering {
    if number.is_infinite() { 0.0f64.total_cmp(&number) } else { compare(text, &number.to_string()) }
}
