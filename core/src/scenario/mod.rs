//! The scenario: everything that a run depends on, as one JSON document.

mod columns;
mod design;
mod profile;
mod rules;
mod setting;
pub mod settings;
mod shape;
mod source;
mod text;
mod workload;

use alloc::collections::BTreeMap;

pub use columns::Columns;
pub use cutoff_base::file::{
    ColumnPreview, ColumnSpec, DateOrder, DecimalMark, FileRequest, Paths, Preview, Quoting, Reading,
};
pub use design::Design;
pub use profile::ProfileSource;
pub use rules::{RuleChanges, question};
pub use setting::{Domain, Origin, Setting};
pub(crate) use setting::{OPTION, Place};
pub use shape::Shape;
pub use source::{ColumnNeed, Need, SketchSource, TableCache, TableSource};
pub use text::{HasTexts, VisitText, visit_changes, visit_sql};
pub use workload::{Label, Marked};

pub use crate::expr::time_zones::read_zones_from;

use crate::decisions::DecisionId;
use crate::decisions::distinct::risk::Risk;
use crate::formula::Rules;
use crate::json::{self, Verbatim, is_default, number, optional_number};
use crate::limits;
use crate::prelude::*;
use crate::query::Query;
use crate::table::Value;

/// The newest format that this release reads, and the one that it writes.
pub const VERSION: i64 = 1;

/// Tables, a query and settings. `docs/scenario.md` describes the JSON form, which is the stable one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Scenario {
    /// The format's version.
    #[serde(deserialize_with = "number")]
    pub version: i64,
    /// Seeds generators and trials.
    #[serde(deserialize_with = "number", skip_serializing_if = "is_default")]
    pub seed: i64,
    /// By name.
    pub tables: BTreeMap<String, TableSource>,
    /// Any `SET`s and one query. Parsing it gives `query`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    /// The query's syntax tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<Query>,
    /// Query options by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, Value>,
    /// Defaults of some options, under their names in a cluster's configuration.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cluster_properties: BTreeMap<String, Value>,
    /// The user's own rules, each a SQL expression that replaces a built-in rule.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: Rules,
    /// Other options and rules to run on the same input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub designs: Vec<Design>,
    /// Asks for a search for a counterexample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Challenge>,
    /// In place of tables and a query: what a real system says of a query that it has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileSource>,
    /// Queries that are marked as sane or as runaways.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workload: Vec<Marked>,
    /// A stream whose load is to be calculated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub described_stream: Option<crate::decisions::windows::DescribedStream>,
    /// Simulated servers, or a window's instances.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub servers: Option<i64>,
    /// The most rows that the report lists.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub max_rows: Option<u64>,
    /// With these, a window is a Flink stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watermarks: Option<crate::decisions::windows::Watermarks>,
    /// What the broker knows of some tables, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub catalog: BTreeMap<String, crate::decisions::statistics::Entry>,
    /// Asks for every order of the outermost inner joins, with its estimated and its true cost.
    #[serde(skip_serializing_if = "crate::json::is_default")]
    pub join_orders: bool,
    /// In a run that only counts a part of the query for that, the part.
    #[serde(skip)]
    pub(crate) counted: Option<crate::decisions::orders::Part>,
    /// Asks for the risk experiment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// Where the playground opens it. The engine only passes this on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub view: Option<Verbatim>,
    /// The lesson that the playground teaches with it. The engine only passes this on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub lesson: Option<Verbatim>,
    /// The contents of the tables' files in base64, by path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, String>,
}

/// Asks for a search of small inputs on which the scenario's rules and options go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    /// The most inputs to try.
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
    #[inline]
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
        Ok(scenario)
    }

    /// The form that [`Self::from_json`] reads.
    pub fn to_json(&self) -> String {
        json::print(self)
    }

    /// What a run depends on: the scenario without its view, lesson and data.
    pub fn bare(&self) -> Self {
        Self { view: None, lesson: None, data: BTreeMap::new(), ..self.clone() }
    }

    /// The scenario's own run, without the experiments that it asks for besides.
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
    pub fn described_table(&self) -> Option<&String> {
        let query = self.query.as_ref()?;
        let is_read = |(name, source): &(&String, &TableSource)| source.is_modelled() && query.names_table(name);
        self.tables.iter().find(is_read).map(|(name, _)| name)
    }

    /// The same scenario with every decision switched off, which gives the true answer.
    pub(crate) fn with_no_shortcuts(&self) -> Self {
        let mut scenario = self.clone();
        DecisionId::ALL.iter().for_each(|decision| (decision.about().switch_off)(&mut scenario));
        scenario
    }

    /// Checks every setting, also those that another overrides or that the query does not use.
    pub fn validate(&self) -> Result<()> {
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
        self.rules.keys().try_for_each(|name| question(name).map(drop))?;
        self.challenge
            .iter()
            .try_for_each(|challenge| limits::TRIES.check(challenge.tries.into(), "challenge.tries"))?;
        design::validate(self)
    }
}
