//! FROM and its joins.

use super::{ColumnRef, Expr, Name, Query};
use crate::json::is_default;
use crate::prelude::*;

/// A stored table, an entry of WITH, or a subquery.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TableRef {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<Box<Query>>,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub alias: Option<Name>,
    /// New names for its first columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Name>,
    /// Joins that are in brackets with it, and so are made first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    /// See [`Query::numbered`].
    #[serde(skip)]
    pub number: u32,
}

impl TableRef {
    pub fn of(table: Name) -> Self {
        Self { table: Some(table), ..Self::default() }
    }

    /// What the rest of the query calls it. A subquery needs no name.
    pub fn label(&self) -> Option<&Name> {
        self.alias.as_ref().or(self.table.as_ref())
    }

    pub fn is_table(&self, name: &str) -> bool {
        self.table.as_ref().is_some_and(|table| table.matches(name))
    }
}

/// A join with no `on`, `using` or `condition` is a cross join.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Join {
    /// Whether rows of the left side are kept when they have no match. With `right` too, it is a full join.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub right: bool,
    /// A comma in place of JOIN: the planner finds the condition in WHERE, and chooses the order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub comma: bool,
    pub with: TableRef,
    /// Pairs of columns that must be equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub on: Vec<(ColumnRef, ColumnRef)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub using: Vec<Name>,
    /// Whatever else a pair of rows must satisfy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Expr>,
}

impl Join {
    pub fn is_cross(&self) -> bool {
        self.on.is_empty() && self.using.is_empty() && self.condition.is_none()
    }
}
