//! The engine's fast paths against plain loops, on tables that are large enough to take them and awkward enough to leave them.

mod support;

use std::collections::BTreeMap;

use cutoff_base::hash::mix;
use serde_json::{Value, json};
use support::{rows, run, table};

type Cell = Option<i64>;

/// Numbers below `range`, of which one in `null_in` is null.
fn cells(seed: u64, count: u64, range: u64, null_in: u64) -> Vec<Cell> {
    let cell = |draw: u64| (!mix(draw).is_multiple_of(null_in)).then_some((draw % range) as i64);
    (0..count).map(|row| cell(mix(seed << 32 | row))).collect()
}

/// A table with the columns `k` and `v`, and the row's number `n`.
fn keyed(keys: &[Cell], values: &[Cell]) -> Value {
    let numbered = Vec::from_iter(keys.iter().zip(values).enumerate().map(|(n, (k, v))| json!([k, v, n])));
    table("k LONG, v LONG, n LONG", Vec::from_iter(numbered.chunks(2_500)))
}

fn result<Row: serde::de::DeserializeOwned>(tables: &Value, sql: &str) -> Vec<Row> {
    rows(&run(json!({"tables": tables, "sql": sql, "maxRows": 100_000})))
}

#[test]
fn sums_are_exact_with_few_groups_or_many_and_with_words_of_any_size() {
    for seed in 0..24 {
        let null_in = [u64::MAX, 3_000, 5][seed as usize % 3];
        // Groups keep arriving, so a run can start with few and end with many.
        let groups = [3, 32, 34, 900][seed as usize % 4];
        let keys = Vec::from_iter((0..5_000).map(|row| Some((mix(row) % (1 + row * groups / 5_000)) as i64)));
        let top = [1 << 20, (1 << 51) - 1, 1 << 53, i64::MAX][seed as usize / 6];
        let sign = if seed % 2 == 0 { 1 } else { -1 };
        let values = Vec::from_iter(cells(seed, 5_000, 9, null_in).iter().map(|cell| cell.map(|v| sign * (top - v))));
        let mut expected = BTreeMap::<i64, (i128, i64, i64)>::new();
        for (key, value) in keys.iter().zip(&values) {
            let (sum, present, all) = expected.entry(key.unwrap()).or_default();
            *sum += i128::from(value.unwrap_or(0));
            *present += i64::from(value.is_some());
            *all += 1;
        }
        let tables = json!({"t": keyed(&keys, &values)});
        let select = "SELECT CAST(COALESCE(SUM(v), 0) AS VARCHAR), COUNT(v), COUNT(*) FROM t";
        let spelt = Vec::from_iter(expected.values().map(|&(sum, present, all)| (sum.to_string(), present, all)));
        assert_eq!(result::<(String, i64, i64)>(&tables, &format!("{select} GROUP BY k ORDER BY k")), spelt);
        let sum: i128 = expected.values().map(|group| group.0).sum();
        let present = values.iter().flatten().count() as i64;
        assert_eq!(result::<(String, i64, i64)>(&tables, select), [(sum.to_string(), present, 5_000)]);
    }
}

#[test]
fn a_join_pairs_the_same_rows_whether_its_keys_are_unique_and_its_matches_rare_or_not() {
    for seed in 0..24 {
        let null_in = [u64::MAX, 7][seed as usize % 2];
        // Keys that are far apart share the bits of the key filter, and negative ones have no bucket of their own.
        let spread = |keys: Vec<Cell>| {
            let stride = [1, -3, 1 << 40][seed as usize / 2 % 3];
            Vec::from_iter(keys.into_iter().map(|key| key.map(|key| key * stride)))
        };
        let probe_keys = spread(cells(seed, 4_000, [200, 3_000][seed as usize / 6 % 2], null_in));
        let build_keys = match seed / 12 {
            0 => spread(cells(!seed, 200, 2, null_in).iter().zip(0..).map(|(cell, key)| cell.map(|_| key)).collect()),
            _ => spread(cells(!seed, 300, 200, null_in)),
        };
        let (probe_values, build_values) = (cells(seed + 50, 4_000, 10, 9), cells(seed + 99, 300, 10, null_in));
        let tables = json!({"a": keyed(&probe_keys, &probe_values), "b": keyed(&build_keys, &build_values)});
        let (mut inner, mut left, mut unmatched) = (Vec::new(), Vec::new(), Vec::new());
        for (n, (&key, &value)) in probe_keys.iter().zip(&probe_values).enumerate().filter(|(n, _)| n % 5 > 0) {
            let partners = build_keys.iter().zip(&build_values).filter(|(own, _)| key.is_some() && **own == key);
            let pairs = Vec::from_iter(partners.map(|(_, &other)| (n, value, other)));
            let alone = pairs.is_empty().then_some((n, value, None));
            inner.extend(pairs.clone());
            left.extend(pairs.into_iter().chain(alone));
            unmatched.extend(alone);
        }
        for (sql, expected) in [
            ("SELECT a.n, a.v, b.v FROM a JOIN b ON a.k = b.k WHERE a.n % 5 > 0", inner),
            ("SELECT a.n, a.v, b.v FROM a LEFT JOIN b ON a.k = b.k WHERE a.n % 5 > 0", left),
            ("SELECT n, v, NULL FROM a WHERE n % 5 > 0 AND NOT EXISTS (SELECT 1 FROM b WHERE a.k = b.k)", unmatched),
        ] {
            assert_eq!(result::<(usize, Cell, Cell)>(&tables, sql), expected, "{seed}: {sql}");
        }
    }
}

