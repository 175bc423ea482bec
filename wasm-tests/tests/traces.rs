//! One scenario gives one trace. This test runs natively and in Chromium against the same text.

use cutoff_core::Scenario;
use cutoff_core::run::Viewing;
use cutoff_core::scenario::TableCache;
use cutoff_lab::job::{Job, Reply, Task, Watched};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

fn scenarios() -> Vec<(&'static str, Value)> {
    let sample = |json: &str| json!(Scenario::from_json(json).unwrap().parsed().unwrap());
    let generated = sample(include_str!("../../www/topics/distinct/samples/generator.json"));
    let mut estimated = generated.clone();
    estimated["servers"] = json!(3);
    estimated["tables"]["events"]["generate"]["values"] =
        json!({"rows": 90_000, "segments": 3_000, "cardinality": 70_000, "skew": 30, "overlap": 40, "nulls": 3});
    estimated["query"]["select"] = json!([{"column": "name"}, {"column": "bucket"}]);
    estimated["options"] = json!({
        "streamingDistinctFlushThreshold": 40, "streamingDistinctMaxTrackedCardinality": 64, "streamingDistinctEstimatedExitStdDev": 1,
        "maxExecutionThreads": 3, "maxStreamingPendingBlocks": 5,
    });
    let mut joined = sample(include_str!("../../www/topics/join/samples/generator.json"));
    joined["servers"] = json!(3);
    let mut ordered = generated.clone();
    ordered["query"]["orderBy"] = json!([{"by": {"column": "name"}, "descending": true}]);
    ordered["query"]["limit"] = json!(50);
    vec![
        ("distinct, tiny", sample(include_str!("../../www/topics/distinct/samples/tiny.json"))),
        ("distinct, exact", generated),
        ("distinct, estimated on three servers", estimated),
        ("distinct, ordered", ordered),
        ("join, skewed on three servers", joined),
        ("window, both versions", sample(include_str!("../../www/topics/windows/samples/generator.json"))),
    ]
}

fn watched(scenario: &Value) -> Box<Watched> {
    let scenario = Scenario::from_json(&scenario.to_string()).unwrap();
    let mut job = Job::new(
        Task::Watch { rows: 500, viewing: Viewing { race: true, key: 1, planning_only: false, whole_plan: true } },
        &scenario,
        &mut TableCache::default(),
    )
    .unwrap();
    while !job.advance().unwrap() {}
    let Some(Reply::Watched(watched)) = job.reply() else { panic!("not a watched run") };
    watched
}

/// A dozen events, each of which carries the totals of all before it, and then the report.
fn text_of(Watched { news, report, .. }: &Watched) -> String {
    let mut report: Value = serde_json::from_str(report.as_ref().unwrap()).unwrap();
    let rows = report["rows"].as_array_mut().unwrap();
    rows.drain(..rows.len().saturating_sub(5));
    let events = news.events.iter().step_by(news.events.len().div_ceil(12)).map(|event| {
        let (node, returned) = (event.node, &event.counters.returned);
        format!(
            "  event {} of node {node} at {}: {:?}, returned {returned:?}\n",
            event.serial, event.position, event.weight
        )
    });
    let fields = report.as_object().unwrap().iter().map(|(field, value)| format!("  {field}: {value}\n"));
    events.chain(fields).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn traces_are_those_that_a_native_run_recorded() {
    let text: String =
        scenarios().iter().map(|(name, scenario)| format!("{name}\n{}", text_of(&watched(scenario)))).collect();
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traces.txt"), text).unwrap();
    }
    assert_eq!(text, include_str!("traces.txt"), "If the trace is meant to change, run natively with BLESS=1.");
}

#[wasm_bindgen_test(unsupported = test)]
fn every_run_of_a_scenario_gives_one_trace() {
    for (name, scenario) in scenarios() {
        let runs = [(); 4].map(|()| watched(&scenario));
        assert!(runs.iter().all(|run| *run == runs[0]), "{name}");
    }
}

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
