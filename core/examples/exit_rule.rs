//! Gives three exit rules the same overlapping flushes, and shows where each stops.
//!
//! Run it with `cargo run --example exit_rule`.

use cutoff_core::rules::{ExactTracker, ExitRule, Flushed, NoExit, RowCounter};

const LIMIT: u64 = 6;
/// A real leaf would hash its values. These are small numbers, which can stand for their own hashes.
const FLUSHES: [&[u64]; 4] = [&[1, 2, 3], &[2, 3, 4], &[4, 5, 6], &[7, 8, 9]];

fn main() {
    let rules: [(&str, Box<dyn ExitRule>); 3] = [
        ("the row counter", Box::new(RowCounter::new(LIMIT))),
        ("the tracker", Box::new(ExactTracker::new(LIMIT))),
        ("no exit", Box::new(NoExit)),
    ];
    for (name, mut rule) in rules {
        let mut sent = std::collections::BTreeSet::<u64>::new();
        for flush in FLUSHES {
            sent.extend(flush);
            if rule.after_flush(&Flushed::of(flush)).may_stop {
                break;
            }
        }
        println!("With {name}, the leaf sends {} values for LIMIT {LIMIT}.", sent.len());
    }
}
