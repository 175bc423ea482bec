//! The frame that every page shares, and the instance's side effects.

mod app;
mod effects;
mod lesson;
mod reports;
mod surroundings;
mod workbench;

pub use app::{App, Props};
