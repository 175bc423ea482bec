//! Finds the text of the part of a query that a node of the plan comes from.

use std::ops::Range;

use cutoff_core::query::{Token, tokens};
use cutoff_core::run::{Clause, Part};

const CLAUSES: &str = "FROM WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET";
const ENDS: &str = "UNION INTERSECT EXCEPT ;";
const JOIN_WORDS: &str = "INNER LEFT RIGHT FULL OUTER CROSS JOIN";

/// In bytes.
pub fn range_of(sql: &str, part: Part) -> Option<Range<usize>> {
    let tokens = tokens(sql);
    let first = (0..tokens.len()).filter(|&place| tokens[place].is("SELECT")).nth(part.select as usize)?;
    let depth = tokens[first].depth;
    let is_within = |token: &&Token| token.depth > depth || token.depth == depth && !token.is(ENDS);
    let select = &tokens[first..][..tokens[first..].iter().take_while(is_within).count()];
    // Neither `t.order` nor IS DISTINCT FROM starts a clause.
    let clauses = split(select, |before, token| token.is(CLAUSES) && !before.is(". DISTINCT"));
    let clause = |words| clauses.iter().copied().find(|clause| clause[0].is(words));
    let entry = |place: u32| {
        let starts_entry = |before: &Token, token: &Token| {
            token.is(",") || token.is(JOIN_WORDS) && !before.is(JOIN_WORDS) && !before.is("ON AND OR =")
        };
        split(clause("FROM")?, starts_entry).get(place as usize).copied()
    };
    let found = match part.clause {
        Clause::Whole => select,
        Clause::Select => clause("SELECT")?,
        Clause::Table(place) => table_of(entry(place)?),
        Clause::Join(place) => entry(place)?,
        Clause::Where { part, of } => conjunct(clause("WHERE")?, part, of),
        Clause::GroupBy => clause("GROUP")?,
        Clause::Having => clause("HAVING")?,
        Clause::OrderBy => clause("ORDER")?,
        Clause::Limit => return Some(clause("LIMIT OFFSET")?[0].start..select.last()?.end()),
    };
    Some(found.first()?.start..found.last()?.end())
}

/// Cuts before each token that is in no more brackets than the first, and `starts` a piece. That is given the token before too.
fn split<'a>(tokens: &'a [Token<'a>], mut starts: impl FnMut(&Token, &Token) -> bool) -> Vec<&'a [Token<'a>]> {
    tokens.chunk_by(|before, token| token.depth > tokens[0].depth || !starts(before, token)).collect()
}

/// An entry of FROM without its JOIN and its condition.
fn table_of<'a>(entry: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let table = &entry[entry.iter().take_while(|token| token.is(JOIN_WORDS) || token.is("FROM ,")).count()..];
    split(table, |_, token| token.is("ON USING")).first().copied().unwrap_or_default()
}

/// All of the clause if brackets hide some of its parts.
fn conjunct<'a>(clause: &'a [Token<'a>], part: u32, of: u32) -> &'a [Token<'a>] {
    let mut is_in_between = false;
    let parts = split(clause, |_, token| {
        let starts = token.is("AND") && !is_in_between;
        is_in_between = token.is("BETWEEN") || is_in_between && !token.is("AND");
        starts
    });
    if parts.len() == of as usize { &parts[part as usize][1..] } else { clause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_found_however_the_text_is_laid_out() {
        let sql = "select a, (select max(b) from u) -- from where\nfrom t x left join u on x.k = u.k, v\n\
            where a between 1 and 2 and s = 'and' group by a order by 1 limit 3 offset 1;";
        let text = |select, clause| range_of(sql, Part { select, clause }).map(|range| &sql[range]);
        assert_eq!(text(1, Clause::Whole), Some("select max(b) from u"));
        assert_eq!(text(1, Clause::Table(0)), Some("u"));
        assert_eq!(text(0, Clause::Table(0)), Some("t x"));
        assert_eq!(text(0, Clause::Join(1)), Some("left join u on x.k = u.k"));
        assert_eq!(text(0, Clause::Table(2)), Some("v"));
        assert_eq!(text(0, Clause::Where { part: 0, of: 2 }), Some("a between 1 and 2"));
        assert_eq!(text(0, Clause::Where { part: 1, of: 2 }), Some("s = 'and'"));
        assert_eq!(text(0, Clause::Limit), Some("limit 3 offset 1"));
        assert_eq!(text(0, Clause::Having), None);
    }
}
