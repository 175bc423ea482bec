//! Queries whose plain algorithm is quadratic, at sizes where that would never finish. The benchmarks time them.

mod support;

use cutoff_core::Value;
use proptest::prelude::*;
use serde_json::json;
use support::{rows, run, seeded, table};

const ROWS: i64 = 200_000;

/// `t` has the numbers from 0 up to [`ROWS`].
fn answer(sql: &str) -> Value {
    let t = json!({"generate": {"sequence": {"rows": ROWS, "perSegment": 10_000, "head": 0}}});
    run(json!({"tables": {"t": t}, "sql": sql})).rows.remove(0).remove(0)
}

#[test]
fn a_wide_frame_is_not_added_up_for_each_row() {
    let greatest = |call: &str, frame: &str| {
        answer(&format!("SELECT MAX(w) FROM (SELECT {call} OVER (ORDER BY v ROWS BETWEEN {frame}) AS w FROM t)"))
    };
    assert_eq!(greatest("SUM(v)", "CURRENT ROW AND UNBOUNDED FOLLOWING"), Value::Integer(ROWS * (ROWS - 1) / 2));
    assert_eq!(greatest("MIN(v)", "50000 PRECEDING AND CURRENT ROW"), Value::Integer(ROWS - 50_001));
    assert_eq!(
        greatest("LAST_VALUE(IF(v = 7, v, NULL) IGNORE NULLS)", "UNBOUNDED PRECEDING AND CURRENT ROW"),
        Value::Integer(7)
    );
}

#[test]
fn an_inequality_does_not_try_every_pair() {
    for (sql, expected) in [
        ("SELECT v FROM t WHERE v <= ALL (SELECT v + 1 FROM t) ORDER BY v DESC", 1),
        ("SELECT COUNT(*) FROM t a JOIN t b ON b.v BETWEEN a.v AND a.v + 2", 3 * ROWS - 3),
        ("SELECT COUNT(*) FROM t a, t b WHERE a.v BETWEEN b.v - 1 AND b.v + 1", 3 * ROWS - 2),
        ("SELECT COUNT(*) FROM t a LEFT JOIN t b ON a.v % 2 = b.v % 2 AND a.v < b.v AND a.v + 3 > b.v", ROWS),
        ("SELECT v FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.v > a.v)", ROWS - 1),
    ] {
        assert_eq!(answer(sql), Value::Integer(expected), "{sql}");
    }
}

#[test]
fn a_pattern_never_goes_back_in_its_text() {
    for test in ["LIKE '%' || REPEAT('a', 400000) || 'b%'", "ILIKE '%_' || REPEAT('a', 400000) || 'b'", "~ '(a+)+b'"] {
        assert_eq!(answer(&format!("SELECT REPEAT('a', 800000) {test}")), Value::Boolean(false), "{test}");
    }
}

/// A key, and two values that are compared.
type Row = (i64, Option<i64>, Option<i64>);

fn any_rows() -> impl Strategy<Value = Vec<Row>> {
    let value = || prop::option::weighted(0.9, 0..40i64);
    prop::collection::vec((0..2i64, value(), value()), 0..120)
}

proptest! {
    #![proptest_config(seeded(150))]

    /// `IS TRUE` hides the inequalities from the planner, so the second join tries every pair.
    #[test]
    fn searching_gives_the_rows_of_trying_every_pair_in_their_order(
        a in any_rows(),
        b in any_rows(),
        parts in prop::collection::vec("a\\.[xy] (<|<=|>|>=) b\\.[xy]( / 2)?|a\\.k = b\\.k|a\\.x <> b\\.y", 1..4),
        shape in prop::sample::select(vec![
            "SELECT * FROM a JOIN b ON ?",
            "SELECT * FROM a FULL JOIN b ON ?",
            "SELECT *, EXISTS (SELECT 1 FROM b WHERE ?) FROM a",
            "SELECT *, a.x IN (SELECT b.y FROM b WHERE ?) FROM a",
        ]),
    ) {
        let tables = json!({"a": table("k LONG, x LONG, y LONG", [a]), "b": table("k LONG, x LONG, y LONG", [b])});
        let hidden = parts.iter().map(|part| if part.contains(" = ") { part.clone() } else { format!("({part}) IS TRUE") });
        let [searched, tried] = [parts.clone(), hidden.collect()].map(|parts| {
            let sql = shape.replace('?', &parts.join(" AND "));
            rows::<serde_json::Value>(&run(json!({"tables": tables, "sql": sql, "maxRows": 20_000})))
        });
        prop_assert_eq!(searched, tried);
    }
}
