//! A sketch aggregate: what it keeps, and its estimate and bounds beside the true value.

use cutoff_core::operators::followed::{Fate, Sketched, Step};
use cutoff_core::run::{Kind, NodeId};

use crate::format::{counted, readable};
use crate::state::Run;
use crate::widgets::{Area, Drawing, area, clipped};

const HEIGHT: f64 = 116.0;
const MOST_SKETCHES: usize = 2;

/// The event at which a group's input has ended, if it has sketches and that has happened by a step.
fn ending(run: &Run, node: NodeId, cursor: usize) -> Option<(&Step, &[Sketched])> {
    run.past_of(node, cursor).find_map(|kind| match kind {
        Kind::Row(step) if let Fate::Finished(sketches) = &step.fate => {
            Some((&**step, &sketches[..])).filter(|_| !sketches.is_empty())
        }
        _ => None,
    })
}

pub fn is_sketch(run: &Run, node: NodeId) -> bool {
    ending(run, node, run.last()).is_some()
}

pub fn draw(run: &Run, cursor: usize, node: NodeId, width: f64) -> Option<Drawing> {
    let (step, sketches) = ending(run, node, run.last())?;
    let has_ended = ending(run, node, cursor).is_some();
    let group =
        step.made.first().filter(|_| step.made.len() > 1).map_or(String::new(), |group| format!(" of {}", group.key));
    let mut drawing = Drawing::default();
    for (place, sketch) in sketches.iter().take(MOST_SKETCHES).enumerate() {
        let at = area(0.0, place as f64 * HEIGHT, width, HEIGHT);
        drawing.group("", &|drawing| {
            drawing.text("title", (0.0, at.y + 13.0), &clipped(&format!("{}{group}", sketch.title), width / 1.15));
            let rows = counted(super::rows_in(run, node, cursor), "row");
            let keeps = if has_ended {
                format!("In place of the values it keeps: {}", sketch.keeps)
            } else {
                format!("{rows} so far")
            };
            drawing.text("", (0.0, at.y + 30.0), &clipped(&keeps, width));
            drawing.line("axis", (0.0, at.y + 70.0), (width, at.y + 70.0));
            has_ended.then(|| scale(drawing, at, sketch));
        });
        drawing.height = at.bottom();
    }
    Some(drawing)
}

/// The estimate is marked above the line, and the truth beneath it.
fn scale(drawing: &mut Drawing, at: Area, sketch: &Sketched) {
    let numbers = || [sketch.estimate].into_iter().chain(sketch.bounds.into_iter().flatten()).chain(sketch.truth);
    let (least, most) = (numbers().fold(f64::MAX, f64::min), numbers().fold(f64::MIN, f64::max));
    let x = |number: f64| at.width * if most > least { 0.2 + 0.6 * (number - least) / (most - least) } else { 0.5 };
    let y = at.y + 70.0;
    if let Some([lower, upper]) = sketch.bounds.filter(|[lower, upper]| upper - lower >= 1.0) {
        drawing.rect("outlined accent", area(x(lower), y - 7.0, x(upper) - x(lower), 14.0), 4.0);
        drawing.text("end halo", (x(lower) - 5.0, y + 4.0), &readable(lower.floor()));
        drawing.text("halo", (x(upper) + 5.0, y + 4.0), &readable(upper.ceil()));
        drawing.text("", (0.0, at.y + 110.0), "The box is its bounds, at 2 std. deviations.");
    }
    drawing.circle("fill accent", (x(sketch.estimate), y), 5.0);
    drawing.text("mid accent", (x(sketch.estimate), y - 14.0), &format!("estimate {}", readable(sketch.estimate)));
    match sketch.truth {
        Some(truth) => {
            drawing.line("rule", (x(truth), y - 7.0), (x(truth), y + 11.0));
            drawing.text("mid strong", (x(truth), y + 24.0), &format!("true {}", readable(truth)));
        }
        None => drawing.text("mid", (at.width / 2.0, y + 24.0), "too many rows to find the true value"),
    }
}