#[test]
fn the_top_rows_have_their_own_cells() {
    for (seed, null_in) in [(0, u64::MAX), (1, 2_000), (2, 3)] {
        let (keys, values) = (cells(seed, 6_000, 500, null_in), cells(!seed, 6_000, 10, 4));
        let tables = json!({"t": keyed(&keys, &values)});
        let mut all = Vec::from_iter((0..6_000).map(|n| (keys[n], values[n], n)).filter(|row| row.2 % 3 > 0));
        for (direction, sign) in [("ASC", 1), ("DESC", -1)] {
            all.sort_by_key(|&(key, _, n)| (key.is_none(), key.map(|key| sign * key), std::cmp::Reverse(n)));
            let sql = format!("SELECT * FROM t WHERE n % 3 > 0 ORDER BY k {direction} NULLS LAST, n DESC LIMIT 30");
            assert_eq!(result::<(Cell, Cell, usize)>(&tables, &sql), all[..30]);
        }
    }
}

/// `IS TRUE` hides a condition from the search for ranges.
#[test]
fn a_range_of_words_passes_the_rows_that_its_comparisons_do() {
    let long = "100000000000000000000000000000";
    for extreme in ["7", long, &format!("-{long}")] {
        let decimal =
            |cell: Cell| cell.map(|k| if k == 0 { extreme.into() } else { format!("{}.{}", k - 5, k % 4 * 25) });
        let (keys, others) = (cells(1, 300, 10, 6), cells(2, 300, 10, 6));
        let row = |n: usize| json!([keys[n].map(|k| k - 5), others[n].map(|v| v - 5), decimal(keys[n]), n]);
        let tables = json!({"t": table("k LONG, v LONG, d BIG_DECIMAL, n LONG", [Vec::from_iter((0..300).map(row))])});
        for condition in [
            "k BETWEEN -1 AND 1",
            "k > 2 AND k < 1",
            "k >= 0 AND v <= 0 AND k < 4",
            "k <= 9223372036854775807",
            "k > 9223372036854775807",
            "k < v",
            "k > v",
            "d < 0",
            "d <= 1.5",
            "d > 1.499",
            "d BETWEEN -2.75 AND 2",
            "d = 0.25",
            "d < 90000000000000000",
            "d < 9000000000000000000",
            &format!("d >= {long}"),
        ] {
            let passing =
                |condition: &str| result::<[usize; 1]>(&tables, &format!("SELECT n FROM t WHERE {condition}"));
            assert_eq!(passing(condition), passing(&format!("({condition}) IS TRUE")), "{condition}");
        }
    }
}

#[test]
fn a_group_keeps_its_null_key_beneath_an_outer_join() {
    let tables = json!({"a": keyed(&[Some(0), Some(1)], &[None, None]), "b": keyed(&[Some(0)], &[None])});
    let sql = "SELECT g.k, g.size FROM b LEFT JOIN
        (SELECT b.k, COUNT(*) AS size FROM a LEFT JOIN b ON a.k = b.k GROUP BY b.k) g ON TRUE ORDER BY 1 NULLS LAST";
    assert_eq!(result::<(Cell, i64)>(&tables, sql), [(Some(0), 1), (None, 1)]);
}

/// Dates are stored as days, and tested as they are stored.
#[test]
fn a_range_of_times_passes_the_dates_that_lie_in_it() {
    const DAY: i64 = 86_400_000;
    let days = Vec::from_iter(cells(3, 300, 9, 5).iter().map(|cell| cell.map(|day| day - 4)));
    let dates = Vec::from_iter(days.iter().enumerate().map(|(n, day)| json!([day.map(|day| day * DAY), n])));
    let tables = json!({"t": table("d DATE, n LONG", [dates])});
    for (time, at) in
        [("1969-12-30 00:00:00", -2 * DAY), ("1969-12-31 12:00:00", -DAY / 2), ("1970-01-02 06:00:00", 5 * DAY / 4)]
    {
        for (sign, holds) in
            [("<", i64::lt as fn(&i64, &i64) -> bool), ("<=", i64::le), ("=", i64::eq), (">", i64::gt), (">=", i64::ge)]
        {
            let cell = |n: usize| days[n].map(|day| day * DAY).filter(|date| holds(date, &at)).map(|date| (date, n));
            let sql = format!("SELECT d, n FROM t WHERE d {sign} TIMESTAMP '{time}'");
            assert_eq!(result::<(i64, usize)>(&tables, &sql), Vec::from_iter((0..300).filter_map(cell)), "{sql}");
            let later = result::<(i64, usize)>(&tables, &sql.replace("WHERE", "WHERE n >= 100 AND"));
            assert_eq!(later, Vec::from_iter((100..300).filter_map(cell)), "{sql}");
        }
    }
}
