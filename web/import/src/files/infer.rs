//! Gives each column the type that all its cells have, and says where that took a choice.

use std::borrow::Cow;

use cutoff_core::scenario::{ColumnPreview, DateOrder, DecimalMark, Reading};
use cutoff_core::table::{Column, ColumnBuilder, Type};
use cutoff_core::text::excerpt;
use cutoff_core::{Error, ErrorKind};

use super::sheet::{Cells, NULL, Sheet};
use super::{Result, column_named, dates, numbers};

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

/// How a column's spellings become cells.
#[derive(Clone, Copy)]
struct Rule {
    ty: Type,
    mark: DecimalMark,
    order: DateOrder,
    /// Whether every cell follows a space that belongs to the separator.
    spaced: bool,
}

/// Something about a column that the user should know.
enum Remark {
    Tell(String),
    /// It names the setting that would settle the matter.
    Ask(String),
}

/// Null in a column of anything but text.
fn is_missing(text: &str) -> bool {
    ["", "NA", "N/A", "NULL", "NaN"].iter().any(|marker| marker.eq_ignore_ascii_case(text))
}

/// The trimmed spellings that are not missing, with their codes.
fn values(cells: &Cells) -> Vec<(usize, &str)> {
    cells.spellings.entries().map(str::trim).enumerate().filter(|(_, text)| !is_missing(text)).collect()
}

/// The decimal marks with which every value is a number, and whether they give different numbers.
fn fitting_marks(values: &[(usize, &str)]) -> (Vec<DecimalMark>, bool) {
    let fits = |mark: &DecimalMark| {
        values.iter().all(|(_, text)| numbers::plain(text, *mark).is_some() || numbers::is_infinity(text))
    };
    (MARKS.into_iter().filter(fits).collect(), values.iter().any(|(_, text)| text.contains([',', '.'])))
}

pub fn columns(sheet: &mut Sheet, reading: &Reading) -> Result<Vec<(Column, ColumnPreview)>> {
    let mut chosen = vec![None; sheet.columns.len()];
    for (name, ty) in &reading.types {
        chosen[column_named(sheet.columns.iter().map(|cells| cells.name.as_str()), name, "read.types")?] = Some(*ty);
    }
    let mut shown = Vec::new();
    for cells in sheet.columns.iter().filter(|cells| cells.bare) {
        shown.extend(Some(fitting_marks(&values(cells)).0).filter(|marks| marks.len() == 1).into_iter().flatten());
    }
    let usual_mark = shown.first().copied().filter(|first| shown.iter().all(|mark| mark == first));

    let mut built = Vec::new();
    for (index, chosen) in chosen.into_iter().enumerate() {
        let cells = &sheet.columns[index];
        let declared = if let ([ty], false) = (&cells.declared[..], cells.bare) { Some(*ty) } else { None };
        let mut inference = Inference::new(sheet, cells, reading, usual_mark);
        let remark = if declared.is_none() { inference.infer() } else { None };
        let mut rule = inference.rule;
        rule.ty = chosen.or(declared).unwrap_or(rule.ty);
        built.push(match (build(sheet, cells, rule), &remark, chosen) {
            // Choosing the type does not say which of two readings is meant.
            (_, Some(Remark::Ask(question)), Some(ty)) if inference.undecided && ty != Type::String => {
                return Err(Error::new(ErrorKind::Data, "read", format!("Column {}: {question}", cells.name)));
            }
            (column, ..) => column?,
        });
        if let Some(Remark::Tell(text) | Remark::Ask(text)) = remark.as_ref().filter(|_| chosen.is_none()) {
            sheet.notes.push(format!("Column {}: {text}", sheet.columns[index].name));
            sheet.asks |= matches!(remark, Some(Remark::Ask(_)));
        }
        sheet.columns[index].codes = Vec::new();
    }
    Ok(built)
}

struct Inference<'a> {
    sheet: &'a Sheet,
    cells: &'a Cells,
    values: Vec<(usize, &'a str)>,
    reading: &'a Reading,
    given_mark: Option<DecimalMark>,
    /// The mark that the table's other numbers show, if they agree.
    usual_mark: Option<DecimalMark>,
    rule: Rule,
    /// Whether the cells have two readings, and nothing says which is meant.
    undecided: bool,
}

