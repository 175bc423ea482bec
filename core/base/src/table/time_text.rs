//! A date or a time as SQL spells it in a literal or reads it in a cast. The spellings are DuckDB's, which are looser
//! than ISO 8601: `2024/2/3 9:05` is one.

use jiff::civil::Date;
use jiff::tz::Offset;

use super::time::{DAY, Instant};

/// What a text says of its time zone.
#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    Unstated,
    /// In milliseconds east of UTC.
    Offset(i64),
    /// A name such as EST, whose offset Cutoff does not know.
    Named,
}

pub struct TimeText {
    /// The day that is written, as its midnight in UTC.
    pub date: i64,
    /// Milliseconds since then. Finer digits are cut off, as a file's are.
    clock: i64,
    pub zone: Zone,
}

impl TimeText {
    pub fn parse(text: &str) -> Option<Self> {
        let mut rest = Rest(text.trim());
        let date = rest.date()?;
        if rest.0.is_empty() {
            return Some(Self { date, clock: 0, zone: Zone::Unstated });
        }
        rest.0 = rest.0.strip_prefix([' ', 'T'])?.trim_start();
        Some(Self { date, clock: rest.clock()?, zone: rest.zone()? })
    }

    /// The date and time that are written, whatever their zone.
    pub fn wall_clock(&self) -> i64 {
        self.date + self.clock
    }

    /// The same moment in UTC.
    pub fn instant(&self) -> Option<i64> {
        match self.zone {
            Zone::Unstated => Some(self.wall_clock()),
            Zone::Offset(offset) => Some(self.wall_clock() - offset),
            Zone::Named => None,
        }
    }
}

/// The text that has not been read yet.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    /// Passes over a sign if it comes next.
    fn skip(&mut self, sign: char) -> bool {
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self, most: usize) -> &'a str {
        let count = self.0.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        digits
    }

    /// One or two digits, for a number below `end`.
    fn below(&mut self, end: i64) -> Option<i64> {
        self.digits(2).parse().ok().filter(|&number| number < end)
    }

    fn date(&mut self) -> Option<i64> {
        let year = self.digits(5).parse().ok()?;
        let separator = ['-', '/', '\\', ' '].into_iter().find(|&sign| self.skip(sign))?;
        let month = self.digits(2).parse().ok()?;
        let day = self.skip(separator).then(|| self.digits(2).parse().ok())??;
        Some(Instant::of(Date::new(year, month, day).ok()?.into(), Offset::UTC).milliseconds)
    }

    /// `24:00:00` is the end of the day.
    fn clock(&mut self) -> Option<i64> {
        let hour = self.below(25)?;
        let minute = self.skip(':').then(|| self.below(60))??;
        let second = if self.skip(':') { self.below(60)? } else { 0 };
        let fraction = if self.skip('.') { self.digits(usize::MAX) } else { "" };
        let digits = fraction.bytes().map(|digit| i64::from(digit - b'0'));
        let milliseconds: i64 = digits.zip([100, 10, 1]).map(|(digit, worth)| digit * worth).sum();
        Some(1_000 * (3_600 * hour + 60 * minute + second) + milliseconds).filter(|&clock| clock <= DAY)
    }

    /// All that is left.
    fn zone(&mut self) -> Option<Zone> {
        self.0 = self.0.trim_start();
        if let Some(sign) = ['+', '-'].into_iter().find(|&sign| self.skip(sign)) {
            let hours = self.below(24)?;
            let minutes = if self.skip(':') || !self.0.is_empty() { self.below(60)? } else { 0 };
            let offset = 60_000 * (60 * hours + minutes);
            return self.0.is_empty().then_some(Zone::Offset(if sign == '-' { -offset } else { offset }));
        }
        let is_one_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(self.0));
        let is_name = self.0.chars().all(|sign| sign.is_ascii_alphabetic() || "/_".contains(sign));
        match self.0 {
            "" => Some(Zone::Unstated),
            _ if is_one_of(&["Z", "UTC", "GMT"]) => Some(Zone::Offset(0)),
            // DuckDB takes PM for a zone and passes over it, which is twelve hours wrong.
            _ => (is_name && !is_one_of(&["AM", "PM"])).then_some(Zone::Named),
        }
    }
}

/// Whether a text's moment in UTC is not the date and time that are written in it.
pub fn is_outside_utc(text: &str) -> bool {
    TimeText::parse(text).is_some_and(|time| time.instant() != Some(time.wall_clock()))
}
