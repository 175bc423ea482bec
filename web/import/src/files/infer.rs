//! Finds the type that all of a column's cells have, and says where that took a choice.

use std::borrow::Cow;

use cutoff_base::file::{DateOrder, DecimalMark, Reading};
use cutoff_base::table::{ColumnBuilder, Type};
use cutoff_base::text::excerpt;

use super::cells::Cells;
use super::sheet::Sheet;
use super::{dates, numbers};

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

/// How a column's spellings become cells.
#[derive(Clone, Copy)]
pub struct Rule {
    pub ty: Type,
    pub mark: DecimalMark,
    pub order: DateOrder,
    /// Whether every cell follows a space that belongs to the separator.
    pub spaced: bool,
    /// Whether the numbers have one currency or unit, which a numeric type leaves out.
    pub has_unit: bool,
}

impl Rule {
    /// A trimmed spelling without its unit.
    pub fn number<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let amount = self.has_unit.then(|| numbers::amount(text)).flatten();
        amount.map_or(Cow::Borrowed(text), |(number, _)| Cow::Owned(number))
    }
}

/// Something about a column that the user should know.
pub enum Remark {
    Tell(String),
    /// It names the setting that would settle the matter.
    Ask(String),
}

/// The decimal marks with which every value is a number.
fn fitting_marks<'a>(values: impl Iterator<Item = Cow<'a, str>>) -> Vec<DecimalMark> {
    let mut marks = Vec::from(MARKS);
    for text in values.filter(|text| !numbers::is_digits(text)) {
        marks.retain(|&mark| numbers::plain(&text, mark).is_some() || numbers::is_infinity(&text));
        if marks.is_empty() {
            break;
        }
    }
    marks
}

/// For each column, the decimal marks with which all its cells are numbers.
pub fn marks_of(sheet: &Sheet) -> Vec<Vec<DecimalMark>> {
    sheet.columns.iter().map(|cells| fitting_marks(cells.values().map(|(_, text)| text.into()))).collect()
}

pub struct Inference<'a> {
    sheet: &'a Sheet,
    cells: &'a Cells,
    reading: &'a Reading,
    given_mark: Option<DecimalMark>,
    /// The mark that the table's other numbers show, if they agree.
    usual_mark: Option<DecimalMark>,
    pub rule: Rule,
    /// Whether the cells have two readings, and nothing says which is meant.
    pub undecided: bool,
}

impl<'a> Inference<'a> {
    pub fn new(sheet: &'a Sheet, cells: &'a Cells, reading: &'a Reading, usual_mark: Option<DecimalMark>) -> Self {
        let given_mark = if cells.has_json_number { Some(DecimalMark::Point) } else { reading.decimal };
        let mark = given_mark.filter(|_| cells.declared.is_empty()).unwrap_or(DecimalMark::Point);
        let order = reading.dates.unwrap_or(DateOrder::DayFirst);
        let rule = Rule { ty: Type::String, mark, order, spaced: is_spaced(sheet, cells), has_unit: false };
        Self { sheet, cells, reading, given_mark, usual_mark, rule, undecided: false }
    }

    fn all(&self, test: impl Fn(&str) -> bool) -> bool {
        self.cells.values().all(|(_, text)| test(text))
    }

    /// Quotes the first value that passes a test, with its place.
    fn example(&self, test: impl Fn(&str) -> bool) -> Option<String> {
        let (code, text) = self.cells.values().find(|(_, text)| test(text))?;
        Some(format!("\"{}\" ({})", excerpt(text), self.sheet.place(self.cells, code)))
    }

    /// `marks` are those with which every cell is a number.
    pub fn infer(&mut self, marks: &[DecimalMark]) -> Option<Remark> {
        let is_boolean = |text: &str| text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false");
        if self.all(numbers::is_infinity) {
            self.text()
        } else if !marks.is_empty() {
            self.number(marks)
        } else if self.cells.bare && self.all(is_boolean) {
            self.rule.ty = Type::Boolean;
            None
        } else if let Some(unit) = self.only_unit() {
            self.amount(&unit)
        } else {
            match self.fitting_orders()[..] {
                [] => self.text(),
                ref orders => self.date_or_timestamp(orders),
            }
        }
    }

