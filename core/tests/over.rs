//! Both versions of the window against each other, and against a reference that sorts and scans.

mod support;

use cutoff_core::decisions::windows::Summary;
use cutoff_core::{OverReport, Report};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::{rows, run, seeded, table, traced, try_run};

/// A key, a rowtime and a value.
type Row = (Option<i64>, i64, Option<i64>);

fn window(table: Value, functions: &[&str], frame: &str, watermarks: Value, version: u8) -> Value {
    let calls = functions.iter().map(|function| json!({"function": function, "column": "c"}));
    let select: Vec<Value> = [json!({"column": "b"}), json!({"column": "rowtime"})].into_iter().chain(calls).collect();
    let window = json!({"partitionBy": ["b"], "orderBy": "rowtime", "frame": frame});
    json!({
        "tables": {"t": table}, "query": {"select": select, "from": {"table": "t"}, "window": window},
        "watermarks": watermarks, "options": {"table.exec.unbounded-over.version": version},
    })
}

fn of_type(ty: &str, values: Value, functions: &[&str]) -> Value {
    let rows: Vec<Value> =
        values.as_array().unwrap().iter().zip(0..).map(|(value, time)| json!([1, time, value])).collect();
    window(table(&format!("b LONG, rowtime LONG, c {ty}"), [rows]), functions, "ROWS", json!([]), 2)
}

fn over(report: Report) -> OverReport {
    report.over.unwrap()
}

fn reference(stream: &[Row], is_range: bool, delay: i64, every: usize) -> Vec<Vec<Option<i64>>> {
    let is_kept =
        |&index: &usize| stream[..index / every * every].iter().all(|earlier| earlier.1 - delay < stream[index].1);
    let mut kept: Vec<Row> = (0..stream.len()).filter(is_kept).map(|index| stream[index]).collect();
    kept.sort_by_key(|row| (row.0, row.1));
    let output = |(index, &(key, time, _)): (usize, &Row)| {
        let frame = kept
            .iter()
            .enumerate()
            .filter(|&(other, row)| row.0 == key && if is_range { row.1 <= time } else { other <= index });
        let values: Vec<i64> = frame.filter_map(|(_, row)| row.2).collect();
        let (sum, count) = (values.iter().copied().reduce(|sum, value| sum + value), values.len() as i64);
        vec![
            key,
            Some(time),
            values.iter().copied().min(),
            values.iter().copied().max(),
            sum,
            Some(count),
            sum.map(|sum| sum / count),
        ]
    };
    kept.iter().enumerate().map(output).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_versions_agree_with_sorting_and_scanning(
        segments in vec(vec((prop::option::of(0..4i64), -15..30i64, prop::option::of(-9..9i64)), 0..12), 1..4),
        is_range: bool, delay in 0..40i64, every in 1..6usize, servers in 1..4,
    ) {
        let stream = segments.concat();
        let expected = reference(&stream, is_range, delay, every);
        for version in [1, 2] {
            let frame = if is_range { "RANGE" } else { "ROWS" };
            let table = table("b LONG, rowtime LONG, c LONG", &segments);
            let mut scenario = window(table, &["MIN", "MAX", "SUM", "COUNT", "AVG"], frame, json!({"delay": delay, "everyRows": every}), version);
            scenario["servers"] = json!(servers);
            let report = run(scenario.clone());
            let mut found: Vec<Vec<Option<i64>>> = rows(&report);
            found.sort_by_key(|row| row[0]);
            prop_assert_eq!(&found, &expected);

            let over = over(report);
            prop_assert_eq!(over.late_dropped as usize, stream.len() - expected.len());
            if let Some(needed) = over.delay_to_keep_all {
                let kept = |delay: u64| reference(&stream, is_range, delay as i64, every).len() == stream.len();
                prop_assert!(kept(needed) && !kept(needed - 1));
            }
        }
    }
}

/// Flink's watermark assigner and the late rows that it makes, a row at a time. Only rows with key 0 pass WHERE.
fn late_on_the_clock(stream: &[(i64, i64)], delay: i64, interval: i64) -> usize {
    let (mut highest, mut emitted, mut watermark, mut late) = (i64::MIN, 0, i64::MIN, 0);
    let mut tick = stream.first().map_or(0, |row| row.1 + interval);
    for &(key, time) in stream {
        while tick <= time {
            (emitted, watermark, tick) = (highest - delay, highest - delay, tick + interval);
        }
        late += usize::from(key == 0 && time <= watermark);
        highest = highest.max(time);
        if highest - delay - emitted > interval {
            (emitted, watermark) = (highest - delay, highest - delay);
        }
    }
    late
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn watermarks_on_the_clock_are_taken_before_where_and_joins(
        segments in vec(vec((0..2i64, 0..80i64), 0..12), 1..4), delay in 0..40i64, interval in 1..30i64, is_joined: bool,
    ) {
        let stream = segments.concat();
        let watermarks = json!({"delay": delay, "everyMs": interval});
        let mut scenario = window(table("b LONG, rowtime LONG", &segments), &[], "ROWS", watermarks, 2);
        if is_joined {
            scenario["tables"]["twice"] = table("b LONG", [[[0], [0]]]);
            scenario["query"]["joins"] = json!([{"with": {"table": "twice"}, "using": ["b"]}]);
        } else {
            scenario["query"]["where"] = json!({"compare": [{"column": "b"}, "=", {"number": "0"}]});
        }
        let over = over(run(scenario));
        prop_assert_eq!(over.late_dropped as usize, late_on_the_clock(&stream, delay, interval) * if is_joined { 2 } else { 1 });

        let behind = |index: usize| stream[..index].iter().map(|earlier| earlier.1 - stream[index].1 + 1).max();
        let safe = (0..stream.len()).filter(|&index| stream[index].0 == 0).filter_map(behind).max();
        prop_assert_eq!(over.delay_to_keep_all, safe.filter(|&safe| safe > delay).map(|safe| safe as u64));
    }
}

