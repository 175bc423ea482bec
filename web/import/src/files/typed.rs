//! Turns the sheet's text into typed columns, one at a time, letting go of each one's text as it is done.

use cutoff_base::file::{ColumnPreview, Reading};
use cutoff_base::table::time::{self, Instant};
use cutoff_base::table::{Column, ColumnBuilder, NULL_CODE, Type};
use cutoff_base::text::excerpt;
use cutoff_base::{Error, ErrorKind};
use cutoff_kernels::SLICE_ROWS;
use cutoff_kernels::vector::Vector;

use super::cells::{Cells, is_formula_error, is_missing};
use super::infer::{self, Inference, Remark, Rule};
use super::numerals::{Cell, Numerals};
use super::sheet::Sheet;
use super::{Result, column_named, dates, distinct, numbers};

/// Epoch seconds have this many digits from 1973 to 2286.
const SECONDS_DIGITS: std::ops::RangeInclusive<usize> = 9..=10;

pub fn columns(sheet: &mut Sheet, reading: &Reading) -> Result<Vec<(Column, ColumnPreview)>> {
    let mut chosen = vec![None; sheet.columns.len()];
    for (name, ty) in &reading.types {
        chosen[column_named(sheet.columns.iter().map(|cells| cells.name.as_str()), name, "read.types")?] = Some(*ty);
    }
    let marks = infer::marks_of(sheet);
    let shown = marks.iter().zip(&sheet.columns).filter(|(marks, cells)| cells.bare && marks.len() == 1);
    let shown = Vec::from_iter(shown.map(|(marks, _)| marks[0]));
    let usual_mark = shown.first().copied().filter(|first| shown.iter().all(|mark| mark == first));

    let mut built = Vec::new();
    for (index, chosen) in chosen.into_iter().enumerate() {
        let cells = &sheet.columns[index];
        let declared = if let ([ty], false) = (&cells.declared[..], cells.bare) { Some(*ty) } else { None };
        let mut inference = Inference::new(sheet, cells, reading, usual_mark);
        let remark = if declared.is_none() { inference.infer(&marks[index]) } else { None };
        let rule = Rule { ty: chosen.or(declared).unwrap_or(inference.rule.ty), ..inference.rule };
        // Choosing the type does not say which of two readings is meant.
        if let Some(Remark::Ask(question)) = remark.as_ref().filter(|_| inference.undecided && rule.ty != Type::String)
        {
            return Err(Error::new(ErrorKind::Data, "read", format!("Column {}: {question}", cells.name)));
        }
        if cells.numerals.as_ref().is_some_and(|numerals| !numerals.fit(rule.ty, rule.mark)) {
            sheet.columns[index].spell_out_numerals();
        }
        let cells = &sheet.columns[index];
        let is_as_spelt = rule.ty == Type::String && !rule.spaced;
        let mut converter = (!is_as_spelt).then(|| Converter::of(sheet, cells, rule)).transpose()?;
        let (name, change) = (cells.name.clone(), converter.as_mut().and_then(|converter| converter.change.take()));
        let failed = (rule.ty != Type::String).then(|| failed_formula(sheet, cells)).flatten();
        for remark in remark.filter(|_| chosen.is_none()).into_iter().chain(change).chain(failed) {
            let (Remark::Tell(text) | Remark::Ask(text)) = &remark;
            sheet.notes.push(format!("Column {name}: {text}"));
            sheet.asks |= matches!(remark, Remark::Ask(_));
        }
        let cells = std::mem::replace(&mut sheet.columns[index], Cells::named(&name));
        let (column, distinct) = match converter {
            Some(converter) => converter.finish(&cells.spellings.codes, cells.numerals),
            None => {
                let (texts, codes) = cells.spellings.into_distinct();
                let distinct = texts.len();
                (Column::of_texts(&name, texts, codes), distinct)
            }
        };
        let preview =
            ColumnPreview { name, ty: rule.ty, nulls: column.count_nulls() as u64, distinct: distinct as u64 };
        built.push((column, preview));
    }
    Ok(built)
}

/// A failed formula is null, but unlike NA it was not meant to be, so the user is told.
fn failed_formula(sheet: &Sheet, cells: &Cells) -> Option<Remark> {
    let (code, text) = cells.spellings.texts.entries().enumerate().find(|(_, text)| is_formula_error(text.trim()))?;
    let (text, place) = (excerpt(text.trim()), sheet.place(cells, code));
    Some(Remark::Tell(format!("A spreadsheet's errors, such as {text} ({place}), are read as null.")))
}

struct Converter {
    builder: ColumnBuilder,
    /// The cell of each spelling.
    spelt: Vector,
    rule: Rule,
    /// Whether the file gave the cells their type, so that a NaN was a value there.
    is_declared: bool,
    /// The first way in which a cell did not come through as it was written.
    change: Option<Remark>,
}

impl Converter {
    /// Converts each spelling.
    fn of(sheet: &Sheet, cells: &Cells, rule: Rule) -> Result<Self> {
        let texts = &cells.spellings.texts;
        let mut builder = ColumnBuilder::new(&cells.name, rule.ty, sheet.rows());
        builder.make_room(texts);
        let spelt = Vector { words: Vec::with_capacity(texts.len()), nulls: Vec::with_capacity(texts.len()) };
        let mut converter = Self { builder, spelt, rule, is_declared: !cells.declared.is_empty(), change: None };
        for (code, spelling) in texts.entries().enumerate() {
            let placed =
                |error| Error::new(ErrorKind::Data, "read.types", format!("{}: {error}", sheet.place(cells, code)));
            let cell = converter.cell(spelling).map_err(placed)?;
            converter.spelt.push(cell);
        }
        Ok(converter)
    }

