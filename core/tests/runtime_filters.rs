//! A runtime filter changes no row, no verdict and no count of the guard's, at any moment of a run.

mod support;

use cutoff_base::hash::mix;
use cutoff_core::run::{Kind, Run, RunOptions};
use cutoff_core::scenario::TableCache;
use serde_json::{Value, json};
use support::{run, scenario, table};

/// `k` is one of `keys` numbers, or null. `s` is the same as text, `d` a day, and `n` the row's number.
fn keyed(seed: u64, rows: u64, keys: u64) -> Value {
    let row = |n: u64| {
        let draw = mix(seed << 32 | n);
        let key = (!draw.is_multiple_of(23)).then_some(mix(draw) % keys);
        json!([key, key.map(|key| format!("key {key}")), key.map(|key| key * 86_400_000), n])
    };
    table("k LONG, s STRING, d DATE, n LONG", Vec::from_iter(Vec::from_iter((0..rows).map(row)).chunks(1_500)))
}

/// Few of the keys of `a` and `c` are in `b`, and with an odd seed each of those is there many times.
fn tables(seed: u64) -> Value {
    let repeats = [30, 1_000][seed as usize % 2];
    json!({"a": keyed(seed, 5_000, 200), "b": keyed(!seed, repeats, 20), "c": keyed(seed + 99, 2_500, 60)})
}

/// A group that got only some of its rows would divide by zero.
const GROUPED: &str = "(SELECT k, SUM(n) AS total, 7 // (COUNT(*) // 15) AS share FROM c GROUP BY k HAVING MAX(n) > 9)";

/// Each query, and whether a filter can remove any of its rows.
fn queries() -> Vec<(String, bool)> {
    let filtered = [
        "SELECT a.n, b.n FROM a JOIN b ON a.k = b.k",
        "SELECT a.n, b.n FROM a JOIN b ON a.s = b.s WHERE a.n % 3 > 0",
        "SELECT a.n, b.n FROM a JOIN b ON a.d = b.d AND a.k + 1 = b.k + 1",
        "SELECT a.n, b.n FROM a JOIN b ON a.k = b.k AND a.n < 3 * b.n",
        "SELECT a.n, b.n FROM a JOIN b ON a.k = b.k AND (a.n + b.n) % 2 = 0 LIMIT 900",
        "SELECT n FROM a WHERE k IN (SELECT k FROM b)",
        "SELECT n FROM a WHERE EXISTS (SELECT 1 FROM b WHERE a.k = b.k AND a.n <> b.n)",
        "SELECT COUNT(*), SUM(c.n) FROM a JOIN b ON a.k = b.k LEFT JOIN c ON c.k = b.k",
        "SELECT COUNT(*) FROM a JOIN b ON a.k = b.k WHERE NOT EXISTS (SELECT 1 FROM c WHERE c.k = a.k AND c.n < 90)",
        "SELECT COUNT(*) FROM a JOIN b ON a.k = b.k WHERE a.n > (SELECT AVG(n) FROM c WHERE c.k = b.k)",
        &format!("SELECT a.n, g.total, g.share FROM a JOIN b ON a.k = b.k JOIN {GROUPED} g ON g.k = a.k"),
        "SELECT COUNT(*), SUM(c.n) FROM a JOIN b ON a.s = b.s JOIN c ON c.s = a.s",
        "SELECT COUNT(*) FROM a JOIN b ON a.s = b.s WHERE a.n > (SELECT AVG(n) FROM c WHERE c.s = b.s)",
        "SELECT COUNT(*) FROM a JOIN a AS e ON a.s = e.s AND e.n < 9 JOIN c ON c.s = e.s JOIN a AS f ON f.s = c.s AND f.n < 1100",
        "SELECT COUNT(*), COUNT(a.n) FROM a JOIN b ON a.k = b.k RIGHT JOIN c ON c.k = b.k",
        "SELECT COUNT(*) FROM a JOIN b ON a.k = b.k WHERE b.k NOT IN (SELECT k FROM c WHERE k IS NULL OR k > 5)",
    ];
    let unfiltered = [
        "SELECT COUNT(*), COUNT(c.n) FROM a LEFT JOIN b ON a.k = b.k JOIN c ON c.k = a.k AND c.n < 2000 - a.n",
        "SELECT COUNT(*) FROM a JOIN b ON a.k IS NOT DISTINCT FROM b.k",
        "SELECT COUNT(*) FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE a.k = b.k)",
    ];
    let filtered = filtered.iter().map(|sql| (sql.to_string(), true));
    filtered.chain(unfiltered.map(|sql| (sql.to_string(), false))).collect()
}

