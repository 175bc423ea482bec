//! Functions of dates and times, all in UTC.

use jiff::Span;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::Takes::{self, Time, Whole};
use super::{Call, Family, flink, function, pinot, shorthand};
use crate::batch::Vector;
use crate::expr::{Expr, out_of_range, wrong_type, wrong_value};
use crate::prelude::*;
use crate::query::{Operator, Target};
use crate::table::Type::{self, Double, Long, Timestamp};
use crate::table::float_cell;
use crate::table::time::{self, DAY};
use crate::text::{excerpt, joined};

pub(super) static FAMILY: Family = Family {
    title: "Times",
    functions: &[
        function("DATE_PART DATEPART", &[Takes::Unit, Time], Long, |call| {
            call.cells(|row| unit(call).part(call.word(1, row)).map(Some))
        }),
        function("DATE_TRUNC DATETRUNC", &[Takes::Unit, Time], Timestamp, |call| {
            call.cells(|row| unit(call).start(call.word(1, row)).map(Some))
        }),
        function("DATE_DIFF DATEDIFF", &[Takes::Unit, Time, Time], Long, |call| {
            call.cells(|row| unit(call).between(call.word(1, row), call.word(2, row)).map(Some))
        }),
        function("DATE_SUB DATESUB", &[Takes::Unit, Time, Time], Long, |call| {
            call.cells(|row| unit(call).whole_between(call.word(1, row), call.word(2, row)).map(Some))
        }),
        function("INTERVAL", &[Takes::Unit, Time, Whole], Timestamp, |call| {
            call.cells(|row| unit(call).added(call.word(1, row), call.word(2, row)).map(Some))
        })
        .unlisted(),
        function("MAKE_DATE", &[Whole, Whole, Whole], Type::Date, make_date),
        function("LAST_DAY", &[Time], Type::Date, |call| {
            call.cells(|row| Ok(Some(midnight(civil(call.word(0, row))?.date().last_of_month()))))
        }),
        function("EPOCH", &[Time], Double, |call| call.cells(|row| Ok(float_cell(call.word(0, row) as f64 / 1_000.0)))),
        function("EPOCH_MS", &[Time], Long, |call| call.words(|row| call.word(0, row))),
        function("MAKE_TIMESTAMP_MS", &[Whole], Timestamp, |call| call.words(|row| call.word(0, row))),
        function("TO_TIMESTAMP", &[Takes::Double], Timestamp, |call| {
            call.cells(|row| {
                let time = libm::round(call.double(0, row) * 1_000.0) as i64;
                civil(time).map(|_| Some(time))
            })
        }),
        function("TIME_BUCKET", &[Whole, Whole, Time], Timestamp, |call| {
            call.cells(|row| bucket_start(call.word(0, row), call.word(1, row), call.word(2, row)).map(Some))
        }),
    ],
    shorthands: &[
        shorthand("YEAR", (1, 2), |args| part("year", args)),
        shorthand("QUARTER", (1, 2), |args| part("quarter", args)),
        shorthand("MONTH", (1, 2), |args| part("month", args)),
        shorthand("WEEK WEEKOFYEAR", (1, 2), |args| part("week", args)),
        shorthand("DAY DAYOFMONTH", (1, 2), |args| part("day", args)),
        shorthand("DAYOFYEAR", (1, 2), |args| part("doy", args)),
        shorthand("DAYOFWEEK WEEKDAY", (1, 2), |args| part(if is_pinots(&args) { "isodow" } else { "dow" }, args)),
        shorthand("ISODOW", (1, 2), |args| part("isodow", args)),
        shorthand("HOUR", (1, 2), |args| part("hour", args)),
        shorthand("MINUTE", (1, 2), |args| part("minute", args)),
        shorthand("SECOND", (1, 2), |args| part("second", args)),
        shorthand("MILLISECOND", (1, 1), |args| Expr::apply("DATE_PART", vec![Expr::text("ms"), args[0].clone()])),
        shorthand("DATE", (1, 1), |mut args| args.remove(0).cast(Target::Date, false)),
        shorthand("DATE_PART DATEPART", (2, 2), |mut args| match args[0].as_text() {
            Some(unit) if unit.eq_ignore_ascii_case("epoch") => Expr::apply("EPOCH", args.split_off(1)),
            _ => Expr::apply("DATE_PART", args),
        }),
        shorthand("DATE_TRUNC DATETRUNC", (2, 5), |args| {
            if is_pinots(&args[1..]) { pinot::truncate(args) } else { Expr::apply("DATE_TRUNC", args) }
        }),
        shorthand("DATE_ADD", (2, 3), |args| match args.as_slice() {
            [date, days] => Expr::arithmetic(date.clone(), Operator::Add, days.clone()),
            _ => flink::add(args),
        }),
        shorthand("EPOCH_MS", (1, 1), |args| {
            Expr::apply(if args[0].field.is_numeric() { "MAKE_TIMESTAMP_MS" } else { "EPOCH_MS" }, args)
        }),
        shorthand("TO_TIMESTAMP", (1, 2), |args| {
            if args[0].field.ty == Type::String { flink::read(args) } else { Expr::apply("TO_TIMESTAMP", args) }
        }),
        shorthand("TIME_BUCKET", (0, usize::MAX), |_| {
            Err(wrong_type("TIME_BUCKET takes an INTERVAL and a time, as in TIME_BUCKET(INTERVAL 5 MINUTE, t).".into()))
        }),
    ],
};

