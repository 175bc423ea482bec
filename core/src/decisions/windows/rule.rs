//! When a window sets its timers, before and after FLINK-37213.
//!
//! A row must wait until the watermark has passed its rowtime. A timer is what wakes its key then. Timers with the
//! same key and time are one, and a watermark fires every timer at or below it.

use crate::prelude::*;

/// Decides when a key with buffered rows is woken.
pub trait TimerStrategy {
    /// The time of the timer that a newly buffered row sets.
    fn timer_for_row(&self, rowtime: i64, watermark: i64) -> i64;

    /// How a firing finds the rows to emit.
    fn lookup(&self) -> Lookup;

    /// The time of the timer to set, if any, after a firing that has left rows. `earliest` is their lowest rowtime.
    fn timer_after_firing(&self, earliest: i64, watermark: i64) -> Option<i64>;
}

/// What a firing reads of its key's buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookup {
    /// Every rowtime. Those that the watermark has reached are sorted and emitted.
    WholeBuffer,
    /// Only the rows whose rowtime is the timer's time.
    OwnRowtime,
    /// The rowtimes that the watermark has reached and no others, as if the buffer were kept in order.
    DueRows,
}

/// Version 1: a key is woken by every watermark for as long as it has rows, mostly to find that none is due.
#[derive(Clone, Copy, Debug)]
pub struct TimerPerKey;

impl TimerStrategy for TimerPerKey {
    fn timer_for_row(&self, _rowtime: i64, watermark: i64) -> i64 {
        if watermark < 0 { 0 } else { watermark.saturating_add(1) }
    }

    fn lookup(&self) -> Lookup {
        Lookup::WholeBuffer
    }

    fn timer_after_firing(&self, _earliest: i64, watermark: i64) -> Option<i64> {
        Some(watermark.saturating_add(1))
    }
}

/// Version 2: a key is woken once for each of its rowtimes, exactly when those rows are due.
#[derive(Clone, Copy, Debug)]
pub struct TimerPerRowtime;

impl TimerStrategy for TimerPerRowtime {
    fn timer_for_row(&self, rowtime: i64, _watermark: i64) -> i64 {
        rowtime
    }

    fn lookup(&self) -> Lookup {
        Lookup::OwnRowtime
    }

    /// The rows that are left have timers of their own.
    fn timer_after_firing(&self, _earliest: i64, _watermark: i64) -> Option<i64> {
        None
    }
}

/// Flink's `table.exec.unbounded-over.version`, or the user's rule in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    /// A timer for each key, at every watermark.
    One,
    /// A timer for each key and rowtime.
    Two,
    /// The user's rule.
    Written,
}

impl Version {
    pub(super) fn other(self) -> Self {
        if self == Self::One { Self::Two } else { Self::One }
    }
}
