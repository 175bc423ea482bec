//! Which join goes first? Every order of a query's inner joins, with its estimated cost and its true one.
//!
//! An order's cost is the rows that its joins return. A planner must choose before any has run, so it *estimates* them from
//! what it knows of the tables, and assumes the rest: that values are spread evenly, that columns are independent, and that
//! keys find their partners. The estimates are in `planner/estimate.rs`, and the orders in `planner/graph.rs`.
//!
//! Here the true rows of each set of tables are [counted](counting), once for all the orders that share it. Then the
//! [`working`] of an estimate is set beside them, to find the step at which it went wrong. The method is that of Leis and
//! others, "How Good Are Query Optimizers, Really?" (VLDB 2015).

mod counting;
mod decision;
mod events;
mod report;
pub(crate) mod settings;
mod working;
mod written;

pub use counting::CAP;
pub(crate) use counting::{Counted, Counting, Part};
pub(crate) use decision::JoinOrders;
pub use events::*;
pub use report::{JoinOrdersReport, OrderReport};
pub use settings::Knows;
pub(crate) use settings::Wishes;
pub use working::{Assumption, Link, LinkKind};
pub use written::ESTIMATE;
