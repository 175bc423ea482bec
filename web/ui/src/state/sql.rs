//! SQL text and the scenario, both ways, and the tables that typed SQL may name.

use std::rc::Rc;

use cutoff_core::scenario::{Name, Statements, TableSource};
use cutoff_core::table::Value;
use cutoff_core::{Error, Scenario};
use serde::Deserialize;

use super::{Landing, State};

/// The samples that SQL may name without a scenario that lists them.
const SAMPLES: [(&str, &str); 5] = [
    ("flights", "flights-january"),
    ("departures", "departures-january"),
    ("weather", "weather"),
    ("planes", "planes"),
    ("airlines", "airlines"),
];

/// A table that the user has made of their files.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct OwnTable {
    pub name: String,
    pub source: TableSource,
    pub columns: Vec<String>,
}

/// Flink's names need quotes.
pub fn option_name(name: &str) -> String {
    if name.contains(['.', '-']) { format!("'{name}'") } else { name.to_owned() }
}

/// A scenario's options and query.
pub fn sql_of(scenario: &Scenario) -> String {
    let set = |(name, value): (&String, &Value)| {
        let name = option_name(name);
        match value {
            Value::Text(text) => format!("SET {name} = '{text}';\n"),
            value => format!("SET {name} = {value};\n"),
        }
    };
    scenario.options.iter().map(set).chain(scenario.query.as_ref().map(ToString::to_string)).collect()
}

impl State {
    /// The user's tables, and then the samples.
    pub fn at_hand(&self) -> impl Iterator<Item = (String, TableSource)> {
        let sample = |(name, sample): (&str, &str)| {
            (name.to_owned(), TableSource { sample: Some(sample.into()), ..TableSource::default() })
        };
        self.own.iter().map(|table| (table.name.clone(), table.source.clone())).chain(SAMPLES.map(sample))
    }

    /// Runs what the user typed. Tables that are at hand join the scenario while the query names them.
    pub fn type_sql(&mut self, statements: Statements) -> Result<(), Error> {
        let mut scenario = (*self.lab().scenario).clone();
        let query = &statements.query;
        let named = query.joins.iter().map(|join| &join.with).chain([&query.from]);
        let named: Vec<Name> = named.map(|table| table.table.clone()).collect();
        for (name, source) in self.at_hand() {
            let is_named = named.iter().any(|wanted| wanted.matches(&name));
            let held = scenario.tables.iter().find(|(other, _)| other.eq_ignore_ascii_case(&name));
            let replaces_sample = source.file.is_some() && held.is_some_and(|(_, held)| held.sample.is_some());
            if is_named && (held.is_none() || replaces_sample) {
                scenario.catalog.remove(&name);
                scenario.tables.insert(name, source);
            } else if !is_named && scenario.tables.get(&name) == Some(&source) {
                scenario.catalog.remove(&name);
                scenario.tables.remove(&name);
            }
        }
        scenario.options.clear();
        scenario.apply(statements)?;
        if scenario != *self.lab().scenario {
            self.load(scenario, Landing::Verdict);
        }
        Ok(())
    }

    /// Replaces the user's tables. A scenario that reads one follows a change in how it is read.
    pub fn set_own(&mut self, own: Vec<OwnTable>) {
        let earlier = std::mem::replace(&mut self.own, Rc::new(own));
        let page = self.page;
        for index in 0..self.labs.len() {
            self.page = index;
            let mut scenario = (*self.lab().scenario).clone();
            for table in self.own.iter() {
                let was_own =
                    |held: &&mut TableSource| earlier.iter().any(|old| old.name == table.name && old.source == **held);
                if let Some(held) = scenario.tables.get_mut(&table.name).filter(was_own) {
                    held.clone_from(&table.source);
                }
            }
            if scenario != *self.lab().scenario {
                self.load(scenario, Landing::Verdict);
            }
        }
        self.page = page;
    }
}
