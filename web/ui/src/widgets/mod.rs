//! The parts that pages are made of.

mod bars;
mod basics;
mod chart;
mod controls;
mod drawing;
mod figure;
mod picks;
mod rows;
mod scale;
mod slider;
mod sql;
mod story;
mod transport;

pub use bars::*;
pub use basics::*;
pub use chart::*;
pub use controls::*;
pub use drawing::*;
pub use figure::figure;
pub use rows::{result_rows, text_rows};
pub use scale::{Axis, time_ticks};
pub use slider::{kept_slider, read, slider, sliders, stops};
pub use sql::{Sql, SqlEditor};
pub use story::{run_notes, run_status, story};
pub use transport::{Transport, transport_keys};
