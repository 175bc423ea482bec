//! Has the parser read SQL as DuckDB does. The library's own DuckDB dialect gives `||` the wrong strength, and reserves
//! words that DuckDB lets people use as names.

use core::any::TypeId;

use cutoff_base::prelude::*;

use cutoff_base::query::Name;
use cutoff_base::text::excerpt;
use sqlparser::ast::{Expr, UnaryOperator};
use sqlparser::dialect::{Dialect, DuckDbDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan, Word};

use crate::places::is_keyword;
use crate::refusal::{at, syntax};

#[derive(Debug)]
pub struct Duck;

/// The strength of `^`. The library gives 40 to `*`, and 50 to `::`.
const POWER: u8 = 45;

/// Turns on some of the library's optional syntax.
macro_rules! reads {
    ($($syntax:ident),* $(,)?) => {$(
        fn $syntax(&self) -> bool {
            true
        }
    )*};
}

impl Dialect for Duck {
    /// The library asks this before it reads `//`.
    fn dialect(&self) -> TypeId {
        TypeId::of::<DuckDbDialect>()
    }

    fn is_identifier_start(&self, sign: char) -> bool {
        DuckDbDialect.is_identifier_start(sign)
    }

    fn is_identifier_part(&self, sign: char) -> bool {
        DuckDbDialect.is_identifier_part(sign)
    }

    fn supports_string_literal_column_alias(&self, has_as: bool) -> bool {
        has_as
    }

    fn supports_string_literal_table_alias(&self, has_as: bool) -> bool {
        has_as
    }

    // What DuckDB reads.
    reads!(
        allow_extract_custom,
        allow_extract_single_quotes,
        supports_comma_separated_trim,
        supports_cte_materialization,
        supports_filter_during_aggregation,
        supports_from_first_select,
        supports_group_by_expr,
        supports_nested_comments,
        supports_notnull_operator,
        supports_numeric_literal_underscores,
        supports_parens_around_table_factor,
        supports_projection_trailing_commas,
        supports_select_wildcard_exclude,
        supports_window_clause_named_window_reference,
    );

    // Other systems' spellings that can mean only one thing.
    reads!(supports_extract_comma_syntax, supports_limit_comma, supports_values_as_table_factor);

    // What is read only so that it can be refused by name.
    reads!(
        supports_bitwise_shift_operators,
        supports_comment_optimizer_hint,
        supports_group_by_with_modifier,
        supports_pipe_operator,
        supports_select_wildcard_except,
        supports_select_wildcard_rename,
        supports_select_wildcard_replace,
    );

    /// From the loosest: IS, then comparisons, then BETWEEN, IN and LIKE, then `||` and `~`, then arithmetic, and then `^`.
    fn prec_value(&self, operator: Precedence) -> u8 {
        match operator {
            Precedence::Eq => DuckDbDialect.prec_value(Precedence::Is) + 1,
            Precedence::Like => DuckDbDialect.prec_value(Precedence::Between),
            other => DuckDbDialect.prec_value(other),
        }
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        match parser.peek_token_ref().token {
            Token::StringConcat
            | Token::Tilde
            | Token::TildeAsterisk
            | Token::ExclamationMarkTilde
            | Token::ExclamationMarkTildeAsterisk => Some(Ok(self.prec_value(Precedence::PgOther))),
            Token::Caret => Some(Ok(POWER)),
            _ => None,
        }
    }

    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        // A minus binds more tightly than `^`, so `-2 ^ 2` is 4.
        if parser.consume_token(&Token::Minus) {
            let operand = parser.parse_subexpr(POWER);
            return Some(operand.map(|operand| Expr::UnaryOp { op: UnaryOperator::Minus, expr: Box::new(operand) }));
        }
        // The library would take `date "Day"` for a literal, and it is a column with an alias.
        let [Token::Word(name), Token::Word(Word { quote_style: Some(_), .. })] = parser.peek_tokens() else {
            return None;
        };
        (!Name::is_reserved(&name.value)).then(|| parser.parse_identifier().map(Expr::Identifier))
    }
}

