//! The errors of the parser. What Cutoff does not run is refused by name, with the nearest way to write it.

use core::fmt::Display;

use cutoff_base::limits;
use cutoff_base::prelude::*;
use cutoff_base::text::excerpt;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Location;

/// What to write in place of SQL that starts in one of these ways.
const ALTERNATIVES: &[(&str, &str)] = &[
    ("TOP", "Use LIMIT."),
    ("WITH TIES", "Use QUALIFY with RANK."),
    ("WITH RECURSIVE", "For a fixed number of levels, join the table to itself once for each."),
    ("LATERAL", "Write the subquery in the select list, or rank its rows and filter them with QUALIFY."),
    ("TUMBLE", "Group by FLOOR(t TO HOUR), or by another unit."),
    ("TABLE(", "For a tumbling window, group by FLOOR(t TO HOUR), or by another unit."),
    ("PIVOT", "Write an aggregate with FILTER for each column."),
    ("GROUPS", "Use ROWS or RANGE."),
    ("current_", "A run has no clock, so write the date."),
];

pub fn syntax(cause: &dyn Display) -> Error {
    Error::new(ErrorKind::Syntax, "sql", format!("The SQL cannot be read: {cause}."))
}

pub fn unparsed(error: &ParserError, parser: &Parser) -> Error {
    match error {
        ParserError::RecursionLimitExceeded => {
            let message = format!("The SQL is past the limit of {} levels of nesting.", limits::SQL_DEPTH.most);
            Error::new(ErrorKind::Limit, "sql", message)
        }
        ParserError::ParserError(cause) | ParserError::TokenizerError(cause) => {
            // The parser's own position is only in its text.
            let stated = cause.rsplit_once("at Line: ").and_then(|(_, place)| place.split_once(", Column: "));
            let stated =
                stated.and_then(|(line, column)| Some(Location::new(line.parse().ok()?, column.parse().ok()?)));
            at(syntax(cause), stated.unwrap_or(parser.peek_token().span.start))
        }
    }
}

pub fn at(error: Error, location: Location) -> Error {
    error.at(location.line, location.column)
}

pub fn unsupported(construct: &dyn Display) -> Error {
    unsupported_kind("", construct)
}

/// The same with some words before the SQL, such as "The operator ".
pub fn unsupported_kind(kind: &str, construct: &dyn Display) -> Error {
    let construct = excerpt(&construct.to_string());
    let applies =
        |(start, _): &&(&str, _)| construct.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    let advice = ALTERNATIVES.iter().find(applies).map_or("", |(_, advice)| advice);
    Error::new(ErrorKind::Unsupported, "sql", format!("{kind} {construct} is not supported. {advice}").trim())
}

/// Refuses the first of the named constructs that is present.
pub fn refuse_any(constructs: &[(bool, &str)]) -> Result<()> {
    constructs.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(unsupported(name)))
}
