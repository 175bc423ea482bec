//! Asks for the row count of a table as it gains a realtime side, and then upserts.
//!
//! Run it with `cargo run --example resolver`.

use cutoff_core::rules::{Resolver, SegmentRow, Side};

const DAY: i64 = 86_400_000;

/// A segment of 1,000 docs for each day.
fn days(days: std::ops::Range<i64>) -> Vec<SegmentRow> {
    days.map(|day| SegmentRow::committed(1_000, day * DAY..=(day + 1) * DAY - 1)).collect()
}

fn main() {
    let offline = Resolver::default().with_side(Side::Offline, days(0..10));
    // Both sides hold days 8 and 9. The boundary keeps them from being counted twice.
    let hybrid = offline.clone().with_side(Side::Realtime, days(8..12)).with_boundary(9 * DAY - 1);
    let upserting = hybrid.clone().with_upserts();
    let just_started = hybrid.clone().with_side(Side::Realtime, vec![SegmentRow::consuming()]);
    for (name, resolver) in
        [("offline", offline), ("hybrid", hybrid), ("upsert", upserting), ("just started", just_started)]
    {
        let answer = resolver.answer(None);
        println!("{name}: {:?}, {}. Usable: {}.", answer.rows, answer.confidence, answer.confidence.is_usable());
    }
}
