//! Inputs that are hard on an exit rule.

use super::settings::FLUSH_THRESHOLD;
use crate::challenge::{Input, Inputs, LARGEST, Row, Sizes, Subject, key_column};
use crate::decisions::DecisionId;
use crate::hash::Random;
use crate::limits::SEGMENTS;
use crate::prelude::*;
use crate::query::{ColumnRef, Name, Query, TableRef};
use crate::scenario::Scenario;
use crate::scenario::settings::LIMIT;

/// An input of more rows than this is seldom the worst case by chance.
const LONG: u64 = 100;
const SKETCH: &str = "Small inputs cannot break a sketch, so DISTINCT's rule was not searched. \
    The risk experiment measures how often a sketch stops short.";

pub(super) const INPUTS: Inputs = Inputs {
    objection: |outline| outline.decisions.distinct.as_ref()?.config.sketch.as_ref().map(|_| SKETCH),
    query: |_| Query { distinct: true, ..Query::select(ColumnRef::of("v").into(), TableRef::of(Name::of("t"))) },
    sizes,
    make_up,
    fill: |input, scenario| {
        scenario.tables.insert("t".into(), input.table(0, &[key_column("v")]));
        LIMIT.set(scenario, Some(input.limit as i64));
        FLUSH_THRESHOLD.set(scenario, Some(input.threshold as i64));
    },
    has_limit: true,
};

fn sizes(scenario: &Scenario) -> Sizes {
    let is_read = |name: &&str| scenario.rules.values().any(|rule| rule.names(name));
    let counts_segments = ["flushes", "segments_consumed", "segments_total"].iter().any(is_read);
    let (most, what) = if counts_segments { (SEGMENTS.most, "segments") } else { (LARGEST, "rows") };
    Sizes::of_counts(Sizes::constants_in(scenario, DecisionId::Distinct, &[]), most, what)
}

fn make_up(subject: &Subject, size: u64, random: &mut Random) -> Input {
    let is_worst_case = size > LONG && random.chance(25);
    let rows = if is_worst_case { one_value_and_then_another(size) } else { overlapping_segments(size, random) };
    let input = subject.dealt(rows, random);
    // A limit that needs every value leaves a rule no slack.
    let limit = if random.chance(60) { input.distinct_keys() } else { random.up_to(size + 1) };
    let threshold = match subject.sizes.any_constant(limit, random).filter(|_| random.chance(40)) {
        Some(constant) => constant + random.up_to(2) - 1,
        None if random.chance(40) => 1,
        None => random.up_to(limit),
    };
    Input { threshold, ..input }.with_limit(limit)
}

/// Values that repeat for a while, and then perhaps values that are all new.
fn overlapping_segments(size: u64, random: &mut Random) -> Vec<Row> {
    let widest = if random.chance(70) { size.isqrt() } else { size.div_ceil(2) };
    let width = random.up_to(widest).max(size.div_ceil(SEGMENTS.most));
    let repeated_values = if random.chance(40) { random.up_to(3) } else { random.up_to(size) };
    let repeating_rows = if random.chance(30) { 0 } else { size - random.rank(size, 1.0) };
    let mut row = |place: u64| {
        let key = if place < repeating_rows { random.up_to(repeated_values) } else { size + place };
        Row { segment: place / width, key, ..Row::default() }
    };
    (0..size).map(&mut row).collect()
}

/// The worst case for any rule that gives up after so many repeats.
fn one_value_and_then_another(size: u64) -> Vec<Row> {
    let size = size.min(SEGMENTS.most);
    (0..size).map(|place| Row { segment: place, key: 1 + u64::from(place + 1 == size), ..Row::default() }).collect()
}
