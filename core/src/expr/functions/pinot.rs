//! Pinot's functions of time. A time there is a LONG of milliseconds since 1970, and these take a TIMESTAMP too.

use super::Takes::{Moment, Text};
use super::time_text::misfit;
use super::{Call, Family, Latest, function, shorthand};
use crate::batch::Vector;
use crate::expr::time_pattern::{self, MILLISECOND, unit_nanoseconds};
use crate::expr::time_zones::TimeZone;
use crate::expr::{Expr, wrong_type, wrong_value};
use crate::prelude::*;
use crate::query::{Operator, Target};
use crate::table::Type::{Long, String as Varchar, Timestamp};
use crate::table::{Class, parse_integer};
use crate::text::excerpt;

pub(super) static FAMILY: Family = Family {
    title: "Pinot's times",
    functions: &[
        function("ToDateTime", &[Moment, Text, Text], Varchar, write).with_optional_last(),
        function("FromDateTime", &[Text, Text, Text], Long, read).with_optional_last(),
        function("WALL_CLOCK", &[Moment, Text], Timestamp, |call| in_zone(call, time_pattern::wall_clock)).unlisted(),
        function("FROM_WALL_CLOCK", &[Moment, Text], Timestamp, |call| in_zone(call, time_pattern::from_wall_clock))
            .unlisted(),
    ],
    shorthands: &[
        shorthand("DateTimeConvert", (4, 4), convert),
        shorthand("TimeConvert", (3, 3), |args| rescaled(args[0].clone(), unit(&args[1])?, unit(&args[2])?)),
        shorthand("ToEpochSeconds", (1, 1), |args| to_epoch(args, "SECONDS")),
        shorthand("ToEpochMinutes", (1, 1), |args| to_epoch(args, "MINUTES")),
        shorthand("ToEpochHours", (1, 1), |args| to_epoch(args, "HOURS")),
        shorthand("ToEpochDays", (1, 1), |args| to_epoch(args, "DAYS")),
        shorthand("FromEpochSeconds", (1, 1), |args| from_epoch(args, "SECONDS")),
        shorthand("FromEpochMinutes", (1, 1), |args| from_epoch(args, "MINUTES")),
        shorthand("FromEpochHours", (1, 1), |args| from_epoch(args, "HOURS")),
        shorthand("FromEpochDays", (1, 1), |args| from_epoch(args, "DAYS")),
    ],
};

/// A call's second argument in `strftime`'s letters, and the zone that is its third.
fn format_of(call: &Call, row: usize) -> Result<(String, TimeZone)> {
    let pattern = call.text(1, row);
    if pattern.contains('%') {
        let advice = "Write letters such as yyyy-MM-dd, or use STRFTIME or STRPTIME";
        return Err(wrong_value(format!("The pattern '{}' has a %. {advice}.", excerpt(pattern))));
    }
    let zone = time_pattern::time_zone(call.text_or(2, row, "UTC"));
    time_pattern::from_joda(pattern).and_then(|letters| Ok((letters, zone?))).map_err(in_query)
}

fn in_query(error: Error) -> Error {
    error.in_field("query")
}

fn write(call: &Call) -> Result<Vector> {
    let mut latest = Latest::default();
    call.texts(|row, out| {
        let (format, zone) = latest.of(call, [1, 2], row, || format_of(call, row))?;
        time_pattern::write(call.word(0, row), format, zone, out)
    })
}

fn read(call: &Call) -> Result<Vector> {
    let mut latest = Latest::default();
    call.cells(|row| {
        let (format, zone) = latest.of(call, [1, 2], row, || format_of(call, row))?;
        time_pattern::read(call.text(0, row), format, zone, Some(1970)).map(Some).ok_or_else(|| misfit(call, row, ""))
    })
}

fn in_zone(call: &Call, shifted: fn(i64, &TimeZone) -> Result<i64>) -> Result<Vector> {
    let mut latest = Latest::default();
    call.cells(|row| {
        let zone = latest.of(call, [1, 1], row, || time_pattern::time_zone(call.text(1, row)).map_err(in_query))?;
        shifted(call.word(0, row), zone).map(Some)
    })
}

fn quoted(text: &Expr) -> Result<String> {
    text.as_text()
        .ok_or_else(|| wrong_type(format!("A unit or a format goes in quotes, and {} is not.", text.description())))
}

/// In nanoseconds.
fn unit(name: &Expr) -> Result<i128> {
    unit_nanoseconds(&quoted(name)?).map_err(in_query)
}

/// A count of one unit as a count of another, less any fraction. Both are in nanoseconds.
fn rescaled(count: Expr, from: i128, to: i128) -> Result<Expr> {
    let (count, from) = match count.field.class() {
        Class::Timestamp => (Expr::apply("EPOCH_MS", vec![count])?, MILLISECOND),
        _ => (count.cast(Target::Bigint, false)?, from),
    };
    let mut common = (from, to);
    while common.1 != 0 {
        common = (common.1, common.0 % common.1);
    }
    let factor = |unit: i128| Expr::number(&(unit / common.0).to_string());
    Expr::arithmetic(Expr::arithmetic(count, Operator::Multiply, factor(from)?)?, Operator::DivideWhole, factor(to)?)
}

