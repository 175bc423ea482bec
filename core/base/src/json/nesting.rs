//! How a JSON text nests: how deep it goes, and which field a place in it belongs to.
//!
//! An error's field is found from its position. Wrapping the deserializer to track it, as serde_path_to_error
//! does, would add a tenth to the download. That crate is the oracle of the tests.

use core::fmt::Write;
use core::ops::Range;

use crate::prelude::*;

/// Deeper levels are not followed, which bounds the memory that a text of only brackets takes.
const FOLLOWED: usize = 1 << 20;

/// A list or an object that has not been closed.
enum Open {
    /// With the index of its current item.
    List(usize),
    /// With the bytes of its current key, once that has been read.
    Object(Option<Range<usize>>),
}

/// What is open at the end of `text`, the outermost first, and the most that ever were.
fn open_at_end(text: &[u8]) -> (Vec<Open>, usize) {
    let (mut open, mut deepest, mut bytes) = (Vec::new(), 0, text.iter().enumerate());
    while let Some((start, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'[', _) => open.push(Open::List(0)),
            (b'{', _) => open.push(Open::Object(None)),
            (b']' | b'}', _) => drop(open.pop()),
            (b',', Some(Open::List(index))) => *index += 1,
            (b',', Some(Open::Object(key))) => *key = None,
            (b'"', innermost) => {
                let mut is_escaped = false;
                let end = bytes.find(|&(_, &byte)| {
                    let ends = byte == b'"' && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    ends
                });
                if let Some(Open::Object(key @ None)) = innermost {
                    *key = end.map(|(end, _)| start..end + 1);
                }
            }
            _ => {}
        }
        deepest = deepest.max(open.len());
        if deepest > FOLLOWED {
            break;
        }
    }
    (open, deepest)
}

/// How many levels `text` has, or a number above [`FOLLOWED`].
pub fn depth(text: &str) -> u64 {
    open_at_end(text.as_bytes()).1 as u64
}

/// The path of the value that `error` is about, such as `tables.t.columns[0]`. The whole document's is empty.
pub fn path_of(error: &serde_json::Error, text: &str) -> String {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    // A syntax error's position is after the byte that could not be taken.
    let end = (line_start + error.column()).saturating_sub(error.is_syntax().into()).min(text.len());
    let mut path = String::new();
    for open in open_at_end(&text.as_bytes()[..end]).0 {
        match open {
            Open::List(index) => drop(write!(path, "[{index}]")),
            // A misspelt field is part of the path, and a misspelt variant is not.
            Open::Object(Some(key)) if key.end == end && error.to_string().starts_with("unknown variant") => {}
            Open::Object(Some(key)) => {
                path += if path.is_empty() { "" } else { "." };
                path += &serde_json::from_str::<String>(&text[key]).unwrap_or_default();
            }
            Open::Object(None) => {}
        }
    }
    path
}
