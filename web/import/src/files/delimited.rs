//! CSV and its kin: reads the rows of a text into the sheet.

use cutoff_base::file::Reading;
use cutoff_base::text::counted;
use cutoff_kernels::SLICE;

use super::body::Body;
use super::layout::Layout;
use super::lines::LineList;
use super::rows::{Row, Rows};
use super::sheet::Sheet;
use super::{Progress, Result};

pub fn read(sheet: &mut Sheet, text: &str, reading: &Reading, progress: Progress) -> Result<()> {
    let layout = Layout::find(sheet, text, reading)?;
    let mut rows = Rows::new(text, layout.start, layout.dialect);
    let Some(first) = rows.all().find(|row| row.line >= layout.first_line) else {
        return Err(sheet.refuse(layout.first_line, "The header line (read.headerLine) is past the end of the file."));
    };
    let mut above = LineList::default();
    (1..first.line).for_each(|line| above.push(line));
    sheet.note_lines(&above, "Passed over, as above the header.");

    let columns = name_columns(sheet, &first, &layout)?;
    if !layout.has_header {
        add_row(sheet, &columns, &first)?;
    }
    let mut reader = Reader { rows, body: Body::new(&layout, &first), columns, header_cells: first.cells.len() };
    while reader.read_slice(sheet, progress)? {}
    reader.columns.iter().for_each(|&column| sheet.columns[column].bare = true);
    reader.body.tell(sheet);
    Ok(())
}

/// Reads the lines below the first.
struct Reader<'a> {
    rows: Rows<'a>,
    body: Body<'a>,
    columns: Vec<usize>,
    header_cells: usize,
}

impl Reader<'_> {
    /// Says whether there may be more.
    #[inline(never)]
    fn read_slice(&mut self, sheet: &mut Sheet, progress: Progress) -> Result<bool> {
        let mut row = Row::default();
        for _ in 0..SLICE {
            if !self.rows.next(&mut row) {
                return Ok(false);
            }
            if !self.body.admits(&row, self.columns.len()) {
                continue;
            }
            if row.cells.len() > self.columns.len() {
                widen(sheet, &mut self.columns, &row, self.header_cells)?;
            }
            add_row(sheet, &self.columns, &row)?;
            sheet.report(progress, || self.rows.share_read());
        }
        Ok(true)
    }
}

#[inline]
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
