//! Turns the rows of the store into the row count of a logical table, and says how far to trust it.
//!
//! The pull request's decision tree, in which the weakest finding wins:
//!
//! 1. A side that must answer has no committed segment: UNKNOWN.
//! 2. The table has upserts, whose docs include replaced rows, or dedup: LOW, or ESTIMATED once the servers have been polled.
//! 3. The table is hybrid, or a segment is or may be consuming, or has no count: ESTIMATED.
//! 4. Otherwise: EXACT.

use core::ops::Range;

use super::{SegmentRow, Side};
use crate::prelude::*;
use crate::table::Table;

/// Epoch milliseconds, without the end.
pub(crate) type Interval = Range<i64>;

const ALL_TIME: Interval = i64::MIN..i64::MAX;

/// How far a row count can be trusted, from the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Confidence {
    /// There is no count.
    Unknown,
    /// Shown, and treated as absent.
    Low,
    /// Some rows are missed or guessed, and the planner takes it.
    Estimated,
    /// Every served row is counted once.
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
    /// So many.
    Known(u64),
    /// Nothing says how many.
    Unknown,
}

impl Count {
    /// The number, if there is one.
    pub fn known(self) -> Option<u64> {
        if let Self::Known(rows) = self { Some(rows) } else { None }
    }

    fn plus(self, other: Self) -> Self {
        self.known().zip(other.known()).map_or(Self::Unknown, |(one, other)| Self::Known(one.saturating_add(other)))
    }
}

/// A count, and each finding on the way to its confidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The table's count.
    pub rows: Count,
    /// What each side that the table has adds.
    pub sides: [Option<Count>; 2],
    /// The rows within the range that was asked about.
    pub range_rows: Option<Count>,
    /// The last instant that the offline side serves, if the table is hybrid.
    pub boundary: Option<i64>,
    /// Whether rows replace or suppress each other.
    pub upserts: bool,
    /// Whether every committed segment has a count of live rows.
    pub polled: bool,
    /// Whether a segment has rows and no count yet.
    pub consuming: bool,
    /// Whether the metadata does not say which segments are consuming.
    pub lacks_status: bool,
    /// Whether a finished segment has no count, so that its rows are missed.
    pub lacks_count: bool,
    /// How far the count can be trusted.
    pub confidence: Confidence,
}

/// Answers a planner's question about one table from what is known of its segments.
#[derive(Clone, Debug, Default)]
pub struct Resolver {
    /// The stored rows of each side that the table has. They are none if the store could not be used.
    pub(super) sides: [Option<Vec<SegmentRow>>; 2],
    pub(super) upserts: bool,
    pub(super) lacks_status: bool,
    pub(super) boundary: Option<i64>,
    /// A mistake that can be switched on.
    pub(super) unknown_is_zero: bool,
}

impl Resolver {
    /// Gives the table a side, with these segments.
    #[must_use]
    pub fn with_side(mut self, side: Side, segments: Vec<SegmentRow>) -> Self {
        self.sides[side as usize] = Some(segments);
        self
    }

    /// Says that rows replace or suppress each other, as in an upsert or dedup table.
    #[must_use]
    pub fn with_upserts(self) -> Self {
        Self { upserts: true, ..self }
    }

    /// Has the offline side serve the times up to `boundary`, in epoch milliseconds, and the realtime side the later ones.
    #[must_use]
    pub fn with_boundary(self, boundary: i64) -> Self {
        Self { boundary: Some(boundary), ..self }
    }

    /// An offline table whose metadata is that of its own segments. Their times are those of `time`.
    pub(crate) fn of_table(table: &Table, time: Option<usize>, unknown_is_zero: bool) -> Self {
        let row = |segment| {
            let rows = table.segment(segment);
            let (start, end) = time.and_then(|time| table.columns()[time].extent(rows)).unzip();
            SegmentRow { docs: Some(table.docs_of(segment)), start, end, ..SegmentRow::default() }
        };
        Self { unknown_is_zero, ..Self::default() }.with_side(Side::Offline, (0..table.segments()).map(row).collect())
    }

