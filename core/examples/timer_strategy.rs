//! Counts the timers that Flink's two versions fire for one key whose rows wait through many watermarks.
//!
//! Run it with `cargo run --example timer_strategy`.

use std::collections::BTreeSet;

use cutoff_core::rules::{TimerPerKey, TimerPerRowtime, TimerStrategy};

const ROWTIMES: [i64; 3] = [40, 25, 70];

fn timers_fired(strategy: &dyn TimerStrategy) -> usize {
    let mut buffer = BTreeSet::from(ROWTIMES);
    let mut timers = BTreeSet::from_iter(ROWTIMES.map(|rowtime| strategy.timer_for_row(rowtime, 0)));
    let mut fired = 0;
    for watermark in (5..=100).step_by(5) {
        while timers.first().is_some_and(|&time| time <= watermark) {
            timers.pop_first();
            fired += 1;
            buffer.retain(|&rowtime| rowtime > watermark);
            timers.extend(buffer.first().and_then(|&earliest| strategy.timer_after_firing(earliest, watermark)));
        }
    }
    fired
}

fn main() {
    println!("Version 1 fires {} timers.", timers_fired(&TimerPerKey));
    println!("Version 2 fires {} timers.", timers_fired(&TimerPerRowtime));
}
