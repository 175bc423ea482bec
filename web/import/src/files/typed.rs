//! Turns the sheet's text into typed columns, one at a time, letting go of each one's text as it is done.

use cutoff_base::file::{ColumnPreview, Reading};
use cutoff_base::table::time::{self, Instant};
use cutoff_base::table::{Column, ColumnBuilder, Type};
use cutoff_base::text::excerpt;
use cutoff_base::{Error, ErrorKind};
use cutoff_kernels::RowSet;

use super::cells::{Cells, NULL, is_formula_error, is_missing};
use super::infer::{self, Inference, Remark, Rule};
use super::numerals::{Cell, Numerals};
use super::sheet::Sheet;
use super::{Result, column_named, dates, numbers};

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
        let mut converter = Converter::new(cells, rule, sheet.rows());
        let words = converter.words(sheet, cells)?;
        let (name, change) = (cells.name.clone(), converter.change.take());
        let failed = (rule.ty != Type::String).then(|| failed_formula(sheet, cells)).flatten();
        for remark in remark.filter(|_| chosen.is_none()).into_iter().chain(change).chain(failed) {
            let (Remark::Tell(text) | Remark::Ask(text)) = &remark;
            sheet.notes.push(format!("Column {name}: {text}"));
            sheet.asks |= matches!(remark, Remark::Ask(_));
        }
        let Cells { codes, numerals, .. } = std::mem::replace(&mut sheet.columns[index], Cells::named(&name));
        built.push(converter.finish(name, &codes, numerals, words));
    }
    Ok(built)
}

/// A failed formula is null, but unlike NA it was not meant to be, so the user is told.
fn failed_formula(sheet: &Sheet, cells: &Cells) -> Option<Remark> {
    let (code, text) = cells.spellings.entries().enumerate().find(|(_, text)| is_formula_error(text.trim()))?;
    let (text, place) = (excerpt(text.trim()), sheet.place(cells, code));
    Some(Remark::Tell(format!("A spreadsheet's errors, such as {text} ({place}), are read as null.")))
}

/// The word of each spelling, and whether it is null instead.
struct Words {
    words: Vec<i64>,
    nulls: Vec<bool>,
}

struct Converter {
    builder: ColumnBuilder,
    rule: Rule,
    /// Whether the file gave the cells their type, so that a NaN was a value there.
    is_declared: bool,
    /// The first way in which a cell did not come through as it was written.
    change: Option<Remark>,
}

impl Converter {
    fn new(cells: &Cells, rule: Rule, rows: usize) -> Self {
        let mut builder = ColumnBuilder::new(&cells.name, rule.ty, rows);
        builder.make_room(&cells.spellings);
        Self { builder, rule, is_declared: !cells.declared.is_empty(), change: None }
    }

    fn words(&mut self, sheet: &Sheet, cells: &Cells) -> Result<Words> {
        let count = cells.spellings.len();
        let mut all = Words { words: Vec::with_capacity(count), nulls: Vec::with_capacity(count) };
        for (code, spelling) in cells.spellings.entries().enumerate() {
            let placed =
                |error| Error::new(ErrorKind::Data, "read.types", format!("{}: {error}", sheet.place(cells, code)));
            let cell = self.cell(spelling).map_err(placed)?;
            all.words.push(cell.unwrap_or_default());
            all.nulls.push(cell.is_none());
        }
        Ok(all)
    }

    fn cell(&mut self, spelling: &str) -> Result<Option<i64>> {
        let (rule, text) = (self.rule, spelling.trim());
        match rule.ty {
            Type::String if rule.spaced && text.is_empty() => Ok(None),
            Type::String if rule.spaced => {
                self.builder.parse(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text))
            }
            Type::String => self.builder.parse(spelling),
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

    fn finish(
        mut self,
        name: String,
        codes: &[u32],
        numerals: Option<Numerals>,
        Words { words, nulls: are_null }: Words,
    ) -> (Column, ColumnPreview) {
        let (ty, mut nulls) = (self.rule.ty, 0);
        let coded = |code: u32| (code != NULL && !are_null[code as usize]).then(|| words[code as usize]);
        let mut push = |cell: Option<i64>| {
            nulls += u64::from(cell.is_none());
            self.builder.push(cell);
        };
        codes.iter().for_each(|&code| push(coded(code)));
        // The numerals' list is left with the words of its values, and gains those of the spellings.
        let mut values = numerals.map(|numerals| numerals.packed).unwrap_or_default();
        values.retain_mut(|packed| {
            let cell = match Cell::unpacked(*packed) {
                Cell::Numeral(numeral) => numeral.word(ty),
                Cell::Code(code) => coded(code),
            };
            push(cell);
            *packed = cell.unwrap_or_default();
            cell.is_some()
        });
        let column = self.builder.finish();
        let distinct = column.entries().unwrap_or_else(|| {
            values.extend((0..words.len() as u32).filter_map(coded));
            count_distinct(&values)
        });
        (column, ColumnPreview { name, ty, nulls, distinct: distinct as u64 })
    }
}

/// Words that lie close together are marked in a bitmap, which stays in the cache when a hash set would not.
fn count_distinct(words: &[i64]) -> usize {
    let (least, most) =
        words.iter().fold((i64::MAX, i64::MIN), |(least, most), &word| (word.min(least), word.max(most)));
    let bitmap_words = most.abs_diff(least) / 64 + 1;
    if bitmap_words > words.len() as u64 {
        let mut seen = RowSet::new(1);
        seen.extend(words, usize::MAX);
        return seen.len();
    }
    let mut bitmap = vec![0u64; bitmap_words as usize];
    words.iter().map(|word| word.abs_diff(least)).for_each(|bit| bitmap[(bit / 64) as usize] |= 1 << (bit % 64));
    bitmap.iter().map(|bits| bits.count_ones() as usize).sum()
}
