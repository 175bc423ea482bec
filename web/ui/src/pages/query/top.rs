//! A sort's sentences and, under a LIMIT, its stage: the top rows, and the threshold as it rises.

use cutoff_core::operators::sort::Step;
use cutoff_core::run::{Kind, NodeId, Stage};

use super::plain;
use crate::format::{counted, grouped, share};
use crate::state::Run;
use crate::view::Sentence;
use crate::widgets::{Area, Drawing, Path, area, clipped, staircase, text_width};

const LINE: f64 = 18.0;
const HEIGHT: f64 = 196.0;

pub fn tell(stage: &Stage, step: &Step) -> Sentence {
    let seen = counted(step.seen, "row");
    let Stage::Top(top) = *stage else {
        return Sentence::new(
            format!("The sort has seen all {seen}."),
            "Only now can it return the first.".into(),
            "no LIMIT → keep every row".into(),
        );
    };
    let batch = counted(step.batch_rows, "row");
    let admitted = grouped(step.batch_admitted);
    let (lead, rest, rule) = match (&step.threshold, &step.raised_from) {
        _ if step.is_finished => (
            format!("The sort has seen all {seen}, and has its top {}.", grouped(top.min(step.seen))),
            format!("It dropped {} at a glance.", grouped(step.seen - step.admitted)),
            format!("{} of {seen} got in", grouped(step.admitted)),
        ),
        (None, _) => (
            format!("The sort takes {batch}."),
            "It has no threshold until it has enough rows to cut back.".into(),
            format!("{} held, for a top {}", grouped(step.admitted), grouped(top)),
        ),
        (Some(now), Some(before)) => (
            "The sort's threshold rises.".into(),
            format!(
                "Of {batch}, {admitted} beat the old one, and the last of the top {} is now {}.",
                grouped(top),
                now.keys
            ),
            format!("threshold {before} → {}", now.keys),
        ),
        (Some(now), None) if step.admitted == step.seen => (
            format!("The sort has a top {}, and with it a threshold.", grouped(top)),
            "From now on, a row that does not beat the last of them is dropped at a glance.".into(),
            format!("threshold = {}", now.keys),
        ),
        (Some(now), None) => (
            format!(
                "Of {batch}, {} beat the sort's threshold.",
                if step.batch_admitted == 0 { "none" } else { &admitted }
            ),
            "The others are dropped at a glance.".into(),
            format!("no better than {} → drop", now.keys),
        ),
    };
    Sentence::new(lead.clone(), rest, rule).or_discreetly(lead)
}

fn steps(run: &Run, node: NodeId, cursor: usize) -> Vec<&Step> {
    run.past_of(node, cursor)
        .filter_map(|kind| if let Kind::Sort(step) = kind { Some(&**step) } else { None })
        .collect()
}

pub fn draw(run: &Run, cursor: usize, horizon: usize, node: NodeId, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let past = steps(run, node, cursor);
    let [seen, admitted] = past.last().map_or([0; 2], |step| [step.seen, step.admitted]);
    let figures = [
        ("Rows seen", seen, String::new()),
        ("Got in", admitted, String::new()),
        ("Dropped at a glance", seen - admitted, String::new()),
    ];
    let top = plain::figures(&mut drawing, width, &figures) + 10.0;
    let (chart, list) = match width >= 480.0 {
        true => (area(0.0, top, width * 0.58, HEIGHT), area(width * 0.64, top, width * 0.36, HEIGHT)),
        false => (area(0.0, top, width, HEIGHT), area(0.0, top + HEIGHT + 12.0, width, HEIGHT)),
    };
    drawing.group("", &|drawing| rise(drawing, chart, &past, &steps(run, node, horizon)));
    drawing.group("", &|drawing| past.last().into_iter().for_each(|step| top_rows(drawing, list, step)));
    drawing.height = list.bottom();
    drawing
}

/// Up is harder to beat, in either direction of the sort. Thresholds that are not numbers are evenly spaced.
fn rise(drawing: &mut Drawing, at: Area, past: &[&Step], all: &[&Step]) {
    drawing.text("strong", (at.x, at.y + 10.0), "The threshold as the rows come in");
    let mut thresholds = Vec::from_iter(all.iter().filter_map(|step| step.threshold.as_ref()));
    thresholds.dedup();
    let (Some(first), Some(last), Some(end)) = (thresholds.first(), thresholds.last(), all.last()) else {
        return drawing.text("", (at.x, at.y + 30.0), "There are too few rows to have one.");
    };
    let margin = (text_width(&first.keys).max(text_width(&last.keys)) + 8.0).min(at.width * 0.42);
    let plot = area(at.x + margin, at.y + 26.0, at.width - margin, at.height - 52.0);
    let point = |step: &&Step| {
        let threshold = step.threshold.as_ref()?;
        let height = match (first.level, last.level, threshold.level) {
            (Some(first), Some(last), Some(own)) if first != last => (own - first) / (last - first),
            _ if thresholds.len() == 1 => 1.0,
            _ => share(thresholds.iter().position(|known| *known == threshold)? as u64, thresholds.len() as u64 - 1),
        };
        Some((plot.x + plot.width * share(step.seen, end.seen), plot.bottom() - plot.height * height))
    };
    let points = Vec::from_iter(past.iter().filter_map(point));
    let floor = plot.bottom() + 6.0;
    drawing.line("axis", (plot.x, plot.y), (plot.x, floor));
    drawing.line("axis", (plot.x, floor), (plot.right(), floor));
    drawing.text("end", (plot.x - 5.0, plot.y + 4.0), &clipped(&last.keys, margin));
    drawing.text(
        "end",
        (plot.x - 5.0, plot.bottom() + 4.0),
        &clipped(if thresholds.len() > 1 { &first.keys } else { "" }, margin),
    );
    drawing.text("end", (plot.right(), floor + 15.0), &counted(end.seen, "row"));
    let line = staircase(&points);
    if let (Some(start), Some(now)) = (points.first(), points.last()) {
        drawing
            .path("region accent", Path::through(&[&[(start.0, floor)], line.as_slice(), &[(now.0, floor)]].concat()));
        drawing.path("line accent", Path::through(&line));
        drawing.circle("fill accent ringed", *now, 4.5);
    }
}

fn top_rows(drawing: &mut Drawing, at: Area, step: &Step) {
    drawing.text("strong", (at.x, at.y + 10.0), "The top rows' keys");
    for (place, keys) in step.listed.iter().enumerate() {
        let line = at.strip(16.0 + place as f64 * LINE, LINE - 1.0);
        let is_threshold =
            place + 1 == step.listed.len() && step.threshold.as_ref().is_some_and(|threshold| threshold.keys == *keys);
        drawing.rect(if is_threshold { "outlined accent" } else { "well" }, line, 3.0);
        drawing.text("end", (line.x + 20.0, line.y + 13.0), &(place + 1).to_string());
        let label = if is_threshold { "threshold" } else { "" };
        drawing.text("strong", (line.x + 28.0, line.y + 13.0), &clipped(keys, line.width - 36.0 - text_width(label)));
        drawing.text("end accent", (line.right() - 6.0, line.y + 13.0), label);
    }
}
