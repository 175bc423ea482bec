//! A small query engine that records the decisions it makes.
//!
//! A [`Scenario`] holds tables, a query and settings. [`run`] executes it and returns a [`Report`].
//! Operators have no clock, I/O or global randomness, so one scenario always gives one result.
//!
//! ```
//! let scenario = cutoff_core::Scenario::from_json(r#"{
//!     "version": 1,
//!     "tables": {"t": {"columns": [{"name": "v", "type": "LONG"}], "segments": [[[1], [2]], [[2], [3]], [[4]]]}},
//!     "query": {"distinct": true, "select": [{"column": "v"}], "from": {"table": "t"}, "limit": 3},
//!     "options": {"streamingDistinctFlushThreshold": 2}
//! }"#)?;
//! let report = cutoff_core::run(&scenario)?;
//! assert_eq!(report.row_count, 3);
//! assert_eq!(report.distinct.map(|distinct| distinct.segments_consumed), Some(2));
//! # Ok::<(), cutoff_core::Error>(())
//! ```
//!
//! The items on this page are the stable interface. The hidden modules serve the playground and may
//! change in any release.

#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod distinct;
mod error;
mod exec;
#[doc(hidden)]
pub mod experiment;
mod hash;
#[doc(hidden)]
pub mod job;
#[doc(hidden)]
pub mod join;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod over;
mod plan;
mod report;
#[doc(hidden)]
pub mod runner;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod stats;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod trace;

pub use distinct::{Estimator, Mode, NewEstimator, StdDev};
pub use error::{Error, ErrorKind, Position};
pub use report::{
    DistinctReport, JoinReport, OverReport, Report, RiskReport, StatisticsReport, Status, run, run_with_estimator,
};
pub use scenario::Scenario;
pub use stats::Confidence;
pub use table::Value;

/// What nearly every module of a `no_std` crate imports.
mod prelude {
    pub(crate) use alloc::borrow::ToOwned;
    pub(crate) use alloc::boxed::Box;
    pub(crate) use alloc::rc::Rc;
    pub(crate) use alloc::string::{String, ToString};
    pub(crate) use alloc::vec::Vec;
    pub(crate) use alloc::{format, vec};

    pub(crate) use serde::{Deserialize, Serialize};

    pub(crate) use crate::error::{Error, ErrorKind, Result};
}

#[cfg(test)]
mod schema_tests;
