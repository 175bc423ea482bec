//! The one chart: shared axes, lines, marks and legend.

use yew::prelude::*;

use super::labels::Labels;
use super::{Axis, Drawing, Path, Point, Swatch, Tone, area, figure, group, picks, text_width};

/// Lines differ by dash as well as by tone.
#[derive(Clone, Copy, PartialEq)]
pub enum Dash {
    Solid,
    Dashed,
    Dotted,
    Mixed,
    Long,
}

/// The styles of lines that stand for the values of one setting.
pub const STYLES: [(Tone, Dash); 5] = [
    (Tone::Accent, Dash::Solid),
    (Tone::Warn, Dash::Dashed),
    (Tone::Good, Dash::Dotted),
    (Tone::Bad, Dash::Mixed),
    (Tone::Plain, Dash::Long),
];

#[derive(Clone)]
pub struct Series {
    /// Empty for a line that needs no legend.
    pub name: String,
    pub tone: Tone,
    pub dash: Dash,
    pub points: Vec<Point>,
}

impl Series {
    pub fn new(name: String, tone: Tone, dash: Dash, points: Vec<Point>) -> Self {
        Self { name, tone, dash, points }
    }

    /// A running total, which starts at the origin.
    pub fn total(name: String, tone: Tone, dash: Dash, points: &mut dyn Iterator<Item = Point>) -> Self {
        Self::new(name, tone, dash, [(0.0, 0.0)].into_iter().chain(points).collect())
    }

    /// Holds each value until the next point, as a counter does.
    pub fn stepped(self) -> Self {
        Self { points: staircase(&self.points), ..self }
    }

    fn class(&self) -> String {
        let dash = match self.dash {
            Dash::Solid => "",
            Dash::Dashed => "dashed",
            Dash::Dotted => "dotted",
            Dash::Mixed => "mixed",
            Dash::Long => "long",
        };
        format!("line {} {dash}", self.tone.class())
    }
}

/// A line that holds each value until the next point.
pub fn staircase(points: &[Point]) -> Vec<Point> {
    let corners = points.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
    points.first().copied().into_iter().chain(corners).collect()
}

/// What is drawn besides the lines. Coordinates are in the axes' units.
#[derive(Clone)]
pub enum Mark {
    /// A horizontal line.
    Level(f64, String),
    /// A vertical line.
    Upright(f64, String),
    /// A filled polygon, labelled inside its first corner.
    Region(Tone, Vec<Point>, String),
    Dot(Tone, Point, String),
    Cross(Point, String),
}

/// A point that can be selected. It is a cross if `crossed`, and ringed if `chosen`.
pub struct Pick {
    pub tone: Tone,
    pub at: Point,
    pub label: String,
    pub crossed: bool,
    pub chosen: bool,
    pub act: Callback<()>,
}

pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub height: f64,
    pub series: Vec<Series>,
    pub marks: Vec<Mark>,
    pub picks: Vec<Pick>,
}

