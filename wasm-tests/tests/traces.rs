//! One scenario gives one trace. This test runs natively and in Chromium against the same digests.

use cutoff_core::Scenario;
use cutoff_core::job::{self, Job, Task};
use cutoff_core::run::Viewing;
use cutoff_core::scenario::TableCache;
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

fn scenarios() -> Vec<(&'static str, Value)> {
    let sample = |json: &str| serde_json::from_str::<Value>(json).unwrap();
    let generated = sample(include_str!("../../www/scenarios/distinct/generator.json"));
    let mut estimated = generated.clone();
    estimated["servers"] = json!(3);
    estimated["tables"]["events"]["generate"]["values"] =
        json!({"rows": 90_000, "segments": 3_000, "cardinality": 70_000, "skew": 30, "overlap": 40, "nulls": 3});
    estimated["query"]["select"] = json!([{"column": "name"}, {"column": "bucket"}]);
    estimated["options"] = json!({
        "streamingDistinctFlushThreshold": 40, "streamingDistinctMaxTrackedCardinality": 64, "streamingDistinctEstimatedExitStdDev": 1,
        "maxExecutionThreads": 3, "maxStreamingPendingBlocks": 5,
    });
    let mut joined = sample(include_str!("../../www/scenarios/join/generator.json"));
    joined["servers"] = json!(3);
    let mut ordered = generated.clone();
    ordered["query"]["orderBy"] = json!([{"by": {"column": "name"}, "descending": true}]);
    ordered["query"]["limit"] = json!(50);
    vec![
        ("distinct, tiny", sample(include_str!("../../www/scenarios/distinct/tiny.json"))),
        ("distinct, exact", generated),
        ("distinct, estimated on three servers", estimated),
        ("distinct, ordered", ordered),
        ("join, skewed on three servers", joined),
        ("window, both versions", sample(include_str!("../../www/scenarios/over/generator.json"))),
    ]
}

/// FNV-1a of the outline, the trace, the counters and the first rows.
fn digest(scenario: &Value) -> u64 {
    let scenario = Scenario::from_json(&scenario.to_string()).unwrap();
    let mut job = Job::new(
        Task::Watch { rows: 500, viewing: Viewing { race: true, key: 1, planning_only: false, whole_plan: true } },
        &scenario,
        &mut TableCache::default(),
    )
    .unwrap();
    while !job.advance().unwrap() {}
    let bytes = job::encode(&job.reply().unwrap());
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[wasm_bindgen_test(unsupported = test)]
fn traces_have_the_digests_that_a_native_run_recorded() {
    let digests: String =
        scenarios().iter().map(|(name, scenario)| format!("{:016x} {name}\n", digest(scenario))).collect();
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traces.txt"), digests).unwrap();
    }
    assert_eq!(digests, include_str!("traces.txt"), "If the trace is meant to change, run natively with BLESS=1.");
}

#[wasm_bindgen_test(unsupported = test)]
fn every_run_of_a_scenario_gives_one_trace() {
    for (name, scenario) in scenarios() {
        let digests = [(); 4].map(|()| digest(&scenario));
        assert_eq!(digests, [digests[0]; 4], "{name}");
    }
}

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
