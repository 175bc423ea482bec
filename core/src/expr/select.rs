//! Finds the rows for which a condition is true.
//!
//! A filter need not tell false from null. So each part of an AND only narrows a list of rows, and makes no vector.

use core::ops::RangeInclusive;

use super::evaluate::Rows;
use super::{Expr, Op};
use crate::batch::{Batch, Slot, Vector, picked_from, places_less, places_within};
use crate::prelude::*;
use crate::query::Comparison;
use crate::table::Class;
use crate::table::decimal::{is_scaled, power_of_ten};

impl Expr {
    /// The rows for which a condition is true.
    pub fn passing(&self, batch: &Batch) -> Result<Vec<u32>> {
        self.passing_among(Rows { batch, picked: None })
    }

    /// Keeps the rows for which a condition is true.
    pub fn filter(&self, batch: &mut Batch) -> Result<()> {
        self.passing(batch).map(|rows| batch.keep(&rows))
    }

    /// The parts that must all hold, in order, each with the columns that it reads. Neighbours that read the same
    /// columns stay together, so that two bounds make one range.
    pub fn into_tests(self) -> Vec<(Self, Vec<Slot>)> {
        let parts = self.conjuncts();
        let test = |parts: &[Self]| (Self::all(parts.to_vec()), parts[0].slots());
        parts.chunk_by(|one, next| one.slots() == next.slots()).map(test).collect()
    }

    fn passing_among(&self, rows: Rows) -> Result<Vec<u32>> {
        let places = match (&self.op, self.args.as_slice()) {
            _ if let Some((tested, range)) = self.as_range_of_words() => {
                let cells = tested.on(rows)?;
                let mut places = places_within(&cells.words, range.clone());
                // A null's word is 0.
                if range.contains(&0) && cells.has_nulls() {
                    places.retain(|&place| !cells.nulls[place as usize]);
                }
                places
            }
            (Op::Remembered(memory), _) if let Some(places) = memory.passing(rows) => places,
            (Op::And, [first, others @ ..]) => {
                let mut passed = first.passing_among(rows)?;
                for part in others {
                    let picked = Some(passed.as_slice()).filter(|passed| passed.len() < rows.batch.len);
                    passed = part.passing_among(Rows { picked, ..rows })?;
                }
                return Ok(passed);
            }
            (Op::Compare(Comparison::Less), [less, greater]) | (Op::Compare(Comparison::Greater), [greater, less])
                if [less, greater].iter().all(|side| side.as_slot().is_some() && side.field.has_ordered_words())
                    && less.field.shares_words_with(&greater.field) =>
            {
                rows_less(&*less.on(rows)?, &*greater.on(rows)?)
            }
            _ => places_within(&self.on(rows)?.words, 1..=1),
        };
        Ok(picked_from(rows.picked, places))
    }

    /// If it only compares one value with constants, word for word: that value, and the words that pass.
    pub fn as_range_of_words(&self) -> Option<(&Self, RangeInclusive<i64>)> {
        match (&self.op, self.args.as_slice()) {
            (Op::Compare(comparison), [tested, constant]) => {
                Some((tested, words_that_pass(*comparison, tested.word_of(constant)?)?))
            }
            (Op::And, [first, others @ ..]) => {
                others.iter().try_fold(first.as_range_of_words()?, |(own, all), part| {
                    let (tested, range) = part.as_range_of_words()?;
                    let both = *range.start().max(all.start())..=*range.end().min(all.end());
                    (tested.as_slot()? == own.as_slot()?).then_some((tested, both))
                })
            }
            _ => None,
        }
    }

    /// A constant as one of this expression's words, if those are ordered as their values are.
    fn word_of(&self, constant: &Self) -> Option<i64> {
        let word = constant.as_constant()??;
        let Some(scale) = self.field.scale else {
            return (self.field.has_ordered_words() && self.field.shares_words_with(&constant.field)).then_some(word);
        };
        // A column of decimals is ordered by its words for as long as none has been spilled into its dictionary.
        let is_ordered = self.as_slot().is_some() && self.field.dictionary().is_empty();
        let is_exact = matches!(constant.field.class(), Class::Integer | Class::Decimal) && is_scaled(word);
        let added = scale.checked_sub(constant.field.scale.unwrap_or(0)).filter(|_| is_ordered && is_exact)?;
        word.checked_mul(power_of_ten(added))
    }
}

/// The words that compare with `word` in a given way.
fn words_that_pass(comparison: Comparison, word: i64) -> Option<RangeInclusive<i64>> {
    match comparison {
        Comparison::Equal => Some(word..=word),
        Comparison::Less => Some(i64::MIN..=word.checked_sub(1)?),
        Comparison::AtMost => Some(i64::MIN..=word),
        Comparison::Greater => Some(word.checked_add(1)?..=i64::MAX),
        Comparison::AtLeast => Some(word..=i64::MAX),
        Comparison::NotEqual => None,
    }
}

/// The rows in which one word is less than the other, and neither is null.
fn rows_less(less: &Vector, greater: &Vector) -> Vec<u32> {
    let mut places = places_less(&less.words, &greater.words);
    if less.has_nulls() || greater.has_nulls() {
        places.retain(|&row| !less.nulls[row as usize] && !greater.nulls[row as usize]);
    }
    places
}
