//! The functions that write a time as text, or read one, in `strftime`'s letters.

use super::Takes::{Text, Time};
use super::{Call, Family, function, shorthand};
use crate::batch::Vector;
use crate::expr::time_zones::TimeZone;
use crate::expr::{Expr, time_pattern, wrong_value};
use crate::prelude::*;
use crate::table::Class;
use crate::table::Type::{String as Varchar, Timestamp};
use crate::text::excerpt;

pub(super) static FAMILY: Family = Family {
    title: "Times as text",
    functions: &[
        function("STRFTIME", &[Time, Text], Varchar, |call| {
            call.texts(|row, out| write(call.word(0, row), checked(call.text(1, row))?, out))
        }),
        function("STRPTIME", &[Text, Text], Timestamp, read),
        function("TRY_STRPTIME", &[Text, Text], Timestamp, |call| call.cells(|row| try_read(call, row))),
        function("DAYNAME", &[Time], Varchar, |call| call.texts(|row, out| write(call.word(0, row), "%A", out))),
        function("MONTHNAME", &[Time], Varchar, |call| call.texts(|row, out| write(call.word(0, row), "%B", out))),
    ],
    shorthands: &[shorthand("STRFTIME", (2, 2), |mut args| {
        // DuckDB also takes the format first, as SQLite does.
        args.order_by_key(|arg| arg.field.class() != Class::Timestamp);
        Expr::apply("STRFTIME", args)
    })],
};

/// The letters that mean the same to DuckDB and to the library that writes them.
const SPECIFIERS: &str = "aAbBdGHIjmMpSuUVwWyY%";
/// DuckDB's, for a format that has no year.
const DEFAULT_YEAR: i16 = 1900;

fn checked(format: &str) -> Result<&str> {
    let refusal = || {
        wrong_value(format!("The format '{}' is not supported. After % may come one of {SPECIFIERS}.", excerpt(format)))
    };
    let mut signs = format.chars();
    while signs.any(|sign| sign == '%') {
        signs.find(|&sign| sign != '-').filter(|&letter| SPECIFIERS.contains(letter)).ok_or_else(refusal)?;
    }
    Ok(format)
}

fn write(time: i64, format: &str, out: &mut String) -> Result<()> {
    time_pattern::write(time, format, &TimeZone::UTC, out)
}

fn try_read(call: &Call, row: usize) -> Result<Option<i64>> {
    Ok(time_pattern::read(call.text(0, row), checked(call.text(1, row))?, &TimeZone::UTC, Some(DEFAULT_YEAR)))
}

fn read(call: &Call) -> Result<Vector> {
    call.cells(|row| try_read(call, row)?.map(Some).ok_or_else(|| misfit(call, row, " TRY_STRPTIME makes it null.")))
}

/// For a call whose first argument is not a time in the format that is its second.
pub(super) fn misfit(call: &Call, row: usize, advice: &str) -> Error {
    let [text, format] = [0, 1].map(|argument| excerpt(call.text(argument, row)));
    wrong_value(format!("'{text}' is not a time in the format '{format}'.{advice}"))
}
