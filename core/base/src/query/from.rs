//! FROM and its joins.

use super::{ColumnRef, Comparison, Expr, ExprKind, Name, Query, Span, stored};
use crate::json::is_default;
use crate::prelude::*;

/// A stored table, an entry of WITH, or a subquery.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// Without its joins.
    #[serde(skip)]
    pub span: Span,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "stored::Join"))]
#[serde(from = "stored::Join")]
pub struct Join {
    /// Whether rows of the left side are kept when they have no match. With `right` too, it is a full join.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub right: bool,
    /// A comma in place of JOIN: the planner finds the condition in WHERE, and chooses the order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub comma: bool,
    /// Whether it is on all the columns whose names both sides have.
    #[serde(skip_serializing_if = "is_default")]
    pub natural: bool,
    pub with: TableRef,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub using: Vec<Name>,
    /// What follows ON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Expr>,
    #[serde(skip)]
    pub span: Span,
}

fn equal_columns(condition: &Expr) -> Option<(ColumnRef, ColumnRef)> {
    let ExprKind::Compare(left, Comparison::Equal, right) = &condition.kind else { return None };
    left.column().cloned().zip(right.column().cloned())
}

impl Join {
    pub fn is_cross(&self) -> bool {
        !self.natural && self.using.is_empty() && self.condition.is_none()
    }

    /// The pairs of columns that its condition requires to be equal.
    pub fn keys(&self) -> Vec<(ColumnRef, ColumnRef)> {
        self.condition.iter().flat_map(Expr::conjuncts).filter_map(equal_columns).collect()
    }

    /// Replaces those, and keeps the rest of its condition.
    pub fn set_keys(&mut self, keys: Vec<(ColumnRef, ColumnRef)>) {
        let equal = |(one, other): (ColumnRef, ColumnRef)| Expr::compare(one.into(), Comparison::Equal, other.into());
        let rest = self.condition.iter().flat_map(Expr::conjuncts).filter(|part| equal_columns(part).is_none());
        self.condition = Expr::all(keys.into_iter().map(equal).chain(rest.cloned()).collect());
    }
}
