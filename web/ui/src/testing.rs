//! Drives the reducer natively, with the real engine in place of the workers.

use std::io::Read;
use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::scenario::{Columns, TableCache};
use cutoff_core::table::Table;
use cutoff_lab::job::{Job, Task};

use crate::engine::Answer;
use crate::pages;
use crate::state::topics::TOPICS;
use crate::state::{Action, State, Status};
use crate::view::batch::{Answers, Jobs};

pub fn samples_of(scenario: &Scenario) -> TableCache {
    let mut cache = TableCache::default();
    for need in cache.needs(scenario) {
        cache.supply(&need.key, sample(&need.key));
    }
    for need in cache.needed_columns(scenario, &Columns::read_by(scenario)) {
        cache.supply_column(&need.key, &sample(&format!("{}.{}", need.key, need.column))).unwrap();
    }
    cache
}

fn sample(name: &str) -> Table {
    let file = std::fs::File::open(format!("{}/../../www/samples/{name}.table", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    Table::decode(bytes.len(), &|part| bytes[part].to_vec()).unwrap()
}

/// Every answer that a job gives, one for each slice that has something to tell.
pub fn answers(scenario: &Scenario, task: Task) -> Vec<Answer> {
    let job = Job::new(task, scenario, &mut samples_of(scenario));
    let mut answers = Vec::new();
    let ran = job.and_then(|mut job| {
        for slice in 0u64.. {
            let finished = job.advance()?;
            if finished || slice.is_power_of_two() {
                answers.extend(job.reply().map(Ok));
            }
            if finished {
                break;
            }
        }
        Ok(())
    });
    answers.extend(ran.err().map(Err));
    answers
}

/// The last answer to each job.
pub fn answered(jobs: Jobs) -> Answers {
    let last = jobs.iter().map(|(scenario, task)| answers(scenario, task.clone()).pop().map(Rc::new)).collect();
    Answers { jobs: Rc::new(jobs), answers: last }
}

/// The answers to the run that the state awaits, as actions.
pub fn replies(state: &State) -> Vec<Action> {
    let Status::Running(run) = state.lab().status else { return Vec::new() };
    let answers = answers(&state.lab().scenario, state.task(&state.lab().scenario));
    answers.into_iter().map(|answer| Action::Heard(run, Box::new(answer))).collect()
}

/// Applies an action and lets the run that it starts finish.
pub fn settle(state: &mut State, action: Action) {
    state.apply(action);
    replies(state).into_iter().for_each(|reply| state.apply(reply));
}

/// A page on the first sample whose title contains `sample`.
pub fn opened(page: &str, sample: &str) -> State {
    let mut state = State::new(true);
    state.apply(Action::Open(TOPICS.iter().position(|other| other.title == page).unwrap()));
    let sample = state.topic().samples.iter().position(|other| other.title.contains(sample)).unwrap();
    settle(&mut state, Action::Sample(sample));
    state
}

/// What the page says at the last step.
pub fn ending(state: &State) -> String {
    let sentence = pages::sentence(state, state.lab().last());
    format!("{} {} {}", sentence.lead, sentence.rest, sentence.rule)
}
