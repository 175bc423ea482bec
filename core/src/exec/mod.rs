//! What all operators share: how they are driven, how they record their decisions, and what their hot loops run on.
//!
//! An [`Operator`] goes through two phases, each in steps of bounded work, so that a run can pause anywhere.
//!
//! 1. It is *prepared*. A blocking operator, such as a sort, reads all its input here, and a join its build side.
//! 2. It is *pulled*, one segment and one batch at a time. A consumer that has finished stops asking, and that stops
//!    every operator beneath it.
//!
//! Each server has its own copy of the operators above a scan, and reads the segments that are dealt to it. An operator
//! that needs all rows takes them from every server through a [`Gather`], and above it there is one server.

mod context;
mod counts;
mod gather;
mod held;
mod layout;
mod meter;
mod operator;
mod trace;

pub use context::{Context, Monitor};
pub use cutoff_kernels::RowSet;
pub use gather::Gather;
pub use held::HeldRows;
pub use layout::{Layout, SortKey};
pub use meter::Meter;
pub use operator::{Flow, Operator, Segment, Stream, Tallies, Unread};
pub use trace::{Counters, Event, NodeId, ROOT, Trace, Weight};
