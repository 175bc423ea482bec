use cutoff_core::scenario::Statements;
use cutoff_core::{Value, json};
use cutoff_import::sql::parse;

#[test]
fn a_query_survives_printing_as_sql_and_as_json() {
    for sql in [
        "select distinct a, t.\"Odd \"\" .name\" AS \"from\", t.* from t order by 2 desc nulls last, a limit 5 offset 2",
        "SELECT * FROM t x WHERE NOT (a < -1.5 OR b IS NOT NULL) AND c NOT IN ('it''s', NULL) AND d BETWEEN 1 AND e AND flag AND f = X'0aFF'",
        "SELECT COUNT(*) FROM a LEFT JOIN b ON a.k = b.k AND (b.j = a.j) JOIN c USING (k, j) CROSS JOIN d WHERE t > TIMESTAMP '2013-01-01'",
        "SELECT min(c) OVER (PARTITION BY b ORDER BY t), count(*) OVER (partition by B order by T) n FROM t ORDER BY n",
    ] {
        let statements = parse(sql).unwrap();
        assert_eq!(parse(&statements.query.to_string()).unwrap(), statements, "{sql}");
        assert_eq!(json::parse::<Statements>(&json::print(&statements), "sql").unwrap(), statements, "{sql}");
    }
}

#[test]
fn set_is_read_in_each_systems_spelling() {
    let sql = "SET a = 1; set 'table.exec.x-y' = '2'; SET table.exec.x-y=true; SET r = rowCounter; SET n = -3; -- why\nSELECT v FROM t;";
    let expected = [("a", "1"), ("table.exec.x-y", "2"), ("table.exec.x-y", "TRUE"), ("r", "rowCounter"), ("n", "-3")];
    assert_eq!(parse(sql).unwrap().options, expected.map(|(name, value)| (name.into(), Value::Text(value.into()))));
}

#[test]
fn everything_else_is_refused_by_name() {
    for (sql, named) in [
        ("SELECT v FROM t GROUP BY v", "GROUP BY"),
        ("SELECT v FROM t HAVING v > 1", "HAVING"),
        ("SELECT v FROM t EXCEPT SELECT v FROM t", "EXCEPT"),
        ("WITH u AS (SELECT v FROM t) SELECT v FROM u", "WITH"),
        ("DELETE FROM t", "DELETE"),
        ("SELECT v + 1 FROM t", "v + 1"),
        ("SELECT upper(v) FROM t", "upper"),
        ("SELECT COUNT(DISTINCT v) FROM t", "COUNT(DISTINCT"),
        ("SELECT DISTINCT ON (v) v FROM t", "DISTINCT ON"),
        ("SELECT * EXCEPT (v) FROM t", "EXCEPT"),
        ("SELECT v FROM t WHERE v LIKE 'a%'", "LIKE"),
        ("SELECT v FROM t WHERE v IN (SELECT v FROM t)", "subquery"),
        ("SELECT v FROM (SELECT v FROM t) u", "subquery"),
        ("SELECT v FROM t TABLESAMPLE (10 PERCENT)", "TABLESAMPLE"),
        ("SELECT v FROM t ORDER BY v NULLS FIRST", "NULLS FIRST"),
        ("SELECT v FROM t LIMIT -1", "-1"),
        ("SELECT v FROM t FETCH FIRST 3 ROWS ONLY", "FETCH"),
        ("SELECT v FROM a RIGHT JOIN b ON a.k = b.k", "RIGHT JOIN"),
        ("SELECT v FROM a NATURAL JOIN b", "NATURAL"),
        ("SELECT v FROM a JOIN b ON a.k < b.k", "a.k < b.k"),
        ("SELECT SUM(v) OVER (ORDER BY t ROWS 3 PRECEDING) FROM t", "3 PRECEDING"),
        ("SELECT SUM(v) OVER (ORDER BY t), SUM(v) OVER (ORDER BY u) FROM t", "More than one window"),
        ("SELECT v FROM t; SELECT v FROM t", "one SELECT"),
        ("SET a = 1;", "no SELECT"),
    ] {
        let error = parse(sql).unwrap_err();
        assert!(error.message.contains(named) && error.field == "sql", "{sql}: {error}");
    }
}

#[test]
fn a_syntax_error_has_its_position() {
    let position = parse("SELECT v\nFROM t WHERE v = = 1").unwrap_err().position.unwrap();
    assert_eq!((position.line, position.column), (2, 18));
}
