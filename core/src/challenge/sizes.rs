//! How large the made-up inputs are. A rule such as `flushes > 500` is right on every input that is too small for it.

use super::Mechanism;
use crate::formula::Number;
use crate::hash::Random;
use crate::limits::{JOINS, SEGMENTS};
use crate::plan::bind_formula;
use crate::prelude::*;
use crate::scenario::Scenario;
use crate::text::grouped;

/// Most inputs have at most this many rows.
const SMALL: u64 = 40;
/// No input has more rows in its first table than this.
pub(super) const LARGEST: u64 = 30_000;
/// An input is made up to this many times as large as a constant.
const BEYOND: u64 = 4;
/// About the year 2970, in milliseconds.
const LATEST: u64 = 1 << 45;

pub(super) struct Sizes {
    /// The whole numbers around which a rule may change its mind, in order.
    constants: Vec<u64>,
    /// Whether they are times and not counts of rows.
    are_times: bool,
    /// Says so if no input can reach one of the rule's constants.
    pub shortfall: Option<String>,
}

impl Sizes {
    pub fn of(scenario: &Scenario, mechanism: Mechanism) -> Self {
        let guard = scenario.join_settings().guard;
        let settings =
            [("ratio", Number::Millionths(guard.ratio.millionths() as i64)), ("min_rows", Number::count(guard.floor))];
        let mut numbers: Vec<f64> = Vec::new();
        for question in mechanism.questions() {
            let formula = scenario.rules.get(question.name).and_then(|rule| bind_formula(question, rule).ok());
            numbers.extend(formula.iter().flat_map(|formula| formula.constants(&settings)));
        }
        if mechanism == Mechanism::Join {
            numbers.extend(guard_constants(scenario));
        }
        let mut constants = Vec::from_iter(numbers.into_iter().flat_map(scales_of).filter(|&scale| scale > 2));
        let shortfall = shortfall(scenario, mechanism, &constants);
        if mechanism == Mechanism::Join {
            // Each lookup adds a row to those that are read, so a ratio near the number of joins takes more facts to pass.
            let ratios = constants.iter().filter(|&&constant| constant < JOINS.most);
            constants.extend(Vec::from_iter(ratios.map(|ratio| ratio * JOINS.most)));
            constants.extend(Some(scenario.join_settings().rows_limit).filter(|&limit| limit > 2));
        }
        constants.sort_unstable();
        constants.dedup();
        Self { constants, are_times: mechanism == Mechanism::Window, shortfall }
    }

    pub fn any_constant(&self, below: u64, random: &mut Random) -> Option<u64> {
        let within = &self.constants[..self.constants.partition_point(|&constant| constant < below)];
        within.get(random.rank(within.len().max(1) as u64, 0.0) as usize).copied()
    }

    /// The rows of a try. The first tries are the smallest, and the larger a size is, the more seldom it comes.
    pub fn rows(&self, number: u32, random: &mut Random) -> u64 {
        let small = 1 + random.up_to((2 + u64::from(number) / 25).min(SMALL));
        let Some(constant) = self.any_constant(LARGEST, random).filter(|_| !self.are_times) else { return small };
        let one_in = (constant / 40).clamp(2, 40);
        let is_due = number >= 100 && random.up_to(one_in) == 1;
        if is_due { (constant + random.up_to(constant * (BEYOND - 1))).min(LARGEST) } else { small }
    }

    pub fn servers(&self, random: &mut Random) -> u64 {
        let near_constant = self.any_constant(64, random).filter(|_| random.chance(30));
        match near_constant {
            Some(constant) => constant + random.up_to(2) - 1,
            None => random.up_to(4),
        }
    }

    /// How far apart the times of a stream of `rows` may lie.
    pub fn span(&self, rows: u64, random: &mut Random) -> u64 {
        let constant = self.any_constant(LATEST, random).filter(|_| random.chance(60));
        constant.map_or(2 * rows, |constant| constant * BEYOND)
    }

    /// A time from 0: mostly anywhere in the span, and now and then at a constant or beside it.
    pub fn time(&self, span: u64, random: &mut Random) -> u64 {
        let constant = self.any_constant(LATEST, random).filter(|_| random.chance(20));
        constant.map_or(random.up_to(span) - 1, |constant| constant + random.up_to(3) - 2)
    }
}

fn shortfall(scenario: &Scenario, mechanism: Mechanism, constants: &[u64]) -> Option<String> {
    let beyond = |most: u64, what: &str| {
        let constant = constants.iter().filter(|&&constant| constant >= most).min()?;
        Some(format!("No input has more than {} {what}, so none reaches {}.", grouped(most), grouped(*constant)))
    };
    let is_read = |name: &&str| scenario.rules.values().any(|rule| rule.names(name));
    let counts_segments = ["flushes", "segments_consumed", "segments_total"].iter().any(is_read);
    match mechanism {
        Mechanism::Window => beyond(LATEST, "as a time"),
        Mechanism::Distinct if counts_segments => beyond(SEGMENTS.most, "segments"),
        _ => beyond(LARGEST, "rows"),
    }
}

/// The options that the guard compares counts with.
fn guard_constants(scenario: &Scenario) -> Vec<f64> {
    let settings = scenario.join_settings();
    let rule = scenario.rules.get(crate::join::CANCEL.name);
    let is_read = |name: &str| rule.map_or(settings.guard.is_on(), |rule| rule.names(name));
    let ratio = settings.guard.ratio.millionths() as f64 / crate::setting::Domain::ONE as f64;
    let constants = [is_read("ratio").then_some(ratio), is_read("min_rows").then_some(settings.guard.floor as f64)];
    constants.into_iter().flatten().collect()
}

/// The counts at which a number starts to matter. A share such as 0.99 does when a hundredth is a whole row.
fn scales_of(number: f64) -> [u64; 2] {
    let to_whole = libm::fabs(number - libm::round(number));
    [libm::ceil(number) as u64, if to_whole > 0.0 { libm::round(1.0 / to_whole) as u64 } else { 0 }]
}
