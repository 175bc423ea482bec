//! The options of a window.

use super::{TIMER, Version, Watermarks};
use crate::formula::Rules;
use crate::prelude::*;
use crate::setting::{Domain, OPTION, Options, Origin, QueryOption};

pub const VERSION: QueryOption = QueryOption {
    name: "table.exec.unbounded-over.version",
    label: "Version",
    help: "1 sets a timer for each key at every watermark. 2 sets one for each key and rowtime. Their rows are the same.",
    origin: Origin::Flink,
    domain: Domain::Whole(1, 2),
    default: Some(2),
    usual: (1, 2),
    ..OPTION
};

pub const STATE_BUDGET: QueryOption = QueryOption {
    name: "overStateOperationsPerSecond",
    label: "State ops a second",
    help: "The state reads and writes that each instance can do in a second of the virtual clock. 0 is unlimited.",
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 1_000_000),
    ..OPTION
};

#[derive(Clone)]
pub struct Settings {
    pub version: Version,
    /// The text of the user's rule, which is asked in the version's place.
    pub rule: Option<String>,
    /// State operations a second, for each instance. 0 is unlimited.
    pub budget: u64,
    pub instances: usize,
    /// With none, only the end of input releases rows.
    pub watermarks: Option<Watermarks>,
}

impl Settings {
    pub(crate) fn read(options: Options, rules: &Rules, instances: usize, watermarks: Option<Watermarks>) -> Self {
        let version = if options.number(&VERSION) == 1 { Version::One } else { Version::Two };
        let rule = rules.get(TIMER.name).map(|rule| rule.printed());
        Self { version, rule, budget: options.number(&STATE_BUDGET), instances, watermarks }
    }
}
