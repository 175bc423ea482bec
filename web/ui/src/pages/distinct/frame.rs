//! The state of a DISTINCT at a cursor, read from the trace.

use cutoff_core::decisions::distinct::{Action, Config, Flush, LeafState, Outline, Step, Totals};
use cutoff_core::run::{Event, Kind};

use crate::state::Run;

pub struct Frame<'a> {
    pub outline: &'a Outline,
    pub config: &'a Config,
    /// Up to and including the cursor.
    events: &'a [Event],
    pub leaves: Vec<LeafState>,
    pub totals: Totals,
    /// Of the driving table, whether or not they passed the filter.
    pub rows_read: u64,
}

/// What has become of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Merged,
    ReadAhead,
    /// A worker has come to it, and the filter has ruled it out.
    Skipped,
    Unread,
}

/// How many segments have met each fate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fates {
    pub merged: u32,
    pub read_ahead: u32,
    pub skipped: u32,
    pub unread: u32,
}

pub fn steps(events: &[Event]) -> impl DoubleEndedIterator<Item = &Step> {
    events.iter().filter_map(|event| if let Kind::Distinct(step) = &event.kind { Some(&**step) } else { None })
}

/// The totals after each step. A step's own include what other servers are in the middle of, which no step has told yet
/// and the stage does not draw. So the segments and their docs are added up from each server's latest step.
pub fn totals_told(events: &[Event], servers: u32) -> impl Iterator<Item = Totals> {
    let mut leaves = vec![LeafState::default(); servers as usize];
    let mut told = Totals::default();
    steps(events).map(move |step| {
        let (before, now) = (std::mem::replace(&mut leaves[step.server as usize], step.leaf), step.leaf);
        told = Totals {
            segments_scanned: told.segments_scanned + now.scanned - before.scanned,
            segments_merged: told.segments_merged + now.merged - before.merged,
            docs_scanned: told.docs_scanned + now.docs_scanned - before.docs_scanned,
            position: told.position + now.position - before.position,
            ..step.totals
        };
        told
    })
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let (outline, events) = (run.outline.decisions.distinct.as_ref()?, run.events.get(..=cursor)?);
        let mut leaves = vec![LeafState::default(); outline.servers as usize];
        steps(events).for_each(|step| leaves[step.server as usize] = step.leaf);
        let mut totals = totals_told(events, outline.servers).last().unwrap_or_default();
        let mut rows_read = match outline.servers {
            1 => run.rows_read(cursor),
            _ => leaves.iter().map(|leaf| leaf.rows_read).sum(),
        };
        if let Some(summary) = run.summary_at(cursor).and_then(|summary| summary.decisions.distinct.as_ref()) {
            leaves.clone_from(&summary.leaves);
            totals = summary.totals;
            rows_read = run.rows_read(cursor);
        }
        Some(Self { outline, config: &outline.config, events, leaves, totals, rows_read })
    }

    /// Whether the filter rules a segment out. Segments count from 0.
    pub fn skips(&self, segment: u32) -> bool {
        self.outline.skipped.binary_search(&segment).is_ok()
    }

    /// That of a server's segment at `place`.
    pub fn fate(&self, server: usize, place: u32) -> Fate {
        let leaf = &self.leaves[server];
        match place {
            _ if place >= leaf.scanned => Fate::Unread,
            _ if self.skips(self.segment_number(server, place) - 1) => Fate::Skipped,
            _ if place >= leaf.merged => Fate::ReadAhead,
            _ => Fate::Merged,
        }
    }

    pub fn fates(&self, servers: std::ops::Range<usize>) -> Fates {
        let mut fates = Fates::default();
        for server in servers {
            for place in 0..self.dealt(server) {
                *match self.fate(server, place) {
                    Fate::Merged => &mut fates.merged,
                    Fate::ReadAhead => &mut fates.read_ahead,
                    Fate::Skipped => &mut fates.skipped,
                    Fate::Unread => &mut fates.unread,
                } += 1;
            }
        }
        fates
    }

    pub fn all_fates(&self) -> Fates {
        self.fates(0..self.leaves.len())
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

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use cutoff_core::json;
    use cutoff_core::scenario::settings::{QUEUE_SLOTS, SERVERS};

    use super::*;
    use crate::state::{Action, Landing};
    use crate::testing::{opened, settle};

    /// The flights of each day of January, which are its segments.
    fn docs_by_segment(run: &Run) -> Vec<u64> {
        let mut docs = vec![0; 31];
        let mut before = 0;
        for step in steps(&run.events) {
            if let cutoff_core::decisions::distinct::Action::Merge { segment, .. } = step.action {
                docs[segment as usize] = step.totals.position - std::mem::replace(&mut before, step.totals.position);
            }
        }
        docs
    }

    #[test]
    fn at_every_step_the_totals_are_those_of_the_segments_that_are_drawn() {
        let mut state = opened("Distinct", "January");
        settle(&mut state, Action::Set(&cutoff_core::scenario::settings::LIMIT, Some(1_000_000)));
        let docs = docs_by_segment(state.lab().shown().unwrap());
        assert_eq!(docs.iter().sum::<u64>(), 27_004);
        for (servers, slots) in [(1, 1), (2, 1), (3, 5), (8, 1), (8, 100), (40, 1)] {
            let mut state = opened("Distinct", "January");
            settle(&mut state, Action::Set(&SERVERS, Some(servers)));
            settle(&mut state, Action::Set(&QUEUE_SLOTS, Some(slots)));
            let run = state.lab().shown().unwrap();
            for cursor in 0..=run.last() {
                let frame = Frame::at(run, cursor).unwrap();
                let servers = frame.outline.servers;
                let fate = |segment: u32| frame.fate((segment % servers) as usize, segment / servers);
                let drawn = |fates: &[Fate]| {
                    let segments = (0..31).filter(|&segment| fates.contains(&fate(segment)));
                    (segments.clone().count() as u32, segments.map(|segment| docs[segment as usize]).sum())
                };
                let (totals, at) = (frame.totals, format!("step {cursor} on {servers} servers"));
                assert_eq!(drawn(&[Fate::Merged]), (totals.segments_merged, totals.position), "{at}");
                assert_eq!(
                    drawn(&[Fate::Merged, Fate::ReadAhead]),
                    (totals.segments_scanned, totals.docs_scanned),
                    "{at}"
                );
                assert_eq!(frame.rows_read, totals.docs_scanned, "{at}");
                assert_eq!(frame.leaves.iter().map(|leaf| leaf.emitted).sum::<u64>(), totals.emitted, "{at}");
            }
        }
    }

    #[test]
    fn a_skipped_segment_is_never_said_to_be_read() {
        for servers in [1, 3] {
            let mut state = opened("Distinct", "January");
            let mut scenario = (*state.lab().scenario).clone();
            let filter = r#"{"compare": [{"column": "day"}, ">=", {"number": "22"}]}"#;
            scenario.query.as_mut().unwrap().filter = Some(json::parse(filter, "").unwrap());
            SERVERS.set(&mut scenario, Some(servers));
            settle(&mut state, Action::Load(Rc::new(scenario), Landing::Verdict));
            let run = state.lab().shown().unwrap();
            for cursor in 0..=run.last() {
                let told = crate::pages::sentence(&state, cursor);
                let text = format!("{} {}", told.lead, told.rest);
                for number in 1..=21 {
                    let wrong = [
                        format!("scans segment {number} "),
                        format!("ahead to segment {number}."),
                        format!("Segment {number} is merged"),
                    ];
                    assert!(!wrong.iter().any(|words| text.contains(words)), "{text}");
                }
                assert!(cursor < run.last() || text.contains("skipped 21 of 31 segments"), "{text}");
            }
            let fates = Frame::at(run, run.last()).unwrap().all_fates();
            assert_eq!(fates, Fates { merged: 10, skipped: 21, ..Fates::default() });
        }
    }
}