    /// Settles the decimal mark, or gives the question that would.
    fn choose_mark(&mut self, marks: &[DecimalMark]) -> Result<Option<Remark>, Remark> {
        const SETTING: &str = "the decimal mark (read.decimal)";
        let is_marked = |text: &str| text.contains([',', '.']);
        let marked = || self.example(is_marked).unwrap_or_default();
        let has_comma = || !self.all(|text| !text.contains(','));
        let comma_is_free = self.sheet.separator.is_some_and(|separator| separator != b',');
        let semicolons = self.sheet.separator == Some(b';');
        let given = self.given_mark.filter(|mark| marks.contains(mark));
        let (mark, remark) = match (given, marks, self.usual_mark) {
            (Some(mark), ..) => (mark, None),
            (None, [DecimalMark::Point], _) => (DecimalMark::Point, None),
            _ if self.all(|text| !is_marked(text)) => (DecimalMark::Point, None),
            (None, [DecimalMark::Comma], _) if comma_is_free || self.rule.has_unit => (DecimalMark::Comma, None),
            (None, [_, _], _) if self.rule.has_unit && !self.all(|text| !text.contains(['$', '£'])) => {
                (DecimalMark::Point, None)
            }
            (None, [_, _], Some(usual)) if usual == DecimalMark::Point || comma_is_free => (usual, None),
            (None, [_, _], _) if semicolons => {
                let told = format!("{} is read as a fraction. If it groups thousands, set {SETTING}.", marked());
                (if has_comma() { DecimalMark::Comma } else { DecimalMark::Point }, Some(Remark::Ask(told)))
            }
            (None, [_, _], _) if !has_comma() => (DecimalMark::Point, None),
            _ => {
                let asked =
                    format!("{} stays text, since its comma may or may not be decimal. Set {SETTING}.", marked());
                self.undecided = true;
                return Err(Remark::Ask(asked));
            }
        };
        self.rule.mark = mark;
        Ok(remark)
    }

    fn number(&mut self, marks: &[DecimalMark]) -> Option<Remark> {
        let remark = match self.choose_mark(marks) {
            Ok(remark) => remark,
            Err(question) => return Some(question),
        };
        if let Some(example) = self.example(numbers::is_code) {
            return Some(Remark::Tell(format!("Text, since a number would lose the start of {example}.")));
        }
        if !self.cells.bare && self.cells.declared.is_empty() {
            return Some(Remark::Tell("Text, since its numbers are JSON strings. Its type can be changed.".into()));
        }
        let mark = self.rule.mark;
        let plain = self.cells.values().map(|(_, text)| numbers::plain(text, mark).unwrap_or(Cow::Borrowed(text)));
        let ty = numbers::narrowest(plain.clone());
        let may_be_codes = ty != Type::Long
            && !self.cells.has_json_number
            && self.all(|text| numbers::is_digits(text) || numbers::may_be_code(text));
        if let Some(example) = may_be_codes.then(|| self.example(numbers::may_be_code)).flatten() {
            return Some(Remark::Ask(format!(
                "{example} stays text, since it may be a code. If it is a power of ten, make the column a DOUBLE (read.types)."
            )));
        }
        let mut trial = ColumnBuilder::new("", ty, 0);
        if ty == Type::BigDecimal && plain.into_iter().any(|text| trial.parse(&text).is_err()) {
            return Some(Remark::Tell("Text, since no type holds all its numbers exactly.".into()));
        }
        self.rule.ty = ty;
        remark
    }

    /// The one currency or unit of a column whose cells are all numbers, with it or without.
    fn only_unit(&self) -> Option<String> {
        let mut only = None;
        for (_, text) in self.cells.values().filter(|(_, text)| !numbers::looks_numeric(text)) {
            let (_, unit) = numbers::amount(text)?;
            if *only.get_or_insert_with(|| unit.clone()) != unit {
                return None;
            }
        }
        only
    }

    fn amount(&mut self, unit: &str) -> Option<Remark> {
        self.rule.has_unit = true;
        let rule = self.rule;
        let marks = fitting_marks(self.cells.values().map(|(_, text)| rule.number(text)));
        if let Err(question) = self.choose_mark(&marks) {
            return Some(question);
        }
        let example = self.example(|text| numbers::amount(text).is_some())?;
        let without =
            if unit.is_empty() { "with brackets as minus signs".into() } else { format!("without the {unit}") };
        Some(Remark::Ask(format!(
            "{example} stays text, and sorts as text. For its numbers {without}, make the column a DOUBLE or a BIG_DECIMAL (read.types)."
        )))
    }

