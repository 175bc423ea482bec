//! Functions of dates and times, all in UTC.

use jiff::Span;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::tz::Offset;

use super::Takes::{self, Text, Time, Whole};
use super::{Call, Function, function};
use crate::batch::Vector;
use crate::expr::{Expr, wrong_type, wrong_value};
use crate::prelude::*;
use crate::query::{Operator, Target};
use crate::table::Type::{self, Double, Long, String as Varchar, Timestamp};
use crate::table::float_cell;
use crate::table::time::{self, DAY};
use crate::text::{excerpt, joined};

pub(super) static FUNCTIONS: &[Function] = &[
    function("DATE_PART DATEPART", &[Takes::Unit, Time], Long, |call| {
        call.cells(|row| unit(call).part(call.word(1, row)).map(Some))
    }),
    function("DATE_TRUNC DATETRUNC", &[Takes::Unit, Time], Timestamp, |call| {
        call.cells(|row| unit(call).start(call.word(1, row)).map(Some))
    }),
    function("DATE_DIFF DATEDIFF", &[Takes::Unit, Time, Time], Long, |call| {
        call.cells(|row| unit(call).between(call.word(1, row), call.word(2, row)).map(Some))
    }),
    function("INTERVAL", &[Takes::Unit, Time, Whole], Timestamp, |call| {
        call.cells(|row| unit(call).added(call.word(1, row), call.word(2, row)).map(Some))
    }),
    function("MAKE_DATE", &[Whole, Whole, Whole], Type::Date, make_date),
    function("LAST_DAY", &[Time], Type::Date, |call| {
        call.cells(|row| Ok(Some(midnight(civil(call.word(0, row))?.date().last_of_month()))))
    }),
    function("EPOCH", &[Time], Double, |call| call.cells(|row| Ok(float_cell(call.word(0, row) as f64 / 1_000.0)))),
    function("EPOCH_MS", &[Time], Long, |call| call.words(|row| call.word(0, row))),
    function("MAKE_TIMESTAMP_MS", &[Whole], Timestamp, |call| call.words(|row| call.word(0, row))),
    function("STRFTIME", &[Time, Text], Varchar, |call| {
        call.texts(|row, out| write(call.word(0, row), call.text(1, row), out))
    }),
    function("DAYNAME", &[Time], Varchar, |call| call.texts(|row, out| write(call.word(0, row), "%A", out))),
    function("MONTHNAME", &[Time], Varchar, |call| call.texts(|row, out| write(call.word(0, row), "%B", out))),
];

/// The parts that are also functions: `YEAR(t)` is `DATE_PART('year', t)`.
pub(super) const PARTS: &str =
    "YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND DAYOFWEEK ISODOW DAYOFYEAR DAYOFMONTH";

/// The function that a call stands for, where that depends on its arguments. They are changed to suit it.
pub(super) fn own_name<'a>(name: &'a str, args: &mut Vec<Expr>) -> &'a str {
    let is_epoch =
        |arg: &Expr| arg.is_text_literal() && arg.field.text(arg.as_constant().flatten()).eq_ignore_ascii_case("epoch");
    match (name, args.as_slice()) {
        ("EPOCH_MS", [number]) if number.field.is_numeric() => "MAKE_TIMESTAMP_MS",
        ("DATE_PART" | "DATEPART", [unit, _]) if is_epoch(unit) => {
            args.remove(0);
            "EPOCH"
        }
        (_, [_]) if PARTS.split(' ').any(|part| part == name) => {
            args.insert(0, Expr::text(name));
            "DATE_PART"
        }
        _ => name,
    }
}

