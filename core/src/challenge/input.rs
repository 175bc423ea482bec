//! A made-up input, and the scenario that runs it.

use alloc::collections::{BTreeMap, BTreeSet};

use super::Mechanism;
use crate::json;
use crate::over::{Scripted, Watermarks};
use crate::prelude::*;
use crate::query::{ColumnRef, Join, Name, Query, TableRef};
use crate::run::Run;
use crate::scenario::{ColumnSpec, Scenario, TableSource, VERSION, settings};
use crate::table::{Type, Value};

/// The table of a row that a window's stream has as a watermark.
pub(super) const WATERMARKS: usize = 1;

/// One row of one of the query's tables.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Row {
    /// The table in FROM is 0, and the lookup tables follow.
    pub table: usize,
    /// It never falls from one row of a table to the next.
    pub segment: u64,
    /// DISTINCT's value, or the key of a join or a window.
    pub key: u64,
    pub time: u64,
}

/// A column's name and type, and how its cell is made of a row.
type Column = (&'static str, Type, fn(&Row) -> Value);

/// A counterexample's first few values have names, which cannot be taken for its counts.
const NAMES: [&str; 8] = ["ATL", "BOS", "DEN", "LAX", "MIA", "ORD", "SEA", "SFO"];
const ROWTIME: Column = ("rowtime", Type::Long, |row| Value::integer(row.time as i64));

fn key_column(name: &'static str) -> Column {
    (name, Type::String, |row| {
        Value::Text(NAMES.get(row.key as usize - 1).map_or_else(|| format!("V{}", row.key), |&name| name.into()))
    })
}

/// All that the search may change. One form serves every mechanism, so that one way of shrinking does too.
#[derive(Clone, PartialEq)]
pub(super) struct Input {
    pub rows: Vec<Row>,
    pub servers: u64,
    /// Only a join has these: how many lookup tables follow the table in FROM.
    pub lookups: usize,
    /// Only DISTINCT has these. The threshold is below the limit, so that the leaf streams.
    pub limit: u64,
    pub threshold: u64,
}

impl Input {
    pub fn distinct_keys(&self) -> u64 {
        self.rows.iter().map(|row| row.key).collect::<BTreeSet<_>>().len() as u64
    }

    /// The same with another limit, and a threshold that is still below it.
    pub fn with_limit(self, limit: u64) -> Self {
        let limit = limit.max(2);
        Self { limit, threshold: self.threshold.clamp(1, limit - 1), ..self }
    }

    /// One table, with a cell in each of `columns`.
    fn table(&self, table: usize, columns: &[Column]) -> TableSource {
        let rows = Vec::from_iter(self.rows.iter().filter(|row| row.table == table));
        let cells = |row: &&Row| columns.iter().map(|(.., cell)| cell(row)).collect();
        let segments = rows.chunk_by(|one, next| one.segment == next.segment);
        TableSource {
            columns: Some(columns.iter().map(|&(name, ty, _)| ColumnSpec { name: name.into(), ty }).collect()),
            segments: Some(segments.map(|rows| rows.iter().map(cells).collect()).collect()),
            ..TableSource::default()
        }
    }

    fn watermarks(&self) -> Watermarks {
        let mut script = Vec::new();
        for (place, row) in self.rows.iter().enumerate().filter(|(_, row)| row.table == WATERMARKS) {
            script.push(Scripted { after_rows: (place - script.len()) as u64, watermark: row.time as i64 });
        }
        Watermarks::Scripted(script)
    }
}

/// What is challenged: a scenario's rules and options, under the plainest query that asks them.
pub(super) struct Subject {
    pub mechanism: Mechanism,
    /// The number of joins in the user's own query.
    pub own_lookups: usize,
    /// It lacks only an input. For a join, its query has as many lookups as any input may need.
    base: Scenario,
}

impl Subject {
    pub fn of(planned: &Run, mechanism: Mechanism) -> Self {
        let mut base = Scenario {
            version: VERSION,
            query: Some(query_for(planned, mechanism)),
            rules: planned.scenario().rules.clone(),
            ..planned.scenario().settings_alone()
        };
        // A lookup is clean only in the order in which it is written.
        settings::JOIN_REORDER.set(&mut base, None);
        let own_lookups = planned.outline().join.as_ref().map_or(0, |outline| outline.joins.len());
        Self { mechanism, own_lookups, base }
    }

    pub fn scenario(&self, input: &Input) -> Scenario {
        let mut scenario = self.base.clone();
        scenario.servers = Some(input.servers as i64).filter(|&servers| servers > 1);
        match self.mechanism {
            Mechanism::Distinct => {
                scenario.tables = BTreeMap::from([("t".into(), input.table(0, &[key_column("v")]))]);
                settings::LIMIT.set(&mut scenario, Some(input.limit as i64));
                settings::FLUSH_THRESHOLD.set(&mut scenario, Some(input.threshold as i64));
            }
            Mechanism::Join => {
                let table = |table| (table_name(table), input.table(table, &[key_column("k")]));
                scenario.tables = (0..=input.lookups).map(table).collect();
                scenario.query.iter_mut().for_each(|query| query.joins.truncate(input.lookups));
            }
            Mechanism::Window => {
                let table = input.table(0, &[key_column("k"), ROWTIME]);
                scenario.tables = BTreeMap::from([("t".into(), table)]);
                scenario.watermarks = Some(input.watermarks());
            }
        }
        scenario
    }
}

fn table_name(table: usize) -> String {
    if table == 0 { "facts".into() } else { format!("lookup{table}") }
}

fn query_for(planned: &Run, mechanism: Mechanism) -> Query {
    let table = |name: &str| TableRef::of(Name::of(name));
    match mechanism {
        Mechanism::Distinct => Query { distinct: true, ..Query::select(ColumnRef::of("v").into(), table("t")) },
        Mechanism::Join => {
            let written = planned.outline().join.iter().flat_map(|outline| &outline.joins);
            let are_left = written.map(|join| join.kind == crate::join::Kind::Left).chain(core::iter::repeat(false));
            let lookup = |(left, number): (bool, usize)| Join {
                left,
                with: table(&table_name(number)),
                using: vec![Name::of("k")],
                ..Join::default()
            };
            let joins = are_left.zip(1..=crate::limits::JOINS.most as usize).map(lookup).collect();
            Query { joins, ..Query::select(ColumnRef::of("k").into(), table(&table_name(0))) }
        }
        Mechanism::Window => {
            let running_count = r#"{
                "select": [{"column": "k"}, {"column": "rowtime"}, {"function": "COUNT", "column": "*"}],
                "from": {"table": "t"},
                "window": {"partitionBy": ["k"], "orderBy": "rowtime", "frame": "ROWS"}
            }"#;
            json::parse(running_count, "query").expect("the query is well formed")
        }
    }
}
