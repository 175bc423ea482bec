//! Times in a pattern and a zone, as Pinot and Flink write them. SQL's functions and a table's time column share this.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::Offset;

use super::time_zones::TimeZone;
use super::{out_of_range, wrong_value};
use crate::prelude::*;
use crate::table::time;
use crate::text::excerpt;

/// In nanoseconds.
pub const MILLISECOND: i128 = 1_000_000;
pub const DAY: i128 = 86_400_000 * MILLISECOND;
const UNITS: [(&str, i128); 7] = [
    ("NANOSECONDS", 1),
    ("MICROSECONDS", 1_000),
    ("MILLISECONDS", MILLISECOND),
    ("SECONDS", 1_000 * MILLISECOND),
    ("MINUTES", 60_000 * MILLISECOND),
    ("HOURS", 3_600_000 * MILLISECOND),
    ("DAYS", DAY),
];
/// Joda's pattern letters, and what they are in strftime.
const LETTERS: &[(&str, &str)] = &[
    ("yyyy", "%Y"),
    ("YYYY", "%Y"),
    ("yy", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("dd", "%d"),
    ("d", "%-d"),
    ("EEEE", "%A"),
    ("EEE", "%a"),
    ("E", "%a"),
    ("hh", "%I"),
    ("h", "%-I"),
    ("a", "%p"),
    ("HH", "%H"),
    ("H", "%-H"),
    ("mm", "%M"),
    ("m", "%-M"),
    ("ss", "%S"),
    ("s", "%-S"),
    ("SSS", "%3f"),
    ("Z", "%z"),
    ("ZZ", "%:z"),
];

pub fn refuse(message: String) -> Error {
    Error::new(ErrorKind::Unsupported, "timeFormat", message)
}

pub fn unit_nanoseconds(unit: &str) -> Result<i128> {
    let found = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()));
    found
        .map(|&(_, size)| size)
        .ok_or_else(|| refuse(format!("The time unit {} is not one of NANOSECONDS to DAYS.", excerpt(unit))))
}

/// `format` is in strftime's letters.
pub fn write(moment: i64, format: &str, zone: &TimeZone, out: &mut String) -> Result<()> {
    let mut fields = BrokenDownTime::from(time::civil(wall_clock(moment, zone)?).ok_or_else(out_of_range)?);
    fields.set_offset(Some(zone.offset_at(moment)));
    fields.format(format, out).map_err(|_| wrong_value(format!("The format '{}' is not supported.", excerpt(format))))
}

/// A field that the format lacks has its least value, except for the year.
pub fn read(text: &str, format: &str, zone: &TimeZone, default_year: Option<i16>) -> Option<i64> {
    let read = strtime::parse(format, text.trim()).ok()?;
    let with_defaults =
        || Date::new(read.year().or(default_year)?, read.month().unwrap_or(1), read.day().unwrap_or(1)).ok();
    let date = read.to_date().ok().or_else(with_defaults)?;
    let [hour, minute, second] = [read.hour(), read.minute(), read.second()].map(Option::unwrap_or_default);
    let civil = date.to_datetime(Time::new(hour, minute, second, read.subsec_nanosecond().unwrap_or(0)).ok()?);
    let written_zone = read.offset().map(TimeZone::Fixed);
    from_wall_clock(time::Instant::of(civil, Offset::UTC).milliseconds, written_zone.as_ref().unwrap_or(zone)).ok()
}

/// What a zone's clocks show at a moment.
pub fn wall_clock(moment: i64, zone: &TimeZone) -> Result<i64> {
    moment.checked_add(1_000 * i64::from(zone.offset_at(moment).seconds())).ok_or_else(out_of_range)
}

/// The moment at which a zone's clocks show a time. If they show it twice, it is the first.
pub fn from_wall_clock(shown: i64, zone: &TimeZone) -> Result<i64> {
    let civil = time::civil(shown).ok_or_else(out_of_range)?;
    Ok(time::Instant::of(civil, zone.offset_when_showing(shown)).milliseconds)
}

/// A pattern of Joda's, in strftime's letters.
pub fn from_joda(joda: &str) -> Result<String> {
    let (mut pattern, mut rest) = (String::new(), joda);
    while let Some(first) = rest.chars().next() {
        let length = if first == '\'' {
            let (quoted, _) = rest[1..]
                .split_once('\'')
                .ok_or_else(|| refuse(format!("The pattern {} has an open quote.", excerpt(joda))))?;
            pattern += &if quoted.is_empty() { "'".into() } else { quoted.replace('%', "%%") };
            quoted.len() + 2
        } else if first.is_ascii_alphabetic() {
            let run = &rest[..rest.find(|c| c != first).unwrap_or(rest.len())];
            let found = LETTERS.iter().find(|(letters, _)| *letters == run);
            pattern += found
                .ok_or_else(|| {
                    refuse(format!("The pattern letter {} in {} is not supported.", excerpt(run), excerpt(joda)))
                })?
                .1;
            run.len()
        } else {
            pattern += &first.to_string().replace('%', "%%");
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    Ok(pattern)
}

/// A zone by its IANA name, or as an offset from UTC.
pub fn time_zone(zone: &str) -> Result<TimeZone> {
    let zone = zone.trim();
    offset(zone).map(TimeZone::Fixed).or_else(|| TimeZone::named(zone)).ok_or_else(|| {
        let zone = excerpt(zone);
        refuse(format!("There is no time zone {zone}. Use a name such as Asia/Tokyo, or an offset such as +05:30."))
    })
}

fn offset(zone: &str) -> Option<Offset> {
    let rest = ["Etc/UTC", "UTC", "GMT", "Z"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    let shift = if rest.is_empty() {
        Some(0)
    } else {
        time::parse(&format!("1970-01-01T00:00{rest}")).filter(|_| rest.starts_with(['+', '-']))
    };
    Offset::from_seconds((-shift? / 1_000) as i32).ok()
}
