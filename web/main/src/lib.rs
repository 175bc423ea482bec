//! The module that the page, its workers and Node.js each make an instance of.
//!
//! The front end and the engine both read scenarios and traces. Linked together, that code is fetched and compiled once.
//! The build then moves whatever only `link_rest` leads to into a second download.

use wasm_bindgen::prelude::*;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

#[wasm_split(rest, fallible)]
fn link_rest() -> Result<(), SplitLoaderError> {
    cutoff_engine::complete();
    cutoff_ui::complete();
    Ok(())
}

/// Puts the second download to use. `www/js/rest.js` calls this.
#[wasm_bindgen]
pub async fn complete() -> Result<(), JsError> {
    Ok(link_rest().await?)
}