impl Expr {
    /// A time plus an interval, which is some amounts with their units. Its years and months go first, and as one step,
    /// since a step that lands past a month's end stops there.
    pub fn shifted(self, interval: Vec<(Self, String)>) -> Result<Self> {
        let mut months: Option<Self> = None;
        let mut steps = Vec::new();
        for (amount, unit) in interval {
            match Unit::named(&Self::text(&unit))?.length() {
                Length::Months(each) => {
                    let own = Self::arithmetic(amount, Operator::Multiply, Self::integer(each))?;
                    months = Some(Self::arithmetic(months.unwrap_or(Self::integer(0)), Operator::Add, own)?);
                }
                Length::Milliseconds(_) => steps.push((amount, unit)),
            }
        }
        let mut steps = months.map(|months| (months, Unit::Month.name().to_owned())).into_iter().chain(steps);
        steps.try_fold(self, |time, (amount, unit)| Self::call("INTERVAL", vec![Self::text(&unit), time, amount]))
    }

    /// Of a date.
    pub(in crate::expr) fn days_later(self, days: Self) -> Result<Self> {
        self.shifted(vec![(days, Unit::Day.name().into())])?.cast(Target::Date, false)
    }

    pub(in crate::expr) fn days_between(from: Self, to: Self) -> Result<Self> {
        Self::call("DATE_DIFF", vec![Self::text(Unit::Day.name()), from, to])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Year,
    Quarter,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
    /// From 0 on Sunday.
    DayOfWeek,
    /// From 1 on Monday.
    IsoDayOfWeek,
    DayOfYear,
}

/// Each unit's names, in the order of their declaration.
const UNITS: [(Unit, &str); 12] = [
    (Unit::Year, "year y yr"),
    (Unit::Quarter, "quarter"),
    (Unit::Month, "month mon"),
    (Unit::Week, "week w weekofyear"),
    (Unit::Day, "day d dayofmonth"),
    (Unit::Hour, "hour h hr"),
    (Unit::Minute, "minute m min"),
    (Unit::Second, "second s sec"),
    (Unit::Millisecond, "millisecond ms"),
    (Unit::DayOfWeek, "dow dayofweek weekday"),
    (Unit::IsoDayOfWeek, "isodow"),
    (Unit::DayOfYear, "doy dayofyear"),
];

enum Length {
    Months(i64),
    Milliseconds(i64),
}

impl Unit {
    pub fn name(self) -> &'static str {
        UNITS[self as usize].1.split(' ').next().unwrap_or_default()
    }

    /// The unit that a text names, as a constant that holds its number.
    pub(super) fn constant(name: &Expr) -> Result<Expr> {
        Self::named(name).map(|unit| Expr::integer(unit as i64))
    }

    fn named(name: &Expr) -> Result<Self> {
        let text = if name.is_text_literal() {
            name.field.text(name.as_constant().flatten()).to_lowercase()
        } else {
            String::new()
        };
        let is_named = |names: &str| {
            names.split(' ').any(|own| text == own || own.len() > 1 && text.strip_suffix('s') == Some(own))
        };
        UNITS.iter().find(|(_, names)| is_named(names)).map(|(unit, _)| *unit).ok_or_else(|| {
            let given = if text.is_empty() { name.description() } else { excerpt(&text) };
            wrong_type(format!(
                "The unit {given} is not one of {}, in quotes.",
                joined(UNITS.map(|(unit, _)| unit.name()), ", ")
            ))
        })
    }

    fn length(self) -> Length {
        match self {
            Self::Year => Length::Months(12),
            Self::Quarter => Length::Months(3),
            Self::Month => Length::Months(1),
            Self::Week => Length::Milliseconds(7 * DAY),
            Self::Day | Self::DayOfWeek | Self::IsoDayOfWeek | Self::DayOfYear => Length::Milliseconds(DAY),
            Self::Hour => Length::Milliseconds(3_600_000),
            Self::Minute => Length::Milliseconds(60_000),
            Self::Second => Length::Milliseconds(1_000),
            Self::Millisecond => Length::Milliseconds(1),
        }
    }

