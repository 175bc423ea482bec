//! Hooks that run many jobs on the workers and collect their answers.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cutoff_core::decisions::distinct::risk::Tally;
use cutoff_core::run::Summary;
use cutoff_core::scenario::Setting;
use cutoff_core::{Error, Scenario};
use cutoff_lab::job::{Reply, Task};
use yew::prelude::*;

use crate::engine::{Answer, Engine, Ticket};
use crate::format::share;
use crate::state::{State, is_same_run};
use crate::view::Cx;
use crate::widgets::{button, group, outdated, progress, refusal};

/// Drawing takes time from the workers, so after the first few answers it is done only this often.
const REDRAW_MS: f64 = 200.0;
const FIRST_ANSWERS: usize = 4;

/// Jobs that belong together, such as the runs of a sweep.
pub type Jobs = Vec<(Rc<Scenario>, Task)>;

/// A scenario with some settings changed. `None` removes one.
pub fn varied(scenario: &Scenario, changes: &[(&Setting, Option<i64>)]) -> Rc<Scenario> {
    let mut scenario = scenario.clone();
    changes.iter().for_each(|(setting, value)| setting.set(&mut scenario, *value));
    Rc::new(scenario)
}

/// The answer to each of some jobs, as far as they have come.
#[derive(Clone, Default)]
pub struct Answers {
    pub jobs: Rc<Jobs>,
    pub answers: Vec<Option<Rc<Answer>>>,
}

impl Answers {
    pub fn reply(&self, index: usize) -> Option<&Reply> {
        self.answers.get(index)?.as_deref()?.as_ref().ok()
    }

    pub fn summary(&self, index: usize) -> Option<&Summary> {
        if let Reply::Measured(summary) = self.reply(index)? { Some(summary) } else { None }
    }

    pub fn tallies(&self, index: usize) -> Option<&[Tally]> {
        if let Reply::Tallied(tallies) = self.reply(index)? { Some(tallies) } else { None }
    }

    pub fn chances(&self, index: usize) -> Option<[f64; 3]> {
        if let Reply::Calculated(chances) = self.reply(index)? { Some(*chances) } else { None }
    }

    pub fn refusal(&self, index: usize) -> Option<&Error> {
        self.answers.get(index)?.as_deref()?.as_ref().err()
    }

    pub fn error(&self) -> Option<&Error> {
        self.answers.iter().flatten().find_map(|answer| (**answer).as_ref().err())
    }

    pub fn done(&self) -> usize {
        self.answers.iter().flatten().count()
    }

    pub fn is_complete(&self) -> bool {
        self.done() == self.jobs.len()
    }
}

/// The scenario that some jobs were made from, and the settings that they try other values of.
pub struct Origin {
    pub scenario: Rc<Scenario>,
    pub tried: Vec<&'static Setting>,
}

impl Origin {
    /// Whether the same jobs would be made from `now`.
    pub fn fits(&self, now: &Scenario) -> bool {
        let as_then: Vec<_> = self.tried.iter().map(|&setting| (setting, setting.get(&self.scenario))).collect();
        let inputs = |scenario: &Scenario| {
            let mut inputs = Rc::unwrap_or_clone(varied(scenario, &as_then));
            inputs.designs.clear();
            inputs.workload.clear();
            inputs.described_stream = None;
            inputs
        };
        inputs(now) == inputs(&self.scenario)
    }
}

#[derive(Default)]
pub(super) struct Progress {
    pub answers: Rc<Answers>,
    pub origin: Option<Rc<Origin>>,
    /// The view that shows the answers now.
    view: Option<UseForceUpdateHandle>,
    tickets: Vec<Ticket>,
    /// When the answers were last drawn, in milliseconds.
    drawn: f64,
}

impl Progress {
    /// Keeps an answer, and says whether to draw now.
    fn note(&mut self, index: usize, answer: Answer) -> bool {
        Rc::make_mut(&mut self.answers).answers[index] = Some(Rc::new(answer));
        let now = js_sys::Date::now();
        let is_due =
            self.answers.done() <= FIRST_ANSWERS || self.answers.is_complete() || now - self.drawn >= REDRAW_MS;
        if is_due {
            self.drawn = now;
        }
        is_due
    }
}

/// The tools' batches, by page and name. They go on, and keep their answers, while another page is open.
#[derive(Clone, Default)]
pub struct Batches(pub(super) Rc<RefCell<BTreeMap<String, Rc<RefCell<Progress>>>>>);

impl Batches {
    fn of_open_page(&self, state: &State, name: &str) -> Rc<RefCell<Progress>> {
        self.0.borrow_mut().entry(format!("{} {name}", state.topic().title)).or_default().clone()
    }

    /// The answers that the open page keeps under `name`, and their origin, if all of them have come.
    pub fn finished(&self, state: &State, name: &str) -> Option<(Rc<Answers>, Rc<Origin>)> {
        let progress = self.of_open_page(state, name);
        let Progress { answers, origin, .. } = &*progress.borrow();
        Some((answers.clone(), origin.clone()?)).filter(|_| answers.is_complete() && answers.error().is_none())
    }
}

