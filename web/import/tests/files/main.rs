//! The readers of users' files, tried on what real programs write.

mod blocks;
mod cells;
mod lines;
mod numerals;
mod round_trip;

use cutoff_base::file::{FileRequest, Preview};
use cutoff_base::table::{Table, Type};
use cutoff_base::{Error, json};
use cutoff_import::files::Import;

/// A file that has been read.
struct Read {
    table: Table,
    preview: Preview,
}

impl Read {
    fn names(&self) -> Vec<&str> {
        self.preview.columns.iter().map(|column| column.name.as_str()).collect()
    }

    fn types(&self) -> Vec<Type> {
        self.preview.columns.iter().map(|column| column.ty).collect()
    }

    fn rows(&self) -> Vec<Vec<Option<String>>> {
        let row = |row| {
            let cells = self.table.columns().iter().map(|column| (column, column.cell(row)));
            cells.map(|(column, cell)| cell.map(|_| column.field.text(cell))).collect()
        };
        (0..self.table.rows()).map(row).collect()
    }

    /// The names and then the rows, as in `id name / 1 Al / 2 ∅`.
    fn shown(&self) -> String {
        let line =
            |row: Vec<Option<String>>| Vec::from_iter(row.iter().map(|cell| cell.as_deref().unwrap_or("∅"))).join(" ");
        Vec::from_iter([self.names().join(" ")].into_iter().chain(self.rows().into_iter().map(line))).join(" / ")
    }

    #[track_caller]
    fn assert_noted(&self, words: &str) {
        assert!(self.preview.notes.iter().any(|note| note.contains(words)), "{words}: {:?}", self.preview.notes);
    }
}

/// `settings` is the JSON of a scenario's `read`.
fn try_read(name: &str, text: &str, settings: &str) -> Result<Read, Error> {
    let request = FileRequest { paths: vec![name.into()], read: json::parse(settings, "read")?, fingerprint: None };
    let mut import = Import::new(request, vec![text.len() as u64])?;
    import.begin_file(name);
    import.push(text.as_bytes(), &|_| {})?;
    import.end_file(&|_| {})?;
    import.finish().map(|(table, preview)| Read { table, preview })
}

#[track_caller]
fn read_with(text: &str, settings: &str) -> Read {
    try_read("t.csv", text, settings).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
fn read(text: &str) -> Read {
    read_with(text, "{}")
}

/// Checks that each text is read as the table beside it, and lists all that are not.
#[track_caller]
fn assert_tables(cases: &[(&str, &str)]) {
    let mismatch = |&(text, wanted): &(&str, &str)| {
        let found = try_read("t.csv", text, "{}").map_or_else(|error| error.message, |read| read.shown());
        (found != wanted).then(|| format!("{text:?}\n  is    {found}\n  and not {wanted}"))
    };
    let mismatches = Vec::from_iter(cases.iter().filter_map(mismatch));
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
