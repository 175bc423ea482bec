//! Expressions as they are written, with names and no types.

use core::cmp::Ordering;

use super::{ColumnRef, OrderKey, Over, Query, Span};
use crate::json::is_default;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "ExprKind"))]
#[serde(transparent)]
pub struct Expr {
    pub kind: ExprKind,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Expr"))]
#[serde(rename_all = "camelCase")]
pub enum ExprKind {
    Column(ColumnRef),
    /// As written, so that no digit is lost.
    Number(String),
    Text(String),
    /// A moment. An offset in its text is applied.
    Timestamp(String),
    Date(String),
    /// In hexadecimal digits.
    Bytes(String),
    Boolean(bool),
    Null,
    /// An amount and its unit or, with no unit, a text such as `1 day 2 hours`.
    Interval(Box<Expr>, Option<String>),
    /// `(a, b)`, which can only be compared.
    Tuple(Vec<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Box<Expr>),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    Between(Box<Expr>, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Vec<Expr>),
    IsNull(Box<Expr>),
    Operate(Box<Expr>, Operator, Box<Expr>),
    Negate(Box<Expr>),
    Case(Box<Case>),
    Cast(Box<Cast>),
    Call(Box<Call>),
    /// A query of one column and at most one row.
    Subquery(Box<Query>),
    Exists(Box<Query>),
    /// Whether the comparison holds for some row of the query. With `=`, that is IN.
    Any(Box<Expr>, Comparison, Box<Query>),
}

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl From<ColumnRef> for Expr {
    fn from(column: ColumnRef) -> Self {
        ExprKind::Column(column).into()
    }
}

impl From<Call> for Expr {
    fn from(call: Call) -> Self {
        ExprKind::Call(Box::new(call)).into()
    }
}

impl Expr {
    pub fn compare(left: Self, comparison: Comparison, right: Self) -> Self {
        ExprKind::Compare(Box::new(left), comparison, Box::new(right)).into()
    }

    pub fn operate(left: Self, operator: Operator, right: Self) -> Self {
        ExprKind::Operate(Box::new(left), operator, Box::new(right)).into()
    }

    /// The condition that all of these hold, unless there are none.
    pub fn all(mut parts: Vec<Self>) -> Option<Self> {
        if parts.len() > 1 { Some(ExprKind::And(parts).into()) } else { parts.pop() }
    }

    pub fn column(&self) -> Option<&ColumnRef> {
        if let ExprKind::Column(column) = &self.kind { Some(column) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let ExprKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    /// The parts that must all hold for it to hold.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

impl Comparison {
    #[inline]
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    /// The comparison that holds where this one is false.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Operator {
    #[serde(rename = "+")]
    Add,
    #[serde(rename = "-")]
    Subtract,
    #[serde(rename = "*")]
    Multiply,
    #[serde(rename = "/")]
    Divide,
    #[serde(rename = "//")]
    DivideWhole,
    #[serde(rename = "%")]
    Remainder,
    #[serde(rename = "||")]
    Concatenate,
    #[serde(rename = "LIKE")]
    Like,
    #[serde(rename = "ILIKE")]
    LikeInAnyCase,
    #[serde(rename = "IS NOT DISTINCT FROM")]
    Same,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// If there is one, each `when` is a value to compare it with, and not a condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<Expr>,
    /// Each condition with its result.
    pub when: Vec<(Expr, Expr)>,
    #[serde(rename = "else", skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cast {
    pub value: Expr,
    pub to: Target,
    /// Whether a value that cannot be converted becomes null, and not an error.
    #[serde(rename = "try", default, skip_serializing_if = "is_default")]
    pub is_try: bool,
}

/// The types that CAST names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Target {
    Tinyint,
    Smallint,
    Integer,
    Bigint,
    Float,
    Double,
    /// Its digits in all, and those after the point.
    Decimal(u8, u8),
    Boolean,
    Date,
    /// It takes a text's date and time as they are written, and passes over an offset.
    Timestamp,
    /// It applies a text's offset.
    Timestamptz,
    Varchar,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Call {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Expr>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub distinct: bool,
    /// An aggregate takes its rows in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<OrderKey>,
    /// A window function passes over the rows in which its argument is null.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore_nulls: bool,
    /// An aggregate takes only the rows for which this holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<Over>,
}

impl Call {
    pub fn new(name: &str, args: Vec<Expr>) -> Self {
        Self {
            name: name.to_uppercase(),
            args,
            distinct: false,
            order_by: Vec::new(),
            ignore_nulls: false,
            filter: None,
            over: None,
        }
    }

    /// Whether it is one of the aggregates that Flink runs over an unbounded window.
    pub fn is_one_that_streams(&self) -> bool {
        ["MIN", "MAX", "SUM", "COUNT", "AVG"].iter().any(|name| name.eq_ignore_ascii_case(&self.name))
    }
}
