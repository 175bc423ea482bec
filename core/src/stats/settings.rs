//! The planner's option, and the two mistakes that can be switched on.

use crate::setting::{OPTION, Options, Origin, QueryOption};

pub const JOIN_REORDER: QueryOption = QueryOption {
    name: "useJoinReorder",
    label: "Reorder joins",
    help: "Lets row counts choose the order of 2 to 10 inner joins, if every table has a usable count.",
    origin: Origin::Pinot,
    ..OPTION
};

pub const UNKNOWN_AS_ZERO: QueryOption = QueryOption {
    name: "statsUnknownAsZero",
    label: "Unknown as zero",
    help: "A mistake: a side with no statistics adds 0, so the planner gets a confident count that is too small.",
    ..OPTION
};

pub const BOUNDARY_AS_NUMBER: QueryOption = QueryOption {
    name: "statsBoundaryAsNumber",
    label: "Boundary as a number",
    help: "A mistake: the boundary, in the time column's own format, is read as epoch milliseconds.",
    ..OPTION
};

#[derive(Clone, Copy, Default)]
pub struct Mistakes {
    pub unknown_is_zero: bool,
    pub boundary_is_number: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub reorders_joins: bool,
    pub mistakes: Mistakes,
}

impl Settings {
    pub(crate) fn read(options: Options) -> Self {
        let mistakes = Mistakes {
            unknown_is_zero: options.flag(&UNKNOWN_AS_ZERO),
            boundary_is_number: options.flag(&BOUNDARY_AS_NUMBER),
        };
        Self { reorders_joins: options.flag(&JOIN_REORDER), mistakes }
    }
}
