//! What sweeps and comparisons can read from a DISTINCT.

use cutoff_core::decisions::distinct::{Summary, Totals};
use cutoff_core::run::Kind;

use crate::view::{Counter, Curve};

fn of(summary: &cutoff_core::run::Summary) -> Option<&Summary> {
    summary.decisions.distinct.as_ref()
}

pub fn totals(kind: &Kind) -> Option<&Totals> {
    if let Kind::Distinct(step) = kind { Some(&step.totals) } else { None }
}

pub static COUNTERS: &[Counter] = &[
    Counter::count("docs scanned", |run| Some(of(run)?.totals.docs_scanned)),
    Counter::count("segments merged", |run| Some(of(run)?.totals.segments_merged.into())),
    Counter::count("flushes", |run| Some(of(run)?.totals.flushes.into())),
    Counter::count("rows emitted", |run| Some(of(run)?.totals.emitted)),
    Counter::count("result rows", |run| Some(run.row_count)),
    Counter::count("rows short", |run| Some(run.missing)),
    Counter::count("values hashed", |run| Some(of(run)?.totals.hashed)),
    Counter::count("values sent to a shared tracker", |run| Some(of(run)?.totals.sent_to_tracker)),
    Counter::count("largest table", |run| Some(of(run)?.largest_table)),
    Counter::bytes("peak bytes", |run| Some(of(run)?.peak.together)),
    Counter::bytes("accumulator bytes", |run| Some(of(run)?.peak.accumulator)),
    Counter::bytes("queue bytes", |run| Some(of(run)?.peak.queue)),
    Counter::bytes("tracker bytes", |run| Some(of(run)?.peak.tracker)),
];

/// Those by which designs are compared.
pub static COSTS: &[Counter] = &[
    Counter::count("docs scanned", |run| Some(of(run)?.totals.docs_scanned)),
    Counter::count("values hashed", |run| Some(of(run)?.totals.hashed)),
    Counter::count("sent to tracker", |run| Some(of(run)?.totals.sent_to_tracker)),
    Counter::bytes("tracker bytes", |run| Some(of(run)?.peak.tracker)),
    Counter::bytes("peak bytes", |run| Some(of(run)?.peak.together)),
];

pub static CURVES: &[Curve] = &[
    Curve { label: "distinct values sent", read: |kind| Some(totals(kind)?.distinct) },
    Curve { label: "rows emitted", read: |kind| Some(totals(kind)?.emitted) },
    Curve { label: "docs scanned", read: |kind| Some(totals(kind)?.docs_scanned) },
    Curve { label: "flushes", read: |kind| Some(totals(kind)?.flushes.into()) },
];
