//! Readers for what users type. They are large, so the page fetches them only when it needs them.

pub mod sql;

use cutoff_core::scenario::json;
use wasm_bindgen::prelude::*;

/// Parses `SET`s and one `SELECT` into the JSON that the engine's `supplySql` takes.
///
/// Refused SQL is thrown as a plain object: `{kind, message, field, position}`.
#[wasm_bindgen(js_name = parseSql)]
pub fn parse_sql(text: &str) -> Result<String, JsValue> {
    match sql::parse(text) {
        Ok(statements) => Ok(json::print(&statements)),
        Err(error) => Err(serde_wasm_bindgen::to_value(&error)?),
    }
}
