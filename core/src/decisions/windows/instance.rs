//! One parallel instance: what it does with a row, and with a timer.

use alloc::collections::BTreeMap;

use super::spec::BufferedRow;
use super::state::KeyedState;
use super::timers::{Timer, Timers};
use super::{Lookup, TimerStrategy};
use crate::exec::Meter;
use crate::prelude::*;

/// The heap that a stored timer or an ordered entry takes, with its share of the tree.
pub(super) const TREE_ENTRY_BYTES: u64 = 32;

/// A rowtime that the watermark has reached, and the entry of the state that has its rows.
#[derive(Clone, Copy)]
struct Due {
    time: i64,
    entry: u32,
}

pub(super) struct Instance {
    strategy: Rc<dyn TimerStrategy>,
    lookup: Lookup,
    /// Only for [`Lookup::DueRows`]: the state's entries, by key and rowtime.
    in_order: BTreeMap<(u32, i64), u32>,
    pub state: KeyedState,
    pub timers: Timers,
    pub comparisons: u64,
    /// The milliseconds of work that it has queued, under a budget of state operations.
    pub queued_ms: f64,
    due: Vec<Due>,
}

impl Instance {
    pub fn new(strategy: Rc<dyn TimerStrategy>, state: KeyedState) -> Self {
        Self {
            lookup: strategy.lookup(),
            in_order: BTreeMap::new(),
            timers: Timers::default(),
            comparisons: 0,
            queued_ms: 0.0,
            due: Vec::new(),
            strategy,
            state,
        }
    }

    /// Buffers a row that is not late.
    pub fn on_row(&mut self, key: u32, rowtime: i64, row: &[i64], watermark: i64) {
        let new_entry = self.state.append(key, rowtime, row);
        let time = self.strategy.timer_for_row(rowtime, watermark);
        match (self.lookup, new_entry) {
            (Lookup::WholeBuffer, _) => self.timers.set_for_key(key, time),
            (Lookup::OwnRowtime, Some(entry)) => self.timers.set_for_entry(key, time, entry),
            (Lookup::OwnRowtime, None) => {}
            (Lookup::DueRows, _) => {
                self.in_order.extend(new_entry.map(|entry| ((key, rowtime), entry)));
                self.timers.set_for_key(key, time);
            }
        }
    }

    /// `emit` gets the key's rows that are due in order, each with whether the next has the same rowtime.
    #[inline(always)]
    pub fn on_timer(&mut self, timer: Timer, watermark: i64, mut emit: impl FnMut(BufferedRow, bool)) {
        self.state.touch_accumulators();
        if let Some(entry) = timer.entry {
            return self.state.take(entry, &mut emit);
        }
        let earliest_left = match self.lookup {
            Lookup::DueRows => self.read_in_order(timer.key, watermark),
            _ => self.walk_buffer(timer.key, watermark),
        };
        for due in &self.due {
            self.state.take(due.entry, &mut emit);
        }
        if let Some(time) = earliest_left.and_then(|earliest| self.strategy.timer_after_firing(earliest, watermark)) {
            self.timers.set_for_key(timer.key, time);
        }
    }

    /// Does what [`Self::walk_buffer`] does, at no charge.
    fn read_in_order(&mut self, key: u32, watermark: i64) -> Option<i64> {
        let due = self.in_order.extract_if((key, i64::MIN)..=(key, watermark), |_, _| true);
        self.due.clear();
        self.due.extend(due.map(|((_, time), entry)| Due { time, entry }));
        let earliest_left = self.in_order.range((key, i64::MIN)..=(key, i64::MAX)).next();
        earliest_left.map(|(&(_, time), _)| time)
    }

    /// The heap that it holds besides its timers.
    pub fn measure(&self, meter: &mut Meter) {
        self.state.measure(meter);
        if self.lookup == Lookup::DueRows {
            meter.add_fixed(TREE_ENTRY_BYTES * self.state.entries().len() as u64);
        }
    }

    /// Lists the key's rowtimes that are due, in order, and returns the earliest of the others.
    fn walk_buffer(&mut self, key: u32, watermark: i64) -> Option<i64> {
        let mut earliest_left: Option<i64> = None;
        self.due.clear();
        self.state.walk(key, |time, entry| {
            self.comparisons += 1;
            if time <= watermark {
                self.due.push(Due { time, entry });
            } else {
                earliest_left = Some(earliest_left.map_or(time, |earliest| earliest.min(time)));
            }
        });
        self.comparisons += sort(&mut self.due);
        earliest_left
    }
}

/// A merge sort that returns its comparisons. The library's would count differently from one Rust release to the next.
fn sort(due: &mut [Due]) -> u64 {
    if due.len() < 2 {
        return 0;
    }
    let middle = due.len() / 2;
    let mut comparisons = sort(&mut due[..middle]) + sort(&mut due[middle..]);
    // The right half stays where it is, and is never overwritten before it is read.
    let left = due[..middle].to_vec();
    let mut next_left = 0;
    let mut next_right = middle;
    while next_left < left.len() {
        let place = next_left + next_right - middle;
        let has_right = next_right < due.len();
        comparisons += u64::from(has_right);
        if has_right && due[next_right].time < left[next_left].time {
            due[place] = due[next_right];
            next_right += 1;
        } else {
            due[place] = left[next_left];
            next_left += 1;
        }
    }
    comparisons
}
