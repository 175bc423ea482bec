//! What the planner makes of SQL, as the report tells it. Rows are compared with DuckDB's in `wasm-tests`.

use cutoff_core::{Error, PlanReport, Report, Scenario, Status, Value};
use serde_json::json;

/// `big` has 100 rows in ten segments, with `k` from 0 up, and `j` its last digit. `mid` has ten rows, and `small` two.
fn run(sql: &str) -> Result<Report, Error> {
    let table = |rows: i64| {
        let segments = Vec::from_iter(
            (0..rows).step_by(10).map(|first| Vec::from_iter((first..rows.min(first + 10)).map(|k| [k, k % 10]))),
        );
        json!({"columns": [{"name": "k", "type": "LONG"}, {"name": "j", "type": "LONG"}], "segments": segments})
    };
    let tables = json!({"big": table(100), "mid": table(10), "small": table(2)});
    cutoff_core::run(&Scenario::from_json(&json!({"version": 1, "tables": tables, "sql": sql}).to_string())?)
}

/// Each node's kind and rows, with its inputs in brackets.
fn shape(sql: &str) -> String {
    fn of(node: &PlanReport) -> String {
        let inputs = Vec::from_iter(node.children.iter().map(of)).join(", ");
        if inputs.is_empty() {
            format!("{} {}", node.kind, node.rows)
        } else {
            format!("{} {} ({inputs})", node.kind, node.rows)
        }
    }
    of(&run(sql).unwrap().plan.unwrap().children[0])
}

fn row(sql: &str) -> String {
    Vec::from_iter(run(sql).unwrap().rows[0].iter().map(Value::to_string)).join(" ")
}

#[test]
fn comma_joins_avoid_a_cross_join_and_build_on_the_smaller_side() {
    let sql = "SELECT 1 FROM small, mid, big WHERE small.k = big.k AND mid.k = big.j";
    assert_eq!(shape(sql), "project 2 (join 2 (scan 10, join 2 (scan 100, scan 2)))");
    assert!(run(sql).unwrap().join.unwrap().reordered);
    assert_eq!(Vec::from_iter(run(sql).unwrap().scans.into_iter().map(|scan| scan.table)), ["small", "mid", "big"]);
}

#[test]
fn a_small_subquery_about_one_table_is_tested_before_a_comma_join() {
    let sql = "SELECT big.k FROM big, mid WHERE big.j = mid.j AND mid.k IN (SELECT k FROM small)";
    assert_eq!(shape(sql), "join 20 (scan 100, join 2 (scan 10, scan 2))");
}

#[test]
fn what_every_branch_of_an_or_asks_of_one_table_goes_into_its_scan() {
    let sql = "SELECT big.k FROM big, mid WHERE (big.k = 1 AND mid.k = 2) OR (big.k = 3 AND mid.k < 2)";
    assert_eq!(shape(sql), "join 3 (scan 3, scan 2)");
}

#[test]
fn arithmetic_is_exact_or_refused_on_either_side_of_each_overflow() {
    for bits in [29, 30, 31, 32, 60, 61, 62] {
        for number in [(1i64 << bits) - 1, 1 << bits, -(1 << bits), -(1 << bits) - 1].map(i128::from) {
            for (operator, exact) in [("+", 2 * number), ("*", number * number)] {
                let of =
                    |ty: &str| run(&format!("SELECT (k + {number})::{ty} {operator} (k + {number})::{ty} FROM small"));
                let first = |ty| of(ty).ok().map(|report| report.rows[0][0].to_string());
                let both_fit = |most: i128| {
                    [number, number + 1]
                        .map(|it| if operator == "+" { 2 * it } else { it * it })
                        .iter()
                        .all(|it| (-most - 1..=most).contains(it))
                };
                assert_eq!(first("DECIMAL(38, 0)"), Some(exact.to_string()));
                assert_eq!(first("BIGINT"), both_fit(i64::MAX.into()).then(|| exact.to_string()));
                assert_eq!(first("INT"), both_fit(i32::MAX.into()).then(|| exact.to_string()));
            }
        }
    }
}

#[test]
fn written_joins_keep_their_order_and_their_rows() {
    assert_eq!(shape("SELECT big.k FROM small JOIN big USING (j)"), "join 20 (scan 2, scan 100)");
    assert_eq!(
        shape("SELECT big.k FROM small CROSS JOIN big WHERE small.k = big.k"),
        "filter 2 (join 200 (scan 2, scan 100))"
    );
}

