//! The one object through which the worker and the command line reach the engine.

mod zones;

use std::collections::HashMap;

use cutoff_core::decisions::distinct::DEFAULT_ESTIMATOR;
use cutoff_core::formula::Rules;
use cutoff_core::scenario::{ColumnNeed, Columns, HasTexts, Need, TableCache};
use cutoff_core::table::Table;
use cutoff_core::{Error, ErrorKind, Report, Scenario};
use cutoff_lab::Document;
use cutoff_lab::job::{self, Job, Reply, Task};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// What the caller must supply before a scenario can run.
#[derive(Serialize, Tsify)]
pub struct Needs {
    /// Each is for the importer's `parseSql`.
    texts: Vec<String>,
    tables: Vec<Need>,
    /// The files that the scenario holds, in base64, by path.
    data: Vec<(String, String)>,
}

/// A scenario that has been read, and the job that runs it once it has all it needs.
struct Opened {
    scenario: Scenario,
    /// Its SQL as it was written, in which errors are given their positions.
    sql: String,
    /// Its rules as they were written, which is how a counterexample has them.
    rules: Rules,
    job: Option<Job>,
}

/// Holds tables between runs, and the scenarios that are open under the caller's ids.
///
/// A refused input is thrown as a plain object, whose TypeScript type is `Refusal`.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    cache: TableCache,
    opened: HashMap<u32, Opened>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        cutoff_core::scenario::read_zones_from(zones::rules_of);
        Self::default()
    }

    /// Reads a scenario and says what the caller must supply before it can run.
    pub fn open(&mut self, id: u32, scenario: &str) -> Result<Ts<Needs>, JsValue> {
        let mut scenario = Document::from_json(scenario).map_err(thrown)?.scenario;
        self.cache.keep_for(self.opened.values().map(|opened| &opened.scenario).chain([&scenario]));
        let texts = scenario.texts();
        let data = Vec::from_iter(std::mem::take(&mut scenario.data));
        let needs = Needs { texts, tables: self.cache.needs(&scenario), data };
        let sql = scenario.sql.clone().unwrap_or_default();
        self.opened.insert(id, Opened { sql, rules: scenario.rules.clone(), scenario, job: None });
        Ok(needs.into_ts().map_err(JsError::from)?)
    }

    #[wasm_bindgen(js_name = supplyTable)]
    pub fn supply_table(&mut self, key: &str, table: &js_sys::Uint8Array) -> Result<(), JsValue> {
        decoded(table).map(|table| self.cache.supply(key, table))
    }

    /// What a scenario's samples still lack once they and its SQL have been supplied, for one task or for any.
    #[wasm_bindgen(js_name = neededColumns)]
    pub fn needed_columns(&mut self, id: u32, task: Option<Vec<u8>>) -> Result<Vec<Ts<ColumnNeed>>, JsValue> {
        let scenario = &find(&mut self.opened, id)?.scenario;
        let task: Option<Task> = task.map(|task| job::decode(&task)).transpose().map_err(thrown)?;
        let needs = self.cache.needed_columns(scenario, &task.map_or(Columns::All, |task| task.columns(scenario)));
        Ok(needs.iter().map(Tsify::into_ts).collect::<Result<_, _>>().map_err(JsError::from)?)
    }

    #[wasm_bindgen(js_name = supplyColumn)]
    pub fn supply_column(&mut self, key: &str, column: &js_sys::Uint8Array) -> Result<(), JsValue> {
        self.cache.supply_column(key, &decoded(column)?).map_err(thrown)
    }

    /// Whether the work since the last call asked for a time zone before those were supplied. It must then be done anew.
    #[wasm_bindgen(js_name = missedTimeZones)]
    pub fn missed_time_zones(&self) -> bool {
        zones::were_missed()
    }

    #[wasm_bindgen(js_name = supplyTimeZones)]
    pub fn supply_time_zones(&self, table: &js_sys::Uint8Array) -> Result<(), JsValue> {
        decoded(table).map(zones::supply)
    }

    /// Takes what the importer made of each of the scenario's texts.
    #[wasm_bindgen(js_name = supplySql)]
    pub fn supply_sql(&mut self, id: u32, parsed: Vec<String>) -> Result<(), JsValue> {
        find(&mut self.opened, id)?.scenario.resolve(parsed).map_err(thrown)
    }

    /// Runs a scenario to its end and returns the report as JSON, with the importer's notes.
    pub fn report(&mut self, id: u32, notes: Vec<String>) -> Result<String, JsValue> {
        let Opened { scenario, sql, rules, .. } = find(&mut self.opened, id)?;
        let report = Report::of(scenario, &mut self.cache, DEFAULT_ESTIMATOR);
        let mut report = report.map_err(|error| thrown(error.located_in(sql)))?;
        report.notes.splice(..0, notes);
        if let Some(counterexample) = report.challenge.as_mut().and_then(|found| found.counterexample.as_mut()) {
            counterexample.rules.clone_from(rules);
        }
        Ok(report.to_json())
    }

    /// Prepares one of the page's tasks, to be done by [`Self::advance`].
    pub fn start(&mut self, id: u32, task: &[u8]) -> Result<(), JsValue> {
        let task = job::decode(task).map_err(thrown)?;
        let Opened { scenario, job, .. } = find(&mut self.opened, id)?;
        *job = Some(Job::new(task, scenario, &mut self.cache).map_err(thrown)?);
        Ok(())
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

fn decoded(table: &js_sys::Uint8Array) -> Result<Table, JsValue> {
    let read = |part: std::ops::Range<usize>| table.subarray(part.start as u32, part.end as u32).to_vec();
    Table::decode(table.length() as usize, &read).map_err(thrown)
}

fn find(opened: &mut HashMap<u32, Opened>, id: u32) -> Result<&mut Opened, JsValue> {
    opened
        .get_mut(&id)
        .ok_or_else(|| thrown(Error::new(ErrorKind::Internal, "", format!("No scenario is open as {id}."))))
}

fn thrown(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}
