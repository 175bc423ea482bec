//! The one object through which the worker and the command line reach the engine.

use std::cell::Cell;
use std::collections::BTreeMap;

use cutoff_core::distinct::DEFAULT_ESTIMATOR;
use cutoff_core::job::{self, Job, Reply, Task};
use cutoff_core::scenario::{TableCache, json};
use cutoff_core::table::Table;
use cutoff_core::{Error, ErrorKind, Report, Scenario};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The ways into the code that is in the second download.
struct Rest {
    job: fn(Task, &Scenario, &mut TableCache) -> Result<Job, Error>,
    report: fn(&Scenario, &mut TableCache, Vec<String>) -> Result<String, Error>,
}

thread_local! {
    static REST: Cell<Option<&'static Rest>> = const { Cell::new(None) };
}

/// Makes the engine whole. Until then it runs only what [`Job::plain`] does.
pub fn complete() {
    let rest = &Rest {
        job: Job::new,
        report: |scenario, cache, notes| {
            let mut report = Report::of(scenario, cache, DEFAULT_ESTIMATOR)?;
            report.notes.splice(..0, notes);
            Ok(report.to_json())
        },
    };
    REST.set(Some(rest));
}

/// A scenario that has been read, and the job that runs it once it has all it needs.
struct Opened {
    scenario: Scenario,
    job: Option<Job>,
}

/// Holds tables between runs, and the scenarios that are open under the caller's ids.
///
/// A refused input is thrown as a plain object: `{kind, message, field, position}`.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    cache: TableCache,
    opened: BTreeMap<u32, Opened>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a scenario and says what the caller must supply before it can run.
    #[wasm_bindgen(
        unchecked_return_type = "{sql?: string, tables: {table: string, key: string, isFile: boolean}[], data: [string, string][]}"
    )]
    pub fn open(&mut self, id: u32, scenario: &str) -> Result<JsValue, JsValue> {
        #[derive(Serialize)]
        struct Needs<'a> {
            sql: Option<&'a str>,
            tables: Vec<cutoff_core::scenario::Need>,
            data: Vec<(String, String)>,
        }
        let mut scenario = Scenario::from_json(scenario).map_err(thrown)?;
        self.cache.keep_for(self.opened.values().map(|opened| &opened.scenario).chain([&scenario]));
        let data = Vec::from_iter(std::mem::take(&mut scenario.data));
        let needs = serde_wasm_bindgen::to_value(&Needs {
            sql: scenario.sql.as_deref(),
            tables: self.cache.needs(&scenario),
            data,
        })?;
        self.opened.insert(id, Opened { scenario, job: None });
        Ok(needs)
    }

    #[wasm_bindgen(js_name = supplyTable)]
    pub fn supply_table(&mut self, key: &str, table: &js_sys::Uint8Array) -> Result<(), JsValue> {
        let read = |part: std::ops::Range<usize>| table.subarray(part.start as u32, part.end as u32).to_vec();
        self.cache.supply(key, Table::decode(table.length() as usize, &read).map_err(thrown)?);
        Ok(())
    }

    /// Takes what the importer made of the scenario's SQL.
    #[wasm_bindgen(js_name = supplySql)]
    pub fn supply_sql(&mut self, id: u32, statements: &str) -> Result<(), JsValue> {
        let statements = json::parse(statements, "sql").map_err(thrown)?;
        find(&mut self.opened, id)?.scenario.apply(statements).map_err(thrown)
    }

    /// Runs a scenario to its end and returns the report as JSON, with the importer's notes.
    pub fn report(&mut self, id: u32, notes: Vec<String>) -> Result<String, JsValue> {
        let rest = REST
            .get()
            .ok_or_else(|| thrown(Error::new(ErrorKind::Internal, "", "A report needs the whole engine.")))?;
        (rest.report)(&find(&mut self.opened, id)?.scenario, &mut self.cache, notes).map_err(thrown)
    }

    /// Prepares one of the page's tasks, to be done by [`Self::advance`]. False if it must wait for [`complete`].
    pub fn start(&mut self, id: u32, task: &[u8]) -> Result<bool, JsValue> {
        let (Opened { scenario, job }, task) = (find(&mut self.opened, id)?, job::decode(task).map_err(thrown)?);
        *job = match REST.get() {
            Some(rest) => Some((rest.job)(task, scenario, &mut self.cache).map_err(thrown)?),
            None => Job::plain(task, scenario, &mut self.cache),
        };
        Ok(job.is_some())
    }

    /// Does about a millisecond of work, and says whether the task has finished.
    pub fn advance(&mut self, id: u32) -> Result<bool, JsValue> {
        find(&mut self.opened, id)?.job.as_mut().map_or(Ok(true), Job::advance).map_err(thrown)
    }

    /// What the task has to tell the page now, if anything.
    pub fn reply(&mut self, id: u32) -> Option<Vec<u8>> {
        let reply: Reply = self.opened.get_mut(&id)?.job.as_mut()?.reply()?;
        Some(job::encode(&reply))
    }

    pub fn close(&mut self, id: u32) {
        self.opened.remove(&id);
    }
}

fn find(opened: &mut BTreeMap<u32, Opened>, id: u32) -> Result<&mut Opened, JsValue> {
    opened
        .get_mut(&id)
        .ok_or_else(|| thrown(Error::new(ErrorKind::Internal, "", format!("No scenario is open as {id}."))))
}

fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
