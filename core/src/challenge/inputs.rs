//! Makes up inputs that are hard on a rule.

use super::input::{Input, Row, Subject, WATERMARKS};
use super::sizes::LARGEST;
use super::{Mechanism, Sizes};
use crate::hash::Random;
use crate::limits::{JOINS, SEGMENTS};
use crate::prelude::*;

/// An input of more rows than this is seldom the worst case by chance.
const LONG: u64 = 100;

impl Subject {
    /// The input of one try. Tries count from 0.
    pub fn make_up(&self, sizes: &Sizes, number: u32, random: &mut Random) -> Input {
        let size = sizes.rows(number, random);
        let lookups = if self.mechanism == Mechanism::Join { self.lookups(random) } else { 0 };
        let rows = match self.mechanism {
            Mechanism::Distinct if size > LONG && random.chance(25) => one_value_and_then_another(size),
            Mechanism::Distinct => overlapping_segments(size, random),
            Mechanism::Join => clean_lookups(size, lookups, random),
            Mechanism::Window => stream(size, sizes, random),
        };
        let servers = if random.chance(50) { 1 } else { sizes.servers(random) };
        let input = Input { rows, servers, lookups, limit: 2, threshold: 1 };
        if self.mechanism != Mechanism::Distinct {
            return input;
        }
        // A limit that needs every value leaves a rule no slack.
        let limit = if random.chance(60) { input.distinct_keys() } else { random.up_to(size + 1) };
        let threshold = match sizes.any_constant(limit, random).filter(|_| random.chance(40)) {
            Some(constant) => constant + random.up_to(2) - 1,
            None if random.chance(40) => 1,
            None => random.up_to(limit),
        };
        Input { threshold, ..input }.with_limit(limit)
    }

    /// A guard must spare honest queries of any length, and `joined > original` spares every one that has a single join.
    fn lookups(&self, random: &mut Random) -> usize {
        let lookups = match random.up_to(10) {
            1..=4 => self.own_lookups as u64,
            5..=7 => random.up_to(3),
            8 => random.up_to(JOINS.most),
            _ => JOINS.most,
        };
        lookups.clamp(1, JOINS.most) as usize
    }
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

/// Rows out of order, and watermarks that often fall on a rowtime or beside it.
fn stream(size: u64, sizes: &Sizes, random: &mut Random) -> Vec<Row> {
    let keys = random.up_to(3);
    let span = sizes.span(size, random);
    let mut rows: Vec<Row> = Vec::new();
    for place in 0..size {
        let is_watermark = place > 0 && random.chance(40);
        let time = match is_watermark && random.chance(70) {
            true => (rows[random.rank(place, 0.0) as usize].time + random.up_to(3)).saturating_sub(2),
            false => sizes.time(span, random),
        };
        rows.push(match is_watermark {
            true => Row { table: WATERMARKS, time, ..Row::default() },
            false => Row { key: random.up_to(keys), time, ..Row::default() },
        });
    }
    rows
}
