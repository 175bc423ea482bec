//! What JavaScript may ask of a mounted playground. `www/js/lab.js` is the other side.

use cutoff_core::Scenario;
use cutoff_core::scenario::{FileRequest, Name, PageName, TableSource, json};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Renderer};

use crate::app::{App, Props};
use crate::host::{Host, thrown};
use crate::state::{Action, Dispatcher, State, Status, resolve_sql, sql_texts};

/// A scenario that has been read, and waits for its SQL to be parsed.
#[wasm_bindgen]
pub struct Draft(Scenario);

#[wasm_bindgen]
impl Draft {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsValue> {
        Scenario::from_json(text).map(Self).map_err(thrown)
    }

    pub fn sql(&mut self) -> Vec<String> {
        sql_texts(&mut self.0)
    }
}

/// A table's or a column's name as SQL must write it.
#[wasm_bindgen(js_name = sqlName)]
pub fn sql_name(name: &str) -> String {
    Name::of(name).to_string()
}

#[wasm_bindgen]
pub struct Instance {
    app: AppHandle<App>,
    dispatcher: Dispatcher,
    host: Host,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct About {
    page: PageName,
    step: usize,
    is_outdated: bool,
    is_busy: bool,
    settings: Vec<[&'static str; 2]>,
    files: Vec<FileRequest>,
    /// The tables that read those files.
    tables: Vec<(String, TableSource)>,
    missing: Option<FileRequest>,
    has_rows: bool,
    is_private: bool,
}

#[wasm_bindgen]
impl Instance {
    /// Renders the playground into `root`. With `still`, nothing plays until the user asks.
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, host: Host, still: bool) -> Self {
        let dispatcher = Dispatcher::new(State::new(still));
        let props = Props { host: host.clone(), dispatcher: dispatcher.clone() };
        Self { app: Renderer::with_root_and_props(root, props).render(), dispatcher, host }
    }

    pub fn begin(&self) {
        self.dispatcher.change(State::begin);
    }

    /// What the user has done on every page, for [`Self::resume`] after a reload.
    pub fn work(&self) -> String {
        self.dispatcher.state().work()
    }

    pub fn resume(&self, work: &str) -> Result<(), JsValue> {
        self.dispatcher.change(|state| state.resume(work)).map_err(thrown)
    }

    /// `parsed` is what the importer made of each of the draft's SQL texts.
    pub fn open(&self, Draft(mut document): Draft, parsed: Vec<String>) -> Result<(), JsValue> {
        resolve_sql(&mut document, &parsed).map_err(thrown)?;
        std::mem::take(&mut document.data).iter().try_for_each(|(path, base64)| self.host.keep(path, base64))?;
        self.dispatcher.change(|state| state.open(&document)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = supplyRows)]
    pub fn supply_rows(&self, draft: Draft) -> Result<bool, JsValue> {
        self.dispatcher.change(|state| state.supply_rows(&draft.0)).map_err(thrown)
    }

    pub fn embed(&self, attributes: &str) -> Result<(), JsValue> {
        self.dispatcher.change(|state| state.embed(attributes)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = setTables)]
    pub fn set_tables(&self, tables: &str) -> Result<(), JsValue> {
        let own = json::parse(tables, "tables").map_err(thrown)?;
        self.dispatcher.change(|state| state.set_own(own));
        Ok(())
    }

    pub fn seek(&self, step: f64) {
        self.dispatcher.change(|state| state.seek(step as usize));
    }

    pub fn pause(&self) {
        self.dispatcher.dispatch(Action::Step(0));
    }

    pub fn rest(&self, resting: bool) {
        self.dispatcher.change(|state| state.resting = resting);
    }

    pub fn retry(&self) {
        self.dispatcher.dispatch(Action::Retry);
    }

    pub fn notify(&self, message: String) {
        self.dispatcher.dispatch(Action::Notify(Some(message)));
    }

    /// The scenario with its view, at `step` if that is given. `data` is the JSON of its field of that name.
    pub fn scenario(&self, with_rows: bool, data: &str, step: Option<u32>) -> Result<String, JsValue> {
        let mut document = self.dispatcher.state().document(with_rows);
        document.view.step = step.or(document.view.step);
        document.data = json::parse(data, "data").map_err(thrown)?;
        Ok(document.to_json())
    }

    pub fn about(&self) -> String {
        let state = self.dispatcher.state();
        let settings = state.face(&state.lab().scenario).settings_of(&state.lab().scenario);
        let with_files = || state.tables().filter(|(_, source)| source.file.is_some());
        json::print(&About {
            page: state.page().name,
            step: state.lab().cursor,
            is_outdated: state.lab().is_outdated(),
            is_busy: matches!(state.lab().status, Status::Running(_)),
            settings: settings.iter().map(|setting| [setting.name, setting.label]).collect(),
            files: with_files().filter_map(|(_, source)| source.file_request()).collect(),
            tables: with_files().map(|(name, source)| (name.clone(), source.clone())).collect(),
            missing: state.missing().and_then(TableSource::file_request),
            has_rows: state.has_private_rows(),
            is_private: state.is_private(),
        })
    }

    /// One sentence about a step, for text that leaves the page.
    pub fn describe(&self, step: u32, with_rows: bool) -> String {
        self.dispatcher.state().shared_sentence(step as usize, with_rows).lead
    }

    pub fn note(&self, link: &str, with_rows: bool) -> String {
        crate::note::markdown(&self.dispatcher.state(), link, with_rows)
    }

    pub fn destroy(self) {
        self.dispatcher.drawn_by(None);
        self.app.destroy();
    }
}
