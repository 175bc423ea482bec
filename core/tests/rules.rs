//! Rules as people write them: against the built-in ones, against plain models, and under the challenge.

use std::collections::BTreeSet;

use cutoff_core::decisions::questions;
use cutoff_core::scenario::question;
use cutoff_core::{Error, Mode, Report, Scenario, Status};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn resolved(mut written: Value) -> Result<Scenario, Error> {
    written["version"] = json!(1);
    let scenario = Scenario::from_json(&written.to_string())?.parsed()?;
    // It goes through its typed form, as it does in a link.
    Scenario::from_json(&scenario.to_json())
}

fn try_run(mut written: Value) -> Result<Report, Error> {
    written["version"] = json!(1);
    cutoff_core::run(&Scenario::from_json(&written.to_string())?)
}

fn run(written: Value) -> Report {
    cutoff_core::run(&resolved(written).unwrap()).unwrap()
}

fn table(column: &str, segments: &[Vec<i64>]) -> Value {
    let segments = Vec::from_iter(segments.iter().map(|cells| Vec::from_iter(cells.iter().map(|cell| [cell]))));
    json!({"columns": [{"name": column, "type": "LONG"}], "segments": segments})
}

fn distinct(segments: &[Vec<i64>], limit: u64, threshold: u64) -> Value {
    json!({
        "tables": {"t": table("v", segments)},
        "sql": format!("SELECT DISTINCT v FROM t LIMIT {limit}"),
        "options": {"streamingDistinctFlushThreshold": threshold},
    })
}

fn joins(facts: &[Vec<i64>], one: Vec<i64>, other: Vec<i64>) -> Value {
    json!({
        "tables": {"f": table("k", facts), "a": table("k", &[one]), "b": table("k", &[other])},
        "sql": "SELECT k FROM f JOIN a USING (k) LEFT JOIN b USING (k)",
        "options": {},
    })
}

fn window(rows: &[(i64, i64)], watermarks: Value) -> Value {
    json!({
        "tables": {"t": {"columns": [{"name": "k", "type": "LONG"}, {"name": "at", "type": "LONG"}], "segments": [rows]}},
        "sql": "SELECT k, at, SUM(at) OVER (PARTITION BY k ORDER BY at) FROM t",
        "watermarks": watermarks,
        "options": {},
    })
}

fn with_rule(mut scenario: Value, name: &str, sql: &str) -> Value {
    scenario["rules"][name] = json!(sql);
    scenario
}

/// The reports with the built-in rules, and with the named ones written out as the page's editor has them.
fn built_in_and_written(scenario: Value, names: &[&str]) -> (Report, Report) {
    let built_in = resolved(scenario.clone()).unwrap();
    let written = |scenario, name: &&str| with_rule(scenario, name, built_in.built_in_rule(question(name).unwrap()));
    (run(scenario.clone()), run(names.iter().fold(scenario, written)))
}

