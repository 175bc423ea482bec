//! The cells of a table's files as text, before they have types.

use std::ops::Range;

use cutoff_base::file::Reading;
use cutoff_base::{Error, ErrorKind, limits};

use super::cells::Cells;
use super::lines::{LineList, RowLines};
use super::{Progress, Result};

const ROWS_PER_REPORT: usize = 1 << 14;

#[derive(Default)]
pub struct Sheet {
    pub columns: Vec<Cells>,
    lines: RowLines,
    /// Each file's name and first row.
    files: Vec<(String, usize)>,
    /// The separator of the last delimited file.
    pub separator: Option<u8>,
    /// Where the file that is being read lies among the bytes of all, as shares of them.
    span: Range<f64>,
    /// The same for the block that is being read, within that file.
    block: Range<f64>,
    /// The settings that were chosen for the file.
    pub found: Reading,
    pub notes: Vec<String>,
    pub asks: bool,
}

impl Sheet {
    pub fn begin_file(&mut self, name: &str, span: Range<f64>) {
        self.files.push((name.to_owned(), self.rows()));
        self.span = span;
    }

    pub fn begin_block(&mut self, span: Range<f64>) {
        self.block = span;
    }

    /// Now and then, tells `progress` what share of the file has been read, and makes room for the rest of the table.
    /// `share` gives that of the block.
    #[inline(always)]
    pub fn report(&mut self, progress: Progress, share: impl FnOnce() -> f64) {
        if self.rows().is_multiple_of(ROWS_PER_REPORT) {
            let within = |span: &Range<f64>, share: f64| span.start + share * (span.end - span.start);
            let share = within(&self.block, share());
            progress(share);
            let read = within(&self.span, share);
            let most = limits::ROWS.most.min(limits::CELLS.most / self.columns.len().max(1) as u64);
            let growth = (1.0 / read).min(most as f64 / self.rows() as f64);
            self.columns.iter_mut().for_each(|column| column.plan_for(growth));
        }
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.lines.rows()
    }

    /// The name of the file that is being read.
    pub fn file(&self) -> &str {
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

    /// A note that names the setting which would settle the matter.
    pub fn ask(&mut self, line: u32, text: &str) {
        self.notes.push(self.refuse(line, text).message);
        self.asks = true;
    }

    pub fn note_lines(&mut self, lines: &LineList, text: &str) {
        if let Some(lines) = lines.text() {
            self.notes.push(format!("{}, {lines}: {text}", self.file()));
        }
    }

    /// Where a column first has a spelling.
    pub fn place(&self, column: &Cells, code: usize) -> String {
        let row = column.spellings.codes.iter().position(|&cell| cell as usize == code).unwrap_or(0);
        let file = self.files.iter().rfind(|(_, first)| *first <= row);
        file.map_or_else(String::new, |(name, first)| match self.lines.of_row(row) {
            Some(line) => format!("{name}, line {line}"),
            None => format!("{name}, row {}", row - first + 1),
        })
    }

    /// The columns of a header's names, which are trimmed, and made up where they are missing or repeated.
    pub fn header<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<Vec<usize>> {
        let names = Vec::from_iter(names.map(str::trim));
        self.check(&limits::COLUMNS, names.len() as u64)?;
        let mut given = Vec::<String>::new();
        for (index, name) in names.into_iter().enumerate() {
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
            self.columns.push(Cells::named(name));
        } else if taken(index, &self.columns[index].name) {
            return Err(self.refuse(0, &format!("Column {name} is given twice.")));
        }
        let column = &mut self.columns[index];
        column.files += usize::from(column.last_file != self.files.len());
        column.last_file = self.files.len();
        Ok(index)
    }

    /// Sets a cell of the row that is being read.
    #[inline(always)]
    pub fn put(&mut self, column: usize, text: &str) {
        self.columns[column].put(self.lines.rows(), text);
    }

    #[inline(always)]
    pub fn end_row(&mut self, line: u32) -> Result<()> {
        self.lines.push(line);
        self.check(&limits::ROWS, self.rows() as u64)?;
        self.check(&limits::CELLS, self.rows() as u64 * self.columns.len() as u64)
    }

    #[inline(always)]
    pub fn check(&self, limit: &limits::Limit, found: u64) -> Result<()> {
        let named = |error| Error::new(ErrorKind::Limit, "file", format!("{}: {error}", self.file()));
        limit.check(found, "file").map_err(named)
    }

    /// Fills every column to the last row, and returns the row after each file's last.
    pub fn finish(&mut self) -> Vec<u32> {
        let (rows, files) = (self.rows(), self.files.len());
        for column in &mut self.columns {
            column.finish(rows);
            if column.files < files {
                let (name, have) = (&column.name, column.files);
                self.notes.push(format!("Column {name} is in {have} of the {files} files, and null in the others."));
            }
        }
        self.files.iter().skip(1).map(|(_, first)| *first).chain([rows]).map(|end| end as u32).collect()
    }
}
