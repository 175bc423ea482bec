//! Joins against nested loops, and the guard against its rule.

mod support;

use cutoff_core::Status;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::*;

type Row = Vec<Option<i64>>;

/// Whether it is a left join, the earlier table that it joins to, and how many of the two columns are keys.
type Join = (bool, usize, usize);

fn tables() -> impl Strategy<Value = Vec<Vec<Vec<Row>>>> {
    vec(vec(vec(vec(option::weighted(0.85, 0i64..3), 2), 0..6), 0..4), 4)
}

fn joins() -> impl Strategy<Value = Vec<Join>> {
    vec((any::<bool>(), 0usize..3, 0usize..3), 1..4).prop_map(|joins| {
        joins.into_iter().enumerate().map(|(index, (left, to, keys))| (left && keys > 0, to.min(index), keys)).collect()
    })
}

fn chain(tables: &[Vec<Vec<Row>>], joins: &[Join], options: Value) -> Value {
    let join = |(index, &(left, to, keys)): (usize, &Join)| {
        let on: Vec<_> =
            ["a", "b"][..keys].iter().map(|key| [format!("t{to}.{key}"), format!("t{}.{key}", index + 1)]).collect();
        json!({"left": left, "with": {"table": format!("t{}", index + 1)}, "on": on})
    };
    let tables: serde_json::Map<_, _> =
        tables.iter().enumerate().map(|(index, rows)| (format!("t{index}"), table("a LONG, b INT", rows))).collect();
    let query = json!({"select": [{"column": "*"}], "from": {"table": "t0"}, "joins": joins.iter().enumerate().map(join).collect::<Vec<_>>()});
    json!({"tables": tables, "query": query, "options": options})
}

/// Each join's output, and the most matches of one row.
fn nested_loops(tables: &[Vec<Vec<Row>>], joins: &[Join]) -> (Vec<Vec<Row>>, u64) {
    let (mut outputs, mut fan_out) = (vec![tables[0].concat()], 0);
    for (build, &(left, to, keys)) in tables[1..].iter().map(|table| table.concat()).zip(joins) {
        let mut output = Vec::new();
        for probe in outputs.last().unwrap() {
            let is_match = |row: &&Row| (0..keys).all(|key| row[key].is_some() && row[key] == probe[2 * to + key]);
            let mut matches: Vec<Row> = build.iter().filter(is_match).cloned().collect();
            fan_out = fan_out.max(matches.len() as u64);
            matches.extend((left && matches.is_empty()).then(|| vec![None; 2]));
            output.extend(matches.into_iter().map(|row| [probe.clone(), row].concat()));
        }
        outputs.push(output);
    }
    (outputs.split_off(1), fan_out)
}

fn guard(ratio: f64, floor: u64) -> Value {
    json!({"max_joined_original_ratio": ratio, "min_rows_to_enforce_joined_original_ratio": floor})
}

/// `SELECT COUNT(*)` over one join of `rows` rows to `fan_out` matches each.
fn fanned(rows: u64, fan_out: u64, options: Value) -> Value {
    let side = |build| json!({"generate": {"keys": {"build": build, "rows": rows, "keys": 1, "fanOut": fan_out}}});
    let query = json!({"select": [{"function": "COUNT", "column": "*"}], "from": {"table": "p"}, "joins": [{"with": {"table": "b"}, "using": ["k"]}]});
    json!({"tables": {"p": side(false), "b": side(true)}, "query": query, "options": options})
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn rows_and_counts_agree_with_nested_loops(tables in tables(), joins in joins(), servers in 1..4, distinct: bool) {
        let mut scenario = chain(&tables, &joins, json!({"streamingDistinctFlushThreshold": 3}));
        scenario["servers"] = json!(servers);
        scenario["query"]["distinct"] = json!(distinct);
        let report = run(scenario);
        let (outputs, fan_out) = nested_loops(&tables, &joins);
        let (mut found, mut expected) = (rows::<Row>(&report), outputs.last().unwrap().clone());
        found.sort();
        expected.sort();
        if distinct {
            expected.dedup();
        }
        prop_assert_eq!(found, expected);
        let join = report.join.unwrap();
        prop_assert_eq!(join.original, tables[..=joins.len()].concat().concat().len() as u64);
        prop_assert_eq!((join.joined, join.max_fan_out), (outputs.concat().len() as u64, fan_out));
    }

    #[test]
    fn with_one_report_the_verdict_is_the_rule_on_the_final_counts(tables in tables(), joins in joins(), quarters in 1u64..24, floor in 0u64..40, counting in 0usize..3) {
        let mut options = guard(quarters as f64 / 4.0, floor);
        options["joinCounting"] = json!(["sum", "largest", "perJoin"][counting]);
        options["joinReportBatches"] = json!(1_000_000);
        let made: Vec<u64> = nested_loops(&tables, &joins).0.iter().map(|rows| rows.len() as u64).collect();
        let sizes: Vec<u64> = tables[..=joins.len()].iter().map(|table| table.concat().len() as u64).collect();
        let is_over = |joined: u64, original: u64| joined > floor && 4 * joined > quarters * original;
        let expected = match counting {
            0 => is_over(made.iter().sum(), sizes.iter().sum()),
            1 => is_over(*made.iter().max().unwrap(), sizes.iter().sum()),
            _ => (0..made.len()).any(|join| is_over(made[join], sizes[join + 1] + if join == 0 { sizes[0] } else { made[join - 1] })),
        };
        let run = traced(chain(&tables, &joins, options));
        let (summary, bound) = (run.summary().clone(), run.outline().decisions.join.as_ref().unwrap().output_bound.unwrap());
        prop_assert_eq!(summary.status == Status::Aborted, expected);
        let most = if expected { 0 } else { bound };
        prop_assert!(summary.row_count <= most);
    }

    #[test]
    fn calibration_predicts_the_verdict_at_every_floor(tables in tables(), joins in joins(), floor in 0u64..200, counting in 0usize..3) {
        let with = |ratio: u64| {
            let mut options = guard(ratio as f64 / 1e6, floor);
            options["joinCounting"] = json!(["sum", "largest", "perJoin"][counting]);
            traced(chain(&tables, &joins, options)).summary().clone()
        };
        let least = with(0).decisions.join.unwrap().least_ratio.unwrap_or(1);
        prop_assert_eq!(with(least).status, Status::Complete);
        prop_assert!(least == 1 || with(least - 1).status == Status::Aborted);
    }

    #[test]
    fn unique_keys_cancel_exactly_the_queries_that_duplicate_a_row(tables in tables(), joins in joins()) {
        let report = run(chain(&tables, &joins, json!({"joinRequireUniqueKeys": true})));
        prop_assert_eq!(report.status == Status::Aborted, nested_loops(&tables, &joins).1 > 1);
    }
}

