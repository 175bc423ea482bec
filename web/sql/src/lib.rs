//! What JavaScript calls of the parser. Refused input is thrown as a plain object, whose TypeScript type is `Refusal`.

use cutoff_base::json;
use wasm_bindgen::prelude::*;

/// Parses one of a scenario's texts into the JSON that takes its place.
#[wasm_bindgen(js_name = parseSql)]
pub fn parse_sql(text: &str) -> Result<String, JsValue> {
    let thrown = |error| serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from);
    json::parse(text, "sql").and_then(|text| cutoff_sql::parse_text(&text)).map_err(thrown)
}
