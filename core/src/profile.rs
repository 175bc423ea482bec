//! What a real system says of a query that it has run: a tree of operators, and the rows that each returned.
//!
//! The importer reads each system's own format into this one. It keeps no SQL, no condition and no name of a user or
//! a host.

use crate::json::{is_default, number};
use crate::limits;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum System {
    Impala,
    Pinot,
    Postgres,
    Duckdb,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub system: System,
    pub plan: Operator,
    /// Whether the system rounded its counts, as Impala's summary does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rounded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Operator {
    /// The system's own name for it.
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    #[serde(deserialize_with = "number")]
    pub rows: u64,
    /// A join's probe side, or outer side, comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Operator>,
}

/// What an operator is to the guard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Scan,
    Join,
    Other,
}

/// PostgreSQL's scans of stored tables. Its other scans read what an operator has made, or only an index's bitmap.
const POSTGRES_SCANS: [&str; 4] = ["SEQ SCAN", "INDEX SCAN", "INDEX ONLY SCAN", "BITMAP HEAP SCAN"];
const NESTED_LOOP: &str = "NESTED LOOP";

impl System {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Impala => "Impala",
            Self::Pinot => "Pinot",
            Self::Postgres => "PostgreSQL",
            Self::Duckdb => "DuckDB",
        }
    }

    #[doc(hidden)]
    pub fn role_of(self, kind: &str) -> Role {
        let kind = spelt_alike(kind);
        let has_word = |word: &str| kind.split(' ').any(|own| own == word);
        let is_scan = match self {
            Self::Impala => has_word("SCAN"),
            Self::Pinot => kind == "LEAF",
            Self::Postgres => POSTGRES_SCANS.iter().any(|scan| kind.trim_start_matches("PARALLEL ").starts_with(scan)),
            Self::Duckdb => kind == "TABLE SCAN",
        };
        if is_scan || kind == "SCAN" {
            Role::Scan
        } else if has_word("JOIN") || kind == "CROSS PRODUCT" || kind.starts_with(NESTED_LOOP) {
            Role::Join
        } else {
            Role::Other
        }
    }
}

fn spelt_alike(kind: &str) -> String {
    kind.to_uppercase().replace('_', " ")
}

impl Profile {
    /// Its operators, each before its inputs.
    pub fn operators(&self) -> Vec<&Operator> {
        let mut listed = Vec::new();
        let mut waiting = vec![&self.plan];
        while let Some(operator) = waiting.pop() {
            listed.push(operator);
            waiting.extend(operator.children.iter().rev());
        }
        listed
    }

    /// Whether it has a join that runs its inner side once for each outer row.
    pub fn has_nested_loop(&self) -> bool {
        let is_loop = |operator: &&Operator| spelt_alike(&operator.kind).starts_with(NESTED_LOOP);
        self.system == System::Postgres && self.operators().iter().any(is_loop)
    }

    pub fn check(&self) -> Result<()> {
        let operators = self.operators();
        limits::PROFILE_OPERATORS.check(operators.len() as u64, "profile")?;
        operators.iter().try_for_each(|operator| limits::PROFILE_ROWS.check(operator.rows, "profile"))?;
        limits::PROFILE_DEPTH.check(self.plan.depth(), "profile")
    }
}

impl Operator {
    fn depth(&self) -> u64 {
        1 + self.children.iter().map(Self::depth).max().unwrap_or_default()
    }
}