#[test]
fn equal_passes_where_floating_point_would_say_otherwise() {
    // In floating point, 0.57 × 100 is a little below 57.
    let matching =
        |rows: usize| table("a LONG, b INT", [(0..97).map(|row| [i32::from(row >= rows), 0]).collect::<Vec<_>>()]);
    let verdict = |rows| {
        let mut scenario = chain(&[vec![], vec![vec![vec![Some(0); 2]; 3]]], &[(false, 0, 1)], guard(0.57, 0));
        scenario["tables"]["t0"] = matching(rows);
        run(scenario).status
    };
    assert_eq!([verdict(19), verdict(20)], [Status::Complete, Status::Aborted]);
}

#[test]
fn a_join_of_ten_billion_rows_is_cancelled_within_a_batch_and_says_why() {
    let report = run(fanned(100_000, 100_000, guard(100.0, 0)));
    let join = report.join.unwrap();
    assert!((1..=1_024).contains(&(join.joined - 100 * join.original)) && report.rows.is_empty());
    assert_eq!(
        report.message.unwrap(),
        "Cancelled: 10,102,784 joined rows are more than max(100 × 101,024 original rows, floor 0) = 10,102,400. \
         The rows multiplied in join 1 (b on k), which made 10,102,784 rows from 102 and a build side of 100,000."
    );
}

#[test]
fn late_reports_overshoot_by_at_most_their_interval() {
    let mut options = guard(10.0, 0);
    let prompt = run(fanned(5_000, 5_000, options.clone())).join.unwrap().joined;
    options["joinReportBatches"] = json!(500);
    let late = traced(fanned(5_000, 5_000, options)).summary().decisions.join.clone().unwrap();
    assert_eq!(late.prompt_sum, Some(prompt));
    assert!((400 * 1_024..500 * 1_024).contains(&(late.joined - prompt)));
}

#[test]
fn an_early_exit_stops_the_join_beneath_it() {
    for distinct in [false, true] {
        let mut scenario = fanned(100_000, 100_000, json!({"maxStreamingPendingBlocks": 1}));
        scenario["query"]["select"] = json!([{"column": "k"}]);
        scenario["query"]["distinct"] = json!(distinct);
        scenario["query"]["limit"] = json!(1);
        let report = run(scenario);
        assert!(report.row_count == 1 && report.join.unwrap().joined <= 2 * 1_024);
    }
}

fn on_types(probe: (&str, Value), build: (&str, Value)) -> Value {
    let side = |(ty, cells): (&str, Value)| {
        table(&format!("k {ty}"), [cells.as_array().unwrap().iter().map(|cell| [cell]).collect::<Vec<_>>()])
    };
    let mut scenario = fanned(0, 0, json!({}));
    scenario["tables"] = json!({"p": side(probe), "b": side(build)});
    scenario
}

#[test]
fn keys_of_different_numeric_types_match_by_value() {
    let (odd, even) = ("9007199254740993", "9007199254740992");
    let sides = [
        ("LONG", json!([1, -2, odd, even])),
        ("DOUBLE", json!([1.0, -2.0, 0.1, even, "Infinity"])),
        ("BIG_DECIMAL", json!(["1.00", "0.1", odd, "-2.5"])),
    ];
    for (one, other, matches) in [(0, 1, 3), (0, 2, 2), (1, 2, 2)] {
        for (probe, build) in [(one, other), (other, one)] {
            assert_eq!(
                rows::<[u64; 1]>(&run(on_types(sides[probe].clone(), sides[build].clone()))),
                [[matches]],
                "{probe} with {build}"
            );
        }
    }
    let error = try_run(on_types(("STRING", json!(["1"])), ("INT", json!([1])))).unwrap_err();
    assert_eq!(error.message, "k is STRING and k is INT, so they cannot be compared.");
}

#[test]
fn the_first_duplicated_key_is_named() {
    let mut scenario =
        on_types(("STRING", json!(["x", "c", "a"])), ("STRING", json!(["a", "a", "b", "b", "c", "c", "c"])));
    scenario["options"] = json!({"joinRequireUniqueKeys": true});
    assert!(run(scenario).message.unwrap().contains("the key (c) matches 3 rows"));
}
