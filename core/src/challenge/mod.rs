//! Tries to break a rule: a seeded search for a small input on which it goes wrong.
//!
//! Each try makes up an input for the plainest query that asks the rule, as the decision's `search.rs` says, and runs it
//! on the real engine. The inputs start tiny and grow, and some are as large as the rule's constants (`sizes.rs`). The
//! first that goes wrong is made smaller for as long as it still does (`shrink.rs`). Finding nothing is no proof.

mod input;
mod shrink;
mod sizes;

use core::ops::Range;

pub(crate) use input::{Column, Input, Inputs, Row, Subject, key_column};
use shrink::Shrinking;
pub(crate) use sizes::{LARGEST, Sizes};

use crate::decisions::DecisionId;
use crate::hash::{Random, mix};
use crate::prelude::*;
use crate::run::{Run, RunOptions};
use crate::scenario::{Scenario, TableCache};

/// The rows that are run in one slice: about a millisecond.
const SLICE: u64 = 1_000;
/// What a run counts for besides its rows.
const RUN: u64 = 100;

const UNFINISHED: &str = "Shrinking the counterexample was stopped at its budget, and a smaller one may exist.";

/// What a search has come to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The inputs that were run, up to the first that went wrong.
    pub tried: u32,
    /// A scenario, as JSON.
    pub counterexample: Option<String>,
    /// What the search could not try.
    pub notes: Vec<String>,
    /// Whether a rule has a constant that no input reaches, so that finding nothing says little.
    pub falls_short: bool,
}

/// A search that is under way.
pub struct Search {
    /// They take turns.
    subjects: Vec<Subject>,
    seed: u64,
    tries: Range<u32>,
    tried: u32,
    notes: Vec<String>,
    has_noted_failure: bool,
    shrinks: bool,
    /// The first input that went wrong, and the place of its subject.
    found: Option<(usize, Shrinking)>,
}

impl Search {
    /// `planned` is a run of the scenario, which need not have begun.
    pub fn new(planned: &Run, decisions: Vec<DecisionId>, tries: Range<u32>) -> Self {
        let mut notes = Vec::new();
        let mut subjects = Vec::new();
        for rules in decisions.into_iter().filter_map(DecisionId::rulebook) {
            if let Some(objection) = (rules.inputs.objection)(planned.outline()) {
                notes.push(objection.into());
                continue;
            }
            let subject = Subject::of(planned, rules);
            notes.extend(subject.sizes.shortfall.clone());
            subjects.push(subject);
        }
        let seed = planned.scenario().seed as u64;
        Self { subjects, seed, tries, tried: 0, notes, has_noted_failure: false, shrinks: true, found: None }
    }

    /// The same search, ending at the first input that goes wrong.
    pub fn without_shrinking(self) -> Self {
        Self { shrinks: false, ..self }
    }

    /// Does one slice of work, and says whether the search has ended.
    pub fn advance(&mut self) -> bool {
        let mut work = 0;
        while work < SLICE {
            let rows = if self.found.is_some() { self.shrink_once() } else { self.try_once() };
            let Some(rows) = rows else { return true };
            work += RUN + rows as u64;
        }
        false
    }

    /// Returns the rows that it ran, or `None` if there is nothing left to try.
    fn try_once(&mut self) -> Option<usize> {
        let number = self.tries.next().filter(|_| !self.subjects.is_empty())?;
        let place = number as usize % self.subjects.len();
        let subject = &self.subjects[place];
        // A try depends on nothing but the seed and its number, so tries can be dealt to any number of workers.
        let mut random = Random::new(mix(self.seed) ^ u64::from(number));
        let input = subject.make_up(number / self.subjects.len() as u32, &mut random);
        let rows = input.rows.len();
        self.tried += 1;
        match goes_wrong(subject, &input) {
            Ok(true) => self.found = Some((place, Shrinking::new(input))),
            Err(error) if !self.has_noted_failure => {
                self.has_noted_failure = true;
                self.notes.push(format!("Some inputs could not be judged. On one of them: {error}"));
            }
            _ => {}
        }
        Some(rows)
    }

    fn shrink_once(&mut self) -> Option<usize> {
        let (place, shrinking) = self.found.as_mut().filter(|_| self.shrinks)?;
        let subject = &self.subjects[*place];
        shrinking.step(subject.rules.inputs.has_limit, |smaller| goes_wrong(subject, smaller) == Ok(true))
    }

    /// The smallest input so far that goes wrong, as a scenario.
    pub fn counterexample(&self) -> Option<Scenario> {
        self.found.as_ref().map(|(place, shrinking)| self.subjects[*place].scenario(&shrinking.smallest))
    }

    /// What it has come to so far.
    pub fn findings(&self) -> Findings {
        let counterexample = self.counterexample().map(|scenario| scenario.to_json());
        let is_unfinished = self.found.as_ref().is_some_and(|(_, shrinking)| shrinking.has_given_up());
        let notes = self.notes.iter().cloned().chain(is_unfinished.then(|| UNFINISHED.into())).collect();
        let falls_short = self.subjects.iter().any(|subject| subject.sizes.shortfall.is_some());
        Findings { tried: self.tried, counterexample, notes, falls_short }
    }
}

fn goes_wrong(subject: &Subject, input: &Input) -> Result<bool> {
    let run = Run::new(&subject.scenario(input), &mut TableCache::default(), RunOptions::COUNTERS)?.complete()?;
    Ok((subject.rules.has_gone_wrong)(run.summary()))
}
