//! What JavaScript may ask of a mounted playground. `www/js/lab.js` is the other side.

use cutoff_core::query::Name;
use cutoff_core::scenario::HasTexts;
use cutoff_core::scenario::{FileRequest, TableSource};
use cutoff_lab::Document;
use cutoff_lab::PageName;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Renderer};

use crate::host::{Host, thrown};
use crate::shell::{App, Props, figure};
use crate::state::{Action, Arrival, Attributes, Brought, Dispatcher, OwnTable, State, Status, setting_in};
use crate::view::batch::Batches;
use crate::{controls, format, pages};

/// A scenario that has been read, and waits for its SQL to be parsed.
#[wasm_bindgen]
pub struct Draft(Document);

#[wasm_bindgen]
impl Draft {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsValue> {
        Document::from_json(text).map(Self).map_err(thrown)
    }

    pub fn sql(&mut self) -> Vec<String> {
        self.0.texts()
    }
}

impl Draft {
    /// `parsed` is what the importer made of each of its SQL texts.
    pub fn resolved(mut self, parsed: Vec<String>) -> Result<Document, JsValue> {
        self.0.resolve(parsed).map_err(thrown)?;
        Ok(self.0)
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
    batches: Batches,
    host: Host,
}

#[derive(Deserialize, Tsify)]
pub struct OwnTables(Vec<OwnTable>);

/// The contents of files in base64, by path.
#[derive(Deserialize, Tsify)]
pub struct Data(std::collections::BTreeMap<String, String>);

/// What the front end says of the page on screen.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct About {
    /// Each place deserves an entry in the browser's history.
    place: u32,
    page: PageName,
    cursor: usize,
    /// Where the cursor is at each step that an embed's attributes can name.
    steps: Vec<usize>,
    /// The operator that is selected, if a compact figure needs its id, and the same steps in a figure of that.
    node: Option<usize>,
    node_steps: Vec<usize>,
    /// Whether the run has a  decision that a compact figure draws.
    has_figure: bool,
    /// Whether the page has changed since the run on screen, and no new run is coming.
    is_outdated: bool,
    has_lesson: bool,
    /// Whether a run is awaited.
    is_busy: bool,
    /// The names and labels of those that an embed can expose.
    settings: Vec<(&'static str, &'static str)>,
    /// What the scenario and its pin read.
    files: Vec<FileRequest>,
    /// The tables that read those files.
    tables: Vec<(String, TableSource)>,
    /// The files that the run was refused for.
    missing: Option<FileRequest>,
    /// Whether the scenario holds rows that the user wrote, or their profiles.
    has_rows: bool,
    has_profile: bool,
    /// Whether it reads rows or files of the user's, which leave only when they say so.
    is_private: bool,
}

