//! DISTINCT against the standard library's sets.

mod support;

use std::collections::BTreeSet;

use cutoff_core::run::Kind;
use cutoff_core::{Mode, Status};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::*;

type Row = (Option<i64>, Option<String>);

fn segments() -> impl Strategy<Value = Vec<Vec<Row>>> {
    vec(vec((option::weighted(0.9, -3i64..9), option::weighted(0.9, "[ab]{0,2}")), 0..14), 0..14)
}

fn sequence(rows: u64, per_segment: u64) -> Value {
    json!({"generate": {"sequence": {"rows": rows, "perSegment": per_segment}}})
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn exact_mode_is_never_short_and_returns_only_real_unrepeated_rows(
        segments in segments(), threshold in 1u64..12, above in 1u64..40, offset in 0u64..4,
        workers in 1..5, slots in 1..7, servers in 1..6,
    ) {
        let options = json!({"streamingDistinctFlushThreshold": threshold, "maxExecutionThreads": workers, "maxStreamingPendingBlocks": slots});
        let mut scenario = distinct(table("n LONG, s STRING", &segments), Some(threshold + above), options);
        scenario["servers"] = json!(servers);
        scenario["query"]["offset"] = json!(offset);
        let report = run(scenario);
        let mut truth: BTreeSet<Row> = segments.concat().into_iter().collect();
        prop_assert_eq!(report.distinct.as_ref().unwrap().mode, Mode::Exact);
        prop_assert_eq!(report.status, Status::Complete);
        prop_assert_eq!(report.row_count, (truth.len() as u64).saturating_sub(offset).min(threshold + above));
        prop_assert_eq!(report.rows.len() as u64, report.row_count);
        prop_assert!(rows::<Row>(&report).iter().all(|row| truth.remove(row)));
    }

    #[test]
    fn the_status_is_short_exactly_when_rows_are_missing(segments in segments(), threshold in 1u64..6, above in 1u64..40, servers in 1..4) {
        let options = json!({"streamingDistinctFlushThreshold": threshold, "distinctExitRule": "rowCounter"});
        let mut scenario = distinct(table("n LONG, s STRING", &segments), Some(threshold + above), options);
        scenario["servers"] = json!(servers);
        let report = run(scenario);
        let answer = (segments.concat().into_iter().collect::<BTreeSet<_>>().len() as u64).min(threshold + above);
        prop_assert_eq!(report.status == Status::Short, report.row_count < answer);
    }

    #[test]
    fn an_ordered_distinct_returns_the_top_rows_with_nulls_last(
        segments in segments(), limit in option::of(0u64..20), offset in 0usize..5, servers in 1..4,
    ) {
        let mut scenario = distinct(table("n LONG, s STRING", &segments), limit, json!({"streamingDistinctFlushThreshold": 1}));
        scenario["servers"] = json!(servers);
        scenario["query"]["offset"] = json!(offset);
        scenario["query"]["orderBy"] = json!([{"by": {"column": "s"}, "descending": true}, {"by": {"position": 1}}]);
        let mut truth: Vec<Row> = segments.concat().into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        truth.sort_by_key(|(n, s)| (std::cmp::Reverse(s.clone()), n.is_none(), *n));
        let truth: Vec<Row> = truth.into_iter().skip(offset).take(limit.unwrap_or(u64::MAX) as usize).collect();
        prop_assert_eq!(rows::<Row>(&run(scenario)), truth);
    }

    #[test]
    fn one_worker_reads_half_the_slots_ahead_and_more_workers_no_less(slots in 1u64..30, workers in 2u64..6) {
        let scanned = |workers: u64| {
            let options = json!({"streamingDistinctFlushThreshold": 75, "maxStreamingPendingBlocks": slots, "maxExecutionThreads": workers});
            let counters = run(distinct(sequence(5_000, 50), Some(200), options)).distinct.unwrap();
            assert_eq!(counters.segments_consumed, 4);
            counters.num_docs_scanned / 50
        };
        prop_assert_eq!(scanned(1), 4 + slots.div_ceil(2));
        prop_assert!((scanned(1)..=4 + slots + workers).contains(&scanned(workers)));
    }
}

