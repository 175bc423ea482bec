//! Unbounded OVER aggregation on a stream, in the two versions of Apache Flink's FLINK-37213.
//!
//! Rows arrive out of order, so each is buffered under its key and rowtime. A *watermark* promises that no
//! earlier row will come, and fires every timer at or below it. A firing emits the key's rows that are due,
//! each with the running aggregate. A row at or below the watermark is late, and is dropped.
//!
//! The versions share the [`state`] and the [`timers`], and differ only in their [`rule`] for setting timers:
//!
//! - Version 1 sets one for each key at *watermark + 1*. So every watermark wakes every key that has a
//!   buffered row, and walks its whole buffer, mostly to find nothing due.
//! - Version 2 sets one for each key and rowtime. A firing reads one entry, and always has rows to emit.
//!
//! Version 2 wins when rows wait through many watermarks. Under a few large ones, version 1 fires less.
//!
//! The [`operator`] puts rows and watermarks in order, and hands them to the parallel [`instances`].

mod calculated;
mod decision;
mod designs;
mod emitter;
mod events;
mod flink;
mod generator;
mod instance;
mod instances;
mod operator;
mod picture;
mod report;
mod rule;
mod search;
pub(crate) mod settings;
mod source;
mod spec;
mod state;
mod stream_counts;
mod timers;
mod watermark;
mod written;

pub use calculated::{DescribedStream, StreamLoad};
pub(crate) use decision::Timers;
pub use events::*;
pub(crate) use flink::narrowed;
pub(crate) use operator::{Config, Window};
pub use report::OverReport;
pub use rule::{Lookup, TimerPerKey, TimerPerRowtime, TimerStrategy, Version};
pub(crate) use settings::Settings;
pub(crate) use source::SourceTimes;
pub(crate) use spec::{Call, Spec};
pub use watermark::{Bounded, Scripted, Watermarks};
pub use written::TIMER;
