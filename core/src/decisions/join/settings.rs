//! The options of the join guard.

use super::written::WrittenGuard;
use super::{CANCEL, Counting, Counts, JoinGuard, Ratio, RatioGuard, RowsLimit};
use crate::formula::Formulas;
use crate::prelude::*;
use crate::scenario::{Domain, OPTION, Origin, Scenario, Setting};

/// The options of the guard.
pub static JOIN: &[&Setting] = &[&RATIO, &FLOOR, &COUNTING, &REPORT_BATCHES, &JOIN_ROWS_LIMIT, &UNIQUE_KEYS];

/// The greatest ratio that can be set, in millionths.
pub const MOST_RATIO: u64 = 1_000_000_000 * Domain::ONE as u64;

/// The setting `max_joined_original_ratio`.
pub static RATIO: Setting = Setting {
    name: "max_joined_original_ratio",
    label: "Ratio",
    help: "Joined rows allowed for each row that the scans return. 0 turns the guard off. Lower cancels sooner, and more honest queries with it.",
    origin: Origin::ImpalaProposal,
    domain: Domain::Ratio,
    default: Some(100 * Domain::ONE),
    usual: (0, 10_000 * Domain::ONE),
    ..OPTION
};

/// The setting `min_rows_to_enforce_joined_original_ratio`.
pub static FLOOR: Setting = Setting {
    name: "min_rows_to_enforce_joined_original_ratio",
    label: "Floor",
    help: "This many joined rows always pass, whatever the ratio. It spares small cross joins, and lets a runaway get this far.",
    origin: Origin::ImpalaProposal,
    domain: Domain::Whole(0, i64::MAX),
    default: Some(10_000_000_000),
    usual: (0, 10_000_000_000),
    ..OPTION
};

/// The setting `joinCounting`.
pub static COUNTING: Setting = Setting {
    name: "joinCounting",
    label: "Counting",
    help: "What counts as joined: the sum of all joins' rows (the proposal), the largest join's, or each join's against its own inputs.",
    domain: Domain::Choice(&["sum", "largest", "perJoin"]),
    usual: (0, 2),
    ..OPTION
};

/// The setting `joinReportBatches`.
pub static REPORT_BATCHES: Setting = Setting {
    name: "joinReportBatches",
    label: "Report interval",
    help: "Batches of up to 1,024 rows, from any scan or join on any server, between two tests of the rule. The query runs on in between.",
    domain: Domain::Whole(1, i64::MAX),
    default: Some(1),
    usual: (1, 100_000),
    ..OPTION
};

/// The setting `JOIN_ROWS_PRODUCED_LIMIT`.
pub static JOIN_ROWS_LIMIT: Setting = Setting {
    name: "JOIN_ROWS_PRODUCED_LIMIT",
    label: "Join rows limit",
    help: "What Impala ships: cancels when any one join has returned more rows than this. 0 is off.",
    origin: Origin::Impala,
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 10_000_000_000),
    ..OPTION
};

/// The setting `joinRequireUniqueKeys`.
pub static UNIQUE_KEYS: Setting = Setting {
    name: "joinRequireUniqueKeys",
    label: "No duplicates",
    help: "Cancels as soon as a probe row matches more than one build row, and names its key. Ratio 1 does not enforce that.",
    ..OPTION
};

/// All that can cancel a query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The proposal's test.
    pub guard: RatioGuard,
    /// The text of the user's rule, which is asked in the guard's place.
    pub rule: Option<String>,
    /// Batches between two reports.
    pub interval: u64,
    /// 0 is off.
    pub rows_limit: u64,
    /// Whether a probe row may match only one build row.
    pub unique_keys: bool,
}

impl Settings {
    /// Those that a scenario gives.
    pub fn read(scenario: &Scenario) -> Self {
        let counting = COUNTING.choice(scenario, &[Counting::Sum, Counting::Largest, Counting::PerJoin]);
        Self {
            guard: RatioGuard::new(Ratio::from_millionths(RATIO.number(scenario)), FLOOR.number(scenario), counting),
            rule: scenario.rules.get(CANCEL.name).map(|rule| rule.printed()),
            interval: REPORT_BATCHES.number(scenario),
            rows_limit: JOIN_ROWS_LIMIT.number(scenario),
            unique_keys: UNIQUE_KEYS.is_on(scenario),
        }
    }

    /// Whether the ratio's test can cancel a query.
    pub fn tests_ratio(&self) -> bool {
        self.guard.is_on() && self.rule.is_none()
    }

    /// The user's rule with these counts in it.
    pub fn rule_with(&self, counts: &Counts) -> Option<String> {
        Some(CANCEL.filled_in(self.rule.as_ref()?, &self.guard.rule_values(counts)))
    }

    /// In the order in which they are asked.
    pub(crate) fn guards(&self, formulas: &Formulas) -> Vec<Box<dyn JoinGuard>> {
        let mut guards: Vec<Box<dyn JoinGuard>> = match formulas.answering(&CANCEL) {
            Some(formula) => vec![Box::new(WrittenGuard { formula, replaced: self.guard })],
            None => vec![Box::new(self.guard)],
        };
        if self.rows_limit > 0 {
            guards.push(Box::new(RowsLimit::new(self.rows_limit)));
        }
        guards
    }

    /// The most rows that the last join of a query that completes can return, if these settings bound that.
    /// A planner could rely on it, because a query that passes it is cancelled.
    pub(crate) fn output_bound(&self, driver: u64, builds: &[u64]) -> Option<u64> {
        let allowed = |original| self.guard.allowed(original);
        let by_ratio = match self.guard.counting {
            Counting::PerJoin => builds.iter().fold(driver, |input, &build| allowed(input.saturating_add(build))),
            _ => allowed(builds.iter().fold(driver, |sum, &build| sum.saturating_add(build))),
        };
        let by_ratio = self.tests_ratio().then_some(by_ratio);
        let by_rows_limit = (self.rows_limit > 0).then_some(self.rows_limit);
        let by_unique_keys = self.unique_keys.then_some(driver);
        [by_ratio, by_rows_limit, by_unique_keys].into_iter().flatten().min()
    }
}
