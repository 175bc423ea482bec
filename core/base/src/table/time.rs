//! Timestamps, which are milliseconds since the Unix epoch.
//!
//! The arithmetic is on civil times, because jiff's instants end a day before 9999-12-31, the usual "no end date".

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::prelude::*;

/// In milliseconds.
pub const DAY: i64 = 86_400_000;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const NANOSECONDS_PER_MILLISECOND: i32 = 1_000_000;

/// A time as a TIMESTAMP holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant {
    pub milliseconds: i64,
    /// Whether it had finer digits, which are cut off.
    pub is_cut: bool,
}

impl Instant {
    pub fn of(civil: DateTime, offset: Offset) -> Self {
        let fraction = civil.subsec_nanosecond();
        let since_epoch = civil.duration_since(EPOCH) - SignedDuration::from_nanos(fraction.into());
        let seconds = since_epoch.as_secs() - i64::from(offset.seconds());
        Self {
            milliseconds: 1_000 * seconds + i64::from(fraction / NANOSECONDS_PER_MILLISECOND),
            is_cut: fraction % NANOSECONDS_PER_MILLISECOND != 0,
        }
    }

    /// Reads an ISO 8601 date or time, in UTC unless it has an offset.
    pub fn parse(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text.trim()).ok()?;
        let civil = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
        let offset = pieces.to_numeric_offset().or(pieces.time_zone_annotation().is_none().then_some(Offset::UTC))?;
        Some(Self::of(civil, offset))
    }
}

/// Reads an ISO 8601 date or time that is no finer than a millisecond.
pub fn parse(text: &str) -> Option<i64> {
    Instant::parse(text).filter(|instant| !instant.is_cut).map(|instant| instant.milliseconds)
}

/// The date and time in UTC, up to the year 9999.
pub fn civil(milliseconds: i64) -> Option<DateTime> {
    EPOCH.checked_add(SignedDuration::from_millis(milliseconds)).ok()
}

/// The midnight at which the day of a time starts.
pub fn start_of_day(milliseconds: i64) -> i64 {
    milliseconds.saturating_sub(milliseconds.rem_euclid(DAY))
}

/// `2013-01-31` in UTC. Past the year 9999, the number.
pub fn format_date(milliseconds: i64) -> String {
    let Some(at) = civil(milliseconds) else { return milliseconds.to_string() };
    format!("{:04}-{:02}-{:02}", at.year(), at.month(), at.day())
}

/// `2013-01-31 23:59:00` in UTC, with milliseconds if there are any. Past the year 9999, the number.
pub fn format(milliseconds: i64) -> String {
    let Some(at) = civil(milliseconds) else { return milliseconds.to_string() };
    let text = format!("{} {:02}:{:02}:{:02}", format_date(milliseconds), at.hour(), at.minute(), at.second());
    if at.millisecond() == 0 { text } else { format!("{text}.{:03}", at.millisecond()) }
}