    /// The orders of day and month in which every value is a date. Where the order plays no part, one stands for both.
    fn fitting_orders(&self) -> Vec<DateOrder> {
        let (mut orders, mut has_order) = (Vec::from(ORDERS), false);
        for (_, text) in self.cells.values() {
            let Some(&order) = orders.first() else { break };
            if dates::parse(text, order).is_none_or(|read| read.has_order) {
                has_order = true;
                orders.retain(|&order| dates::parse(text, order).is_some());
            }
        }
        orders.truncate(if has_order { 2 } else { 1 });
        orders
    }

    fn date_or_timestamp(&mut self, orders: &[DateOrder]) -> Option<Remark> {
        const SETTING: &str = "Say which comes first (read.dates: dayFirst or monthFirst).";
        let given = self.reading.dates.filter(|order| orders.contains(order));
        self.rule.order = given.unwrap_or(orders[0]);
        let is_swappable = |text: &str| match ORDERS.map(|order| dates::parse(text, order)) {
            [Some(one), Some(other)] => one.instant != other.instant,
            _ => false,
        };
        let has_short_year = |text: &str| {
            let date = text.split([' ', 'T', ',']).next().unwrap_or_default();
            date.len() <= 8 && dates::parse(text, orders[0]).is_some_and(|read| read.short_year)
        };
        let doubt = match given {
            Some(_) => None,
            None => (orders.len() == 2)
                .then(|| self.example(is_swappable))
                .flatten()
                .map(|example| format!("{example} stays text, since its day and month could be swapped. {SETTING}"))
                .or_else(|| {
                    let example = self.example(has_short_year)?;
                    Some(format!("{example} stays text, since its first number could be a day, a month or a two-digit year. {SETTING}"))
                }),
        };
        self.undecided = doubt.is_some();
        if !self.undecided {
            let are_days = self.all(|text| dates::parse(text, self.rule.order).is_some_and(|read| !read.has_time));
            self.rule.ty = if are_days { Type::Date } else { Type::Timestamp };
        }
        doubt.map(Remark::Ask)
    }

    /// There is no type for times of day, and as text they are in order only if written as 09:05 and 14:00 are.
    fn times_of_day(&self) -> Option<Remark> {
        let is_out_of_order = |text: &str| text.find(':') != Some(2) || text.ends_with(['M', 'm']);
        let example = self.all(dates::is_time_of_day).then(|| self.example(is_out_of_order))??;
        Some(Remark::Tell(format!(
            "Times of day are text, so {example} does not sort or compare by the clock. Times written as 09:05 and 14:00 do."
        )))
    }

    fn text(&mut self) -> Option<Remark> {
        let first = Vec::from_iter(self.cells.values().take(100));
        if self.rule.spaced && !first.is_empty() {
            return Some(Remark::Tell(
                "Every cell starts with a space, which is taken as part of the separator.".into(),
            ));
        }
        if let Some(remark) = self.times_of_day() {
            return Some(remark);
        }
        let is_amount = |text: &str| numbers::looks_numeric(text) || numbers::amount(text).is_some();
        type Test = fn(&str) -> bool;
        let kinds: [(Test, &str); 3] =
            [(numbers::looks_numeric, "number"), (is_amount, "amount"), (dates::is_date, "date")];
        for (test, what) in kinds {
            if 2 * first.iter().filter(|(_, text)| test(text)).count() > first.len() {
                let cause = self.example(|text| !test(text)).map(|example| format!("{example} is no {what}"));
                let cause = cause.unwrap_or(format!("its {what}s are not all written the same way"));
                return Some(Remark::Tell(format!("Text, since {cause}.")));
            }
        }
        let padded =
            self.cells.spellings.texts.entries().position(|text| text.trim() != text).filter(|_| self.cells.bare)?;
        Some(Remark::Tell(format!("Spaces around text are kept, as in {}.", self.sheet.place(self.cells, padded))))
    }
}

/// Whether a space follows the separator before every cell. One that holds the separator was quoted, and has none.
fn is_spaced(sheet: &Sheet, cells: &Cells) -> bool {
    let was_quoted = |text: &str| sheet.separator.is_some_and(|separator| text.as_bytes().contains(&separator));
    let mut plain =
        cells.spellings.texts.entries().filter(|text| text.starts_with(' ') || !was_quoted(text)).peekable();
    cells.bare && plain.peek().is_some() && plain.all(|text| text.starts_with(' '))
}
