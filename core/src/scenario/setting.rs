//! Where a scenario keeps each setting, and how one is read and changed there.

use super::Scenario;
use crate::prelude::*;
use crate::setting::{Declaration, InOptions, QueryOption};

pub enum Place {
    Options(InOptions),
    /// In a field of its own, which a given scenario may not have.
    Field {
        path: &'static str,
        get: fn(&Scenario) -> Option<i64>,
        set: fn(&mut Scenario, Option<i64>),
    },
}

pub type Setting = Declaration<Place>;

impl Setting {
    /// A mechanism's option, as one among all of a scenario's settings.
    pub(super) const fn of(option: QueryOption) -> Self {
        let QueryOption { name, label, help, origin, domain, default, usual, place } = option;
        Self { name, label, help, origin, domain, default, usual, place: Place::Options(place) }
    }

    pub fn is_option(&self) -> bool {
        matches!(self.place, Place::Options(_))
    }

    pub fn cluster_property(&self) -> Option<&'static str> {
        match self.place {
            Place::Options(place) => place.property,
            Place::Field { .. } => None,
        }
    }

    /// The path that an error about this setting carries.
    pub fn path(&self) -> String {
        match self.place {
            Place::Options(_) => format!("options.{}", self.name),
            Place::Field { path, .. } => path.to_owned(),
        }
    }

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
            Place::Options(place) => {
                scenario.given_options().given(self.name, place).and_then(|value| self.code_of(&value.to_string()))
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
            Place::Options(_) => {
                scenario.options.retain(|name, _| !name.eq_ignore_ascii_case(self.name));
                if let Some(value) = value {
                    scenario.options.insert(self.name.to_owned(), self.written(value));
                }
            }
        }
    }
}
