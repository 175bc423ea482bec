//! Which lines below the header are rows. A line is passed over only if it cannot be a row of this table.

use cutoff_base::text::counted;

use super::layout::Layout;
use super::lines::LineList;
use super::rows::Row;
use super::sheet::Sheet;
use super::{comments, printed};

const TOTALS: [&str; 3] = ["total", "subtotal", "grand total"];

/// Sorts the lines of a table as they come, and keeps those that the user should hear of.
pub struct Body {
    pub layout: Layout,
    /// The table's first row, which may be its header.
    first: Row,
    /// The last line of the header, or of its latest repeat.
    header_end: u32,
    previous_line: u32,
    /// The rows since the top or the last count, and the empty lines among them.
    rows: u64,
    gaps: u64,
    is_in_footer: bool,
    miscount: Option<String>,
    empty: LineList,
    repeated: LineList,
    frame: LineList,
    comments: LineList,
    short: LineList,
    totals: LineList,
    kept_comments: LineList,
}

impl Body {
    pub fn new(layout: Layout, first: Row) -> Self {
        let list = LineList::default;
        Self {
            header_end: first.last_line,
            previous_line: first.last_line,
            rows: u64::from(!layout.has_header),
            layout,
            first,
            gaps: 0,
            is_in_footer: false,
            miscount: None,
            empty: list(),
            repeated: list(),
            frame: list(),
            comments: list(),
            short: list(),
            totals: list(),
            kept_comments: list(),
        }
    }

    /// Whether the next line is a row of a table that has this many columns.
    #[inline(always)]
    pub fn admits(&mut self, row: &Row, columns: usize) -> bool {
        for line in self.previous_line + 1..row.line {
            self.empty.push(line);
            self.gaps += 1;
        }
        self.previous_line = row.last_line;
        if row.is_blank && row.cells.len() < columns {
            self.empty.push(row.line);
        } else if self.layout.has_header && columns > 1 && self.repeats_first(row) {
            self.header_end = row.last_line;
            self.repeated.push(row.line);
        } else if self.is_rule(row, columns) || self.takes_count(row, columns) {
            self.frame.push(row.line);
        } else if row.starts_with_hash && self.is_comment(row, columns) {
            self.comments.push(row.line);
        } else {
            self.keep(row, columns);
            return true;
        }
        false
    }

    /// The lengths differ for nearly every row, which spares comparing its cells.
    fn repeats_first(&self, row: &Row) -> bool {
        row.cells.as_slice().len() == self.first.cells.as_slice().len() && row.cells == self.first.cells
    }

    fn keep(&mut self, row: &Row, columns: usize) {
        self.rows += 1;
        if row.cells.len() < columns {
            self.short.push(row.line);
        }
        if row.cells.get(0).is_some_and(|first| TOTALS.iter().any(|label| first.eq_ignore_ascii_case(label))) {
            self.totals.push(row.line);
        }
        if comments::reads_as_comment(row) {
            self.kept_comments.push(row.line);
        }
    }

    fn is_rule(&self, row: &Row, columns: usize) -> bool {
        let is_under_header = self.layout.has_header && row.line == self.header_end + 1;
        columns > 1 && printed::is_border(row)
            || is_under_header && printed::underlines(row, &self.first, self.layout.footer.is_some())
    }

    /// Whether the line is a client's count of rows. One that could be a row must also state the right number.
    fn takes_count(&mut self, row: &Row, columns: usize) -> bool {
        if self.is_in_footer {
            return true;
        }
        let footer = self.layout.footer.filter(|footer| footer.line == row.line);
        let count = match footer {
            Some(footer) => Some(footer.count),
            // Several results may have been written to one file.
            None if columns > 1 && row.cells.len() == 1 => printed::count_in(&row.cells[0]),
            None => None,
        };
        let Some(count) = count else { return false };
        // A client prints a null in a single column as an empty line, and counts it.
        let is_right = (self.rows..=self.rows + self.gaps).contains(&count);
        if !(is_right || footer.is_some() && columns > 1 && row.width() == 1) {
            return false;
        }
        if count != self.rows {
            let (stated, found) = (counted(count, "row"), counted(self.rows, "row"));
            self.miscount =
                Some(format!("The count on line {} says {stated}, but the table above it has {found}.", row.line));
        }
        (self.rows, self.gaps, self.is_in_footer) = (0, 0, footer.is_some());
        true
    }

    /// Whether a line that starts with `#` has another number of cells than a row has.
    fn is_comment(&self, row: &Row, columns: usize) -> bool {
        let fits = row.cells.len() >= columns && row.width() <= columns.max(self.first.cells.len());
        let is_like_other_rows = self.layout.has_hash_values && comments::starts_with_value(row);
        // A quote in a comment can run over the lines below it, which must not be lost with it.
        !fits && !is_like_other_rows && row.line == row.last_line
    }

    pub fn tell(&self, sheet: &mut Sheet) {
        sheet.note_lines(&self.empty, "Passed over, as empty.");
        sheet.note_lines(&self.repeated, "Passed over, as a repeat of the header.");
        sheet.note_lines(&self.frame, "Passed over, as the rule or the row count of a printed table.");
        sheet.note_lines(&self.comments, "Passed over, as a comment.");
        sheet.note_lines(&self.short, "Fewer cells than the header has. The missing ones are null.");
        sheet.note_lines(&self.totals, "This may be a total of other rows. It is kept as a row.");
        sheet.note_lines(&self.kept_comments, "This may be a comment. It is kept, since it could be a row.");
        if let Some(miscount) = &self.miscount {
            sheet.note(miscount);
        }
    }
}
