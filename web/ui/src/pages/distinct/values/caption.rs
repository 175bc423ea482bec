//! What a compact figure says of a tiny DISTINCT. It names the values, and needs none of Pinot's terms.

use cutoff_core::decisions::distinct::{Action, End, Mode, Step};

use super::super::frame::Frame;
use super::journey::Journeys;
use crate::format::{counted, grouped, listed};
use crate::state::Run;

/// More values than this are counted, and not named.
const MOST_NAMED: usize = 3;

fn named(values: &[&str]) -> String {
    if values.len() <= MOST_NAMED { listed(values) } else { counted(values.len() as u64, "value") }
}

/// `ATL was`, or `ATL and BOS were`.
fn were(values: &[&str]) -> String {
    format!("{} {}", named(values), if values.len() == 1 { "was" } else { "were" })
}

fn split(step: &Step) -> (Vec<&str>, Vec<&str>) {
    let those = |repeat| step.values.iter().filter(|value| value.repeat == repeat).map(|value| &*value.text).collect();
    (those(false), those(true))
}

pub fn caption(run: &Run, cursor: usize) -> Option<String> {
    let frame = Frame::at(run, cursor)?;
    let Some(journeys) = Journeys::of(run) else {
        return run.outline.decisions.distinct.as_ref()?.values.as_ref().and(of_sketch(&frame));
    };
    let Some(step) = frame.now() else {
        return if frame.is_end() { ending(run, &frame, &journeys) } else { Some(opening(&frame)) };
    };
    let (fresh, repeats) = split(step);
    Some(match step.action {
        Action::Scan { segment, .. } => scanned(&frame, segment),
        Action::Merge { segment, added, .. } => {
            let brought =
                if added == 0 { "nothing new".into() } else { named(&fresh[..fresh.len().min(added as usize)]) };
            let known =
                if repeats.is_empty() { String::new() } else { format!(" {} in memory already.", were(&repeats)) };
            format!("Segment {} brings {brought}.{known}", segment + 1)
        }
        Action::Flush(_) => {
            let again = if repeats.is_empty() { String::new() } else { format!(", repeating {}", named(&repeats)) };
            format!("It sends on {}{again}. {}", counted(step.values.len() as u64, "value"), verdict(&frame, step))
        }
        Action::Drain => "The table has run out.".into(),
    })
}

/// A sketch discards only once it has more values than a stage can follow one by one, so these name none.
fn of_sketch(frame: &Frame) -> Option<String> {
    if frame.config.mode != Mode::Estimated || frame.is_end() {
        return None;
    }
    let Some(step) = frame.now() else { return Some(opening(frame)) };
    Some(match step.action {
        Action::Scan { segment, .. } => scanned(frame, segment),
        Action::Merge { segment, added, .. } => format!("Segment {} brings {}.", segment + 1, counted(added, "value")),
        Action::Flush(_) => format!("They are sent on, and hashed. {}", verdict(frame, step)),
        Action::Drain => "The table has run out.".into(),
    })
}

fn scanned(frame: &Frame, segment: u32) -> String {
    let fate = if frame.skips(segment) { "skipped, since none of its rows can match" } else { "read from the table" };
    format!("Segment {} is {fate}.", segment + 1)
}

fn opening(frame: &Frame) -> String {
    let wanted = frame.config.limit.map_or("every different value".into(), |limit| counted(limit, "different value"));
    format!("The query asks for {wanted}.")
}

/// What the exit rule made of a flush.
fn verdict(frame: &Frame, step: &Step) -> String {
    let reason = match frame.config.mode {
        _ if step.leaf.end == Some(End::Satisfied) => return "That is enough, so the scan stops.".into(),
        _ if step.leaf.end == Some(End::Drained) => return "The table has run out.".into(),
        Mode::RowCounter => format!("That makes {} sent", counted(step.leaf.tracked, "row")),
        Mode::Exact => format!("That makes {} sent", counted(step.leaf.tracked, "different value")),
        Mode::Estimated => format!("The sketch vouches for {}", counted(step.leaf.tracked, "value")),
        Mode::Custom => format!("Your rule is {}", step.leaf.end.is_some()),
        _ => "Nothing keeps count".into(),
    };
    format!("{reason}, so the scan {}.", if step.leaf.end.is_some() { "stops" } else { "goes on" })
}

fn ending(run: &Run, frame: &Frame, journeys: &Journeys) -> Option<String> {
    let (summary, repeats) = (run.summary()?, journeys.repeats(run.last()));
    let (used, segments) = (frame.totals.segments_merged, counted(frame.outline.segments.into(), "segment"));
    let rows = counted(summary.row_count, "row");
    Some(match summary.missing {
        0 if used < frame.outline.segments => {
            format!("The scan stopped after {used} of {segments}, with the full {rows}.")
        }
        0 if !frame.outline.skipped.is_empty() => format!("The scan read all that could match, and returns {rows}."),
        0 => format!("The scan used the whole table, and returns {rows}."),
        _ if repeats.is_empty() => {
            format!("The scan stopped too soon, so the result is {} short.", grouped(summary.missing))
        }
        _ => format!(
            "The scan stopped with {} sent. But {} sent more than once.",
            counted(frame.totals.emitted, "row"),
            were(&repeats)
        ),
    })
}
