//! Dates and times as people write them.

use cutoff_core::scenario::DateOrder;
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

/// Spellings in which day and month cannot be swapped.
const PLAIN: &[&str] = &[
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d/%b/%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%a, %d %b %Y",
    "%A, %B %d, %Y",
    "%A, %d %B %Y",
    "%d-%b-%y",
];
const DAY_FIRST: &[&str] = &["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y"];
const MONTH_FIRST: &[&str] = &["%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y", "%m/%d/%y", "%m.%d.%y"];
const TIMES: &[&str] = &["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const OFFSETS: &[&str] = &["%:z", "%z", "%:::z"];

/// An instant, and whether its year had only two digits in a spelling of numbers alone.
pub struct Read {
    pub instant: Timestamp,
    pub short_year: bool,
}

/// Reads a date with an optional time and offset. Without an offset it is UTC.
pub fn parse(text: &str, order: DateOrder) -> Option<Read> {
    let swappable = if order == DateOrder::DayFirst { DAY_FIRST } else { MONTH_FIRST };
    PLAIN.iter().chain(swappable).find_map(|format| {
        let (read, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        // %Y also takes the 3 of 1.2.3.
        let date = read.to_date().ok().filter(|date| date.year() >= 1000)?;
        let instant = at_time(date, text.get(length..)?)?;
        Some(Read { instant, short_year: format.ends_with("%y") && !format.contains("%b") })
    })
}

fn at_time(date: Date, rest: &str) -> Option<Timestamp> {
    if rest.is_empty() {
        return Offset::UTC.to_timestamp(date.to_datetime(Time::midnight())).ok();
    }
    let rest = rest.strip_prefix(['T', ' ', ',', ':'])?.trim_start();
    let (read, length) = TIMES.iter().find_map(|format| BrokenDownTime::parse_prefix(format, rest).ok())?;
    let zone = rest.get(length..)?.trim_start();
    let offset = match ["Z", "UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone) {
        "" => Offset::UTC,
        offset => OFFSETS.iter().find_map(|format| BrokenDownTime::parse(format, offset).ok()?.offset())?,
    };
    offset.to_timestamp(date.to_datetime(read.to_time().ok()?)).ok()
}
