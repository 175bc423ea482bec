use cutoff_base::query::{Piece, Spanned, Statements};
use cutoff_base::{Value, json};
use cutoff_sql::parse;

#[test]
fn a_query_survives_printing_as_sql_and_as_json() {
    for sql in [
        "select distinct a, t.\"Odd \"\" .name\" AS \"from\", t.* from t order by 2 desc nulls last, a limit 5 offset 2",
        "SELECT * FROM t x WHERE NOT (a < -1.5 OR b IS NOT NULL) AND c NOT IN ('it''s', NULL) AND d BETWEEN 1 AND e AND flag AND f = X'0aFF'",
        "SELECT COUNT(*) FROM a LEFT JOIN b ON a.k = b.k AND (b.j = a.j) JOIN c USING (k, j) CROSS JOIN d WHERE t > TIMESTAMP '2013-01-01'",
        "SELECT min(c) OVER (PARTITION BY b ORDER BY t), count(*) OVER (partition by B order by T) n FROM t ORDER BY n",
        "SELECT a - (b - c), -(a * b), 2 * (a + 1) // 3, a || (b + 1), - -a, (a = b) IS NULL, NOT a LIKE 'x' || b, a::int FROM t",
        "SELECT CASE a WHEN 1 THEN 'x' END, TRY_CAST(a AS DECIMAL(9, 2)), t + INTERVAL '1' MONTH - INTERVAL (a) DAY + INTERVAL '1 day'",
        "SELECT EXTRACT(YEAR FROM t), SUBSTRING(s FROM 1 FOR 2), TRIM(LEADING 'x' FROM s), POSITION('a' IN s), CEIL(a), LEFT(s, 1)",
        "SELECT k, COUNT(DISTINCT a) FILTER (WHERE a IS DISTINCT FROM 1 AND b) FROM t GROUP BY ALL HAVING MAX(a) > 1 ORDER BY ALL",
        "SELECT RANK() OVER (PARTITION BY a % 2 ORDER BY b DESC NULLS FIRST), SUM(a) OVER (ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING) FROM t",
        "SELECT 1 FROM a, b FULL JOIN (c JOIN d USING (k)) ON b.k < c.k OR b.j = 1, (SELECT 'two\n  lines') e (v)",
        "WITH w (v) AS (SELECT 1) SELECT (SELECT v FROM w) WHERE 1 NOT IN (SELECT v FROM w) AND 2 > ALL (SELECT v FROM w) AND NOT EXISTS (SELECT 1)",
        "(SELECT 1 UNION SELECT 2) INTERSECT (SELECT 3 LIMIT 1) EXCEPT ALL SELECT 4 INTERSECT SELECT 5 ORDER BY 1",
        "(SELECT v FROM t ORDER BY v LIMIT 2) UNION ALL VALUES (1), (2)",
        "EXPLAIN SELECT DISTINCT ON (a, b + 1) * EXCLUDE (c) FROM t NATURAL LEFT JOIN u QUALIFY RANK() OVER (ORDER BY a) = 1 FETCH FIRST 3 ROWS ONLY",
        "SELECT STRING_AGG(s, ',' ORDER BY a DESC), GROUPING(a) FROM t WHERE (a, b) IN ((1, 2), (3, 4)) GROUP BY c, ROLLUP (a, b)",
        "SELECT SUM(a) OVER (ORDER BY t RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND 2.5 FOLLOWING), FLOOR(t TO HOUR) FROM t",
        "SELECT LAG(a, 2) IGNORE NULLS OVER (ORDER BY t), a ^ 2, s NOT SIMILAR TO 'a+', CEIL(t TO DAY) FROM t",
    ] {
        let statements = parse(sql).unwrap();
        assert_eq!(parse(&statements.query.to_string()).unwrap(), statements, "{sql}");
        assert_eq!(json::parse::<Statements>(&json::print(&statements), "sql").unwrap(), statements, "{sql}");
    }
}