#[wasm_bindgen]
impl Instance {
    /// Renders the playground into `root`. With `still`, nothing plays until the user asks.
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, host: Host, still: bool) -> Self {
        let dispatcher = Dispatcher::new(State::new(still));
        let batches = Batches::default();
        let props = Props { host: host.clone(), dispatcher: dispatcher.clone(), batches: batches.clone() };
        Self { app: Renderer::with_root_and_props(root, props).render(), dispatcher, batches, host }
    }

    pub fn begin(&self) {
        self.dispatcher.change(State::begin);
    }

    /// What the user has done on every page, for [`Self::resume`] after a reload.
    pub fn work(&self) -> String {
        self.dispatcher.state().work()
    }

    /// What the tools have found. It is apart from the work, since it may be too large to keep.
    pub fn results(&self) -> String {
        self.batches.to_text()
    }

    pub fn resume(&self, work: &str, results: &str) -> Result<(), JsValue> {
        self.batches.resume(results);
        self.dispatcher.change(|state| state.resume(work)).map_err(thrown)
    }

    pub fn open(&self, draft: Draft, parsed: Vec<String>, arrival: Ts<Arrival>) -> Result<(), JsValue> {
        let arrival = arrival.to_rust().map_err(JsError::from)?;
        let mut document = draft.resolved(parsed)?;
        std::mem::take(&mut document.scenario.data)
            .iter()
            .try_for_each(|(path, base64)| self.host.keep(path, base64))?;
        self.dispatcher.change(|state| state.open(&document, arrival)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = supplyRows)]
    pub fn supply_rows(&self, draft: Draft) -> Result<bool, JsValue> {
        self.dispatcher.change(|state| state.supply_rows(&draft.0.scenario)).map_err(thrown)
    }

    pub fn bring(&self, brought: Ts<Brought>) -> Result<(), JsValue> {
        let brought = brought.to_rust().map_err(JsError::from)?;
        self.dispatcher.change(|state| state.bring(brought)).map_err(thrown)
    }

    pub fn embed(&self, attributes: Ts<Attributes>) -> Result<(), JsValue> {
        let attributes = attributes.to_rust().map_err(JsError::from)?;
        self.dispatcher.change(|state| state.embed(attributes)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = setTables)]
    pub fn set_tables(&self, tables: Ts<OwnTables>) -> Result<(), JsError> {
        let OwnTables(own) = tables.to_rust()?;
        self.dispatcher.change(|state| state.set_own(own));
        Ok(())
    }

    pub fn seek(&self, step: f64) {
        self.dispatcher.change(|state| state.seek(step as usize));
    }

    pub fn report(&self) -> Option<String> {
        self.dispatcher.state().report().map(str::to_owned)
    }

    /// A field of the report, as it stands in a sentence.
    pub fn field(&self, path: &str) -> Option<String> {
        self.dispatcher.state().field(path).ok()
    }

    pub fn setting(&self, name: &str) -> Result<String, JsValue> {
        self.dispatcher.state().setting(name).map_err(thrown)
    }

    /// The values that a setting's slider stops at, as [`Self::setting`] writes them.
    pub fn stops(&self, name: &str) -> Result<Vec<String>, JsValue> {
        let setting = setting_in("setting", name).map_err(thrown)?;
        Ok(controls::stops(setting).into_iter().map(|stop| format::setting(setting, Some(stop))).collect())
    }

    pub fn set(&self, name: &str, text: &str) -> Result<(), JsValue> {
        let setting = setting_in("setting", name).map_err(thrown)?;
        let value = controls::read(setting, text).map_err(|message| JsError::new(&message))?;
        self.dispatcher.dispatch(Action::Set(setting, value));
        Ok(())
    }

    #[wasm_bindgen(js_name = pauseAt)]
    pub fn pause_at(&self, cursor: usize) {
        self.dispatcher.dispatch(Action::Seek(cursor));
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

    /// The scenario with its view, at `step` if that is given.
    pub fn scenario(&self, with_rows: bool, data: Ts<Data>, step: Option<u32>) -> Result<String, JsError> {
        let mut document = self.dispatcher.state().document(with_rows);
        if step.is_some() {
            document.view.moment = None;
            document.view.step = step;
        }
        document.scenario.data = data.to_rust()?.0;
        Ok(document.to_json())
    }

    /// The open lesson as its teacher handed it out.
    #[wasm_bindgen(js_name = lessonStart)]
    pub fn lesson_start(&self, with_rows: bool, data: Ts<Data>) -> Result<String, JsError> {
        let mut start = self.dispatcher.state().lesson_start(with_rows).ok_or(JsError::new("No lesson is open."))?;
        start.scenario.data = data.to_rust()?.0;
        Ok(start.to_json())
    }

    pub fn about(&self) -> Result<Ts<About>, JsError> {
        let state = self.dispatcher.state();
        let settings = pages::face(&state, &state.lab().scenario).settings_of(&state.lab().scenario);
        let with_files = || state.tables().filter(|(_, source)| source.files().is_some());
        let node = state.lab().shown().and_then(|run| figure::selected_operator(&state, run));
        let about = About {
            node,
            node_steps: state.lab().shown().zip(node).map(|(run, node)| run.steps_of(node)).unwrap_or_default(),
            place: state.visits,
            page: state.topic().name,
            cursor: state.lab().cursor,
            steps: state.lab().shown().map(|run| run.steps().collect()).unwrap_or_default(),
            has_figure: state.lab().shown().is_some_and(|run| node.is_some() || figure::page_of(&state, run).is_some()),
            is_outdated: state.lab().is_outdated(),
            has_lesson: state.course().is_some(),
            is_busy: matches!(state.lab().status, Status::Running(_)),
            settings: settings.iter().map(|setting| (setting.name, setting.label)).collect(),
            files: with_files().filter_map(|(_, source)| source.file_request()).collect(),
            tables: with_files().map(|(name, source)| (name.clone(), source.as_rows())).collect(),
            missing: state.missing().and_then(TableSource::file_request),
            has_rows: state.has_private_rows(),
            has_profile: state.has_private_profile(),
            is_private: state.is_private(),
        };
        Ok(about.into_ts()?)
    }

    /// One sentence about the event at a cursor, for text that leaves the page. With `node`, it is about that operator.
    pub fn describe(&self, cursor: usize, with_rows: bool, node: Option<usize>) -> String {
        let state = self.dispatcher.state();
        let own =
            state.lab().shown().zip(node).and_then(|(run, node)| pages::query::operators::caption(run, cursor, node));
        own.unwrap_or_else(|| pages::shared_sentence(&state, cursor, with_rows).lead)
    }

    pub fn note(&self, link: &str, with_rows: bool) -> String {
        crate::note::markdown(&self.dispatcher.state(), &self.batches, link, with_rows)
    }

    pub fn destroy(self) {
        self.dispatcher.drawn_by(None);
        self.app.destroy();
    }
}
