//! Timestamps, which are milliseconds since the Unix epoch.

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::prelude::*;

/// Reads an ISO 8601 date or time, in UTC unless it has an offset. Finer than a millisecond is refused.
pub fn parse(text: &str) -> Option<i64> {
    let pieces = Pieces::parse(text.trim()).ok()?;
    let civil = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
    let offset = pieces.to_numeric_offset().or(pieces.time_zone_annotation().is_none().then_some(Offset::UTC))?;
    let instant = offset.to_timestamp(civil).ok()?;
    (instant.subsec_nanosecond() % 1_000_000 == 0).then(|| instant.as_millisecond())
}

/// `2013-01-31 23:59:00` in UTC, with milliseconds if there are any. Past the year 9999, the number.
pub fn format(milliseconds: i64) -> String {
    let Ok(instant) = Timestamp::from_millisecond(milliseconds) else { return milliseconds.to_string() };
    let at = Offset::UTC.to_datetime(instant);
    let (year, month, day) = (at.year(), at.month(), at.day());
    let text = format!("{year:04}-{month:02}-{day:02} {:02}:{:02}:{:02}", at.hour(), at.minute(), at.second());
    if at.millisecond() == 0 { text } else { format!("{text}.{:03}", at.millisecond()) }
}
