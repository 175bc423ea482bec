//! Makes a table of a user's files.
//!
//! The readers collect every cell as text in a [`Sheet`]. Types are then inferred from each column's distinct
//! spellings, so every row has its say and each spelling is parsed once. A column of many different numbers is the
//! exception: see [`numerals`].

mod blocks;
mod body;
mod cells;
mod comments;
mod dates;
mod decode;
mod delimited;
mod distinct;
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

use blocks::{BLOCK_BYTES, Block, Unread};
use cutoff_base::file::{ColumnSpec, FileRequest, Preview};
use cutoff_base::query::Name;
use cutoff_base::table::{Table, Type};
use cutoff_base::{Error, ErrorKind, limits};
use sheet::Sheet;
use xxhash_rust::xxh3::Xxh3Default;

type Result<T> = std::result::Result<T, Error>;

/// Told what share of a file has been read.
pub type Progress<'a> = &'a dyn Fn(f64);

const PREVIEW_ROWS: usize = 6;
const JSON_LINES: &[&str] = &[".jsonl", ".ndjson"];

/// What the host must do once a file has ended.
pub enum Ended {
    /// Go on to the next.
    Read,
    /// Decode these bytes, and hand over their columns and rows.
    Parquet(Vec<u8>),
    /// Give all the files again. This one's end showed that its first blocks may have been read with the wrong quoting.
    Misread,
}

/// One table in the making. Its files are added in order.
pub struct Import {
    request: FileRequest,
    sheet: Sheet,
    hash: Xxh3Default,
    /// Each file's size as it is stored, and how many of the files have been begun.
    sizes: Vec<u64>,
    begun: usize,
    /// The bytes that have been read, unpacked.
    bytes: u64,
    /// The least size of a block. A smaller file is read whole.
    pub block_bytes: usize,
    /// Whether a file was [misread](Ended::Misread) in blocks, so that all are now read whole.
    has_misread: bool,
    unread: Unread,
    /// The reader of this file, if some of its blocks have been read.
    delimited: Option<delimited::Reader>,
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
        request.paths.iter().zip(&sizes).try_for_each(|(name, &size)| decode::check_size(name, size))?;
        limits::TABLE_FILE_BYTES.check(sizes.iter().sum(), "file")?;
        Ok(Self {
            request,
            sheet: Sheet::default(),
            hash: Xxh3Default::new(),
            sizes,
            begun: 0,
            bytes: 0,
            block_bytes: BLOCK_BYTES,
            has_misread: false,
            unread: Unread::default(),
            delimited: None,
            typed: Vec::new(),
        })
    }

    /// Begins the next file. Its pieces follow, and then its end.
    pub fn begin_file(&mut self, name: &str) {
        let share =
            |files: usize| self.sizes.iter().take(files).sum::<u64>() as f64 / self.sizes.iter().sum::<u64>() as f64;
        self.sheet.begin_file(name, share(self.begun)..share(self.begun + 1));
        self.unread = Unread::of_size(self.sizes.get(self.begun).map_or(0, |&size| size as usize));
        self.begun += 1;
        // Only in UTF-8 is a byte sure to be the line feed or the quote that it looks like.
        if self.has_misread || self.request.read.encoding.is_some() || has_ending(name, &[".parquet"]) {
            self.unread.keep_the_rest();
        }
    }

    pub fn push(&mut self, piece: &[u8], progress: Progress) -> Result<()> {
        self.unread.bytes.extend_from_slice(piece);
        if !self.unread.has_block(self.block_bytes) {
            return Ok(());
        }
        match self.unread.last_row_end() {
            Some(row_end) if row_end > 0 && self.read_block(row_end + 1, progress)? => {
                self.hash.update(&self.unread.bytes[..row_end]);
                self.unread.pass(row_end);
                self.count_bytes(row_end)
            }
            _ => {
                self.unread.keep_the_rest();
                Ok(())
            }
        }
    }

    /// Reads so many of the unread bytes, unless they are anything but plain rows. Says whether it did.
    fn read_block(&mut self, length: usize, progress: Progress) -> Result<bool> {
        let (sheet, reading, lines_above) = (&mut self.sheet, &self.request.read, self.unread.lines_above);
        let Ok(Cow::Borrowed(text)) = decode::text(sheet, &self.unread.bytes[..length], None, lines_above) else {
            return Ok(false);
        };
        let block = Block { text, lines_above };
        let is_plain = match &self.delimited {
            Some(reader) => reader.finds_plain(block),
            None => {
                !text.starts_with("```") && !is_json(sheet.file(), text) && delimited::starts_plainly(text, reading)
            }
        };
        if is_plain {
            sheet.begin_block(self.unread.span_of(length));
            match &mut self.delimited {
                Some(reader) => reader.read_block(sheet, block, progress)?,
                None => self.delimited = Some(delimited::Reader::begin(sheet, text, reading, progress)?),
            }
        }
        Ok(is_plain)
    }

    fn count_bytes(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes as u64;
        limits::TABLE_FILE_BYTES.check(self.bytes, "file")
    }

    /// Reads what is left of the file.
    pub fn end_file(&mut self, progress: Progress) -> Result<Ended> {
        self.sheet.begin_block(self.unread.span_of(self.unread.bytes.len()));
        let Unread { bytes, lines_above, .. } = std::mem::take(&mut self.unread);
        let bytes = decode::unpacked(&self.sheet, bytes)?;
        self.hash.update(&bytes);
        self.count_bytes(bytes.len())?;
        let is_named_parquet = self.sheet.file().to_lowercase().ends_with(".parquet");
        if is_named_parquet || bytes.starts_with(b"PAR1") && bytes.ends_with(b"PAR1") {
            return Ok(Ended::Parquet(bytes));
        }
        let text = decode::text(&self.sheet, &bytes, self.request.read.encoding.as_deref(), lines_above)?;
        let Some(mut reader) = self.delimited.take() else {
            return self.read_whole(&text, progress).map(|()| Ended::Read);
        };
        if !reader.read_last(&mut self.sheet, Block { text: &text, lines_above }, &self.request.read, progress)? {
            (self.sheet, self.hash, self.begun, self.bytes) = (Sheet::default(), Xxh3Default::new(), 0, 0);
            self.has_misread = true;
            return Ok(Ended::Misread);
        }
        reader.end(&mut self.sheet);
        Ok(Ended::Read)
    }

    /// Reads a whole file as delimited text or JSON.
    fn read_whole(&mut self, text: &str, progress: Progress) -> Result<()> {
        let (sheet, reading) = (&mut self.sheet, &self.request.read);
        let text = fenced(text).inspect(|_| sheet.note("The Markdown fence is passed over.")).unwrap_or(text);
        if is_json(sheet.file(), text) {
            let is_lines = has_ending(sheet.file(), JSON_LINES);
            records::read(sheet, text, is_lines, reading, progress)
        } else {
            delimited::Reader::begin(sheet, text, reading, progress).map(|reader| reader.end(sheet))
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

fn is_json(name: &str, text: &str) -> bool {
    let looks_like_json = !has_ending(name, &[".csv", ".tsv"]) && text.trim_start().starts_with(['{', '[']);
    has_ending(name, JSON_LINES) || has_ending(name, &[".json"]) || looks_like_json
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
