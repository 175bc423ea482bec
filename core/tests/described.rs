//! What is modelled or calculated from counts, against real runs on rows that have those counts.

mod support;

use std::collections::BTreeSet;

use cutoff_core::{Report, StreamLoad};
use serde_json::{Value, json};
use support::{run, table, try_run};

const SEGMENTS: u64 = 24;

/// Evenly spread numbers below `most`, the same each time.
fn draws(mut state: u64, most: u64) -> impl Iterator<Item = u64> {
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % most
    })
}

/// Each segment has exactly `per_segment` values, twice over.
fn real_table(cardinality: u64, per_segment: u64) -> Value {
    let mut drawn = draws(2013, cardinality);
    let segments = (0..SEGMENTS).map(|_| {
        let mut seen = BTreeSet::new();
        let values = drawn.by_ref().filter(|value| seen.insert(*value)).take(per_segment as usize);
        Vec::from_iter(values.map(|value| [value])).repeat(2)
    });
    table("v LONG", Vec::from_iter(segments))
}

fn distinct(table: &Value, limit: u64, servers: u64, options: &Value) -> Report {
    let mut scenario = support::distinct(table.clone(), Some(limit), options.clone());
    scenario["query"]["select"] = json!([{"column": "v"}]);
    scenario["servers"] = json!(servers);
    run(scenario)
}

fn assert_near(what: &str, modelled: f64, real: f64, share: f64) {
    assert!((modelled - real).abs() <= real * share, "{what}: {modelled} against a real {real}");
}

#[test]
fn a_described_table_stops_within_a_segment_of_a_real_one_and_counts_within_two_percent() {
    let threshold = "streamingDistinctFlushThreshold";
    let designs = [
        json!({}),
        json!({threshold: 3_000}),
        json!({threshold: 3_000, "maxExecutionThreads": 4, "maxStreamingPendingBlocks": 2}),
        json!({threshold: 1_000, "distinctExitRule": "rowCounter"}),
        json!({threshold: 3_000, "streamingDistinctMaxTrackedCardinality": 0}),
        json!({threshold: 3_000, "streamingDistinctMaxTrackedCardinality": 4_096, "streamingDistinctEstimatedExitStdDev": 2}),
    ];
    let mut same_stops = 0;
    for (cardinality, per_segment, limit, servers) in
        [(20_000, 2_000, 12_000, 1), (40_000, 1_700, 9_000, 2), (6_000, 2_500, 10_000, 3)]
    {
        let real_table = real_table(cardinality, per_segment);
        let counts = json!({"rows": SEGMENTS * per_segment * 2, "segments": SEGMENTS, "cardinality": cardinality, "perSegment": per_segment});
        for options in &designs {
            let what = format!("{counts} with {options}");
            let [real, model] =
                [&real_table, &json!({"described": counts})].map(|t| distinct(t, limit, servers, options));
            assert_eq!((real.modelled, model.modelled, model.status), (false, true, real.status), "{what}");
            let [real_leaf, model_leaf] = [real.distinct.unwrap(), model.distinct.unwrap()];
            assert!(model_leaf.segments_consumed.abs_diff(real_leaf.segments_consumed) <= servers, "{what}");
            if model_leaf.segments_consumed == real_leaf.segments_consumed {
                same_stops += 1;
                for (modelled, real) in [
                    (model.row_count, real.row_count),
                    (model_leaf.rows_emitted, real_leaf.rows_emitted),
                    (model_leaf.num_docs_scanned, real_leaf.num_docs_scanned),
                ] {
                    assert_near(&what, modelled as f64, real as f64, 0.02);
                }
            }
        }
    }
    assert!(same_stops >= 15, "only {same_stops} of 18 were compared by their counts");
}

#[test]
fn the_ends_of_the_range_are_real_runs_on_segments_that_share_the_least_and_the_most() {
    // 24 segments of 100 values, with 560 in all.
    let disjoint = |segment: u64| Vec::from_iter((0..100).map(|place| [(segment * 100 + place) % 560]));
    let sharing =
        |segment: u64| Vec::from_iter((0..80).chain(80 + segment * 20..100 + segment * 20).map(|value| [value]));
    let real_tables = [disjoint, sharing].map(|values| table("v LONG", Vec::from_iter((0..SEGMENTS).map(values))));
    let described = json!({"described": {"rows": 2_400, "segments": SEGMENTS, "cardinality": 560, "perSegment": 100}});
    for threshold in [0, 50, 150] {
        let options = json!({"streamingDistinctFlushThreshold": threshold});
        for limit in [60, 100, 101, 330, 560, 561] {
            let real = real_tables.each_ref().map(|t| distinct(t, limit, 1, &options).distinct.unwrap());
            assert_eq!(real[0].segments_range, None);
            let range = distinct(&described, limit, 1, &options).distinct.unwrap().segments_range;
            assert_eq!(range, Some(real.map(|real| real.segments_consumed)), "LIMIT {limit} with {options}");
        }
    }
}

