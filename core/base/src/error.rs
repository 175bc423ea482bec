//! The one error type, which says where in the scenario the fault lies.

use core::fmt;

use crate::prelude::*;
use crate::query::Span;

pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What sort of input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ErrorKind {
    /// Malformed JSON or SQL, or a missing or unknown field.
    Syntax,
    /// A setting that does not exist, or a value outside its range.
    Setting,
    /// Valid input that is outside what Cutoff runs.
    Unsupported,
    /// An unknown or ambiguous table or column.
    Name,
    /// Values that cannot be compared or aggregated.
    Type,
    /// A cell or a file that cannot be read.
    Data,
    /// Input past one of the documented limits.
    Limit,
    /// The engine or a download failed, through no fault of the input.
    Internal,
}

/// A place in a text. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

/// Why a scenario was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "Refusal"))]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    /// Names the cause and the refused value.
    pub message: String,
    /// The path of the offending field, such as `options.maxExecutionThreads`.
    pub field: String,
    /// Where the fault is in the SQL or JSON text, when that is known.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub position: Option<Position>,
    /// The piece of the query that is at fault.
    #[doc(hidden)]
    #[cfg_attr(feature = "typescript", tsify(optional, type = "unknown"))]
    #[serde(default)]
    pub span: Option<Span>,
}

impl Error {
    #[inline(never)]
    pub fn new(kind: ErrorKind, field: &str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), field: field.to_owned(), position: None, span: None }
    }

    pub fn at(self, line: u64, column: u64) -> Self {
        Self { position: (line > 0).then_some(Position { line, column }), ..self }
    }

    /// Makes it about a piece of the query, unless it is already about one within that.
    pub fn about(self, span: Span) -> Self {
        Self { span: self.span.or(span.is_of_a_piece().then_some(span)), ..self }
    }

    /// Gives it the position of its piece in the text that that was parsed from.
    pub fn located_in(self, sql: &str) -> Self {
        Self { position: self.position.or(self.span.and_then(|span| span.position_in(sql))), ..self }
    }

    /// Makes it an error of the rule `name`, whose text is `sql`.
    pub fn in_rule(self, name: &str, sql: &str) -> Self {
        let Self { kind, message, position, .. } = self.located_in(sql);
        Self { position, ..Self::new(kind, &format!("rules.{name}"), format!("The rule {name} is refused. {message}")) }
    }

    /// The same fault, seen from the entry of a list that holds it.
    pub fn within(self, field: &str, message: String) -> Self {
        Self { field: field.to_owned(), message, ..self }
    }

    pub fn in_field(self, field: &str) -> Self {
        Self { field: field.to_owned(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
