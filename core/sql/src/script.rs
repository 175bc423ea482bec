//! Cuts a script into its queries.

use cutoff_base::prelude::*;
use cutoff_base::query::ScriptEntry;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer, Whitespace};

use crate::dialect::Duck;
use crate::places::{Placed, is_keyword, placed};

/// Each query keeps the `SET`s before it, and is named by the comment above it. A quote that is never closed makes all
/// that follows one query, which is refused when it is parsed.
pub fn split_script(script: &str) -> Vec<ScriptEntry> {
    let mut tokens = Vec::new();
    let is_whole = Tokenizer::new(&Duck, script).tokenize_with_location_into_buf(&mut tokens).is_ok();
    let tokens = placed(script, &tokens);
    let mut entries = Vec::new();
    let mut first = 0;
    let mut end = 0;
    for statement in tokens.split_inclusive(|placed| placed.token == Token::SemiColon) {
        end += statement.len();
        let is_word = |placed: &&Placed| !matches!(placed.token, Token::Whitespace(_) | Token::SemiColon);
        match statement.iter().find(is_word) {
            Some(word) if is_keyword(&word.token, &[Keyword::SET]) => continue,
            Some(word) => {
                let own = &tokens[first..end];
                let last =
                    if end == tokens.len() && !is_whole { script.len() } else { own[own.len() - 1].span.end as usize };
                let above = own.iter().take_while(|placed| placed.span.start < word.span.start);
                let sql = script[own[0].span.start as usize..last].trim().to_owned();
                entries.push(ScriptEntry { name: name_in(script, above, first > 0), sql });
            }
            None => {}
        }
        first = end;
    }
    entries
}

/// A comment on the line of an earlier semicolon is about the statement before.
fn name_in<'a>(script: &str, above: impl Iterator<Item = &'a Placed>, follows_another: bool) -> Option<String> {
    let mut above = above.peekable();
    let start = above.peek()?.span.start as usize;
    let own_lines = if follows_another { start + script[start..].find('\n')? } else { start };
    let is_comment = |placed: &&Placed| {
        matches!(
            placed.token,
            Token::Whitespace(Whitespace::SingleLineComment { .. } | Whitespace::MultiLineComment(_))
        )
    };
    let comments = above.filter(is_comment).filter(|comment| comment.span.start as usize >= own_lines);
    let lines = comments.flat_map(|comment| script[comment.span.bytes()].lines());
    lines.map(|line| line.trim_matches(['-', '/', '*', ' ', '\t'])).find(|line| !line.is_empty()).map(str::to_owned)
}
