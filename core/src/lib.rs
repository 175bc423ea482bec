//! A small query engine that records the decisions it makes.
//!
//! A [`Scenario`] holds tables, a query and settings. [`run`] executes it and returns a [`Report`].
//! Operators have no clock, I/O or global randomness, so one scenario always gives one result.
//!
//! # DISTINCT stops early
//!
//! ```
//! let scenario = cutoff_core::Scenario::from_json(r#"{
//!     "version": 1,
//!     "tables": {"t": {"columns": [{"name": "v", "type": "LONG"}], "segments": [[[1], [2]], [[2], [3]], [[4]]]}},
//!     "sql": "SELECT DISTINCT v FROM t LIMIT 3",
//!     "options": {"streamingDistinctFlushThreshold": 2}
//! }"#)?;
//! let report = cutoff_core::run(&scenario)?;
//! assert_eq!(report.row_count, 3);
//! assert_eq!(report.distinct.map(|distinct| distinct.segments_consumed), Some(2));
//! # Ok::<(), cutoff_core::Error>(())
//! ```
//!
//! # The guard cancels a join
//!
//! Three equal keys on each side make nine rows from six, which is more than ratio 1 allows.
//!
//! ```
//! let scenario = cutoff_core::Scenario::from_json(r#"{
//!     "version": 1,
//!     "tables": {"t": {"columns": [{"name": "k", "type": "LONG"}], "segments": [[[7], [7], [7]]]}},
//!     "sql": "SELECT k FROM t JOIN t AS again USING (k)",
//!     "options": {"max_joined_original_ratio": 1, "min_rows_to_enforce_joined_original_ratio": 0}
//! }"#)?;
//! let report = cutoff_core::run(&scenario)?;
//! assert_eq!(report.status, cutoff_core::Status::Aborted);
//! assert_eq!(report.join.map(|join| (join.joined, join.original)), Some((9, 6)));
//! # Ok::<(), cutoff_core::Error>(())
//! ```
//!
//! # A watermark fires timers
//!
//! The row at time 3 comes after the watermark has reached 8, so it is late.
//!
//! ```
//! let scenario = cutoff_core::Scenario::from_json(r#"{
//!     "version": 1,
//!     "tables": {"t": {"columns": [{"name": "at", "type": "LONG"}], "segments": [[[5], [10], [3]]]}},
//!     "sql": "SELECT COUNT(*) OVER (ORDER BY at ROWS UNBOUNDED PRECEDING) FROM t",
//!     "watermarks": {"delay": 2, "everyRows": 1}
//! }"#)?;
//! let report = cutoff_core::run(&scenario)?;
//! assert_eq!(report.over.map(|over| (over.timers_fired, over.late_dropped)), Some((2, 1)));
//! # Ok::<(), cutoff_core::Error>(())
//! ```
//!
//! # A count that the planner may not trust
//!
//! An upsert table's segments also count the rows that were replaced.
//!
//! ```
//! let scenario = cutoff_core::Scenario::from_json(r#"{
//!     "version": 1,
//!     "catalog": {"t": {
//!         "config": {"REALTIME": {"upsertConfig": {"mode": "FULL"}}},
//!         "segments": {"REALTIME": {"t_0": {"segment.total.docs": "100", "segment.realtime.status": "DONE"}}}
//!     }}
//! }"#)?;
//! let table = &cutoff_core::run(&scenario)?.statistics["t"];
//! assert_eq!((table.rows, table.confidence, table.usable), (Some(100), cutoff_core::Confidence::Low, false));
//! # Ok::<(), cutoff_core::Error>(())
//! ```
//!
//! # The rules by themselves
//!
//! Each of these decisions is made by a small state machine that needs no scenario, no table and no std. They are in
//! [`rules`], for use in another engine.
//!
//! The items on this page and in [`rules`] are the stable interface. The hidden modules serve the playground and may
//! change in any release.

#![no_std]

extern crate alloc;

// The modules are listed from the lowest layer up. Each uses only those of earlier layers, or earlier ones of its own.

// Values, tables and the syntax tree.
use cutoff_base::{batch, error, hash, lanes, value};
#[doc(hidden)]
pub use cutoff_base::{json, limits, profile, query, table, text};

mod setting;

mod expr;

// Execution.
mod exec;

mod aggregate;
#[doc(hidden)]
pub mod formula;

// Mechanisms, which know nothing of each other.
#[doc(hidden)]
pub mod distinct;
mod filter;
#[doc(hidden)]
pub mod group;
#[doc(hidden)]
pub mod join;
#[doc(hidden)]
pub mod limit;
#[doc(hidden)]
pub mod over;
mod partition;
mod project;
#[doc(hidden)]
pub mod scan;
#[doc(hidden)]
pub mod sort;
#[doc(hidden)]
pub mod stats;
mod store;
mod union;

// The plan.
mod plan;
pub mod rules;

// Runs.
#[doc(hidden)]
pub mod scenario;

#[doc(hidden)]
pub mod run;

#[doc(hidden)]
pub mod calibration;
#[doc(hidden)]
pub mod challenge;
#[doc(hidden)]
pub mod experiment;
mod report;

#[doc(hidden)]
pub mod job;

pub use distinct::{Estimator, Mode, NewEstimator, StdDev};
pub use error::{Error, ErrorKind, Position};
pub use over::StreamLoad;
pub use plan::{Function, functions};
pub use profile::System;
pub use report::{
    ChallengeReport, DescribedStreamReport, DesignReport, DistinctReport, Finding, Findings, JoinReport, OverReport,
    PlanReport, ProfileReport, Report, RiskReport, ScanReport, StatisticsReport, WorkloadQueryReport, WorkloadReport,
    run, run_with_estimator,
};
pub use run::Status;
pub use scenario::Scenario;
pub use stats::Confidence;
pub use value::Value;

use cutoff_base::prelude;

#[cfg(test)]
mod schema_tests;