impl<'a> Inference<'a> {
    fn new(sheet: &'a Sheet, cells: &'a Cells, reading: &'a Reading, usual_mark: Option<DecimalMark>) -> Self {
        let given_mark = if cells.has_json_number { Some(DecimalMark::Point) } else { reading.decimal };
        let mark = given_mark.filter(|_| cells.declared.is_empty()).unwrap_or(DecimalMark::Point);
        let spaced = is_spaced(sheet, cells);
        let rule = Rule { ty: Type::String, mark, order: reading.dates.unwrap_or(DateOrder::DayFirst), spaced };
        Self { sheet, cells, values: values(cells), reading, given_mark, usual_mark, rule, undecided: false }
    }

    fn all(&self, test: impl Fn(&str) -> bool) -> bool {
        self.values.iter().all(|(_, text)| test(text))
    }

    /// Quotes the first value that passes a test, with its place.
    fn example(&self, test: impl Fn(&str) -> bool) -> Option<String> {
        let (code, text) = self.values.iter().find(|(_, text)| test(text))?;
        Some(format!("\"{}\" ({})", excerpt(text), self.sheet.place(self.cells, *code)))
    }

    fn infer(&mut self) -> Option<Remark> {
        let (marks, differ) = fitting_marks(&self.values);
        let is_boolean = |text: &str| text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false");
        if self.all(numbers::is_infinity) {
            self.text()
        } else if !marks.is_empty() {
            self.number(&marks, differ)
        } else if self.cells.bare && self.all(is_boolean) {
            self.rule.ty = Type::Boolean;
            None
        } else {
            let fits = |order: &DateOrder| self.all(|text| dates::parse(text, *order).is_some());
            match Vec::from_iter(ORDERS.into_iter().filter(fits))[..] {
                [] => self.text(),
                ref orders => self.timestamp(orders),
            }
        }
    }

    fn number(&mut self, marks: &[DecimalMark], differ: bool) -> Option<Remark> {
        const SETTING: &str = "the decimal mark (read.decimal)";
        let marked = || self.example(|text| text.contains([',', '.'])).unwrap_or_default();
        let has_comma = !self.all(|text| !text.contains(','));
        let comma_is_free = self.sheet.separator.is_some_and(|separator| separator != b',');
        let semicolons = self.sheet.separator == Some(b';');
        let given = self.given_mark.filter(|mark| marks.contains(mark));
        let (mark, remark) = match (given, marks, self.usual_mark) {
            (Some(mark), ..) => (mark, None),
            _ if !differ => (DecimalMark::Point, None),
            (None, [DecimalMark::Point], _) => (DecimalMark::Point, None),
            (None, [DecimalMark::Comma], _) if comma_is_free => (DecimalMark::Comma, None),
            (None, [_, _], Some(usual)) if usual == DecimalMark::Point || comma_is_free => (usual, None),
            (None, [_, _], _) if !has_comma && !semicolons => (DecimalMark::Point, None),
            (None, [_, _], _) if semicolons => {
                let told = format!("{} is read as a fraction. If it groups thousands, set {SETTING}.", marked());
                (if has_comma { DecimalMark::Comma } else { DecimalMark::Point }, Some(Remark::Ask(told)))
            }
            _ => {
                let asked =
                    format!("{} stays text, since its comma may or may not be decimal. Set {SETTING}.", marked());
                self.undecided = true;
                return Some(Remark::Ask(asked));
            }
        };
        self.rule.mark = mark;
        if let Some(example) = self.example(numbers::is_code) {
            return Some(Remark::Tell(format!("Text, since a number would lose the start of {example}.")));
        }
        if !self.cells.bare && self.cells.declared.is_empty() {
            return Some(Remark::Tell("Text, since its numbers are JSON strings. Its type can be changed.".into()));
        }
        let plain = self.values.iter().map(|&(_, text)| numbers::plain(text, mark).unwrap_or(Cow::Borrowed(text)));
        let ty = numbers::narrowest(plain.clone());
        let mut trial = ColumnBuilder::new("", ty, 0);
        if ty == Type::BigDecimal && plain.into_iter().any(|text| trial.parse(&text).is_err()) {
            return Some(Remark::Tell("Text, since no type holds all its numbers exactly.".into()));
        }
        self.rule.ty = ty;
        remark
    }

