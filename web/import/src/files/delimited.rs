//! CSV and its kin: reads the rows of a text into the sheet.

use cutoff_base::file::{Quoting, Reading};
use cutoff_base::text::counted;
use cutoff_kernels::SLICE_ROWS;

use super::blocks::Block;
use super::body::Body;
use super::layout::{self, Layout};
use super::lines::LineList;
use super::printed::{self, Footer};
use super::quotes::Survey;
use super::rows::{Dialect, Row, Rows};
use super::sheet::Sheet;
use super::{Progress, Result};

/// Whether a text's first block settles its layout, and has only plain rows.
pub fn starts_plainly(text: &str, reading: &Reading) -> bool {
    let Ok(layout) = Layout::find(&mut Sheet::default(), text, reading) else { return false };
    // Whether dashes under the header are a rule can depend on the file's footer.
    let mut rows = Rows::new(text, layout.start, layout.dialect);
    let has_dashes = rows.all().filter(|row| row.line >= layout.first_line).take(2).any(|row| printed::is_drawn(&row));
    let is_usual = layout.dialect.quoting == reading.quoting.unwrap_or(Quoting::Doubled);
    layout.is_settled && is_usual && !has_dashes && is_plain(&text[layout.start..], layout.dialect)
}

/// Whether some rows cast no doubt on their quoting, and end in nothing that could be a footer.
fn is_plain(text: &str, Dialect { separator, quoting }: Dialect) -> bool {
    Survey::of_later(text, separator, quoting).is_plain() && !Footer::may_end(text)
}

/// Reads the lines below the first.
pub struct Reader {
    body: Body,
    columns: Vec<usize>,
    header_cells: usize,
}

impl Reader {
    /// Finds the layout of a text or of its first block, and reads that.
    pub fn begin(sheet: &mut Sheet, text: &str, reading: &Reading, progress: Progress) -> Result<Self> {
        let layout = Layout::find(sheet, text, reading)?;
        let mut rows = Rows::new(text, layout.start, layout.dialect);
        let Some(first) = rows.all().find(|row| row.line >= layout.first_line) else {
            let cause = "The header line (read.headerLine) is past the end of the file.";
            return Err(sheet.refuse(layout.first_line, cause));
        };
        let mut above = LineList::default();
        (1..first.line).for_each(|line| above.push(line));
        sheet.note_lines(&above, "Passed over, as above the header.");

        let columns = name_columns(sheet, &first, &layout)?;
        if !layout.has_header {
            add_row(sheet, &columns, &first)?;
        }
        let mut reader = Self { columns, header_cells: first.cells.len(), body: Body::new(layout, first) };
        while reader.read_slice(sheet, &mut rows, progress)? {}
        Ok(reader)
    }

    pub fn finds_plain(&self, block: Block) -> bool {
        is_plain(block.text, self.body.layout.dialect)
    }

    pub fn read_block(&mut self, sheet: &mut Sheet, block: Block, progress: Progress) -> Result<()> {
        let mut rows = Rows::of(block, 0, self.body.layout.dialect);
        while self.read_slice(sheet, &mut rows, progress)? {}
        Ok(())
    }

    /// Reads the rest of the text, unless that may be quoted in another way than the blocks before it. Says whether it did.
    pub fn read_last(&mut self, sheet: &mut Sheet, rest: Block, reading: &Reading, progress: Progress) -> Result<bool> {
        let layout = &mut self.body.layout;
        layout.footer = Footer::of(rest);
        let rows = Block { text: &rest.text[..layout.footer.map_or(rest.text.len(), |footer| footer.offset)], ..rest };
        let Dialect { separator, quoting } = layout.dialect;
        // Whether a cell swallows rows is judged by the rows above it, which may be gone.
        let may_swallow = Survey::of_later(rows.text, separator, quoting).swallowing.is_some();
        if may_swallow || layout::quoting(sheet, rows, 0, separator, reading)? != quoting {
            return Ok(false);
        }
        self.read_block(sheet, rest, progress).map(|()| true)
    }

    pub fn end(self, sheet: &mut Sheet) {
        self.columns.iter().for_each(|&column| sheet.columns[column].bare = true);
        self.body.tell(sheet);
    }

    /// Says whether there may be more.
    #[inline(never)]
    fn read_slice(&mut self, sheet: &mut Sheet, rows: &mut Rows, progress: Progress) -> Result<bool> {
        let mut row = Row::default();
        for _ in 0..SLICE_ROWS {
            if !rows.next(&mut row) {
                return Ok(false);
            }
            if !self.body.admits(&row, self.columns.len()) {
                continue;
            }
            if row.cells.len() > self.columns.len() {
                widen(sheet, &mut self.columns, &row, self.header_cells)?;
            }
            add_row(sheet, &self.columns, &row)?;
            sheet.report(progress, || rows.share_read());
        }
        Ok(true)
    }
}

#[inline(always)]
fn add_row(sheet: &mut Sheet, columns: &[usize], row: &Row) -> Result<()> {
    for (&column, cell) in columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty()) {
        sheet.put(column, cell);
    }
    sheet.end_row(row.line)
}

/// The sheet's columns for the table's first row. An empty name is made up.
fn name_columns(sheet: &mut Sheet, first: &Row, layout: &Layout) -> Result<Vec<usize>> {
    if !layout.has_header {
        return sheet.header(std::iter::repeat_n("", first.cells.len()));
    }
    let mut names = Vec::from_iter(first.cells.iter().take(first.width()));
    if let Some(place) = layout.unnamed {
        names.insert(place.min(names.len()), "");
    }
    sheet.header(names.into_iter())
}

/// An empty cell at the end of the header becomes a column once a row has something beneath it.
fn widen(sheet: &mut Sheet, columns: &mut Vec<usize>, row: &Row, header_cells: usize) -> Result<()> {
    if row.width() > header_cells.max(columns.len()) {
        let cause = format!(
            "The row has {}, and the header has {}. Put quotes around a cell that holds the separator.",
            counted(row.width() as u64, "cell"),
            columns.len()
        );
        return Err(sheet.refuse(row.line, &cause));
    }
    while columns.len() < row.width() {
        let column = sheet.column(&format!("column_{}", columns.len() + 1), &|column, _| columns.contains(&column))?;
        columns.push(column);
    }
    Ok(())
}
