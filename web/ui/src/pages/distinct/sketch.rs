//! The theta sketch itself: the hashes that it keeps, and the bounds that it gives.

use cutoff_core::decisions::distinct::{Config, Family, Sketch, exact_capacity};
use yew::prelude::*;

use super::frame::Frame;
use super::values;
use crate::format::{counted, grouped, significant};
use crate::state::Run;
use crate::view::{Scene, View};
use crate::widgets::{Area, Drawing, Path, area, card, figure, note, text_width};

const PANEL_HEIGHT: f64 = 128.0;

fn frame_with_sketch(run: &Run, cursor: usize) -> Option<Frame<'_>> {
    let has_theta = |config: &Config| config.sketch == Some(Family::Theta) && config.std_dev.is_some();
    Frame::at(run, cursor).filter(|frame| has_theta(frame.config) && !run.outline.is_modelled)
}

pub fn view(view: &View, server: usize) -> Html {
    let (run, cursor) = (view.run.clone(), view.cursor());
    let Some(frame) = frame_with_sketch(&view.run, cursor) else { return Html::default() };
    let entries = frame.config.nominal_entries();
    let one_in = frame.last_fed(server).and_then(|step| step.sketch.as_ref()).map_or(1, |sketch| sketch.one_in);
    let sampled = if one_in > 1 { format!(" One hash in {} is drawn.", grouped(one_in.into())) } else { String::new() };
    let text = format!(
        "Each value hashes to a point between 0 and 1. The sketch keeps the points below θ; once it has more than {}, it lowers θ \
         until {} remain.{sampled}",
        grouped(exact_capacity(entries)),
        grouped(entries.into())
    );
    let picture = figure("The theta sketch", move |width| {
        let mut drawing = values::draw_hashes(Scene { run: &run, cursor, pieces: &[], width }).unwrap_or_default();
        drawing.stack(draw(&run, cursor, Some(server), width).unwrap_or_default());
        drawing
    });
    card("", "Inside the sketch", vec![picture, note(&text)])
}

/// The sketch of one server or, with `None`, of the one that acted last.
pub fn draw(run: &Run, cursor: usize, server: Option<usize>, width: f64) -> Option<Drawing> {
    let frame = frame_with_sketch(run, cursor)?;
    let server = server.unwrap_or(frame.acting());
    let empty = Sketch { theta: 1.0, retained: 0, estimate: 0, upper: 0, one_in: 1, dots: Vec::new() };
    let fed = frame.last_fed(server);
    let sketch = fed.and_then(|step| step.sketch.clone()).unwrap_or(empty);
    let lower_bound = fed.and_then(|step| step.fed?.lower_bound).unwrap_or_default() as u64;
    // The page knows how many values were flushed, and not how many the accumulators add to those.
    let flushed = if frame.config.shares_tracker { frame.totals.distinct } else { frame.leaves[server].distinct };
    let truth = (!frame.config.checks_each_segment).then_some(flushed);
    let wanted = (super::sentence::target(frame.config), frame.config.limit.unwrap_or_default());
    let half = (width - 40.0) / 2.0;
    let (left, right) = match width >= 620.0 {
        true => (area(0.0, 0.0, half, PANEL_HEIGHT), area(half + 40.0, 0.0, half, PANEL_HEIGHT)),
        false => (area(0.0, 0.0, width, PANEL_HEIGHT), area(0.0, PANEL_HEIGHT + 16.0, width, PANEL_HEIGHT)),
    };
    let mut drawing = Drawing::default();
    drawing.group("", &|drawing| hashes(drawing, left, &sketch));
    drawing.group("", &|drawing| bounds(drawing, right, &sketch, (lower_bound, truth), wanted));
    drawing.height = right.bottom();
    Some(drawing)
}

