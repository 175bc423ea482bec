//! The state of the joins at a cursor, read from the trace.

use cutoff_core::decisions::join::{Counts, Outline, Step, Test};
use cutoff_core::run::{Event, Kind};

use crate::state::Run;

pub struct Frame<'a> {
    pub outline: &'a Outline,
    /// The latest step, unless the run has only started.
    pub step: Option<&'a Step>,
    pub counts: Counts,
    pub test: Test,
    pub is_end: bool,
}

pub fn step(kind: &Kind) -> Option<&Step> {
    if let Kind::Join(step) = kind { Some(step) } else { None }
}

pub fn steps(events: &[Event]) -> impl DoubleEndedIterator<Item = &Step> {
    events.iter().filter_map(|event| step(&event.kind))
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let (outline, events) = (run.outline.decisions.join.as_ref()?, run.events.get(..=cursor)?);
        let step = steps(events).next_back();
        let counts = step.map_or(Counts::new(outline.joins.len()), |step| step.counts.clone());
        Some(Self {
            outline,
            step,
            test: outline.settings.guard.test(&counts),
            counts,
            is_end: events[cursor].kind == Kind::End,
        })
    }
}
