//! What a real system says of a query that it has run: a tree of operators, and what each did.
//!
//! The importer reads each system's own format into this one. It keeps no name of a user or a host, and of the SQL only
//! each operator's conditions. What a system does not report is `None`, and never zero.

mod findings;
mod multiplied;
mod roles;

pub use findings::Findings;
pub use multiplied::{Multiplied, rows_added};
pub use roles::{Family, Role, SPOOL};

use crate::json::{is_default, number, optional_number};
use crate::limits;
use crate::prelude::*;

const LONGEST_MS: f64 = 366.0 * 24.0 * 3_600_000.0;

/// The system that wrote a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum System {
    Impala,
    Pinot,
    Postgres,
    Duckdb,
    Mysql,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Impala => "Impala",
            Self::Pinot => "Pinot",
            Self::Postgres => "PostgreSQL",
            Self::Duckdb => "DuckDB",
            Self::Mysql => "MySQL",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Profile {
    pub system: System,
    pub plan: Operator,
    /// Whether the system rounded its counts, as Impala's summary does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rounded: bool,
    /// Whether the query failed or was cut short, so that its counts are lower bounds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub incomplete: bool,
    /// What its reader has to say about the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub overall: Overall,
}

/// What is reported of the whole query, and of no one operator.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Overall {
    /// How long it took, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    /// What it wrote to disk, where the system does not say which operator did.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub spilled_bytes: Option<u64>,
    /// Pinot's flag of that name.
    #[serde(skip_serializing_if = "is_default")]
    pub groups_trimmed: bool,
    /// Pinot's flag of that name.
    #[serde(skip_serializing_if = "is_default")]
    pub num_groups_limit_reached: bool,
}

/// Why an operator's rows may differ from its estimate although the planner was right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Excuse {
    NeverRan,
    /// What reads it had enough.
    StoppedEarly,
    /// A filter that was made while the query ran has thinned it.
    RuntimeFilter,
    /// The planner never expects less than one row for each loop.
    RoundedUp,
    /// Its rows are counted again for each host that gets them, or each time that they are read back.
    Repeated,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Operator {
    /// The system's own name for it.
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Over all loops and workers.
    #[serde(deserialize_with = "number")]
    pub rows: u64,
    /// How many parallel workers each made the same rows, if several did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies: Option<u64>,
    /// Whether it is the plan of a subquery that its parent asks, and not an input of that.
    #[serde(rename = "subquery", default, skip_serializing_if = "is_default")]
    pub is_subquery: bool,
    /// Over all loops and workers.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub estimated_rows: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excuse: Option<Excuse>,
    /// Its own time in milliseconds, without that of its children.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    /// Those that its filters threw away, over all loops and workers.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub discarded_rows: Option<u64>,
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub memory_bytes: Option<u64>,
    /// What it wrote to disk.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub spilled_bytes: Option<u64>,
    /// Its filters and keys, each as the system printed it. They may hold the user's data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// A join's probe side, or outer side, comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Operator>,
}

impl Profile {
    /// Its operators, each before its inputs.
    pub fn operators(&self) -> Vec<&Operator> {
        self.plan.all()
    }

    pub fn check(&self) -> Result<()> {
        let operators = self.operators();
        limits::PROFILE_OPERATORS.check(operators.len() as u64, "profile")?;
        operators.iter().try_for_each(|operator| limits::PROFILE_ROWS.check(operator.rows, "profile"))?;
        let mut times = operators.iter().filter_map(|operator| operator.ms).chain(self.overall.ms);
        if times.any(|ms| !(0.0..=LONGEST_MS).contains(&ms)) {
            return Err(Error::new(ErrorKind::Data, "profile", "One of its times is negative, or is over a year."));
        }
        limits::PROFILE_DEPTH.check(self.plan.depth(), "profile")
    }

    /// The sum of its operators' own times. Where they ran side by side, that is more than the query took.
    pub fn operators_ms(&self) -> f64 {
        self.operators().iter().filter_map(|operator| operator.ms).sum()
    }
}

impl Operator {
    /// Itself and all beneath it, each before its inputs.
    pub fn all(&self) -> Vec<&Self> {
        let mut listed = Vec::new();
        let mut waiting = vec![self];
        while let Some(operator) = waiting.pop() {
            listed.push(operator);
            waiting.extend(operator.children.iter().rev());
        }
        listed
    }

    /// Its children, less the plans of its subqueries.
    pub fn inputs(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| !child.is_subquery)
    }

    /// Its rows, as if one worker had made them.
    pub fn rows_without_copies(&self) -> u64 {
        self.rows / self.copies.unwrap_or(1).max(1)
    }

    /// The same with only the kind, table and rows of each operator, which is what a link's fingerprint stands for.
    pub fn skeleton(&self) -> Self {
        let children = self.children.iter().map(Self::skeleton).collect();
        Self { kind: self.kind.clone(), table: self.table.clone(), rows: self.rows, children, ..Self::default() }
    }

    fn depth(&self) -> u64 {
        1 + self.children.iter().map(Self::depth).max().unwrap_or_default()
    }
}