fn removed(report: &Value) -> Vec<u64> {
    report["scans"].as_array().unwrap().iter().map(|scan| scan["rowsRuntimeFiltered"].as_u64().unwrap()).collect()
}

/// All that the guard has seen and decided, event by event.
fn guard_steps(json: Value) -> Vec<Kind> {
    let options = RunOptions { trace: true, ..RunOptions::COUNTERS };
    let run = Run::new(&scenario(json).parsed().unwrap(), &mut TableCache::default(), options);
    let mut run = run.unwrap().complete().unwrap();
    run.trace_update().events.into_iter().map(|event| event.kind).filter(|kind| matches!(kind, Kind::Join(_))).collect()
}

#[test]
fn a_run_is_the_same_with_filters_as_without() {
    let guards = [
        json!({}),
        json!({"max_joined_original_ratio": 0.5, "min_rows_to_enforce_joined_original_ratio": 0}),
        json!({"max_joined_original_ratio": 1, "min_rows_to_enforce_joined_original_ratio": 0, "joinCounting": "perJoin"}),
    ];
    for (seed, (sql, can_filter)) in (0..).zip(queries().iter().cycle().take(3 * queries().len())) {
        let scenario = |is_on: bool| {
            let mut options = guards[seed as usize % 3].clone();
            options["runtimeFilters"] = json!(is_on);
            json!({"tables": tables(seed / 16), "sql": sql, "servers": 1 + seed % 5, "options": options, "maxRows": 2_000})
        };
        let [mut with, mut without] = [true, false].map(|is_on| json!(run(scenario(is_on))));
        assert!(removed(&without).iter().all(|&rows| rows == 0));
        if with["status"] == "complete" && !sql.contains("LIMIT") {
            assert_eq!(removed(&with).iter().any(|&rows| rows > 0), *can_filter, "{seed}: {sql}");
        }
        // A GROUP BY above a filtered scan makes fewer groups. Only a guard of each join would heed that.
        let has_fewer_groups = sql.contains("AVG") || sql.contains("GROUP BY");
        let is_whole = !has_fewer_groups || seed % 3 == 2;
        for report in [&mut with, &mut without] {
            report["scans"].as_array_mut().unwrap().iter_mut().for_each(|scan| _ = scan["rowsRuntimeFiltered"].take());
            if !is_whole {
                report["plan"].take();
            }
        }
        assert_eq!(with, without, "{seed}: {sql}");
        if is_whole {
            assert!(guard_steps(scenario(true)) == guard_steps(scenario(false)), "{seed}: {sql}");
        }
    }
}

#[test]
fn a_filter_removes_the_rows_that_cannot_match_and_rests_where_most_do() {
    let row = |row: u64| json!([row % 100, format!("key {}", row % 100)]);
    let numbers = |rows: u64| table("k LONG, s STRING", [Vec::from_iter((0..rows).map(row))]);
    let filtered = |keys: u64, sql: &str| {
        let tables = json!({"a": numbers(20 * 1_024), "b": numbers(keys), "c": numbers(2_000)});
        removed(&json!(run(json!({"tables": tables, "sql": sql}))))
    };
    let misses = |rows: std::ops::Range<u64>, keys: u64| rows.filter(|row| row % 100 >= keys).count() as u64;
    let joined = "SELECT COUNT(*) FROM a JOIN b USING (k)";
    // The first batch goes through untested.
    assert_eq!(filtered(10, joined), [misses(1_024..20 * 1_024, 10), 0]);
    // After the second it rests for fifteen more, and then tries again.
    assert_eq!(filtered(90, joined), [misses(1_024..2 * 1_024, 90) + misses(17 * 1_024..18 * 1_024, 90), 0]);
    let grouped = format!("{joined} JOIN (SELECT k, COUNT(*) FROM c GROUP BY k) g USING (k)");
    assert_eq!(filtered(90, &grouped)[2], misses(0..2_000, 90));
    assert_eq!(filtered(90, &grouped.replace('k', "s"))[2], misses(0..2_000, 90));
}

#[test]
fn a_chain_of_joins_has_a_few_filters_for_each() {
    let filters = |joins: usize| {
        let chain = String::from_iter((0..joins).map(|join| format!(" JOIN a AS t{join} USING (n)")));
        let json = json!({"tables": {"a": keyed(0, 1_100, 9)}, "sql": format!("SELECT COUNT(*) FROM a{chain}")});
        let run = Run::new(&scenario(json).parsed().unwrap(), &mut TableCache::default(), RunOptions::COUNTERS);
        run.unwrap().outline().runtime_filters.len()
    };
    assert_eq!(filters(12) - filters(8), filters(8) - filters(4));
}
