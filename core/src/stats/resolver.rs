//! Turns the rows of the store into the row count of a logical table, and says how far to trust it.

use core::ops::Range;

use super::time_format::TimeFormat;
use super::{Row, Side};
use crate::prelude::*;
use crate::table::Table;

/// Epoch milliseconds, without the end.
pub(crate) type Interval = Range<i64>;

const ALL_TIME: Interval = i64::MIN..i64::MAX;

/// How far a row count can be trusted, from the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Confidence {
    Unknown,
    /// Shown, and treated as absent.
    Low,
    Estimated,
    Exact,
}

impl Confidence {
    /// Whether a planner may use the count.
    pub fn is_usable(self) -> bool {
        self >= Self::Estimated
    }
}

impl core::fmt::Display for Confidence {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.serialize(f)
    }
}

/// A number of rows. Unknown is not zero, and stays unknown when something is added to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Count {
    Known(u64),
    Unknown,
}

impl Count {
    pub fn known(self) -> Option<u64> {
        if let Self::Known(rows) = self { Some(rows) } else { None }
    }

    fn plus(self, other: Self) -> Self {
        self.known().zip(other.known()).map_or(Self::Unknown, |(one, other)| Self::Known(one.saturating_add(other)))
    }
}

/// A count, and each finding on the way to its confidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub rows: Count,
    /// What each side that the table has adds.
    pub sides: [Option<Count>; 2],
    pub range_rows: Option<Count>,
    pub boundary: Option<i64>,
    /// Whether rows replace or suppress each other.
    pub upserts: bool,
    /// Whether every committed segment has a count of live rows.
    pub polled: bool,
    pub consuming: bool,
    pub confidence: Confidence,
}

pub(crate) struct Resolver {
    /// The stored rows of each side that the table has. They are none if the store could not be used.
    pub sides: [Option<Vec<Row>>; 2],
    pub upserts: bool,
    pub boundary: Option<i64>,
    pub time_column: Option<String>,
    pub format: TimeFormat,
    /// A mistake that can be switched on.
    pub unknown_is_zero: bool,
}

impl Resolver {
    /// An offline table whose metadata is that of its own segments. Their times are those of `time`.
    pub fn of_table(table: &Table, time: Option<usize>, unknown_is_zero: bool) -> Self {
        let row = |segment| {
            let rows = table.segment(segment);
            let (start, end) = time.and_then(|time| table.columns()[time].extent(rows.clone())).unzip();
            Row { docs: Some(rows.len() as u64), start, end, ..Row::default() }
        };
        let sides = [Some((0..table.segments()).map(row).collect()), None];
        Self {
            sides,
            upserts: false,
            boundary: None,
            time_column: None,
            format: TimeFormat::Timestamp,
            unknown_is_zero,
        }
    }

    pub fn answer(&self, range: Option<&Interval>) -> Answer {
        let stored = || self.sides.iter().flatten().flatten();
        let polled = stored().any(|row| row.live.is_some()) && stored().all(|row| row.consuming || row.live.is_some());
        let (rows, is_hybrid) = (self.within(&ALL_TIME), self.sides.iter().all(Option::is_some));
        let consuming = stored().any(|row| row.consuming);
        let findings = [
            (rows == Count::Unknown, Confidence::Unknown),
            (self.upserts, if polled { Confidence::Estimated } else { Confidence::Low }),
            (is_hybrid || consuming, Confidence::Estimated),
        ];
        let weakest = findings.into_iter().filter_map(|(applies, tier)| applies.then_some(tier)).min();
        Answer {
            rows,
            sides: Side::BOTH.map(|side| self.side(side, &ALL_TIME)),
            range_rows: range.map(|range| self.within(range)),
            boundary: self.boundary,
            upserts: self.upserts,
            polled,
            consuming,
            confidence: weakest.unwrap_or(Confidence::Exact),
        }
    }

    pub fn within(&self, range: &Interval) -> Count {
        Side::BOTH.into_iter().filter_map(|side| self.side(side, range)).fold(Count::Known(0), Count::plus)
    }

    /// Offline serves the times up to the boundary and at it, and realtime those after it.
    fn side(&self, side: Side, range: &Interval) -> Option<Count> {
        let mut rows = self.sides[side as usize].as_ref()?.iter().filter(|row| row.counts()).peekable();
        let range = match (side, self.boundary.map(|boundary| boundary.saturating_add(1))) {
            (Side::Offline, Some(after)) => range.start..range.end.min(after),
            (Side::Realtime, Some(after)) => range.start.max(after)..range.end,
            (_, None) => range.clone(),
        };
        Some(match rows.peek() {
            // No row falls in an empty interval, whatever the store knows.
            _ if range.is_empty() => Count::Known(0),
            None if !self.unknown_is_zero => Count::Unknown,
            _ => Count::Known(rows.map(|row| row.within(&range)).fold(0, u64::saturating_add)),
        })
    }
}

impl Row {
    fn counts(&self) -> bool {
        !self.consuming || self.live.is_some()
    }

    /// The times that the segment covers, if they are known.
    pub fn span(&self) -> Option<Range<i64>> {
        Some(self.start?..self.end?.saturating_add(1)).filter(|span| !span.is_empty())
    }

    /// Its docs are taken to be spread evenly over its times. The share is rounded half up.
    fn within(&self, range: &Interval) -> u64 {
        let docs = self.live.or(self.docs).unwrap_or(0);
        let Some(span) = self.span() else { return docs };
        let (from, to) = (span.start.max(range.start), span.end.min(range.end));
        let (overlap, length) =
            (if from < to { to.abs_diff(from) } else { 0 }, u128::from(span.end.abs_diff(span.start)));
        ((u128::from(docs) * u128::from(overlap) + length / 2) / length) as u64
    }
}
