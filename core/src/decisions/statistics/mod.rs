//! Broker statistics: which row counts a planner may trust. After Apache Pinot, pull request 19410.
//!
//! ```text
//! cluster metadata -> broker -> listeners: segment pruner, collector -> store -> resolver -> planner
//! ```
//!
//! A broker already watches every segment's metadata in order to route queries, so row counts come free.
//! The collector copies them into a store, and at start-up compares crcs to skip what has not changed.
//!
//! Raw counts are biased. An upsert table counts replaced rows, a consuming segment has no count yet, and
//! a hybrid table holds some days twice. The resolver does not correct for the first two: it gives each
//! count a [`Confidence`], and the planner refuses the weak ones. What cannot be known is
//! [`Count::Unknown`] and never 0, since a planner would take an empty table for the best place to start.

mod broker;
mod catalog;
mod cluster;
mod decision;
mod events;
mod fields;
mod metadata;
mod replies;
mod report;
mod resolver;
mod servers;
pub(crate) mod settings;
mod store;
mod time_format;
mod timeline;

pub use broker::{Health, Mark};
pub use catalog::{Entry, Event, Fault, Layout, Side, Sides, TableConfig};
pub(crate) use decision::RowCounts;
pub use events::{Order as Outline, *};
pub(crate) use metadata::ParsedSegments;
pub use metadata::RawSegments;
pub use replies::{Configs, Lineage, Schema};
pub use report::StatisticsReport;
pub(crate) use resolver::Interval;
pub use resolver::{Answer, Confidence, Count, Resolver};
pub(crate) use settings::{Mistakes, Settings};
pub use store::SegmentRow;
pub(crate) use time_format::TimeFormat;
pub use time_format::is_time_format;
pub(crate) use timeline::Statistics;
