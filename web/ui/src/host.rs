//! What the browser does for the front end. `www/js/host.js` is the other side.

use cutoff_core::{Error, ErrorKind};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, getter)]
    pub fn pool(this: &Host) -> crate::engine::Pool;

    #[wasm_bindgen(method, getter)]
    pub fn outside(this: &Host) -> web_sys::Node;

    /// `hear` is given the statements as JSON, or a refusal.
    #[wasm_bindgen(method, js_name = parseSql)]
    pub fn parse_sql(this: &Host, text: &str, hear: JsValue);

    /// Fetches and links the second download. `hear` is then given nothing, or a refusal.
    #[wasm_bindgen(method)]
    pub fn complete(this: &Host, hear: JsValue);

    #[wasm_bindgen(method, catch)]
    pub fn keep(this: &Host, path: &str, base64: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method)]
    pub fn editor(this: &Host, parent: &Element, focus: bool, typed: &Closure<dyn Fn(String)>) -> Editor;

    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, contents: &str);

    /// Scales `stage` to the room that is left in the window, until the returned function is called.
    #[wasm_bindgen(method)]
    pub fn fit(this: &Host, stage: &Element) -> js_sys::Function;

    #[wasm_bindgen(method)]
    pub fn changed(this: &Host, place: u32);

    #[wasm_bindgen(method)]
    pub fn tell(this: &Host, event: &str, detail: &str);

    #[wasm_bindgen(method)]
    pub fn ask(this: &Host, what: &str);

    pub type Editor;

    #[wasm_bindgen(method)]
    pub fn write(this: &Editor, text: &str);

    #[wasm_bindgen(method)]
    pub fn offer(this: &Editor, words: &str);

    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, message: &str, line: u32, column: u32);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

pub fn refusal(thrown: JsValue) -> Error {
    serde_wasm_bindgen::from_value(thrown)
        .unwrap_or_else(|error| Error::new(ErrorKind::Internal, "", error.to_string()))
}

pub fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
