//! The page's side of the worker pool in `www/js/pool.js`.

use std::cell::RefCell;
use std::rc::Rc;

use cutoff_core::job::{self, Reply, Task};
use cutoff_core::runner::Summary;
use cutoff_core::{Error, ErrorKind, Scenario};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Pool;

    #[wasm_bindgen(method)]
    fn submit(this: &Pool, scenario: &str, task: Vec<u8>, urgent: bool, hear: &Closure<dyn FnMut(JsValue)>) -> u32;

    #[wasm_bindgen(method)]
    fn cancel(this: &Pool, id: u32);
}

pub type Answer = Result<Reply, Error>;

#[derive(Clone, PartialEq)]
pub struct Engine(Pool);

/// A submitted job. Dropping it cancels the job.
pub struct Ticket {
    pool: Pool,
    id: u32,
    _hear: Closure<dyn FnMut(JsValue)>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.pool.cancel(self.id);
    }
}

impl Engine {
    pub fn new(pool: Pool) -> Self {
        Self(pool)
    }

    pub fn submit(&self, scenario: &Scenario, task: &Task, hear: Box<dyn Fn(Answer)>) -> Ticket {
        let hear = Closure::new(move |message: JsValue| hear(answer(message)));
        let id = self.0.submit(&scenario.to_json(), job::encode(task), task.is_urgent(), &hear);
        Ticket { pool: self.0.clone(), id, _hear: hear }
    }
}

fn answer(message: JsValue) -> Answer {
    match message.dyn_into::<Uint8Array>() {
        Ok(bytes) => job::decode(&bytes.to_vec()),
        Err(refusal) => Err(serde_wasm_bindgen::from_value(refusal)
            .unwrap_or_else(|error| Error::new(ErrorKind::Internal, "", error.to_string()))),
    }
}

/// Jobs that belong together, such as the runs of a sweep.
pub type Jobs = Vec<(Scenario, Task)>;

/// The latest answer to each of some jobs.
#[derive(Clone, Default)]
pub struct Answers {
    pub jobs: Rc<Jobs>,
    pub answers: Vec<Option<Answer>>,
}

impl Answers {
    pub fn reply(&self, index: usize) -> Option<&Reply> {
        self.answers.get(index)?.as_ref()?.as_ref().ok()
    }

    pub fn summary(&self, index: usize) -> Option<&Summary> {
        if let Reply::Measured(summary) = self.reply(index)? { Some(summary) } else { None }
    }

    pub fn error(&self) -> Option<&Error> {
        self.answers.iter().flatten().find_map(|answer| answer.as_ref().err())
    }

    pub fn is_complete(&self) -> bool {
        self.answers.iter().all(Option::is_some)
    }
}

/// Runs `jobs` and returns their answers once all are in. Until then it returns those of the jobs
/// before, so that a panel does not flicker while a slider moves. The flag says whether they are current.
#[hook]
pub fn use_settled(engine: &Engine, jobs: Jobs) -> (Rc<Answers>, bool) {
    let answers = use_answers(engine, jobs);
    let settled = use_mut_ref(Rc::<Answers>::default);
    if answers.is_complete() {
        settled.replace(answers.clone());
    }
    (settled.borrow().clone(), answers.is_complete())
}

/// Runs `jobs` and returns the answers so far. Changing the jobs cancels those under way.
#[hook]
pub fn use_answers(engine: &Engine, jobs: Jobs) -> Rc<Answers> {
    let redraw = use_force_update();
    let jobs = Rc::new(jobs);
    let latest = use_memo(jobs.clone(), |jobs| {
        RefCell::new(Rc::new(Answers { jobs: jobs.clone(), answers: vec![None; jobs.len()] }))
    });
    let (engine, shared) = (engine.clone(), latest.clone());
    use_effect_with(jobs, move |jobs| {
        let submit = |(index, (scenario, task)): (usize, &(Scenario, Task))| {
            let (shared, redraw) = (shared.clone(), redraw.clone());
            let hear = move |answer| {
                Rc::make_mut(&mut shared.borrow_mut()).answers[index] = Some(answer);
                redraw.force_update();
            };
            engine.submit(scenario, task, Box::new(hear))
        };
        let tickets: Vec<Ticket> = jobs.iter().enumerate().map(submit).collect();
        move || drop(tickets)
    });
    latest.borrow().clone()
}
