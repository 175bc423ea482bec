//! The boundary, the range and the shape of the catalog's first table.

use super::settings::{BOUNDARY_AS_NUMBER, UNKNOWN_AS_ZERO};
use crate::decisions::statistics::{Entry, Layout};
use crate::query::{Comparison, Expr, ExprKind};
use crate::scenario::{Domain, OPTION, Place, Scenario, Setting};
use crate::table::time;

/// The mistakes that can be switched on, the boundary and the range.
pub static STATS: &[&Setting] = &[&UNKNOWN_AS_ZERO, &BOUNDARY_AS_NUMBER, &BOUNDARY, &RANGE_FROM, &RANGE_TO];
/// The numbers of segments in the first table's layout.
pub static LAYOUT: &[&Setting] = &[&OFFLINE_SEGMENTS, &REALTIME_FROM, &REALTIME_SEGMENTS, &CONSUMING_SEGMENTS];

fn entry(scenario: &Scenario) -> Option<&Entry> {
    scenario.catalog.values().next()
}

/// Epoch milliseconds. A sweep starts from the samples' month.
const INSTANT: Setting = Setting {
    domain: Domain::Whole(i64::MIN, i64::MAX),
    default: None,
    usual: (1_356_998_400_000, 1_359_676_800_000),
    ..OPTION
};

/// The setting `boundaryMs`.
pub static BOUNDARY: Setting = Setting {
    name: "boundaryMs",
    label: "Boundary, epoch ms",
    help: "Offline segments serve the times up to this one, and realtime segments those after it.",
    place: Place::Field {
        path: "catalog.boundaryMs",
        get: |scenario| entry(scenario)?.boundary_ms,
        set: |scenario, boundary| {
            if let Some(entry) = scenario.catalog.values_mut().next() {
                entry.boundary_ms = boundary;
                entry.boundary_value = None;
            }
        },
    },
    ..INSTANT
};

/// The setting `range.from`.
pub static RANGE_FROM: Setting = Setting {
    name: "range.from",
    label: "Range from, epoch ms",
    help: "The first instant of the range whose rows are estimated.",
    place: Place::Field {
        path: "catalog.range[0]",
        get: |scenario| Some(entry(scenario)?.range?[0]),
        set: |scenario, from| set_range(scenario, 0, from),
    },
    ..INSTANT
};

/// The setting `range.to`.
pub static RANGE_TO: Setting = Setting {
    name: "range.to",
    label: "Range to, epoch ms",
    help: "The first instant after that range.",
    place: Place::Field {
        path: "catalog.range[1]",
        get: |scenario| Some(entry(scenario)?.range?[1]),
        set: |scenario, to| set_range(scenario, 1, to),
    },
    ..INSTANT
};

/// One end pushes the other before it. A query whose WHERE spelt out the range follows it.
fn set_range(scenario: &mut Scenario, end: usize, instant: Option<i64>) {
    let Some(entry) = scenario.catalog.values_mut().next() else { return };
    let before = entry.range;
    entry.range = instant.map(|instant| {
        let [from, to] = before.unwrap_or([instant; 2]);
        if end == 0 { [instant, to.max(instant)] } else { [from.min(instant), instant] }
    });
    let (Some(before), Some(now)) = (before, entry.range) else { return };
    let Some(Expr { kind: ExprKind::And(parts), .. }) = scenario.query.as_mut().and_then(|query| query.filter.as_mut())
    else {
        return;
    };
    for part in parts {
        if let ExprKind::Compare(_, comparison @ (Comparison::AtLeast | Comparison::Less), bound) = &mut part.kind
            && let ExprKind::Timestamp(text) = &mut bound.kind
        {
            let end = usize::from(*comparison == Comparison::Less);
            if *text == time::format(before[end]) {
                *text = time::format(now[end]);
            }
        }
    }
}

fn layout(scenario: &mut Scenario) -> Option<&mut Layout> {
    scenario.catalog.values_mut().next()?.layout.as_mut()
}

/// A number in the layout, which a scenario has only if its table has that side.
macro_rules! in_layout {
    ($side:ident, $field:ident, $name:literal, $label:literal, $help:literal) => {
        Setting {
            name: $name,
            label: $label,
            help: $help,
            domain: Domain::Whole(0, 10_000),
            default: None,
            usual: (0, 31),
            place: Place::Field {
                path: concat!("catalog.", $name),
                get: |scenario| {
                    entry(scenario)
                        .and_then(|entry| Some(entry.config.$side.as_ref().and(entry.layout.as_ref())?.$field))
                },
                set: |scenario, count| {
                    layout(scenario).into_iter().for_each(|layout| layout.$field = count.unwrap_or(0))
                },
            },
            ..OPTION
        }
    };
}

/// The setting `layout.offline`.
pub static OFFLINE_SEGMENTS: Setting = in_layout!(
    offline,
    offline,
    "layout.offline",
    "Offline segments",
    "How many of the table's segments have been pushed to its offline side."
);
/// The setting `layout.realtimeFrom`.
pub static REALTIME_FROM: Setting = in_layout!(
    realtime,
    realtime_from,
    "layout.realtimeFrom",
    "Past retention",
    "How many of the table's first segments the realtime side no longer holds."
);
/// The setting `layout.realtime`.
pub static REALTIME_SEGMENTS: Setting = in_layout!(
    realtime,
    realtime,
    "layout.realtime",
    "Committed segments",
    "How many committed segments the realtime side holds."
);
/// The setting `layout.consuming`.
pub static CONSUMING_SEGMENTS: Setting = in_layout!(
    realtime,
    consuming,
    "layout.consuming",
    "Consuming segments",
    "How many segments follow them that have rows, and no count yet."
);