#[test]
fn an_equality_in_every_branch_of_an_or_is_a_key() {
    // A pair whose keys differ is never tested, so only a hash join gets past the division.
    let branch = |more| format!("(1 // (1 - SIGN(ABS(big.j - mid.j))) = {more} AND big.j = mid.j)");
    let sql = format!("SELECT big.k FROM big, mid WHERE {} OR {}", branch("big.k"), branch("mid.k"));
    assert_eq!(shape(&sql), "join 10 (scan 100, scan 10)");
}

#[test]
fn filters_go_through_subqueries_groups_and_unions_into_the_scans() {
    let sql = "SELECT * FROM (SELECT k, COUNT(*) FROM (SELECT k FROM big UNION ALL SELECT k FROM mid) GROUP BY k) WHERE k = 3";
    assert_eq!(Vec::from_iter(run(sql).unwrap().scans.iter().map(|scan| scan.rows_returned)), [1, 1]);
    assert_eq!(shape("SELECT * FROM (SELECT k FROM big LIMIT 5) WHERE k = 3"), "filter 1 (limit 5 (scan 10))");
}

#[test]
fn a_correlated_subquery_is_one_join_that_the_guard_counts() {
    let exists = "SELECT k FROM mid WHERE EXISTS (SELECT * FROM big WHERE big.j = mid.j AND big.k <> mid.k)";
    assert_eq!(shape(exists), "join 10 (scan 10, scan 100)");
    assert_eq!(
        run(exists).unwrap().join.map(|join| (join.original, join.joined, join.max_fan_out)),
        Some((110, 10, 1))
    );
    assert_eq!(
        shape("SELECT (SELECT MAX(k) FROM big WHERE big.j = small.j) FROM small"),
        "join 2 (scan 2, group 10 (scan 100))"
    );
    assert_eq!(run(&format!("SET JOIN_ROWS_PRODUCED_LIMIT = 9; {exists}")).unwrap().status, Status::Aborted);
}

#[test]
fn a_scan_skips_only_segments_that_its_filter_rules_out() {
    for (condition, skipped) in [
        ("k >= 95", 9),
        ("k < 10", 9),
        ("k <= 10", 8),
        ("k IN (5, 95)", 8),
        ("k = 5 OR k > 79.5", 7),
        ("k <> 5", 0),
        ("j = 3", 0),
        ("k = 5 OR j = 3", 0),
    ] {
        let scan = run(&format!("SELECT k FROM big WHERE {condition}")).unwrap().scans.remove(0);
        assert_eq!((scan.segments_skipped, scan.rows_read), (skipped, 100 - 10 * skipped), "{condition}");
    }
}

#[test]
fn limit_stops_a_scan_unless_something_between_blocks() {
    assert_eq!(shape("SELECT k FROM big LIMIT 12"), "limit 12 (scan 20)");
    assert_eq!(shape("SELECT k FROM big ORDER BY k DESC LIMIT 12"), "limit 12 (sort 12 (scan 100))");
}

#[test]
fn a_distinct_that_stops_short_in_a_subquery_makes_the_result_short() {
    let sql = "SET streamingDistinctFlushThreshold = 2; SET distinctExitRule = 'rowCounter'; \
        SELECT COUNT(*) FROM (SELECT DISTINCT j + k // 90 FROM big LIMIT 11)";
    let report = run(sql).unwrap();
    assert_eq!((report.status, &report.rows[0][0]), (Status::Short, &Value::Integer(10)));
}

#[test]
fn sums_widen_and_decimals_stay_exact() {
    assert_eq!(
        row("SELECT SUM(9223372036854775807), SUM(0.1), SUM(k) // 7, 0.1 + 0.2 = 0.3 FROM mid"),
        "92233720368547758070 1 6 true"
    );
    assert_eq!(
        row("SELECT 0.000000000123 * 0.000000000002 * 1000, 123456789012345678.9 * 100 + k FROM small"),
        "0.000000000000000000246 12345678901234567890"
    );
    assert_eq!(
        row("SELECT 1 / 0, 0 / 0, -7 // 2, -7 % 2, CASE WHEN k = 0 THEN 0 ELSE 1 // k END FROM small"),
        "Infinity null -3 -1 0"
    );
}