/// Each value comes twice, the second time in another spelling where the type has one.
#[test]
fn for_each_type_200_distinct_values_satisfy_limit_200_and_not_201() {
    type Spell = fn(i64, bool) -> Value;
    let types: [(&str, Spell); 10] = [
        ("v INT", |n, again| if again { json!([(n - 100).to_string()]) } else { json!([n - 100]) }),
        ("v LONG", |n, _| json!([(i64::MAX - n).to_string()])),
        ("v FLOAT", |n, again| if n == 0 && again { json!(["-0.0"]) } else { json!([n as f64 / 10.0]) }),
        ("v DOUBLE", |n, again| {
            if n == 0 && again { json!(["NaN"]) } else { json!([(n > 0).then_some(1.0 + n as f64 * f64::EPSILON)]) }
        }),
        ("v BIG_DECIMAL", |n, again| {
            json!([format!("123456789012345678901234567890123456789.{n:03}{}", if again { "00" } else { "" })])
        }),
        (
            "v TIMESTAMP",
            |n, again| if again { json!([format!("1970-01-01T01:00:00.{n:03}+01:00")]) } else { json!([n]) },
        ),
        ("v STRING", |n, _| json!(["é".repeat(n as usize)])),
        ("v BYTES", |n, again| json!([if again { format!("{n:02X}") } else { format!("{n:02x}") }])),
        ("a INT, b INT", |n, _| json!([(n / 20 > 0).then_some(n / 20 - 1), (n % 20 > 0).then_some(n % 20 - 1)])),
        // One BOOLEAN has too few values, so five make a tuple, each true, false or null.
        ("a BOOLEAN, b BOOLEAN, c BOOLEAN, d BOOLEAN, e BOOLEAN", |n, _| {
            json!([1, 3, 9, 27, 81].map(|place| [Some(true), Some(false), None][(n / place % 3) as usize]))
        }),
    ];
    for (columns, spell) in types {
        let pass =
            |again| (0..20).map(move |segment| (0..10).map(|n| spell(segment * 10 + n, again)).collect::<Vec<_>>());
        let segments: Vec<_> = pass(false).chain(pass(true)).collect();
        for (bound, limit, consumed) in [(1_000, 200, 20), (1_000, 201, 40), (128, 200, 20), (128, 201, 40)] {
            let options = json!({
                "streamingDistinctFlushThreshold": 10, "streamingDistinctMaxTrackedCardinality": bound, "streamingDistinctEstimatedExitStdDev": 2,
            });
            let report = run(distinct(table(columns, &segments), Some(limit), options));
            assert_eq!(
                (report.row_count, report.distinct.unwrap().segments_consumed),
                (200, consumed),
                "{columns} at LIMIT {limit}"
            );
        }
    }
}

#[test]
fn a_sketch_is_exact_until_it_first_discards_and_a_higher_std_dev_then_stops_later() {
    let consumed = |limit: u64, std_dev| {
        let options = json!({"streamingDistinctFlushThreshold": 10, "streamingDistinctMaxTrackedCardinality": 1_500, "streamingDistinctEstimatedExitStdDev": std_dev});
        run(distinct(sequence(40_000, 10), Some(limit), options)).distinct.unwrap().segments_consumed
    };
    assert_eq!([1, 2, 3].map(|std_dev| consumed(1_920, std_dev)), [192; 3]);
    let later = [1, 2, 3].map(|std_dev| consumed(20_000, std_dev));
    assert!(later[0] < later[1] && later[1] < later[2], "{later:?}");
}

#[test]
fn the_exact_tracker_saves_memory_on_text_and_none_on_one_long_column() {
    let peak = |column: &str, threshold: u64| {
        let generated = json!({"generate": {"values": {"rows": 100_000, "segments": 200, "cardinality": 1_000_000}}});
        let mut scenario = distinct(
            generated,
            Some(16_384),
            json!({"streamingDistinctFlushThreshold": threshold, "maxStreamingPendingBlocks": 1}),
        );
        scenario["query"]["select"] = json!([{"column": column}]);
        run(scenario).distinct.unwrap()
    };
    assert_eq!((peak("id", 0).peak_accumulator_bytes, peak("id", 500).peak_tracker_bytes), (256 << 10, 256 << 10));
    assert!(peak("id", 500).peak_bytes >= peak("id", 0).peak_bytes);
    // "user-0000001" is 12 bytes, after 16 for the buckets and 24 for the object.
    assert_eq!(peak("name", 0).peak_accumulator_bytes, 16_384 * 52);
    assert!(peak("name", 500).peak_bytes * 2 < peak("name", 0).peak_bytes);
}

#[test]
fn ten_thousand_segments_leave_a_bounded_trace_with_every_exit() {
    let mut scenario = distinct(sequence(100_000, 10), Some(1_500), json!({"streamingDistinctFlushThreshold": 10}));
    scenario["servers"] = json!(64);
    let mut run = traced(scenario);
    let events = run.trace_update().events;
    let exits = events.iter().filter(|event| matches!(&event.kind, Kind::Distinct(step) if step.leaf.end.is_some()));
    assert_eq!(exits.count(), 64);
    assert!(events.len() < 2_200 && events.last().unwrap().serial > 19_000, "{} events", events.len());
}
