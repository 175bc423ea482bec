//! Evaluates a WHERE clause on a batch, in SQL's three-valued logic.

use core::cmp::Ordering;
use core::ops::RangeInclusive;

use crate::batch::{Batch, Slot};
use crate::prelude::*;
use crate::query::Comparison;
use crate::table::{Field, compare_across};

/// Ordered so that AND is the minimum and OR the maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Unknown,
    True,
}

impl From<bool> for Truth {
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

/// A predicate whose literals have been turned into words.
pub enum Filter {
    Constant(Truth),
    And(Vec<Filter>),
    Or(Vec<Filter>),
    Not(Box<Filter>),
    IsNull(Slot),
    Within(Slot, RangeInclusive<i64>),
    /// The word is in this sorted list.
    Among(Slot, Vec<i64>),
    /// The answer for each dictionary code.
    ByCode(Slot, Vec<bool>),
    Columns([(Slot, Field); 2], Comparison),
}

impl Filter {
    /// Keeps the rows for which the predicate is true.
    pub fn apply(&self, batch: &mut Batch) {
        let truths = self.evaluate(batch);
        let rows: Vec<u32> = (0..batch.len as u32).filter(|&row| truths[row as usize] == Truth::True).collect();
        batch.keep(&rows);
    }

    /// The columns that it reads.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::slots).collect(),
            Self::Not(inner) => inner.slots(),
            Self::IsNull(slot) | Self::Within(slot, _) | Self::Among(slot, _) | Self::ByCode(slot, _) => vec![*slot],
            Self::Columns([(left, _), (right, _)], _) => vec![*left, *right],
        }
    }

    fn evaluate(&self, batch: &Batch) -> Vec<Truth> {
        match self {
            Self::Constant(truth) => vec![*truth; batch.len],
            Self::And(parts) => combine(parts, batch, Truth::True, Truth::min),
            Self::Or(parts) => combine(parts, batch, Truth::False, Truth::max),
            Self::Not(inner) => {
                let negate = |truth| if truth == Truth::Unknown { truth } else { (truth == Truth::False).into() };
                inner.evaluate(batch).into_iter().map(negate).collect()
            }
            Self::IsNull(slot) => batch.vectors[*slot].nulls.iter().map(|&null| null.into()).collect(),
            Self::Within(slot, range) => test(batch, *slot, |word| range.contains(&word)),
            Self::Among(slot, words) => test(batch, *slot, |word| words.binary_search(&word).is_ok()),
            Self::ByCode(slot, answers) => test(batch, *slot, |code| answers[code as usize]),
            Self::Columns([(left, left_field), (right, right_field)], comparison) => (0..batch.len)
                .map(|row| match (batch.vectors[*left].cell(row), batch.vectors[*right].cell(row)) {
                    (Some(left), Some(right)) => {
                        holds(*comparison, compare_across(left_field, left, right_field, right)).into()
                    }
                    _ => Truth::Unknown,
                })
                .collect(),
        }
    }
}

pub fn holds(comparison: Comparison, ordering: Ordering) -> bool {
    match comparison {
        Comparison::Equal => ordering.is_eq(),
        Comparison::NotEqual => ordering.is_ne(),
        Comparison::Less => ordering.is_lt(),
        Comparison::AtMost => ordering.is_le(),
        Comparison::Greater => ordering.is_gt(),
        Comparison::AtLeast => ordering.is_ge(),
    }
}

fn combine(parts: &[Filter], batch: &Batch, identity: Truth, merge: impl Fn(Truth, Truth) -> Truth) -> Vec<Truth> {
    let mut truths = vec![identity; batch.len];
    for part in parts {
        truths.iter_mut().zip(part.evaluate(batch)).for_each(|(truth, other)| *truth = merge(*truth, other));
    }
    truths
}

fn test(batch: &Batch, slot: Slot, passes: impl Fn(i64) -> bool) -> Vec<Truth> {
    let vector = &batch.vectors[slot];
    vector
        .words
        .iter()
        .zip(&vector.nulls)
        .map(|(&word, &null)| if null { Truth::Unknown } else { passes(word).into() })
        .collect()
}
