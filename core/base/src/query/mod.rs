//! The syntax tree. SQL is parsed into it and printed from it, and it has one form of each construct.
//!
//! Its JSON is what a scenario stores as `query`. That has shorter forms too, which [`stored`] converts on reading.

pub mod alternatives;
mod expr;
mod from;
mod name;
mod print;
mod qualify;
mod span;
mod statements;
mod stored;
mod walk;
mod window;

pub use expr::{Call, Case, Cast, Comparison, Expr, ExprKind, Operator, Target};
pub use from::{Join, TableRef};
pub use name::{ColumnRef, Name};
pub use span::{Source, Span, SpanId, Spanned, WithSpans};
pub use statements::{ScriptEntry, Set, Statements, Text};
pub use walk::Piece;
pub use window::{Bound, Bounds, Frame, Over, Running};

use crate::json::is_default;
use crate::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "stored::Query"))]
#[serde(rename_all = "camelCase", from = "stored::Query")]
pub struct Query {
    /// Only the outermost query has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asks: Option<Asks>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<NamedQuery>,
    #[serde(skip_serializing_if = "is_default")]
    pub distinct: bool,
    /// The first row of each of these keys is kept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub distinct_on: Vec<Key>,
    pub select: Vec<Item>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<TableRef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Expr>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub group_by: Vec<Key>,
    /// If there are any, the rows are grouped once by each. A set has places in `group_by`, from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grouping_sets: Vec<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub having: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qualify: Option<Expr>,
    /// Set operations, applied to this SELECT from first to last. ORDER BY and LIMIT apply to their result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub combine: Vec<Combination>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<OrderKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: u64,
    #[serde(skip)]
    pub spans: Clauses,
}

/// What a statement asks about its query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Asks {
    /// Its plan, beside its rows.
    Explain,
    /// Its columns, in place of its rows.
    Describe,
}

/// Where a query's clauses are written. A condition has its expression's span.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clauses {
    pub whole: Span,
    pub select: Span,
    pub group_by: Span,
    pub order_by: Span,
    /// With OFFSET.
    pub limit: Span,
    /// LIMIT's number.
    pub count: Span,
}

impl Query {
    /// `SELECT item FROM table`.
    pub fn select(item: Item, from: TableRef) -> Self {
        Self { select: vec![item], from: Some(from), ..Self::default() }
    }

    /// The table in FROM, and then each joined one.
    pub fn tables(&self) -> impl Iterator<Item = &TableRef> {
        self.from.iter().chain(self.joins.iter().map(|join| &join.with))
    }

    /// The name of the table in FROM, if that is a stored one.
    pub fn first_table(&self) -> Option<&Name> {
        self.from.as_ref()?.table.as_ref()
    }

    /// Its rows, if it is a UNION ALL of SELECTs that have nothing but their lists, as VALUES is.
    pub fn rows_of_values(&self) -> Option<Vec<&[Item]>> {
        let is_list = |query: &Self| *query == Self { select: query.select.clone(), ..Self::default() };
        let is_row = |next: &Combination| next.operation == SetOperation::Union && next.all && is_list(&next.query);
        let has_no_source =
            self.from.is_none() && self.filter.is_none() && self.having.is_none() && self.qualify.is_none();
        let is_values =
            has_no_source && self.group_by.is_empty() && !self.combine.is_empty() && self.combine.iter().all(is_row);
        is_values.then(|| {
            [self].into_iter().chain(self.combine.iter().map(|next| &next.query)).map(|row| &row.select[..]).collect()
        })
    }
}

/// An entry of the select list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "stored::Item"))]
#[serde(into = "stored::Item")]
pub struct Item {
    pub expr: Expr,
    pub alias: Option<Name>,
    /// The columns that a star leaves out.
    pub exclude: Vec<Name>,
    pub span: Span,
}

impl Item {
    pub fn new(expr: Expr, alias: Option<Name>) -> Self {
        Self { span: expr.span, expr, alias, exclude: Vec::new() }
    }

    /// The column or the star that it selects, if it is no more than that.
    pub fn column(&self) -> Option<&ColumnRef> {
        self.expr.column()
    }
}

impl From<ColumnRef> for Item {
    fn from(column: ColumnRef) -> Self {
        Self::new(column.into(), None)
    }
}

/// One entry of WITH.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NamedQuery {
    pub name: Name,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Name>,
    pub query: Query,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Combination {
    pub operation: SetOperation,
    /// Whether duplicates are kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all: bool,
    pub query: Query,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum SetOperation {
    Union,
    Intersect,
    Except,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OrderKey {
    pub by: Key,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descending: bool,
    /// Otherwise nulls come last, in either direction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nulls_first: bool,
}

impl From<Key> for OrderKey {
    fn from(by: Key) -> Self {
        Self { by, descending: false, nulls_first: false }
    }
}

/// What ORDER BY or GROUP BY names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "stored::Key"))]
#[serde(from = "stored::Key", into = "stored::Key")]
pub enum Key {
    /// A place in the select list, from 1.
    Position(u32),
    Expr(Expr),
    /// Every entry of the select list or, in GROUP BY, every one that reads a column and has no aggregate.
    All,
}

impl Key {
    pub fn column(&self) -> Option<&ColumnRef> {
        if let Self::Expr(expr) = self { expr.column() } else { None }
    }
}

impl From<ColumnRef> for Key {
    fn from(column: ColumnRef) -> Self {
        Self::Expr(column.into())
    }
}
