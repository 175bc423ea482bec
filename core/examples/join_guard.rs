//! Watches a join that makes 500 rows of each, until the guard cancels it.
//!
//! Run it with `cargo run --example join_guard`.

use cutoff_core::rules::{Counting, Counts, JoinGuard, Ratio, RatioGuard};

const BUILD_ROWS: u64 = 5_000;
const BATCH_ROWS: u64 = 100;
const FAN_OUT: u64 = 500;

fn main() {
    let mut guard = RatioGuard::new(Ratio::whole(100), 10_000, Counting::Sum);
    let mut counts = Counts::new(1);
    counts.original = BUILD_ROWS;
    for batch in 1.. {
        counts.original += BATCH_ROWS;
        counts.joins[0].probed += BATCH_ROWS;
        counts.joins[0].out += BATCH_ROWS * FAN_OUT;
        if let Some(cancellation) = guard.review(&counts) {
            let test = guard.test(&counts);
            println!("Batch {batch}: {} joined rows, and {} allowed. {cancellation:?}", test.joined, test.allowed);
            break;
        }
    }
}
