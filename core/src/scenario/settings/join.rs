//! The options of the join guard.

use super::{Domain, OPTION, Origin, Setting};

pub static JOIN: &[&Setting] = &[&RATIO, &FLOOR, &COUNTING, &REPORT_BATCHES, &JOIN_ROWS_LIMIT, &UNIQUE_KEYS];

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

pub static COUNTING: Setting = Setting {
    name: "joinCounting",
    label: "Counting",
    help: "What counts as joined: the sum of all joins' rows (the proposal), the largest join's, or each join's against its own inputs.",
    domain: Domain::Choice(&["sum", "largest", "perJoin"]),
    usual: (0, 2),
    ..OPTION
};

pub static REPORT_BATCHES: Setting = Setting {
    name: "joinReportBatches",
    label: "Report interval",
    help: "Batches of up to 1,024 rows, from any scan or join on any server, between two tests of the rule. The query runs on in between.",
    domain: Domain::Whole(1, i64::MAX),
    default: Some(1),
    usual: (1, 100_000),
    ..OPTION
};

pub static JOIN_ROWS_LIMIT: Setting = Setting {
    name: "JOIN_ROWS_PRODUCED_LIMIT",
    label: "Join rows limit",
    help: "What Impala ships: cancels when any one join has returned more rows than this. 0 is off.",
    origin: Origin::Impala,
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 10_000_000_000),
    ..OPTION
};

pub static UNIQUE_KEYS: Setting = Setting {
    name: "joinRequireUniqueKeys",
    label: "No duplicates",
    help: "Cancels as soon as a probe row matches more than one build row, and names its key. Ratio 1 does not enforce that.",
    ..OPTION
};
