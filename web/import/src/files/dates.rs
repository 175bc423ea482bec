//! Dates and times as people write them.

use cutoff_base::file::DateOrder;
use cutoff_base::table::time::{DAY, Instant};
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
/// The number that spreadsheets give to 1 January 1970.
const SERIAL_OF_EPOCH: i64 = 25_569;

#[derive(Clone, Copy)]
pub struct Read {
    pub instant: Instant,
    pub has_time: bool,
    /// Whether it is spelt in numbers alone with the year last, so that the order of day and month matters.
    pub has_order: bool,
    /// Whether such a spelling's year had only two digits.
    pub short_year: bool,
}

/// Reads a date with an optional time and offset. Without an offset it is UTC.
pub fn parse(text: &str, order: DateOrder) -> Option<Read> {
    // Most files have this form, and it is read several times as fast without a list of formats.
    let is_iso = matches!(
        text.as_bytes(),
        [_, _, _, _, b'-', _, _, b'-', _, _] | [_, _, _, _, b'-', _, _, b'-', _, _, _, _, _, b':', ..]
    );
    if let Some(instant) = is_iso.then(|| Instant::parse(text)).flatten() {
        return Some(Read { instant, has_time: text.contains(':'), has_order: false, short_year: false });
    }
    parse_by_format(text, order).map(|(_, read)| read)
}

/// Midnight in UTC of the day that a date or time is written with, whatever its offset.
pub fn parse_day(text: &str, order: DateOrder) -> Option<i64> {
    parse_by_format(text, order).map(|(date, _)| midnight(date).milliseconds)
}

fn parse_by_format(text: &str, order: DateOrder) -> Option<(Date, Read)> {
    let swappable = if order == DateOrder::DayFirst { DAY_FIRST } else { MONTH_FIRST };
    PLAIN.iter().chain(swappable).find_map(|format| {
        let (read, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        // %Y also takes the 3 of 1.2.3, so an early year must be written out.
        let is_written_out = |year: i16| year >= 1000 || year >= 1 && text.contains(&format!("{year:04}"));
        let date = read.to_date().ok().filter(|date| is_written_out(date.year()))?;
        let (rest, has_order) = (text.get(length..)?, swappable.contains(format));
        let instant = if rest.is_empty() { midnight(date) } else { at_time(date, rest)? };
        let short_year = has_order && format.ends_with("%y");
        Some((date, Read { instant, has_time: !rest.is_empty(), has_order, short_year }))
    })
}

pub fn is_date(text: &str) -> bool {
    [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(|order| parse(text, order).is_some())
}

/// Whether it is a time of day with no date, such as `9:05` or `2:30 PM`.
pub fn is_time_of_day(text: &str) -> bool {
    TIMES.iter().any(|format| BrokenDownTime::parse(format, text).is_ok())
}

/// Reads `20240131` or `20240131235900`. Only a column that the user has made a DATE or a TIMESTAMP is tried for these.
pub fn parse_digits(text: &str) -> Option<Instant> {
    let (date, time) = text.split_at_checked(8).filter(|(_, time)| [0, 6].contains(&time.len()))?;
    Instant::parse(&format!("{date}T{time:0<6}"))
}

/// Reads a spreadsheet's number for a day from 1927 to 2173, such as 45383, as its midnight.
pub fn parse_serial(text: &str) -> Option<i64> {
    let serial = text.parse::<i64>().ok().filter(|serial| (10_000..100_000).contains(serial))?;
    Some((serial - SERIAL_OF_EPOCH) * DAY)
}

fn midnight(date: Date) -> Instant {
    Instant::of(date.to_datetime(Time::midnight()), Offset::UTC)
}

fn at_time(date: Date, rest: &str) -> Option<Instant> {
    let rest = rest.strip_prefix(['T', ' ', ',', ':'])?.trim_start();
    let (read, length) = TIMES.iter().find_map(|format| BrokenDownTime::parse_prefix(format, rest).ok())?;
    let zone = rest.get(length..)?.trim_start();
    let offset = match ["Z", "UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone) {
        "" => Offset::UTC,
        // Go writes the zone's name after its offset.
        offset => {
            let offset = offset.trim_end_matches(|sign: char| sign.is_ascii_uppercase() || sign == ' ');
            OFFSETS.iter().find_map(|format| BrokenDownTime::parse(format, offset).ok()?.offset())?
        }
    };
    Some(Instant::of(date.to_datetime(read.to_time().ok()?), offset))
}
