//! The scenario: everything that a run depends on, as one JSON document.

mod design;
pub mod homework;
pub mod lesson;
mod profile;
mod risk;
mod rules;
mod setting;
pub mod settings;
mod shape;
mod source;
mod text;
mod view;
mod workload;

use alloc::collections::BTreeMap;

pub use cutoff_base::file::{
    ColumnPreview, ColumnSpec, DateOrder, DecimalMark, FileRequest, Paths, Preview, Quoting, Reading,
};
pub use design::Design;
pub use profile::ProfileSource;
pub use risk::Risk;
pub use rules::{QUESTIONS, RuleChanges, question};
pub use setting::Setting;
pub use shape::Shape;
pub use source::{Need, TableCache, TableSource};
pub use view::{Moment, PageName, View};
pub use workload::{Label, Marked};

use crate::formula::Rules;
use crate::json::{self, is_default, number, optional_number};
use crate::prelude::*;
use crate::query::Query;
use crate::setting::Options;
pub use crate::setting::{Domain, Origin};
use crate::table::Value;
use crate::{distinct, join, limits};

/// The newest format that this release reads, and the one that it writes.
pub const VERSION: i64 = 1;

/// Tables, a query and settings. `docs/scenario.md` describes the JSON form, which is the stable one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Scenario {
    #[doc(hidden)]
    #[serde(deserialize_with = "number")]
    pub version: i64,
    #[doc(hidden)]
    #[serde(deserialize_with = "number", skip_serializing_if = "is_default")]
    pub seed: i64,
    #[doc(hidden)]
    pub tables: BTreeMap<String, TableSource>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<Query>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, Value>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cluster_properties: BTreeMap<String, Value>,
    /// The user's own rules, each a SQL expression that replaces a built-in rule.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: Rules,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub designs: Vec<Design>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Challenge>,
    /// In place of tables and a query: what a real system says of a query that it has run.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileSource>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workload: Vec<Marked>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub described_stream: Option<crate::over::DescribedStream>,
    #[doc(hidden)]
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub servers: Option<i64>,
    #[doc(hidden)]
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub max_rows: Option<u64>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watermarks: Option<crate::over::Watermarks>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub catalog: BTreeMap<String, crate::stats::Entry>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub view: View,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesson: Option<lesson::Lesson>,
    /// The contents of the tables' files in base64, by path.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, String>,
}

/// Asks for a search of small inputs on which the scenario's rules and options go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    #[serde(deserialize_with = "number")]
    pub tries: u32,
}

/// Read before the rest, so that a newer scenario is refused for its version and not for a new field.
#[derive(Deserialize)]
#[serde(expecting = "an object with a version")]
struct Header {
    #[serde(default, deserialize_with = "optional_number")]
    version: Option<i64>,
}

impl Scenario {
    /// Reads a scenario and checks its settings.
    pub fn from_json(text: &str) -> Result<Self> {
        let refuse = |message| Err(Error::new(ErrorKind::Unsupported, "version", message));
        match json::parse::<Header>(text, "scenario")?.version {
            None => return refuse(format!("The scenario has no version. Add \"version\": {VERSION}.")),
            Some(1..=VERSION) => {}
            Some(version) => {
                return refuse(format!("The scenario has version {version}; this Cutoff reads version {VERSION}."));
            }
        }
        let scenario: Self = json::parse(text, "scenario")?;
        scenario.validate()?;
        let digits =
            scenario.data.values().flat_map(|base64| base64.bytes()).filter(|digit| !b"=\r\n ".contains(digit));
        limits::DATA_BYTES.check(digits.count() as u64 * 3 / 4, "data")?;
        scenario.view.pin.iter().try_for_each(|pin| pin.validate())?;
        scenario.lesson.iter().try_for_each(|lesson| lesson.scenarios(&scenario).map(drop))?;
        Ok(scenario)
    }

    pub fn to_json(&self) -> String {
        json::print(self)
    }

    /// What a run depends on: the scenario without its view, lesson and data.
    #[doc(hidden)]
    pub fn bare(&self) -> Self {
        Self { view: View::default(), lesson: None, data: BTreeMap::new(), ..self.clone() }
    }

    /// The scenario's own run, without the experiments that it asks for besides.
    #[doc(hidden)]
    pub fn run_alone(&self) -> Self {
        Self {
            designs: Vec::new(),
            challenge: None,
            workload: Vec::new(),
            described_stream: None,
            risk: None,
            ..self.bare()
        }
    }

    /// The table that the query reads, if that is a described one.
    #[doc(hidden)]
    pub fn described_table(&self) -> Option<&String> {
        let query = self.query.as_ref()?;
        let is_read = |(name, source): &(&String, &TableSource)| source.described.is_some() && query.names_table(name);
        self.tables.iter().find(is_read).map(|(name, _)| name)
    }

    pub(crate) fn given_options(&self) -> Options<'_> {
        Options { options: &self.options, cluster_properties: &self.cluster_properties }
    }

    /// How the query's DISTINCT would run, if it has one.
    #[doc(hidden)]
    pub fn distinct_config(&self) -> Option<distinct::Config> {
        let query = self.query.as_ref().filter(|query| query.deduplicates())?;
        let clauses =
            distinct::Clauses { limit: query.limit, offset: query.offset, is_ordered: !query.order_by.is_empty() };
        Some(distinct::Config::new(&distinct::Settings::read(self.given_options(), &self.rules), clauses))
    }

    #[doc(hidden)]
    pub fn join_settings(&self) -> join::Settings {
        join::Settings::read(self.given_options(), &self.rules)
    }

    /// The same scenario with nothing that could cancel it.
    #[doc(hidden)]
    pub fn unguarded(&self) -> Self {
        let mut scenario = self.clone();
        scenario.rules.remove(join::CANCEL.name);
        for setting in [&settings::RATIO, &settings::JOIN_ROWS_LIMIT, &settings::UNIQUE_KEYS] {
            setting.set(&mut scenario, Some(0));
        }
        scenario
    }

    /// The same with no streaming DISTINCT either, which gives the true answer.
    pub(crate) fn with_no_shortcuts(&self) -> Self {
        let mut scenario = self.unguarded();
        settings::FLUSH_THRESHOLD.set(&mut scenario, Some(0));
        scenario
    }

    /// Checks every setting, also those that another overrides or that the query does not use.
    pub(crate) fn validate(&self) -> Result<()> {
        if self.sql.is_some() && self.query.is_some() {
            return Err(Error::new(ErrorKind::Syntax, "sql", "The scenario has both sql and query. Keep one."));
        }
        if self.profile.is_some() && (self.sql.is_some() || self.query.is_some()) {
            return Err(Error::new(
                ErrorKind::Syntax,
                "profile",
                "The scenario has both a profile and a query. Keep one.",
            ));
        }
        settings::validate(self)?;
        workload::validate(self)?;
        self.rules.keys().chain(self.view.resting_rules.keys()).try_for_each(|name| question(name).map(drop))?;
        self.challenge
            .iter()
            .try_for_each(|challenge| limits::TRIES.check(challenge.tries.into(), "challenge.tries"))?;
        design::validate(self)
    }
}
