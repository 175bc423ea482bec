//! Tables that are hard on a server's last cut. Each segment is one server's.

use super::settings::*;
use super::{KEEP, Ranking};
use crate::challenge::{Column, Input, Inputs, LARGEST, Row, Sizes, Subject, key_column};
use crate::decisions::DecisionId;
use crate::formula::Number;
use crate::hash::Random;
use crate::prelude::*;
use crate::query::{Call, ColumnRef, Item, Key, Name, OrderKey, Query, TableRef};
use crate::run::Outline;
use crate::scenario::Scenario;
use crate::scenario::settings::LIMIT;
use crate::table::{Type, Value};

/// A row's time stands for its value, so that shrinking lowers that.
const VALUE: Column = ("v", Type::Long, |row| Value::integer(row.time as i64));
const SEARCHED: [&str; 9] = ["COUNT", "DISTINCTCOUNT", "SUM", "AVG", "MIN", "MAX", "MEDIAN", "STDDEV", "VARIANCE"];
const UNSEARCHED: &str = "The rule groupKeep was not searched. That takes an ORDER BY which starts with COUNT, SUM, AVG, \
    MIN, MAX, MEDIAN, STDDEV or VARIANCE.";
/// An input of more rows than this is seldom the worst case by chance.
const LONG: u64 = 100;

pub(super) const INPUTS: Inputs = Inputs {
    objection: |outline| ranking(outline).is_none().then_some(UNSEARCHED),
    query,
    sizes,
    make_up,
    fill: |input, scenario| {
        scenario.tables.insert("t".into(), input.table(0, &[key_column("k"), VALUE]));
        scenario.servers = Some(input.servers.max(2) as i64);
        LIMIT.set(scenario, Some(input.limit as i64));
        // Only the last cut is on trial.
        GROUPS.iter().filter(|setting| ***setting != SERVER_TRIM_SIZE).for_each(|setting| setting.set(scenario, None));
        GROUP_TRIMMING.set(scenario, Some(PINOT_TRIMMING));
    },
    has_limit: false,
};

fn ranking(outline: &Outline) -> Option<&Ranking> {
    let ranking = outline.decisions.groups.as_ref()?.ranking.as_ref();
    ranking.filter(|ranking| SEARCHED.contains(&ranking.function.as_str()))
}

/// `SELECT k, f(v) FROM t GROUP BY k ORDER BY 2`, with the function and the direction of the scenario's own ranking.
fn query(outline: &Outline) -> Query {
    let Ranking { function, is_distinct, descending, .. } = ranking(outline).expect("there was no objection");
    let aggregate = Call { distinct: *is_distinct, ..Call::new(function, vec![ColumnRef::of("v").into()]) };
    Query {
        select: vec![ColumnRef::of("k").into(), Item::new(aggregate.into(), None)],
        from: Some(TableRef::of(Name::of("t"))),
        group_by: vec![ColumnRef::of("k").into()],
        order_by: vec![OrderKey { descending: *descending, ..Key::Position(2).into() }],
        ..Query::default()
    }
}

fn sizes(scenario: &Scenario) -> Sizes {
    let minimum = SERVER_TRIM_SIZE.value(scenario).max(0);
    let mut constants = Sizes::constants_in(scenario, DecisionId::Groups, &[("min_trim_size", Number::Whole(minimum))]);
    let reads_minimum = scenario.rules.get(KEEP.name).is_none_or(|rule| rule.names("min_trim_size"));
    constants.extend(reads_minimum.then_some(minimum as f64));
    Sizes::of_counts(constants, LARGEST, "rows")
}

fn make_up(subject: &Subject, size: u64, random: &mut Random) -> Input {
    let servers = if random.chance(60) { 2 } else { subject.sizes.servers(random).max(3) };
    let counts = ranking(&subject.own).is_some_and(|ranking| ranking.function.ends_with("COUNT"));
    let rows = match size > LONG || random.chance(30) {
        true => one_key_on_every_server(size, servers, counts, random),
        false => any_rows(size, servers, random),
    };
    let limit = if random.chance(75) { 1 } else { random.up_to(4) };
    Input { rows, servers, lookups: 0, limit, threshold: 1 }
}

fn any_rows(size: u64, servers: u64, random: &mut Random) -> Vec<Row> {
    let (keys, greatest) = (random.up_to(size), random.up_to(30));
    let mut row = |place| Row {
        table: 0,
        segment: place * servers / size,
        key: random.up_to(keys),
        time: random.up_to(greatest),
    };
    (0..size).map(&mut row).collect()
}

/// The worst case: the key 1 comes last on every server, and each other key is on one server alone.
fn one_key_on_every_server(size: u64, servers: u64, counts: bool, random: &mut Random) -> Vec<Row> {
    let shared = random.up_to(if counts { 2 } else { 20 });
    let own = shared + random.up_to(shared * (servers - 1)) - 1;
    let mut rows = Vec::new();
    for segment in 0..servers {
        let others = (0..size.div_ceil(servers)).map(|place| (2 + place * servers + segment, own));
        for (key, weight) in others.chain([(1, shared)]) {
            let times = if counts { 1..=weight } else { weight..=weight };
            rows.extend(times.map(|time| Row {
                table: 0,
                segment,
                key,
                time: time + segment * u64::from(counts) * weight,
            }));
        }
    }
    rows
}