fn segments(values: i64) -> impl Strategy<Value = Vec<Vec<i64>>> {
    vec(vec(0..values, 0..12), 0..25)
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(2013), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_exit_rule_and_the_flush_rule_written_out_stop_where_they_do(
        segments in segments(200), threshold in 1u64..20, above in 1u64..90, servers in 1..4,
        exit in prop::sample::select(&["tracker", "tracker", "rowCounter", "none"]), bound in prop::sample::select(&[0, 32, 999]),
        std_dev in 0..4, (each_segment, shared, hll) in any::<(bool, bool, bool)>(),
    ) {
        let mut scenario = distinct(&segments, threshold + above, threshold);
        scenario["servers"] = json!(servers);
        for (name, value) in [
            ("distinctExitRule", json!(exit)),
            ("streamingDistinctMaxTrackedCardinality", json!(bound)),
            ("streamingDistinctEstimatedExitStdDev", json!(std_dev)),
            ("distinctCheck", json!(if each_segment { "segment" } else { "flush" })),
            ("distinctEstimator", json!(if hll { "hll" } else { "theta" })),
        ] {
            scenario["options"][name] = value;
        }
        // With no exit there is no tracker to share, while FALSE has one, which changes the order of the rows.
        if shared && cutoff_core::decisions::distinct::Config::of(&resolved(scenario.clone()).unwrap()).unwrap().mode != Mode::FullScan {
            scenario["options"]["distinctTrackerScope"] = json!("shared");
        }
        let (built_in, written) = built_in_and_written(scenario, &["distinctExit", "distinctFlush"]);
        prop_assert_eq!((built_in.status, built_in.rows), (written.status, written.rows));
        let [built_in, written] = [built_in.distinct.unwrap(), written.distinct.unwrap()];
        prop_assert_eq!(written.mode, Mode::Custom);
        prop_assert_eq!(
            (built_in.segments_consumed, built_in.flushes, built_in.rows_emitted, built_in.values_hashed),
            (written.segments_consumed, written.flushes, written.rows_emitted, written.values_hashed)
        );
    }

    #[test]
    fn the_guard_written_out_gives_its_verdict(
        facts in segments(4), one in vec(0i64..4, 0..9), other in vec(0i64..4, 0..9),
        ratio in 0..60, floor in 0..200, interval in 1..4, largest: bool,
    ) {
        let mut scenario = joins(&facts, one, other);
        scenario["options"] = json!({
            "max_joined_original_ratio": f64::from(ratio) / 10.0,
            "min_rows_to_enforce_joined_original_ratio": floor,
            "joinReportBatches": interval,
            "joinCounting": if largest { "largest" } else { "sum" },
        });
        let (built_in, written) = built_in_and_written(scenario, &["joinCancel"]);
        prop_assert_eq!((built_in.status, built_in.join, built_in.rows), (written.status, written.join, written.rows));
    }

    #[test]
    fn each_version_written_out_fires_as_many_timers_for_the_same_rows(
        rows in vec((0i64..4, -20i64..60), 0..50), delay in 0..30, every in 1..6, version in 1..3, servers in 1..4,
    ) {
        let mut scenario = window(&rows, json!({"delay": delay, "everyRows": every}));
        scenario["options"]["table.exec.unbounded-over.version"] = json!(version);
        scenario["servers"] = json!(servers);
        let (built_in, written) = built_in_and_written(scenario, &["timerAt"]);
        let by_key = |report: &Report| {
            let mut rows = report.rows.clone();
            rows.sort_by_key(|row| row[0].to_string());
            rows
        };
        prop_assert_eq!(by_key(&built_in), by_key(&written));
        let [built_in, written] = [built_in.over.unwrap(), written.over.unwrap()];
        prop_assert_eq!((built_in.timers_fired, built_in.rows_held_back), (written.timers_fired, written.rows_held_back));
    }

    #[test]
    fn a_shared_tracker_that_hears_every_segment_stops_at_the_first_prefix_with_enough_values(
        segments in segments(60), threshold in 1u64..20, above in 1u64..40, servers in 1..5, slots in 1..6,
    ) {
        let limit = threshold + above;
        let mut scenario = distinct(&segments, limit, threshold);
        scenario["servers"] = json!(servers);
        scenario["options"]["maxStreamingPendingBlocks"] = json!(slots);
        scenario["options"]["distinctCheck"] = json!("segment");
        scenario["options"]["distinctTrackerScope"] = json!("shared");
        let report = run(scenario);
        let values_in = |count: usize| segments[..count].iter().flatten().collect::<BTreeSet<_>>().len() as u64;
        let needed = (0..segments.len()).find(|&count| values_in(count) >= limit).unwrap_or(segments.len());
        let counters = report.distinct.unwrap();
        prop_assert_eq!((report.status, report.row_count), (Status::Complete, values_in(needed).min(limit)));
        prop_assert_eq!(counters.segments_consumed, needed as u64);
        prop_assert_eq!(counters.values_sent_to_tracker, counters.values_hashed);
    }
}

#[test]
fn testing_after_each_segment_hashes_the_accumulator_again() {
    let hashed = |check: &str| {
        let mut scenario = distinct(&[vec![1, 2], vec![3, 4], vec![5, 6], vec![7]], 99, 6);
        scenario["options"]["distinctCheck"] = json!(check);
        run(scenario).distinct.map(|counters| (counters.values_hashed, counters.values_sent_to_tracker))
    };
    assert_eq!([hashed("flush"), hashed("segment")], [Some((6 + 1, 0)), Some((2 + 4 + 6 + 1, 0))]);
}

#[test]
fn memory_is_charged_for_the_trackers_that_a_rule_names() {
    let bytes = |rule: &str, sketch: &str| {
        let mut scenario = with_rule(distinct(&[vec![1, 2, 3], vec![4, 5]], 4, 1), "distinctExit", rule);
        scenario["options"]["streamingDistinctMaxTrackedCardinality"] = json!(64);
        scenario["options"]["distinctEstimator"] = json!(sketch);
        run(scenario).distinct.unwrap().peak_tracker_bytes
    };
    assert_eq!(bytes("flushes > 9", "theta"), 0);
    assert_eq!(bytes("new_values = 0", "theta"), 5 * 16);
    assert_eq!(bytes("estimate > 99", "theta"), 64 * 16);
    assert_eq!(bytes("estimate > 99 OR tracked > 99", "hll"), 64 + 5 * 16);
}

