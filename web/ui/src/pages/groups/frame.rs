//! What is known of trimming at one step of a run.

use cutoff_core::decisions::groups::{Act, Outline, Picture, Step, Summary, Totals};
use cutoff_core::run::Kind;

use crate::state::Run;

pub fn step(kind: &Kind) -> Option<&Step> {
    if let Kind::Groups(step) = kind { Some(step) } else { None }
}

pub struct Frame<'a> {
    pub outline: &'a Outline,
    /// Those of the whole run, once it has finished.
    pub summary: Option<&'a Summary>,
    pub picture: Option<&'a Picture>,
    /// The steps up to the cursor.
    pub past: Vec<&'a Step>,
    /// Those after it.
    future: Vec<&'a Step>,
    pub totals: Totals,
    pub is_answered: bool,
    /// Whether the cursor is on the last step, where the truth is shown.
    pub is_judged: bool,
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let past = Vec::from_iter(run.events.iter().take(cursor + 1).filter_map(|event| step(&event.kind)));
        let summary = run.summary().and_then(super::of);
        Some(Self {
            outline: run.outline.decisions.groups.as_ref()?,
            picture: summary.and_then(|summary| summary.picture.as_deref()),
            totals: past.last().map(|step| step.totals).unwrap_or_default(),
            is_answered: past.iter().any(|step| matches!(step.act, Act::Answered { .. })),
            is_judged: run.summary_at(cursor).is_some(),
            summary,
            past,
            future: run.events.iter().skip(cursor + 1).filter_map(|event| step(&event.kind)).collect(),
        })
    }

    /// How many segments a server has merged so far, and how many in the whole trace.
    pub fn segments_of(&self, server: u32) -> (u64, u64) {
        let is_merge = |step: &&&Step| step.server == Some(server) && matches!(step.act, Act::Merged { .. });
        let [past, future] = [&self.past, &self.future].map(|steps| steps.iter().filter(is_merge).count() as u64);
        (past, past + future)
    }
}
