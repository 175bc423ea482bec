//! JSON Lines, JSON arrays of objects, and a table within one JSON object.

use cutoff_base::file::Reading;
use cutoff_base::text::{counted, excerpt};
use cutoff_base::{Error, ErrorKind, limits};
use serde_json::value::RawValue;

use super::json::{self, Members};
use super::lines::Lines;
use super::shapes::{self, Shape};
use super::sheet::Sheet;
use super::{Progress, Result};

/// The value of `read.jsonRows` that makes the object one row.
const ONE_ROW: &str = "row";

struct Reader<'a> {
    sheet: &'a mut Sheet,
    text: &'a str,
    lines: Lines<'a>,
    progress: Progress<'a>,
    /// The columns of the row before, which nearly always has the same keys in the same order.
    known: Vec<usize>,
}

/// With `is_lines`, the file's name says that each value is a row.
pub fn read(sheet: &mut Sheet, text: &str, is_lines: bool, reading: &Reading, progress: Progress) -> Result<()> {
    let first_row = sheet.rows();
    let mut reader = Reader { sheet, text, lines: Lines::of(text), progress, known: Vec::new() };
    let mut has_table = false;
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| reader.sheet.refuse(error.line() as u32, &json::fault(text, &error)))?;
        let is_whole_file = value.get().len() == text.trim().len();
        let may_hold_table = reading.json_rows.is_some() || is_whole_file && !is_lines;
        let shape = match json::items(value) {
            Some(rows) => Shape::Objects(rows),
            None if may_hold_table => reader.table_in(value, reading.json_rows.as_deref())?,
            None => Shape::Objects(vec![value]),
        };
        has_table |= matches!(shape, Shape::Lists(..));
        reader.add(shape)?;
    }
    if sheet.rows() == first_row && !has_table || sheet.columns.is_empty() {
        return Err(sheet.refuse(0, "The file is empty: it has no object with a key."));
    }
    Ok(())
}

impl<'a> Reader<'a> {
    /// The rows that an object holds at the path that is `given`, or else wherever they are found.
    fn table_in(&mut self, object: &'a RawValue, given: Option<&str>) -> Result<Shape<'a>> {
        let one_row = Shape::Objects(vec![object]);
        if let Some(path) = given {
            let missing = || {
                let message = self.sheet.refuse(0, &format!("There are no rows at {}.", excerpt(path))).message;
                Error::new(ErrorKind::Setting, "read.jsonRows", message)
            };
            return if path == ONE_ROW {
                Ok(one_row)
            } else {
                shapes::at(object, path).and_then(Shape::of).ok_or_else(missing)
            };
        }
        let Some((path, shape)) = shapes::find(object) else {
            if Members::of(object)
                .is_some_and(|members| members.0.iter().any(|(_, value)| value.get().starts_with(['[', '{'])))
            {
                self.sheet.ask(0, "The file is one object with no table in it, so it is one row. See read.jsonRows.");
            }
            self.sheet.found.json_rows = Some(ONE_ROW.into());
            return Ok(one_row);
        };
        if shapes::is_partial_reply(object) {
            self.sheet.ask(0, "Pinot marks this reply as partial, or as having exceptions, so rows may be missing.");
        }
        let rows = counted(shape.rows() as u64, "row");
        let place = match (path.as_str(), &shape) {
            (".", Shape::Columns(_)) => {
                format!("The object holds {rows}, a column at a time. Their labels are left out.")
            }
            (".", _) => format!("The object holds {rows}."),
            _ => format!("The object holds {rows} at {}, and the rest of it is passed over.", excerpt(&path)),
        };
        self.sheet.ask(
            0,
            &format!(
                "{place} For other rows, set read.jsonRows to their path; for the object as one row, to {ONE_ROW}."
            ),
        );
        self.sheet.found.json_rows = Some(path);
        Ok(shape)
    }

    fn add(&mut self, shape: Shape) -> Result<()> {
        match &shape {
            Shape::Objects(rows) => rows.iter().try_for_each(|row| self.add_object(row)),
            Shape::Lists(names, rows) => {
                let columns = self.sheet.header(names.iter().map(String::as_str))?;
                rows.iter().try_for_each(|row| self.add_list(&columns, row))
            }
            Shape::Columns(given) => {
                let columns = self.sheet.header(given.iter().map(|(name, _)| name.as_str()))?;
                for row in 0..shape.rows() {
                    columns.iter().zip(given).try_for_each(|(&column, (_, cells))| self.put(column, cells[row], 0))?;
                    self.sheet.end_row(0)?;
                }
                Ok(())
            }
        }
    }

    fn offset_of(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn end_row(&mut self, row: &RawValue, line: u32) -> Result<()> {
        self.sheet.end_row(line)?;
        let (offset, length) = (self.offset_of(row), self.text.len());
        self.sheet.report(self.progress, || offset as f64 / length as f64);
        Ok(())
    }

    fn add_list(&mut self, columns: &[usize], row: &RawValue) -> Result<()> {
        let (line, cells) = (self.lines.at(self.offset_of(row)), json::items(row).unwrap_or_default());
        if cells.len() != columns.len() {
            let cause = format!(
                "The row has {}, and there are {}.",
                counted(cells.len() as u64, "cell"),
                counted(columns.len() as u64, "column")
            );
            return Err(self.sheet.refuse(line, &cause));
        }
        columns.iter().zip(cells).try_for_each(|(&column, cell)| self.put(column, cell, line))?;
        self.end_row(row, line)
    }

    fn add_object(&mut self, row: &RawValue) -> Result<()> {
        let line = self.lines.at(self.offset_of(row));
        let Members(members) = serde_json::from_str(row.get()).map_err(|error| self.unreadable(line, &error))?;
        self.sheet.check(&limits::COLUMNS, members.len() as u64)?;
        let keys = || members.iter().map(|(key, _)| Some(key.trim()).filter(|key| !key.is_empty()).unwrap_or("column"));
        for (place, (key, (_, value))) in keys().zip(&members).enumerate() {
            if self.known.get(place).is_none_or(|&column| self.sheet.columns[column].name != key) {
                self.known.truncate(place);
                if keys().take(place).any(|earlier| earlier == key) {
                    return Err(self.sheet.refuse(line, &format!("The object has the key {key} twice.")));
                }
                // A column whose name differs only in case is not this key's if the row spells that name too.
                let is_claimed = |name: &str| name != key && keys().any(|other| other == name);
                let column =
                    self.sheet.column(key, &|column, name| self.known.contains(&column) || is_claimed(name))?;
                self.known.push(column);
            }
            self.put(self.known[place], value, line)?;
        }
        self.end_row(row, line)
    }

    fn put(&mut self, column: usize, value: &RawValue, line: u32) -> Result<()> {
        let text = value.get();
        match text.as_bytes().first() {
            Some(b'n') => {}
            Some(b'"') => {
                let text: String = serde_json::from_str(text).map_err(|error| self.unreadable(line, &error))?;
                self.sheet.put(column, &text);
            }
            Some(b'[' | b'{') => self.sheet.put(column, &json::compact(text)),
            first => {
                self.sheet.columns[column].bare = true;
                self.sheet.columns[column].has_json_number |= !matches!(first, Some(b't' | b'f'));
                self.sheet.put(column, text);
            }
        }
        Ok(())
    }

    fn unreadable(&self, line: u32, error: &serde_json::Error) -> Error {
        self.sheet.refuse(line, &format!("The JSON cannot be read: {}.", json::cause(error)))
    }
}
