//! The parameters of the table generators.

use super::{Domain, OPTION, Place, Setting};
use crate::limits;
use crate::prelude::*;
use crate::query::Name;
use crate::table::Generator;

const ROWS: i64 = limits::ROWS.most as i64;

/// Declares a generator's parameter. It is read from the first table of that kind and written to all.
macro_rules! parameter {
    ($kind:ident.$field:ident, $name:literal, $label:literal, $help:literal, $least:expr, $most:expr, $usual:expr) => {
        Setting::whole_field(
            [$name, $label, $help],
            ($least, $most),
            $usual,
            |scenario| {
                scenario.tables.values().find_map(|source| match &source.generate {
                    Some(Generator::$kind(generator)) => Some(generator.$field),
                    _ => None,
                })
            },
            |scenario, value| {
                for source in scenario.tables.values_mut() {
                    if let (Some(Generator::$kind(generator)), Some(value)) = (&mut source.generate, value) {
                        generator.$field = value;
                    }
                }
            },
        )
    };
}

/// The parameters of the generator of values.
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

/// Those of the generator of join keys.
pub static KEYS: &[&Setting] = &[
    &CHAIN,
    &parameter!(Keys.fan_out, "keys.fanOut", "Fan-out", "Build rows for each key, on average.", 0, ROWS, (1, 1_000)),
    &parameter!(
        Keys.skew,
        "keys.skew",
        "Key skew",
        "0 deals keys evenly; 100 follows Zipf's law, on both sides.",
        0,
        300,
        (0, 200)
    ),
    &parameter!(Keys.rows, "keys.rows", "Probe rows", "Rows in the driving table.", 0, ROWS, (1, 1_000_000)),
    &parameter!(Keys.keys, "keys.keys", "Keys", "Distinct keys.", 1, ROWS, (1, 10_000)),
];

/// Those of the generator of streams.
pub static STREAM: &[&Setting] = &[
    &parameter!(
        Stream.keys,
        "stream.keys",
        "Keys",
        "The key space that rows draw from.",
        1,
        1_000_000_000,
        (1, 50_000_000)
    ),
    &parameter!(
        Stream.rows_per_minute,
        "stream.rowsPerMinute",
        "Rows a minute",
        "The rate at which rows arrive.",
        1,
        1_000_000_000,
        (10, 1_000_000)
    ),
    &parameter!(
        Stream.disorder,
        "stream.disorder",
        "Disorder, ms",
        "A rowtime is up to this long before its row arrives.",
        0,
        1_000_000_000,
        (0, 100_000)
    ),
    &parameter!(Stream.rows, "stream.rows", "Stream rows", "Rows in the stream.", 0, ROWS, (10, 1_000_000)),
];

/// Repeats the first join of a query over generated keys, under new aliases.
static CHAIN: Setting = Setting {
    name: "keys.joins",
    label: "Joins",
    help: "How many times the build table is joined. It is the length of `query.joins`.",
    domain: Domain::Whole(1, limits::JOINS.most as i64),
    default: None,
    usual: (1, limits::JOINS.most as i64),
    place: Place::Field {
        path: "query.joins",
        get: |scenario| {
            let is_generated =
                scenario.tables.values().any(|source| matches!(source.generate, Some(Generator::Keys(_))));
            scenario.query.as_ref().map(|query| query.joins.len() as i64).filter(|&joins| is_generated && joins > 0)
        },
        set: |scenario, count| {
            let Some((query, count)) = scenario.query.as_mut().zip(count) else { return };
            let Some(first) = query.joins.first().cloned() else { return };
            query.joins.truncate(count as usize);
            for number in query.joins.len() + 1..=count as usize {
                let (mut join, alias) = (first.clone(), Name::of(&format!("d{number}")));
                let mut keys = join.keys();
                keys.iter_mut().for_each(|(_, build)| build.table = Some(alias.clone()));
                join.set_keys(keys);
                join.with.alias = Some(alias);
                query.joins.push(join);
            }
        },
    },
    ..OPTION
};
