//! What the statistics tell the page: after each event, and when the planner has chosen.

use super::{Answer, Confidence, Count, Event, Health, Mark, SegmentRow, Side};
use crate::prelude::*;

/// One event of the statistics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// The cluster or the broker has changed.
    Changed(Box<Snapshot>),
    /// The resolver takes one branch of its tree, for the last snapshot.
    Asked(Question),
    /// The planner has chosen the run's [`Order`].
    Planned,
}

/// The resolver's questions, in the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Question {
    /// Which sides does the table have?
    Sides,
    /// Do its rows replace each other?
    Upserts,
    /// Is a segment still consuming?
    Consuming,
    /// What follows from those?
    Verdict,
}

/// A table of the catalog after one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Its name.
    pub table: String,
    /// `None` is the broker's first start.
    pub event: Option<Event>,
    /// The segment that the event was about.
    pub segment: Option<String>,
    /// The listeners that failed.
    pub failed: Vec<String>,
    /// Whether the store may be read.
    pub health: Health,
    /// Whether the table has dedup and no upserts, so that no stored row is ever replaced.
    pub only_dedups: bool,
    /// How many segments are online, how many the pruner knows of, and how many the store holds.
    pub online: u64,
    /// The segments that the pruner knows of.
    pub routed: u64,
    /// The segments that the store holds.
    pub stored: u64,
    /// The rows with each [`Mark`] from this event.
    pub marked: [u64; 3],
    /// The docs that a poll scanned.
    pub scanned: u64,
    /// The segments of the offline side, and of the realtime side.
    pub spans: [Vec<Span>; 2],
    /// Some of the store's rows, with those that this event changed first.
    pub listed: Vec<Listed>,
    /// The table's size now.
    pub counts: Counts,
}

/// One table's size, found in three ways.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// The sum of all segments' docs.
    pub naive: u64,
    /// What the resolver tells the planner.
    pub answer: Answer,
    /// The answer with neither mistake switched on.
    pub right: Answer,
    /// By a scan, where there are rows: all that are served, and those of them in the range.
    pub truth: Option<(u64, Option<u64>)>,
}

/// Online segments that are drawn as one. Only a crowded side merges any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The earliest and the latest, in epoch milliseconds.
    pub times: Option<(i64, i64)>,
    /// How many are merged.
    pub segments: u64,
    /// As far as their metadata has a count.
    pub docs: u64,
    /// Whether they are still consuming.
    pub consuming: bool,
    /// Whether this event was about one of them.
    pub is_subject: bool,
}

/// One row of the store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    /// The side that its segment is on.
    pub side: Side,
    /// The segment's name.
    pub segment: String,
    /// What is stored of it.
    pub row: SegmentRow,
    /// What this event did to it.
    pub mark: Option<Mark>,
}

/// The catalog's first table at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Its size at the end.
    pub counts: Counts,
    /// Over all events.
    pub marked: [u64; 3],
    /// The docs that polls scanned.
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
    /// If reordering has made the joins return more rows, those of the written order. Only a run for the Statistics page finds out.
    pub fewer_as_written: Option<u64>,
}

impl Order {
    /// Whether the joins run in another order than written.
    pub fn is_reordered(&self) -> bool {
        !self.chosen.is_sorted()
    }
}

/// What the planner knew of one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// Its name.
    pub table: String,
    /// Before any filter.
    pub rows: Count,
    /// How far that count can be trusted.
    pub confidence: Confidence,
    /// After the query's time filter on this table, if it has one.
    pub filtered: Option<u64>,
}

/// Why the written order was kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kept {
    /// `useJoinReorder` is off.
    SwitchedOff,
    /// Not 2 to 10 joins.
    JoinCount,
    /// A LEFT JOIN fixes the order.
    LeftJoin,
    /// This table has no usable count.
    Unusable(usize),
}
