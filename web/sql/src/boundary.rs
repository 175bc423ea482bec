//! What JavaScript calls. Refused input is thrown as a plain object, whose TypeScript type is `Refusal`.

use cutoff_core::scenario::Text;
use cutoff_core::{Error, ErrorKind, json};
use wasm_bindgen::prelude::*;

/// Parses one of a scenario's texts into the JSON that takes its place.
#[wasm_bindgen(js_name = parseSql)]
pub fn parse_sql(text: &str) -> Result<String, JsValue> {
    let thrown = |error| serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from);
    json::parse(text, "sql").and_then(parse_text).map_err(thrown)
}

pub fn parse_text(text: Text) -> Result<String, Error> {
    match text {
        Text::Statements(sql) => crate::parse(&sql).map(|statements| json::print(&statements)),
        Text::Rule { name, sql } => crate::parse_rule(&name, &sql).map(|expr| json::print(&expr)),
        Text::Profile(_) | Text::ProfileFile { .. } => {
            Err(Error::new(ErrorKind::Internal, "profile", "A profile is for the importer, and not the SQL parser."))
        }
    }
}
