//! Joined against original, with the region in which the guard cancels.

use super::frame::{Frame, steps};
use crate::format::{grouped, share, significant};
use crate::state::Run;
use crate::widgets::{Axis, Chart, Dash, Mark, Point, Series, Tone};
use cutoff_core::decisions::join::{Cause, Counting, Test};
use cutoff_core::run::Event;
use cutoff_core::scenario::Domain;

fn point(test: &Test) -> Point {
    (test.original as f64, test.joined as f64)
}

/// A log axis has no 0, so the path starts with the first joined row. Per join, it follows the one that was tested last.
fn path(events: &[Event]) -> Vec<Point> {
    let join = steps(events).next_back().and_then(|last| last.test.join);
    let place = |step: &cutoff_core::decisions::join::Step| match join {
        Some(join) => {
            ((step.counts.joins[join].input + step.counts.joins[join].built) as f64, step.counts.joins[join].out as f64)
        }
        None => point(&step.test),
    };
    steps(events).map(place).filter(|&(_, joined)| joined > 0.0).collect()
}

pub fn of(run: &Run, cursor: usize, pinned: Option<&Run>) -> Option<Chart> {
    let frame = Frame::at(run, cursor)?;
    let (rule, test) = (&frame.outline.settings.guard, &frame.test);
    // A user's rule may read anything, so it has no region on these two axes.
    let ratio =
        if frame.outline.settings.tests_ratio() { rule.ratio.millionths() as f64 / Domain::ONE as f64 } else { 0.0 };
    let floor = rule.floor as f64;
    let pinned = pinned.map(|run| path(&run.events)).unwrap_or_default();

    // The axes hold the whole run and the edge of the region, so they stay still during playback.
    let all: Vec<Point> = steps(&run.events)
        .map(|step| point(&step.test))
        .filter(|point| point.1 > 0.0)
        .chain(path(&run.events))
        .chain(pinned.clone())
        .collect();
    let ends = |read: fn(&Point) -> f64| {
        (all.iter().map(read).reduce(f64::min).unwrap_or(1.0), all.iter().map(read).fold(1.0, f64::max))
    };
    let ((left, right), (low, high)) = (ends(|point| point.0), ends(|point| point.1));
    let (left, right) = (left / 1.5, right * 1.5);
    let edge = |original: f64| (ratio * original).max(floor);
    let (low, high) = if ratio > 0.0 { (low.min(edge(left)), high.max(edge(right))) } else { (low, high) };
    // The region's label needs the same share of the height, however many decades the axis spans.
    let (bottom, top) = (low / 2.0, high * (high / low).powf(0.24).max(6.0));
    let names = if rule.counting == Counting::PerJoin {
        ["the tested join's inputs", "its output"]
    } else {
        ["original rows", "joined rows"]
    };
    let mut chart = Chart {
        height: 222.0,
        ..Chart::new(Axis::log(names[0], left.max(0.9), right), Axis::log(names[1], bottom.max(0.9), top))
    };

    let now = format!(
        "this query: {} joined, {} × original",
        grouped(test.joined),
        significant(share(test.joined, test.original), 5)
    );
    chart.series.push(Series::new(now, Tone::Accent, Dash::Solid, path(&run.events[..=cursor])));
    if ratio > 0.0 {
        let left = chart.x.from;
        let boundary: Vec<Point> =
            [left, (floor / ratio).clamp(left, right), right].map(|original| (original, edge(original))).into();
        let region = [(left, top)].into_iter().chain(boundary.clone()).chain([(right, top)]);
        chart.marks.push(Mark::Region(Tone::Bad, region.collect(), "cancelled in here".into()));
        chart.series.push(Series::new("max(ratio × original, floor)".into(), Tone::Bad, Dash::Dashed, boundary));
    }
    if !pinned.is_empty() {
        chart.series.push(Series::new("A, pinned".into(), Tone::Warn, Dash::Dotted, pinned));
    }
    chart.marks.extend(match frame.step.and_then(|step| step.cancellation.as_ref()) {
        Some(cancellation) if matches!(cancellation.cause, Cause::Ratio | Cause::Rule) => {
            Some(Mark::Cross(point(test), String::new()))
        }
        _ => (test.joined > 0).then(|| Mark::Dot(Tone::Accent, point(test), String::new())),
    });
    Some(chart)
}
