//! Bytes as text. UTF-8 is read here, and other encodings by the platform's `TextDecoder`, whose tables need no download.

use std::borrow::Cow;

use wasm_bindgen::prelude::*;

const UTF_8: &str = "utf-8";
const BYTE_ORDER_MARKS: [(&[u8], &str); 3] =
    [(b"\xef\xbb\xbf", UTF_8), (b"\xff\xfe", "utf-16le"), (b"\xfe\xff", "utf-16be")];
/// The platform is given this much at a time, so that it never holds a copy of a whole file.
const PIECE_BYTES: usize = 4 << 20;

#[wasm_bindgen]
extern "C" {
    type TextDecoder;

    #[wasm_bindgen(constructor, catch)]
    fn new(label: &str, options: &JsValue) -> Result<TextDecoder, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn encoding(this: &TextDecoder) -> String;

    #[wasm_bindgen(method, catch)]
    fn decode(this: &TextDecoder, bytes: &[u8], options: &JsValue) -> Result<String, JsValue>;
}

/// An encoding, by its name in the WHATWG Encoding Standard.
pub struct Encoding(String);

pub struct Decoded<'a> {
    /// It has U+FFFD in place of bytes that spell nothing.
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    pub is_malformed: bool,
}

impl Encoding {
    pub fn utf_8() -> Self {
        Self(UTF_8.into())
    }

    /// The encoding that a label such as `latin1` stands for, if the platform has it.
    pub fn for_label(label: &str) -> Option<Self> {
        TextDecoder::new(label, &JsValue::UNDEFINED).ok().map(|decoder| Self(decoder.encoding()))
    }

    /// Its name as messages write it.
    pub fn name(&self) -> String {
        if self.0.starts_with("utf") { self.0.to_ascii_uppercase() } else { self.0.clone() }
    }

    /// A byte order mark overrules this encoding, and is left out.
    pub fn decode(self, bytes: &[u8]) -> Decoded<'_> {
        let marked = |&(mark, name): &(&[u8], &str)| Some((Self(name.into()), bytes.strip_prefix(mark)?));
        let (encoding, bytes) = BYTE_ORDER_MARKS.iter().find_map(marked).unwrap_or((self, bytes));
        let (text, is_malformed) = if encoding.0 == UTF_8 {
            str::from_utf8(bytes).map_or_else(|_| (String::from_utf8_lossy(bytes), true), |text| (text.into(), false))
        } else {
            match encoding.by_platform(bytes, true) {
                Ok(text) => (text.into(), false),
                Err(_) => (encoding.by_platform(bytes, false).unwrap_or_default().into(), true),
            }
        };
        Decoded { text, encoding, is_malformed }
    }

    fn by_platform(&self, bytes: &[u8], refuses_malformed: bool) -> Result<String, JsValue> {
        let decoder = TextDecoder::new(&self.0, &options(&[("fatal", refuses_malformed), ("ignoreBOM", true)])?)?;
        // Unless it streams, Node.js 20 reads windows-1252 as ISO 8859-1, and so loses the euro sign and curly quotes.
        let streaming = options(&[("stream", true)])?;
        let mut text = String::with_capacity(bytes.len());
        for piece in bytes.chunks(PIECE_BYTES) {
            text += &decoder.decode(piece, &streaming)?;
        }
        Ok(text + &decoder.decode(&[], &JsValue::UNDEFINED)?)
    }
}

fn options(flags: &[(&str, bool)]) -> Result<JsValue, JsValue> {
    let object = js_sys::Object::new();
    for &(name, flag) in flags {
        js_sys::Reflect::set(&object, &name.into(), &flag.into())?;
    }
    Ok(object.into())
}
