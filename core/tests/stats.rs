//! The store against the online set, and the resolver and the planner against brute force.

mod support;

use cutoff_core::Confidence;
use cutoff_core::decisions::statistics::{Mark, Snapshot, Step};
use cutoff_core::run::Kind;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::{rows, run, seeded, table, traced, try_run};

const DAY: i64 = 86_400_000;

fn events() -> impl Strategy<Value = Vec<Value>> {
    let mut all =
        Vec::from(["commit", "stop", "restart", "removeRouting", "addRouting", "purge", "poll"].map(Value::from));
    for side in ["OFFLINE", "REALTIME"] {
        all.extend([json!({"add": side}), json!({"refresh": side}), json!({"remove": side})]);
    }
    all.extend(
        ["none", "storeReads", "storeWrites", "storeCrcs", "pruner", "collector"].map(|fault| json!({"fault": fault})),
    );
    prop::collection::vec(prop::sample::select(all), 0..25)
}

/// Forty daily segments of 20 rows with 30 keys, in a three-table query.
fn scenario(config: Value, layout: Value, events: &[Value]) -> Value {
    let day = |day: i64| {
        (0..20).map(|row| json!([(day + 1) * DAY + row * 3_600_000, (day * 7 + row) % 30])).collect::<Vec<_>>()
    };
    let join = |name| json!({"with": {"table": name}, "using": ["k"]});
    json!({
        "tables": {"t": table("at TIMESTAMP, k LONG", (0..40).map(day).collect::<Vec<_>>()), "a": table("k LONG", [[[1], [2], [2]]]), "b": table("k LONG", [[[2]]])},
        "query": {"select": [{"column": "*"}], "from": {"table": "t"}, "joins": [join("a"), join("b")]},
        "options": {"useJoinReorder": true},
        "catalog": {"t": {"config": config, "layout": layout, "events": events}},
    })
}

fn hybrid(events: &[Value]) -> Value {
    let side = json!({"segmentsConfig": {"timeColumnName": "at"}});
    scenario(
        json!({"OFFLINE": side, "REALTIME": side}),
        json!({"offline": 6, "realtimeFrom": 3, "realtime": 5, "consuming": 2}),
        events,
    )
}

fn snapshots(scenario: Value) -> Vec<Snapshot> {
    let snapshot = |event: &cutoff_core::run::Event| match &event.kind {
        Kind::Statistics(Step::Changed(snapshot)) => Some((**snapshot).clone()),
        _ => None,
    };
    traced(scenario).trace_update().events.iter().filter_map(snapshot).collect()
}

/// The store's rows, as text.
fn stored(snapshot: &Snapshot) -> Vec<String> {
    let held = snapshot.listed.iter().filter(|listed| listed.mark != Some(Mark::Dropped));
    let mut rows: Vec<_> =
        held.map(|listed| format!("{:?}", (listed.side, &listed.segment, listed.row.crc, listed.row.docs))).collect();
    rows.sort();
    rows
}

