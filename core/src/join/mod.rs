//! Pipelined hash joins, and the guard that IMPALA-10430 proposes for them.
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
//! Each right-hand table is first read into a hash table ([`build`]). The driving table then streams through
//! the joins ([`operator`]) a batch at a time, so an exploding join is never held. Every batch is counted by the
//! [`coordinator`], which tests the [`rule`] at each report. Outer joins, and those with a condition besides their
//! keys, also keep track of each row's [`matches`]. Where that condition has inequalities, [`ranges`] finds the rows to try.

mod build;
mod coordinator;
mod events;
mod matches;
mod operator;
mod pairing;
mod peak;
mod probe;
mod ranges;
mod rule;
pub(crate) mod settings;
mod spec;
mod written;

pub(crate) use coordinator::{Coordinator, JoinNodes, Watched};
pub use events::*;
pub(crate) use operator::{Join, Keys};
pub use pairing::{Pairing, ProbeRow};
pub(crate) use ranges::{Inequality, Ranges};
pub use rule::{Cancellation, Cause, Counting, Counts, JoinCounts, JoinGuard, Ratio, RatioGuard, RowsLimit, Test};
pub use settings::Settings;
pub use spec::Kind;
pub(crate) use spec::{Key, Mark, MarkTest, Spec};
pub use written::CANCEL;
