//! A rule as a scenario holds it.

use alloc::collections::BTreeMap;
use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use crate::prelude::*;
use crate::query::{Expr, Span, Spanned};

/// By the names of their questions.
pub type Rules = BTreeMap<String, Rule>;

/// A SQL expression that takes the place of a built-in rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Rule {
    /// It cannot run until the importer has parsed it.
    Text(String),
    /// Links carry this form, so that they need no parser.
    Typed {
        /// As it was written.
        sql: String,
        /// As it was parsed.
        expr: Expr,
    },
}

impl Rule {
    /// As it was written.
    pub fn sql(&self) -> &str {
        match self {
            Self::Text(sql) | Self::Typed { sql, .. } => sql,
        }
    }

    /// On one line, without its comments.
    pub fn printed(&self) -> String {
        self.expr().map_or_else(|| self.sql().into(), ToString::to_string)
    }

    /// `None` until it has been parsed.
    pub fn expr(&self) -> Option<&Expr> {
        if let Self::Typed { expr, .. } = self { Some(expr) } else { None }
    }

    /// Where it first reads one of its question's names.
    pub fn span_of(&self, name: &str) -> Span {
        let mut spans = Vec::new();
        if let Some(expr) = self.expr() {
            expr.numbered().each(&mut |part| spans.extend(is_name(part, name).then_some(part.span)));
        }
        spans.first().copied().unwrap_or_default()
    }

    /// Whether it reads one of its question's names.
    pub fn names(&self, name: &str) -> bool {
        self.expr().is_some_and(|expr| expr.has(&|part| is_name(part, name)))
    }
}

fn is_name(expr: &Expr, name: &str) -> bool {
    expr.column().is_some_and(|column| column.name.iter().any(|own| own.matches(name)))
}

impl From<Expr> for Rule {
    fn from(expr: Expr) -> Self {
        Self::Typed { sql: expr.to_string(), expr }
    }
}

/// By hand, because an untagged enum would hide which field is wrong.
impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            sql: Option<String>,
            expr: Option<Expr>,
        }

        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Rule;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a SQL expression in quotes, or an object with its sql and expr")
            }

            fn visit_str<E>(self, sql: &str) -> Result<Rule, E> {
                Ok(Rule::Text(sql.into()))
            }

            fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Rule, A::Error> {
                match Fields::deserialize(MapAccessDeserializer::new(object))? {
                    Fields { sql: Some(sql), expr: Some(expr) } => Ok(Rule::Typed { sql, expr }),
                    Fields { sql: Some(sql), expr: None } => Ok(Rule::Text(sql)),
                    Fields { sql: None, expr: Some(expr) } => Ok(expr.into()),
                    Fields { sql: None, expr: None } => Err(de::Error::missing_field("sql")),
                }
            }
        }
        deserializer.deserialize_any(Either)
    }
}
