//! The decisions that Cutoff explains. Each is a folder, whose `decision.rs` implements the one `Decision` trait.
//!
//! A folder opens with its algorithm. Beside that are its `rule.rs`, `settings.rs`, `events.rs`, `report.rs`, `designs.rs`
//! and `search.rs`. The rest of the engine reaches them only through the list at the end of this file.

mod about;
mod list;

pub mod distinct;
pub mod groups;
pub mod join;
pub mod orders;
pub mod statistics;
pub mod windows;

pub(crate) use about::{About, Audit, Rulebook, Work};
pub use about::{Upstream, questions};

use crate::exec::NodeId;
use crate::planner::{Plan, PlanOptions};
use crate::prelude::*;
use crate::run::{Operators, Run, Sequel};

/// A decision's part in a run, in the order in which it is asked for. Only the two parts that most decisions do without
/// have defaults, so no other can be forgotten.
pub(crate) trait Decision {
    /// All that can be said of it without a run.
    const ABOUT: About;

    /// What its operators are given: its typed settings, the user's rules, and any state that they share.
    type Shared;
    /// What is known of it once the query is planned.
    type Outline;
    /// What one of its operators has counted by the end.
    type Tally;
    type Summary;
    /// Its part of the report.
    type Report;

    /// Tells the planner what it needs of the plan.
    fn before_planning(_run: &Run, _options: &mut PlanOptions) -> Result<()> {
        Ok(())
    }

    /// Reads its settings, and claims the nodes that its page draws. It has an outline only if the plan has any.
    fn begin(run: &mut Run, plan: &Plan) -> Result<(Self::Shared, Option<Self::Outline>)>;

    /// `tallies` are in the order of their nodes, so the outermost is first.
    fn end(run: &mut Run, operators: &Operators, tallies: Vec<(NodeId, Self::Tally)>) -> Result<Option<Self::Summary>>;

    /// Work that it has left until the query has ended.
    fn sequel(_run: &Run) -> Option<Box<dyn Sequel>> {
        None
    }

    fn report(run: &Run) -> Self::Report;
}

// Each decision has its name, its event, and the type that implements the trait.
list::decisions! {
    decisions {
        /// When may a DISTINCT scan stop?
        Distinct(Box<distinct::Step>): distinct::EarlyExit,
        /// When must a runaway join be cancelled?
        Join(Box<join::Step>): join::Guard,
        /// When do a window's timers fire?
        Windows(Box<windows::Step>): windows::Timers,
        /// Which row counts may a planner trust?
        Statistics(statistics::Step): statistics::RowCounts,
        /// Which groups may a server throw away?
        Groups(Box<groups::Step>): groups::Trimming,
        /// Which join goes first?
        Orders(orders::Step): orders::JoinOrders,
    }
    operators_with_events {
        /// A scan has read or skipped a segment.
        Scan: scan,
        /// A GROUP BY has taken a batch.
        Group: group,
        /// A sort has taken a batch.
        Sort: sort,
        /// A LIMIT has its rows.
        Limit: limit,
        /// A single row has gone through an operator.
        Row: followed,
    }
}
