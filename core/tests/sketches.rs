//! A table of sketches against the same table with its rows.

use std::collections::BTreeSet;

use cutoff_core::scenario::TableCache;
use cutoff_core::table::{ColumnBuilder, Table, Type};
use cutoff_core::{DistinctReport, Report, Scenario};
use datasketches::theta::ThetaSketchBuilder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Pinot's reply for some segments.
fn reply(segments: &[Vec<i64>]) -> Table {
    let mut columns = ["name", "docs", "sketch"].map(|name| ColumnBuilder::new(name, Type::String, segments.len()));
    for (number, values) in segments.iter().enumerate() {
        let mut sketch = ThetaSketchBuilder::default().lg_k(10).build().unwrap();
        values.iter().for_each(|value| sketch.update(value));
        let cells = [format!("s{number}"), values.len().to_string(), hex::encode(sketch.compact(true).serialize())];
        columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push_text(&cell).unwrap());
    }
    Table::new(columns.map(ColumnBuilder::finish).into(), vec![segments.len() as u32]).unwrap()
}

fn run(segments: &[Vec<i64>], table: Value, limit: u64, threshold: u64, servers: u64) -> (u64, DistinctReport) {
    let scenario = json!({
        "version": 1, "tables": {"t": table}, "servers": servers, "sql": format!("SELECT DISTINCT v FROM t LIMIT {limit}"),
        "options": {
            "streamingDistinctFlushThreshold": threshold, "streamingDistinctMaxTrackedCardinality": 1_000_000,
            "maxExecutionThreads": 1, "maxStreamingPendingBlocks": 1,
        },
    });
    let scenario = Scenario::from_json(&scenario.to_string()).unwrap().parsed().unwrap();
    let mut cache = TableCache::default();
    cache.supply("reply", reply(segments));
    let report = Report::of(&scenario, &mut cache, None).unwrap();
    (report.row_count, report.distinct.unwrap())
}

fn sketched() -> Value {
    json!({"sketches": {"sample": "reply"}})
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(33), failure_persistence: None, ..ProptestConfig::default() })]

    /// Sketches this small hold every value, so nothing is estimated.
    #[test]
    fn small_sketches_stop_where_the_rows_do(
        segments in prop::collection::vec(prop::collection::vec(0..120i64, 0..25), 1..40),
        limit in 1..130u64, threshold in 0..40u64, servers in 1..5u64,
    ) {
        let rows = Vec::from_iter(segments.iter().map(|values| Vec::from_iter(values.iter().map(|value| [value]))));
        let inline = json!({"columns": [{"name": "v", "type": "LONG"}], "segments": rows});
        let (real_rows, real) = run(&segments, inline, limit, threshold, servers);
        let (own_rows, own) = run(&segments, sketched(), limit, threshold, servers);
        prop_assert_eq!((own_rows, own.segments_consumed), (real_rows, real.segments_consumed));
    }
}

#[test]
fn the_range_holds_the_segment_at_which_late_values_reach_the_limit() {
    // Every segment has the same 3,000 values, and from the 300th on each adds 200 of its own.
    let segment =
        |number: i64| (0..3_000).chain((0..200).filter(move |_| number >= 300).map(move |own| 1_000 * number + own));
    let segments = Vec::from_iter((0..500).map(|number| Vec::from_iter(segment(number))));
    let mut seen = BTreeSet::<i64>::new();
    let has_enough = |values: &Vec<i64>| {
        seen.extend(values);
        seen.len() >= 20_000
    };
    let truth = segments.iter().position(has_enough).unwrap() as u64 + 1;
    let [least, most] = run(&segments, sketched(), 20_000, 100, 1).1.segments_range.unwrap();
    assert!((least..=most).contains(&truth) && most - least < 20, "{truth} against {least} to {most}");
}
