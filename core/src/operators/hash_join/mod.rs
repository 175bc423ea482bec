//! The pipelined hash join.
//!
//! The right-hand table is first read into a hash table (`build.rs`). The driving table then streams through it
//! (`probe.rs`) a batch at a time, so an exploding join is never held. Outer joins, and those with a condition besides
//! their keys, also keep track of each row's matches (`matches.rs`). Where that condition has inequalities, `ranges.rs`
//! finds the rows to try. The [guard](crate::decisions::join) hears of every batch.
//!
//! Once the table is finished, its keys go to scans as [runtime filters](super::runtime_filter).

mod build;
mod follow;
mod matches;
mod operator;
mod pairing;
mod probe;
mod ranges;
mod spec;

pub(crate) use operator::{HOT_KEYS, Join, Keys};
pub use pairing::{Pairing, ProbeRow};
pub(crate) use ranges::{Inequality, Ranges};
pub use spec::Kind;
pub(crate) use spec::{Key, Mark, MarkTest, Spec};
