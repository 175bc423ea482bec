//! What a mechanism asks of a rule, and the numbers that it offers.

use core::fmt;

use crate::prelude::*;
use crate::scenario::Domain;
use crate::table::{Field, Type, float_word};
use crate::text::grouped;

/// A decision that a user's rule may take over.
#[derive(Debug)]
pub struct Question {
    /// Its name among a scenario's `rules`.
    pub name: &'static str,
    /// The words that the rule completes, such as "Stop when".
    pub label: &'static str,
    /// When it is asked.
    pub help: &'static str,
    /// The type of its answer.
    pub gives: Gives,
    /// The numbers that the rule may read.
    pub names: &'static [Name],
}

/// What a rule must answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// True or false.
    Condition,
    /// A rowtime.
    Time,
    /// A number of rows, which may have a fraction.
    Rows,
}

/// A number that a rule may read.
#[derive(Debug)]
pub struct Name {
    /// As a rule writes it.
    pub name: &'static str,
    /// Its type there.
    pub unit: Unit,
    /// What it counts.
    pub help: &'static str,
}

/// The type of a number that a rule may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// An integer.
    Whole,
    /// An exact decimal, as the join's ratio is.
    Millionths,
    /// A float.
    Real,
}

impl Name {
    pub(crate) const fn whole(name: &'static str, help: &'static str) -> Self {
        Self { name, unit: Unit::Whole, help }
    }

    pub(crate) fn field(&self) -> Field {
        let field = match self.unit {
            Unit::Whole => Field::computed(Type::Long),
            Unit::Millionths => Field::of_decimals(Domain::ONE.ilog10() as usize),
            Unit::Real => Field::computed(Type::Double),
        };
        field.named(self.name)
    }
}

/// The value of a [`Name`], in its unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer.
    Whole(i64),
    /// An exact decimal, times a million.
    Millionths(i64),
    /// A float.
    Real(f64),
    /// SQL's null, or a count that nothing keeps.
    Unknown,
}

impl Number {
    pub(crate) fn count(count: u64) -> Self {
        Self::Whole(count.try_into().unwrap_or(i64::MAX))
    }

    pub(super) fn cell(self) -> Option<i64> {
        match self {
            Self::Whole(word) | Self::Millionths(word) => Some(word),
            Self::Real(number) => Some(float_word(number)),
            Self::Unknown => None,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whole(number) => write!(f, "{}{}", if number < 0 { "-" } else { "" }, grouped(number.unsigned_abs())),
            Self::Millionths(millionths) => write!(f, "{}", millionths as f64 / Domain::ONE as f64),
            // Rounding down keeps a comparison with a whole number as the rule saw it.
            Self::Real(number) => {
                let tenths = (libm::fabs(number) * 10.0) as u64;
                write!(f, "{}{}.{}", if number < 0.0 { "-" } else { "" }, grouped(tenths / 10), tenths % 10)
            }
            Self::Unknown => f.write_str("null"),
        }
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Question {
    /// The path that an error about its rule carries.
    pub fn field(&self) -> String {
        format!("rules.{}", self.name)
    }

    /// A rule as it is [printed](super::Rule::printed), with each name followed by its value.
    pub fn filled_in(&self, rule: &str, values: &[Number]) -> String {
        let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let filled = |piece: &str| {
            let word = piece.trim_end_matches(ends_word);
            match self.names.iter().zip(values).find(|(name, _)| name.name.eq_ignore_ascii_case(word)) {
                Some((_, value)) => format!("{word} {value}{}", &piece[word.len()..]),
                None => piece.to_owned(),
            }
        };
        rule.replace('"', "").split_inclusive(ends_word).map(filled).collect()
    }
}