    fn timestamp(&mut self, orders: &[DateOrder]) -> Option<Remark> {
        let given = self.reading.dates.filter(|order| orders.contains(order));
        let order = given.unwrap_or(orders[0]);
        self.rule.order = order;
        let is_unclear = |text: &str| match ORDERS.map(|order| dates::parse(text, order)) {
            [Some(one), Some(other)] if orders.len() == 2 && one.instant != other.instant => true,
            reads => reads.iter().flatten().any(|read| read.short_year),
        };
        if let Some(example) = given.is_none().then(|| self.example(is_unclear)).flatten() {
            self.undecided = true;
            return Some(Remark::Ask(format!(
                "{example} stays text, since its day and month could be swapped. Say which comes first (read.dates: \
                 dayFirst or monthFirst)."
            )));
        }
        let is_fine = |text: &str| dates::parse(text, order).is_some_and(|read| milliseconds(&read).is_none());
        if let Some(example) = self.example(is_fine) {
            return Some(Remark::Tell(format!("Text, since {example} is finer than a timestamp's millisecond.")));
        }
        self.rule.ty = Type::Timestamp;
        None
    }

    fn text(&mut self) -> Option<Remark> {
        let spellings = || self.cells.spellings.entries();
        if self.rule.spaced && !self.values.is_empty() {
            return Some(Remark::Tell(
                "Every cell starts with a space, which is taken as part of the separator.".into(),
            ));
        }
        let is_date = |text: &str| ORDERS.iter().any(|&order| dates::parse(text, order).is_some());
        for (test, what) in [(&numbers::looks_numeric as &dyn Fn(&str) -> bool, "number"), (&is_date, "date")] {
            let first = &self.values[..self.values.len().min(100)];
            if 2 * first.iter().filter(|(_, text)| test(text)).count() > first.len() {
                let cause = self.example(|text| !test(text)).map(|example| format!("{example} is no {what}"));
                let cause = cause.unwrap_or(format!("its {what}s are not all written the same way"));
                return Some(Remark::Tell(format!("Text, since {cause}.")));
            }
        }
        let padded = spellings().position(|text| text.trim() != text).filter(|_| self.cells.bare)?;
        Some(Remark::Tell(format!("Spaces around text are kept, as in {}.", self.sheet.place(self.cells, padded))))
    }
}

/// Whether a space follows the separator before every cell. One that holds the separator was quoted, and has none.
fn is_spaced(sheet: &Sheet, cells: &Cells) -> bool {
    let was_quoted = |text: &str| sheet.separator.is_some_and(|separator| text.as_bytes().contains(&separator));
    let mut plain = cells.spellings.entries().filter(|text| text.starts_with(' ') || !was_quoted(text)).peekable();
    cells.bare && plain.peek().is_some() && plain.all(|text| text.starts_with(' '))
}

fn milliseconds(read: &dates::Read) -> Option<i64> {
    (read.instant.subsec_nanosecond() % 1_000_000 == 0).then(|| read.instant.as_millisecond())
}

fn cell(builder: &mut ColumnBuilder, spelling: &str, rule: Rule) -> Result<Option<i64>> {
    let text = spelling.trim();
    match rule.ty {
        Type::String if rule.spaced && text.is_empty() => Ok(None),
        Type::String if rule.spaced => {
            builder.parse(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text))
        }
        Type::String => builder.parse(spelling),
        Type::Bytes if spelling.is_empty() => builder.parse(spelling),
        _ if is_missing(text) => Ok(None),
        Type::Timestamp => match dates::parse(text, rule.order).as_ref().and_then(milliseconds) {
            Some(instant) => Ok(Some(instant)),
            None => builder.parse(text),
        },
        Type::Boolean | Type::Bytes => builder.parse(text),
        _ => builder.parse(&numbers::plain(text, rule.mark).unwrap_or(Cow::Borrowed(text))),
    }
}

fn build(sheet: &Sheet, cells: &Cells, rule: Rule) -> Result<(Column, ColumnPreview)> {
    let mut builder = ColumnBuilder::new(&cells.name, rule.ty, cells.codes.len());
    let mut words = Vec::with_capacity(cells.spellings.len());
    for (code, spelling) in cells.spellings.entries().enumerate() {
        let placed =
            |error| Error::new(ErrorKind::Data, "read.types", format!("{}: {error}", sheet.place(cells, code)));
        words.push(cell(&mut builder, spelling, rule).map_err(placed)?);
    }
    let mut nulls = 0;
    for &code in &cells.codes {
        let cell = if code == NULL { None } else { words[code as usize] };
        nulls += u64::from(cell.is_none());
        builder.push(cell);
    }
    let mut distinct = Vec::from_iter(words.into_iter().flatten());
    distinct.sort_unstable();
    distinct.dedup();
    Ok((
        builder.finish(),
        ColumnPreview { name: cells.name.clone(), ty: rule.ty, nulls, distinct: distinct.len() as u64 },
    ))
}
