//! Parses SQL into the typed query. Whatever is outside Cutoff's subset is refused by name, never ignored.

mod boundary;
mod call;
mod dialect;
mod expr;
mod from;
mod select;
mod window;

use std::fmt::Display;

pub use boundary::{parse_sql, parse_text};
use cutoff_core::query::{self, Name};
use cutoff_core::scenario::Statements;
use cutoff_core::text::excerpt;
use cutoff_core::{Error, ErrorKind, Value, limits};
use dialect::Duck;
use sqlparser::ast::{Expr, Ident, NamedWindowDefinition};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer};

type Result<T> = std::result::Result<T, Error>;

/// Each level of nesting takes the parser a few levels of recursion.
const RECURSION: usize = 4 * limits::SQL_DEPTH.most as usize;
/// The parser makes a chain of operators a tree as deep as the chain is long, and a long one would overflow the stack.
const OPERATORS: usize = 2_000;

/// Where in the statement the reading is.
#[derive(Clone, Copy, Default)]
struct Reader<'a> {
    depth: u64,
    /// Those of the SELECT that is being read.
    windows: &'a [NamedWindowDefinition],
}

impl Reader<'_> {
    fn deeper(self) -> Result<Self> {
        limits::EXPRESSION_DEPTH.check(self.depth + 1, "sql").map(|()| Self { depth: self.depth + 1, ..self })
    }
}

/// Parses the expression of the rule `name`.
pub fn parse_rule(name: &str, text: &str) -> Result<query::Expr> {
    expression(text).map_err(|error| error.in_rule(name, text))
}

pub fn parse(text: &str) -> Result<Statements> {
    statements(text).map_err(|error| error.located_in(text))
}

fn parser_of(text: &str) -> Result<Parser<'static>> {
    limits::SQL_BYTES.check(text.len() as u64, "sql")?;
    let tokens = Tokenizer::new(&Duck, text).tokenize_with_location();
    let tokens = tokens.map_err(|error| at(syntax(&error), error.location))?;
    let tokens = dialect::respelt(tokens)?;
    check_shape(&tokens)?;
    Ok(Parser::new(&Duck).with_recursion_limit(RECURSION).with_tokens_with_locations(tokens))
}

fn expression(text: &str) -> Result<query::Expr> {
    let mut parser = parser_of(text)?;
    if parser.peek_token().token == Token::EOF {
        return Err(syntax(&"it is empty"));
    }
    let expr = parser.parse_expr().map_err(|error| unparsed(&error, &parser))?;
    expect_end(&mut parser, "expression")?;
    Reader::default().expr(&expr)
}

fn statements(text: &str) -> Result<Statements> {
    let mut parser = parser_of(text)?;
    let mut options = Vec::new();
    while parser.parse_keyword(Keyword::SET) {
        options.push(option(&mut parser)?);
    }
    let first = parser.peek_token();
    match &first.token {
        Token::EOF => return Err(syntax(&"it has no SELECT")),
        Token::Word(word) if matches!(word.keyword, Keyword::SELECT | Keyword::WITH | Keyword::VALUES) => {}
        Token::LParen => {}
        other => {
            let mut refusal = unsupported(&format_args!("A statement that starts with {other}"));
            refusal.message += " A query starts with SELECT or WITH, after any SET lines.";
            return Err(at(refusal, first.span.start));
        }
    }
    let query = parser.parse_query().map_err(|error| unparsed(&error, &parser))?;
    expect_end(&mut parser, "SELECT")?;
    Ok(Statements { options, query: Reader::default().query(&query)? })
}

/// Refuses anything but semicolons after the one `thing` that has been read.
fn expect_end(parser: &mut Parser, thing: &str) -> Result<()> {
    while parser.consume_token(&Token::SemiColon) {}
    let rest = parser.peek_token();
    if rest.token == Token::EOF {
        return Ok(());
    }
    let found = excerpt(&rest.token.to_string());
    Err(at(syntax(&format!("expected the end after one {thing}, found {found}{}", rest.span.start)), rest.span.start))
}

/// Refuses nesting and operator chains past their limits, before the parser recurses into them.
fn check_shape(tokens: &[TokenWithSpan]) -> Result<()> {
    let (mut depth, mut cases, mut negations, mut operators) = (0u64, 0u64, 0, 0);
    let mut previous = &Token::EOF;
    for token in tokens.iter().filter(|token| !matches!(token.token, Token::Whitespace(_))) {
        match &token.token {
            Token::LParen | Token::LBracket | Token::LBrace => depth += 1,
            Token::RParen | Token::RBracket | Token::RBrace => depth = depth.saturating_sub(1),
            Token::Word(word) if word.keyword == Keyword::CASE => cases += 1,
            Token::Word(word) if word.keyword == Keyword::END => cases = cases.saturating_sub(1),
            Token::Word(word) => operators += usize::from(CHAINING.contains(&word.keyword)),
            Token::Minus if matches!(previous, Token::Comma | Token::LParen) => {}
            Token::Comma | Token::Period | Token::Number(..) | Token::SingleQuotedString(_) => {}
            _ => operators += 1,
        }
        previous = &token.token;
        negations =
            if matches!(previous, Token::Word(word) if word.keyword == Keyword::NOT) { negations + 1 } else { 0 };
        limits::SQL_DEPTH.check((depth + cases).max(negations), "sql").map_err(|error| at(error, token.span.start))?;
    }
    if operators > OPERATORS {
        return Err(Error::new(
            ErrorKind::Limit,
            "sql",
            "The SQL is past the limit of 2,000 operators. Use IN for a long list.",
        ));
    }
    Ok(())
}

