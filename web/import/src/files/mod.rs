//! Makes a table of a user's files.
//!
//! The readers collect every cell as text in a [`Sheet`]. Types are then inferred from each column's distinct
//! spellings, so every row has its say and each spelling is parsed once. A column of many different numbers is the
//! exception: see [`numerals`].

mod body;
mod cells;
mod comments;
mod dates;
mod delimited;
mod header;
mod infer;
mod json;
mod layout;
mod lines;
mod numbers;
mod numerals;
mod printed;
mod quotes;
mod records;
mod rows;
mod separator;
mod shapes;
mod sheet;
mod spellings;
mod titles;
mod typed;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;

use cutoff_base::file::{ColumnSpec, FileRequest, Preview};
use cutoff_base::query::Name;
use cutoff_base::table::{Table, Type};
use cutoff_base::{Error, ErrorKind, limits};
use lines::Lines;
use sheet::Sheet;
use xxhash_rust::xxh3::Xxh3Default;

use crate::encoding::{Decoded, Encoding};

type Result<T> = std::result::Result<T, Error>;

/// Told what share of a file has been read.
pub type Progress<'a> = &'a dyn Fn(f64);

const PREVIEW_ROWS: usize = 6;

/// One table in the making. Its files are added in order.
pub struct Import {
    request: FileRequest,
    sheet: Sheet,
    hash: Xxh3Default,
    /// Each file's size as it is stored, and how many of the files have been begun.
    sizes: Vec<u64>,
    begun: usize,
    /// The bytes of those files, unpacked.
    bytes: u64,
    /// The sheet's column for each column of the Parquet file that is being read.
    typed: Vec<usize>,
}

impl Import {
    /// Files that are too large are refused here, from their sizes.
    pub fn new(request: FileRequest, sizes: Vec<u64>) -> Result<Self> {
        if request.paths.is_empty() {
            return Err(Error::new(ErrorKind::Data, "file", "The list of files is empty."));
        }
        limits::SEGMENTS.check(request.paths.len() as u64, "file")?;
        request.paths.iter().zip(&sizes).try_for_each(|(name, &size)| check_size(name, size))?;
        limits::TABLE_FILE_BYTES.check(sizes.iter().sum(), "file")?;
        let (sheet, hash) = (Sheet::default(), Xxh3Default::new());
        Ok(Self { request, sheet, hash, sizes, begun: 0, bytes: 0, typed: Vec::new() })
    }

    /// Begins the next file, and returns its bytes unpacked.
    pub fn begin(&mut self, name: &str, stored: Vec<u8>) -> Result<Vec<u8>> {
        let share =
            |files: usize| self.sizes.iter().take(files).sum::<u64>() as f64 / self.sizes.iter().sum::<u64>() as f64;
        self.sheet.begin_file(name, share(self.begun)..share(self.begun + 1));
        self.begun += 1;
        let bytes = if stored.starts_with(b"\x1f\x8b") { self.unpack(name, &stored)? } else { stored };
        self.bytes += bytes.len() as u64;
        self.hash.update(&bytes);
        limits::TABLE_FILE_BYTES.check(self.bytes, "file").map(|()| bytes)
    }

    fn unpack(&self, name: &str, packed: &[u8]) -> Result<Vec<u8>> {
        // Gzip ends with its last member's size, which is nearly always the whole.
        let stated = packed.last_chunk().map_or(0, |&size| u64::from(u32::from_le_bytes(size)));
        let mut bytes = Vec::with_capacity(stated.min(limits::FILE_BYTES.most) as usize + 1);
        let mut unpacking = flate2::bufread::MultiGzDecoder::new(packed).take(limits::FILE_BYTES.most + 1);
        unpacking.read_to_end(&mut bytes).map_err(|_| self.sheet.refuse(0, "Its gzip data is damaged or cut off."))?;
        check_size(&format!("{name}, unpacked,"), bytes.len() as u64).map(|()| bytes)
    }

    /// Reads the file that has been begun as delimited text or JSON.
    pub fn add_text(&mut self, name: &str, bytes: &[u8], progress: Progress) -> Result<()> {
        let text = self.decode(bytes)?;
        let text = fenced(&text).inspect(|_| self.sheet.note("The Markdown fence is passed over.")).unwrap_or(&text);
        let is_lines = has_ending(name, &[".jsonl", ".ndjson"]);
        let looks_like_json = !has_ending(name, &[".csv", ".tsv"]) && text.trim_start().starts_with(['{', '[']);
        if is_lines || has_ending(name, &[".json"]) || looks_like_json {
            records::read(&mut self.sheet, text, is_lines, &self.request.read, progress)
        } else {
            delimited::read(&mut self.sheet, text, &self.request.read, progress)
        }
    }

    /// Takes the columns of a Parquet file that has been begun. The host decodes it, and calls [`Self::add_rows`].
    pub fn add_typed(&mut self, columns: &[ColumnSpec]) -> Result<()> {
        self.typed = self.sheet.header(columns.iter().map(|column| column.name.as_str()))?;
        for (&index, column) in self.typed.iter().zip(columns) {
            self.sheet.columns[index].declare(column.ty);
        }
        Ok(())
    }

