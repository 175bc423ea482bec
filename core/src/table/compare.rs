//! Compares cells of different columns by value.

use core::cmp::Ordering;

use super::{Class, Field, decimal, word_float};
use crate::prelude::*;

/// Refuses two columns whose values cannot be compared, such as text and numbers.
pub fn check_comparable(left: &Field, right: &Field) -> Result<()> {
    if left.class() == right.class() || left.is_numeric() && right.is_numeric() {
        return Ok(());
    }
    let message =
        format!("{} is {} and {} is {}, so they cannot be compared.", left.name, left.ty, right.name, right.ty);
    Err(Error::new(ErrorKind::Type, "query", message))
}

/// Orders the words of two comparable fields.
pub fn compare_across(left_field: &Field, left: i64, right_field: &Field, right: i64) -> Ordering {
    match (left_field.class(), right_field.class()) {
        (one, other) if one == other && !left_field.is_coded() => left.cmp(&right),
        (one, other) if one == other => {
            left_field.compare_entries(left_field.dictionary().get(left), right_field.dictionary().get(right))
        }
        (Class::Integer, Class::Float) => {
            let number = word_float(right);
            (left as f64).total_cmp(&number).then_with(|| i128::from(left).cmp(&(number as i128)))
        }
        (Class::Integer, _) => decimal::compare(&left.to_string(), right_field.dictionary().get(right)),
        (Class::Decimal, Class::Float) => {
            decimal::compare_with_double(left_field.dictionary().get(left), word_float(right))
        }
        _ => compare_across(right_field, right, left_field, left).reverse(),
    }
}