#[test]
fn a_bad_rule_is_refused_with_its_name_its_cause_and_its_place() {
    let many_terms = format!("tracked IN ({}target)", "flushes, ".repeat(200));
    for (sql, cause, column) in [
        ("target > 0 AND traked > 1", "Did you mean tracked?", Some(16)),
        ("tracked >=", "cannot be read", None),
        ("tracked > 1 flushes", "after one expression", Some(13)),
        ("-- nothing", "no expression", None),
        ("tracked + 1", "true or false", None),
        ("MAX(tracked) > 1", "GREATEST", Some(1)),
        ("tracked > (SELECT 1)", "no subquery", Some(11)),
        ("LENGTH(REPEAT('a', tracked)) > 1", "cannot make text", None),
        ("1 < lower_bound", "streamingDistinctEstimatedExitStdDev", Some(5)),
        ("10 // (2 - flushes) > 99", "at its step 2, where flushes is 2", None),
        ("9223372036854775807 * flushes < 0", "at its step 2", None),
        (&many_terms, "200 terms", None),
    ] {
        let error = try_run(with_rule(distinct(&[vec![1], vec![2], vec![3]], 3, 1), "distinctExit", sql)).unwrap_err();
        assert!(error.message.contains("distinctExit") && error.message.contains(cause), "{sql}: {error}");
        assert_eq!(error.field, "rules.distinctExit");
        assert!(column.is_none() || column == error.position.map(|at| at.column), "{sql}: {:?}", error.position);
    }
}

#[test]
fn a_time_must_be_whole_and_a_null_condition_is_false() {
    let timed = |sql: &str| try_run(with_rule(window(&[(1, 10), (1, 15)], json!([])), "timerAt", sql));
    assert_eq!(timed("CEIL(rowtime / 100) * 100").unwrap().over.unwrap().timers_fired, 1);
    assert!(timed("rowtime / 2").unwrap_err().message.contains("step 2, where rowtime is 15"));
    assert!(timed("NULLIF(rowtime, 10)").unwrap_err().message.contains("gave null"));
    assert!(timed("rowtime > 1").unwrap_err().message.contains("whole number"));
    assert_eq!(run(with_rule(distinct(&[vec![1], vec![2]], 2, 1), "distinctExit", "NULL")).row_count, 2);
}

#[test]
fn a_rule_that_nothing_asks_gets_a_note() {
    let mut scenario = distinct(&[vec![1]], 2, 0);
    for question in questions() {
        let sql = resolved(scenario.clone()).unwrap().built_in_rule(question);
        scenario = with_rule(scenario, question.name, sql);
    }
    let report = run(scenario);
    assert_eq!(report.distinct.unwrap().mode, Mode::Blocking);
    assert_eq!(report.notes.iter().filter(|note| note.contains("was not asked")).count(), questions().count());
}

/// Homework tells an untouched rule by comparing it with the built-in one's text.
#[test]
fn each_built_in_rule_is_written_as_it_prints() {
    for options in [
        json!({}),
        json!({"joinCounting": "largest", "table.exec.unbounded-over.version": 1, "distinctExitRule": "none"}),
    ] {
        let scenario = resolved(json!({"sql": "SELECT DISTINCT 1 LIMIT 9", "options": options})).unwrap();
        for (name, sql) in questions().map(|question| (question.name, scenario.built_in_rule(question))) {
            assert_eq!(cutoff_sql::parse_rule(name, sql).unwrap().unwrap().to_string(), sql);
        }
    }
}

#[test]
fn a_design_beats_the_scenario_and_null_removes() {
    let mut scenario = with_rule(distinct(&[vec![1], vec![1], vec![2]], 2, 1), "distinctExit", "TRUE");
    scenario["designs"] = json!([
        {"name": "as given"},
        {"name": "built in", "rules": {"distinctExit": null}},
        {"name": "blocking", "options": {"STREAMINGDISTINCTFLUSHTHRESHOLD": null}},
    ]);
    let modes = run(scenario.clone()).designs.into_iter().map(|design| (design.status, design.distinct.unwrap().mode));
    let expected = [(Status::Short, Mode::Custom), (Status::Complete, Mode::Exact), (Status::Complete, Mode::Blocking)];
    assert_eq!(Vec::from_iter(modes), expected);
    scenario["designs"][1]["rules"]["distinctExit"] = json!("traked > 0");
    assert_eq!(try_run(scenario.clone()).unwrap_err().field, "designs[1].rules.distinctExit");
    scenario["designs"] = json!(vec![json!({"name": "one more"}); 9]);
    assert!(try_run(scenario).unwrap_err().message.contains("8 designs"));
}

