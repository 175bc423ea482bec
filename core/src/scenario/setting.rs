//! What a setting is. Each decision declares its own, and validation, controls, `SET`, sweeps, export and the reference
//! all read that declaration.

use alloc::collections::BTreeMap;

use super::Scenario;
use crate::prelude::*;
use crate::text::{excerpt, grouped};
use crate::value::{Value, parse_boolean, parse_integer};

/// Whose setting it is, which decides whether it can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Apache Pinot's.
    Pinot,
    /// Apache Impala's.
    Impala,
    /// Proposed for Impala, which does not have it.
    ImpalaProposal,
    /// Apache Flink's.
    Flink,
    /// Cutoff's own.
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
    /// Off or on.
    Flag,
}

impl Domain {
    /// The code of the ratio 1.
    pub const ONE: i64 = 1_000_000;
}

/// One value of a scenario that a person can change.
pub struct Setting {
    /// The upstream name, if there is one.
    pub name: &'static str,
    /// Its name beside a control.
    pub label: &'static str,
    /// What it does, and what changing it costs.
    pub help: &'static str,
    /// Whose it is.
    pub origin: Origin,
    /// The values that it takes.
    pub domain: Domain,
    /// What a control calls each of its choices, where their names would not do.
    pub choice_labels: &'static [&'static str],
    /// `None` if leaving the setting out means that it has no value.
    pub default: Option<i64>,
    /// The part of the domain that a slider or a sweep covers.
    pub usual: (i64, i64),
    pub(crate) place: Place,
}

/// Where a scenario keeps a setting.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// Among those that a query can `SET`. A cluster property holds unless the option is given.
    Options { property: Option<&'static str> },
    /// In a field of its own, which a given scenario may not have.
    Field { path: &'static str, get: fn(&Scenario) -> Option<i64>, set: fn(&mut Scenario, Option<i64>) },
}

/// What a declaration need not repeat: a flag of Cutoff's own that is off.
pub(crate) const OPTION: Setting = Setting {
    name: "",
    label: "",
    help: "",
    origin: Origin::Cutoff,
    domain: Domain::Flag,
    choice_labels: &[],
    default: Some(0),
    usual: (0, 1),
    place: Place::Options { property: None },
};

impl Setting {
    /// A whole number that is a field of the scenario, and has its path for a name. The texts are its name, label and help.
    pub(crate) const fn whole_field(
        [name, label, help]: [&'static str; 3],
        (least, most): (i64, i64),
        usual: (i64, i64),
        get: fn(&Scenario) -> Option<i64>,
        set: fn(&mut Scenario, Option<i64>),
    ) -> Self {
        let (domain, place) = (Domain::Whole(least, most), Place::Field { path: name, get, set });
        Self { name, label, help, domain, default: None, usual, place, ..OPTION }
    }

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

    /// Whether a query can `SET` it.
    pub fn is_option(&self) -> bool {
        matches!(self.place, Place::Options { .. })
    }

    /// The property that holds unless the option is given.
    pub fn cluster_property(&self) -> Option<&'static str> {
        match self.place {
            Place::Options { property } => property,
            Place::Field { .. } => None,
        }
    }

    /// The path that an error about this setting carries.
    pub fn path(&self) -> String {
        match self.place {
            Place::Options { .. } => format!("options.{}", self.name),
            Place::Field { path, .. } => path.to_owned(),
        }
    }

    /// Reads a value as its code.
    pub fn parse(&self, text: &str) -> Result<i64> {
        self.parse_as(self.name, text)
    }

    /// Reads a value. The error calls the setting `name`.
    pub fn parse_as(&self, name: &str, text: &str) -> Result<i64> {
        self.code_of(text).ok_or_else(|| Error::new(ErrorKind::Setting, &self.path(), self.objection(name, text)))
    }

    /// The value in force in a valid scenario.
    pub fn get(&self, scenario: &Scenario) -> Option<i64> {
        let given = match self.place {
            Place::Field { get, .. } => get(scenario),
            Place::Options { property } => {
                let inherited = || find(&scenario.cluster_properties, property?);
                find(&scenario.options, self.name).or_else(inherited).and_then(|value| self.code_of(&value.to_string()))
            }
        };
        given.or(self.default)
    }

    /// Whether a scenario names it among its options, even at its default.
    pub fn is_given(&self, scenario: &Scenario) -> bool {
        find(&scenario.options, self.name).is_some()
    }

    /// The value in force of a setting that has a default.
    pub fn value(&self, scenario: &Scenario) -> i64 {
        self.get(scenario).unwrap_or_default()
    }

    /// Stores a value, or with `None` removes it.
    pub fn set(&self, scenario: &mut Scenario, value: Option<i64>) {
        match self.place {
            Place::Field { set, .. } => set(scenario, value),
            Place::Options { .. } => {
                scenario.options.retain(|name, _| !name.eq_ignore_ascii_case(self.name));
                if let Some(value) = value {
                    scenario.options.insert(self.name.to_owned(), self.written(value));
                }
            }
        }
    }

    /// A whole number, or a ratio in millionths.
    pub fn number(&self, scenario: &Scenario) -> u64 {
        self.value(scenario) as u64
    }

    /// Whether a flag is set.
    pub fn is_on(&self, scenario: &Scenario) -> bool {
        self.value(scenario) != 0
    }

    /// `meanings` are in the order of the setting's choices.
    pub(crate) fn choice<T: Copy>(&self, scenario: &Scenario, meanings: &[T]) -> T {
        meanings[self.number(scenario) as usize]
    }
}

fn find<'a>(values: &'a BTreeMap<String, Value>, name: &str) -> Option<&'a Value> {
    values.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value)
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

fn parse_ratio(text: &str) -> Option<i64> {
    let ratio: f64 = text.trim().parse().ok()?;
    let millionths = libm::round(ratio * Domain::ONE as f64);
    ((0.0..=1e9).contains(&ratio) && millionths / Domain::ONE as f64 == ratio).then_some(millionths as i64)
}