fn is_about_a_segment(event: &Value) -> bool {
    event == "commit" || event.is_object() && event.get("fault").is_none()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_reconcile_leaves_the_store_equal_to_the_online_set(events in events()) {
        // A broker that first hears of the table after the changes has the online set, by another road.
        let changes: Vec<_> = events.iter().filter(|event| is_about_a_segment(event)).cloned().collect();
        let fresh = snapshots(hybrid(&[vec![json!("removeRouting")], changes, vec![json!("addRouting")]].concat())).pop().unwrap();
        let healed = snapshots(hybrid(&[events, vec![json!({"fault": "none"}), json!("addRouting"), json!("restart")]].concat())).pop().unwrap();
        prop_assert_eq!(fresh.marked, [fresh.online, 0, 0]);
        prop_assert_eq!(stored(&healed), stored(&fresh));
    }

    #[test]
    fn a_restart_rewrites_only_what_changed(events in events()) {
        let changes: Vec<_> = events.into_iter().filter(is_about_a_segment).collect();
        let all = snapshots(hybrid(&[vec![json!("stop")], changes, vec![json!("restart")]].concat()));
        let (before, after) = (stored(&all[0]), stored(all.last().unwrap()));
        let unchanged = after.iter().filter(|row| before.contains(row)).count();
        let [written, _, skipped] = all.last().unwrap().marked;
        prop_assert_eq!((written, skipped), ((after.len() - unchanged) as u64, unchanged as u64));
    }

    #[test]
    fn no_fault_changes_a_result_and_a_hybrid_is_never_exact(events in events()) {
        let changes: Vec<_> = events.iter().filter(|event| is_about_a_segment(event)).cloned().collect();
        let mut plain = hybrid(&changes);
        plain["options"] = json!({});
        let [faulty, plain] = [hybrid(&events), plain].map(run);
        let sorted = |report| {
            let mut rows: Vec<(i64, i64)> = rows::<Vec<i64>>(report).iter().map(|row| (row[0], row[1])).collect();
            rows.sort();
            rows
        };
        prop_assert_eq!(sorted(&faulty), sorted(&plain));
        prop_assert_ne!(faulty.statistics["t"].confidence, Confidence::Exact);
        prop_assert_eq!(faulty.join.unwrap().reordered, faulty.statistics["t"].usable);
    }

    #[test]
    fn a_range_estimate_counts_the_milliseconds_that_overlap(segments in prop::collection::vec((1..40i64, 0..20i64, 0..50u64), 1..6), from in 0..50i64, length in 0..30i64) {
        let metadata = |(index, (start, length, docs)): (usize, &(i64, i64, u64))| {
            (index.to_string(), json!({"segment.start.time": start.to_string(), "segment.end.time": (start + length).to_string(), "segment.total.docs": docs.to_string()}))
        };
        let offline: serde_json::Map<_, _> = segments.iter().enumerate().map(metadata).collect();
        let report = run(json!({"catalog": {"t": {"config": {"OFFLINE": {}}, "segments": {"OFFLINE": offline}, "range": [from, from + length]}}}));
        let share = |&(start, own, docs): &(i64, i64, u64)| {
            let inside = (start..=start + own).filter(|instant| (from..from + length).contains(instant)).count();
            (docs as f64 * inside as f64 / (own + 1) as f64).round() as u64
        };
        prop_assert_eq!(report.statistics["t"].range_rows, Some(segments.iter().map(share).sum()));
    }
}

#[test]
fn a_poll_earns_an_upsert_table_a_usable_count_until_a_commit() {
    let config = json!({"REALTIME": {"segmentsConfig": {"timeColumnName": "at"}, "upsertConfig": {}}});
    let events = [json!("poll"), json!({"add": "REALTIME"}), json!("restart"), json!("commit")];
    let all = snapshots(scenario(config, json!({"realtime": 2, "primaryKey": ["k"]}), &events));
    let seen: Vec<_> = all
        .iter()
        .map(|step| {
            (step.counts.answer.rows.known().unwrap(), step.counts.answer.confidence, step.counts.truth.unwrap().0)
        })
        .collect();
    let (low, estimated) = (Confidence::Low, Confidence::Estimated);
    assert_eq!(seen, [(40, low, 27), (27, estimated, 27), (27, estimated, 30), (27, estimated, 30), (60, low, 30)]);
    assert_eq!(all[1].scanned, 40);
}

#[test]
fn only_a_purge_drops_what_a_stopped_broker_left_behind() {
    let all = snapshots(hybrid(&["purge", "stop", "removeRouting", "restart", "purge"].map(Value::from)));
    assert_eq!(all.iter().map(|snapshot| snapshot.stored).collect::<Vec<_>>(), [13, 13, 13, 13, 13, 0]);
}

#[test]
fn a_failing_listener_does_not_stop_the_next() {
    let last = snapshots(hybrid(&[json!({"fault": "pruner"}), json!("removeRouting")])).pop().unwrap();
    assert_eq!((last.failed, last.routed, last.stored), (vec!["pruner".to_owned()], 13, 0));
}

#[test]
fn a_time_filter_narrows_the_estimate_in_the_columns_own_format() {
    let estimate = |format: &str, low: &str, high: &str| {
        let mut scenario = hybrid(&[]);
        let segment = |day: i64| json!({"segment.total.docs": "100", "segment.start.time": day, "segment.end.time": day, "segment.time.unit": "DAYS"});
        let segments = json!({"OFFLINE": {"a": segment(1), "b": segment(2), "c": segment(3), "d": segment(4)}});
        scenario["catalog"]["t"] = json!({"config": {"OFFLINE": {"segmentsConfig": {"timeColumnName": "k"}}}, "timeFormat": format, "segments": segments});
        scenario["query"]["where"] = json!({"between": [{"column": "t.k"}, {"number": low}, {"number": high}]});
        traced(scenario).outline().decisions.statistics.clone().unwrap().tables[0].filtered
    };
    assert_eq!(estimate("1:DAYS:EPOCH", "2", "3"), Some(200));
    assert_eq!(estimate("SIMPLE_DATE_FORMAT|yyyyMMdd", "19700102", "19700104"), Some(300));
    assert_eq!(estimate("SIMPLE_DATE_FORMAT|ddMMyyyy", "1", "2"), Some(100));
}

