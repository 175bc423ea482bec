//! The options of trimming and flushing.

use super::{KEEP, TrimOptions};
use crate::prelude::*;
use crate::scenario::{Domain, OPTION, Origin, Scenario, Setting};

/// Zero or less switches one of these off.
const SIZE: Domain = Domain::Whole(i32::MIN as i64, i64::MAX);
/// Pinot takes a greater threshold for none.
const GREATEST_THRESHOLD: u64 = 1_000_000_000;

/// The options of trimming and flushing.
pub static GROUPS: &[&Setting] = &[
    &GROUP_TRIMMING,
    &SERVER_TRIM_SIZE,
    &SEGMENT_TRIM_SIZE,
    &BROKER_TRIM_SIZE,
    &TRIM_THRESHOLD,
    &GROUPS_LIMIT,
    &ACCURATE_GROUPS,
    &GROUP_FLUSH_THRESHOLD,
];

/// Those of them that act only under `groupTrimming=pinot`.
pub static TRIM_OPTIONS: &[&Setting] =
    &[&SERVER_TRIM_SIZE, &SEGMENT_TRIM_SIZE, &BROKER_TRIM_SIZE, &TRIM_THRESHOLD, &GROUPS_LIMIT, &ACCURATE_GROUPS];

/// The setting `groupTrimming`.
pub static GROUP_TRIMMING: Setting = Setting {
    name: "groupTrimming",
    label: "Trimming",
    help: "Whether servers throw groups away: never, as Pinot's single-stage engine does, or exactly, in three rounds.",
    domain: Domain::Choice(&["off", "pinot", "rounds"]),
    usual: (0, 2),
    ..OPTION
};
/// The codes of its choices.
pub const PINOT_TRIMMING: i64 = 1;
/// See [`PINOT_TRIMMING`].
pub const THREE_ROUNDS: i64 = 2;

/// The setting `minServerGroupTrimSize`.
pub static SERVER_TRIM_SIZE: Setting = Setting {
    name: "minServerGroupTrimSize",
    label: "Server's trim size",
    help: "A server sends this many groups, or five times the LIMIT if that is more. 0 or less sends them all. Higher is safer and sends more.",
    origin: Origin::Pinot,
    domain: SIZE,
    default: Some(5_000),
    usual: (0, 100_000),
    ..OPTION
};

/// The setting `minSegmentGroupTrimSize`.
pub static SEGMENT_TRIM_SIZE: Setting = Setting {
    name: "minSegmentGroupTrimSize",
    label: "Segment's trim size",
    help: "A segment keeps this many groups, or five times the LIMIT if that is more. 0 or less keeps them all.",
    origin: Origin::Pinot,
    domain: SIZE,
    default: Some(-1),
    usual: (0, 100_000),
    ..OPTION
};

/// The setting `minBrokerGroupTrimSize`.
pub static BROKER_TRIM_SIZE: Setting = Setting {
    name: "minBrokerGroupTrimSize",
    label: "Broker's trim size",
    help: "The broker keeps this many groups at the threshold and before a HAVING, or five times the LIMIT if that is more. 0 or less keeps them all.",
    origin: Origin::Pinot,
    domain: SIZE,
    default: Some(5_000),
    usual: (0, 100_000),
    ..OPTION
};

/// The setting `groupTrimThreshold`.
pub static TRIM_THRESHOLD: Setting = Setting {
    name: "groupTrimThreshold",
    label: "Trim threshold",
    help: "A server or the broker trims while merging whenever it holds this many groups, or twice its trim size if that is more. 0 or less never does.",
    origin: Origin::Pinot,
    domain: SIZE,
    default: Some(1_000_000),
    usual: (0, 1_000_000),
    ..OPTION
};

/// The setting `numGroupsLimit`.
pub static GROUPS_LIMIT: Setting = Setting {
    name: "numGroupsLimit",
    label: "Groups in a segment",
    help: "Only so many keys of a segment get a group. The docs of later keys are ignored.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, i64::MAX),
    default: Some(100_000),
    usual: (1, 1_000_000),
    ..OPTION
};

/// The setting `accurateGroupByWithoutOrderBy`.
pub static ACCURATE_GROUPS: Setting = Setting {
    name: "accurateGroupByWithoutOrderBy",
    label: "Accurate with no ORDER BY",
    help: "With no ORDER BY or HAVING, every server keeps the same least keys, and not the first that it meets.",
    origin: Origin::Pinot,
    ..OPTION
};

/// The setting `streamingGroupByFlushThreshold`.
pub static GROUP_FLUSH_THRESHOLD: Setting = Setting {
    name: "streamingGroupByFlushThreshold",
    label: "Flush threshold of groups",
    help: "In place of trimming, a server sends and empties its table once a segment has brought it to this many groups. 0 never flushes. Lower saves memory and sends more.",
    origin: Origin::Pinot,
    domain: Domain::Whole(0, i32::MAX as i64),
    usual: (0, 100_000),
    ..OPTION
};

/// How servers get their groups to the broker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// They trim as Pinot's single-stage engine does, or by the user's rule.
    Pinot,
    /// They flush, as a leaf of its multi-stage engine can.
    Flushing {
        /// How many groups make a flush.
        threshold: u64,
        /// Whether Pinot's rules for a segment apply all the same.
        trims_segments: bool,
    },
    /// They answer the broker in up to three rounds.
    Rounds,
}

impl Mode {
    /// `None` if a scenario's GROUP BY is a plain one.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let is_pinot = GROUP_TRIMMING.value(scenario) == PINOT_TRIMMING || scenario.rules.contains_key(KEEP.name);
        match GROUP_FLUSH_THRESHOLD.number(scenario) {
            0 if is_pinot => Some(Self::Pinot),
            0 => (GROUP_TRIMMING.value(scenario) == THREE_ROUNDS).then_some(Self::Rounds),
            threshold => Some(Self::Flushing { threshold, trims_segments: is_pinot }),
        }
    }

    /// Whether a segment's limit and its trim apply.
    pub fn trims_segments(self) -> bool {
        matches!(self, Self::Pinot | Self::Flushing { trims_segments: true, .. })
    }
}

impl TrimOptions {
    pub(super) fn read(scenario: &Scenario) -> Self {
        let size = |setting: &Setting| u64::try_from(setting.value(scenario)).ok().filter(|&size| size > 0);
        Self {
            groups_limit: GROUPS_LIMIT.number(scenario),
            min_segment: size(&SEGMENT_TRIM_SIZE),
            min_server: size(&SERVER_TRIM_SIZE),
            min_broker: size(&BROKER_TRIM_SIZE),
            threshold: size(&TRIM_THRESHOLD).filter(|&threshold| threshold <= GREATEST_THRESHOLD),
            is_accurate: ACCURATE_GROUPS.is_on(scenario),
        }
    }
}
