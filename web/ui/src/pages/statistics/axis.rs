//! Both sides' segments on a time axis, with the handles that move the boundary and the range.

use cutoff_core::decisions::statistics::{Health, Side, Span};
use cutoff_core::scenario::Setting;
use cutoff_core::scenario::settings::{BOUNDARY, RANGE_FROM, RANGE_TO};
use cutoff_core::table::time;
use yew::prelude::*;

use super::frame::{Frame, snapshots};
use crate::format::{count, counted};
use crate::state::{Action, Run};
use crate::view::View;
use crate::widgets::{Area, Drawing, Path, Swatch, area, figure, number_in, text_width, time_ticks};

const DAY: i64 = 86_400_000;
/// The width of the lanes' names, and half that of a handle. `.handles` in the style sheet agrees.
const GUTTER: f64 = 84.0;
const THUMB: f64 = 8.0;

/// Whole days around every segment that the run ever has, so that the axis stands still.
fn extent(run: &Run) -> (i64, i64) {
    let times = snapshots(run).flat_map(|snapshot| snapshot.spans.iter().flatten()).filter_map(|span| span.times);
    let (from, to) = times.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).unwrap_or((DAY, DAY));
    (from.div_euclid(DAY) * DAY - DAY, (to + (to - from) / 20).div_euclid(DAY) * DAY + DAY)
}

pub fn view(view: &View, frame: &Frame) -> Html {
    let (run, cursor, scenario) = (view.run.clone(), view.cursor(), &view.cx.lab().scenario);
    let (from, to) = extent(&run);
    let handle = |setting: &'static Setting, label: &'static str, instant: i64| {
        let oninput = view.cx.with(move |event: InputEvent| Action::Set(setting, Some(number_in(&event) as i64)));
        let step = if to - from > 120 * DAY { DAY } else { DAY / 24 };
        html! { <input type="range" min={from.to_string()} max={to.to_string()} step={step.to_string()} value={instant.to_string()}
        aria-label={label} aria-valuetext={time::format(instant)} {oninput} /> }
    };
    let row = |label: &'static str, handles: Vec<Html>| html! { <div class="handles"><span>{label}</span><div>{handles}</div></div> };
    let range = range_of(scenario);
    let boundary = BOUNDARY.get(scenario).or(frame.snapshot.counts.right.boundary).filter(|_| frame.is_hybrid());
    let (start, end) = range.unwrap_or((from, from));
    html! {
        <div>
            {figure("Segments on a time axis", move |width| draw(&run, cursor, range, width))}
            {boundary.map(|boundary| row("Boundary", vec![handle(&BOUNDARY, "Drag the boundary", boundary)]))}
            {row("Range", vec![handle(&RANGE_FROM, "Drag the start of the range", start), handle(&RANGE_TO, "Drag the end of the range", end)])}
        </div>
    }
}

pub fn range_of(scenario: &cutoff_core::Scenario) -> Option<(i64, i64)> {
    RANGE_FROM.get(scenario).zip(RANGE_TO.get(scenario))
}

