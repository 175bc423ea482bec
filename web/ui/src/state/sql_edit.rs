//! Carries a change of the scenario into SQL that a person wrote. Only the spans that it concerns are replaced, so
//! their layout and comments stay as they are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cutoff_core::query::{Expr, Join, Piece, Query, Span, Statements};
use cutoff_core::scenario::settings;
use cutoff_core::sort::{SharedSort, inserted};
use cutoff_core::text::joined;
use cutoff_core::{Scenario, Value};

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

/// Some bytes of a text, and what goes in their place.
type Edit = (Range<usize>, String);

/// The text of `statements`, with what has changed from one scenario to another.
pub fn rewritten(text: &str, statements: &Statements, before: &Scenario, after: &Scenario) -> String {
    let mut edits = option_edits(text, statements, &before.options, &after.options);
    if let Some((old, new)) = before.query.as_ref().zip(after.query.as_ref()) {
        if without_limit(&statements.query) == without_limit(old) {
            edits.extend(query_edits(&statements.query, new).into_iter().flatten());
        }
        if old.limit != new.limit {
            edits.push(limit_edit(text, &statements.query, new.limit));
        }
    }
    edits.order_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let mut sql = String::new();
    let mut copied = 0;
    for (bytes, new) in edits {
        sql += text.get(copied..bytes.start).unwrap_or_default();
        sql += &new;
        copied = bytes.end.max(copied);
    }
    sql + &text[copied..]
}

pub fn without_limit(query: &Query) -> Query {
    Query { limit: None, ..query.clone() }
}

/// Takes a span out, with its line if it has that to itself, and else with the spaces before it.
fn removal(text: &str, span: Span) -> Edit {
    let Range { start, end } = span.bytes();
    let before = text[..start].trim_end_matches([' ', '\t']);
    let after = text[end..].trim_start_matches([' ', '\t', '\r']);
    let (starts_line, next) = (before.is_empty() || before.ends_with('\n'), text.len() - after.len());
    let bytes = match after.chars().next() {
        None => before.trim_end().len()..text.len(),
        Some('\n') if starts_line => before.len()..next + 1,
        Some(_) if starts_line => start..next,
        Some(_) => before.len()..end,
    };
    (bytes, String::new())
}

type Options = BTreeMap<String, Value>;

fn option_edits(text: &str, statements: &Statements, before: &Options, after: &Options) -> Vec<Edit> {
    let names: BTreeSet<_> = inserted(before.keys().chain(after.keys()));
    let start = statements.start as usize;
    let mut edits = Vec::new();
    for name in names.into_iter().filter(|&name| before.get(name) != after.get(name)) {
        let is_its_name =
            |written: &str| settings::option(written).map_or(written, |option| option.name).eq_ignore_ascii_case(name);
        let own = Vec::from_iter(statements.sets.iter().filter(|set| is_its_name(&set.name)));
        match (own.last(), after.get(name)) {
            // Of several, the last is the one that counts.
            (Some(set), Some(value)) => edits.push((set.value_span.bytes(), literal(value))),
            (None, Some(value)) => edits.push((start..start, set_line(name, value) + "\n")),
            (_, None) => edits.extend(own.iter().map(|set| removal(text, set.span))),
        }
    }
    edits
}

/// For the LIMIT of the whole query, not that of a subquery.
fn limit_edit(text: &str, query: &Query, limit: Option<u64>) -> Edit {
    let (clause, count, end) = (query.spans.limit, query.spans.count, query.spans.whole.end as usize);
    let offset = (query.offset > 0).then(|| format!("OFFSET {}", query.offset));
    match (limit, offset) {
        (Some(limit), _) if query.limit.is_some() && count.is_written() => (count.bytes(), limit.to_string()),
        (Some(limit), Some(offset)) => (clause.bytes(), format!("LIMIT {limit} {offset}")),
        (Some(limit), None) if clause.is_written() => (clause.bytes(), format!("LIMIT {limit}")),
        (Some(limit), None) => (end..end, format!("\nLIMIT {limit}")),
        (None, Some(offset)) => (clause.bytes(), offset),
        (None, None) if clause.is_written() => removal(text, clause),
        (None, None) => (end..end, String::new()),
    }
}

/// `None` if the queries differ in more than their LIMIT and the parts that controls change.
pub fn query_edits(old: &Query, new: &Query) -> Option<Vec<Edit>> {
    let (mut old, mut new) = (without_limit(old), without_limit(new));
    let pairs = take_parts(&mut old).into_iter().zip(take_parts(&mut new));
    let changed = pairs.filter(|((_, old), (_, new))| old != new).map(|((bytes, _), (_, new))| (bytes, new));
    (old == new).then(|| changed.collect())
}

