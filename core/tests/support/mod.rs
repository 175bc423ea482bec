//! Helpers shared by the integration tests. Not every test file uses all of them.
#![allow(dead_code)]

use cutoff_core::run::{Run, RunOptions};
use cutoff_core::scenario::TableCache;
use cutoff_core::{Error, Report, Scenario};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// Property tests are seeded, so a failure repeats and CI never flakes.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2013), failure_persistence: None, ..Config::default() }
}

pub fn scenario(mut json: Value) -> Scenario {
    json["version"] = json!(1);
    Scenario::from_json(&json.to_string()).unwrap()
}

pub fn try_run(mut json: Value) -> Result<Report, Error> {
    json["version"] = json!(1);
    cutoff_core::run(&Scenario::from_json(&json.to_string())?)
}

pub fn run(json: Value) -> Report {
    try_run(json).unwrap()
}

pub fn traced(json: Value) -> Run {
    let wanted = RunOptions { trace: true, rows: 0..u64::MAX, ..RunOptions::COUNTERS };
    Run::new(&scenario(json), &mut TableCache::default(), wanted).unwrap().complete().unwrap()
}

/// An inline table. `columns` is like `"k LONG, name STRING"`.
pub fn table(columns: &str, segments: impl serde::Serialize) -> Value {
    let column = |column: &str| column.split_once(' ').map(|(name, ty)| json!({"name": name, "type": ty}));
    json!({"columns": columns.split(", ").map(column).collect::<Vec<_>>(), "segments": segments})
}

/// `SELECT DISTINCT * FROM t LIMIT limit`.
pub fn distinct(table: Value, limit: Option<u64>, options: Value) -> Value {
    let query = json!({"distinct": true, "select": [{"column": "*"}], "from": {"table": "t"}, "limit": limit});
    json!({"tables": {"t": table}, "query": query, "options": options})
}

/// The result's rows, read back from JSON as any type.
pub fn rows<T: serde::de::DeserializeOwned>(report: &Report) -> Vec<T> {
    serde_json::from_value(json!(report.rows)).unwrap()
}

/// Compares text with a file in the repository. With `BLESS=1`, rewrites the file instead.
pub fn assert_file(path: &str, text: &str) {
    let path = format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == text,
        "{path} is out of date. Run with BLESS=1 and read the diff."
    );
}
