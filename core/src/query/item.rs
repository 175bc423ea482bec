//! An entry of the select list, and the short forms in which JSON has it.

use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::{ColumnRef, Expr, Function, Name};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "WrittenItem"))]
#[serde(into = "WrittenItem")]
pub struct Item {
    pub expr: Expr,
    pub alias: Option<Name>,
}

impl Item {
    /// The column or the star that it selects, if it is no more than that.
    pub fn column(&self) -> Option<&ColumnRef> {
        if let Expr::Column(column) = &self.expr { Some(column) } else { None }
    }
}

impl From<ColumnRef> for Item {
    fn from(column: ColumnRef) -> Self {
        Self { expr: Expr::Column(column), alias: None }
    }
}

/// An entry of the select list: a `column`, an aggregate `function` of one, or any `expr`.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct WrittenItem {
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<Function>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    column: Option<ColumnRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expr: Option<Expr>,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    alias: Option<Name>,
}

fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ColumnRef>, D::Error> {
    ColumnRef::deserialize(from).map(Some)
}

impl From<Item> for WrittenItem {
    fn from(Item { expr, alias }: Item) -> Self {
        let (function, operands) = match &expr {
            Expr::Call(call) if call.is_plain_aggregate() && !call.distinct && call.filter.is_none() => {
                (call.aggregate(), call.args.as_slice())
            }
            other => (None, core::slice::from_ref(other)),
        };
        match operands {
            [Expr::Column(column)] => Self { function, column: Some(column.clone()), expr: None, alias },
            _ => Self { expr: Some(expr), alias, ..Self::default() },
        }
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(ItemVisitor)
    }
}

/// It checks an entry while that is being read, so that a refusal has the entry's position.
struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = Item;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a column or an expr")
    }

    fn visit_map<Map: MapAccess<'de>>(self, map: Map) -> Result<Item, Map::Error> {
        let WrittenItem { function, column, expr, alias } = WrittenItem::deserialize(MapAccessDeserializer::new(map))?;
        let expr = match (function, column, expr) {
            (None, Some(column), None) => Expr::Column(column),
            (Some(function), Some(column), None) => Expr::call(&function.to_string(), vec![Expr::Column(column)]),
            (None, None, Some(expr)) => expr,
            _ => return Err(de::Error::custom("expected either a column or an expr")),
        };
        Ok(Item { expr, alias })
    }
}
