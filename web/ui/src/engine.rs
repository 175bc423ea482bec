//! The page's side of the worker pool in `www/js/pool.js`.

use cutoff_core::{Error, Scenario};
use cutoff_lab::job::{self, Reply, Task};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::host::{self, Host};

pub type Answer = Result<Reply, Error>;

#[derive(Clone, PartialEq)]
pub struct Engine(Host);

/// A submitted job. Dropping it cancels the job.
pub struct Ticket {
    host: Host,
    id: u32,
    _hear: Closure<dyn FnMut(JsValue)>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.host.cancel(self.id);
    }
}

impl Engine {
    pub fn new(host: Host) -> Self {
        Self(host)
    }

    pub fn submit(&self, scenario: &Scenario, task: &Task, hear: Box<dyn Fn(Answer)>) -> Ticket {
        let hear = Closure::new(move |message: JsValue| hear(answer(message)));
        let reads_files = scenario.tables.values().any(|table| table.files().is_some());
        let id = self.0.submit(&scenario.to_json(), job::encode(task), task.priority(), reads_files, &hear);
        Ticket { host: self.0.clone(), id, _hear: hear }
    }
}

fn answer(message: JsValue) -> Answer {
    match message.dyn_into::<Uint8Array>() {
        Ok(bytes) => job::decode(&bytes.to_vec()),
        Err(thrown) => Err(host::refusal(thrown)),
    }
}
