//! The parts that pages are made of. They know nothing of the state.

mod bars;
mod basics;
mod chart;
mod drawing;
mod fields;
mod figure;
mod labels;
mod markup;
mod picks;
mod pill;
mod scale;
mod shelves;

pub use bars::*;
pub use basics::*;
pub use chart::*;
pub use drawing::*;
pub use fields::*;
pub use figure::figure;
pub use markup::escaped;
pub use pill::{Look, PILL_HEIGHT, Palette};
pub use scale::{Axis, time_ticks};
pub use shelves::{Contents, Shelf, shelves};
