//! The risk of a short result: calculated beside the control, and measured in the tools.

mod claims;
mod experiment;
mod own_table;
mod readout;

use std::ops::Range;
use std::rc::Rc;

pub use claims::Claims;
use cutoff_core::Scenario;
use cutoff_core::decisions::distinct::risk::{Example, Risk, Tally};
use cutoff_core::decisions::distinct::{Family, exact_capacity};
use cutoff_lab::job::Task;
pub use experiment::Experiment;
pub use own_table::OwnTable;
pub use readout::{Readout, ceiling_job};
use yew::prelude::*;

use crate::format::{grouped, percent, share};
use crate::state::{Landing, State};
use crate::view::batch::{Answers, Batches, Jobs};
use crate::view::{Cx, Found, Page};
use crate::widgets::{button, group, note};

/// Values in one job: enough that messages cost little, and few enough for a first estimate at once.
const JOB_VALUES: u64 = 2_000_000;
const MOST_JOBS: u64 = 400;

/// Splits `trials` into jobs. The split depends only on the experiment, never on the number of workers.
fn split(scenario: Scenario, trials: u32, values_each: u64, task: fn(Range<u32>) -> Task) -> Jobs {
    let size = (JOB_VALUES / values_each.max(1)).max(u64::from(trials).div_ceil(MOST_JOBS)).max(1) as u32;
    let scenario = Rc::new(scenario);
    (0..trials).step_by(size as usize).map(|first| (scenario.clone(), task(first..trials.min(first + size)))).collect()
}

/// What the experiment should measure, and then the experiment.
fn experiment_jobs(risk: Risk, seed: i64) -> Jobs {
    // Only theta's risk can be calculated. With HLL the job keeps its place, and nothing reads it.
    let calculation = (Rc::new(Risk { estimator: Family::Theta, ..risk }.scenario(seed)), Task::Calculate);
    [calculation]
        .into_iter()
        .chain(split(risk.scenario(seed), risk.trials as u32, risk.limit as u64, Task::Trials))
        .collect()
}

/// The tally after each of some jobs, up to the first that has not finished.
fn running(answers: &Answers, jobs: Range<usize>, which: usize) -> impl Iterator<Item = Tally> {
    jobs.map_while(move |job| answers.tallies(job)?.get(which)).scan(Tally::default(), |total, tally| {
        total.add(tally);
        Some(total.clone())
    })
}

/// Whether the sketch can be inexact at any check below LIMIT.
fn can_be_short(risk: &Risk) -> bool {
    risk.estimator == Family::Hll
        || ((risk.limit - 1) / risk.flush_threshold * risk.flush_threshold) as u64 > exact_capacity(risk.entries())
}

/// A measured share with its 95% interval. No events prove only a bound, unless none can happen.
fn rate(events: u64, trials: u64, can_happen: bool) -> String {
    let [low, high] = cutoff_core::decisions::distinct::risk::wilson(events, trials);
    match events {
        _ if trials == 0 => "…".into(),
        0 if !can_happen => "0%: nothing discarded".into(),
        0 => format!("below {}", percent(high)),
        _ => format!("{} ({} to {})", percent(share(events, trials)), percent(low), percent(high)),
    }
}

/// A calculated chance.
pub fn chance(chance: f64) -> String {
    match chance {
        0.0 => "none".into(),
        ..1e-5 => "below 0.001%".into(),
        _ => format!("{}%", crate::format::significant(100.0 * chance, 2)),
    }
}

/// One of the three calculated chances, once they have come.
fn chance_at(chances: Option<[f64; 3]>, index: usize) -> String {
    chances.map_or("…".into(), |chances| chance(chances[index]))
}

/// A button for each short trial, which replays it on the stage.
fn replays(cx: &Cx, examples: &[Example], replay: &dyn Fn(&Example) -> Result<Scenario, cutoff_core::Error>) -> Html {
    let one = |example: &Example| {
        let label = format!("Trial {}: {} short", grouped(u64::from(example.trial) + 1), grouped(example.missing));
        Ok(button("", &label, cx.load(replay(example)?.into(), Landing::Play)))
    };
    match examples.iter().map(one).collect::<Result<Vec<Html>, cutoff_core::Error>>() {
        Ok(buttons) if buttons.is_empty() => Html::default(),
        Ok(buttons) => html! { <><h3>{"Replay a short trial on the stage"}</h3>{group("buttons", buttons)}</> },
        Err(error) => note(&format!("These trials are too large to replay: {error}")),
    }
}

/// The finished trials of both kinds.
pub fn found(state: &State, _: &Page, batches: &Batches) -> Vec<Found> {
    experiment::found(state, batches).into_iter().chain(own_table::found(state, batches)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_events_read_as_a_bound_unless_none_can_happen() {
        assert_eq!(rate(0, 2_000, true), "below 0.192%");
        assert_eq!(rate(0, 2_000, false), "0%: nothing discarded");
        assert_eq!(rate(432, 20_000, true), "2.16% (1.97% to 2.37%)");
        let at = |limit| {
            can_be_short(&Risk {
                limit,
                flush_threshold: 1_000,
                nominal_entries: 16_384,
                std_dev: 2,
                trials: 1,
                estimator: Family::Theta,
            })
        };
        assert_eq!([at(31_000), at(31_001)], [false, true]);
    }
}
