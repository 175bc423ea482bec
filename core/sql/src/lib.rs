//! Parses SQL into the syntax tree. Whatever is outside Cutoff's subset is refused by name, never ignored.

#![no_std]

extern crate alloc;

mod call;
mod dialect;
mod expr;
mod from;
mod grouping;
mod places;
mod refusal;
mod script;
mod select;
mod window;

use cutoff_base::prelude::*;
use cutoff_base::query::{
    self, Asks, ColumnRef, ExprKind, Name, Query, Set, Span, Statements, TableRef, Text, WithSpans,
};
use cutoff_base::text::excerpt;
use cutoff_base::{Value, json, limits};
use dialect::Duck;
use places::Places;
use refusal::{at, syntax, unparsed, unsupported};
pub use script::split_script;
use sqlparser::ast::{Expr, Ident, NamedWindowDefinition};
use sqlparser::keywords::Keyword;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

/// Each level of nesting takes the parser a few levels of recursion.
const RECURSION: usize = 4 * limits::SQL_DEPTH.most as usize;
/// The parser makes a chain of operators a tree as deep as the chain is long, and a long one would overflow the stack.
const OPERATORS: usize = 2_000;

/// Where in the statement the reading is.
#[derive(Clone, Copy)]
struct Reader<'a> {
    places: &'a Places,
    depth: u64,
    /// Those of the SELECT that is being read.
    windows: &'a [NamedWindowDefinition],
}

impl<'a> Reader<'a> {
    fn new(places: &'a Places) -> Self {
        Self { places, depth: 0, windows: &[] }
    }

    fn deeper(self) -> Result<Self> {
        limits::EXPRESSION_DEPTH.check(self.depth + 1, "sql").map(|()| Self { depth: self.depth + 1, ..self })
    }

    fn span_of<'i>(self, names: impl IntoIterator<Item = &'i Ident>) -> Span {
        names.into_iter().map(|name| self.places.of(name.span)).fold(Span::default(), Span::with)
    }
}

/// Parses any number of `SET`s and one query.
pub fn parse(text: &str) -> Result<Statements> {
    statements(text).map_err(|error| error.located_in(text))
}

/// Parses the expression of the rule `name`. A text that has only comments has none.
pub fn parse_rule(name: &str, text: &str) -> Result<Option<query::Expr>> {
    expression(text).map_err(|error| error.in_rule(name, text))
}

/// Parses one of a scenario's texts into the JSON that takes its place.
pub fn parse_text(text: &Text) -> Result<String> {
    match text {
        Text::Statements(sql) => parse(sql).map(|statements| json::print(&statements)),
        Text::Rule { name, sql } => parse_rule(name, sql).map(|expr| json::print(&expr.map(WithSpans::new))),
        Text::Script(script) => Ok(json::print(&split_script(script))),
        Text::Profile(_) | Text::ProfileFile { .. } => {
            let message =
                "A profile's text is read by the playground and its command line. Here, give its system and plan.";
            Err(Error::new(ErrorKind::Unsupported, "profile", message))
        }
    }
}

fn parser_of(text: &str) -> Result<(Parser<'static>, Places)> {
    limits::SQL_BYTES.check(text.len() as u64, "sql")?;
    let tokens = Tokenizer::new(&Duck, text).tokenize_with_location();
    let tokens = tokens.map_err(|error| at(syntax(&error), error.location))?;
    let places = Places::new(text, &tokens);
    let tokens = dialect::respelt(tokens)?;
    check_shape(&tokens)?;
    refusal::refuse_foreign(&tokens)?;
    Ok((Parser::new(&Duck).with_recursion_limit(RECURSION).with_tokens_with_locations(tokens), places))
}

fn expression(text: &str) -> Result<Option<query::Expr>> {
    let (mut parser, places) = parser_of(text)?;
    if parser.peek_token().token == Token::EOF {
        return Ok(None);
    }
    let expr = parser.parse_expr().map_err(|error| unparsed(&error, &parser))?;
    expect_end(&mut parser, "expression")?;
    Reader::new(&places).expr(&expr).map(Some)
}

fn statements(text: &str) -> Result<Statements> {
    let (mut parser, places) = parser_of(text)?;
    let reader = Reader::new(&places);
    let mut sets = Vec::new();
    while parser.parse_keyword(Keyword::SET) {
        sets.push(set(&mut parser, reader)?);
    }
    let start = places.of(parser.peek_token().span).start;
    let asks = asks(&mut parser);
    let first = parser.peek_token();
    let query = match &first.token {
        Token::EOF => return Err(syntax(&"it has no SELECT")),
        Token::Word(word) if matches!(word.keyword, Keyword::SELECT | Keyword::WITH | Keyword::VALUES) => None,
        Token::LParen => None,
        Token::Word(_) if asks == Some(Asks::Describe) => {
            let table = parser.parse_identifier().map_err(|error| unparsed(&error, &parser))?;
            Some(Query::select(
                ColumnRef::STAR.into(),
                TableRef { span: reader.span_of([&table]), ..TableRef::of(name(&table)) },
            ))
        }
        other if !query::alternatives::alternative_to(&other.to_string()).is_empty() => {
            return Err(at(unsupported(other), first.span.start));
        }
        other => {
            let mut refusal = unsupported(&format_args!("A statement that starts with {other}"));
            refusal.message += " A query starts with SELECT or WITH, after any SET lines.";
            return Err(at(refusal, first.span.start));
        }
    };
    let query = match query {
        Some(query) => query,
        None => reader
            .query(&*parser.parse_query().map_err(|error| unparsed(&error, &parser))?)
            .map_err(|error| error.about(places.of(first.span)))?,
    };
    expect_end(&mut parser, "SELECT")?;
    Ok(Statements { sets, start, query: Query { asks, ..query } })
}

/// Reads EXPLAIN or DESCRIBE, in the spellings of DuckDB, Pinot and Flink.
fn asks(parser: &mut Parser) -> Option<Asks> {
    if parser.parse_one_of_keywords(&[Keyword::DESCRIBE, Keyword::DESC]).is_some() {
        return Some(Asks::Describe);
    }
    matches!(&parser.peek_token_ref().token, Token::Word(word) if word.value.eq_ignore_ascii_case("explain")).then(
        || {
            parser.advance_token();
            let _ = parser.parse_keyword(Keyword::ANALYZE) || parser.parse_keywords(&[Keyword::PLAN, Keyword::FOR]);
            Asks::Explain
        },
    )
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
    Keyword::SIMILAR,
    Keyword::RLIKE,
    Keyword::REGEXP,
    Keyword::ZONE,
    Keyword::BETWEEN,
    Keyword::UNION,
    Keyword::EXCEPT,
    Keyword::INTERSECT,
];

/// `name = value;`, after `SET`. Flink quotes the name, and Pinot and Impala do not.
fn set(parser: &mut Parser, reader: Reader) -> Result<Set> {
    let start = reader.places.of(parser.get_current_token().span);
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
    let end = parser.expect_token(&Token::SemiColon).map_err(|error| unparsed(&error, parser))?;
    let written = reader.expr(&expression)?;
    let value = match (&expression, &written.kind) {
        (Expr::Identifier(word), _) => word.value.clone(),
        (_, ExprKind::Text(text)) => text.clone(),
        _ => written.to_string(),
    };
    Ok(Set { name, value: Value::Text(value), span: start.with(reader.places.of(end.span)), value_span: written.span })
}

fn name(identifier: &Ident) -> Name {
    Name::new(&identifier.value, identifier.quote_style.is_some())
}
