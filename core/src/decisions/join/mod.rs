//! The guard that IMPALA-10430 proposes for joins.
//!
//! A slip in a join condition multiplies rows until the query fills a disk. The proposal counts the rows
//! that scans return (*original*) and the rows that joins return (*joined*), and cancels when
//!
//! ```text
//! joined > max(ratio × original, floor)
//! ```
//!
//! It is a proposal: Impala has no such options. What Impala ships, a limit on one join's rows, is here too.
//!
//! Every batch of a scan or a [hash join](crate::operators::hash_join) is counted in `coordinator.rs`, which tests the
//! rule of `rule.rs` at each report.

pub mod calibration;
mod coordinator;
mod decision;
mod designs;
mod events;
mod peak;
mod report;
mod rule;
mod search;
pub(crate) mod settings;
mod watched;
mod written;

pub(crate) use coordinator::{Coordinator, JoinNodes, Watched};
pub(crate) use decision::Guard;
pub use events::*;
pub use report::JoinReport;
pub(crate) use report::message;
pub use rule::{Cancellation, Cause, Counting, Counts, JoinCounts, JoinGuard, Ratio, RatioGuard, RowsLimit, Test};
pub use settings::Settings;
pub use written::CANCEL;
