//! The sizes past which input is refused.

use crate::prelude::*;
use crate::text::grouped;

/// A largest allowed amount, and what it counts.
pub struct Limit {
    pub most: u64,
    unit: &'static str,
}

pub const ROWS: Limit = Limit { most: 10_000_000, unit: "rows in a table" };
pub const COLUMNS: Limit = Limit { most: 1_000, unit: "columns" };
pub const SEGMENTS: Limit = Limit { most: 10_000, unit: "segments in a table" };
pub const CELLS: Limit = Limit { most: 150_000_000, unit: "cells in a table's files" };
pub const TABLE_FILE_BYTES: Limit = Limit { most: 1 << 30, unit: "bytes in a table's files (1 GiB)" };
pub const FILE_BYTES: Limit = Limit { most: 256 << 20, unit: "bytes in a file (256 MiB)" };
pub const DATA_BYTES: Limit = Limit { most: 64 << 20, unit: "bytes of files in a scenario's data (64 MiB)" };
pub const JOINS: Limit = Limit { most: 12, unit: "joins" };
pub const GROUPING_SETS: Limit = Limit { most: 64, unit: "grouping sets" };
pub const EVENTS: Limit = Limit { most: 200, unit: "events of a table" };
pub const LESSON_STEPS: Limit = Limit { most: 50, unit: "steps of a lesson" };
pub const SQL_BYTES: Limit = Limit { most: 64 << 10, unit: "bytes of SQL (64 KiB)" };
pub const SQL_DEPTH: Limit = Limit { most: 64, unit: "levels of nesting" };
/// Each operator of a chain such as `a + b + c` is a level, and so is each subquery.
pub const EXPRESSION_DEPTH: Limit = Limit { most: 128, unit: "levels of operators and subqueries" };
/// Aliases, BETWEEN and WITH are written out wherever they are used, and so can multiply a short text.
pub const EXPRESSION_TERMS: Limit = Limit { most: 100_000, unit: "terms in a query's expressions" };
/// A rule may be asked for every row.
pub const RULE_TERMS: Limit = Limit { most: 200, unit: "terms in a rule" };
pub const DESIGNS: Limit = Limit { most: 8, unit: "designs" };
pub const TRIES: Limit = Limit { most: 1_000_000, unit: "tries of a challenge" };
pub const WORKLOAD: Limit = Limit { most: 200, unit: "queries in a workload" };
pub const PROFILE_BYTES: Limit = Limit { most: 64 << 20, unit: "bytes in a profile (64 MiB)" };
pub const PROFILE_DEPTH: Limit = Limit { most: 200, unit: "operators above one another in a profile" };
pub const PROFILE_OPERATORS: Limit = Limit { most: 2_000, unit: "operators in a profile" };
pub const PROFILE_ROWS: Limit = Limit { most: 1_000_000_000_000_000, unit: "rows from one operator of a profile" };
pub const DESCRIBED_ROWS: Limit = Limit { most: 10_000_000_000_000, unit: "rows in a described table" };
pub const PLAN_NODES: Limit = Limit { most: 1_000, unit: "operators in a plan" };
pub const PLAN_DEPTH: Limit = Limit { most: 250, unit: "operators above one another" };
pub const PLAN_COLUMNS: Limit = Limit { most: 20_000, unit: "columns in all of a query's tables and results" };
pub const TEXT_BYTES: Limit = Limit { most: 1 << 20, unit: "bytes in a computed text (1 MiB)" };
pub const ALL_TEXT_BYTES: Limit = Limit { most: 256 << 20, unit: "bytes of text from one expression (256 MiB)" };
/// The work for each character of a text grows with these.
pub const LIKE_PIECE: Limit =
    Limit { most: 4_096, unit: "characters between two % of a LIKE pattern with _ among them" };
pub const REGEX_BYTES: Limit = Limit { most: 4_096, unit: "bytes in a regular expression" };
pub const REGEX_GROUPS: Limit = Limit { most: 100, unit: "groups in a regular expression" };
pub const DECIMAL_DIGITS: Limit = Limit { most: 1_000, unit: "digits in a decimal" };

/// The memory that a run's tables and operators may hold.
pub const RUN_BYTES: u64 = 2 << 30;

/// What the rows of a report, a page of the result or a download may take when they are written out.
pub const LISTED_BYTES: u64 = 256 << 20;

impl Limit {
    pub const fn new(most: u64, unit: &'static str) -> Self {
        Self { most, unit }
    }

    /// Refuses `found` if it is past the limit.
    #[inline]
    pub fn check(&self, found: u64, field: &str) -> Result<()> {
        if found <= self.most { Ok(()) } else { Err(self.refusal(found, field)) }
    }

    #[cold]
    fn refusal(&self, found: u64, field: &str) -> Error {
        let message = format!("{} is past the limit of {} {}.", grouped(found), grouped(self.most), self.unit);
        Error::new(ErrorKind::Limit, field, message)
    }
}