pub fn draw(run: &Run, cursor: usize, range: Option<(i64, i64)>, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let Some(frame) = Frame::at(run, cursor) else { return drawing };
    let ((from, to), answer) = (extent(run), &frame.snapshot.counts.answer);
    let plot = area(GUTTER + THUMB, 22.0, width - GUTTER - 2.0 * THUMB, 104.0);
    let x = |instant: i64| plot.x + plot.width * ((instant as f64 - from as f64) / (to - from) as f64).clamp(0.0, 1.0);
    if let Some((start, end)) = range {
        drawing.rect("region good", area(x(start), plot.y, x(end) - x(start), plot.height), 0.0);
    }
    for (side, spans) in Side::BOTH.into_iter().zip(&frame.snapshot.spans) {
        let lane = plot.strip(8.0 + 52.0 * side as usize as f64, 34.0);
        let adds = answer.sides[side as usize].map(|adds| format!("adds {}", count(adds.known())));
        drawing.text(if adds.is_some() { "title" } else { "" }, (0.0, lane.y + 14.0), side.name());
        drawing.text(
            "",
            (0.0, lane.y + 30.0),
            &adds.map_or("none".into(), |adds| if frame.asked.is_some() { adds } else { String::new() }),
        );
        let is_known = frame.has_started && frame.snapshot.health == Health::Serving;
        let after = answer.boundary.filter(|_| frame.asked.is_some()).map(|boundary| boundary.saturating_add(1));
        let cut = after.map(x);
        let served = cut
            .map_or((f64::MIN, f64::MAX), |cut| if side == Side::Offline { (f64::MIN, cut) } else { (cut, f64::MAX) });
        segments(&mut drawing, lane, spans, &x, after, if is_known { served } else { (0.0, 0.0) }, cursor);
    }
    if let Some(boundary) = answer.boundary.filter(|_| frame.asked.is_some()) {
        let label = format!("boundary {}", time::format(boundary).get(..16).unwrap_or_default());
        let half = 1.15 * text_width(&label) / 2.0;
        let middle = x(boundary).min(width - half).max(half);
        drawing.line("rule", (x(boundary), plot.y - 4.0), (x(boundary), plot.bottom()));
        drawing.text("strong mid", (middle, 12.0), &label);
    }
    drawing.line("axis", (plot.x, plot.bottom()), (plot.right(), plot.bottom()));
    for (instant, label) in time_ticks(from as f64, to as f64, (plot.width / 96.0).max(1.0)) {
        let x = x(instant as i64);
        if x + text_width(&label) / 2.0 <= width + 4.0 {
            drawing.line("axis", (x, plot.bottom()), (x, plot.bottom() + 4.0));
            drawing.text("mid", (x, plot.bottom() + 16.0), &label);
        }
    }
    let entries = [
        (Swatch::Box("fill accent"), "counted"),
        (Swatch::Box("node well"), "not counted"),
        (Swatch::Box("hollow dashed warn"), "consuming"),
        (Swatch::Box("soft good"), "range"),
    ];
    drawing.height = drawing.legend(area(0.0, plot.bottom() + 24.0, width, 0.0), &entries);
    drawing
}

/// Where a span is drawn. One that is too short to see is widened, but never across the boundary.
fn edges((start, end): (i64, i64), x: &dyn Fn(i64) -> f64, after: Option<i64>, gap: f64, least: f64) -> (f64, f64) {
    let (left, right) = (x(start), (x(end) - gap).max(x(start) + least));
    let overhang = after.filter(|&after| end <= after).map_or(0.0, |after| (right - x(after)).max(0.0));
    (left - overhang, right - overhang)
}

/// `after` is the first instant after the boundary. `served` is the part of the lane, in pixels, whose docs are counted.
fn segments(
    drawing: &mut Drawing,
    lane: Area,
    spans: &[Span],
    x: &dyn Fn(i64) -> f64,
    after: Option<i64>,
    served: (f64, f64),
    cursor: usize,
) {
    let [mut all, mut counted_part, mut consuming, mut subject] = [(); 4].map(|()| Path::default());
    let (gap, least) = if spans.len() > 60 { (0.0, 1.0) } else { (1.5, 4.0) };
    let (mut last, mut untimed) = (lane.x, 0);
    for span in spans {
        let (left, right) = match span.times {
            Some(times) => edges(times, x, after, gap, least),
            None if span.consuming => ((last + 3.0).min(lane.right() - 12.0), (last + 15.0).min(lane.right())),
            None => {
                untimed += span.segments;
                continue;
            }
        };
        let between = |left: f64, right: f64| area(left, lane.y, right - left, lane.height);
        last = last.max(right);
        if span.consuming { &mut consuming } else { &mut all }.rect(between(left, right));
        if !span.consuming && left.max(served.0) < right.min(served.1) {
            counted_part.rect(between(left.max(served.0), right.min(served.1)));
        }
        if span.is_subject {
            subject.step(
                'M',
                &[
                    ((left + right) / 2.0 - 5.0, lane.y - 8.0),
                    ((left + right) / 2.0, lane.y - 2.0),
                    ((left + right) / 2.0 + 5.0, lane.y - 8.0),
                ],
            );
        }
    }
    drawing.path("node well", all);
    drawing.path("fill accent", counted_part);
    drawing.path("hollow dashed warn", consuming);
    drawing.pulse(cursor, &|drawing| drawing.path("fill ink", subject.clone()));
    if untimed > 0 {
        drawing.text(
            "warn halo",
            (lane.x, lane.bottom() + 12.0),
            &format!("and {} of unknown time", counted(untimed, "segment")),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boundarys_own_day_is_drawn_on_the_offline_side() {
        let x = |instant: i64| 20.0 * instant as f64 / DAY as f64;
        let day = |number: i64| edges((number * DAY, number * DAY + 1), &x, Some(5 * DAY + 1), 1.5, 4.0);
        assert!(day(5).1 <= x(5 * DAY + 1) && day(5).1 - day(5).0 == 4.0);
        assert_eq!([day(4), day(6)], [(80.0, 84.0), (120.0, 124.0)]);
    }
}