    fn part(self, time: i64) -> Result<i64> {
        let at = civil(time)?;
        Ok(match self {
            Self::Year => at.year().into(),
            Self::Quarter => (i64::from(at.month()) + 2) / 3,
            Self::Month => at.month().into(),
            Self::Week => at.date().iso_week_date().week().into(),
            Self::Day => at.day().into(),
            Self::Hour => at.hour().into(),
            Self::Minute => at.minute().into(),
            Self::Second => at.second().into(),
            Self::Millisecond => time.rem_euclid(60_000),
            Self::DayOfWeek => at.weekday().to_sunday_zero_offset().into(),
            Self::IsoDayOfWeek => at.weekday().to_monday_one_offset().into(),
            Self::DayOfYear => at.day_of_year().into(),
        })
    }

    /// The start of the unit that `time` lies in. A week starts on Monday.
    fn start(self, time: i64) -> Result<i64> {
        let at = civil(time)?;
        Ok(match self.length() {
            Length::Months(months) => {
                let month = (at.month() - 1) / months as i8 * months as i8 + 1;
                midnight(Date::new(at.year(), month, 1).map_err(|_| out_of_range())?)
            }
            _ if self == Self::Week => midnight(at.date()) - DAY * i64::from(at.weekday().to_monday_zero_offset()),
            Length::Milliseconds(length) => time - time.rem_euclid(length),
        })
    }

    /// How many starts of the unit lie after `from` and up to `to`. Weeks are whole runs of seven days instead.
    fn between(self, from: i64, to: i64) -> Result<i64> {
        let number = |time: i64| -> Result<i64> {
            let at = civil(time)?;
            Ok(match self.length() {
                Length::Months(months) => (12 * i64::from(at.year()) + i64::from(at.month()) - 1).div_euclid(months),
                Length::Milliseconds(length) => time.div_euclid(length.min(DAY)),
            })
        };
        Ok((number(to)? - number(from)?) / if self == Self::Week { 7 } else { 1 })
    }

    /// A month after 31 January is the last of February.
    fn added(self, time: i64, count: i64) -> Result<i64> {
        let moved = match self.length() {
            Length::Months(months) => {
                let at = civil(time)?;
                let span = Span::new().try_months(count.saturating_mul(months));
                span.and_then(|span| at.checked_add(span))
                    .ok()
                    .map(|at| time::Instant::of(at, Offset::UTC).milliseconds)
            }
            Length::Milliseconds(length) => count.checked_mul(length).and_then(|shift| time.checked_add(shift)),
        };
        moved.ok_or_else(out_of_range)
    }
}

/// The call's first argument.
fn unit(call: &Call) -> Unit {
    UNITS[call.word(0, 0) as usize].0
}

fn out_of_range() -> Error {
    wrong_value("A time lies outside the years -9999 to 9999.".into())
}

fn civil(time: i64) -> Result<DateTime> {
    time::civil(time).ok_or_else(out_of_range)
}

fn midnight(date: Date) -> i64 {
    time::Instant::of(date.into(), Offset::UTC).milliseconds
}

fn make_date(call: &Call) -> Result<Vector> {
    call.cells(|row| {
        let [year, month, day] = [0, 1, 2].map(|argument| call.word(argument, row));
        let date = || Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
        date()
            .map(|date| Some(midnight(date)))
            .ok_or_else(|| wrong_value(format!("There is no date {year}-{month}-{day}.")))
    })
}

/// The letters that mean the same to DuckDB and to the library that writes them.
const SPECIFIERS: &str = "aAbBdGHIjmMpSuUVwWyY%";

fn write(time: i64, format: &str, out: &mut String) -> Result<()> {
    let refusal = || {
        wrong_value(format!("The format '{}' is not supported. After % may come one of {SPECIFIERS}.", excerpt(format)))
    };
    let mut signs = format.chars();
    while signs.any(|sign| sign == '%') {
        signs.find(|&sign| sign != '-').filter(|&letter| SPECIFIERS.contains(letter)).ok_or_else(refusal)?;
    }
    strtime::BrokenDownTime::from(civil(time)?).format(format, out).map_err(|_| refusal())
}
