//! What the joins tell the page: before the run, at each batch and at the end.

use super::{CANCEL, Cancellation, Cause, Counts, Settings, Test};
use crate::operators::hash_join::{Kind, Pairing};
use crate::prelude::*;
use crate::text::{self, grouped};

/// What is known of a plan's joins before they run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The guard's.
    pub settings: Settings,
    /// Whether one table streams through all the joins, each of which builds on a table.
    pub is_chain: bool,
    /// Whether the counts are a profile's, which names no keys.
    pub is_profile: bool,
    /// The table that streams through them.
    pub driver: String,
    /// In the order in which they run.
    pub joins: Vec<JoinOutline>,
    /// The most rows that the last join can return if the query completes, where the settings bound that.
    pub output_bound: Option<u64>,
    /// The product of the tables' sizes: all that a planner knows without a rule.
    pub product: f64,
    /// The rows of the plan's only join if they are few, once a traced run has ended.
    pub pairing: Option<Pairing>,
}

/// One join of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinOutline {
    /// The table on its build side.
    pub table: String,
    /// Its id in the plan.
    pub node: usize,
    /// Which rows it returns.
    pub kind: Kind,
    /// The build side's key columns, and any other condition. A cross join has none.
    pub keys: Vec<String>,
}

impl Outline {
    /// `join 2 (weather on origin, hour)`.
    pub fn name(&self, join: usize) -> String {
        let JoinOutline { table, keys, .. } = &self.joins[join];
        let how = match keys.as_slice() {
            _ if self.is_profile => String::new(),
            [] => " crossed".into(),
            keys => format!(" on {}", keys.join(", ")),
        };
        format!("join {} ({table}{how})", join + 1)
    }

    /// Why a query was cancelled: the counts, the rule and the join to blame.
    pub fn message(&self, cancellation: &Cancellation, counts: &Counts) -> String {
        let guard = &self.settings.guard;
        let test = guard.test(counts);
        let join = self.name(cancellation.join);
        let counted = &counts.joins[cancellation.join];
        let blame = format!(
            "{} {join}, which made {} from {} and a build side of {}.",
            if counts.multiplying() == Some(cancellation.join) {
                "The rows multiplied in"
            } else {
                "The most came from"
            },
            text::counted(counted.out, "row"),
            grouped(counted.probed),
            grouped(counted.built)
        );
        match &cancellation.cause {
            Cause::Ratio => format!(
                "Cancelled: {} {} more than max({} × {}, floor {}) = {}. {blame}",
                text::counted(test.joined, "joined row"),
                if test.joined == 1 { "is" } else { "are" },
                super::settings::RATIO.written(guard.ratio.millionths() as i64),
                text::counted(test.original, "original row"),
                grouped(guard.floor),
                grouped(test.allowed)
            ),
            Cause::Rule => format!(
                "Cancelled by the rule {}: {}. {blame}",
                CANCEL.name,
                self.settings.rule_with(counts).unwrap_or_default()
            ),
            Cause::RowsLimit => {
                format!(
                    "Cancelled: {join} made {} rows, more than JOIN_ROWS_PRODUCED_LIMIT {}.",
                    grouped(counted.out),
                    grouped(self.settings.rows_limit)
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

/// What a node whose batches are counted is to the joins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// The scan whose rows stream through the joins.
    Driver,
    /// A scan on this join's build side.
    Build(usize),
    /// A join, by its place among them.
    Join(usize),
}

/// The counters after one batch, or at the last report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The batch's operator and size. The report at the end has no batch.
    pub batch: Option<(Role, u64)>,
    /// All counts so far.
    pub counts: Counts,
    /// What the ratio's test makes of them.
    pub test: Test,
    /// Batches until the coordinator sees these counts. At 0 it has tested them.
    pub next_report: u64,
    /// With several servers, the rows that each one's scans and joins have returned.
    pub servers: Vec<(u64, u64)>,
    /// Why the query is cancelled, if it is here.
    pub cancellation: Option<Cancellation>,
}

/// A key and the rows that it made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HotKey {
    /// Its join's place among them.
    pub join: usize,
    /// As a page shows it.
    pub key: String,
    /// The probe rows that had it.
    pub probe_rows: u64,
    /// The build rows that had it.
    pub build_rows: u64,
}

/// What the guard came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The counts at the end.
    pub counts: Counts,
    /// The sum or, with the other ways of counting, the largest.
    pub joined: u64,
    /// The heap that the joins' hash tables held.
    pub bytes: u64,
    /// Why it cancelled the query, if it did.
    pub cancellation: Option<Cancellation>,
    /// All joins' rows when a report after every batch would have cancelled the query, if it would have.
    pub prompt_sum: Option<u64>,
    /// The keys that made most rows.
    pub hottest: Vec<HotKey>,
    /// The least ratio at which the reports so far would have passed, in millionths. `None` if none was above the floor.
    pub least_ratio: Option<u64>,
}
