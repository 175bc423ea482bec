//! The parts that pages are made of. They know nothing of the state.

mod bars;
mod basics;
mod chart;
mod drawing;
mod fields;
mod figure;
mod picks;
mod scale;

pub use bars::*;
pub use basics::*;
pub use chart::*;
pub use drawing::*;
pub use fields::*;
pub use figure::figure;
pub use scale::{Axis, time_ticks};