#[test]
fn a_catalog_that_cannot_be_read_is_refused_by_field() {
    let refusals = [
        (json!({"config": {}}), "catalog.t.config"),
        (json!({"config": {"OFFLINE": {}}, "range": [2, 1]}), "catalog.t.range"),
        (json!({"config": {"OFFLINE": {}}, "boundaryValue": "soon"}), "catalog.t.boundaryValue"),
        (json!({"config": {"OFFLINE": {}}, "segments": {"REALTIME": {"s": {}}}}), "catalog.t.segments.REALTIME"),
        (
            json!({"config": {"OFFLINE": {}}, "segments": {"OFFLINE": {"s": {"segment.total.docs": "many"}}}}),
            "catalog.t.segments.OFFLINE",
        ),
    ];
    for (entry, field) in refusals {
        assert_eq!(try_run(json!({"catalog": {"t": entry}})).unwrap_err().field, field);
    }
}

fn pasted(segments: Value) -> Result<cutoff_core::Report, String> {
    let sides = segments.as_object().unwrap().keys().map(|side| (side.clone(), json!({})));
    let entry = json!({"config": serde_json::Map::from_iter(sides), "segments": segments});
    try_run(json!({"catalog": {"t": entry}})).map_err(|error| error.message)
}

#[test]
fn metadata_that_leaves_rows_open_is_not_exact() {
    for (segments, noted) in [
        (json!({"REALTIME": {"a": {"totalDocs": 5}}}), "which segments are consuming"),
        (json!({"OFFLINE": {"t__0__7__20240101T0000Z": {"totalDocs": 5}}}), "may be the REALTIME side's"),
        (json!({"OFFLINE": {"a": {"totalDocs": 5}, "b": {"totalDocs": -1}}}), "no count of docs: b."),
    ] {
        let report = pasted(segments).unwrap();
        assert_eq!(report.statistics["t"].confidence, Confidence::Estimated, "{noted}");
        assert!(report.notes.join(" ").contains(noted), "{:?}", report.notes);
    }
    assert_eq!(
        pasted(json!({"OFFLINE": {"a": {"totalDocs": 5}}})).unwrap().statistics["t"].confidence,
        Confidence::Exact
    );
}

#[test]
fn metadata_with_no_counts_or_on_the_wrong_side_is_refused() {
    let (streamed, pushed) = (json!({"t__0__7__20240101T0000Z": {"totalDocs": 5}}), json!({"t_0": {"totalDocs": 5}}));
    for (segments, cause) in [
        (json!({"OFFLINE": {"a": {"totalDocs": -1}, "b": {"segment.total.docs": "-1"}}}), "no segment has a count"),
        (json!({"OFFLINE": {"a": {"totalDocs": 5, "segment.realtime.status": "DONE"}}}), "the REALTIME side's"),
        (json!({"OFFLINE": streamed, "REALTIME": pushed}), "the REALTIME side's"),
    ] {
        assert!(pasted(segments).unwrap_err().contains(cause), "{cause}");
    }
    assert!(pasted(json!({"OFFLINE": pushed, "REALTIME": streamed})).is_ok());
}

fn last_counts(section: &str, events: &[Value]) -> cutoff_core::decisions::statistics::Counts {
    let config = json!({"REALTIME": {"segmentsConfig": {"timeColumnName": "at"}, section: {}}});
    let layout = json!({"realtime": 5, "consuming": 1, "primaryKey": ["k"]});
    snapshots(scenario(config, layout, events)).pop().unwrap().counts
}

#[test]
fn a_poll_that_a_commit_has_outdated_is_not_mixed_with_docs() {
    assert_eq!(last_counts("upsertConfig", &[json!("poll")]).answer.rows.known(), Some(30));
    let counts = last_counts("upsertConfig", &[json!("poll"), json!("commit")]);
    assert_eq!((counts.answer.rows.known(), counts.naive), (Some(120), 120));
    assert_eq!(counts.answer.confidence, Confidence::Low);
}

#[test]
fn a_dedup_table_stores_no_duplicate_and_is_still_low() {
    let counts = last_counts("dedupConfig", &[json!("commit")]);
    assert_eq!((counts.answer.rows.known(), counts.truth), (Some(30), Some((30, None))));
    assert_eq!(counts.answer.confidence, Confidence::Low);
}