fn to_epoch(mut args: Vec<Expr>, unit: &str) -> Result<Expr> {
    rescaled(args.remove(0), MILLISECOND, unit_nanoseconds(unit)?)
}

fn from_epoch(mut args: Vec<Expr>, unit: &str) -> Result<Expr> {
    rescaled(args.remove(0), unit_nanoseconds(unit)?, MILLISECOND)
}

/// Does something to the time that a zone's clocks show, and gives the moment at which they show the result.
fn on_wall_clock(time: Expr, zone: Expr, change: impl FnOnce(Expr) -> Result<Expr>) -> Result<Expr> {
    let changed = change(Expr::apply("WALL_CLOCK", vec![time, zone.clone()])?)?;
    Expr::apply("FROM_WALL_CLOCK", vec![changed, zone])
}

/// `DATETRUNC(unit, count, its unit, zone, the result's unit)`. The last three may be left out.
pub(super) fn truncate(args: Vec<Expr>) -> Result<Expr> {
    let from = args.get(2).map_or(Ok(MILLISECOND), unit)?;
    let zone = args.get(3).cloned().unwrap_or(Expr::text("UTC"));
    let time = rescaled(args[1].clone(), from, MILLISECOND)?;
    let start = on_wall_clock(time, zone, |local| Expr::apply("DATE_TRUNC", vec![args[0].clone(), local]))?;
    rescaled(start, MILLISECOND, args.get(4).map_or(Ok(from), unit)?)
}

/// How DATETIMECONVERT is told that a time is written.
enum Format {
    /// As a count of so many nanoseconds.
    Epoch(i128),
    /// As text, with its pattern and its zone.
    Pattern(Expr, Expr),
}

/// Reads `15:MINUTES` into nanoseconds, and returns what follows that too.
fn sized_unit(text: &str) -> Result<(i128, &str)> {
    let mut parts = text.splitn(3, ':');
    let size = parts.next().and_then(parse_integer).filter(|size| (1..1 << 31).contains(size));
    let (Some(size), Some(unit)) = (size, parts.next()) else {
        return Err(wrong_type(format!(
            "'{}' does not start with a size and a unit, as 15:MINUTES does.",
            excerpt(text)
        )));
    };
    Ok((i128::from(size) * unit_nanoseconds(unit).map_err(in_query)?, parts.next().unwrap_or_default()))
}

impl Format {
    fn of(format: &Expr) -> Result<Self> {
        let text = quoted(format)?;
        match sized_unit(&text)? {
            (step, "EPOCH" | "TIMESTAMP") => Ok(Self::Epoch(step)),
            (_, rest) if let Some(pattern) = rest.strip_prefix("SIMPLE_DATE_FORMAT:") => {
                let zoned = pattern.strip_suffix(')').and_then(|pattern| pattern.rsplit_once("tz("));
                let (pattern, zone) = zoned.unwrap_or((pattern, "UTC"));
                Ok(Self::Pattern(Expr::text(pattern.trim()), Expr::text(zone)))
            }
            _ => Err(wrong_type(format!("'{}' is not an EPOCH or a SIMPLE_DATE_FORMAT.", excerpt(&text)))),
        }
    }
}

/// `DATETIMECONVERT(time, its format, the result's format, the size of a bucket)`.
fn convert(args: Vec<Expr>) -> Result<Expr> {
    let time = match Format::of(&args[1])? {
        Format::Epoch(step) => rescaled(args[0].clone(), step, MILLISECOND)?,
        Format::Pattern(pattern, zone) => {
            Expr::apply("FromDateTime", vec![args[0].clone().cast(Target::Varchar, false)?, pattern, zone])?
        }
    };
    let (bucket, _) = sized_unit(&quoted(&args[3])?)?;
    let start = |time| rescaled(rescaled(time, MILLISECOND, bucket)?, bucket, MILLISECOND);
    match Format::of(&args[2])? {
        Format::Epoch(step) => rescaled(start(time)?, MILLISECOND, step),
        // Pinot cuts text into buckets by the calendar's fields, which agrees with this only for sizes that fit evenly.
        Format::Pattern(..) if !fits_the_clock(bucket) => Err(wrong_type(
            "For text, DATETIMECONVERT takes a bucket that divides a minute, an hour or a day. Use TIME_BUCKET.".into(),
        )),
        Format::Pattern(pattern, zone) => {
            Expr::apply("ToDateTime", vec![on_wall_clock(time, zone.clone(), start)?, pattern, zone])
        }
    }
}

/// Whether buckets of so many nanoseconds start anew with the next larger unit.
fn fits_the_clock(bucket: i128) -> bool {
    let mut units = [1_000, 60_000, 3_600_000, 86_400_000].into_iter().map(|unit| unit * MILLISECOND);
    units.find(|&unit| unit >= bucket).is_some_and(|unit| unit % bucket == 0)
}
