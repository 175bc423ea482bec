//! The tools' results in the form that outlives a reload.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cutoff_core::scenario::settings;
use cutoff_core::{Scenario, json};
use cutoff_lab::job::{self, Reply};

use super::batch::{Answers, Batches, Origin, Progress};

/// A batch is its name, its origin, the settings that it tried, and then three texts for each job.
type Kept = Vec<String>;

/// A job's scenario leaves out the data that it shares with its origin, which may be large.
fn without_data_of(origin: Option<&Scenario>, scenario: &Scenario) -> Scenario {
    let mut scenario = scenario.clone();
    if origin.is_some_and(|origin| (&origin.tables, &origin.profile) == (&scenario.tables, &scenario.profile)) {
        (scenario.tables, scenario.profile) = Default::default();
    }
    scenario
}

fn kept(name: &str, Progress { answers, origin, .. }: &Progress) -> Kept {
    let from = origin.as_ref().map(|origin| &*origin.scenario);
    let tried = Vec::from_iter(origin.iter().flat_map(|origin| &origin.tried).map(|setting| setting.name));
    let mut texts = vec![name.to_owned(), from.map(Scenario::to_json).unwrap_or_default(), tried.join("\n")];
    for (index, (scenario, task)) in answers.jobs.iter().enumerate() {
        let reply = answers.reply(index).map(job::encode).unwrap_or_default();
        texts.extend([
            without_data_of(from, scenario).to_json(),
            STANDARD.encode(job::encode(task)),
            STANDARD.encode(reply),
        ]);
    }
    texts
}

/// `None` if any of it cannot be read. A job that had no reply counts as cancelled.
fn restored(texts: &[String]) -> Option<(String, Answers, Option<Origin>)> {
    let ([name, from, tried], of_jobs) = texts.split_first_chunk()?;
    let from = json::parse::<Scenario>(from, "saved work").ok().map(Rc::new);
    let (mut jobs, mut answers) = (Vec::new(), Vec::new());
    for [scenario, task, reply] in of_jobs.as_chunks().0 {
        let mut scenario: Scenario = json::parse(scenario, "saved work").ok()?;
        if let Some(from) = from.as_ref().filter(|_| scenario.tables.is_empty() && scenario.profile.is_none()) {
            (scenario.tables, scenario.profile) = (from.tables.clone(), from.profile.clone());
        }
        jobs.push((Rc::new(scenario), job::decode(&STANDARD.decode(task).ok()?).ok()?));
        answers.push(job::decode::<Reply>(&STANDARD.decode(reply).ok()?).ok().map(|reply| Rc::new(Ok(reply))));
    }
    let origin = from.map(|scenario| Origin { scenario, tried: tried.lines().filter_map(settings::named).collect() });
    Some((name.clone(), Answers { jobs: Rc::new(jobs), answers }, origin))
}

impl Batches {
    pub fn to_text(&self) -> String {
        let all = self.0.borrow();
        let begun = all.iter().filter(|(_, progress)| progress.borrow().answers.done() > 0);
        json::print(&Vec::from_iter(begun.map(|(name, progress)| kept(name, &progress.borrow()))))
    }

    /// Takes up what [`Self::to_text`] gave. Any result can be had again, so one that cannot be read is left out.
    pub fn resume(&self, text: &str) {
        let all: Vec<Kept> = json::parse(text, "saved work").unwrap_or_default();
        for (name, answers, origin) in all.iter().filter_map(|texts| restored(texts)) {
            let progress = self.0.borrow_mut().entry(name).or_default().clone();
            let mut progress = progress.borrow_mut();
            (progress.answers, progress.origin) = (Rc::new(answers), origin.map(Rc::new));
        }
    }
}
