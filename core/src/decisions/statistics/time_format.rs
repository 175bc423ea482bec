//! Pinot's formats for a time column, which turn its values into instants and back.

use jiff::Timestamp;

pub use crate::expr::time_pattern::unit_nanoseconds;
use crate::expr::time_pattern::{DAY, MILLISECOND, from_joda, read, refuse, time_zone};
use crate::expr::time_zones::TimeZone;
use crate::prelude::*;
use crate::table::{parse_integer, time};
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub enum TimeFormat {
    /// A value counts steps of `size` units. The unit is in nanoseconds.
    Epoch { unit: i128, size: i128 },
    /// Epoch milliseconds or an ISO 8601 time.
    Timestamp,
    /// In strftime's letters.
    Pattern { pattern: String, zone: TimeZone },
}

/// Whether a text is one of Pinot's formats for a time column.
pub fn is_time_format(text: &str) -> bool {
    TimeFormat::parse(text).is_ok()
}

impl TimeFormat {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let (kind, size, unit, pattern, zone);
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            let mut parts = text.splitn(4, ':');
            size = parts.next();
            unit = parts.next();
            kind = parts.next();
            let rest = parts.next();
            let zoned = rest.and_then(|rest| rest.strip_suffix(')')?.rsplit_once("tz("));
            pattern = zoned.map_or(rest, |(pattern, _)| Some(pattern));
            zone = zoned.map(|(_, zone)| zone);
            unit.map(unit_nanoseconds).transpose()?;
        } else {
            let mut parts = text.splitn(3, '|');
            kind = parts.next();
            unit = parts.next();
            size = parts.next();
            // A date format has its pattern and zone where an epoch has its unit and size.
            pattern = unit;
            zone = size;
        }
        match (kind.unwrap_or_default().trim().to_ascii_uppercase().as_str(), pattern) {
            ("EPOCH", _) => {
                let size = size.map_or(Some(1), parse_integer).filter(|size| (1..1 << 31).contains(size));
                let size = size
                    .ok_or_else(|| refuse(format!("The size in {} is not a positive whole number.", excerpt(text))))?;
                Ok(Self::Epoch { unit: unit.map_or(Ok(MILLISECOND), unit_nanoseconds)?, size: size.into() })
            }
            ("TIMESTAMP", _) => Ok(Self::Timestamp),
            ("SIMPLE_DATE_FORMAT", None) => Ok(Self::Pattern { pattern: String::new(), zone: TimeZone::UTC }),
            ("SIMPLE_DATE_FORMAT", Some(pattern)) => Ok(Self::Pattern {
                pattern: from_joda(pattern.trim())?,
                zone: zone.map_or(Ok(TimeZone::UTC), time_zone)?,
            }),
            _ => Err(refuse(format!(
                "The time format {} is not an EPOCH, TIMESTAMP or SIMPLE_DATE_FORMAT one.",
                excerpt(text)
            ))),
        }
    }

    /// A pattern counts as MILLISECONDS, whatever unit is written before it.
    pub fn is_in_days(&self) -> bool {
        matches!(self, Self::Epoch { unit: DAY, .. })
    }

    /// The instant that a value of the column stands for, in epoch milliseconds.
    pub fn instant(&self, value: &str) -> Option<i64> {
        match self {
            Self::Epoch { unit, size } => {
                i64::try_from(i128::from(parse_integer(value)?).checked_mul(unit * size)?.div_euclid(MILLISECOND)).ok()
            }
            Self::Timestamp => parse_integer(value).or_else(|| time::parse(value)),
            Self::Pattern { pattern, .. } if pattern.is_empty() => time::parse(value),
            Self::Pattern { pattern, zone } => read(value, pattern, zone, None),
        }
    }

    /// The column's value at an instant, if that is a number.
    pub fn number(&self, instant: i64) -> Option<i64> {
        let (pattern, zone) = match self {
            Self::Epoch { unit, size } => {
                return i64::try_from((i128::from(instant) * MILLISECOND).div_euclid(unit * size)).ok();
            }
            Self::Timestamp => return Some(instant),
            Self::Pattern { pattern, zone } => (pattern, zone),
        };
        let at = zone.offset_at(instant).to_datetime(Timestamp::from_millisecond(instant).ok()?);
        let (year, month, day) = (at.year(), at.month(), at.day());
        let digits = format!(
            "{year:04}{month:02}{day:02}{:02}{:02}{:02}{:03}",
            at.hour(),
            at.minute(),
            at.second(),
            at.millisecond()
        );
        let sortable = ["%Y", "%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"];
        digits.get(..4 + 2 * sortable.iter().position(|known| known == pattern)?)?.parse().ok()
    }

    /// The first instant at which a numeric column has reached `value`.
    pub fn first_instant(&self, value: i64) -> Option<i64> {
        // From 1970 to the year 9999.
        let (mut low, mut high) = (0, 253_370_764_800_000);
        while low < high {
            let middle = low + (high - low) / 2;
            let has_reached = self
                .number(middle)
                .map_or(matches!(self, Self::Epoch { .. }).then_some(true), |number| Some(number >= value))?;
            if has_reached { high = middle } else { low = middle + 1 }
        }
        Some(low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_reads_the_same_instant() {
        let forms = [
            ("1:DAYS:EPOCH", "19710"),
            ("5:MINUTES:EPOCH", "5676480"),
            ("EPOCH|SECONDS|10", "170294400"),
            ("EPOCH|NANOSECONDS", "1702944000000000000"),
            ("EPOCH", "1702944000000"),
            ("1:MILLISECONDS:TIMESTAMP", "2023-12-19 00:00:00.0"),
            ("1:DAYS:SIMPLE_DATE_FORMAT:yyyyMMdd", "20231219"),
            ("1:HOURS:SIMPLE_DATE_FORMAT:yyyy-MM-dd'T'HH:mm tz(+05:30)", "2023-12-19T05:30"),
            ("SIMPLE_DATE_FORMAT|M/d/yyyy HH:mm:ss.SSS|GMT-08:00", "12/18/2023 16:00:00.000"),
            ("SIMPLE_DATE_FORMAT|yyyyMMddHH|Asia/Tokyo", "2023121909"),
            ("1:HOURS:SIMPLE_DATE_FORMAT:yyyyMMddHH tz(America/Los_Angeles)", "2023121816"),
            ("SIMPLE_DATE_FORMAT", "2023-12-19"),
        ];
        for (format, value) in forms {
            assert_eq!(TimeFormat::parse(format).unwrap().instant(value), Some(1_702_944_000_000), "{format}");
        }
    }

    #[test]
    fn a_named_zone_follows_daylight_saving() {
        let format = TimeFormat::parse("SIMPLE_DATE_FORMAT|yyyyMMdd|America/New_York").unwrap();
        assert_eq!(format.instant("20240115"), time::parse("2024-01-15T05:00Z"));
        assert_eq!(format.instant("20240715"), time::parse("2024-07-15T04:00Z"));
    }

    #[test]
    fn a_number_that_is_no_date_starts_at_the_next_one() {
        let format = TimeFormat::parse("SIMPLE_DATE_FORMAT|yyyyMMdd").unwrap();
        assert_eq!(format.first_instant(20231232), time::parse("2024-01-01"));
    }

    #[test]
    fn what_is_not_supported_is_named() {
        let refused = [
            ("SIMPLE_DATE_FORMAT|yyyy-ww", "letter ww"),
            ("SIMPLE_DATE_FORMAT|yyyy|Asia/Tokio", "Asia/Tokio"),
            ("1:WEEKS:EPOCH", "WEEKS"),
            ("0:DAYS:EPOCH", "size"),
        ];
        for (format, cause) in refused {
            assert!(TimeFormat::parse(format).unwrap_err().message.contains(cause), "{format}");
        }
    }
}