/// The unit interval, and beneath it the part below theta enlarged.
fn hashes(drawing: &mut Drawing, at: Area, sketch: &Sketch) {
    let (whole, zoom) = (at.strip(24.0, 26.0), at.strip(70.0, 40.0));
    let theta = significant(sketch.theta, 3);
    let kept = whole.part(0.0, sketch.theta);
    drawing.text(
        "title",
        (at.x, at.y + 12.0),
        &format!("{} below θ = {theta}", counted(sketch.retained.into(), "hash")),
    );
    drawing.rect("well", whole, 3.0);
    drawing.rect("tint accent glide", kept, 3.0);
    let discarded = whole.part(sketch.theta, 1.0);
    drawing.text(
        "mid",
        (discarded.centre().0, whole.y + 17.0),
        if discarded.width > 110.0 { "discarded hashes" } else { "" },
    );
    drawing.path(
        "region accent",
        Path::through(&[
            (kept.x, kept.bottom()),
            (kept.right(), kept.bottom()),
            (zoom.right(), zoom.y),
            (zoom.x, zoom.y),
        ]),
    );
    drawing.rect("tint accent", zoom, 3.0);
    let mut dots = Path::default();
    for &dot in &sketch.dots {
        let (hash, jitter) = (f64::from(dot) / f64::from(u32::MAX), f64::from(dot % 97) / 96.0);
        dots.dot((whole.x + hash * whole.width, whole.y + 4.0 + jitter * (whole.height - 8.0)));
        dots.dot((zoom.x + hash / sketch.theta * zoom.width, zoom.y + 4.0 + jitter * (zoom.height - 8.0)));
    }
    drawing.path("dots accent", dots);
    drawing.rect("fill ink glide", area(kept.right() - 1.0, whole.y - 4.0, 2.0, whole.height + 8.0), 0.0);
    drawing.text("", (zoom.x, zoom.bottom() + 15.0), "0");
    drawing.text("end", (zoom.right(), zoom.bottom() + 15.0), &format!("enlarged up to θ = {theta}"));
}

/// The confidence interval on a number line, with the truth and LIMIT.
fn bounds(
    drawing: &mut Drawing,
    at: Area,
    sketch: &Sketch,
    (lower, truth): (u64, Option<u64>),
    (target, limit): (&str, u64),
) {
    let values = [lower, sketch.upper, truth.unwrap_or(lower), limit];
    let (low, high) =
        (values.into_iter().min().unwrap_or_default() as f64, values.into_iter().max().unwrap_or_default() as f64);
    let margin = ((high - low) * 0.08).max(1.0);
    let x = |value: u64| at.x + (value as f64 - low + margin) / (high - low + 2.0 * margin) * at.width;
    let label = |drawing: &mut Drawing, class: &str, centre: f64, y: f64, text: String| {
        let half = (text_width(&text) / 2.0).min(at.width / 2.0);
        drawing.text(
            &format!("mid halo {class}"),
            (centre.clamp(at.x + half, at.right() - half + 0.1), at.y + y),
            &text,
        );
    };
    let line = at.y + 72.0;
    drawing.text("title", (at.x, at.y + 12.0), &format!("Estimate = hashes ÷ θ = {}", grouped(sketch.estimate)));
    drawing.line("axis", (at.x, line), (at.right(), line));
    drawing.rect("tint accent glide", area(x(lower), line - 9.0, x(sketch.upper) - x(lower), 18.0), 0.0);
    drawing.rect("fill accent glide", area(x(lower) - 2.0, line - 13.0, 4.0, 26.0), 1.0);
    drawing.rect("fill ink glide", area(x(limit) - 1.0, line - 32.0, 2.0, 46.0), 0.0);
    label(drawing, "strong", x(limit), 35.0, format!("{target} {}", grouped(limit)));
    label(
        drawing,
        "accent",
        x(sketch.estimate),
        104.0,
        format!("lower bound {} to upper {}", grouped(lower), grouped(sketch.upper)),
    );
    if let Some(truth) = truth {
        drawing.circle("fill ringed warn glide", (x(truth), line), 5.5);
        label(drawing, "warn", x(truth), 122.0, format!("true count {} (the dot)", grouped(truth)));
    }
}
