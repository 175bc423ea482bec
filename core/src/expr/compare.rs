//! Comparisons and IN lists.

use alloc::borrow::Cow;
use core::cmp::Ordering;

use super::Expr;
use super::evaluate::either_null;
use crate::batch::Vector;
use crate::prelude::*;
use crate::query::Comparison;
use crate::table::decimal::{SCALED_BITS, power_of_ten};
use crate::table::{Class, Field, compare_across};

pub(super) fn by(
    comparison: Comparison,
    [left_field, right_field]: [&Field; 2],
    left: &Vector,
    right: &Vector,
) -> Vector {
    let shares_words = left_field.shares_words_with(right_field);
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    if shares_words && (is_equality || left_field.has_ordered_words()) {
        return by_order(comparison, left, right, |left, right| left.cmp(&right));
    }
    if let Some([left, right]) = on_one_scale([left_field, right_field], left, right) {
        return by_order(comparison, &left, &right, |left, right| left.cmp(&right));
    }
    by_order(comparison, left, right, |left, right| compare_across(left_field, left, right_field, right))
}

/// Integers and decimals as words of the finer of their scales, if they all fit.
fn on_one_scale<'a>(fields: [&Field; 2], left: &'a Vector, right: &'a Vector) -> Option<[Cow<'a, Vector>; 2]> {
    let scale_of = |field: &Field| field.scale.or((field.class() == Class::Integer).then_some(0));
    let [left_scale, right_scale] = [scale_of(fields[0])?, scale_of(fields[1])?];
    let rescaled =
        |cells: &'a Vector, own: u8| cells.times(power_of_ten(left_scale.max(right_scale) - own), SCALED_BITS);
    Some([rescaled(left, left_scale)?, rescaled(right, right_scale)?])
}

#[inline]
fn by_order(comparison: Comparison, left: &Vector, right: &Vector, order: impl Fn(i64, i64) -> Ordering) -> Vector {
    // An ordering is -1, 0 or 1, so its answer is looked up and the loop has no branch on the comparison.
    let answers =
        [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|ordering| i64::from(comparison.holds(ordering)));
    let nulls = either_null(left, right);
    let answer = |((&left, &right), &is_null): ((&i64, &i64), &bool)| {
        if is_null { 0 } else { answers[(order(left, right) as i8 + 1) as usize] }
    };
    Vector { words: left.words.iter().zip(&right.words).zip(&nulls).map(answer).collect(), nulls }
}

pub(super) fn same(fields: [&Field; 2], left: &Vector, right: &Vector) -> Vector {
    let equal = by(Comparison::Equal, fields, left, right);
    (0..left.len()).map(|row| Some(equal.words[row] | i64::from(left.nulls[row] & right.nulls[row]))).collect()
}

/// The constants of an IN list, in order.
pub struct List {
    constants: Vec<(Field, i64)>,
    /// Their words, if those compare as the tested value's do.
    words: Option<Vec<i64>>,
    /// Their texts, if they are coded.
    texts: Option<Vec<String>>,
}

impl List {
    pub fn count(&self) -> usize {
        self.constants.len()
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        let values = |list: &Self| Vec::from_iter(list.constants.iter().map(|(field, word)| field.value(Some(*word))));
        values(self) == values(other)
    }
}

impl List {
    pub(super) fn new(tested: &Field, list: Vec<Expr>) -> Self {
        let mut constants =
            Vec::from_iter(list.into_iter().filter_map(|item| Some((item.field.clone(), item.as_constant()??))));
        constants.order_by(|(left_field, left), (right_field, right)| {
            compare_across(left_field, *left, right_field, *right)
        });
        let is_plain = tested.has_ordered_words() && constants.iter().all(|(field, _)| field.shares_words_with(tested));
        let text = |(field, code): &(Field, i64)| field.dictionary().get(*code).to_owned();
        Self {
            words: is_plain.then(|| constants.iter().map(|(_, word)| *word).collect()),
            texts: tested.is_coded().then(|| constants.iter().map(text).collect()),
            constants,
        }
    }

    /// Whether any constant lies from `least` to `greatest`.
    pub fn has_between(&self, field: &Field, least: i64, greatest: i64) -> bool {
        let against = |(own_field, own): &(Field, i64), word| compare_across(own_field, *own, field, word);
        let first = self.constants.partition_point(|constant| against(constant, least).is_lt());
        self.constants.get(first).is_some_and(|constant| against(constant, greatest).is_le())
    }

    pub(super) fn test(&self, field: &Field, values: &Vector) -> Vector {
        let dictionary = field.dictionary();
        let contains = |word: i64| match (&self.words, &self.texts) {
            (Some(words), _) => words.binary_search(&word).is_ok(),
            (_, Some(texts)) => {
                let sought = dictionary.get(word);
                texts.binary_search_by(|text| text.bytes().cmp(sought.bytes())).is_ok()
            }
            _ => self.has_between(field, word, word),
        };
        values.cells().map(|cell| cell.map(|word| contains(word).into())).collect()
    }
}