impl PartialEq for Batches {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Jobs that the user starts and may cancel.
#[derive(Clone)]
pub struct Batch {
    progress: Rc<RefCell<Progress>>,
    engine: Engine,
    redraw: UseForceUpdateHandle,
}

impl Batch {
    pub fn start(&self, jobs: Jobs) {
        self.submit(jobs);
        self.redraw.force_update();
    }

    /// Starts jobs whose answers hold only for as long as `origin` fits the page.
    pub fn start_from(&self, origin: Origin, jobs: Jobs) {
        self.submit(jobs);
        self.progress.borrow_mut().origin = Some(Rc::new(origin));
        self.redraw.force_update();
    }

    pub fn origin(&self) -> Option<Rc<Origin>> {
        self.progress.borrow().origin.clone()
    }

    /// What has been made of the answers. If `now` is no longer what they came from, it says so and cannot be used.
    pub fn results(&self, now: &Scenario, again: Callback<MouseEvent>, results: Html) -> Html {
        let is_own_run = self.answers().jobs.iter().any(|(scenario, _)| is_same_run(scenario, now));
        let is_outdated = !is_own_run && self.origin().is_some_and(|origin| !origin.fits(now));
        let why = "The data, the query or a setting has changed since this was run.";
        outdated(is_outdated.then_some(why), Some(again), results)
    }

    fn submit(&self, jobs: Jobs) {
        self.progress.take();
        let submit = |(index, (scenario, task)): (usize, &(Rc<Scenario>, Task))| {
            let progress = Rc::downgrade(&self.progress);
            let hear = move |answer| {
                let Some(progress) = progress.upgrade() else { return };
                let is_due = progress.borrow_mut().note(index, answer);
                let view = progress.borrow().view.clone();
                view.filter(|_| is_due).inspect(UseForceUpdateHandle::force_update);
            };
            self.engine.submit(scenario, task, Box::new(hear))
        };
        let tickets = jobs.iter().enumerate().map(submit).collect();
        self.progress.replace(Progress {
            answers: Rc::new(Answers { answers: vec![None; jobs.len()], jobs: Rc::new(jobs) }),
            origin: None,
            view: Some(self.redraw.clone()),
            tickets,
            drawn: 0.0,
        });
    }

    /// Stops the jobs and keeps the answers so far.
    pub fn cancel(&self) {
        self.progress.borrow_mut().tickets.clear();
        self.redraw.force_update();
    }

    pub fn answers(&self) -> Rc<Answers> {
        self.progress.borrow().answers.clone()
    }

    /// The button that starts the jobs or, while they run, their progress and Cancel.
    pub fn controls(&self, label: &str, start: Callback<MouseEvent>) -> Html {
        let (answers, batch) = (self.answers(), self.clone());
        let (done, all) = (answers.done() as u64, answers.jobs.len() as u64);
        let is_cancelled = self.progress.borrow().tickets.is_empty();
        let main = match (done < all, is_cancelled) {
            (true, false) => progress("Running", share(done, all), Callback::from(move |_| batch.cancel())),
            (is_partial, _) => {
                let partial =
                    is_partial.then(|| format!("Cancelled at {}%, before it had finished.", 100 * done / all));
                group("progress", vec![button("primary", label, start), partial.unwrap_or_default().into()])
            }
        };
        html! { <>{main}{refusal(answers.error())}</> }
    }
}

/// The batch that the open page keeps under `name`.
#[hook]
pub fn use_kept_batch(cx: &Cx, name: &str) -> Batch {
    let redraw = use_force_update();
    let progress = cx.batches.of_open_page(&cx.state, name);
    progress.borrow_mut().view = Some(redraw.clone());
    Batch { progress, engine: cx.engine.clone(), redraw }
}

/// A batch that is cancelled when its view goes.
#[hook]
pub fn use_batch(cx: &Cx) -> Batch {
    Batch { progress: use_mut_ref(Progress::default), engine: cx.engine.clone(), redraw: use_force_update() }
}

/// Runs `jobs` whenever they change, and returns their answers once all are in. Until then it returns
/// the earlier ones, so that a panel does not flicker while a slider moves. The flag says which it is.
#[hook]
pub fn use_settled(cx: &Cx, jobs: Jobs) -> (Rc<Answers>, bool) {
    let (_, answers, is_current) = use_settled_batch(cx, jobs);
    (answers, is_current)
}

/// The same with its batch, for jobs that may be long enough to need Cancel.
#[hook]
pub fn use_settled_batch(cx: &Cx, jobs: Jobs) -> (Batch, Rc<Answers>, bool) {
    let batch = use_batch(cx);
    let settled = use_mut_ref(Rc::<Answers>::default);
    let keep_if_complete = || {
        let answers = batch.answers();
        if answers.is_complete() {
            settled.replace(answers);
        }
    };
    keep_if_complete();
    // A memo, like the page's own run, so that the worker has both before it starts and can go by their priority.
    use_memo(jobs.clone(), |jobs| batch.submit(jobs.clone()));
    keep_if_complete();
    let settled = settled.borrow().clone();
    let is_current = *settled.jobs == jobs;
    (batch, settled, is_current)
}
