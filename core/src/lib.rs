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
//! The items on this page and in [`rules`] are the stable interface. The other modules are for reading, and for the
//! playground, which runs a scenario in slices and draws its trace. They may change in any release.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

// Values, tables and the syntax tree.
use cutoff_base::{batch, error, hash, prelude, value};
pub use cutoff_base::{json, limits, profile, query, sort, table, text};
use cutoff_kernels::lanes;

// What operators are made of.
mod aggregate;
mod exec;
mod expr;
pub mod formula;

// A query's way from its syntax tree to its rows.
pub mod decisions;
pub mod operators;
mod planner;
pub mod rules;

// What a caller gives, and gets.
pub mod challenge;
mod report;
pub mod run;
pub mod scenario;

pub use decisions::distinct::{DistinctReport, Estimator, Mode, NewEstimator, StdDev};
pub use decisions::groups::GroupReport;
pub use decisions::join::JoinReport;
pub use decisions::orders::{JoinOrdersReport, OrderReport};
pub use decisions::statistics::{Confidence, StatisticsReport};
pub use decisions::windows::{OverReport, StreamLoad};
pub use error::{Error, ErrorKind, Position};
pub use planner::{Function, functions};
pub use profile::System;
pub use report::{
    ChallengeReport, DescribedStreamReport, DesignReport, Finding, Findings, PlanReport, ProfileReport, Report,
    RiskReport, ScanReport, WorkloadQueryReport, WorkloadReport, run, run_with_estimator,
};
pub use run::Status;
pub use scenario::Scenario;
pub use value::Value;