#[test]
fn sql_is_read_as_duckdb_reads_it() {
    for (typed, meant) in [
        ("1_000 + 1_0.5", "1000 + 10.5"),
        ("a || b + 1 || c", "a || (b + 1) || c"),
        ("a ISNULL, b + 1 NOTNULL, a = b isnull", "a IS NULL, b + 1 IS NOT NULL, (a = b) IS NULL"),
        ("a = b LIKE c, a LIKE b = c, a = b IN (1)", "a = (b LIKE c), (a LIKE b) = c, a = (b IN (1))"),
        ("top, user, trim, interval - 2, view, sort", "top, user, trim, interval - 2, view, sort"),
        ("date \"Day\", interval - 2 AS day", "date AS \"Day\", interval - 2 AS day"),
        ("t + INTERVAL n DAY, t + INTERVAL -2 DAY", "t + INTERVAL (n) DAY, t + INTERVAL (-2) DAY"),
        ("1 /*! + 5 */", "1"),
        ("-a ^ 2, 2 * a ** 2 ^ b::INT", "POWER(-a, 2), 2 * POWER(POWER(a, 2), CAST(b AS INTEGER))"),
        ("a || b ~ c = d, a !~* b", "REGEXP_MATCHES(a || b, c) = d, NOT REGEXP_MATCHES(a, b, 'i')"),
        ("TIMESTAMPDIFF(DAY, day, t)", "TIMESTAMPDIFF('day', day, t)"),
        (
            "DATE '2024-01-31', TIMESTAMPTZ '2024-01-31 10:00+02'",
            "DATE '2024-01-31', TIMESTAMPTZ '2024-01-31 10:00+02'",
        ),
    ] {
        assert_eq!(parse(&format!("SELECT {typed}")).unwrap().query.to_string(), format!("SELECT {meant}"));
    }
}

#[test]
fn set_is_read_in_each_systems_spelling() {
    let sql = "SET a = 1; set 'table.exec.x-y' = '2'; SET table.exec.x-y=true; SET r = rowCounter; SET n = -3; -- why\nSELECT v FROM t;";
    let expected = [("a", "1"), ("table.exec.x-y", "2"), ("table.exec.x-y", "TRUE"), ("r", "rowCounter"), ("n", "-3")];
    assert_eq!(
        Vec::from_iter(parse(sql).unwrap().options()),
        expected.map(|(name, value)| (name.into(), Value::Text(value.into())))
    );
}

#[test]
fn everything_else_is_refused_by_name() {
    for (sql, named) in [
        ("WITH RECURSIVE u AS (SELECT v FROM t) SELECT v FROM u", "WITH RECURSIVE"),
        ("DELETE FROM t", "DELETE"),
        ("SELECT v & 1 FROM t", "&"),
        ("SELECT v FROM t WHERE v SIMILAR TO 'a' ESCAPE '!'", "SIMILAR TO"),
        ("SELECT CAST(v AS UUID) FROM t", "UUID"),
        ("SELECT v FROM t TABLESAMPLE (10 PERCENT)", "TABLESAMPLE"),
        ("SELECT v FROM t, LATERAL (SELECT v) u", "LATERAL"),
        ("SELECT v FROM t LIMIT -1", "-1"),
        ("SELECT v FROM t UNION BY NAME SELECT v FROM t", "BY NAME"),
        ("SELECT v FROM t; SELECT v FROM t", "one SELECT"),
        ("SET a = 1;", "no SELECT"),
        ("SELECT v FROM t ORDER BY 'v'", "ORDER BY 'v'"),
        ("SELECT v FROM t ORDER BY v, NULL", "ORDER BY NULL"),
        ("SELECT v / 10k FROM t", "10k"),
        ("SELECT 0x1F", "0x1F"),
        ("SELECT TOP 3 v FROM t", "TOP"),
        ("SELECT 'a' 'b'", "'b'"),
    ] {
        let error = parse(sql).unwrap_err();
        assert!(error.message.contains(named) && error.field == "sql", "{sql}: {error}");
        assert!(error.position.is_some() || named == "no SELECT", "{sql}");
    }
}

#[test]
fn a_syntax_error_has_its_position() {
    let position = parse("SELECT v\nFROM t WHERE v = = 1").unwrap_err().position.unwrap();
    assert_eq!((position.line, position.column), (2, 18));
}

#[test]
fn each_piece_has_its_text_however_that_is_laid_out() {
    let sql = "select -a x, (select max(b) from u) -- from where\nfrom t é left join u on (é.k = u.k), v\n\
        where a not between 1 and 2 and cast(s as int) is not null group by a order by 1 desc limit 3 offset 1;";
    let mut query = parse(sql).unwrap().query;
    let texts = Vec::from_iter(query.spans().into_iter().map(|span| &sql[span.bytes()]));
    for piece in [
        "-a x",
        "select max(b) from u",
        "max(b)",
        "t é",
        "left join u on (é.k = u.k)",
        "v",
        "a not between 1 and 2",
        "cast(s as int) is not null",
        "group by a",
        "order by 1 desc",
        "limit 3 offset 1",
        "3",
    ] {
        assert!(texts.contains(&piece), "{piece} is not among {texts:#?}");
    }
    query.walk(&mut |piece| assert!(!matches!(piece, Piece::Expr(expr) if !expr.span.is_written())));
}
