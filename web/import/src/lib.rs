//! Readers for the files and profiles that users drop. They are large, so the page fetches them only when it needs them.
//!
//! Refused input is thrown as a plain object, whose TypeScript type is `Refusal`.

mod encoding;
pub mod files;
pub mod profiles;

use cutoff_base::file::ColumnSpec;
use cutoff_base::{Error, json, text};
use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// A panic becomes an error with its message. What is then left to end in a bare trap is running out of memory.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Reads a profile's file into the JSON that takes its place in a scenario.
#[wasm_bindgen(js_name = readProfile)]
pub fn read_profile(name: &str, bytes: &[u8]) -> Result<String, JsValue> {
    profiles::read_file(name, bytes).map(|profile| json::print(&profile)).map_err(thrown)
}

/// Makes one table of the files that a request names.
#[wasm_bindgen]
pub struct Import {
    table: files::Import,
    /// The file that is being read. It comes in pieces, so that the host never holds a copy of the whole.
    file: Vec<u8>,
}

#[wasm_bindgen]
impl Import {
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str, sizes: Vec<f64>) -> Result<Self, JsValue> {
        let sizes = sizes.into_iter().map(|size| size as u64).collect();
        let table = json::parse(request, "file").and_then(|request| files::Import::new(request, sizes));
        Ok(Self { table: table.map_err(thrown)?, file: Vec::new() })
    }

    /// Takes the next piece of a file of `size` bytes.
    pub fn push(&mut self, piece: &[u8], size: usize) {
        self.file.reserve_exact(size.saturating_sub(self.file.len()));
        self.file.extend_from_slice(piece);
    }

    /// Reads the file whose pieces have been pushed. If it is Parquet, returns its bytes for the host to decode.
    pub fn read(&mut self, name: &str, progress: &js_sys::Function) -> Result<Option<Vec<u8>>, JsValue> {
        let bytes = self.table.begin(name, std::mem::take(&mut self.file)).map_err(thrown)?;
        if name.to_lowercase().ends_with(".parquet") || bytes.starts_with(b"PAR1") && bytes.ends_with(b"PAR1") {
            return Ok(Some(bytes));
        }
        let progress = |share: f64| drop(progress.call1(&JsValue::NULL, &share.into()));
        self.table.add_text(name, &bytes, &progress).map(|()| None).map_err(thrown)
    }

    #[wasm_bindgen(js_name = addTyped)]
    pub fn add_typed(&mut self, columns: Vec<Ts<ColumnSpec>>) -> Result<(), JsValue> {
        let columns = columns.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>().map_err(JsError::from)?;
        self.table.add_typed(&columns).map_err(thrown)
    }

    /// `rows` is JSON: lists of strings and nulls. `share` is how much of the file they bring it to.
    #[wasm_bindgen(js_name = addRows)]
    pub fn add_rows(&mut self, rows: &str, share: f64) -> Result<(), JsValue> {
        self.table
            .add_rows(&serde_json::from_str::<text::TextRows>(rows).map_err(JsError::from)?, share)
            .map_err(thrown)
    }

    #[wasm_bindgen(js_name = keepAsText)]
    pub fn keep_as_text(&mut self, column: usize, reason: &str) {
        self.table.keep_as_text(column, reason);
    }

    #[wasm_bindgen(unchecked_return_type = "{table: Uint8Array, preview: Preview}")]
    pub fn finish(self) -> Result<JsValue, JsValue> {
        let (table, preview) = self.table.finish().map_err(thrown)?;
        let (encoded, _) = table.encode_into(
            |length| (Uint8Array::new_with_length(length as u32), 0),
            |(array, written), part| {
                array.subarray(*written, *written + part.len() as u32).copy_from(part);
                *written += part.len() as u32;
            },
        );
        let imported = js_sys::Object::new();
        js_sys::Reflect::set(&imported, &"table".into(), &encoded)?;
        js_sys::Reflect::set(&imported, &"preview".into(), &preview.into_js().map_err(JsError::from)?.into())?;
        Ok(imported.into())
    }
}

fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
