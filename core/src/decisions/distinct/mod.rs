//! Streaming DISTINCT with an early exit, after Apache Pinot's pull request 19668.
//!
//! A blocking DISTINCT keeps one table and stops when it holds LIMIT values. To bound memory, the
//! streaming operator *flushes* that table whenever it reaches a threshold. But then the table never
//! holds LIMIT values, so every segment is scanned. Counting the rows flushed does not help, because
//! flushes overlap: `{a, b, c}` and then `{b, c, d}` are six rows and four values.
//!
//! The *tracker* restores the exit by counting the distinct values in everything flushed so far:
//! exactly up to a bound, and above it by the lower confidence bound of a sketch. It decides in [`rule`],
//! and [`leaf`] asks it after each flush. [`mode`] chooses which rule a query gets, unless the user has [`written`] one.
//!
//! ```text
//!  one leaf for each server                                         the final stage
//!  segments -> workers -> queue -> accumulator -> flush -> hash exchange -> no duplicates, LIMIT
//!                                                   `-> tracker: may this server stop?
//! ```

pub(crate) mod bound;
mod cells;
mod decision;
mod described;
mod designs;
mod estimator;
mod events;
mod exchange;
mod leaf;
mod memory;
mod mode;
mod model;
mod operator;
mod queue;
mod reader;
mod report;
pub mod risk;
mod rule;
mod search;
pub(crate) mod settings;
mod share;
#[cfg(feature = "theta")]
mod sketch;
mod table;
mod tracker;
mod written;

pub use cells::Cell;
pub(crate) use cells::cells_of;
pub(crate) use decision::{EarlyExit, Shared};
pub(crate) use described::{is_modelled, table_of_sketches};
pub use estimator::{DEFAULT_ESTIMATOR, Estimator, Family, NewEstimator, StdDev};
pub use events::*;
pub use memory::Memory;
pub use mode::{Clauses, Config, Gate, Mode, exact_capacity, nominal_entries};
pub(crate) use operator::{Distinct, Source, Spec};
pub use report::DistinctReport;
pub use rule::{ExactTracker, ExitDecision, ExitRule, Flushed, NoExit, Progress, RowCounter, SketchTracker};
pub(crate) use settings::Settings;
pub(crate) use share::Model;
pub use written::{EXIT, FLUSH};