#[test]
fn decimals_are_exact_and_floats_divide() {
    let last = |scenario| rows::<Vec<Value>>(&run(scenario)).pop().unwrap()[2..].to_vec();
    let functions = ["MIN", "MAX", "SUM", "AVG"];
    assert_eq!(
        last(of_type("BIG_DECIMAL", json!(["-0.1", "-10", null, "9.9"]), &functions)),
        ["-10", "9.9", "-0.2", "-0.066667"]
    );
    assert_eq!(last(of_type("DOUBLE", json!([1.5, -4, null]), &functions)), [-4.0, 1.5, -2.5, -1.25]);
    assert_eq!(last(of_type("STRING", json!(["b", "a", "c"]), &["MIN", "MAX"])), ["a", "c"]);
}

#[test]
fn a_sum_that_wraps_is_reported() {
    let report = run(of_type("INT", json!([i32::MAX, 1]), &["SUM", "AVG"]));
    assert_eq!(rows::<[i64; 4]>(&report)[1], [1, 1, i32::MIN.into(), 1 << 30]);
    assert!(report.notes[0].starts_with("SUM(c) has a sum that wrapped"), "{:?}", report.notes);
    assert_eq!(over(report).wrapped_sums, ["SUM(c)"]);
}

#[test]
fn an_average_that_lost_digits_has_a_note() {
    let notes = |ty, values| run(of_type(ty, values, &["AVG"])).notes.concat();
    assert!(notes("LONG", json!([1, 2])).contains("truncated"));
    assert!(notes("BIG_DECIMAL", json!([1, 0, 0])).contains("rounded to 6 decimals"));
    assert_eq!(notes("LONG", json!([1, 3])) + &notes("BIG_DECIMAL", json!([1, 0])), "");
}

#[test]
fn bad_windows_are_refused_with_their_cause() {
    let null_time =
        window(table("b LONG, rowtime LONG, c LONG", json!([[[1, 1, 1]], [[1, null, 1]]])), &[], "ROWS", json!([]), 2);
    let text_time = window(table("b LONG, rowtime STRING", json!([])), &[], "ROWS", json!([]), 2);
    let with_watermarks = |watermarks| window(table("b LONG, rowtime LONG", json!([])), &[], "ROWS", watermarks, 2);
    for (scenario, cause) in [
        (null_time, "Row 2 of the window's input has no rowtime"),
        (text_time, "in the order of one time or integer"),
        (of_type("STRING", json!([]), &["SUM"]), "SUM(c) needs numbers"),
        (with_watermarks(json!({"delay": 1, "everyRows": 0})), "watermarks.everyRows must be"),
        (with_watermarks(json!({"delay": 1, "everyRows": 1, "everyMs": 1})), "not both"),
        (with_watermarks(json!([{"afterRows": 1}])), "missing field `watermark`"),
    ] {
        let message = try_run(scenario).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn extreme_rowtimes_and_intervals_do_not_overflow() {
    let stream = [i64::MIN + 1, i64::MAX, 0].map(|time| json!([1, time.to_string(), 1]));
    for (delay, every, version) in [(0, 1, 1), (i64::MAX, i64::MAX, 2), (1, 7, 1)] {
        let watermarks = json!({"delay": delay.to_string(), "everyMs": every.to_string()});
        let report =
            run(window(table("b LONG, rowtime LONG, c LONG", [&stream]), &["SUM"], "RANGE", watermarks, version));
        assert_eq!(report.row_count + over(report).late_dropped, 3);
    }
}

fn generated(rows: u64, keys: u64, version: u8) -> Summary {
    let table = json!({"generate": {"stream": {"rows": rows, "keys": keys, "rowsPerMinute": 60_000, "disorder": 500}}});
    let mut scenario = window(table, &["MIN", "MAX"], "ROWS", json!({"delay": 1_000}), version);
    scenario["query"]["orderBy"] = json!([{"by": {"position": 1}}]);
    scenario["query"]["limit"] = json!(1);
    traced(scenario).summary().decisions.windows.clone().unwrap()
}

#[test]
fn version_two_works_as_much_for_a_row_at_any_number_of_keys() {
    for keys in [1_000, 10_000, 100_000, 1_000_000] {
        let counters = generated(keys.max(20_000), keys, 2).counters;
        let work = counters.operations() + counters.timers_fired + counters.comparisons + counters.entries_walked;
        assert!((6.9..=7.0).contains(&(work as f64 / counters.emitted as f64)), "{keys}: {counters:?}");
    }
}

#[test]
fn memory_follows_keys_and_buffered_rows_and_not_the_stream() {
    for version in [1, 2] {
        let [short, long, wide] = [(10_000, 100), (200_000, 100), (200_000, 100_000)]
            .map(|(rows, keys)| generated(rows, keys, version).bytes);
        assert!(long <= 2 * short && wide > 10 * long, "{short} {long} {wide}");
    }
}

#[test]
fn distinct_above_a_window_stops_it_early() {
    let table = json!({"generate": {"stream": {"rows": 100_000, "keys": 50_000, "rowsPerMinute": 60_000}}});
    let mut scenario = window(table, &["COUNT"], "ROWS", json!({"delay": 10}), 2);
    scenario["query"]["distinct"] = json!(true);
    scenario["query"]["limit"] = json!(100);
    let report = run(scenario);
    assert_eq!(report.row_count, 100);
    assert!(over(report).timers_fired < 3_000);
}
