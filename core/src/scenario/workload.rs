//! A scenario's `workload`: queries and profiles, each marked as one that should pass or one that should not.

use alloc::collections::BTreeMap;

use super::{Design, ProfileSource, Scenario};
use crate::limits;
use crate::prelude::*;
use crate::query::Query;
use crate::table::Value;
use crate::text::excerpt;

/// What a person says of a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Label {
    /// It must pass.
    #[default]
    Sane,
    /// It must be cancelled.
    Runaway,
}

/// Exactly one of `sql`, `query` and `profile` is given. A query reads the scenario's tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Marked {
    /// What the list calls it.
    pub name: String,
    /// Whether the name is made of a file's. A link carries such a name only if the person asks.
    #[serde(rename = "namedAfterFile", default, skip_serializing_if = "crate::json::is_default")]
    pub is_named_after_file: bool,
    /// Whether it must pass.
    pub label: Label,
    /// Any `SET`s and one query. Parsing it gives `query`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    /// The query's syntax tree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<Query>,
    /// In place of a query, the profile of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileSource>,
    /// Those that its SQL `SET`s. They hold for this query alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, Value>,
}

impl Marked {
    /// The scenario that runs this query with the tables and settings of `base`, and does nothing else.
    pub fn on(&self, base: &Scenario) -> Result<Scenario> {
        let own_options = Design { options: self.options.clone(), ..Design::default() };
        let mut scenario = Scenario {
            sql: self.sql.clone(),
            query: self.query.clone(),
            profile: self.profile.clone(),
            ..own_options.on(base)?
        };
        // A table that only another query names may be missing, and must not hold this one up.
        let is_read = |name: &String| self.query.as_ref().is_some_and(|query| query.names_table(name));
        scenario.tables.retain(|name, _| is_read(name));
        scenario.catalog.retain(|name, _| is_read(name));
        Ok(scenario)
    }

    /// Makes an error one of the query at `place`.
    pub fn blame(&self, place: usize, error: Error) -> Error {
        let message = format!("In the workload's \"{}\": {}", excerpt(&self.name), error.message);
        Error::new(error.kind, &format!("workload[{place}].{}", error.field), message)
    }
}

pub(super) fn validate(scenario: &Scenario) -> Result<()> {
    limits::WORKLOAD.check(scenario.workload.len() as u64, "workload")?;
    for (place, marked) in scenario.workload.iter().enumerate() {
        let forms = [marked.sql.is_some(), marked.query.is_some(), marked.profile.is_some()];
        if forms.into_iter().filter(|&is_given| is_given).count() != 1 {
            let message = "It needs exactly one of: sql, query, profile.";
            return Err(marked.blame(place, Error::new(ErrorKind::Syntax, "sql", message)));
        }
    }
    Ok(())
}
