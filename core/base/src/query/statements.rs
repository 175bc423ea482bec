//! What the parser makes of a text, and what it is asked to parse.

use super::{Query, Span, Spanned, WithSpans};
use crate::prelude::*;
use crate::value::Value;

/// A text of a scenario's that a separate download must read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Text {
    /// It gives [`Statements`].
    Statements(String),
    /// It gives an expression [with its spans](WithSpans), or null if it has only comments.
    Rule { name: String, sql: String },
    /// It gives a list of [`ScriptEntry`].
    Script(String),
    /// It gives a profile's system and plan.
    Profile(String),
    /// So does this, but the host must fetch the file for the importer, unless the scenario holds it.
    ProfileFile { path: String, base64: Option<String> },
}

/// `SET`s and a query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "WithSpans<Bare>", into = "WithSpans<Bare>")]
pub struct Statements {
    /// In order.
    pub sets: Vec<Set>,
    /// The byte at which the statement after them starts.
    pub start: u32,
    pub query: Query,
}

/// `SET name = value;`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    pub name: String,
    pub value: Value,
    pub span: Span,
    pub value_span: Span,
}

impl Statements {
    pub fn options(&self) -> impl Iterator<Item = (String, Value)> {
        self.sets.iter().map(|set| (set.name.clone(), set.value.clone()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Bare(Vec<Set>, u32, Query);

impl Spanned for Bare {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        self.2.each_span(visit);
    }
}

impl From<WithSpans<Bare>> for Statements {
    fn from(sent: WithSpans<Bare>) -> Self {
        let Bare(sets, start, query) = sent.into_tree();
        Self { sets, start, query }
    }
}

impl From<Statements> for WithSpans<Bare> {
    fn from(Statements { sets, start, query }: Statements) -> Self {
        Self::new(Bare(sets, start, query))
    }
}

/// One query of a script, with the `SET`s before it.
#[derive(Debug, PartialEq, Serialize)]
pub struct ScriptEntry {
    /// The first line of the comment above it, if it has one.
    pub name: Option<String>,
    pub sql: String,
}
