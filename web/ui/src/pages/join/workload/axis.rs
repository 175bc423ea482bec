//! Each query's ratio on one axis, with the setting as a line.

use cutoff_core::Scenario;
use cutoff_core::decisions::join::Settings;
use cutoff_core::scenario::{Domain, Label};
use cutoff_core::sort::SharedSort;
use yew::prelude::*;

use super::results::Results;
use crate::format;
use crate::widgets::{Axis, Drawing, Swatch, area, figure};

const LANE: f64 = 46.0;
const GUTTER: f64 = 66.0;
const TOP: f64 = 22.0;
/// Dots that lie closer than this are set above and below each other.
const CLOSEST: f64 = 11.0;

struct Dot {
    lane: usize,
    /// `None` is within the floor.
    ratio: Option<f64>,
    is_wrong: bool,
}

fn ratio_of(millionths: u64) -> f64 {
    millionths as f64 / Domain::ONE as f64
}

pub fn view(scenario: &Scenario, results: &Results) -> Html {
    let dots = results.queries.iter().filter_map(|query| {
        Some(Dot {
            lane: usize::from(query.marked.label == Label::Runaway),
            ratio: query.unguarded?.least_ratio.map(ratio_of),
            is_wrong: query.is_right() == Some(false),
        })
    });
    let mut dots = Vec::from_iter(dots);
    dots.order_by(|one, other| one.ratio.unwrap_or_default().total_cmp(&other.ratio.unwrap_or_default()));
    let settings = Settings::read(scenario);
    let setting = settings.tests_ratio().then(|| settings.guard.ratio.millionths());
    let range =
        results.separation().range().map(|(least, greatest)| [least, greatest].map(|end| ratio_of(end.millionths())));
    figure("Each query's ratio, and the setting", move |width| draw(&dots, setting, range, width))
}

fn draw(dots: &[Dot], setting: Option<u64>, range: Option<[f64; 2]>, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let plot = area(GUTTER, TOP, width - GUTTER - 12.0, 2.0 * LANE);
    let ratios = || dots.iter().filter_map(|dot| dot.ratio).chain(setting.map(ratio_of));
    let axis = Axis::log("", ratios().fold(1.0, f64::min) / 2.0, ratios().fold(10.0, f64::max).min(1e9) * 2.0);
    let x = |ratio: f64| plot.x + axis.place(ratio) * plot.width;
    drawing.group("", &|drawing| {
        range.iter().for_each(|&[least, greatest]| {
            drawing.rect("soft good", plot.part(axis.place(least), axis.place(greatest)), 0.0)
        });
        for (tick, label) in axis.labelled_ticks((plot.width / 70.0).max(2.0)) {
            drawing.line("grid", (x(tick), plot.y), (x(tick), plot.bottom()));
            drawing.text("mid", (x(tick), plot.bottom() + 15.0), &label);
        }
        if let Some(setting) = setting {
            let at = x(ratio_of(setting));
            drawing.line("rule", (at, plot.y - 4.0), (at, plot.bottom()));
            let label = format!("ratio {}", format::ratio(setting));
            drawing.text(if at > plot.centre().0 { "strong end" } else { "strong" }, (at, plot.y - 9.0), &label);
        }
    });
    for (lane, name) in ["sane", "runaway"].into_iter().enumerate() {
        let middle = plot.y + LANE * (lane as f64 + 0.5);
        drawing.text("strong", (0.0, middle + 4.0), name);
        drawing.line("axis", (plot.x, middle), (plot.right(), middle));
        drawing.group("", &|drawing| {
            let (mut last, mut crowd) = (f64::MIN, 0);
            for dot in dots.iter().filter(|dot| dot.lane == lane) {
                let across = dot.ratio.map_or(plot.x, x);
                crowd = if across - last < CLOSEST { crowd + 1 } else { 0 };
                last = across;
                let at = (across, middle + [0.0, -8.0, 8.0, -16.0, 16.0][crowd % 5]);
                if dot.is_wrong {
                    drawing.cross("line bad", at, 4.0)
                } else {
                    drawing.circle("fill ringed accent", at, 4.5)
                }
            }
        });
    }
    let entries = [
        (Swatch::Dot("fill accent"), "the least ratio that passes it"),
        (Swatch::Cross("line bad"), "on the wrong side"),
        (Swatch::Box("soft good"), "ratios that separate them"),
        (Swatch::None, "At the left edge: within the floor"),
    ];
    drawing.height = drawing.legend(area(0.0, plot.bottom() + 24.0, width, 0.0), &entries);
    drawing
}
