//! The JSON of a query where it differs from the tree. Links and files hold these forms, so each is read for good, and is
//! converted at once.

use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::{Asks, Call, ColumnRef, Combination, Expr, ExprKind, Name, NamedQuery, OrderKey, Over, Running, TableRef};
use crate::json::{number, optional_number};
use crate::prelude::*;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Query {
    asks: Option<Asks>,
    #[serde(default)]
    with: Vec<NamedQuery>,
    #[serde(default)]
    distinct: bool,
    #[serde(default)]
    distinct_on: Vec<super::Key>,
    select: Vec<super::Item>,
    from: Option<TableRef>,
    #[serde(default)]
    joins: Vec<super::Join>,
    #[serde(rename = "where")]
    filter: Option<Expr>,
    #[serde(default)]
    group_by: Vec<super::Key>,
    /// If there are any, the rows are grouped once by each. A set has places in `groupBy`, from 0.
    #[serde(default)]
    grouping_sets: Vec<Vec<usize>>,
    having: Option<Expr>,
    /// If there is one, every aggregate of this SELECT runs over it.
    window: Option<Running>,
    qualify: Option<Expr>,
    /// Set operations, applied to this SELECT from first to last. ORDER BY and LIMIT apply to their result.
    #[serde(default)]
    combine: Vec<Combination>,
    #[serde(default)]
    order_by: Vec<OrderKey>,
    #[serde(default, deserialize_with = "optional_number")]
    limit: Option<u64>,
    #[serde(default, deserialize_with = "number")]
    offset: u64,
}

impl From<Query> for super::Query {
    fn from(stored: Query) -> Self {
        let Query { asks, with, distinct, distinct_on, select, from, joins, filter, group_by, grouping_sets, .. } =
            stored;
        let Query { having, window, qualify, combine, order_by, limit, offset, .. } = stored;
        let mut query = Self { asks, with, distinct, distinct_on, select, from, joins, filter, ..Self::default() };
        query = Self { group_by, grouping_sets, having, qualify, combine, order_by, limit, offset, ..query };
        if let Some(window) = window {
            run_over(&mut query, &Over::from(&window));
        }
        query
    }
}

/// A window that no aggregate uses still puts the rows in order and drops the late ones, so it gets a count to run.
fn run_over(query: &mut super::Query, over: &Over) {
    let mut is_used = false;
    query.each_result_call(&mut |call| {
        if call.over.is_none() && call.is_one_that_streams() {
            call.over = Some(over.clone());
            is_used = true;
        }
    });
    if !is_used {
        let count = Call { over: Some(over.clone()), ..Call::new("COUNT", vec![ColumnRef::STAR.into()]) };
        let always = ExprKind::Not(Box::new(ExprKind::IsNull(Box::new(count.into())).into()));
        query.qualify = Expr::all(query.qualify.take().into_iter().chain([always.into()]).collect());
    }
}

/// A join with no `on`, `using` or `condition` is a cross join.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Join {
    #[serde(default)]
    left: bool,
    #[serde(default)]
    right: bool,
    #[serde(default)]
    comma: bool,
    #[serde(default)]
    natural: bool,
    with: TableRef,
    /// Pairs of columns that must be equal.
    #[serde(default)]
    on: Vec<(ColumnRef, ColumnRef)>,
    #[serde(default)]
    using: Vec<Name>,
    /// Whatever else a pair of rows must satisfy.
    condition: Option<Expr>,
}

impl From<Join> for super::Join {
    fn from(Join { left, right, comma, natural, with, on, using, condition }: Join) -> Self {
        let mut join = Self { left, right, comma, natural, with, using, condition, ..Self::default() };
        if !on.is_empty() {
            join.set_keys([on, join.keys()].concat());
        }
        join
    }
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Key {
    Column(ColumnRef),
    /// A place in the select list, from 1.
    Position(u32),
    Expr(Expr),
    /// Every entry of the select list or, in GROUP BY, every one that has no aggregate.
    All,
}

impl From<Key> for super::Key {
    fn from(stored: Key) -> Self {
        match stored {
            Key::Column(column) => column.into(),
            Key::Position(position) => Self::Position(position),
            Key::Expr(expr) => Self::Expr(expr),
            Key::All => Self::All,
        }
    }
}

impl From<super::Key> for Key {
    fn from(key: super::Key) -> Self {
        match key {
            super::Key::Expr(Expr { kind: ExprKind::Column(column), .. }) => Self::Column(column),
            super::Key::Expr(expr) => Self::Expr(expr),
            super::Key::Position(position) => Self::Position(position),
            super::Key::All => Self::All,
        }
    }
}

/// An entry of the select list: a `column`, an aggregate `function` of one, or any `expr`.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Item {
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    column: Option<ColumnRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expr: Option<Expr>,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    alias: Option<Name>,
    /// The columns that a star leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exclude: Vec<Name>,
}

fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ColumnRef>, D::Error> {
    ColumnRef::deserialize(from).map(Some)
}

impl From<super::Item> for Item {
    fn from(super::Item { expr, alias, exclude, .. }: super::Item) -> Self {
        match expr.kind {
            ExprKind::Column(column) => Self { column: Some(column), alias, exclude, ..Self::default() },
            _ => Self { expr: Some(expr), alias, exclude, ..Self::default() },
        }
    }
}

impl<'de> Deserialize<'de> for super::Item {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(ItemVisitor)
    }
}

/// It checks an entry while that is being read, so that a refusal has the entry's position.
struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = super::Item;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a column or an expr")
    }

    fn visit_map<Map: MapAccess<'de>>(self, map: Map) -> Result<super::Item, Map::Error> {
        let Item { function, column, expr, alias, exclude } = Item::deserialize(MapAccessDeserializer::new(map))?;
        let expr = match (function, column, expr) {
            (None, Some(column), None) => column.into(),
            (Some(function), Some(column), None) => Call::new(&function, vec![column.into()]).into(),
            (None, None, Some(expr)) => expr,
            _ => return Err(de::Error::custom("expected either a column or an expr")),
        };
        Ok(super::Item { exclude, ..super::Item::new(expr, alias) })
    }
}
