//! The parts of a page that read and change the state.

mod editor;
mod rows;
mod settings;
mod slider;
mod sql;
mod story;
mod transport;

pub use editor::{Editor, placed, use_parser};
pub use rows::{result_headings, result_rows};
pub use settings::*;
pub use slider::{kept_slider, read, slider, slider_at, sliders, stops};
pub use sql::Sql;
pub use story::{run_notes, run_status, story};
pub use transport::{Transport, play_button, transport_keys};
