//! Unbounded OVER aggregation on a stream, in the two versions of Apache Flink's FLINK-37213.
//!
//! Rows arrive out of order, so each is buffered under its key and rowtime. A *watermark* promises that no
//! earlier row will come, and fires every timer at or below it. A firing emits the key's rows that are due,
//! each with the running aggregate. A row at or below the watermark is late, and is dropped.
//!
//! The [`versions`] share the [`state`] and the timer service, and differ only in the timers that they set:
//!
//! - Version 1 sets one for each key at *watermark + 1*. So every watermark wakes every key that has a
//!   buffered row, and walks its whole buffer, mostly to find nothing due.
//! - Version 2 sets one for each key and rowtime. A firing reads one entry, and always has rows to emit.
//!
//! Version 2 wins when rows wait through many watermarks. Under a few large ones, version 1 fires less.

mod aggregate;
mod events;
mod generator;
mod operator;
mod source;
mod state;
mod versions;
mod watermark;
mod window;

pub(crate) use aggregate::Aggregate;
pub use events::*;
pub(crate) use source::SourceTimes;
pub use versions::Version;
pub use watermark::{Bounded, Scripted, Watermarks};
pub(crate) use window::{Config, Window};
