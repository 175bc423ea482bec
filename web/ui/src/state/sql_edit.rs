//! Changes one SET or the LIMIT in SQL that a person wrote, and leaves their layout and comments as they are.

use std::ops::Range;

use cutoff_core::Value;
use cutoff_core::query::{Token, tokens};
use cutoff_core::scenario::settings;

/// Flink's names need quotes.
pub fn option_name(name: &str) -> String {
    if name.contains(['.', '-']) { format!("'{name}'") } else { name.to_owned() }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("'{}'", text.replace('\'', "''")),
        value => value.to_string(),
    }
}

pub fn set_line(name: &str, value: &Value) -> String {
    format!("SET {} = {};", option_name(name), literal(value))
}

/// One `SET name = value;` of a text.
struct Set {
    name: String,
    value: Range<usize>,
    whole: Range<usize>,
}

fn sets(tokens: &[Token]) -> Vec<Set> {
    let statements = tokens.split_inclusive(|token| token.is(";")).take_while(|statement| statement[0].is("SET"));
    let read = |statement: &[Token]| {
        let equals = statement.iter().position(|token| token.is("="))?;
        let (value @ [first, ..], [end]) =
            statement[equals + 1..].split_at_checked(statement.len().checked_sub(equals + 2)?)?
        else {
            return None;
        };
        let written =
            String::from_iter(statement[1..equals].iter().map(|token| token.text.trim_matches(['\'', '"', '`'])));
        let name = settings::option(&written).map_or(written, |setting| setting.name.to_owned());
        Some(Set { name, value: first.start..value.last()?.end(), whole: statement[0].start..end.end() })
    };
    statements.filter_map(read).collect()
}

/// Takes a part out, with its line if it has that to itself, and else with the spaces before it.
fn remove(sql: &mut String, part: Range<usize>) {
    let before = sql[..part.start].trim_end_matches([' ', '\t']);
    let after = sql[part.end..].trim_start_matches([' ', '\t', '\r']);
    *sql = match after.strip_prefix('\n') {
        Some(next_lines) if before.is_empty() || before.ends_with('\n') => format!("{before}{next_lines}"),
        None if after.is_empty() => before.trim_end().to_owned(),
        None if before.is_empty() || before.ends_with('\n') => format!("{}{after}", &sql[..part.start]),
        _ => format!("{before}{}", &sql[part.end..]),
    };
}

/// With no value, the option's SETs are removed.
pub fn set_option(sql: &mut String, name: &str, value: Option<&Value>) {
    let tokens = tokens(sql);
    let all = sets(&tokens);
    let query_start = all.last().map_or(0, |last| last.whole.end);
    let query_start = tokens.iter().find(|token| token.start >= query_start).map_or(sql.len(), |token| token.start);
    let own = Vec::from_iter(all.into_iter().filter(|set| set.name.eq_ignore_ascii_case(name)));
    match (own.last(), value) {
        // Of several, the last is the one that counts.
        (Some(set), Some(value)) => sql.replace_range(set.value.clone(), &literal(value)),
        (None, Some(value)) => sql.insert_str(query_start, &(set_line(name, value) + "\n")),
        (_, None) => own.into_iter().rev().for_each(|set| remove(sql, set.whole)),
    }
}

/// The LIMIT of the whole query, not that of a subquery.
pub fn set_limit(sql: &mut String, limit: Option<u64>) {
    let tokens = tokens(sql);
    let place_of = |word| tokens.iter().rposition(|token| token.depth == 0 && token.is(word));
    let clause = place_of("LIMIT").map(|place| &tokens[place..]);
    let (part, text) = match (clause, limit) {
        (Some([_, _, comma, count, ..]), Some(limit)) if comma.is(",") => (count.range(), limit.to_string()),
        (Some([word, offset, comma, count, ..]), None) if comma.is(",") => {
            (word.start..count.end(), format!("OFFSET {}", offset.text))
        }
        (Some([_, count, ..]), Some(limit)) => (count.range(), limit.to_string()),
        (Some([word, count, ..]), None) => {
            let clause = word.start..count.end();
            return remove(sql, clause);
        }
        (None, Some(limit)) => match (place_of("OFFSET"), tokens.last()) {
            (Some(offset), _) => (tokens[offset].start..tokens[offset].start, format!("LIMIT {limit} ")),
            (None, Some(last)) if last.is(";") => (last.start..last.start, format!("\nLIMIT {limit}")),
            (None, _) => (sql.trim_end().len()..sql.len(), format!("\nLIMIT {limit}")),
        },
        _ => return,
    };
    sql.replace_range(part, &text);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited(sql: &str, limit: Option<u64>) -> String {
        let mut sql = sql.to_owned();
        set_limit(&mut sql, limit);
        sql
    }

    fn with_ratio(sql: &str, ratio: Option<i64>) -> String {
        let mut sql = sql.to_owned();
        set_option(&mut sql, settings::RATIO.name, ratio.map(Value::Integer).as_ref());
        sql
    }

    #[test]
    fn only_the_outermost_limit_changes() {
        let sql = "select * from (select v from t limit 3) -- limit 9\n  limit /* few */ 5;";
        assert_eq!(limited(sql, Some(70)), "select * from (select v from t limit 3) -- limit 9\n  limit /* few */ 70;");
        assert_eq!(limited("select 'limit 1' -- why", Some(2)), "select 'limit 1' -- why\nLIMIT 2");
        assert_eq!(limited("select v from t offset 4", Some(2)), "select v from t LIMIT 2 offset 4");
        assert_eq!(limited("select v from t limit 4, 9", Some(2)), "select v from t limit 4, 2");
        assert_eq!(limited("select v -- all\nlimit 2 offset 4", None), "select v -- all\noffset 4");
        assert_eq!(limited("select v from t\nlimit 2", None), "select v from t");
    }

    #[test]
    fn only_an_options_own_set_changes() {
        let sql = "-- mine\nset MAX_JOINED_ORIGINAL_RATIO=2.5; -- tight\nSET timeoutMs = 5;\nselect 1";
        assert_eq!(with_ratio(sql, Some(7)), sql.replace("2.5", "7"));
        assert_eq!(with_ratio(sql, None), "-- mine\n-- tight\nSET timeoutMs = 5;\nselect 1");
        assert_eq!(with_ratio("-- mine\nselect 1", Some(7)), "-- mine\nSET max_joined_original_ratio = 7;\nselect 1");
        assert_eq!(with_ratio("SET max_joined_original_ratio = 7;\nselect 1", None), "select 1");
    }
}