#[test]
fn estimated_counts_are_rounded_or_moved_by_up_to_five_percent() {
    let counted = |cardinality: f64, per_segment: f64| {
        let counts = json!({"rows": 10_005, "segments": 10, "cardinality": cardinality, "perSegment": per_segment});
        let mut scenario = support::distinct(json!({"described": counts}), None, json!({}));
        scenario["query"]["select"] = json!([{"column": "v"}]);
        try_run(scenario).map(|report| report.notes.join(" ")).map_err(|error| error.message)
    };
    assert!(!counted(10_005.0, 1_000.5).unwrap().contains("estimate of"));
    assert!(counted(1_050.0, 99.6).unwrap().contains("1,050 is taken to be an estimate of 1,000"));
    assert!(counted(95.0, 100.4).unwrap().contains("95 is taken to be an estimate of 100"));
    assert!(counted(1_051.0, 100.0).unwrap_err().contains("at most 1,000"));
    assert!(counted(94.0, 100.0).unwrap_err().contains("perSegment"));
}

#[test]
fn dictionaries_take_the_same_segments_and_no_docs() {
    let [scanned, read] = [false, true].map(|from_dictionary| {
        let counts = json!({"rows": 9_000, "segments": 9, "cardinality": 500, "perSegment": 100, "fromDictionary": from_dictionary});
        distinct(&json!({"described": counts}), 300, 1, &json!({})).distinct.unwrap()
    });
    assert_eq!((read.num_docs_scanned, scanned.num_docs_scanned), (0, 9_000));
    assert_eq!((read.segments_range, read.peak_bytes), (scanned.segments_range, scanned.peak_bytes));
}

/// The timers fired, the state operations, and the most rows and timers held, on a real stream of that length.
fn real_load(keys: u64, rows_per_second: u64, delay: u64, interval: u64, version: u8, seconds: u64) -> [f64; 4] {
    let rows = rows_per_second * seconds;
    let stream = json!({"rows": rows, "keys": keys, "rowsPerMinute": rows_per_second * 60, "disorder": 0});
    let window = json!({"partitionBy": ["b"], "orderBy": "rowtime", "frame": "ROWS"});
    let over = run(json!({
        "tables": {"t": {"generate": {"stream": stream}}},
        "query": {"select": [{"function": "MIN", "column": "c"}], "from": {"table": "t"}, "window": window},
        "watermarks": {"delay": delay, "everyMs": interval},
        "options": {"table.exec.unbounded-over.version": version},
    }))
    .over
    .unwrap();
    [over.timers_fired, over.state_reads + over.state_writes, over.peak_rows_buffered, over.peak_timers_stored]
        .map(|count| count as f64)
}

#[test]
fn a_described_stream_is_within_five_percent_of_a_real_one_that_has_settled() {
    for (keys, rows_per_second, delay, interval) in
        [(1_000_000, 200, 10_000, 200), (500, 400, 5_000, 500), (20, 3_000, 1_000, 100), (100_000, 2, 200_000, 200)]
    {
        let counts = json!({"keys": keys, "rowsPerSecond": rows_per_second, "delayMs": delay, "intervalMs": interval, "parallelism": 1});
        let calculated = run(json!({"describedStream": counts})).described_stream.unwrap();
        for (version, load) in [(1, calculated.version1), (2, calculated.version2)] {
            let StreamLoad { timers_per_second, state_operations_per_second, rows_held, timers_stored, .. } = load;
            // Two lengths start and end alike, so their difference is what the settled stream costs.
            let seconds = 4 * delay / 1_000;
            let [short, long] =
                [1, 2].map(|times| real_load(keys, rows_per_second, delay, interval, version, times * seconds));
            let each_second = |count: usize| (long[count] - short[count]) / seconds as f64;
            let what = |measure: &str| format!("{measure} of version {version} on {counts}");
            assert_near(&what("timers"), timers_per_second, each_second(0), 0.05);
            assert_near(&what("state operations"), state_operations_per_second, each_second(1), 0.05);
            assert_near(&what("rows held"), rows_held, long[2], 0.05);
            assert_near(&what("timers stored"), timers_stored, long[3], 0.05);
        }
    }
}
