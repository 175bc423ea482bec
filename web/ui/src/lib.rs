//! The playground: a reducer, shared widgets and a folder for each page.
//!
//! Nothing here runs a query. Workers do, and what is drawn is a function of their trace and a cursor.

mod app;
mod batch;
mod engine;
mod format;
mod pages;
mod state;
#[cfg(test)]
mod testing;
mod tools;
mod widgets;

use cutoff_core::Scenario;
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Renderer};

/// One mounted playground.
#[wasm_bindgen]
pub struct Instance(AppHandle<app::App>);

#[wasm_bindgen]
impl Instance {
    pub fn destroy(self) {
        self.0.destroy();
    }
}

/// Renders the playground into `root`. With `still`, nothing plays until the user asks.
#[wasm_bindgen]
pub fn mount(
    root: web_sys::Element,
    pool: engine::Pool,
    scenario: Option<String>,
    still: bool,
) -> Result<Instance, JsError> {
    let scenario = scenario.as_deref().map(Scenario::from_json).transpose()?;
    let props = app::Props { engine: engine::Engine::new(pool), scenario, still };
    Ok(Instance(Renderer::<app::App>::with_root_and_props(root, props).render()))
}
