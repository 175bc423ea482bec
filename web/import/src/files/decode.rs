//! A file's bytes as text: unpacked, decoded, and refused if they are no text.

use std::borrow::Cow;
use std::io::Read;

use cutoff_base::{Error, ErrorKind, limits};

use super::Result;
use super::lines::Lines;
use super::sheet::Sheet;
use crate::encoding::{Decoded, Encoding};

pub fn check_size(name: &str, size: u64) -> Result<()> {
    let too_large =
        |_| Error::new(ErrorKind::Limit, "file", format!("{name} is larger than the limit of 256 MiB a file."));
    limits::FILE_BYTES.check(size, "file").map_err(too_large)
}

/// A file's bytes without the gzip that they may be stored in.
pub fn unpacked(sheet: &Sheet, stored: Vec<u8>) -> Result<Vec<u8>> {
    if !stored.starts_with(b"\x1f\x8b") {
        return Ok(stored);
    }
    // Gzip ends with its last member's size, which is nearly always the whole.
    let stated = stored.last_chunk().map_or(0, |&size| u64::from(u32::from_le_bytes(size)));
    let mut bytes = Vec::with_capacity(stated.min(limits::FILE_BYTES.most) as usize + 1);
    let mut unpacking = flate2::bufread::MultiGzDecoder::new(&stored[..]).take(limits::FILE_BYTES.most + 1);
    unpacking.read_to_end(&mut bytes).map_err(|_| sheet.refuse(0, "Its gzip data is damaged or cut off."))?;
    check_size(&format!("{}, unpacked,", sheet.file()), bytes.len() as u64).map(|()| bytes)
}

/// `label` is the encoding that was asked for, and `lines_above` says where in the file the bytes start.
pub fn text<'a>(sheet: &Sheet, bytes: &'a [u8], label: Option<&str>, lines_above: u32) -> Result<Cow<'a, str>> {
    let Some(encoding) = label.map_or(Some(Encoding::utf_8()), Encoding::for_label) else {
        let message = format!("{} is not an encoding. Try utf-8 or windows-1252.", label.unwrap_or_default());
        return Err(Error::new(ErrorKind::Setting, "read.encoding", message));
    };
    let Decoded { text, encoding, is_malformed } = encoding.decode(bytes);
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(sheet.refuse(0, "This is a ZIP archive or a workbook. Unpack it, or save it as CSV."));
    }
    let name = encoding.name();
    let fault = if is_malformed { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
    let Some(offset) = fault else { return Ok(text) };
    let cause = match is_malformed {
        true => format!(
            "The bytes are not {name} text. Save the file as UTF-8, or give its encoding (read.encoding), such as windows-1252."
        ),
        false => {
            "There is a NUL character here. Remove it or, if the file is UTF-16, set read.encoding to utf-16le.".into()
        }
    };
    Err(sheet.refuse(Lines::below(lines_above, &text).at(offset), &cause))
}
