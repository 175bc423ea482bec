//! The page's side of the worker pool in `www/js/pool.js`.

use cutoff_core::job::{self, Reply, Task};
use cutoff_core::{Error, Scenario};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Pool;

    #[wasm_bindgen(method)]
    fn submit(this: &Pool, scenario: &str, task: Vec<u8>, priority: u8, hear: &Closure<dyn FnMut(JsValue)>) -> u32;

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
        let id = self.0.submit(&scenario.to_json(), job::encode(task), task.priority(), &hear);
        Ticket { pool: self.0.clone(), id, _hear: hear }
    }
}

fn answer(message: JsValue) -> Answer {
    match message.dyn_into::<Uint8Array>() {
        Ok(bytes) => job::decode(&bytes.to_vec()),
        Err(thrown) => Err(crate::host::refusal(thrown)),
    }
}
