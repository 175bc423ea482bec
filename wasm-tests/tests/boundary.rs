//! The engine and the importer, through what they export to JavaScript.
#![cfg(target_arch = "wasm32")]

use cutoff_core::run::Viewing;
use cutoff_engine::Engine;
use cutoff_lab::job::{self, Reply, Task};
use js_sys::Reflect;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn text(object: &JsValue, key: &str) -> String {
    Reflect::get(object, &key.into()).unwrap().as_string().unwrap()
}

fn opened(sql: &str) -> Result<Engine, JsValue> {
    let table = json!({"generate": {"sequence": {"rows": 500_000, "perSegment": 1_000}}});
    let mut engine = Engine::new();
    let needs = engine.open(7, &json!({"version": 1, "tables": {"t": table}, "sql": sql}).to_string())?;
    let texts = Reflect::get(&needs.js_value(), &"texts".into())?;
    engine.supply_sql(
        7,
        vec![cutoff_sql::parse_text(&cutoff_core::json::parse(&text(&texts, "0"), "sql").unwrap()).unwrap()],
    )?;
    Ok(engine)
}

#[wasm_bindgen_test]
fn sql_goes_through_the_importer_to_a_report() {
    let report = opened("SELECT DISTINCT v FROM t ORDER BY v DESC LIMIT 2").unwrap().report(7, vec![]).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["rows"], json!([[499_999], [499_998]]));
}

#[wasm_bindgen_test]
fn a_refusal_is_a_plain_object_with_its_field() {
    let thrown = opened("SET maxExecutionThreads = 0; SELECT v FROM t").err().unwrap();
    assert_eq!([text(&thrown, "kind"), text(&thrown, "field")], ["setting", "sql"]);
}

#[wasm_bindgen_test]
fn a_long_run_comes_in_slices_and_streams_its_events() {
    let mut engine = opened("SET streamingDistinctFlushThreshold = 100; SELECT DISTINCT v FROM t").unwrap();
    engine.start(7, &job::encode(&Task::Watch { rows: 1, viewing: Viewing::PLAIN })).unwrap();
    assert!(!engine.advance(7).unwrap());
    let Reply::Watched(run) = job::decode(&engine.reply(7).unwrap()).unwrap() else { panic!("not a trace") };
    assert!(!run.news.events.is_empty() && run.finished.is_none() && run.progress < 0.5);
    engine.close(7);
    assert!(engine.advance(7).is_err());
}
