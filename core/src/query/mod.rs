//! The query in its canonical form. SQL is parsed into it and printed from it.

mod expr;
mod from;
mod item;
mod name;
mod print;
mod qualify;
mod tokens;
mod walk;
mod window;

pub use expr::{Call, Case, Cast, Comparison, Expr, Function, Operator, Target};
pub use from::{Join, TableRef};
pub use item::Item;
pub use name::{ColumnRef, Name};
pub use tokens::{Token, tokens};
pub use walk::Piece;
pub use window::{Bound, Frame, Over, Span, Window};

use crate::json::{is_default, number, optional_number};
use crate::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Query {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<NamedQuery>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub distinct: bool,
    pub select: Vec<Item>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<TableRef>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Expr>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub group_by: Vec<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub having: Option<Expr>,
    /// If there is one, every aggregate of this SELECT runs over it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
    /// Set operations, applied to this SELECT from first to last. ORDER BY and LIMIT apply to their result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub combine: Vec<Combination>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<OrderKey>,
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[serde(default, deserialize_with = "number", skip_serializing_if = "is_default")]
    pub offset: u64,
    /// See [`Query::numbered`].
    #[serde(skip)]
    pub number: u32,
}

impl Query {
    /// `SELECT item FROM table`.
    pub fn select(item: Item, from: TableRef) -> Self {
        Self { select: vec![item], from: Some(from), ..Self::default() }
    }

    /// Whether its own SELECT has a DISTINCT operator. The single row of an aggregate has no duplicates to remove.
    pub fn deduplicates(&self) -> bool {
        self.distinct && !(self.group_by.is_empty() && self.aggregates())
    }

    /// Whether its select list has an aggregate that runs over no window.
    pub fn aggregates(&self) -> bool {
        let is_aggregate = |expr: &Expr| matches!(expr, Expr::Call(call) if call.is_plain_aggregate());
        self.window.is_none() && self.select.iter().any(|item| item.expr.has(&is_aggregate))
    }

    /// Whether it streams one stored table through a chain of inner and left joins, with no group and no subquery.
    pub fn is_chain(&self) -> bool {
        let mut selects = 0;
        let mut has_own_window = false;
        self.clone().walk(&mut |piece| match piece {
            Piece::Select(_) => selects += 1,
            Piece::Expr(Expr::Call(call)) => has_own_window |= call.over.is_some(),
            _ => {}
        });
        let is_in_chain = |join: &Join| !join.right && !join.comma && join.with.joins.is_empty();
        selects == 1
            && !has_own_window
            && self.group_by.is_empty()
            && self.from.as_ref().is_some_and(|from| from.joins.is_empty())
            && self.joins.iter().all(is_in_chain)
    }

    /// The table in FROM, and then each joined one.
    pub fn tables(&self) -> impl Iterator<Item = &TableRef> {
        self.from.iter().chain(self.joins.iter().map(|join| &join.with))
    }

    /// The name of the table in FROM, if that is a stored one.
    pub fn first_table(&self) -> Option<&Name> {
        self.from.as_ref()?.table.as_ref()
    }
}

/// One entry of WITH.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NamedQuery {
    pub name: Name,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Name>,
    pub query: Query,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Combination {
    pub operation: SetOperation,
    /// Whether duplicates are kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all: bool,
    pub query: Query,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum SetOperation {
    Union,
    Intersect,
    Except,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OrderKey {
    pub by: Key,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descending: bool,
    /// Otherwise nulls come last, in either direction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nulls_first: bool,
}

/// What ORDER BY or GROUP BY names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Key {
    Column(ColumnRef),
    /// A place in the select list, from 1.
    Position(u32),
    Expr(Expr),
    /// Every entry of the select list or, in GROUP BY, every one that has no aggregate.
    All,
}

impl From<Expr> for Key {
    fn from(expr: Expr) -> Self {
        if let Expr::Column(column) = expr { Self::Column(column) } else { Self::Expr(expr) }
    }
}
