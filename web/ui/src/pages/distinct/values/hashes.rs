//! A theta sketch of a tiny table: each value lies at its hash, and is kept below theta or discarded above it.

use cutoff_core::sort::SharedSort;

use super::super::frame::Frame;
use crate::format::{counted, grouped, significant};
use crate::view::Scene;
use crate::widgets::{Area, Drawing, Look, Palette, area};

const TOP: f64 = 26.0;
const HEIGHT: f64 = 16.0;
const ROW: f64 = HEIGHT + 1.5;

struct Hashed<'a> {
    text: &'a str,
    dot: u32,
    /// The first segment that has it.
    segment: usize,
}

pub fn draw(scene: Scene) -> Option<Drawing> {
    let (frame, width) = (Frame::at(scene.run, scene.cursor)?, scene.width);
    let mut values = Vec::new();
    for (segment, cells) in scene.run.outline.decisions.distinct.as_ref()?.values.as_ref()?.iter().enumerate() {
        for cell in cells {
            values.push(Hashed { text: &cell.text, dot: cell.dot?, segment });
        }
    }
    values.order_by_key(|value| (value.dot, value.segment));
    values.dedup_by_key(|value| value.dot);
    let fed = frame.last_fed(0);
    let sketch = fed.and_then(|step| step.sketch.as_ref());
    // A larger sketch tells only some of its hashes.
    if frame.config.nominal_entries() > 64 {
        return None;
    }

    let palette = Palette::of(values.iter().map(|value| value.text));
    let pill = palette.pill_width();
    let x = |share: f64| pill / 2.0 + share * (width - pill);
    let rows = stacked(values.iter().map(|value| x(f64::from(value.dot) / f64::from(u32::MAX))), pill + 1.0);
    let floor = TOP + ROW * rows.iter().map(|&(_, row)| row + 1).max().unwrap_or(1) as f64 + 4.0;
    let theta = sketch.map_or(1.0, |sketch| sketch.theta);

    let mut drawing = Drawing::default();
    drawing.text("title", (0.0, 13.0), "Each value, at its hash");
    drawing.rect("tint accent glide", area(0.0, TOP - 4.0, x(theta), floor - TOP + 4.0), 4.0);
    let heard = fed.map_or(0, |step| step.leaf.merged as usize);
    let is_kept = |value: &Hashed| sketch.is_some_and(|sketch| sketch.dots.contains(&value.dot));
    let is_below_theta = |value: &Hashed| f64::from(value.dot) / f64::from(u32::MAX) < theta;
    drawing.group("small-pills", &|drawing| {
        for (value, &(centre, row)) in values.iter().zip(&rows) {
            let at = area(centre - pill / 2.0, floor - 2.0 - ROW * (row + 1) as f64, pill, HEIGHT);
            let (at, look) = match is_kept(value) {
                true => (at, Look::Solid),
                false if value.segment < heard && !is_below_theta(value) => (at, Look::Faded),
                false => (Area { y: 0.0, ..at }, Look::Hidden),
            };
            drawing.pill(value.text, palette.hue(value.text), at, look);
        }
    });
    drawing.line("axis", (0.0, floor), (width, floor));
    drawing.text("", (x(0.0) - 3.0, floor + 15.0), "0");
    drawing.text("end", (x(1.0) + 3.0, floor + 15.0), if theta < 0.9 { "1" } else { "" });
    drawing.moved("pill", (x(theta), 0.0), &|mark| {
        mark.line("rule", (0.0, TOP - 6.0), (0.0, floor + 4.0));
        mark.text("strong end", (3.0, floor + 16.0), &format!("θ = {}", significant(theta, 3)));
    });
    let (kept, estimate) = sketch.map_or((0, 0), |sketch| (sketch.retained, sketch.estimate));
    let truth =
        if frame.config.checks_each_segment { String::new() } else { format!("; truly {}", frame.totals.distinct) };
    let unit = format!("estimated: {} kept ÷ θ{truth}", counted(kept.into(), "hash"));
    drawing.count((0.0, floor + 42.0), "", &grouped(estimate), &unit);
    drawing.height = floor + 48.0;
    Some(drawing)
}

/// Gives each of some rising places the lowest row in which it has `room` to itself.
fn stacked(centres: impl Iterator<Item = f64>, room: f64) -> Vec<(f64, usize)> {
    let mut last_in_row: Vec<f64> = Vec::new();
    let place = |centre: f64| {
        let row = last_in_row.iter().position(|&last| centre - last >= room).unwrap_or(last_in_row.len());
        last_in_row.resize(last_in_row.len().max(row + 1), centre);
        last_in_row[row] = centre;
        (centre, row)
    };
    centres.map(place).collect()
}
