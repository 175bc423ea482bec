//! The cells of a table's files as text, before they have types.

use cutoff_core::table::{Dictionary, Interner, Type};
use cutoff_core::{Error, ErrorKind, limits};

use super::Result;
use super::lines::LineList;

/// The code of a cell that is empty or missing.
pub const NULL: u32 = u32::MAX;
const RECENT_BITS: u32 = 12;

#[derive(Default)]
pub struct Cells {
    pub name: String,
    pub spellings: Dictionary,
    interner: Interner,
    /// Short spellings that came lately, each packed into a word, with their codes. Most cells are found here.
    recent: Vec<(u64, u32)>,
    /// Each row's spelling. Rows past the end are null.
    pub codes: Vec<u32>,
    /// The types that Parquet files give the column.
    pub declared: Vec<Type>,
    /// Whether some cell was written without its type: in delimited text, or in JSON without quotes.
    pub bare: bool,
    /// A number in JSON has a decimal point, whatever mark the other files use.
    pub has_json_number: bool,
    /// The number of the last file that has the column, and how many files have it.
    last_file: usize,
    files: usize,
}

impl Cells {
    #[inline]
    fn code(&mut self, text: &str) -> u32 {
        if text.len() > 7 || self.codes.len() < 1 << RECENT_BITS {
            return self.interner.intern(&mut self.spellings, text) as u32;
        }
        if self.recent.is_empty() {
            self.recent = vec![(0, 0); 1 << RECENT_BITS];
        }
        let mut packed = 1u64;
        for &byte in text.as_bytes() {
            packed = packed << 8 | u64::from(byte);
        }
        let slot = &mut self.recent[(packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize];
        if slot.0 != packed {
            *slot = (packed, self.interner.intern(&mut self.spellings, text) as u32);
        }
        slot.1
    }

    pub fn declare(&mut self, ty: Type) {
        if !self.declared.contains(&ty) {
            self.declared.push(ty);
        }
    }
}

#[derive(Default)]
pub struct Sheet {
    pub columns: Vec<Cells>,
    /// The line that each row starts on, or 0 in a file without lines.
    lines: Vec<u32>,
    /// Each file's name and first row.
    files: Vec<(String, usize)>,
    /// The separator of the last delimited file.
    pub separator: Option<u8>,
    pub notes: Vec<String>,
    pub asks: bool,
}

impl Sheet {
    pub fn begin_file(&mut self, name: &str) {
        self.files.push((name.to_owned(), self.rows()));
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    fn file(&self) -> &str {
        self.files.last().map_or("", |(name, _)| name)
    }

    /// An error at a line of the file that is being read, or at 0 about all of it.
    pub fn refuse(&self, line: u32, cause: &str) -> Error {
        let line = if line == 0 { String::new() } else { format!(", line {line}") };
        Error::new(ErrorKind::Data, "file", format!("{}{line}: {cause}", self.file()))
    }

    pub fn note(&mut self, text: &str) {
        self.notes.push(format!("{}: {text}", self.file()));
    }

    pub fn note_lines(&mut self, lines: &LineList, text: &str) {
        if let Some(lines) = lines.text() {
            self.notes.push(format!("{}, {lines}: {text}", self.file()));
        }
    }

    /// Where a column first has a spelling.
    pub fn place(&self, column: &Cells, code: usize) -> String {
        let row = column.codes.iter().position(|&cell| cell as usize == code).unwrap_or(0);
        let file = self.files.iter().rfind(|(_, first)| *first <= row);
        file.map_or_else(String::new, |(name, first)| match self.lines.get(row) {
            Some(&line) if line > 0 => format!("{name}, line {line}"),
            _ => format!("{name}, row {}", row - first + 1),
        })
    }

    /// The columns of a header's names, which are trimmed, and made up where they are missing or repeated.
    pub fn header<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<Vec<usize>> {
        let mut given = Vec::<String>::new();
        for (index, name) in names.map(str::trim).enumerate() {
            let mut unique = if name.is_empty() { format!("column_{}", index + 1) } else { name.to_owned() };
            while given.contains(&unique) {
                unique = format!("{unique}_{}", index + 1);
            }
            if !name.is_empty() && unique != name {
                self.note(&format!("Two columns are named {name}, so the second is called {unique}."));
            }
            given.push(unique);
        }
        let mut columns = Vec::new();
        for name in &given {
            let is_claimed = |other: &str| other != name && given.iter().any(|given| given == other);
            columns.push(self.column(name, &|column, other| columns.contains(&column) || is_claimed(other))?);
        }
        Ok(columns)
    }

    /// The column of this name, or else one of this name in another case that is not `taken`, or else a new one.
    pub fn column(&mut self, name: &str, taken: &dyn Fn(usize, &str) -> bool) -> Result<usize> {
        let all = || 0..self.columns.len();
        let found = all().find(|&index| self.columns[index].name == name).or_else(|| {
            let lower = name.to_lowercase();
            all().find(|&index| {
                self.columns[index].name.to_lowercase() == lower && !taken(index, &self.columns[index].name)
            })
        });
        let index = found.unwrap_or(self.columns.len());
        if found.is_none() {
            self.check(&limits::COLUMNS, index as u64 + 1)?;
            self.columns.push(Cells { name: name.to_owned(), ..Cells::default() });
        } else if taken(index, &self.columns[index].name) {
            return Err(self.refuse(0, &format!("Column {name} is given twice.")));
        }
        let column = &mut self.columns[index];
        column.files += usize::from(column.last_file != self.files.len());
        column.last_file = self.files.len();
        Ok(index)
    }

    /// Sets a cell of the row that is being read.
    #[inline]
    pub fn put(&mut self, column: usize, text: &str) {
        let column = &mut self.columns[column];
        if column.codes.len() != self.lines.len() {
            column.codes.resize(self.lines.len(), NULL);
        }
        let code = column.code(text);
        column.codes.push(code);
    }

    pub fn end_row(&mut self, line: u32) -> Result<()> {
        self.lines.push(line);
        self.check(&limits::ROWS, self.rows() as u64)?;
        self.check(&limits::CELLS, self.rows() as u64 * self.columns.len() as u64)
    }

    fn check(&self, limit: &limits::Limit, found: u64) -> Result<()> {
        let named = |error| Error::new(ErrorKind::Limit, "file", format!("{}: {error}", self.file()));
        limit.check(found, "file").map_err(named)
    }

    /// Fills every column to the last row, and returns the row after each file's last.
    pub fn finish(&mut self) -> Vec<u32> {
        let (rows, files) = (self.rows(), self.files.len());
        for column in &mut self.columns {
            column.codes.resize(rows, NULL);
            column.interner = Interner::default();
            if column.files < files {
                let (name, have) = (&column.name, column.files);
                self.notes.push(format!("Column {name} is in {have} of the {files} files, and null in the others."));
            }
        }
        self.files.iter().skip(1).map(|(_, first)| *first).chain([rows]).map(|end| end as u32).collect()
    }
}
