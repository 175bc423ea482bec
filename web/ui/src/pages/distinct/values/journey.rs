//! Where each value of a tiny table goes, read from the whole trace.

use cutoff_core::decisions::distinct::{Action, Cell, Detail, Gate};
use cutoff_core::run::Kind;
use cutoff_core::scenario::Shape;

use super::super::frame::Frame;
use crate::state::Run;

/// More rows than this are drawn as totals. The engine records no more, either.
const MOST_ROWS: u64 = 48;

/// One row of the table. Events are named by their places in the trace.
pub struct Journey<'a> {
    pub text: &'a str,
    /// Its segment, and its place there.
    pub home: (usize, usize),
    pub merged_at: Option<usize>,
    /// The flush that it ends up in, and its value's place in that.
    pub seat: Option<(usize, usize)>,
    /// Whether the accumulator had its value already.
    pub is_absorbed: bool,
    /// Its place in the result, if it is the first of its value to be sent and LIMIT has room.
    pub row: Option<usize>,
}

pub struct Sent<'a> {
    pub at: usize,
    pub values: &'a [Detail],
}

pub struct Journeys<'a> {
    pub segments: &'a [Vec<Cell>],
    pub flushes: Vec<Sent<'a>>,
    pub rows: Vec<Journey<'a>>,
}

impl<'a> Journeys<'a> {
    /// With ORDER BY or OFFSET, values leave the accumulator or the result in ways that pills do not show.
    pub fn of(run: &'a Run) -> Option<Self> {
        let (segments, frame) =
            (run.outline.decisions.distinct.as_ref()?.values.as_deref()?, Frame::at(run, run.last())?);
        let is_plain = frame.config.gate != Gate::OrderBy && frame.config.offset == 0;
        let is_result = run.scenario.query.as_ref().is_some_and(|query| query.is_chain() && query.order_by.is_empty());
        // The trace names a value by its text.
        let cells = || segments.iter().flatten();
        let is_ambiguous = cells().any(|one| cells().any(|other| one.text == other.text && one.hash != other.hash));
        if !is_plain || !is_result || is_ambiguous || frame.outline.docs > MOST_ROWS || frame.outline.segments > 12 {
            return None;
        }
        let mut journeys = Self { segments, flushes: Vec::new(), rows: Vec::new() };
        for (segment, cells) in segments.iter().enumerate() {
            let row = |(place, cell): (usize, &'a Cell)| Journey {
                text: &cell.text,
                home: (segment, place),
                merged_at: None,
                seat: None,
                is_absorbed: false,
                row: None,
            };
            journeys.rows.extend(cells.iter().enumerate().map(row));
        }
        for (index, event) in run.events.iter().enumerate() {
            let Kind::Distinct(step) = &event.kind else { continue };
            match step.action {
                Action::Merge { segment, .. } => journeys.merge(segment as usize, index),
                Action::Flush(_) if !step.values.is_empty() => {
                    journeys.flush(Sent { at: index, values: &step.values }, frame.config.limit);
                }
                _ => {}
            }
        }
        Some(journeys)
    }

    fn merge(&mut self, segment: usize, at: usize) {
        self.rows.iter_mut().filter(|row| row.home.0 == segment).for_each(|row| row.merged_at = Some(at));
    }

    fn flush(&mut self, sent: Sent<'a>, limit: Option<u64>) {
        let (number, since) = (self.flushes.len(), self.flushes.last().map(|last| last.at));
        for (place, value) in sent.values.iter().enumerate() {
            let arrived = self.rows.iter().filter(|row| row.row.is_some()).count();
            let has_room = (arrived as u64) < limit.unwrap_or(u64::MAX);
            let copies = self.rows.iter_mut().filter(|row| row.merged_at > since && row.text == value.text);
            for (copy, row) in copies.enumerate() {
                row.seat = Some((number, place));
                row.is_absorbed = copy > 0;
                row.row = (copy == 0 && !value.repeat && has_room).then_some(arrived);
            }
        }
        self.flushes.push(sent);
    }

    /// The values that had been sent more than once by an event.
    pub fn repeats(&self, cursor: usize) -> Vec<&'a str> {
        let mut repeats = Vec::new();
        for value in self.flushes.iter().filter(|sent| sent.at <= cursor).flat_map(|sent| sent.values) {
            if value.repeat && !repeats.contains(&&*value.text) {
                repeats.push(&*value.text);
            }
        }
        repeats
    }
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::settings::{EXIT_RULE, FLUSH_THRESHOLD, LIMIT};

    use super::*;
    use crate::state::Action;
    use crate::testing::{opened, settle};

    #[test]
    fn the_values_that_reach_the_result_are_the_engines_rows() {
        let mut state = opened("Distinct", "Tiny");
        for (rule, threshold, limit) in
            (0..3).flat_map(|rule| (0..6).flat_map(move |at| (0..11).map(move |it| (rule, at, it))))
        {
            state.apply(Action::Set(&EXIT_RULE, Some(rule)));
            state.apply(Action::Set(&FLUSH_THRESHOLD, Some(threshold)));
            settle(&mut state, Action::Set(&LIMIT, Some(limit)));
            let run = state.lab().shown().unwrap();
            let journeys = Journeys::of(run).unwrap();
            let mut drawn = Vec::from_iter(journeys.rows.iter().filter_map(|row| Some((row.row?, row.text))));
            drawn.sort_unstable();
            let rows = run.finished.as_ref().unwrap().1.iter().map(|row| row[0].as_deref().unwrap());
            assert_eq!(drawn, Vec::from_iter(rows.enumerate()), "{rule} {threshold} {limit}");
            let sent = journeys.rows.iter().filter(|row| row.seat.is_some() && !row.is_absorbed).count();
            assert_eq!(sent as u64, run.summary().unwrap().decisions.distinct.as_ref().unwrap().totals.emitted);
        }
    }
}
