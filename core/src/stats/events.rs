//! What the statistics tell the page: after each event, and when the planner has chosen.

use super::{Answer, Confidence, Count, Event, Health, Mark, SegmentRow, Side};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Changed(Box<Snapshot>),
    /// The resolver takes one branch of its tree, for the last snapshot.
    Asked(Question),
    /// The planner has chosen the run's [`Order`].
    Planned,
}

/// The resolver's questions, in the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Question {
    Sides,
    Upserts,
    Consuming,
    Verdict,
}

/// A table of the catalog after one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub table: String,
    /// `None` is the broker's first start.
    pub event: Option<Event>,
    /// The segment that the event was about.
    pub segment: Option<String>,
    pub failed: Vec<String>,
    pub health: Health,
    /// Whether the table has dedup and no upserts, so that no stored row is ever replaced.
    pub only_dedups: bool,
    /// How many segments are online, how many the pruner knows of, and how many the store holds.
    pub online: u64,
    pub routed: u64,
    pub stored: u64,
    /// The rows with each [`Mark`] from this event.
    pub marked: [u64; 3],
    pub scanned: u64,
    pub spans: [Vec<Span>; 2],
    /// Some of the store's rows, with those that this event changed first.
    pub listed: Vec<Listed>,
    pub counts: Counts,
}

/// One table's size, found in three ways.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub naive: u64,
    pub answer: Answer,
    /// The answer with neither mistake switched on.
    pub right: Answer,
    /// By a scan, where there are rows: all that are served, and those of them in the range.
    pub truth: Option<(u64, Option<u64>)>,
}

/// Online segments that are drawn as one. Only a crowded side merges any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub times: Option<(i64, i64)>,
    pub segments: u64,
    /// As far as their metadata has a count.
    pub docs: u64,
    pub consuming: bool,
    /// Whether this event was about one of them.
    pub is_subject: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub side: Side,
    pub segment: String,
    pub row: SegmentRow,
    pub mark: Option<Mark>,
}

/// The catalog's first table at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub counts: Counts,
    /// Over all events.
    pub marked: [u64; 3],
    pub scanned: u64,
}

/// The order of a query's joins, and what it was chosen from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// As written.
    pub tables: Vec<Estimate>,
    /// Places in `tables`, as they run.
    pub chosen: Vec<usize>,
    /// Why the statistics were not used.
    pub kept: Option<Kept>,
    /// Whether the first table stays first because it is a window's stream.
    pub has_window: bool,
}

impl Order {
    pub fn is_reordered(&self) -> bool {
        !self.chosen.is_sorted()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub table: String,
    pub rows: Count,
    pub confidence: Confidence,
    /// After the query's time filter on this table, if it has one.
    pub filtered: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kept {
    SwitchedOff,
    /// Not 2 to 10 joins.
    JoinCount,
    LeftJoin,
    /// This table has no usable count.
    Unusable(usize),
}