impl Chart {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, height: 250.0, series: Vec::new(), marks: Vec::new(), picks: Vec::new() }
    }

    pub fn view(self) -> Html {
        let key = |series: &Series| {
            html! { <span><svg class="key" aria-hidden="true"><path class={series.class()} d="M0 5h22" /></svg>{&series.name}</span> }
        };
        let legend = group("legend", self.series.iter().filter(|series| !series.name.is_empty()).map(key).collect());
        let label = format!("Chart of {} against {}", self.y.label, self.x.label);
        group("chart", vec![legend, figure(&label, move |width| self.draw(width))])
    }

    /// The chart and its legend as one drawing. Each line has a row, so that the height does not change with its numbers.
    pub fn with_legend(&self, width: f64) -> Drawing {
        let mut drawing = Drawing::default();
        let named = Vec::from_iter(self.series.iter().filter(|series| !series.name.is_empty()));
        let columns = if width >= 600.0 { 2 } else { 1 };
        for (index, series) in named.iter().enumerate() {
            let at =
                area(width / columns as f64 * (index % columns) as f64, 18.0 * (index / columns) as f64, width, 0.0);
            drawing.height = drawing.legend(at, &[(Swatch::Line(&series.class()), &series.name)]);
        }
        drawing.put(self.draw(width), (0.0, drawing.height + 2.0));
        drawing
    }

    fn draw(&self, width: f64) -> Drawing {
        let mut drawing = Drawing::default();
        drawing.height = self.height;
        let levels: Vec<_> = self.y.labelled_ticks(5.0);
        let left = levels.iter().map(|(_, label)| text_width(label)).fold(24.0, f64::max) + 10.0;
        let plot = area(left, 24.0, width - left - 14.0, self.height - 62.0);
        let at = |(x, y): Point| (plot.x + self.x.place(x) * plot.width, plot.bottom() - self.y.place(y) * plot.height);

        drawing.text("", (0.0, 12.0), &self.y.label);
        drawing.text("end", (plot.right(), self.height - 4.0), &self.x.label);
        for (tick, label) in &levels {
            let y = at((0.0, *tick)).1;
            drawing.line("grid", (plot.x, y), (plot.right(), y));
            drawing.text("end", (plot.x - 8.0, y + 4.0), label);
        }
        drawing.line("axis", (plot.x, plot.bottom()), (plot.right(), plot.bottom()));
        for (tick, label) in self.x.labelled_ticks((plot.width / 70.0).max(2.0)) {
            let x = at((tick, 0.0)).0;
            drawing.line("axis", (x, plot.bottom()), (x, plot.bottom() + 4.0));
            drawing.text("mid", (x.min(width - text_width(&label) / 2.0), plot.bottom() + 18.0), &label);
        }

        let (beneath, above): (Vec<_>, Vec<_>) =
            self.marks.iter().partition(|mark| matches!(mark, Mark::Region(..) | Mark::Level(..) | Mark::Upright(..)));
        let point_of = |mark: &Mark| match mark {
            Mark::Dot(_, point, label) | Mark::Cross(point, label) => Some((at(*point), !label.is_empty())),
            _ => None,
        };
        let mut labels = Labels::new(plot, self.marks.iter().filter_map(point_of).collect());
        beneath.into_iter().for_each(|mark| mark.draw(&mut drawing, &at, &mut labels));
        for series in &self.series {
            let mut points: Vec<Point> = series.points.iter().copied().map(at).collect();
            points.dedup_by(|next, last| (next.0 - last.0).abs() < 0.3 && (next.1 - last.1).abs() < 0.3);
            drawing.path(&series.class(), Path::through(&points));
            labels.lines.push(points);
        }
        let places = picks::spread(&Vec::from_iter(self.picks.iter().map(|pick| at(pick.at))));
        let placed = || self.picks.iter().zip(places.iter().copied());
        drawing.group("", &|group| placed().for_each(|(pick, place)| pick.draw_target(group, place, &places)));
        drawing.group("untouchable", &|group| placed().for_each(|(pick, place)| pick.draw(group, place)));
        above.into_iter().for_each(|mark| mark.draw(&mut drawing, &at, &mut labels));
        drawing
    }
}

impl Pick {
    fn draw_target(&self, drawing: &mut Drawing, place: Point, all: &[Point]) {
        let target = Path::through(&picks::target(place, all));
        drawing.button(&self.label, self.chosen, self.act.clone(), &|drawing| drawing.path("target", target.clone()));
    }

    fn draw(&self, drawing: &mut Drawing, place: Point) {
        if self.chosen {
            drawing.circle("line thin ink", place, 8.0);
        }
        if self.crossed {
            drawing.cross(&format!("line {}", self.tone.class()), place, 3.5);
        } else {
            drawing.circle(&format!("fill {}", self.tone.class()), place, 3.5);
        }
    }
}

impl Mark {
    fn draw(&self, drawing: &mut Drawing, at: &dyn Fn(Point) -> Point, labels: &mut Labels) {
        match self {
            Self::Level(level, label) => {
                let (plot, y) = (labels.plot, at((0.0, *level)).1);
                drawing.line("rule", (plot.x, y), (plot.right(), y));
                labels.lines.push(vec![(plot.x, y), (plot.right(), y)]);
                labels.place(drawing, "strong", (plot.right(), y), label);
            }
            Self::Upright(place, label) => {
                let (plot, x) = (labels.plot, at((*place, 0.0)).0);
                drawing.line("rule dotted", (x, plot.y), (x, plot.bottom()));
                labels.place(drawing, "strong", (x, plot.y), label);
            }
            Self::Region(tone, corners, label) => {
                let corners: Vec<Point> = corners.iter().copied().map(at).collect();
                drawing.path(&format!("region {}", tone.class()), Path::through(&corners));
                corners.first().inspect(|&&corner| labels.place(drawing, tone.class(), corner, label));
            }
            Self::Dot(tone, point, label) => {
                drawing.circle(&format!("fill ringed untouchable {}", tone.class()), at(*point), 5.0);
                labels.name_point(drawing, tone.class(), at(*point), label);
            }
            Self::Cross(point, label) => {
                drawing.cross("line bad", at(*point), 4.5);
                labels.name_point(drawing, "bad", at(*point), label);
            }
        }
    }
}
