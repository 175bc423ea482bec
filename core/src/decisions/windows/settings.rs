//! The settings of a window and its watermarks.

pub use super::stream_counts::*;
use super::{Bounded, TIMER, Version, Watermarks};
use crate::prelude::*;
use crate::query::Frame;
use crate::scenario::settings::SERVERS;
use crate::scenario::{Domain, OPTION, Origin, Place, Scenario, Setting};

/// The setting `table.exec.unbounded-over.version`.
pub static OVER_VERSION: Setting = Setting {
    name: "table.exec.unbounded-over.version",
    label: "Version",
    help: "1 sets a timer for each key at every watermark. 2 sets one for each key and rowtime. Their rows are the same.",
    origin: Origin::Flink,
    domain: Domain::Whole(1, 2),
    default: Some(2),
    usual: (1, 2),
    ..OPTION
};

/// The setting `overStateOperationsPerSecond`.
pub static STATE_BUDGET: Setting = Setting {
    name: "overStateOperationsPerSecond",
    label: "State ops a second",
    help: "The state reads and writes that each instance can do in a second of the virtual clock. 0 is unlimited.",
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 1_000_000),
    ..OPTION
};

/// The settings of a window and its watermarks.
pub static OVER: &[&Setting] = &[&DELAY, &EVERY_MS, &EVERY_ROWS, &OVER_VERSION, &FRAME, &STATE_BUDGET];

/// The setting `window.frame`.
pub static FRAME: Setting = Setting {
    name: "window.frame",
    label: "Frame",
    help: "ROWS adds one row at a time. RANGE adds all rows of one key and rowtime before it emits them.",
    domain: Domain::Choice(&["ROWS", "RANGE"]),
    default: None,
    place: Place::Field {
        path: "query.window.frame",
        get: |scenario| Some(scenario.query.as_ref()?.stream()?.frame as i64),
        set: |scenario, frame| {
            let frame = if frame == Some(1) { Frame::Range } else { Frame::Rows };
            scenario.query.iter_mut().for_each(|query| query.change_stream(|window| window.frame = frame));
        },
    },
    ..OPTION
};

fn bounded(scenario: &Scenario) -> Option<Bounded> {
    if let Some(Watermarks::Bounded(bounded)) = scenario.watermarks { Some(bounded) } else { None }
}

/// Other watermarks are replaced by a bounded delay.
fn change(scenario: &mut Scenario, value: Option<i64>, change: fn(Bounded, i64) -> Bounded) {
    if let Some(value) = value {
        let before = bounded(scenario).unwrap_or(Bounded { delay: 0, every_rows: None, every_ms: None });
        scenario.watermarks = Some(Watermarks::Bounded(change(before, value)));
    }
}

/// The setting `watermarks.delay`.
pub static DELAY: Setting = Setting {
    name: "watermarks.delay",
    label: "Delay, ms",
    help: "How far the watermark trails the highest rowtime seen. Longer drops fewer rows, and keeps every row waiting.",
    domain: Domain::Whole(0, i64::MAX),
    default: None,
    usual: (0, 100_000_000),
    place: Place::Field {
        path: "watermarks.delay",
        get: |scenario| Some(bounded(scenario)?.delay),
        set: |scenario, delay| change(scenario, delay, |bounded, delay| Bounded { delay, ..bounded }),
    },
    ..OPTION
};

/// The setting `watermarks.everyMs`.
pub static EVERY_MS: Setting = Setting {
    name: "watermarks.everyMs",
    label: "Interval, ms",
    help: "The time between two watermarks on the virtual clock. Flink's `pipeline.auto-watermark-interval` is 200.",
    domain: Domain::Whole(1, i64::MAX),
    default: None,
    usual: (1, 100_000_000),
    place: Place::Field {
        path: "watermarks.everyMs",
        get: |scenario| bounded(scenario)?.interval_ms(),
        set: |scenario, every| {
            change(scenario, every, |bounded, every| Bounded { every_ms: Some(every), every_rows: None, ..bounded })
        },
    },
    ..OPTION
};

/// The setting `watermarks.everyRows`.
pub static EVERY_ROWS: Setting = Setting {
    name: "watermarks.everyRows",
    label: "Interval, rows",
    help: "The rows between two watermarks.",
    domain: Domain::Whole(1, i64::MAX),
    default: None,
    usual: (1, 100_000),
    place: Place::Field {
        path: "watermarks.everyRows",
        get: |scenario| bounded(scenario)?.every_rows,
        set: |scenario, every| {
            change(scenario, every, |bounded, every| Bounded { every_ms: None, every_rows: Some(every), ..bounded })
        },
    },
    ..OPTION
};

#[derive(Clone)]
pub(crate) struct Settings {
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
    pub fn read(scenario: &Scenario) -> Self {
        Self {
            version: Version::of(scenario),
            rule: scenario.rules.get(TIMER.name).map(|rule| rule.printed()),
            budget: STATE_BUDGET.number(scenario),
            instances: SERVERS.number(scenario) as usize,
            watermarks: scenario.watermarks.clone(),
        }
    }
}

impl Version {
    /// The one that a scenario's option chooses.
    pub fn of(scenario: &Scenario) -> Self {
        match OVER_VERSION.number(scenario) {
            1 => Self::One,
            _ => Self::Two,
        }
    }
}
