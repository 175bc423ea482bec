//! The windows that functions run over.

use super::{ColumnRef, Expr, Key, OrderKey};
use crate::prelude::*;

/// A window that can stream: its frame runs from the first row of the partition to the current one.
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

/// Any window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Over {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partition_by: Vec<Expr>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<OrderKey>,
    #[serde(skip_serializing_if = "crate::json::is_default")]
    pub span: Span,
}

/// The rows of its partition that a row's aggregate covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Span {
    pub frame: Frame,
    pub from: Bound,
    pub to: Bound,
}

impl Default for Span {
    fn default() -> Self {
        Self { frame: Frame::Range, from: Bound::Unbounded, to: Bound::CURRENT_ROW }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Bound {
    Unbounded,
    /// So many rows after the current one or, if negative, before it.
    Offset(i32),
}

impl Bound {
    pub const CURRENT_ROW: Self = Self::Offset(0);
}

impl Over {
    /// The same window in the form that can stream, if it has one.
    pub fn as_stream(&self) -> Option<Window> {
        let [OrderKey { by: Key::Column(rowtime), descending: false, nulls_first: false }] = self.order_by.as_slice()
        else {
            return None;
        };
        let column = |expr: &Expr| if let Expr::Column(column) = expr { Some(column.clone()) } else { None };
        let partition_by = self.partition_by.iter().map(column).collect::<Option<_>>()?;
        let is_running = self.span.from == Bound::Unbounded && self.span.to == Bound::CURRENT_ROW;
        is_running.then(|| Window { partition_by, order_by: rowtime.clone(), frame: self.span.frame })
    }
}

impl From<&Window> for Over {
    fn from(window: &Window) -> Self {
        Self {
            partition_by: window.partition_by.iter().cloned().map(Expr::Column).collect(),
            order_by: vec![OrderKey {
                by: Key::Column(window.order_by.clone()),
                descending: false,
                nulls_first: false,
            }],
            span: Span { frame: window.frame, ..Span::default() },
        }
    }
}
