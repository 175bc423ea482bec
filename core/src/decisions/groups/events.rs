//! What trimming tells of itself: beforehand, at each step, and at the end.

use super::{Asked, Knowledge, Mode, Picture, TrimRule};
use crate::prelude::*;

/// What is known once the query is planned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// How servers get their groups to the broker.
    pub mode: Mode,
    /// Pinot's rule for this query.
    pub rule: TrimRule,
    /// How many there are.
    pub servers: u64,
    /// The rows that OFFSET passes over.
    pub offset: u64,
    /// The name of the column that stands for a group: the first of the ORDER BY that is no key, or else an aggregate.
    pub measure: String,
    /// The aggregate that the ORDER BY starts with, if it does.
    pub ranking: Option<Ranking>,
}

/// An aggregate by which groups are ranked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// Its name in the manual.
    pub function: String,
    /// Whether it takes each value once.
    pub is_distinct: bool,
    /// Whether the greatest is first.
    pub descending: bool,
    /// Whether null is before all.
    pub nulls_first: bool,
}

impl Ranking {
    /// Whether the best groups have the greatest totals, which their partial groups add up to.
    pub fn is_greatest_sum(&self) -> bool {
        let adds_up = ["SUM", "COUNT", "COUNT_IF"].contains(&self.function.as_str()) && !self.is_distinct;
        adds_up && self.descending && !self.nulls_first
    }

    /// Whether a group is as good as the best of its partial groups.
    pub fn is_extreme(&self) -> bool {
        self.function == if self.descending { "MAX" } else { "MIN" } && !self.nulls_first
    }
}

/// Where a partial group was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cut {
    /// Its segment already had `numGroupsLimit` groups.
    GroupsLimit,
    /// It was not among its segment's best.
    Segment,
    /// A table reached the threshold while merging.
    Threshold,
    /// With no ORDER BY, a table was full.
    Full,
    /// A server or the broker had merged all, and it was not among the best.
    Last,
    /// In three rounds, the broker never asked for it.
    NotAsked,
}

/// One thing that a server or the broker has done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Who did it, from 0. `None` is the broker.
    pub server: Option<u32>,
    /// What it did.
    pub act: Act,
    /// The counts after it.
    pub totals: Totals,
}

/// What a server or the broker can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field counts groups, as its name says")]
pub enum Act {
    /// It has merged a segment, which had `groups` and handed on `kept`.
    Merged { groups: u64, kept: u64, held: u64 },
    /// Its table reached the threshold.
    Trimmed { held: u64, kept: u64 },
    /// It has sent and emptied its table.
    Flushed { sent: u64 },
    /// It has finished. If it made a last cut, `asked` is the first group that it dropped, or else its last.
    Replied { held: u64, sent: u64, asked: Option<Asked> },
    /// The broker has heard a further round. In the second, `bar` is what a partial group had to reach.
    Round { number: u64, bar: f64, sent: u64 },
    /// The broker has made its last cut.
    Answered { held: u64, kept: u64 },
}

/// Counts over all servers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// The servers that have finished.
    pub replies: u32,
    /// The partial groups that have gone to the broker.
    pub sent: u64,
    /// Those that servers and their segments have thrown away.
    pub dropped: u64,
    /// Tables that were sent and emptied.
    pub flushes: u64,
    /// The most groups that one server has held.
    pub peak: u64,
    /// Pinot's flag `groupsTrimmed`.
    pub is_trimmed: bool,
    /// Pinot's flag `numGroupsLimitReached`.
    pub is_limit_reached: bool,
}

/// What a finished run has come to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The final counts.
    pub totals: Totals,
    /// How often the broker has waited for the servers.
    pub rounds: u64,
    /// How many groups there really are.
    pub groups: u64,
    /// Those of them that have rows on several servers.
    pub spread_groups: u64,
    /// The rows of the answer that no exact one could have in their place, and those that it lacks.
    pub wrong_rows: u64,
    /// What the broker could have told from the replies alone.
    pub knowledge: Knowledge,
    /// Only if the run was traced.
    pub picture: Option<Box<Picture>>,
}
