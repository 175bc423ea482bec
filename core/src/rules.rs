//! The decisions, without the engine around them.
//!
//! Each rule is a small state machine: numbers go in, and a decision and its reason come out. None has a clock, a table
//! or a scenario. The old design, the new one and the tempting bug implement one trait, so a loop can try them in turn.
//! `examples/` has such loops.
//!
//! | Question | Rule | Implementations |
//! |---|---|---|
//! | May a streaming DISTINCT stop? | [`ExitRule`] | [`ExactTracker`], [`SketchTracker`], [`RowCounter`], [`NoExit`] |
//! | Must a join be cancelled? | [`JoinGuard`] | [`RatioGuard`], [`RowsLimit`] |
//! | When should a window's timer fire? | [`TimerStrategy`] | [`TimerPerKey`], [`TimerPerRowtime`] |
//! | May a planner trust a row count? | [`Resolver`] | |
//! | Which groups may a server throw away? | [`TrimRule`] | |

pub use crate::decisions::distinct::{
    ExactTracker, ExitDecision, ExitRule, Flushed, NoExit, Progress, RowCounter, SketchTracker,
};
pub use crate::decisions::groups::{Clauses, Merging, Order, TrimOptions, TrimRule};
pub use crate::decisions::join::{
    Cancellation, Cause, Counting, Counts, JoinCounts, JoinGuard, Ratio, RatioGuard, RowsLimit, Test,
};
pub use crate::decisions::statistics::{Answer, Count, Resolver, SegmentRow, Side};
pub use crate::decisions::windows::{Lookup, TimerPerKey, TimerPerRowtime, TimerStrategy};