/// Empties the parts of a query that controls change, and returns each one's bytes and SQL: the select lists, the
/// stored tables, and what a join has before and after its table. A part that holds a subquery is left, to be gone into.
fn take_parts(query: &mut Query) -> Vec<Edit> {
    let has_subquery = |expr: &Expr| expr.has(&|part| part.kind.clone().subquery().is_some());
    let mut parts = Vec::new();
    query.walk(&mut |piece| match piece {
        Piece::Query(Query { select, .. }) if !select.iter().any(|item| has_subquery(&item.expr)) => {
            let span = select.iter().fold(Span::default(), |span, item| span.with(item.span));
            parts.push((span.bytes(), joined(std::mem::take(select), ", ")));
        }
        Piece::Table(table) if table.table.is_some() && table.joins.is_empty() => {
            parts.push((table.span.bytes(), std::mem::take(table).to_string()));
        }
        Piece::Join(join) if !join.comma && join.with.joins.is_empty() && !join.condition.iter().any(has_subquery) => {
            let (whole, table) = (join.span.bytes(), join.with.span.bytes());
            parts.push((whole.start..table.start, join.keywords()));
            parts.push((table.end..whole.end, join.constraint()));
            *join = Join { with: std::mem::take(&mut join.with), ..Join::default() };
        }
        _ => {}
    });
    parts
}

#[cfg(test)]
mod tests {
    use cutoff_core::query::{ColumnRef, Name};

    use super::*;
    use crate::state::tables::rename;

    fn changed(sql: &str, change: impl Fn(&mut Scenario)) -> String {
        let statements = cutoff_sql::parse(sql).unwrap();
        let mut before = Scenario::default();
        before.apply(statements.clone()).unwrap();
        let mut after = before.clone();
        change(&mut after);
        let sql = rewritten(sql, &statements, &before, &after);
        assert_eq!(Some(cutoff_sql::parse(&sql).unwrap().query), after.query, "{sql}");
        sql
    }

    fn limited(sql: &str, limit: Option<u64>) -> String {
        changed(sql, |scenario| scenario.query.as_mut().unwrap().limit = limit)
    }

    fn with_ratio(sql: &str, ratio: Option<i64>) -> String {
        changed(sql, |scenario| match ratio {
            Some(ratio) => drop(scenario.options.insert(settings::RATIO.name.into(), Value::Integer(ratio))),
            None => drop(scenario.options.remove(settings::RATIO.name)),
        })
    }

    #[test]
    fn only_the_outermost_limit_changes() {
        let sql = "select * from (select v from t limit 3) -- limit 9\n  limit /* few */ 5;";
        assert_eq!(limited(sql, Some(70)), "select * from (select v from t limit 3) -- limit 9\n  limit /* few */ 70;");
        assert_eq!(limited("select 'limit 1' -- why", Some(2)), "select 'limit 1'\nLIMIT 2 -- why");
        assert_eq!(limited("select v from t offset 4", Some(2)), "select v from t LIMIT 2 OFFSET 4");
        assert_eq!(limited("select v from t limit 4, 9", Some(2)), "select v from t limit 4, 2");
        assert_eq!(
            limited("select v from t fetch first 3 rows only", Some(2)),
            "select v from t fetch first 2 rows only"
        );
        assert_eq!(limited("select v from t fetch first row only", Some(2)), "select v from t LIMIT 2");
        assert_eq!(limited("select v -- all\nlimit 2 offset 4", None), "select v -- all\nOFFSET 4");
        assert_eq!(limited("select v from t\nlimit 2", None), "select v from t");
        assert_eq!(limited("select 1 union (select 2);", Some(1)), "select 1 union (select 2)\nLIMIT 1;");
    }

    #[test]
    fn only_an_options_own_set_changes() {
        let sql = "-- mine\nset MAX_JOINED_ORIGINAL_RATIO=2.5; -- tight\nSET timeoutMs = 5;\nselect 1";
        assert_eq!(with_ratio(sql, Some(7)), sql.replace("2.5", "7"));
        assert_eq!(with_ratio(sql, None), "-- mine\n-- tight\nSET timeoutMs = 5;\nselect 1");
        assert_eq!(with_ratio("-- mine\nselect 1", Some(7)), "-- mine\nSET max_joined_original_ratio = 7;\nselect 1");
        assert_eq!(with_ratio("explain select 1", Some(7)), "SET max_joined_original_ratio = 7;\nexplain select 1");
        assert_eq!(with_ratio("SET max_joined_original_ratio = 7;\nselect 1", None), "select 1");
    }

    #[test]
    fn a_renamed_table_changes_only_where_it_is_a_table() {
        let sql =
            "-- t, mine\nselect v, -- first\n (select max(v) from t) as m from t /* é */ join u using (v) where t > 1";
        assert_eq!(changed(sql, |scenario| rename(scenario, "t", "trips")), sql.replace("from t", "from trips"));
    }

    #[test]
    fn a_joins_keys_change_only_that_join() {
        let sql = "select * -- all\nfrom a join /* the small one */ b on a.k = b.k -- wrong?\nwhere a.v > 1";
        let column = |table| ColumnRef { table: Some(Name::of(table)), name: Some(Name::of("id")) };
        let keyed =
            |keys: Vec<_>| changed(sql, |scenario| scenario.query.as_mut().unwrap().joins[0].set_keys(keys.clone()));
        assert_eq!(keyed(vec![(column("a"), column("b"))]), sql.replace("on a.k = b.k", "ON a.id = b.id"));
        assert_eq!(keyed(Vec::new()), "select * -- all\nfrom a CROSS JOIN b -- wrong?\nwhere a.v > 1");
    }
}
