//! The parameters of the table generators.

use super::{Domain, OPTION, Place, Setting};
use crate::limits;
use crate::table::Generator;

const ROWS: i64 = limits::ROWS.most as i64;

/// Declares a generator's parameter. It is read from the first table of that kind and written to all.
macro_rules! parameter {
    ($kind:ident.$field:ident, $name:literal, $label:literal, $help:literal, $least:expr, $most:expr, $usual:expr) => {
        Setting {
            name: $name,
            label: $label,
            help: $help,
            domain: Domain::Whole($least, $most),
            default: None,
            usual: $usual,
            place: Place::Field {
                path: $name,
                get: |scenario| {
                    scenario.tables.values().find_map(|source| match &source.generate {
                        Some(Generator::$kind(generator)) => Some(generator.$field),
                        _ => None,
                    })
                },
                set: |scenario, value| {
                    for source in scenario.tables.values_mut() {
                        if let (Some(Generator::$kind(generator)), Some(value)) = (&mut source.generate, value) {
                            generator.$field = value;
                        }
                    }
                },
            },
            ..OPTION
        }
    };
}

pub static VALUES: &[&Setting] = &[
    &parameter!(Values.rows, "values.rows", "Rows", "Rows in the table.", 0, ROWS, (100, 2_000_000)),
    &parameter!(Values.segments, "values.segments", "Segments", "Segments of equal size.", 1, 10_000, (1, 10_000)),
    &parameter!(
        Values.cardinality,
        "values.cardinality",
        "Cardinality",
        "Values that a row can draw.",
        1,
        ROWS,
        (1, 2_000_000)
    ),
    &parameter!(Values.skew, "values.skew", "Skew", "0 draws values evenly; 100 follows Zipf's law.", 0, 300, (0, 200)),
    &parameter!(
        Values.overlap,
        "values.overlap",
        "Overlap, %",
        "Rows that draw from all values instead of their segment's own.",
        0,
        100,
        (0, 100)
    ),
    &parameter!(Values.nulls, "values.nulls", "Nulls, %", "Rows whose id and name are null.", 0, 100, (0, 100)),
];
