//! Turns one column's words into another's, so that a join can match keys by value.

use hashbrown::HashMap;

use super::{Class, Field, decimal, float_word, word_float};
use crate::prelude::*;

/// Gives the word that an equal value has in the target column, if that column can hold it.
pub enum Translator {
    Same,
    IntegerToFloat,
    FloatToInteger,
    /// The target's word for each of the source's codes.
    ByCode(Vec<Option<i64>>),
    /// The target's code for each of the source's words that has one.
    ByWord(HashMap<i64, i64>),
}

impl Translator {
    /// The fields must be comparable. A decimal equals a float only if it is that float's shortest spelling.
    pub fn new(from: &Field, to: &Field) -> Self {
        let (source, target) = (from.dictionary(), to.dictionary());
        match (from.is_coded(), to.is_coded()) {
            (true, true) if Rc::ptr_eq(&from.dictionary, &to.dictionary) => Self::Same,
            (true, true) => {
                let codes: HashMap<&str, i64> = source.entries().zip(0..).collect();
                let mut words = vec![None; source.len()];
                target.entries().zip(0..).for_each(|(entry, word)| {
                    codes.get(entry).into_iter().for_each(|&code| words[code as usize] = Some(word))
                });
                Self::ByCode(words)
            }
            (true, false) => Self::ByCode(source.entries().map(|entry| decimal_word(entry, to.class())).collect()),
            (false, true) => Self::ByWord(
                target
                    .entries()
                    .zip(0..)
                    .filter_map(|(entry, code)| Some((decimal_word(entry, from.class())?, code)))
                    .collect(),
            ),
            (false, false) => match (from.class(), to.class()) {
                (Class::Integer, Class::Float) => Self::IntegerToFloat,
                (Class::Float, Class::Integer) => Self::FloatToInteger,
                _ => Self::Same,
            },
        }
    }

    #[inline]
    pub fn translate(&self, word: i64) -> Option<i64> {
        match self {
            Self::Same => Some(word),
            Self::IntegerToFloat => (word as f64 as i128 == word.into()).then(|| float_word(word as f64)),
            Self::FloatToInteger => Some(word_float(word))
                .filter(|&number| number == libm::trunc(number))
                .and_then(|number| (number as i128).try_into().ok()),
            Self::ByCode(words) => words[word as usize],
            Self::ByWord(codes) => codes.get(&word).copied(),
        }
    }
}

fn decimal_word(entry: &str, class: Class) -> Option<i64> {
    if class == Class::Integer {
        return entry.parse().ok();
    }
    let number = decimal::nearest_double(entry);
    decimal::compare_with_double(entry, number).is_eq().then(|| float_word(number))
}
