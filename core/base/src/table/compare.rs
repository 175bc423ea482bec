//! Compares cells of different columns by value.

use core::cmp::Ordering;

use super::{Class, Field, decimal, word_float};

/// Orders the words of two fields of one class, or of two numbers. A time counts as its milliseconds.
pub fn compare_across(left_field: &Field, left: i64, right_field: &Field, right: i64) -> Ordering {
    match (left_field.class(), right_field.class()) {
        (Class::Text | Class::Bytes, _) => left_field.dictionary().get(left).cmp(right_field.dictionary().get(right)),
        (Class::Float, Class::Float) => left.cmp(&right),
        (Class::Float, _) => compare_across(right_field, right, left_field, left).reverse(),
        (Class::Decimal, Class::Float) => decimal::compare_with_double(left_field, left, word_float(right)),
        (_, Class::Float) => {
            let number = word_float(right);
            (left as f64).total_cmp(&number).then_with(|| i128::from(left).cmp(&(number as i128)))
        }
        (Class::Integer, Class::Integer) => left.cmp(&right),
        _ if decimal::is_scaled(left) && decimal::is_scaled(right) => {
            // Each side is brought to the sum of both scales, which 128 bits hold.
            let one = |field: &Field| i128::from(decimal::power_of_ten(field.scale.unwrap_or(0)));
            (i128::from(left) * one(right_field)).cmp(&(i128::from(right) * one(left_field)))
        }
        _ => left_field.decimal(left).cmp(&right_field.decimal(right)),
    }
}
