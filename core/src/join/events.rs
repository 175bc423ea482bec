//! What the joins tell the page: before the run, at each batch and at the end.

use super::{Rule, Test};
use crate::prelude::*;
use crate::text::{self, grouped};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub rule: Rule,

    pub driver: String,
    /// In the order in which they run.
    pub joins: Vec<JoinOutline>,
    /// See [`Rule::output_bound`].
    pub output_bound: Option<u64>,
    /// The product of the tables' sizes: all that a planner knows without a rule.
    pub product: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinOutline {
    pub table: String,
    pub left: bool,
    /// The build side's key columns. A cross join has none.
    pub keys: Vec<String>,
}

impl Outline {
    /// `join 2 (weather on origin, hour)`.
    pub fn name(&self, join: usize) -> String {
        let JoinOutline { table, keys, .. } = &self.joins[join];
        let how = if keys.is_empty() { "crossed".into() } else { format!("on {}", keys.join(", ")) };
        format!("join {} ({table} {how})", join + 1)
    }

    /// Why a query was cancelled: the counts, the rule and the join to blame.
    pub fn message(&self, cancellation: &Cancellation, test: &Test, counts: &Counts) -> String {
        let (join, counted) = (self.name(cancellation.join), &counts.joins[cancellation.join]);
        match &cancellation.cause {
            Cause::Ratio => format!(
                "Cancelled: {} {} more than max({} × {}, floor {}) = {}. The cause is {join}, which made {} from {}.",
                text::counted(test.joined, "joined row"),
                if test.joined == 1 { "is" } else { "are" },
                crate::scenario::settings::RATIO.written(self.rule.ratio as i64),
                text::counted(test.original, "original row"),
                grouped(self.rule.floor),
                grouped(test.allowed),
                text::counted(counted.out, "row"),
                grouped(counted.probed)
            ),
            Cause::RowsLimit => {
                format!(
                    "Cancelled: {join} made {} rows, more than JOIN_ROWS_PRODUCED_LIMIT {}.",
                    grouped(counted.out),
                    grouped(self.rule.rows_limit)
                )
            }
            Cause::Duplicate { key, matches } => {
                format!(
                    "Cancelled: in {join}, the key ({key}) matches {} rows, and joinRequireUniqueKeys allows one.",
                    grouped(*matches)
                )
            }
        }
    }
}

/// An operator that returns batches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Driver,
    Build(usize),
    Join(usize),
}

/// Rows returned so far. The counters stop at `u64::MAX` instead of wrapping.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub driver: u64,
    pub joins: Vec<JoinCounts>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JoinCounts {
    /// By the scan of its build side.
    pub built: u64,
    /// Probe rows that it has begun on.
    pub probed: u64,
    pub out: u64,
}

impl Counts {
    pub fn new(joins: usize) -> Self {
        Self { driver: 0, joins: vec![JoinCounts::default(); joins] }
    }

    pub fn original(&self) -> u64 {
        self.joins.iter().fold(self.driver, |sum, join| sum.saturating_add(join.built))
    }

    pub fn sum(&self) -> u64 {
        self.joins.iter().fold(0, |sum, join| sum.saturating_add(join.out))
    }

    pub fn largest(&self) -> u64 {
        self.joins.iter().map(|join| join.out).max().unwrap_or_default()
    }

    /// The rows that have reached a join's probe side. Past the last join, those that have left it.
    pub fn input(&self, join: usize) -> u64 {
        join.checked_sub(1).map_or(self.driver, |before| self.joins[before].out)
    }

    /// The rows that have left the last join, which an INSERT would have written.
    pub fn delivered(&self) -> u64 {
        self.input(self.joins.len())
    }
}

/// The counters after one batch, or at the last report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The batch's operator and size. The report at the end has no batch.
    pub batch: Option<(Node, u64)>,
    pub counts: Counts,
    pub test: Test,
    /// Batches until the coordinator sees these counts. At 0 it has tested them.
    pub next_report: u64,
    /// With several servers, the rows that each one's scans and joins have returned.
    pub servers: Vec<(u64, u64)>,
    pub cancellation: Option<Cancellation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cancellation {
    pub cause: Cause,
    /// The join to blame.
    pub join: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Ratio,
    RowsLimit,
    Duplicate { key: String, matches: u64 },
}

/// A key and the rows that it made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HotKey {
    pub join: usize,
    pub key: String,
    pub probe_rows: u64,
    pub build_rows: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub counts: Counts,
    /// The sum or, with the other ways of counting, the largest.
    pub joined: u64,
    pub max_fan_out: u64,
    pub cancellation: Option<Cancellation>,
    /// All joins' rows when a report after every batch would have cancelled the query, if it would have.
    pub prompt_sum: Option<u64>,
    pub hottest: Vec<HotKey>,
    /// With the guard off: for each of [`super::floors`], the least ratio at which the query passes, in millionths.
    pub needed_ratios: Vec<u64>,
}
