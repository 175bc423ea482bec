//! The frame that every page shares, and the instance's side effects.

mod app;
mod compact;
mod effects;
pub mod figure;
mod header;
mod homework;
mod lesson;
pub mod still;
mod surroundings;
mod workbench;

pub use app::{App, Props};
