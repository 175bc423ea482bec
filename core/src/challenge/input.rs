//! A made-up input, and the scenario that runs it.

use super::Sizes;
use crate::decisions::Rulebook;
use crate::exec::RowSet;
use crate::hash::Random;
use crate::prelude::*;
use crate::query::Query;
use crate::run::{Outline, Run};
use crate::scenario::{ColumnSpec, Scenario, TableSource, VERSION, settings};
use crate::table::{Type, Value};

/// How a decision makes up inputs for its rules.
pub(crate) struct Inputs {
    /// Why small inputs cannot break the rule of the user's query.
    pub objection: fn(&Outline) -> Option<&'static str>,
    /// The plainest query that asks the rule, given the user's.
    pub query: fn(&Outline) -> Query,
    pub sizes: fn(&Scenario) -> Sizes,
    /// An input of about so many rows.
    pub make_up: fn(&Subject, u64, &mut Random) -> Input,
    /// Gives a scenario that has the query an input's tables and settings.
    pub fill: fn(&Input, &mut Scenario),
    /// Whether an input's limit matters, and so must shrink with its rows.
    pub has_limit: bool,
}

impl Inputs {
    /// For a rule that no input can break. `objection` must always say why, and then nothing else is asked.
    pub const fn none(objection: fn(&Outline) -> Option<&'static str>) -> Self {
        Self {
            objection,
            query: |_| Query::default(),
            sizes: |_| Sizes::of_times(Vec::new()),
            make_up: |subject, _, random| subject.dealt(Vec::new(), random),
            fill: |_, _| {},
            has_limit: false,
        }
    }
}

/// One row of one of the query's tables.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Row {
    /// The table in FROM is 0, and the lookup tables follow.
    pub table: usize,
    /// It never falls from one row of a table to the next.
    pub segment: u64,
    /// DISTINCT's value, or the key of a join or a window.
    pub key: u64,
    pub time: u64,
}

/// A column's name and type, and how its cell is made of a row.
pub(crate) type Column = (&'static str, Type, fn(&Row) -> Value);

/// A counterexample's first few values have names, which cannot be taken for its counts.
const NAMES: [&str; 8] = ["ATL", "BOS", "DEN", "LAX", "MIA", "ORD", "SEA", "SFO"];

pub(crate) fn key_column(name: &'static str) -> Column {
    (name, Type::String, |row| {
        Value::Text(NAMES.get(row.key as usize - 1).map_or_else(|| format!("V{}", row.key), |&name| name.into()))
    })
}

/// All that the search may change. One form serves every decision, so that one way of shrinking does too.
#[derive(Clone, PartialEq)]
pub(crate) struct Input {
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
        let mut keys = RowSet::new(1);
        self.rows.iter().filter(|row| keys.insert(&[row.key as i64])).count() as u64
    }

    /// The same with another limit, and a threshold that is still below it.
    pub fn with_limit(self, limit: u64) -> Self {
        let limit = limit.max(2);
        Self { limit, threshold: self.threshold.clamp(1, limit - 1), ..self }
    }

    /// One table, with a cell in each of `columns`.
    pub fn table(&self, table: usize, columns: &[Column]) -> TableSource {
        let rows = Vec::from_iter(self.rows.iter().filter(|row| row.table == table));
        let cells = |row: &&Row| columns.iter().map(|(.., cell)| cell(row)).collect();
        let segments = rows.chunk_by(|one, next| one.segment == next.segment);
        TableSource {
            columns: Some(columns.iter().map(|&(name, ty, _)| ColumnSpec { name: name.into(), ty }).collect()),
            segments: Some(segments.map(|rows| rows.iter().map(cells).collect()).collect()),
            ..TableSource::default()
        }
    }
}

/// What is challenged: a scenario's rules and options, under the plainest query that asks them.
pub(crate) struct Subject {
    pub rules: &'static Rulebook,
    /// That of the user's own query.
    pub own: Outline,
    pub sizes: Sizes,
    /// It lacks only an input.
    base: Scenario,
}

impl Subject {
    pub fn of(planned: &Run, rules: &'static Rulebook) -> Self {
        let mut base = Scenario {
            version: VERSION,
            query: Some((rules.inputs.query)(planned.outline())),
            rules: planned.scenario().rules.clone(),
            ..planned.scenario().settings_alone()
        };
        // An input is made for the order in which its tables are written.
        settings::JOIN_REORDER.set(&mut base, None);
        Self { rules, own: planned.outline().clone(), sizes: (rules.inputs.sizes)(planned.scenario()), base }
    }

    /// The input of one try. Tries count from 0.
    pub fn make_up(&self, number: u32, random: &mut Random) -> Input {
        (self.rules.inputs.make_up)(self, self.sizes.rows(number, random), random)
    }

    /// Some rows, on one server or on several.
    pub fn dealt(&self, rows: Vec<Row>, random: &mut Random) -> Input {
        let servers = if random.chance(50) { 1 } else { self.sizes.servers(random) };
        Input { rows, servers, lookups: 0, limit: 2, threshold: 1 }
    }

    pub fn scenario(&self, input: &Input) -> Scenario {
        let mut scenario = self.base.clone();
        scenario.servers = Some(input.servers as i64).filter(|&servers| servers > 1);
        (self.rules.inputs.fill)(input, &mut scenario);
        scenario
    }
}