    fn cell(&mut self, spelling: &str) -> Result<Option<i64>> {
        let (rule, text) = (self.rule, spelling.trim());
        match rule.ty {
            // Only text that follows a space is converted.
            Type::String if text.is_empty() => Ok(None),
            Type::String => {
                self.builder.parse(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text))
            }
            Type::Bytes if spelling.is_empty() => self.builder.parse(spelling),
            _ if is_missing(text) => {
                if self.is_declared && text == "NaN" {
                    self.change.get_or_insert(Remark::Tell("NaN is read as null.".into()));
                }
                Ok(None)
            }
            Type::Timestamp => self.timestamp(text),
            Type::Date => self.date(text),
            Type::Boolean | Type::Bytes => self.builder.parse(text),
            _ => {
                let number = rule.number(text);
                self.builder.parse(numbers::plain(&number, rule.mark).as_deref().unwrap_or(text))
            }
        }
    }

    fn date(&mut self, text: &str) -> Result<Option<i64>> {
        if let Some(midnight) = dates::parse_serial(text) {
            self.change.get_or_insert_with(|| {
                let day = time::format_date(midnight);
                Remark::Tell(format!("Numbers are read as a spreadsheet's days, so {text} is {day}."))
            });
            return Ok(Some(midnight));
        }
        let Some(instant) = self.instant(text)? else { return self.builder.parse(text) };
        // An offset can put the instant on another day in UTC than the one that is written.
        let written = dates::parse_day(text, self.rule.order);
        let midnight = written.unwrap_or(time::start_of_day(instant.milliseconds));
        if midnight != instant.milliseconds {
            self.change.get_or_insert_with(|| {
                let example = excerpt(text);
                Remark::Ask(format!(
                    "Times such as \"{example}\" keep only their day. As a TIMESTAMP (read.types) they keep the rest."
                ))
            });
        }
        Ok(Some(midnight))
    }

    /// The time that a text spells out, unless it is a count of milliseconds or no time at all.
    fn instant(&self, text: &str) -> Result<Option<Instant>> {
        if !numbers::is_digits(text) {
            return Ok(dates::parse(text, self.rule.order).map(|read| read.instant).or_else(|| Instant::parse(text)));
        }
        match dates::parse_digits(text) {
            None if text.len() == 8 => {
                let message = format!("Eight digits are a date, as in 20240131, and {text} is none.");
                Err(Error::new(ErrorKind::Data, "", message))
            }
            instant => Ok(instant),
        }
    }

    fn timestamp(&mut self, text: &str) -> Result<Option<i64>> {
        let written = self.instant(text)?;
        let cell = match written {
            Some(instant) => Some(instant.milliseconds),
            None => self.builder.parse(text)?,
        };
        if self.change.is_none() {
            self.change = match (written, cell) {
                (Some(instant), _) if instant.is_cut => Some(Remark::Ask(format!(
                    "Times such as \"{}\" are cut to the millisecond. As a STRING (read.types) they keep every digit.",
                    excerpt(text)
                ))),
                (None, Some(_)) if dates::parse_serial(text).is_some() => Some(Remark::Ask(format!(
                    "Numbers are read as epoch milliseconds, so {text} is in 1970. If they are a spreadsheet's days, make the column a DATE (read.types)."
                ))),
                (None, Some(milliseconds)) if SECONDS_DIGITS.contains(&text.len()) => Some(Remark::Tell(format!(
                    "Numbers are read as epoch milliseconds, not seconds, so {text} is {}.",
                    time::format(milliseconds)
                ))),
                _ => None,
            };
        }
        Ok(cell)
    }

    /// The column, and how many different values it has.
    fn finish(mut self, codes: &[u32], numerals: Option<Numerals>) -> (Column, usize) {
        codes.chunks(SLICE_ROWS).for_each(|codes| self.push_codes(codes));
        // The numerals' list is left with the words of its values, and gains those of the spellings.
        let mut values = numerals.map(|numerals| numerals.packed).unwrap_or_default();
        values.chunks_mut(SLICE_ROWS).for_each(|packed| self.push_numerals(packed));
        let column = self.builder.finish();
        let distinct = column.entries().unwrap_or_else(|| {
            if column.field.nullable {
                let mut rows = codes.len()..;
                values.retain(|_| rows.next().is_some_and(|row| column.cell(row).is_some()));
            }
            values.extend(self.spelt.cells().flatten());
            distinct::count(&mut values)
        });
        (column, distinct)
    }

    #[inline]
    fn cell_of(&self, code: u32) -> Option<i64> {
        if code == NULL_CODE { None } else { self.spelt.cell(code as usize) }
    }

    #[inline(never)]
    fn push_codes(&mut self, codes: &[u32]) {
        for &code in codes {
            self.builder.push(self.cell_of(code));
        }
    }

    /// It leaves each cell's word in its place.
    #[inline(never)]
    fn push_numerals(&mut self, packed: &mut [i64]) {
        for packed in packed {
            let cell = match Cell::unpacked(*packed) {
                Cell::Numeral(numeral) => numeral.word(self.rule.ty),
                Cell::Code(code) => self.cell_of(code),
            };
            self.builder.push(cell);
            *packed = cell.unwrap_or_default();
        }
    }
}
