//! Flink's own functions, most of them of time. Its session's zone is taken to be UTC.

use super::Takes::{self, Moment, Text, Time, Whole};
use super::date::{Unit, unit};
use super::{Call, Family, function, shorthand};
use crate::expr::{Expr, wrong_type};
use crate::prelude::*;
use crate::query::Target;
use crate::table::Type::{self, Long, String as Varchar, Timestamp};
use crate::table::time::{DAY, start_of_day};

pub(super) static FAMILY: Family = Family {
    title: "Flink's own",
    functions: &[
        // The parser reads FLOOR(t TO HOUR) and CEIL(t TO HOUR) as these.
        function("FLOOR_TO", &[Takes::Unit, Time], Timestamp, |call| call.cells(|row| floor(call, row).map(Some)))
            .unlisted(),
        function("CEIL_TO", &[Takes::Unit, Time], Timestamp, |call| call.cells(|row| ceiling(call, row).map(Some)))
            .unlisted(),
        function("TIMESTAMPDIFF", &[Takes::Unit, Moment, Moment], Long, |call| {
            call.cells(|row| unit(call).whole_between(call.word(1, row), call.word(2, row)).map(Some))
        }),
        function("SPLIT_INDEX", &[Text, Text, Whole], Varchar, |call| {
            let part = |row| {
                let (text, place) = (call.text(0, row), usize::try_from(call.word(2, row)).ok()?);
                text.split(call.text(1, row)).nth(place).filter(|_| !text.is_empty())
            };
            let mut nulls = call.nulls();
            (0..call.len).for_each(|row| nulls[row] = nulls[row] || part(row).is_none());
            call.texts_except(nulls, |row, out| {
                out.extend(part(row));
                Ok(())
            })
        }),
    ],
    shorthands: &[
        shorthand("TIMESTAMPADD DATEADD", (3, 3), add),
        shorthand("DATE_FORMAT", (2, 2), |args| written(args[0].clone(), args.get(1))),
        shorthand("FROM_UNIXTIME", (1, 2), |args| {
            written(Expr::apply("TO_TIMESTAMP", args[..1].to_vec())?, args.get(1))
        }),
        shorthand("UNIX_TIMESTAMP", (1, 2), |args| Expr::call("ToEpochSeconds", vec![read(args)?])),
        shorthand("TO_DATE", (1, 2), |args| read(args)?.cast(Target::Date, false)),
        shorthand("TO_TIMESTAMP_LTZ", (1, 2), of_epoch),
        shorthand("CONVERT_TZ", (3, 3), |args| {
            let moment = Expr::apply("FROM_WALL_CLOCK", vec![read(args[..1].to_vec())?, args[1].clone()])?;
            written(Expr::apply("WALL_CLOCK", vec![moment, args[2].clone()])?, None)
        }),
    ],
};

/// Flink's weeks start on Sunday, a day before DuckDB's.
fn floor(call: &Call, row: usize) -> Result<i64> {
    let shift = if unit(call) == Unit::Week { DAY } else { 0 };
    Ok(unit(call).start(call.word(1, row).saturating_add(shift))? - shift)
}

/// For a unit longer than a day, Flink looks only at the date.
fn ceiling(call: &Call, row: usize) -> Result<i64> {
    let (start, time) = (floor(call, row)?, call.word(1, row));
    let time = if unit(call).is_whole_days() && unit(call) != Unit::Day { start_of_day(time) } else { time };
    if start == time { Ok(start) } else { unit(call).added(start, 1) }
}

/// The result has the time's own type, unless that is a date and the unit is less than a day.
pub(super) fn add(args: Vec<Expr>) -> Result<Expr> {
    let time = Moment.fit(args[2].clone(), "TIMESTAMPADD")?;
    let moved = Expr::apply("INTERVAL", vec![args[0].clone(), time, args[1].clone()])?;
    match args[2].field.ty {
        Type::Long => Expr::apply("EPOCH_MS", vec![moved]),
        Type::Date if Unit::named(&args[0])?.is_whole_days() => moved.cast(Target::Date, false),
        _ => Ok(moved),
    }
}

fn written(time: Expr, pattern: Option<&Expr>) -> Result<Expr> {
    let time = if time.field.ty == Varchar { read(vec![time])? } else { Moment.fit(time, "DATE_FORMAT")? };
    Expr::apply("ToDateTime", vec![time, pattern.cloned().unwrap_or(Expr::text("yyyy-MM-dd HH:mm:ss"))])
}

/// A text as a time, in the pattern that follows it if one does.
pub(super) fn read(mut args: Vec<Expr>) -> Result<Expr> {
    match args.len() {
        1 => args.remove(0).cast(Target::Timestamp, false),
        _ => Expr::apply("MAKE_TIMESTAMP_MS", vec![Expr::apply("FromDateTime", args)?]),
    }
}

/// The second argument is 0 for a count of seconds, and 3 for one of milliseconds.
fn of_epoch(mut args: Vec<Expr>) -> Result<Expr> {
    let count = args.remove(0);
    match args.first().map_or(Some(3), |digits| digits.as_constant()?.filter(|_| digits.field.ty == Type::Int)) {
        Some(0) => Expr::apply("TO_TIMESTAMP", vec![count]),
        Some(3) => Expr::apply("MAKE_TIMESTAMP_MS", vec![count.cast(Target::Bigint, false)?]),
        _ => Err(wrong_type("TO_TIMESTAMP_LTZ takes 0 for a count of seconds, or 3 for milliseconds.".into())),
    }
}