/// Whether a time is a LONG of milliseconds, or has more arguments after it. Only Pinot reads such a call.
fn is_pinots(args: &[Expr]) -> bool {
    args.len() > 1 || args[0].field.ty == Type::Long
}

/// `YEAR(t)` is `DATE_PART('year', t)`. A second argument names a zone.
fn part(unit: &str, mut args: Vec<Expr>) -> Result<Expr> {
    args[0] = Takes::Moment.fit(args[0].clone(), &unit.to_uppercase())?;
    let time = if args.len() > 1 { Expr::apply("WALL_CLOCK", args)? } else { args.remove(0) };
    Expr::apply("DATE_PART", vec![Expr::text(unit), time])
}

/// Buckets of months are counted from January 2000, and others from its first Monday.
fn bucket_start(months: i64, milliseconds: i64, time: i64) -> Result<i64> {
    const YEAR_2000: i64 = 10_957 * DAY;
    let passed = Unit::Month.between(YEAR_2000, time)?;
    match (months, milliseconds) {
        (0, 1..) => Ok(time - (time - YEAR_2000 - 2 * DAY).rem_euclid(milliseconds)),
        (1.., 0) => Unit::Month.added(YEAR_2000, passed - passed.rem_euclid(months)),
        _ => Err(wrong_value("The INTERVAL of TIME_BUCKET is positive, and is months or else days and less.".into())),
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

    /// An interval's months, and the milliseconds of the rest.
    fn lengths_of(interval: Vec<(Self, String)>) -> Result<[Self; 2]> {
        let mut totals = [Self::integer(0), Self::integer(0)];
        for (amount, unit) in interval {
            let (total, each) = match Unit::named(&Self::text(&unit))?.length() {
                Length::Months(each) => (&mut totals[0], each),
                Length::Milliseconds(each) => (&mut totals[1], each),
            };
            let own = Self::arithmetic(Whole.fit(amount, "INTERVAL")?, Operator::Multiply, Self::integer(each))?;
            *total = Self::arithmetic(total.clone(), Operator::Add, own)?;
        }
        Ok(totals)
    }

    /// An interval as it is compared, in which a month has 30 days.
    pub fn milliseconds_of(interval: Vec<(Self, String)>) -> Result<Self> {
        let [months, rest] = Self::lengths_of(interval)?;
        Self::arithmetic(Self::arithmetic(months, Operator::Multiply, Self::integer(30 * DAY))?, Operator::Add, rest)
    }

    /// TIME_BUCKET. That of a date is a date.
    pub fn bucket_start(self, interval: Vec<(Self, String)>) -> Result<Self> {
        let (is_date, [months, rest]) = (self.field.ty == Type::Date, Self::lengths_of(interval)?);
        let start = Self::apply("TIME_BUCKET", vec![months, rest, self])?;
        if is_date { start.cast(Target::Date, false) } else { Ok(start) }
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

    pub(super) fn named(name: &Expr) -> Result<Self> {
        let text = name.as_text().unwrap_or_default().to_lowercase();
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

    pub(super) fn is_whole_days(self) -> bool {
        !matches!(self.length(), Length::Milliseconds(..DAY))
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
    pub(super) fn start(self, time: i64) -> Result<i64> {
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

    /// How many whole units fit from one time to another.
    pub(super) fn whole_between(self, from: i64, to: i64) -> Result<i64> {
        match self.length() {
            _ if from > to => self.whole_between(to, from).map(|count| -count),
            Length::Milliseconds(length) => Ok(to.checked_sub(from).ok_or_else(out_of_range)? / length),
            Length::Months(each) => {
                let begun = Self::Month.between(from, to)?;
                Ok((begun - i64::from(Self::Month.added(from, begun)? > to)) / each)
            }
        }
    }

    /// A month after 31 January is the last of February.
    pub(super) fn added(self, time: i64, count: i64) -> Result<i64> {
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
pub(super) fn unit(call: &Call) -> Unit {
    UNITS[call.word(0, 0) as usize].0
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
