//! What a setting is. Each mechanism declares its own, and validation, controls, `SET`, sweeps, export and the reference
//! all read that declaration.

use alloc::collections::BTreeMap;

use crate::prelude::*;
use crate::text::{excerpt, grouped};
use crate::value::{Value, parse_boolean, parse_integer};

/// Whose setting it is, which decides whether it can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Pinot,
    Impala,
    ImpalaProposal,
    Flink,
    Cutoff,
}

/// The values that a setting takes. Sliders and sweeps move over all of them alike, so each is coded as one integer.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// From the first number to the second, both included.
    Whole(i64, i64),
    /// From 0 to a billion, coded in millionths so that a rule can multiply by it exactly.
    Ratio,
    /// The index of a name.
    Choice(&'static [&'static str]),
    Flag,
}

impl Domain {
    /// The code of the ratio 1.
    pub const ONE: i64 = 1_000_000;
}

/// A setting, and the `Place` where its value is kept.
pub struct Declaration<Place> {
    /// The upstream name, if there is one.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub origin: Origin,
    pub domain: Domain,
    /// `None` if leaving the setting out means that it has no value.
    pub default: Option<i64>,
    /// The part of the domain that a slider or a sweep covers.
    pub usual: (i64, i64),
    pub(crate) place: Place,
}

/// The place of a setting that a query can `SET`.
#[derive(Clone, Copy)]
pub struct InOptions {
    /// The cluster property that holds unless the option is given.
    pub property: Option<&'static str>,
}

pub type QueryOption = Declaration<InOptions>;

/// What a declaration need not repeat: a flag of Cutoff's own that is off.
pub const OPTION: QueryOption = QueryOption {
    name: "",
    label: "",
    help: "",
    origin: Origin::Cutoff,
    domain: Domain::Flag,
    default: Some(0),
    usual: (0, 1),
    place: InOptions { property: None },
};

impl<Place> Declaration<Place> {
    /// The code of a value, if it is in the domain.
    pub(crate) fn code_of(&self, text: &str) -> Option<i64> {
        match self.domain {
            Domain::Whole(least, most) => parse_integer(text).filter(|number| (least..=most).contains(number)),
            Domain::Ratio => parse_ratio(text),
            Domain::Choice(names) => {
                names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())).map(|index| index as i64)
            }
            Domain::Flag => parse_boolean(text).map(i64::from),
        }
    }

    /// Why a value is refused. It calls the setting `name`.
    pub(crate) fn objection(&self, name: &str, text: &str) -> String {
        format!("{name} must be {}, not \"{}\".", self.allowed(), excerpt(text))
    }

    /// The domain in words.
    pub fn allowed(&self) -> String {
        match self.domain {
            Domain::Whole(least, i64::MAX) => format!("a whole number from {least} up"),
            Domain::Whole(least, most) => format!("a whole number from {least} to {}", grouped(most as u64)),
            Domain::Ratio => "a number from 0 to 1,000,000,000 with at most six decimals".into(),
            Domain::Choice(names) => format!("one of {}", names.join(", ")),
            Domain::Flag => "true or false".into(),
        }
    }

    /// A coded value as a scenario writes it.
    pub fn written(&self, code: i64) -> Value {
        match self.domain {
            Domain::Whole(..) => Value::integer(code),
            Domain::Ratio => Value::Float(code as f64 / Domain::ONE as f64),
            Domain::Choice(names) => Value::Text(names.get(code as usize).copied().unwrap_or_default().to_owned()),
            Domain::Flag => Value::Boolean(code != 0),
        }
    }
}

impl<Place> PartialEq for Declaration<Place> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<Place> core::fmt::Debug for Declaration<Place> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.name)
    }
}

fn parse_ratio(text: &str) -> Option<i64> {
    let ratio: f64 = text.trim().parse().ok()?;
    let millionths = libm::round(ratio * Domain::ONE as f64);
    ((0.0..=1e9).contains(&ratio) && millionths / Domain::ONE as f64 == ratio).then_some(millionths as i64)
}

/// The options that were given, once they have been checked. Each mechanism reads its typed settings from them.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub options: &'a BTreeMap<String, Value>,
    pub cluster_properties: &'a BTreeMap<String, Value>,
}

impl Options<'_> {
    /// The value that was given under an option's name or, failing that, under its cluster property's.
    pub fn given(&self, name: &str, place: InOptions) -> Option<&Value> {
        let find = |values, name: &str| {
            BTreeMap::iter(values).find(|(other, _): &(&String, _)| other.eq_ignore_ascii_case(name))
        };
        let inherited = || find(self.cluster_properties, place.property?);
        find(self.options, name).or_else(inherited).map(|(_, value)| value)
    }

    /// A whole number, or a ratio in millionths.
    pub fn number(&self, option: &QueryOption) -> u64 {
        let given = self.given(option.name, option.place).and_then(|value| option.code_of(&value.to_string()));
        given.or(option.default).unwrap_or_default() as u64
    }

    pub fn flag(&self, option: &QueryOption) -> bool {
        self.number(option) != 0
    }

    /// `meanings` are in the order of the option's choices.
    pub fn choice<T: Copy>(&self, option: &QueryOption, meanings: &[T]) -> T {
        meanings[self.number(option) as usize]
    }
}
