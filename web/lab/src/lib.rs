//! What the playground adds to the engine, apart from how it is drawn.
//!
//! A [`Document`] is what a link or a file holds: a scenario, the [`View`] that it opens at, and perhaps a [`lesson`].
//! [`homework`] has what a learner is asked and what they hand in. A page has its workers do each run as a [`job`].

mod document;
pub mod homework;
pub mod job;
pub mod lesson;
pub mod same_rows;
mod view;

pub use document::Document;
pub use view::{Moment, PageName, View};