#[test]
fn a_window_has_one_value_whichever_operator_runs_it() {
    let calls = "AVG(k) OVER w, SUM(CAST(j * 200000000 AS INTEGER)) OVER w, COUNT(*) OVER w";
    for frame in ["", "ROWS UNBOUNDED PRECEDING"] {
        let from =
            format!("FROM (SELECT k, j, NULLIF(k // 2, 2) AS t FROM mid) WINDOW w AS (ORDER BY t {frame}) ORDER BY k");
        let streamed = run(&format!("SELECT {calls} {from}")).unwrap();
        let mut sorted = run(&format!("SELECT {calls}, RANK() OVER w {from}")).unwrap();
        sorted.rows.iter_mut().for_each(|row| row.truncate(3));
        assert!(streamed.over.is_some() && sorted.over.is_none() && streamed.notes.is_empty());
        assert_eq!(streamed.rows, sorted.rows);
        assert_eq!(streamed.rows[5], [Value::Float(4.5), Value::Integer(9_000_000_000), Value::Integer(10)]);
    }
}

#[test]
fn a_time_is_not_compared_with_a_year_or_a_date_without_its_quotes() {
    let is_run = |test| run(&format!("SELECT k FROM mid WHERE EPOCH_MS(k) {test}")).is_ok();
    for test in ["> 2021-01-01", "> 20210101", "IN (2021)", "BETWEEN 0 AND 1609459200"] {
        assert!(!is_run(test), "{test}");
    }
    assert!(["> DATE '2021-01-01'", "> 1609459200000", "> EPOCH_MS(5)"].into_iter().all(is_run));
}

#[test]
fn a_refusal_has_its_cause_its_position_and_the_nearest_name() {
    for (sql, said, column) in [
        ("SELECT k, uper('a') FROM big", "Did you mean UPPER?", 11),
        ("SELECT k FROM big, mid", "big.k or mid.k", 8),
        ("SELECT 1 FROM bog", "Did you mean big?", 15),
        ("SELECT big.k, big.kk FROM big", "Did you mean k?", 15),
        ("SELECT j, COUNT(*) FROM big GROUP BY k", "GROUP BY", 8),
        ("SELECT k FROM big WHERE SUM(k) > 1", "Use HAVING", 25),
        ("SELECT 0, TIMESTAMP '2020-01-01'+1", "INTERVAL", 11),
        ("SELECT 0, TIMESTAMP '2020-01-02' - DATE '2020-01-01'", "DATE_DIFF", 11),
        ("SELECT 0, INTERVAL 1 DAY", "can only be added", 11),
    ] {
        let error = run(sql).unwrap_err();
        assert!(error.message.contains(said), "{sql}: {error}");
        assert_eq!(error.position.map(|at| at.column), Some(column), "{sql}");
    }
}

#[test]
fn an_error_is_at_the_use_that_is_wrong() {
    for (sql, rest) in [
        ("SELECT k, COUNT(*) FROM big WHERE j = 1 GROUP BY k ORDER BY j", "j"),
        ("SELECT j + 1, MAX(j) FROM big GROUP BY j + 1 HAVING 2 > j + 2", "j + 2"),
        ("SELECT big.k FROM big JOIN mid ON big.k = mid.k WHERE k > 1", "k > 1"),
        ("SELECT (SELECT x FROM (SELECT 1 AS x)) FROM big ORDER BY x", "x"),
        ("SELECT 'tiny' FROM big, tiny", "tiny"),
        ("SELECT UPPER('a') FROM big WHERE upper(k) = 'A'", "upper(k) = 'A'"),
        ("SELECT 'x' FROM big WHERE k = 'x'", "'x'"),
    ] {
        let position = run(sql).unwrap_err().position.unwrap();
        assert_eq!(&sql[position.column as usize - 1..], rest, "{sql}");
    }
}

#[test]
fn a_query_that_is_named_twice_runs_once() {
    let report = run("WITH w AS (SELECT j FROM big GROUP BY j) SELECT * FROM w a JOIN w b USING (j)").unwrap();
    assert_eq!((report.scans.len(), report.row_count), (1, 10));
}

#[test]
fn values_are_one_operator() {
    let rows = Vec::from_iter((0..3_000).map(|row| format!("({row}, 'r{row}')"))).join(", ");
    assert_eq!(shape(&format!("VALUES {rows}")), "values 3000");
}
