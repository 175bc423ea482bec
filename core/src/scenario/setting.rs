//! What a setting is. Validation, controls, `SET`, sweeps, export and the reference all read this.

use super::Scenario;
use crate::prelude::*;
use crate::table::{Value, parse_boolean, parse_integer};
use crate::text::{excerpt, grouped};

/// Whose setting it is, which decides whether it can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Pinot,
    Impala,
    ImpalaProposal,
    Flink,
    Cutoff,
}

/// The values that a setting takes. Each is held as one integer.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// From the first number to the second, both included.
    Whole(i64, i64),
    /// From 0 to a billion, held in millionths so that a rule can multiply by it exactly.
    Ratio,
    /// The index of a name.
    Choice(&'static [&'static str]),
    Flag,
}

impl Domain {
    /// The held value of the ratio 1.
    pub const ONE: i64 = 1_000_000;
}

/// Where a scenario keeps a setting.
pub(super) enum Place {
    /// In `options`, where it beats the cluster property of the given name.
    Option { property: Option<&'static str> },
    /// In a field of its own, which a given scenario may not have.
    Field { path: &'static str, get: fn(&Scenario) -> Option<i64>, set: fn(&mut Scenario, Option<i64>) },
}

pub struct Setting {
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
    pub(super) place: Place,
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl core::fmt::Debug for Setting {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.name)
    }
}

impl Setting {
    pub fn is_option(&self) -> bool {
        matches!(self.place, Place::Option { .. })
    }

    pub fn cluster_property(&self) -> Option<&'static str> {
        match self.place {
            Place::Option { property } => property,
            Place::Field { .. } => None,
        }
    }

    /// The path that an error about this setting carries.
    pub fn path(&self) -> String {
        match self.place {
            Place::Option { .. } => format!("options.{}", self.name),
            Place::Field { path, .. } => path.to_owned(),
        }
    }

    pub fn parse(&self, text: &str) -> Result<i64> {
        self.parse_as(self.name, text)
    }

    /// Reads a value. The error calls the setting `name`.
    pub fn parse_as(&self, name: &str, text: &str) -> Result<i64> {
        let value = match self.domain {
            Domain::Whole(least, most) => parse_integer(text).filter(|number| (least..=most).contains(number)),
            Domain::Ratio => parse_ratio(text),
            Domain::Choice(names) => {
                names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())).map(|index| index as i64)
            }
            Domain::Flag => parse_boolean(text).map(i64::from),
        };
        value.ok_or_else(|| {
            let message = format!("{name} must be {}, not \"{}\".", self.allowed(), excerpt(text));
            Error::new(ErrorKind::Setting, &self.path(), message)
        })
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

    /// A held value as a scenario writes it.
    pub fn written(&self, value: i64) -> Value {
        match self.domain {
            Domain::Whole(..) => Value::integer(value),
            Domain::Ratio => Value::Float(value as f64 / Domain::ONE as f64),
            Domain::Choice(names) => Value::Text(names.get(value as usize).copied().unwrap_or_default().to_owned()),
            Domain::Flag => Value::Boolean(value != 0),
        }
    }

    /// The value in force in a valid scenario.
    pub fn get(&self, scenario: &Scenario) -> Option<i64> {
        let given = match self.place {
            Place::Field { get, .. } => get(scenario),
            Place::Option { property } => {
                let option = scenario.options.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.name));
                let inherited = || scenario.cluster_properties.iter().find(|(name, _)| is_named(property, name));
                option.or_else(inherited).and_then(|(_, value)| self.parse(&value.to_string()).ok())
            }
        };
        given.or(self.default)
    }

    /// The value in force of a setting that has a default.
    pub fn value(&self, scenario: &Scenario) -> i64 {
        self.get(scenario).unwrap_or_default()
    }

    /// Stores a value, or with `None` removes it.
    pub fn set(&self, scenario: &mut Scenario, value: Option<i64>) {
        match self.place {
            Place::Field { set, .. } => set(scenario, value),
            Place::Option { .. } => {
                scenario.options.retain(|name, _| !name.eq_ignore_ascii_case(self.name));
                if let Some(value) = value {
                    scenario.options.insert(self.name.to_owned(), self.written(value));
                }
            }
        }
    }
}

pub(super) fn is_named(property: Option<&str>, name: &str) -> bool {
    property.is_some_and(|property| property.eq_ignore_ascii_case(name))
}

fn parse_ratio(text: &str) -> Option<i64> {
    let ratio: f64 = text.trim().parse().ok()?;
    let millionths = libm::round(ratio * Domain::ONE as f64);
    ((0.0..=1e9).contains(&ratio) && millionths / Domain::ONE as f64 == ratio).then_some(millionths as i64)
}