/// Spells the tokens as the parser must get them, and refuses a number that it would read only a part of.
pub fn respelt(tokens: Vec<TokenWithSpan>) -> Result<Vec<TokenWithSpan>> {
    tokens.array_windows().try_for_each(|[token, next]| check_number(token, next))?;
    let is_significant = |token: &&Token| !matches!(token, Token::Whitespace(_));
    let significant = Vec::from_iter(tokens.iter().map(|token| &token.token).filter(is_significant));
    let mut place = 0;
    let mut respelt = Vec::new();
    for TokenWithSpan { token, span } in &tokens {
        let before = significant[..place].last().copied();
        place += usize::from(is_significant(&token));
        let after = &significant[place..];
        let spellings = match token {
            Token::Mul if before == Some(&Token::Mul) => continue,
            Token::Mul if after.first() == Some(&&Token::Mul) => vec![Token::Caret],
            Token::Number(digits, is_long) => vec![Token::Number(digits.replace('_', ""), *is_long)],
            Token::Word(word) if is_null_test(word, before, after) => ["IS", "NULL"].map(Token::make_keyword).into(),
            Token::Word(word) if is_name(word.keyword, before, after) => {
                vec![Token::Word(Word { keyword: Keyword::NoKeyword, ..word.clone() })]
            }
            other => vec![other.clone()],
        };
        respelt.extend(spellings.into_iter().map(|token| TokenWithSpan::new(token, *span)));
    }
    Ok(with_null_treatments_outside(respelt))
}

/// In `LAG(ABS(x) IGNORE NULLS)`, the library would give those words to ABS. After the bracket they can be only LAG's.
fn with_null_treatments_outside(mut tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let significant =
        Vec::from_iter((0..tokens.len()).filter(|&place| !matches!(tokens[place].token, Token::Whitespace(_))));
    for &[treatment, nulls, bracket] in significant.array_windows() {
        if is_keyword(&tokens[treatment].token, &[Keyword::IGNORE, Keyword::RESPECT])
            && is_keyword(&tokens[nulls].token, &[Keyword::NULLS])
            && tokens[bracket].token == Token::RParen
        {
            tokens[treatment..=bracket].rotate_right(1);
        }
    }
    tokens
}

/// `10k` would be 10 with the alias k, and `0x1F` would be bytes.
fn check_number(token: &TokenWithSpan, next: &TokenWithSpan) -> Result<()> {
    let width = token.span.end.column.saturating_sub(token.span.start.column);
    let spelling = match (&token.token, &next.token) {
        (Token::Number(digits, _), Token::Word(Word { value, quote_style: None, .. })) if !Name::is_reserved(value) => {
            format!("{digits}{value}")
        }
        (_, Token::HexStringLiteral(_)) => return check_number(next, &TokenWithSpan::new_eof()),
        (Token::HexStringLiteral(digits), _) if width == ("0x".len() + digits.len()) as u64 => format!("0x{digits}"),
        _ => return Ok(()),
    };
    let cause =
        format!("{} is not a number. Write it in decimal digits, with a space before any name", excerpt(&spelling));
    Err(at(syntax(&cause), token.span.start))
}

/// Whether it is the ISNULL of `x ISNULL`, which the library does not know.
fn is_null_test(word: &Word, before: Option<&Token>, after: &[&Token]) -> bool {
    let is_named = before.is_some_and(|before| *before == Token::Period || is_keyword(before, &[Keyword::AS]));
    let is_called = after.first() == Some(&&Token::LParen);
    word.quote_style.is_none() && word.value.eq_ignore_ascii_case("isnull") && !is_named && !is_called
}

/// Whether a word that only the library reserves is a name here, judged by the tokens around it.
fn is_name(keyword: Keyword, before: Option<&Token>, after: &[&Token]) -> bool {
    use Keyword::*;
    let next = after.first().copied().unwrap_or(&Token::EOF);
    match keyword {
        CURRENT_CATALOG | CURRENT_USER | EXPLAIN | FORMAT | GLOBAL | OPEN | OUTPUT | PREWHERE | SETTINGS | START
        | VIEW => true,
        CLUSTER | CONNECT | DISTRIBUTE | PARTITION | SORT => !is_keyword(next, &[BY]),
        CUBE | EXISTS | ROLLUP | SAMPLE | STRUCT | TRIM | VALUES => *next != Token::LParen,
        EXCLUDE => before != Some(&Token::Mul),
        MINUS => *next != Token::LParen && !is_keyword(next, &[SELECT, ALL]),
        TOP => !matches!(next, Token::Number(..) | Token::LParen),
        INTERVAL => !is_amount(after),
        _ => false,
    }
}

/// Whether the tokens after INTERVAL start with an interval's amount.
fn is_amount(tokens: &[&Token]) -> bool {
    use Keyword::*;
    let units = [YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND];
    let plurals = [YEARS, MONTHS, WEEKS, DAYS, HOURS, MINUTES, SECONDS, MILLISECONDS];
    let is_unit = |token| is_keyword(token, &units) || is_keyword(token, &plurals);
    match tokens {
        [Token::SingleQuotedString(_) | Token::Number(..) | Token::LParen, ..] => true,
        [Token::Minus, Token::Number(..), unit, ..] | [Token::Word(_), Token::Period, _, unit, ..] => is_unit(unit),
        [Token::Word(column), unit, ..] => !Name::is_reserved(&column.value) && is_unit(unit),
        _ => false,
    }
}
