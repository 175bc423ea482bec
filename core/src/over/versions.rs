//! One parallel instance, and what each version does with a row and with a timer.

use alloc::collections::{BTreeSet, VecDeque};

use super::aggregate::Accumulator;
use super::state::{KeyedState, Rows};
use crate::prelude::*;

/// Flink's `table.exec.unbounded-over.version`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    /// A timer for each key, at every watermark.
    One,
    /// A timer for each key and rowtime.
    Two,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timer {
    time: i64,
    pub key: u32,
    /// Version 2's timers know where the rows of their key and time are. Version 1's all say 0.
    entry: u32,
}

pub(super) struct Instance {
    version: Version,
    pub state: KeyedState,
    /// The timer service. Timers of equal time and key are one.
    timers: BTreeSet<Timer>,
    /// Version 2's timers are never equal, so those that are set in order need only wait in line.
    in_order: VecDeque<Timer>,
    pub comparisons: u64,
    /// Rowtimes, each with its entry.
    due: Vec<(i64, u32)>,
}

impl Instance {
    pub fn new(version: Version, state: KeyedState) -> Self {
        Self { version, state, timers: BTreeSet::new(), in_order: VecDeque::new(), comparisons: 0, due: Vec::new() }
    }

    /// Buffers a row that is not late.
    pub fn on_row(&mut self, key: u32, time: i64, row: &[i64], watermark: i64) {
        let timer = self.state.append(key, time, row).map(|entry| Timer { time, key, entry });
        match (self.version, timer) {
            (Version::One, _) => {
                self.timers.insert(Timer { time: if watermark < 0 { 0 } else { watermark + 1 }, key, entry: 0 });
            }
            (Version::Two, None) => {}
            (Version::Two, Some(timer)) if self.in_order.back() < Some(&timer) => self.in_order.push_back(timer),
            (Version::Two, Some(timer)) => drop(self.timers.insert(timer)),
        }
    }

    pub fn timers_stored(&self) -> u64 {
        (self.timers.len() + self.in_order.len()) as u64
    }

    /// Takes the earliest timer, if the watermark has reached it.
    pub fn next_timer(&mut self, watermark: i64) -> Option<Timer> {
        match (self.in_order.front(), self.timers.first()) {
            (Some(next), other) if next.time <= watermark && other.is_none_or(|other| next < other) => {
                self.in_order.pop_front()
            }
            (_, Some(next)) if next.time <= watermark => self.timers.pop_first(),
            _ => None,
        }
    }

    pub fn on_timer(
        &mut self,
        Timer { key, entry, .. }: Timer,
        watermark: i64,
        mut emit: impl FnMut(&mut [Accumulator], Rows),
    ) {
        self.state.touch_accumulators();
        if self.version == Version::Two {
            return self.state.take(entry, emit);
        }
        let mut rows_remain = false;
        self.due.clear();
        self.state.walk(key, |time, entry| {
            self.comparisons += 1;
            if time <= watermark { self.due.push((time, entry)) } else { rows_remain = true }
        });
        self.comparisons += sort(&mut self.due);
        self.due.iter().for_each(|&(_, entry)| self.state.take(entry, &mut emit));
        if rows_remain {
            self.timers.insert(Timer { time: watermark + 1, key, entry: 0 });
        }
    }
}

/// A merge sort that returns its comparisons. The library's would count differently from one Rust release to the next.
fn sort(times: &mut [(i64, u32)]) -> u64 {
    if times.len() < 2 {
        return 0;
    }
    let middle = times.len() / 2;
    let mut comparisons = sort(&mut times[..middle]) + sort(&mut times[middle..]);
    let (left, mut taken, mut right) = (times[..middle].to_vec(), 0, middle);
    while taken < left.len() {
        let place = taken + right - middle;
        comparisons += u64::from(right < times.len());
        if times.get(right).is_some_and(|&time| time < left[taken]) {
            (times[place], right) = (times[right], right + 1);
        } else {
            (times[place], taken) = (left[taken], taken + 1);
        }
    }
    comparisons
}
