//! The experiment through the real operator, on the loaded table, with another hash seed for each trial.

use cutoff_core::decisions::distinct::Config;
use std::rc::Rc;

use cutoff_core::decisions::distinct::exact_capacity;
use cutoff_core::decisions::distinct::risk::{Example, Tally};
use cutoff_core::scenario::settings::{HASH_SEED, RISK_TRIALS, SERVERS};
use cutoff_lab::job::Task;
use yew::prelude::*;

use super::{chance_at, rate, replays, running, split};
use crate::controls::kept_slider;
use crate::format::{counted, grouped};
use crate::state::State;
use crate::view::batch::{Answers, Batches, Jobs, Origin, use_kept_batch};
use crate::view::{Cx, Found, View};
use crate::widgets::{group, note, table_of_texts};

/// How many servers are compared with one, unless the scenario has several of its own.
const SEVERAL: i64 = 3;

const BATCH: &str = "trials on the table";

pub(super) fn found(state: &State, batches: &Batches) -> Option<Found> {
    let (answers, _) = batches.finished(state, BATCH).filter(|(_, origin)| origin.fits(&state.lab().scenario))?;
    Some(Found { sentence: "Trials of this query, each with another hash seed.".into(), rows: measured(&answers)? })
}

#[component]
pub fn OwnTable(view: &View) -> Html {
    let (cx, batch) = (&view.cx, use_kept_batch(&view.cx, BATCH));
    let (trials, slider) = kept_slider(cx, "trials on the table", &RISK_TRIALS, 300);
    let (now, docs, starter) = (cx.lab().scenario.clone(), view.run.outline.docs, batch.clone());
    let is_estimated = Config::of(&now).is_some_and(|config| config.sketch.is_some());
    if view.run.outline.is_modelled {
        return note(
            "A described table has no values to hash, so trials cannot run on it. Its risk is calculated beside the controls.",
        );
    }
    let start = Callback::from(move |_| {
        let with = |servers: i64| -> Jobs {
            let mut scenario = (*now).clone();
            SERVERS.set(&mut scenario, Some(servers));
            let calculation = (Rc::new(scenario.clone()), Task::CalculateAtFlushes);
            [calculation].into_iter().chain(split(scenario, trials as u32, docs, Task::Seeds)).collect()
        };
        let several = now.servers.filter(|&servers| servers > 1).unwrap_or(SEVERAL);
        let jobs = if is_estimated { [with(1), with(several)].concat() } else { Vec::new() };
        starter.start_from(Origin { scenario: now.clone(), tried: vec![&HASH_SEED, &SERVERS] }, jobs);
    });
    html! {
        <>
            <h3>{"The same, through the real operator on this table"}</h3>
            if is_estimated {
                {note("Runs the query above once for each of many hash seeds, on one server and on several. Real flushes seldom end just below LIMIT, so expect less than the ceiling.")}
                {group("fields", vec![slider])}
                {batch.controls("Run on this table", start.clone())}
            } else {
                {note("This needs a query in estimated mode, or a rule that reads the sketch. Choose the sample \"Estimated mode, on a sketch\", or put LIMIT above the bound and turn std. deviations on.")}
            }
            {batch.results(&cx.lab().scenario, start, results(cx, &batch.answers()).unwrap_or_default())}
        </>
    }
}

/// That of the first half of the jobs, which are for one server, or of the second.
fn tally_from(answers: &Answers, start: usize) -> Tally {
    running(answers, start + 1..start + answers.jobs.len() / 2, 0).last().unwrap_or_default()
}

/// A row for each half, after the headings.
fn measured(answers: &Answers) -> Option<Vec<Vec<String>>> {
    let config = Config::of(&answers.jobs.first()?.0)?;
    let half = answers.jobs.len() / 2;
    let calculated = config.std_dev.filter(|_| config.has_calculated_risk()).map(|std_dev| std_dev as usize - 1);
    let can_happen = calculated.is_none() || config.limit? > exact_capacity(config.nominal_entries()) + 1;
    let row = |start: usize| {
        let Tally { trials, short, short_leaves, .. } = tally_from(answers, start);
        Vec::from([
            counted(SERVERS.value(&answers.jobs[start].0) as u64, "server"),
            format!("{} of {}", grouped(short), grouped(trials)),
            rate(short, trials, can_happen),
            grouped(short_leaves),
            calculated.map_or("only for Pinot's design".into(), |index| chance_at(answers.chances(start), index)),
        ])
    };
    let headings = [
        "Run on",
        "Short results",
        "Measured (95% interval)",
        "Trials with a server below LIMIT",
        "Calculated, for one server",
    ];
    Some(vec![headings.map(String::from).into(), row(0), row(half)])
}

fn results(cx: &Cx, answers: &Answers) -> Option<Html> {
    let rows = measured(answers)?;
    let start = if tally_from(answers, 0).short > 0 { 0 } else { answers.jobs.len() / 2 };
    let replay = |example: &Example| {
        let mut scenario = (*answers.jobs[start].0).clone();
        HASH_SEED.set(&mut scenario, Some(example.hash_seed));
        Ok(scenario)
    };
    Some(html! {
        <>
            {table_of_texts("Risk on this table", rows)}
            {note("With several servers the result is the union of their rows, which usually hides one that stopped short.")}
            {replays(cx, &tally_from(answers, start).examples, &replay)}
        </>
    })
}
