//! The errors of the parser. What Cutoff does not run is refused by name, with the nearest way to write it.

use core::fmt::Display;

use cutoff_base::limits;
use cutoff_base::prelude::*;
use cutoff_base::query::alternatives::alternative_to;
use cutoff_base::text::excerpt;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};

/// What the library would stumble over, or read as an alias: each with its name, and the tokens that give it away.
const FOREIGN: &[(&str, &str)] = &[
    ("TUMBLE", "TUMBLE ( TABLE"),
    ("TUMBLE", "TUMBLE ( DATA"),
    ("HOP", "HOP ( TABLE"),
    ("HOP", "HOP ( DATA"),
    ("CUMULATE", "CUMULATE ( TABLE"),
    ("SESSION", "SESSION ( TABLE"),
    ("MATCH_RECOGNIZE", "MATCH_RECOGNIZE ("),
    ("FOR SYSTEM_TIME", "FOR SYSTEM_TIME"),
    ("ASOF JOIN", "ASOF JOIN"),
    ("ASOF JOIN", "ASOF LEFT"),
    ("ASOF JOIN", "ASOF INNER"),
    ("POSITIONAL JOIN", "POSITIONAL JOIN"),
    ("SEMI JOIN", "SEMI JOIN"),
    ("ANTI JOIN", "ANTI JOIN"),
    ("UNNEST", "UNNEST ("),
    ("PIVOT", "( PIVOT"),
    ("USING SAMPLE", "USING SAMPLE"),
    ("TABLESAMPLE", "TABLESAMPLE"),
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
    let advice = alternative_to(&construct);
    Error::new(ErrorKind::Unsupported, "sql", format!("{kind} {construct} is not supported. {advice}").trim())
}

/// Refuses the first of the [`FOREIGN`] constructs among some tokens.
pub fn refuse_foreign(tokens: &[TokenWithSpan]) -> Result<()> {
    let tokens = Vec::from_iter(tokens.iter().filter(|token| !matches!(token.token, Token::Whitespace(_))));
    let is_spelt = |token: &Token, spelling: &str| match token {
        Token::Word(word) => word.quote_style.is_none() && word.value.eq_ignore_ascii_case(spelling),
        other => *other == Token::LParen && spelling == "(",
    };
    for (place, first) in tokens.iter().enumerate() {
        let is_here = |(_, words): &&(&str, &str)| {
            let mut rest = tokens[place..].iter();
            words.split(' ').all(|word| rest.next().is_some_and(|next| is_spelt(&next.token, word)))
        };
        if let Some((name, _)) = FOREIGN.iter().find(is_here) {
            return Err(at(unsupported(name), first.span.start));
        }
    }
    Ok(())
}

/// Refuses the first of the named constructs that is present.
pub fn refuse_any(constructs: &[(bool, &str)]) -> Result<()> {
    constructs.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(unsupported(name)))
}
