//! Flink's timer service for one instance.

use alloc::collections::{BTreeSet, VecDeque};

/// Timers fire in order of time, and then of key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timer {
    pub time: i64,
    pub key: u32,
    /// A timer for one rowtime knows which entry of the state has its rows, which spares a lookup.
    pub entry: Option<u32>,
}

#[derive(Default)]
pub(super) struct Timers {
    sorted: BTreeSet<Timer>,
    /// Timers that were set in the order in which they fire, as most are, need only wait in line.
    in_line: VecDeque<Timer>,
}

impl Timers {
    /// Sets a timer for a key, unless it has one at that time.
    pub fn set_for_key(&mut self, key: u32, time: i64) {
        self.sorted.insert(Timer { time, key, entry: None });
    }

    /// Sets the timer of a new entry, which cannot have one yet.
    pub fn set_for_entry(&mut self, key: u32, time: i64, entry: u32) {
        let timer = Timer { time, key, entry: Some(entry) };
        if self.in_line.back().is_none_or(|last| *last < timer) {
            self.in_line.push_back(timer);
        } else {
            self.sorted.insert(timer);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Timer> {
        self.sorted.iter().chain(&self.in_line)
    }

    pub fn len(&self) -> u64 {
        (self.sorted.len() + self.in_line.len()) as u64
    }

    /// Takes the earliest timer, if the watermark has reached it.
    pub fn take_due(&mut self, watermark: i64) -> Option<Timer> {
        let is_due = |timer: &&Timer| timer.time <= watermark;
        match (self.in_line.front().filter(is_due), self.sorted.first().filter(is_due)) {
            (None, None) => None,
            (Some(_), None) => self.in_line.pop_front(),
            (Some(in_line), Some(sorted)) if in_line < sorted => self.in_line.pop_front(),
            (_, Some(_)) => self.sorted.pop_first(),
        }
    }
}