const CHAINING: &[Keyword] = &[
    Keyword::AND,
    Keyword::OR,
    Keyword::XOR,
    Keyword::NOT,
    Keyword::IS,
    Keyword::NOTNULL,
    Keyword::IN,
    Keyword::LIKE,
    Keyword::ILIKE,
    Keyword::BETWEEN,
    Keyword::UNION,
    Keyword::EXCEPT,
    Keyword::INTERSECT,
];

/// `name = value;`, after `SET`. Flink quotes the name, and Pinot and Impala do not.
fn option(parser: &mut Parser) -> Result<(String, Value)> {
    let mut name = String::new();
    while !parser.consume_token(&Token::Eq) {
        let next = parser.next_token();
        match next.token {
            Token::Word(word) if name.is_empty() || name.ends_with(['.', '-']) => name += &word.value,
            Token::SingleQuotedString(text) if name.is_empty() => name = text,
            mark @ (Token::Period | Token::Minus) => name += &mark.to_string(),
            other => {
                return Err(at(syntax(&format_args!("expected = after SET {name}, found {other}")), next.span.start));
            }
        }
    }
    let expression = parser.parse_expr().map_err(|error| unparsed(&error, parser))?;
    parser.expect_token(&Token::SemiColon).map_err(|error| unparsed(&error, parser))?;
    let value = match (&expression, Reader::default().expr(&expression)?) {
        (Expr::Identifier(word), _) => word.value.clone(),
        (_, query::Expr::Text(text)) => text,
        (_, other) => other.to_string(),
    };
    Ok((name, Value::Text(value)))
}

fn syntax(cause: &dyn Display) -> Error {
    Error::new(ErrorKind::Syntax, "sql", format!("The SQL cannot be read: {cause}."))
}

fn unparsed(error: &ParserError, parser: &Parser) -> Error {
    match error {
        ParserError::RecursionLimitExceeded => too_deep(),
        ParserError::ParserError(cause) | ParserError::TokenizerError(cause) => {
            // The parser's own position is only in its text.
            let stated = cause.rsplit_once("at Line: ").and_then(|(_, place)| place.split_once(", Column: "));
            let stated =
                stated.and_then(|(line, column)| Some(Location::new(line.parse().ok()?, column.parse().ok()?)));
            at(syntax(cause), stated.unwrap_or(parser.peek_token().span.start))
        }
    }
}

fn too_deep() -> Error {
    Error::new(
        ErrorKind::Limit,
        "sql",
        format!("The SQL is past the limit of {} levels of nesting.", limits::SQL_DEPTH.most),
    )
}

fn at(error: Error, location: Location) -> Error {
    error.at(location.line, location.column)
}

fn unsupported(construct: &dyn Display) -> Error {
    let construct = excerpt(&construct.to_string());
    Error::new(ErrorKind::Unsupported, "sql", format!("{construct} is not supported.{}", alternative(&construct)))
        .about(&construct)
}

/// What to write in place of SQL that starts in one of these ways.
fn alternative(construct: &str) -> &'static str {
    let alternatives = [
        ("TOP", " Use LIMIT."),
        ("FETCH", " Use LIMIT."),
        ("NATURAL ", " Name the columns with USING."),
        ("QUALIFY", " Select the window in a subquery, and filter that."),
        ("DISTINCT ON", " Number the rows with ROW_NUMBER in a subquery, and keep the first."),
        ("(", " Compare one value at a time, with EXISTS if need be."),
        ("current_", " A run has no clock, so write the date."),
    ];
    let applies =
        |(start, _): &&(&str, _)| construct.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    alternatives.iter().find(applies).map_or("", |(_, advice)| advice)
}

/// The same with some words before the SQL, such as "The operator".
fn unsupported_kind(kind: &str, sql: &dyn Display) -> Error {
    let error = unsupported(sql);
    Error::new(error.kind, &error.field, format!("{kind} {}", error.message)).about(&error.subject)
}

/// Refuses the first of the named constructs that is present.
fn refuse_any(constructs: &[(bool, &str)]) -> Result<()> {
    constructs.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(unsupported(name)))
}

fn name(identifier: &Ident) -> Name {
    Name::new(&identifier.value, identifier.quote_style.is_some())
}
