//! The playground: a reducer, shared widgets and a folder for each page.
//!
//! Nothing here runs a query. Workers do, and what is drawn is a function of their trace and a cursor.

// The modules are listed from the lowest layer up. Each uses only those of earlier groups.

mod format;
mod host;

mod engine;
mod reports;
mod widgets;

mod state;

mod view;

mod controls;

mod tools;

mod pages;

mod note;
mod shell;

mod instance;

mod headless;

#[cfg(test)]
mod testing;
