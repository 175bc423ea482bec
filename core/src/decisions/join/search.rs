//! Honest queries that are hard on a guard: facts, and lookups that multiply nothing.

use super::{CANCEL, Settings};
use crate::challenge::{Input, Inputs, LARGEST, Row, Sizes, Subject, key_column};
use crate::decisions::DecisionId;
use crate::formula::Number;
use crate::hash::Random;
use crate::limits::{JOINS, SEGMENTS};
use crate::operators::hash_join::Kind;
use crate::prelude::*;
use crate::query::{ColumnRef, Join, Name, Query, TableRef};
use crate::run::Outline;
use crate::scenario::{Domain, Scenario};

pub(super) const INPUTS: Inputs = Inputs {
    objection: |_| None,
    query,
    sizes,
    make_up,
    fill: |input, scenario| {
        let table = |table| (table_name(table), input.table(table, &[key_column("k")]));
        scenario.tables = inserted((0..=input.lookups).map(table));
        scenario.query.iter_mut().for_each(|query| query.joins.truncate(input.lookups));
    },
    has_limit: false,
};

fn table_name(table: usize) -> String {
    if table == 0 { "facts".into() } else { format!("lookup{table}") }
}

/// It has as many lookups as any input may need.
fn query(own: &Outline) -> Query {
    let table = |number| TableRef::of(Name::of(&table_name(number)));
    let written = own.decisions.join.iter().flat_map(|outline| &outline.joins);
    let are_left = written.map(|join| join.kind == Kind::Left).chain(core::iter::repeat(false));
    let lookup = |(left, number)| Join { left, with: table(number), using: vec![Name::of("k")], ..Join::default() };
    let joins = are_left.zip(1..=JOINS.most as usize).map(lookup).collect();
    Query { joins, ..Query::select(ColumnRef::of("k").into(), table(0)) }
}

fn sizes(scenario: &Scenario) -> Sizes {
    let Settings { guard, rows_limit, .. } = Settings::read(scenario);
    let ratio = guard.ratio.millionths();
    let known = [("ratio", Number::Millionths(ratio as i64)), ("min_rows", Number::count(guard.floor))];
    let mut numbers = Sizes::constants_in(scenario, DecisionId::Join, &known);
    // The options that the guard compares counts with are constants too.
    let is_read = |name: &str| scenario.rules.get(CANCEL.name).map_or(guard.is_on(), |rule| rule.names(name));
    numbers.extend(is_read("ratio").then_some(ratio as f64 / Domain::ONE as f64));
    numbers.extend(is_read("min_rows").then_some(guard.floor as f64));
    let sizes = Sizes::of_counts(numbers, LARGEST, "rows");
    // Each lookup adds a row to those that are read, so a ratio near the number of joins takes more facts to pass.
    let ratios = sizes.constants().iter().filter(|&&constant| constant < JOINS.most);
    let more = Vec::from_iter(ratios.map(|ratio| ratio * JOINS.most).chain([rows_limit]));
    sizes.with(more)
}

/// A guard must spare honest queries of any length, and `joined > original` spares every one that has a single join.
fn make_up(subject: &Subject, size: u64, random: &mut Random) -> Input {
    let lookups = match random.up_to(10) {
        1..=4 => subject.own.decisions.join.as_ref().map_or(0, |outline| outline.joins.len() as u64),
        5..=7 => random.up_to(3),
        8 => random.up_to(JOINS.most),
        _ => JOINS.most,
    };
    let lookups = lookups.clamp(1, JOINS.most) as usize;
    Input { lookups, ..subject.dealt(clean_lookups(size, lookups, random), random) }
}

/// Facts, and lookup tables that have each key at most once.
fn clean_lookups(size: u64, lookups: usize, random: &mut Random) -> Vec<Row> {
    let keys = if random.chance(40) { 1 } else { random.up_to(size.min(LARGEST / lookups as u64)) };
    let facts = if random.chance(80) { size } else { random.up_to(size) };
    let width = if random.chance(60) { facts } else { random.up_to(facts).max(facts.div_ceil(SEGMENTS.most)) };
    let fact = |place: u64| Row { segment: place / width, key: random.up_to(keys), ..Row::default() };
    let mut rows = Vec::from_iter((0..facts).map(fact));
    for table in 1..=lookups {
        let percent_present = if random.chance(70) { 100 } else { random.up_to(100) as i64 };
        let present = (1..=keys).filter(|_| random.chance(percent_present));
        rows.extend(present.map(|key| Row { table, key, ..Row::default() }));
    }
    rows
}
