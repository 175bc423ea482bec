//! What the browser does for the front end. `www/js/host.js` is the other side, and is checked against these types.

use cutoff_core::{Error, ErrorKind};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// Declares a JavaScript object once, as both a Rust type and a TypeScript interface.
macro_rules! interface {
    ($name:ident as $typescript:literal {$(
        $(#[doc = $doc:literal])*
        $([$catch:ident])? fn $method:ident as $js:ident($($argument:ident: $type:ty as $argument_type:literal),*)
            $(-> $result:ty)? as $result_type:literal;
    )*}) => {
        #[wasm_bindgen]
        extern "C" {
            #[derive(Clone, PartialEq)]
            #[wasm_bindgen(typescript_type = $typescript)]
            pub type $name;

            $(
                $(#[doc = $doc])*
                #[wasm_bindgen(method, js_name = $js $(, $catch)?)]
                pub fn $method(this: &$name, $($argument: $type),*) $(-> $result)?;
            )*
        }

        const _: () = {
            #[wasm_bindgen(typescript_custom_section)]
            const INTERFACE: &str = concat!(
                "export interface ", $typescript, " {\n",
                $(stringify!($js), ": (", $(stringify!($argument), ": ", $argument_type, ", ",)* ") => ", $result_type, ";\n",)*
                "}"
            );
        };
    };
}

interface!(Host as "Host" {
    /// Gives a job to the workers, and returns the id that cancels it. `hear` gets each reply, or one refusal.
    fn submit as submit(
        scenario: &str as "string",
        task: Vec<u8> as "Uint8Array",
        priority: u8 as "number",
        reads_files: bool as "boolean",
        hear: &Closure<dyn FnMut(JsValue)> as "(reply: Uint8Array | Refusal) => void"
    ) -> u32 as "number";
    fn cancel as cancel(id: u32 as "number") as "void";
    /// The element whose contents are left to JavaScript.
    fn outside as outsideElement() -> web_sys::Node as "Node";
    /// `text` is the JSON of a `Text`. `hear` is given the JSON that the importer makes of it, or a refusal.
    fn parse_sql as parseSql(text: &str as "string", hear: JsValue as "(statements: string | Refusal) => void") as "void";
    [catch] fn keep as keep(path: &str as "string", base64: &str as "string") -> Result<(), JsValue> as "void";
    fn editor as editor(
        parent: &Element as "HTMLElement",
        label: &str as "string",
        focus: bool as "boolean",
        typed: &Closure<dyn Fn(String)> as "(text: string) => void"
    ) -> Editor as "Editor";
    fn download as download(name: &str as "string", contents: &str as "string") as "void";
    /// Scales `stage` to the room that is left in the window, until the returned function is called.
    fn fit as fit(stage: &Element as "HTMLElement") -> js_sys::Function as "() => void";
    /// The address of another page of the site, unless this is the single file.
    fn address_of as addressOf(path: &str as "string") -> Option<String> as "string | undefined";
    fn changed as changed() as "void";
    fn tell as tell(news: JsValue as "News") as "void";
    fn ask as ask(what: &str as "string") as "void";
});

interface!(Editor as "Editor" {
    fn write as write(text: &str as "string") as "void";
    fn offer as offer(words: JsValue as "Words") as "void";
    fn mark as mark(message: &str as "string", line: u32 as "number", column: u32 as "number") as "void";
    /// Highlights parts of the text. Each is a start and an end, in UTF-16 units.
    fn highlight as highlight(ends: Vec<u32> as "Uint32Array") as "void";
    fn destroy as destroy() as "void";
});

/// What an embed tells its page.
#[derive(Serialize, Tsify)]
#[serde(tag = "type", content = "detail", rename_all = "camelCase")]
pub enum News {
    Ready { steps: usize, step: usize },
    Decision { step: usize, text: String, rule: String },
    Error(#[tsify(type = "Pick<Refusal, 'message' | 'field'>")] Error),
}

/// A name that the editor completes.
#[derive(PartialEq, Serialize, Tsify)]
pub struct Word {
    pub label: String,
    pub apply: String,
    pub detail: String,
}

#[derive(PartialEq, Serialize, Tsify)]
pub struct Words(pub Vec<Word>);

/// A value as the plain data that its TypeScript type describes.
pub fn typed(value: &(impl Serialize + Tsify)) -> JsValue {
    value.into_js().map(Into::into).unwrap_or_default()
}

pub fn refusal(thrown: JsValue) -> Error {
    serde_wasm_bindgen::from_value(thrown)
        .unwrap_or_else(|error| Error::new(ErrorKind::Internal, "", error.to_string()))
}

pub fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
