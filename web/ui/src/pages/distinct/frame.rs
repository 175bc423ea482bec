//! The state of a DISTINCT at a cursor, read from the trace.

use cutoff_core::distinct::{Action, Config, Flush, LeafState, Outline, Step, Totals};
use cutoff_core::run::{Event, Kind};

use crate::state::Run;

pub struct Frame<'a> {
    pub outline: &'a Outline,
    pub config: &'a Config,
    /// Up to and including the cursor.
    events: &'a [Event],
    pub leaves: Vec<LeafState>,
    pub totals: Totals,
}

pub fn steps(events: &[Event]) -> impl DoubleEndedIterator<Item = &Step> {
    events.iter().filter_map(|event| if let Kind::Distinct(step) = &event.kind { Some(&**step) } else { None })
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let (outline, events) = (run.outline.distinct.as_ref()?, run.events.get(..=cursor)?);
        let mut leaves = vec![LeafState::default(); outline.servers as usize];
        steps(events).for_each(|step| leaves[step.server as usize] = step.leaf);
        let mut totals = steps(events).next_back().map(|step| step.totals).unwrap_or_default();
        if let Some(summary) = run.summary_at(cursor).and_then(|summary| summary.distinct.as_ref()) {
            leaves.clone_from(&summary.leaves);
            totals = summary.totals;
        }
        Some(Self { outline, config: &outline.config, events, leaves, totals })
    }

    /// The step at the cursor, unless that is the start or the end.
    pub fn now(&self) -> Option<&'a Step> {
        steps(&self.events[self.events.len() - 1..]).next()
    }

    pub fn is_end(&self) -> bool {
        self.events.last().is_some_and(|event| event.kind == Kind::End)
    }

    pub fn has_merged(&self, wanted: usize) -> bool {
        steps(self.events)
            .any(|step| matches!(step.action, Action::Merge { segment, .. } if segment as usize == wanted))
    }

    /// The server that acted last.
    pub fn acting(&self) -> usize {
        steps(self.events).next_back().map_or(0, |step| step.server as usize)
    }

    /// One server's steps, the latest first.
    pub fn history(&self, server: usize) -> impl Iterator<Item = &'a Step> + use<'a> {
        steps(self.events).rev().filter(move |step| step.server as usize == server)
    }

    pub fn last_flush(&self, server: usize) -> Option<(&'a Step, &'a Flush)> {
        self.history(server)
            .find_map(|step| if let Action::Flush(flush) = &step.action { Some((step, flush)) } else { None })
    }

    /// The latest step that fed a server's tracker.
    pub fn last_fed(&self, server: usize) -> Option<&'a Step> {
        let is_own = |step: &Step| self.config.shares_tracker || step.server as usize == server;
        steps(self.events).rev().find(|step| step.fed.is_some() && is_own(step))
    }

    /// Whether a server has taken the exit before enough values were sent. Servers that share a tracker are judged
    /// together, once all have sent what they held.
    pub fn has_stopped_too_soon(&self, server: usize) -> bool {
        let can_be_judged = !self.config.shares_tracker || self.leaves.iter().all(|leaf| leaf.end.is_some());
        can_be_judged
            && self.config.limit.is_some()
            && self.config.has_stopped_below_limit(&self.leaves[server], &self.totals)
    }

    /// How many segments were dealt to a server.
    pub fn dealt(&self, server: usize) -> u32 {
        self.outline.segments.saturating_sub(server as u32).div_ceil(self.outline.servers)
    }

    /// The number, from 1, of a server's segment at `place`.
    pub fn segment_number(&self, server: usize, place: u32) -> u32 {
        place * self.outline.servers + server as u32 + 1
    }
}