    /// The table's count and its confidence and, if a range of epoch milliseconds is given, the rows within that.
    pub fn answer(&self, range: Option<&Range<i64>>) -> Answer {
        let rows = self.within(&ALL_TIME);
        let is_hybrid = self.sides.iter().all(Option::is_some);
        let consuming = self.stored().any(|row| row.consuming);
        let lacks_count = self.stored().any(SegmentRow::lacks_count);
        let polled = self.is_polled();
        let confidence = if rows == Count::Unknown {
            Confidence::Unknown
        } else if self.upserts && !polled {
            Confidence::Low
        } else if self.upserts || is_hybrid || consuming || self.lacks_status || lacks_count {
            Confidence::Estimated
        } else {
            Confidence::Exact
        };
        Answer {
            rows,
            sides: Side::BOTH.map(|side| self.side(side, &ALL_TIME)),
            range_rows: range.map(|range| self.within(range)),
            boundary: self.boundary,
            upserts: self.upserts,
            polled,
            consuming,
            lacks_status: self.lacks_status,
            lacks_count,
            confidence,
        }
    }

    fn stored(&self) -> impl Iterator<Item = &SegmentRow> {
        self.sides.iter().flatten().flatten()
    }

    /// Live rows and docs cannot be added to each other, so a poll counts only while it covers every committed segment.
    fn is_polled(&self) -> bool {
        self.stored().any(|row| row.live.is_some()) && self.stored().all(|row| row.consuming || row.live.is_some())
    }

    pub(crate) fn within(&self, range: &Interval) -> Count {
        Side::BOTH.into_iter().filter_map(|side| self.side(side, range)).fold(Count::Known(0), Count::plus)
    }

    /// Offline serves the times up to the boundary and at it, and realtime those after it.
    fn side(&self, side: Side, range: &Interval) -> Option<Count> {
        let is_polled = self.is_polled();
        let segments = self.sides[side as usize].as_ref()?.iter();
        let mut rows = segments.filter_map(|row| Some((row, row.count(is_polled)?))).peekable();
        let range = match (side, self.boundary.map(|boundary| boundary.saturating_add(1))) {
            (Side::Offline, Some(after)) => range.start..range.end.min(after),
            (Side::Realtime, Some(after)) => range.start.max(after)..range.end,
            (_, None) => range.clone(),
        };
        Some(match rows.peek() {
            // No row falls in an empty interval, whatever the store knows.
            _ if range.is_empty() => Count::Known(0),
            None if !self.unknown_is_zero => Count::Unknown,
            _ => Count::Known(rows.map(|(row, count)| row.share_within(count, &range)).fold(0, u64::saturating_add)),
        })
    }
}

impl SegmentRow {
    /// What the segment adds to its table. One that is consuming adds nothing unless it was polled.
    fn count(&self, is_polled: bool) -> Option<u64> {
        if is_polled { self.live } else { (!self.consuming).then(|| self.docs.unwrap_or(0)) }
    }

    /// The times that the segment covers, if they are known.
    pub(super) fn span(&self) -> Option<Range<i64>> {
        Some(self.start?..self.end?.saturating_add(1)).filter(|span| !span.is_empty())
    }

    /// Its docs are taken to be spread evenly over its times. The share is rounded half up.
    fn share_within(&self, docs: u64, range: &Interval) -> u64 {
        let Some(span) = self.span() else { return docs };
        let from = span.start.max(range.start);
        let to = span.end.min(range.end);
        let overlap = if from < to { to.abs_diff(from) } else { 0 };
        let length = u128::from(span.end.abs_diff(span.start));
        ((u128::from(docs) * u128::from(overlap) + length / 2) / length) as u64
    }
}
