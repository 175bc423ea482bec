//! The state of a window at a cursor, read from the trace.

use cutoff_core::decisions::windows::{Counters, Outline, Step, Version};
use cutoff_core::run::Kind;

use crate::format;
use crate::state::Run;

pub struct Frame<'a> {
    pub outline: &'a Outline,
    /// Up to and including the cursor.
    pub steps: Vec<&'a Step>,
    /// Whether the cursor is on the run's last event.
    pub is_end: bool,
}

pub fn step(kind: &Kind) -> Option<&Step> {
    if let Kind::Windows(step) = kind { Some(step) } else { None }
}

/// The steps up to a cursor. At the run's end, the last is the window as the run left it.
pub fn steps(run: &Run, cursor: usize) -> Vec<&Step> {
    let traced = run.events.iter().take(cursor + 1).filter_map(|event| step(&event.kind));
    traced.chain(run.summary_at(cursor).and_then(super::of).and_then(|summary| summary.last.as_ref())).collect()
}

/// What a version is called at the start of a sentence.
pub fn title(version: Version) -> &'static str {
    match version {
        Version::One => "Version 1",
        Version::Two => "Version 2",
        Version::Written => "Your rule",
    }
}

/// What it is called within one.
pub fn name(version: Version) -> String {
    title(version).to_lowercase()
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let (outline, events) = (run.outline.decisions.windows.as_ref()?, run.events.get(..=cursor)?);
        Some(Self { outline, steps: steps(run, cursor), is_end: events[cursor].kind == Kind::End })
    }

    pub fn now(&self) -> Option<&'a Step> {
        self.steps.last().copied()
    }

    /// Each version that runs, the older first, with its place in a step's sides.
    pub fn versions(&self) -> Vec<(Version, usize)> {
        let place = |version| Some((version, self.outline.versions.iter().position(|&other| other == version)?));
        [Version::One, Version::Two, Version::Written].into_iter().filter_map(place).collect()
    }

    /// A side's counters, `back` steps before the cursor.
    pub fn counters(&self, side: usize, back: usize) -> Counters {
        self.steps.iter().rev().nth(back).map(|step| step.sides[side].counters).unwrap_or_default()
    }

    pub fn time(&self, time: i64) -> String {
        if self.outline.is_timestamp { cutoff_core::table::time::format(time) } else { format::signed(time) }
    }

    pub fn span(&self, span: u64) -> String {
        if self.outline.is_timestamp { format::duration(span) } else { format::grouped(span) }
    }
}

/// A key's value, once the run has finished and named it.
pub fn key_name(run: &Run, key: u32) -> String {
    let names = run.summary().and_then(super::of).into_iter().flat_map(|summary| &summary.key_names);
    match names.into_iter().find(|(named, _)| *named == key) {
        Some((_, name)) if name.is_empty() => "all rows".into(),
        Some((_, name)) => name.clone(),
        None => format!("no. {}", key + 1),
    }
}