fn challenged(name: &str, sql: &str) -> Report {
    let mut scenario = match name {
        "joinCancel" => joins(&[vec![1]], vec![1], vec![1]),
        "timerAt" => window(&[(1, 1)], json!([])),
        _ => distinct(&[vec![1, 2], vec![3]], 3, 1),
    };
    scenario["challenge"] = json!({"tries": 2_000});
    run(with_rule(scenario, name, sql))
}

#[test]
fn a_counterexample_goes_wrong_by_itself_and_has_no_row_to_spare() {
    for (name, sql, rows) in [
        ("distinctExit", "TRUE", 2),
        ("distinctExit", "rows_emitted >= target", 3),
        ("distinctExit", "rows_emitted >= 2 * target", 5),
        ("distinctExit", "rows_emitted >= 300 * target", 601),
        ("distinctExit", "tracked >= target OR flushes > 300", 302),
        ("distinctExit", "tracked >= 0.99 * target", 100),
        ("distinctExit", "target > 5000", 2),
        ("joinCancel", "joined > original", 3),
        ("joinCancel", "largest_join > 1000", 1_002),
        ("joinCancel", "largest_join > 10 * 10", 102),
        ("joinCancel", "largest_join / 20 > 20", 402),
        ("joinCancel", "SQRT(largest_scan) > 15 AND joined > 0", 227),
        ("timerAt", "rowtime + rowtime // 3600000", 1),
        ("timerAt", "rowtime + 1", 1),
        ("timerAt", "rowtime - rowtime % 1000 + 999", 1),
        ("timerAt", "CASE WHEN rowtime > 1000000000 THEN rowtime + 5 ELSE rowtime END", 1),
    ] {
        let counterexample = challenged(name, sql).challenge.unwrap().counterexample.expect(sql);
        let segments = counterexample.tables.values().flat_map(|table| table.segments.iter().flatten());
        assert_eq!(segments.map(Vec::len).sum::<usize>(), rows, "{sql}");
        let report = cutoff_core::run(&counterexample).unwrap();
        assert!(report.status != Status::Complete || report.over.unwrap().rows_held_back > 0, "{sql}");
    }
}

#[test]
fn a_guard_that_suits_only_so_many_joins_is_broken_by_a_query_with_more() {
    for ratio in [1, 2, 5, 11] {
        let mut scenario = joins(&[vec![1]], vec![1], vec![1]);
        scenario["sql"] = json!("SELECT k FROM f JOIN a USING (k)");
        scenario["challenge"] = json!({"tries": 2_000});
        let found = run(with_rule(scenario, "joinCancel", &format!("joined > {ratio} * original"))).challenge.unwrap();
        assert!(found.counterexample.unwrap().query.unwrap().joins.len() > ratio);
    }
}

#[test]
fn a_rule_that_survives_is_told_that_this_is_no_proof_and_what_it_costs() {
    for (name, sql, work) in [
        ("distinctExit", "FALSE", "scans 3 docs"),
        ("distinctFlush", "segments_consumed % 2 = 0", "scans 3 docs"),
        ("joinCancel", "max_fan_out > 1", "make 2 rows"),
        ("timerAt", "rowtime - 7", "fires 1 timer"),
    ] {
        let report = challenged(name, sql);
        assert_eq!(report.challenge.map(|found| (found.tried, found.counterexample)), Some((2_000, None)), "{sql}");
        assert!(
            report.notes.concat().contains("no proof") && report.notes.concat().contains(work),
            "{:?}",
            report.notes
        );
    }
    let sketched = challenged("distinctExit", "estimate >= target");
    assert!(sketched.challenge.unwrap().tried == 0 && sketched.notes[0].contains("risk experiment"));
}

#[test]
fn a_design_can_reorder_the_joins() {
    let table = |rows: u64| serde_json::json!({"generate": {"sequence": {"rows": rows, "perSegment": 100, "head": 0}}});
    let scenario = serde_json::json!({
        "version": 1,
        "tables": {"big": table(100), "mid": table(50), "small": table(5)},
        "sql": "SELECT COUNT(*) FROM big JOIN mid USING (v) JOIN small USING (v)",
        "designs": [{"name": "Reordered", "options": {"useJoinReorder": true}}],
    });
    let report = cutoff_core::run(&cutoff_core::Scenario::from_json(&scenario.to_string()).unwrap()).unwrap();
    assert!(!report.join.unwrap().reordered && report.designs[0].join.as_ref().unwrap().reordered);
}