    pub fn add_rows(&mut self, rows: &[Vec<Option<String>>], share: f64) -> Result<()> {
        for row in rows {
            for (&column, cell) in self.typed.iter().zip(row) {
                cell.iter().for_each(|cell| self.sheet.put(column, cell));
            }
            self.sheet.end_row(0)?;
            self.sheet.report(&|_| {}, || share);
        }
        Ok(())
    }

    /// Makes text of a column of the Parquet file, and says why.
    pub fn keep_as_text(&mut self, typed: usize, reason: &str) {
        if let Some(cells) = self.typed.get(typed).map(|&column| &mut self.sheet.columns[column]) {
            cells.declared = vec![Type::String];
            self.sheet.notes.push(format!("Column {}: Text, since {reason}.", cells.name));
        }
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
        let label = self.request.read.encoding.as_deref();
        let Some(encoding) = label.map_or(Some(Encoding::utf_8()), Encoding::for_label) else {
            let message = format!("{} is not an encoding. Try utf-8 or windows-1252.", label.unwrap_or_default());
            return Err(Error::new(ErrorKind::Setting, "read.encoding", message));
        };
        let Decoded { text, encoding, is_malformed } = encoding.decode(bytes);
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(self.sheet.refuse(0, "This is a ZIP archive or a workbook. Unpack it, or save it as CSV."));
        }
        let name = encoding.name();
        let fault = if is_malformed { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
        let Some(offset) = fault else { return Ok(text) };
        let cause = match is_malformed {
            true => format!(
                "The bytes are not {name} text. Save the file as UTF-8, or give its encoding (read.encoding), such as windows-1252."
            ),
            false => {
                "There is a NUL character here. Remove it or, if the file is UTF-16, set read.encoding to utf-16le."
                    .into()
            }
        };
        Err(self.sheet.refuse(Lines::of(&text).at(offset), &cause))
    }

    pub fn finish(mut self) -> Result<(Table, Preview)> {
        let fingerprint = format!("{:032x}", self.hash.digest128());
        if self.request.fingerprint.as_ref().is_some_and(|wanted| *wanted != fingerprint) {
            let paths = self.request.paths.join(", ");
            let message = format!("{paths} is not the data that the scenario was made with: its fingerprint differs.");
            return Err(Error::new(ErrorKind::Data, "file", message));
        }
        let ends = self.sheet.finish();
        let (columns, previews) = typed::columns(&mut self.sheet, &self.request.read)?.into_iter().unzip();
        let mut table = Table::new(columns, ends)?;
        if let Some(column) = &self.request.read.segment_by {
            table = segmented_by(&table, column)?;
        }
        let row = |row| table.columns().iter().map(move |column| (column, column.cell(row)));
        let texts = |index| row(index).map(|(column, cell)| cell.map(|_| column.field.text(cell))).collect();
        let preview = Preview {
            fingerprint,
            rows: table.rows() as u64,
            segments: table.segments() as u64,
            columns: previews,
            first_rows: (0..table.rows().min(PREVIEW_ROWS)).map(texts).collect(),
            notes: self.sheet.notes,
            found: self.sheet.found,
            asks: self.sheet.asks,
        };
        Ok((table, preview))
    }
}

/// What lies within a Markdown code fence, as pasted text may have. The first line stays, empty, so that lines keep their numbers.
pub(crate) fn fenced(text: &str) -> Option<&str> {
    let inside =
        text.trim_end().strip_prefix("```")?.strip_suffix("```").filter(|inside| inside.ends_with(['\r', '\n']))?;
    Some(&inside[inside.find(['\r', '\n'])?..])
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.to_lowercase().trim_end_matches(".gz").ends_with(ending))
}

fn check_size(name: &str, size: u64) -> Result<()> {
    let too_large =
        |_| Error::new(ErrorKind::Limit, "file", format!("{name} is larger than the limit of 256 MiB a file."));
    limits::FILE_BYTES.check(size, "file").map_err(too_large)
}

/// The index of the column that a setting names.
fn column_named<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str, field: &str) -> Result<usize> {
    let found = Name::new(wanted.trim(), false).select(names.clone().enumerate(), |name| name.1);
    found.first().map(|name| name.0).ok_or_else(|| {
        let message = format!("There is no column {wanted}. The columns are {}.", Vec::from_iter(names).join(", "));
        Error::new(ErrorKind::Name, field, message)
    })
}

/// A segment for each value of a column, in order of first appearance.
fn segmented_by(table: &Table, name: &str) -> Result<Table> {
    const FIELD: &str = "read.segmentBy";
    let names = table.columns().iter().map(|column| column.field.name.as_str());
    let column = &table.columns()[column_named(names, name, FIELD)?];
    let (mut places, mut segments) = (HashMap::new(), Vec::<Vec<u32>>::new());
    for row in 0..table.rows() {
        let place = *places.entry(column.cell(row)).or_insert(segments.len());
        if place == segments.len() {
            limits::SEGMENTS.check(place as u64 + 1, FIELD)?;
            segments.push(Vec::new());
        }
        segments[place].push(row as u32);
    }
    table.gathered(&segments)
}
