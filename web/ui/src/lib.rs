//! The playground: a reducer, shared widgets and a folder for each page.
//!
//! Nothing here runs a query. Workers do, and what is drawn is a function of their trace and a cursor.

mod app;
mod batch;
mod code;
mod engine;
mod format;
mod host;
mod instance;
mod note;
mod pages;
mod shell;
mod state;
#[cfg(test)]
mod testing;
mod tools;
mod widgets;

pub use code::complete;
