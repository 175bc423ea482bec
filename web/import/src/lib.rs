//! Readers for what users type and drop. They are large, so the page fetches them only when it needs them.
//!
//! Refused input is thrown as a plain object: `{kind, message, field, position}`.

pub mod files;
pub mod sql;

use cutoff_core::scenario::{ColumnSpec, json};
use cutoff_core::{Error, job};
use wasm_bindgen::prelude::*;

/// Parses `SET`s and one `SELECT` into the JSON that the engine's `supplySql` takes.
#[wasm_bindgen(js_name = parseSql)]
pub fn parse_sql(text: &str) -> Result<String, JsValue> {
    sql::parse(text).map(|statements| json::print(&statements)).map_err(thrown)
}

/// Makes one table of the files that a request names.
#[wasm_bindgen]
pub struct Import(files::Import);

#[wasm_bindgen]
impl Import {
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str) -> Result<Self, JsValue> {
        json::parse(request, "file").and_then(files::Import::new).map(Self).map_err(thrown)
    }

    #[wasm_bindgen(js_name = addText)]
    pub fn add_text(&mut self, name: &str, bytes: &[u8], progress: &js_sys::Function) -> Result<(), JsValue> {
        self.0.add_text(name, bytes, &|share| drop(progress.call1(&JsValue::NULL, &share.into()))).map_err(thrown)
    }

    /// `columns` is JSON: `[{name, type}]`.
    #[wasm_bindgen(js_name = addTyped)]
    pub fn add_typed(&mut self, name: &str, bytes: &[u8], columns: &str) -> Result<(), JsValue> {
        let columns: Vec<ColumnSpec> = json::parse(columns, "file").map_err(thrown)?;
        self.0.add_typed(name, bytes, &columns).map_err(thrown)
    }

    /// `rows` is JSON: lists of strings and nulls.
    #[wasm_bindgen(js_name = addRows)]
    pub fn add_rows(&mut self, rows: &str) -> Result<(), JsValue> {
        self.0.add_rows(&serde_json::from_str::<job::TextRows>(rows).map_err(JsError::from)?).map_err(thrown)
    }

    /// Makes text of a column of the Parquet file, whose times are finer than a TIMESTAMP.
    #[wasm_bindgen(js_name = keepAsText)]
    pub fn keep_as_text(&mut self, column: usize) {
        self.0.keep_as_text(column);
    }

    #[wasm_bindgen(unchecked_return_type = "{table: Uint8Array, preview: any}")]
    pub fn finish(self) -> Result<JsValue, JsValue> {
        let (table, preview) = self.0.finish().map_err(thrown)?;
        let imported = js_sys::Object::new();
        js_sys::Reflect::set(&imported, &"table".into(), &js_sys::Uint8Array::from(table.encode().as_slice()))?;
        js_sys::Reflect::set(&imported, &"preview".into(), &serde_wasm_bindgen::to_value(&preview)?)?;
        Ok(imported.into())
    }
}

fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
