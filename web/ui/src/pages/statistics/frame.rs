//! The state of the catalog's table at a cursor, read from the trace.

use cutoff_core::decisions::statistics::{Question, Snapshot, Step};
use cutoff_core::run::Kind;

use crate::state::Run;

pub struct Frame<'a> {
    /// At the very start, the first one: the segments are online, and the broker has yet to read them.
    pub snapshot: &'a Snapshot,
    pub has_started: bool,
    /// How far down its tree the resolver is.
    pub asked: Option<Question>,
}

pub fn snapshot(kind: &Kind) -> Option<&Snapshot> {
    if let Kind::Statistics(Step::Changed(snapshot)) = kind { Some(snapshot) } else { None }
}

pub fn snapshots(run: &Run) -> impl Iterator<Item = &Snapshot> {
    run.events.iter().filter_map(|event| snapshot(&event.kind))
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let latest = run.events.get(..=cursor)?.iter().rev().find_map(|event| snapshot(&event.kind));
        let asked = match &run.events[cursor].kind {
            Kind::Start => None,
            Kind::Statistics(Step::Changed(snapshot)) => snapshot.event.map(|_| Question::Verdict),
            Kind::Statistics(Step::Asked(question)) => Some(*question),
            _ => Some(Question::Verdict),
        };
        Some(Self { snapshot: latest.or_else(|| snapshots(run).next())?, has_started: latest.is_some(), asked })
    }

    pub fn is_hybrid(&self) -> bool {
        self.snapshot.counts.answer.sides.iter().all(Option::is_some)
    }
}
