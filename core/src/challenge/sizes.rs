//! How large the made-up inputs are. A rule such as `flushes > 500` is right on every input that is too small for it.

use crate::decisions::DecisionId;
use crate::formula::Number;
use crate::hash::Random;
use crate::planner::bind_formula;
use crate::prelude::*;
use crate::scenario::Scenario;
use crate::text::grouped;

/// Most inputs have at most this many rows.
const SMALL: u64 = 40;
/// No input has more rows in its first table than this.
pub(crate) const LARGEST: u64 = 30_000;
/// An input is made up to this many times as large as a constant.
const BEYOND: u64 = 4;
/// About the year 2970, in milliseconds.
const LATEST: u64 = 1 << 45;

pub(crate) struct Sizes {
    /// The whole numbers around which a rule may change its mind, in order.
    constants: Vec<u64>,
    /// Whether they are times and not counts of rows.
    are_times: bool,
    /// Says so if no input can reach one of the rule's constants.
    pub shortfall: Option<String>,
}

impl Sizes {
    /// The constants of a decision's written rules, where some of their names have `known` values.
    pub fn constants_in(scenario: &Scenario, decision: DecisionId, known: &[(&str, Number)]) -> Vec<f64> {
        let questions = decision.questions().iter();
        let formulas = questions.filter_map(|question| bind_formula(question, scenario.rules.get(question.name)?).ok());
        formulas.flat_map(|formula| formula.constants(known)).collect()
    }

    /// No input has more than the `most` of `what` the numbers count.
    pub fn of_counts(numbers: Vec<f64>, most: u64, what: &str) -> Self {
        let none = Self { constants: Vec::new(), are_times: false, shortfall: None };
        let sizes = none.with(numbers.into_iter().flat_map(scales_of).collect());
        let beyond = sizes.constants.iter().find(|&&constant| constant >= most);
        let shortfall = beyond.map(|&constant| {
            format!("No input has more than {} {what}, so none reaches {}.", grouped(most), grouped(constant))
        });
        Self { shortfall, ..sizes }
    }

    pub fn of_times(numbers: Vec<f64>) -> Self {
        Self { are_times: true, ..Self::of_counts(numbers, LATEST, "as a time") }
    }

    /// With more constants, which an input need not reach.
    pub fn with(mut self, more: Vec<u64>) -> Self {
        self.constants.extend(more.into_iter().filter(|&constant| constant > 2));
        self.constants.order();
        self.constants.dedup();
        self
    }

    pub fn constants(&self) -> &[u64] {
        &self.constants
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

/// The counts at which a number starts to matter. A share such as 0.99 does when a hundredth is a whole row.
fn scales_of(number: f64) -> [u64; 2] {
    let to_whole = libm::fabs(number - libm::round(number));
    [libm::ceil(number) as u64, if to_whole > 0.0 { libm::round(1.0 / to_whole) as u64 } else { 0 }]
}
