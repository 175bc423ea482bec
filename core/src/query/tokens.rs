//! SQL text as a list of words and signs. That is enough to find a place in it without the parser, which is large.

use core::ops::Range;

use crate::error::Position;
use crate::prelude::*;

/// A word, a number, something in quotes, or one other sign. Comments are not tokens.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
    /// The brackets around it. A bracket is outside itself.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether it is one of some words, which have spaces between them.
    pub fn is(self, words: &str) -> bool {
        words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

pub fn tokens(sql: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut depth: usize = 0;
    let mut rest = sql.trim_start();
    while let Some(first) = rest.chars().next() {
        let is_comment = rest.starts_with("--") || rest.starts_with("/*");
        let (text, after) = rest.split_at(length(rest, first));
        depth = depth.saturating_sub((first == ')').into());
        if !is_comment {
            tokens.push(Token { text, start: sql.len() - rest.len(), depth });
        }
        depth += usize::from(first == '(');
        rest = after.trim_start();
    }
    tokens
}

/// The bytes of the token or the comment that `text` starts with.
fn length(text: &str, first: char) -> usize {
    let is_in_word = |sign: char| sign.is_alphanumeric() || sign == '_';
    let through = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    match first {
        '-' if text.starts_with("--") => through(2, "\n"),
        '/' if text.starts_with("/*") => through(2, "*/"),
        '\'' | '"' | '`' => {
            // A quote that is doubled stands for itself.
            let mut end = through(1, &text[..1]);
            while text[end..].starts_with(first) {
                end = through(end + 1, &text[..1]);
            }
            end
        }
        _ if is_in_word(first) => text.find(|sign| !is_in_word(sign)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    }
}

/// So many tokens of a subject are enough to find it.
const MOST_COMPARED: usize = 20;

/// Where the longest start of `wanted` is written, if any is.
fn best_place(written: &[Token], wanted: &[Token]) -> Option<usize> {
    let is_same =
        |(one, other): &(&Token, &Token)| one.text.trim_matches('"').eq_ignore_ascii_case(other.text.trim_matches('"'));
    let agreeing = |first: usize| written[first..].iter().zip(wanted).take(MOST_COMPARED).take_while(is_same).count();
    // A name that follows a dot belongs to something else, unless it is found nowhere else.
    let fit = |&first: &usize| (agreeing(first), first == 0 || written[first - 1].text != ".");
    (0..written.len()).rev().max_by_key(fit).filter(|&first| agreeing(first) > 0)
}

impl Error {
    /// Gives an error the position of its subject in the SQL. The subject is printed from the typed query and so may be
    /// spelt otherwise, as `EXTRACT` is `DATE_PART`. Then the first of its words that is there stands for it.
    #[doc(hidden)]
    pub fn located_in(self, sql: &str) -> Self {
        let (written, subject) = (tokens(sql), tokens(&self.subject));
        let mut starts = (0..subject.len().min(MOST_COMPARED)).filter(|&start| !subject[start].is("( ) ,"));
        let best = starts.find_map(|start| best_place(&written, &subject[start..]));
        let position = best.map(|first| {
            let before = &sql[..written[first].start];
            let line = before.rsplit('\n').next().unwrap_or_default();
            Position { line: before.matches('\n').count() as u64 + 1, column: line.chars().count() as u64 + 1 }
        });
        Self { position: self.position.or(position), ..self }
    }

    /// Makes it an error of the rule `name`, whose text is `sql`.
    #[doc(hidden)]
    pub fn in_rule(self, name: &str, sql: &str) -> Self {
        let Self { kind, message, position, .. } = self.located_in(sql);
        Self { position, ..Self::new(kind, &format!("rules.{name}"), format!("The rule {name} is refused. {message}")) }
    }
}
