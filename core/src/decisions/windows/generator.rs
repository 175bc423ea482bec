//! When watermarks come, and the virtual clock.
//!
//! The clock is the highest rowtime seen, read as milliseconds: the stream is replayed as if it were live.
//! Watermarks on that clock come as they do in Flink SQL, for two reasons:
//!
//! - A *periodic* one comes whenever the interval has passed.
//! - An *eager* one comes straight after a row that puts the watermark more than the interval ahead of the last one.

use super::{Scripted, Watermarks};
use crate::prelude::*;

enum Schedule {
    /// The watermarks still to come, the next one last.
    Script(Vec<Scripted>),
    EveryRows {
        delay: i64,
        every: u64,
        next: u64,
    },
    OnClock(Clock),
}

struct Clock {
    delay: i64,
    interval: i64,
    /// When the next periodic watermark is due. The first row starts the clock.
    next_tick: Option<i64>,
    last_emitted: i64,
}

impl Clock {
    /// The first tick that has come by the time `now`. Later ones would repeat its watermark, and are skipped.
    fn take_tick(&mut self, now: i64) -> Option<i64> {
        let tick = self.next_tick.filter(|&tick| tick <= now && tick < i64::MAX)?;
        let since_latest_tick = now.abs_diff(tick) % self.interval as u64;
        self.next_tick = Some((now - since_latest_tick as i64).saturating_add(self.interval));
        Some(tick)
    }
}

pub(super) struct Generator {
    schedule: Schedule,
    /// Rows that have reached the window.
    pub rows: u64,
    pub highest: i64,
    pub clock: i64,
    /// The highest rowtime from which a watermark could have been taken before the newest row.
    basis: i64,
    /// The least bounded delay under which no row so far could be late.
    needed_delay: u64,
}

impl Generator {
    pub fn new(watermarks: Option<&Watermarks>) -> Self {
        let schedule = match watermarks {
            None => Schedule::Script(Vec::new()),
            Some(Watermarks::Scripted(script)) => {
                let mut script = script.clone();
                script.order_by_key(|mark| mark.after_rows);
                script.reverse();
                Schedule::Script(script)
            }
            Some(Watermarks::Bounded(bounded)) => {
                let delay = bounded.delay;
                let every = bounded.every_rows.unwrap_or_default() as u64;
                match bounded.interval_ms() {
                    Some(interval) => Schedule::OnClock(Clock { delay, interval, next_tick: None, last_emitted: 0 }),
                    None => Schedule::EveryRows { delay, every, next: every },
                }
            }
        };
        Self { schedule, rows: 0, highest: i64::MIN, clock: i64::MIN, basis: i64::MIN, needed_delay: 0 }
    }

    pub fn is_on_clock(&self) -> bool {
        matches!(self.schedule, Schedule::OnClock(_))
    }

    /// Sees a row where watermarks are taken. It may never reach the window.
    pub fn observe(&mut self, time: i64) {
        if let Schedule::OnClock(clock) = &mut self.schedule {
            clock.next_tick.get_or_insert(time.saturating_add(clock.interval));
        }
        // Unless they come by the row count, a watermark could follow any row.
        if !matches!(self.schedule, Schedule::EveryRows { .. }) {
            self.basis = self.highest;
        }
        self.highest = self.highest.max(time);
        self.clock = self.highest;
    }

    /// Counts a row that has reached the window. It was made from the row that was observed last.
    pub fn count_arrival(&mut self, time: i64) {
        self.rows += 1;
        if time <= self.basis {
            let behind = self.basis.abs_diff(time);
            self.needed_delay = self.needed_delay.max(behind.saturating_add(1));
        }
    }

    /// The next watermark that comes before a row with the rowtime `coming` is observed.
    pub fn due(&mut self, coming: Option<i64>) -> Option<i64> {
        match &mut self.schedule {
            Schedule::Script(script) => script.pop_if(|mark| mark.after_rows <= self.rows).map(|mark| mark.watermark),
            Schedule::EveryRows { next, .. } if self.rows < *next => None,
            Schedule::EveryRows { delay, every, next } => {
                *next = next.saturating_add(*every);
                self.basis = self.highest;
                Some(self.highest.saturating_sub(*delay))
            }
            Schedule::OnClock(clock) => {
                let watermark = self.highest.saturating_sub(clock.delay);
                let is_eager = watermark.saturating_sub(clock.last_emitted) > clock.interval;
                if !is_eager {
                    self.clock = clock.take_tick(coming?)?;
                }
                clock.last_emitted = watermark;
                Some(watermark)
            }
        }
    }

    /// The least delay that keeps every row, if the present one may not.
    ///
    /// In Flink the wall clock decides when periodic watermarks come, so a run with no late row may have been lucky.
    pub fn delay_to_keep_all(&self, late_rows: u64) -> Option<u64> {
        let is_too_short = match &self.schedule {
            Schedule::OnClock(clock) => self.needed_delay > clock.delay as u64,
            _ => late_rows > 0,
        };
        is_too_short.then_some(self.needed_delay)
    }
}
