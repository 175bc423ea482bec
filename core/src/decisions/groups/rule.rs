//! How many groups a segment, a server and the broker keep in Pinot's single-stage engine.

use crate::prelude::*;

/// However low its minimum, a trim keeps this many groups for each row of the LIMIT.
const GROUPS_FOR_EACH_ROW: u64 = 5;
/// Below this LIMIT, a safe query is merged in order.
const SORTED_MERGE_BELOW: u64 = 10_000;

/// Pinot's query options. `None` is off, and the default is Pinot's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrimOptions {
    /// `numGroupsLimit`
    pub groups_limit: u64,
    /// `minSegmentGroupTrimSize`
    pub min_segment: Option<u64>,
    /// `minServerGroupTrimSize`
    pub min_server: Option<u64>,
    /// `minBrokerGroupTrimSize`
    pub min_broker: Option<u64>,
    /// `groupTrimThreshold`
    pub threshold: Option<u64>,
    /// `accurateGroupByWithoutOrderBy`
    pub is_accurate: bool,
}

impl Default for TrimOptions {
    fn default() -> Self {
        Self::read(&crate::Scenario::default())
    }
}

/// What a query is ordered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// It has no ORDER BY.
    None,
    /// Exactly the expressions of its GROUP BY.
    ByKeys,
    /// Anything else, such as an aggregate.
    Other,
}

/// All that the rule knows of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clauses {
    /// LIMIT plus OFFSET. With none, nothing is trimmed.
    pub limit: Option<u64>,
    /// Its ORDER BY.
    pub order: Order,
    /// Whether it has a HAVING, which only the broker applies.
    pub has_having: bool,
}

/// What a table of groups does while partial groups are merged into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merging {
    /// It takes every group.
    Whole,
    /// It takes so many keys, and ignores all others.
    Admit(u64),
    /// It keeps the first so many in the order of their keys. That is exact, since no later row can move a key.
    FirstKeys(u64),
    /// Whenever it reaches the threshold, it keeps only its best. A key that comes again then starts from nothing.
    Trim {
        /// How many it keeps.
        size: u64,
        /// How many it may hold.
        threshold: u64,
    },
}

/// Pinot's rule for one query.
///
/// ```
/// use cutoff_core::decisions::groups::{Clauses, Order, TrimOptions, TrimRule};
///
/// let clauses = Clauses { limit: Some(10), order: Order::Other, has_having: false };
/// let rule = TrimRule { options: TrimOptions::default(), clauses };
/// assert_eq!(rule.server_keeps(4), Some(5_000));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrimRule {
    /// The query's options.
    pub options: TrimOptions,
    /// Its shape.
    pub clauses: Clauses,
}

impl TrimRule {
    /// Whether a group's place is known before its rows have all been seen, so that trimming loses nothing.
    pub fn is_safe(&self) -> bool {
        self.clauses.order == Order::ByKeys && !self.clauses.has_having
    }

    /// `None` is unbounded.
    pub fn trim_size(&self, minimum: Option<u64>) -> Option<u64> {
        Some(self.clauses.limit?.saturating_mul(GROUPS_FOR_EACH_ROW).max(minimum?))
    }

    /// How many of its best groups a segment hands to its server. `None` is all.
    pub fn segment_keeps(&self) -> Option<u64> {
        match self.clauses.order {
            Order::None => None,
            _ if self.is_safe() => self.clauses.limit,
            _ => self.trim_size(self.options.min_segment),
        }
    }

    /// `minimum` is the server's or the broker's.
    pub fn merging(&self, minimum: Option<u64>) -> Merging {
        let Clauses { limit: Some(limit), order, has_having } = self.clauses else { return Merging::Whole };
        let size = self.trim_size(minimum);
        match order {
            Order::None if has_having => size.map_or(Merging::Whole, Merging::Admit),
            Order::None if self.options.is_accurate => Merging::FirstKeys(limit),
            Order::None => Merging::Admit(limit),
            _ if self.is_safe() && limit < SORTED_MERGE_BELOW => Merging::FirstKeys(limit),
            _ => size.zip(self.options.threshold).map_or(Merging::Whole, |(size, threshold)| Merging::Trim {
                size,
                threshold: threshold.max(size.saturating_mul(2)),
            }),
        }
    }

    /// Whether a server cuts its table once more before it replies. That cut sets no flag.
    pub fn has_last_cut(&self) -> bool {
        let is_sorted = matches!(self.merging(None), Merging::FirstKeys(_));
        self.clauses.limit.is_some() && self.clauses.order != Order::None && !is_sorted
    }

    /// How many groups that cut keeps. The only server has whole groups, and so can send just the answer.
    pub fn server_keeps(&self, servers: u64) -> Option<u64> {
        let is_final = servers == 1 && !self.clauses.has_having;
        if is_final { self.clauses.limit } else { self.trim_size(self.options.min_server) }
            .filter(|_| self.has_last_cut())
    }

    /// How many groups the broker ends with, before HAVING.
    pub fn broker_keeps(&self) -> Option<u64> {
        if self.clauses.has_having { self.trim_size(self.options.min_broker) } else { self.clauses.limit }
    }
}
