//! The windows that functions run over.

use super::{Call, ColumnRef, Expr, Key, OrderKey, Query};
use crate::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Over {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partition_by: Vec<Expr>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<OrderKey>,
    #[serde(rename = "span", skip_serializing_if = "crate::json::is_default")]
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Frame {
    Rows,
    Range,
}

/// The rows of its partition that a row's aggregate covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub frame: Frame,
    pub from: Bound,
    pub to: Bound,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { frame: Frame::Range, from: Bound::Unbounded, to: Bound::CURRENT_ROW }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Bound {
    Unbounded,
    /// So many rows after the current one or, if negative, before it.
    Offset(i32),
    /// In a RANGE frame: a number or an interval by which the ordering value is earlier.
    Preceding(Box<Expr>),
    Following(Box<Expr>),
}

impl Bound {
    pub const CURRENT_ROW: Self = Self::Offset(0);
}

/// A window in the shape that can stream: its frame runs from the first row of the partition to the current one.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Running {
    #[serde(default)]
    pub partition_by: Vec<ColumnRef>,
    pub order_by: ColumnRef,
    pub frame: Frame,
}

impl From<&Running> for Over {
    fn from(window: &Running) -> Self {
        Self {
            partition_by: window.partition_by.iter().cloned().map(Expr::from).collect(),
            order_by: vec![Key::from(window.order_by.clone()).into()],
            bounds: Bounds { frame: window.frame, ..Bounds::default() },
        }
    }
}

impl Call {
    /// Its window, if it is a call that could stream.
    pub fn running(&self) -> Option<Running> {
        let is_plain =
            self.is_one_that_streams() && !self.distinct && self.filter.is_none() && self.order_by.is_empty();
        let Over { partition_by, order_by, bounds } = self.over.as_ref().filter(|_| is_plain)?;
        let [OrderKey { by, descending: false, nulls_first: false }] = order_by.as_slice() else { return None };
        let window = Running {
            partition_by: partition_by.iter().map(|key| key.column().cloned()).collect::<Option<_>>()?,
            order_by: by.column()?.clone(),
            frame: bounds.frame,
        };
        (bounds.from == Bound::Unbounded && bounds.to == Bound::CURRENT_ROW).then_some(window)
    }
}

impl Query {
    /// The calls of its own SELECT that have a window.
    pub fn window_calls(&self) -> Vec<Call> {
        let Self { select, qualify, order_by, distinct_on, .. } = self;
        let mut results = Self { select: select.clone(), qualify: qualify.clone(), ..Self::default() };
        (results.order_by, results.distinct_on) = (order_by.clone(), distinct_on.clone());
        let mut calls = Vec::new();
        results.each_result_call(&mut |call| calls.extend(call.over.is_some().then(|| call.clone())));
        calls
    }

    /// The one window of its own SELECT, if all its window calls could stream over that and it does not group.
    pub fn stream(&self) -> Option<Running> {
        // Unquoted names ignore case, so `ORDER BY T` and `order by t` are one window.
        let spelling = |window: &Running| {
            let names = window.partition_by.iter().chain([&window.order_by]).map(ToString::to_string);
            (
                Vec::from_iter(names.map(|name| if name.contains('"') { name } else { name.to_lowercase() })),
                window.frame,
            )
        };
        let windows: Vec<Running> = self.window_calls().iter().map(Call::running).collect::<Option<_>>()?;
        let first = windows.first().filter(|_| self.group_by.is_empty() && self.having.is_none())?;
        windows.iter().all(|other| spelling(other) == spelling(first)).then(|| first.clone())
    }

    /// Changes that window, in every call that runs over it.
    pub fn change_stream(&mut self, change: impl FnOnce(&mut Running)) {
        let Some(mut window) = self.stream() else { return };
        change(&mut window);
        self.each_result_call(&mut |call| call.over.iter_mut().for_each(|over| *over = Over::from(&window)));
    }
}
