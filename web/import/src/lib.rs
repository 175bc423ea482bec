//! Readers for the files and profiles that users drop. They are large, so the page fetches them only when it needs them.
//!
//! Refused input is thrown as a plain object, whose TypeScript type is `Refusal`.

mod encoding;
pub mod files;
pub mod profiles;

use cutoff_base::file::ColumnSpec;
use cutoff_base::{Error, json, text};
use files::Ended;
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
    /// Told what share of the file has been read.
    progress: js_sys::Function,
}

#[wasm_bindgen]
impl Import {
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str, sizes: Vec<f64>) -> Result<Self, JsValue> {
        let sizes = sizes.into_iter().map(|size| size as u64).collect();
        let table = json::parse(request, "file").and_then(|request| files::Import::new(request, sizes));
        Ok(Self { table: table.map_err(thrown)?, progress: JsValue::UNDEFINED.unchecked_into() })
    }

    #[wasm_bindgen(js_name = beginFile)]
    pub fn begin_file(&mut self, name: &str, progress: js_sys::Function) {
        self.table.begin_file(name);
        self.progress = progress;
    }

    /// Takes the file's next piece. It comes in pieces, so that the host never holds a copy of the whole.
    pub fn push(&mut self, piece: &[u8]) -> Result<(), JsValue> {
        self.table.push(piece, &teller(&self.progress)).map_err(thrown)
    }

    /// Gives a Parquet file's bytes for the host to decode, and `misread` if all the files must be given again.
    #[wasm_bindgen(js_name = endFile, unchecked_return_type = "'read' | 'misread' | Uint8Array<ArrayBuffer>")]
    pub fn end_file(&mut self) -> Result<JsValue, JsValue> {
        Ok(match self.table.end_file(&teller(&self.progress)).map_err(thrown)? {
            Ended::Read => "read".into(),
            Ended::Misread => "misread".into(),
            Ended::Parquet(bytes) => Uint8Array::from(&bytes[..]).into(),
        })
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

fn teller(progress: &js_sys::Function) -> impl Fn(f64) {
    |share| drop(progress.call1(&JsValue::NULL, &share.into()))
}

fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
