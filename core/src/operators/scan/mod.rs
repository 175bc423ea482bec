//! Reads a table's segments, with the filter that was pushed into the scan.
//!
//! Each segment knows the least and the greatest value of each column. If those show that no row of it can pass the
//! filter, the scan *skips* it unread. That is the [`rule`]. It pays when the data is stored in the order of the
//! filtered column, as it usually is for time.
//!
//! Segments are dealt to the servers in turn, so with three servers the second reads segments 1, 4, 7 and so on.

mod events;
mod operator;
mod rule;

pub use events::{Bar, Outline, Step, Summary, Zones};
pub(crate) use operator::{Origin, Scan, Spec};
pub(crate) use rule::SkipRule;
