//! The query in its canonical form. SQL is parsed into it and printed from it.

mod name;
mod print;
mod qualify;

pub use name::{ColumnRef, Name};

use crate::json::{is_default, number, optional_number};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Query {
    #[serde(default, skip_serializing_if = "is_default")]
    pub distinct: bool,
    pub select: Vec<Item>,
    pub from: TableRef,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Predicate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<OrderKey>,
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[serde(default, deserialize_with = "number", skip_serializing_if = "is_default")]
    pub offset: u64,
}

impl Query {
    /// `SELECT item FROM table`.
    pub fn select(item: Item, from: TableRef) -> Self {
        Self {
            distinct: false,
            select: vec![item],
            from,
            joins: Vec::new(),
            filter: None,
            window: None,
            order_by: Vec::new(),
            limit: None,
            offset: 0,
        }
    }

    /// Whether the result is the one row of an aggregate with no window.
    pub fn counts(&self) -> bool {
        self.window.is_none() && self.select.iter().any(|item| item.function.is_some())
    }

    /// Whether a DISTINCT operator runs. A single row has no duplicates to remove.
    pub fn deduplicates(&self) -> bool {
        self.distinct && !self.counts()
    }

    /// The table in FROM, and then each joined one.
    pub fn tables(&self) -> impl Iterator<Item = &TableRef> {
        [&self.from].into_iter().chain(self.joins.iter().map(|join| &join.with))
    }
}

/// One entry of the select list. A function runs over the query's window; without one, only `COUNT(*)` runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Item {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<Function>,
    pub column: ColumnRef,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub alias: Option<Name>,
}

impl From<ColumnRef> for Item {
    fn from(column: ColumnRef) -> Self {
        Self { function: None, column, alias: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Function {
    Min,
    Max,
    Sum,
    Count,
    Avg,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TableRef {
    pub table: Name,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub alias: Option<Name>,
}

impl TableRef {
    /// What the rest of the query calls the table.
    pub fn label(&self) -> &Name {
        self.alias.as_ref().unwrap_or(&self.table)
    }
}

/// A join with neither `on` nor `using` is a cross join.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Join {
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: bool,
    pub with: TableRef,
    /// Pairs of columns that must be equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub on: Vec<(ColumnRef, ColumnRef)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub using: Vec<Name>,
}

/// A frame from the first row of the partition to the current one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Window {
    #[serde(default)]
    pub partition_by: Vec<ColumnRef>,
    pub order_by: ColumnRef,
    pub frame: Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Frame {
    Rows,
    Range,
}

/// Nulls come last in either direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct OrderKey {
    pub by: SortBy,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum SortBy {
    Column(ColumnRef),
    /// A place in the select list, from 1.
    Position(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Predicate {
    And(Vec<Predicate>),
    Or(Vec<Predicate>),
    Not(Box<Predicate>),
    Compare(Operand, Comparison, Operand),
    Between(Operand, Operand, Operand),
    In(Operand, Vec<Operand>),
    IsNull(Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Comparison {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "<>")]
    NotEqual,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Greater,
    #[serde(rename = ">=")]
    AtLeast,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Operand {
    Column(ColumnRef),
    /// As written, so that no digit is lost before the column's type is known.
    Number(String),
    Text(String),
    Timestamp(String),
    /// In hexadecimal digits.
    Bytes(String),
    Boolean(bool),
    Null,
}
