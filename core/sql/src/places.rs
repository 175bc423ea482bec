//! Finds where the pieces of a statement are written.
//!
//! The library knows the places of names and literals. A larger piece covers its parts, and then the brackets and the
//! keywords that belong to it.

use cutoff_base::prelude::*;
use cutoff_base::query::Span;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{self, Location, Token, TokenWithSpan};

pub struct Placed {
    pub token: Token,
    pub span: Span,
    location: tokenizer::Span,
    /// The brackets around it. A bracket is outside itself.
    depth: u32,
}

/// Each token with its bytes, comments and spaces too.
pub fn placed(text: &str, tokens: &[TokenWithSpan]) -> Vec<Placed> {
    let mut signs = text.chars();
    let (mut byte, mut at) = (0, Location::new(1, 1));
    let mut byte_at = |wanted: Location| {
        while at < wanted
            && let Some(sign) = signs.next()
        {
            byte += sign.len_utf8() as u32;
            at = if sign == '\n' { Location::new(at.line + 1, 1) } else { Location::new(at.line, at.column + 1) };
        }
        byte
    };
    let mut depth: u32 = 0;
    let place = |TokenWithSpan { token, span }: &TokenWithSpan| {
        depth = depth.saturating_sub((*token == Token::RParen).into());
        let placed = Placed {
            token: token.clone(),
            span: Span::new(byte_at(span.start), byte_at(span.end)),
            location: *span,
            depth,
        };
        depth += u32::from(*token == Token::LParen);
        placed
    };
    tokens.iter().map(place).collect()
}

/// The words and signs of a statement.
pub struct Places(Vec<Placed>);

impl Places {
    pub fn new(text: &str, tokens: &[TokenWithSpan]) -> Self {
        let mut placed = placed(text, tokens);
        placed.retain(|placed| !matches!(placed.token, Token::Whitespace(_)));
        Self(placed)
    }

    /// Of the token that starts where the library says.
    pub fn of(&self, location: tokenizer::Span) -> Span {
        let place = self.0.partition_point(|placed| placed.location.start < location.start);
        self.0
            .get(place)
            .filter(|placed| placed.location.start == location.start)
            .map_or(Span::default(), |placed| placed.span)
    }

    /// The places of a span's first and last tokens.
    fn ends(&self, span: Span) -> Option<(usize, usize)> {
        let first = self.0.partition_point(|placed| placed.span.end <= span.start);
        let last = self.0.partition_point(|placed| placed.span.end <= span.end).checked_sub(1)?;
        (span.is_written() && first <= last).then_some((first, last))
    }

    /// Takes in the tokens before a span that pass one test, and those after it that pass another.
    fn widened(&self, span: Span, before: impl Fn(&Placed) -> bool, after: impl Fn(&Placed) -> bool) -> Span {
        let Some((first, last)) = self.ends(span) else { return span };
        let earlier = self.0[..first].iter().rev().take_while(|placed| before(placed));
        let later = self.0[last + 1..].iter().take_while(|placed| after(placed));
        earlier.chain(later).fold(span, |span, placed| span.with(placed.span))
    }

    /// With so many more tokens on each side.
    pub fn with_tokens(&self, span: Span, before: usize, after: usize) -> Span {
        let Some((first, last)) = self.ends(span) else { return span };
        self.0[first.saturating_sub(before)].span.with(self.0[(last + after).min(self.0.len() - 1)].span)
    }

    /// With any run of these keywords before it, and any of those after it.
    pub fn with_words(&self, span: Span, before: &[Keyword], after: &[Keyword]) -> Span {
        self.widened(span, |placed| is_keyword(&placed.token, before), |placed| is_keyword(&placed.token, after))
    }

    /// With the brackets that it opens or closes. With `outer` more, it takes in that many pairs around it.
    pub fn balanced(&self, span: Span, outer: u32) -> Span {
        let Some((first, last)) = self.ends(span) else { return span };
        let least =
            self.0[first..=last].iter().map(|placed| placed.depth).min().unwrap_or_default().saturating_sub(outer);
        let is_open = |place: usize| self.0[place].depth > least;
        let start = (0..=first).rev().find(|&place| !is_open(place) && self.0[place].token != Token::RParen);
        let end = (last..self.0.len()).find(|&place| !is_open(place) && self.0[place].token != Token::LParen);
        self.0[start.unwrap_or(first)].span.with(self.0[end.unwrap_or(last)].span)
    }

    /// From a function's name to the end of its brackets, its FILTER and its OVER.
    pub fn of_call(&self, name: Span) -> Span {
        let mut span = self.balanced(self.with_tokens(name, 0, 1), 0);
        loop {
            use Keyword::{FILTER, GROUP, IGNORE, NULLS, OVER, RESPECT, WITHIN};
            let with_clause = self.with_words(span, &[], &[WITHIN, GROUP, FILTER, IGNORE, RESPECT, NULLS, OVER]);
            let next = self.ends(span).and_then(|(_, last)| self.0.get(last + 1));
            if with_clause.end == span.end || next.is_some_and(|next| is_keyword(&next.token, &[GROUP, NULLS])) {
                return span;
            }
            span = self.balanced(self.with_tokens(with_clause, 0, 1), 0);
        }
    }

    /// The first of some keywords from a span's start on that is in no more brackets.
    pub fn next(&self, span: Span, keywords: &[Keyword]) -> Option<Span> {
        let (first, _) = self.ends(span)?;
        let is_wanted = |placed: &&Placed| placed.depth <= self.0[first].depth && is_keyword(&placed.token, keywords);
        self.0[first..].iter().find(is_wanted).map(|placed| placed.span)
    }

    /// From a span's start to the end of its query, or to one of some keywords that is in no more brackets.
    pub fn to_end(&self, span: Span, ends: &[Keyword]) -> Span {
        let depth = self.ends(span).map_or(0, |(first, _)| self.0[first].depth);
        let is_end = |placed: &Placed| placed.token == Token::SemiColon || is_keyword(&placed.token, ends);
        self.widened(span, |_| false, |placed| placed.depth > depth || placed.depth == depth && !is_end(placed))
    }
}

pub fn is_keyword(token: &Token, keywords: &[Keyword]) -> bool {
    matches!(token, Token::Word(word) if keywords.contains(&word.keyword))
}
