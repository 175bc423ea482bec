//! What a real system says of a query that it has run: a tree of operators, and the rows that each returned.
//!
//! The importer reads each system's own format into this one. It keeps no SQL, no condition and no name of a user or
//! a host.

mod multiplied;
mod roles;

pub use multiplied::{Multiplied, rows_added};
pub use roles::{Role, SPOOL};

use crate::json::{is_default, number};
use crate::limits;
use crate::prelude::*;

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
#[serde(deny_unknown_fields)]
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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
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
        limits::PROFILE_DEPTH.check(self.plan.depth(), "profile")
    }
}

impl Operator {
    fn all(&self) -> Vec<&Self> {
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
