//! The planner's option, and the two mistakes that can be switched on.

pub use super::fields::*;
use crate::scenario::{OPTION, Origin, Scenario, Setting};

/// The setting `useJoinReorder`.
pub static JOIN_REORDER: Setting = Setting {
    name: "useJoinReorder",
    label: "Reorder joins",
    help: "Lets row counts choose the order of 2 to 10 inner joins, if every table has a usable count.",
    origin: Origin::Pinot,
    ..OPTION
};

/// The setting `statsUnknownAsZero`.
pub static UNKNOWN_AS_ZERO: Setting = Setting {
    name: "statsUnknownAsZero",
    label: "Unknown as zero",
    help: "A mistake: a side with no statistics adds 0, so the planner gets a confident count that is too small.",
    ..OPTION
};

/// The setting `statsBoundaryAsNumber`.
pub static BOUNDARY_AS_NUMBER: Setting = Setting {
    name: "statsBoundaryAsNumber",
    label: "Boundary as a number",
    help: "A mistake: the boundary, in the time column's own format, is read as epoch milliseconds.",
    ..OPTION
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Mistakes {
    pub unknown_is_zero: bool,
    pub boundary_is_number: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub mistakes: Mistakes,
}

impl Settings {
    pub(crate) fn read(scenario: &Scenario) -> Self {
        let mistakes = Mistakes {
            unknown_is_zero: UNKNOWN_AS_ZERO.is_on(scenario),
            boundary_is_number: BOUNDARY_AS_NUMBER.is_on(scenario),
        };
        Self { mistakes }
    }
}
