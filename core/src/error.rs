//! The one error type, which says where in the scenario the fault lies.

use core::fmt;

use crate::prelude::*;

pub(crate) type Result<T, E = Error> = core::result::Result<T, E>;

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
    /// The part of the query that is at fault, by which its position is found.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subject: String,
}

impl Error {
    #[doc(hidden)]
    #[inline(never)]
    pub fn new(kind: ErrorKind, field: &str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), field: field.to_owned(), position: None, subject: String::new() }
    }

    #[doc(hidden)]
    pub fn at(self, line: u64, column: u64) -> Self {
        Self { position: (line > 0).then_some(Position { line, column }), ..self }
    }

    #[doc(hidden)]
    pub fn about(self, subject: &dyn fmt::Display) -> Self {
        Self { subject: subject.to_string(), ..self }
    }

    pub(crate) fn in_field(self, field: &str) -> Self {
        Self { field: field.to_owned(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
