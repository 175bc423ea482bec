//! Puts each of a chart's labels beside what it names, inside the plot and clear of the labels before it.

use super::{Area, Drawing, Point, area, text_width};

const HEIGHT: f64 = 15.0;
/// A label needs no line to its point if every other point is this much further from it.
const CLEARLY: f64 = 7.0;
/// The room that a point takes on each side.
const POINT: f64 = 6.0;

pub(super) struct Labels {
    pub plot: Area,
    /// Each with whether it has a label of its own.
    points: Vec<(Point, bool)>,
    taken: Vec<Area>,
    /// The chart's lines, which a point's label keeps off if it can.
    pub lines: Vec<Vec<Point>>,
}

/// The place on the edge of a label that is nearest to a point.
fn nearest(at: Area, (x, y): Point) -> Point {
    (x.clamp(at.x, at.right()), y.clamp(at.y, at.bottom()))
}

fn distance(at: Area, point: Point) -> f64 {
    let edge = nearest(at, point);
    (edge.0 - point.0).hypot(edge.1 - point.1)
}

/// Whether the straight line between two points passes through an area.
fn crosses(at: Area, (x, y): Point, to: Point) -> bool {
    let corners = [(at.x, at.y), (at.right(), at.y), (at.x, at.bottom()), (at.right(), at.bottom())];
    let sides = corners.map(|corner| (to.0 - x) * (corner.1 - y) > (to.1 - y) * (corner.0 - x));
    let is_near = x.min(to.0) < at.right() && x.max(to.0) > at.x && y.min(to.1) < at.bottom() && y.max(to.1) > at.y;
    is_near && sides.contains(&!sides[0])
}

impl Labels {
    pub fn new(plot: Area, points: Vec<(Point, bool)>) -> Self {
        Self { plot, points, taken: Vec::new(), lines: Vec::new() }
    }

    /// Labels a line or a region, at a place on it.
    pub fn place(&mut self, drawing: &mut Drawing, class: &str, point: Point, text: &str) {
        if let Some(&at) = self.free_places(point, text, 7.0, &[-20.0, 5.0, -36.0, 21.0]).first() {
            self.write(drawing, class, at, point, text);
        }
    }

    /// Labels a point. Where the label could be taken for a neighbour's, a line leads to it.
    pub fn name_point(&mut self, drawing: &mut Drawing, class: &str, point: Point, text: &str) {
        let Some((at, is_clear)) = self.place_for(point, text) else { return };
        if !is_clear {
            drawing.line(&format!("line thin untouchable {class}"), point, nearest(at, point));
        }
        self.write(drawing, class, at, point, text);
    }

    /// Where a point's label goes, and whether it is plain there whose it is.
    fn place_for(&self, point: Point, text: &str) -> Option<(Area, bool)> {
        let rivals = || self.points.iter().filter(|&&(other, is_named)| is_named && other != point);
        let is_clear = |at: &Area| rivals().all(|&(other, _)| distance(*at, other) >= distance(*at, point) + CLEARLY);
        // The side away from the nearest neighbour comes first, so that two lines do not cross.
        let by_distance = |one: &f64, other: &f64| one.abs().total_cmp(&other.abs());
        let near_rivals = rivals().filter(|(other, _)| (other.0 - point.0).abs() < 40.0);
        let is_beneath =
            near_rivals.map(|(other, _)| point.1 - other.1).min_by(by_distance).is_some_and(|down| down > 0.0);
        let rows = |reach: f64| if is_beneath { [reach, -reach - HEIGHT] } else { [-reach - HEIGHT, reach] };
        let beside = self.free_places(point, text, 7.0, &[&rows(5.0)[..], &[-HEIGHT / 2.0]].concat());
        let further = self.free_places(point, text, 20.0, &[10.0, 26.0, 42.0, 58.0].map(rows).concat());
        let plain = beside.iter().filter(|at| is_clear(at)).map(|&at| (at, true));
        let mut places = plain.chain(further.iter().chain(&beside).map(|&at| (at, false)));
        let is_crossed = |at| self.lines.iter().flat_map(|line| line.windows(2)).any(|two| crosses(at, two[0], two[1]));
        places.clone().find(|&(at, _)| !is_crossed(at)).or(places.next())
    }

    /// `gap` is how far to its side a label stands, and `rows` how far beneath the point its top may be.
    fn free_places(&self, (x, y): Point, text: &str, gap: f64, rows: &[f64]) -> Vec<Area> {
        let (plot, width) = (self.plot, text_width(text));
        let lefts = [x - width - gap, x + gap + 1.0, plot.x + 4.0];
        let places = rows.iter().flat_map(|row| lefts.map(|left| area(left, y + row, width, HEIGHT)));
        let is_beside = |at: &Area| at.x <= x + gap + 1.0 && at.right() >= x - gap - 1.0;
        let is_inside = |at: &Area| {
            at.x >= plot.x && at.right() <= plot.right() && at.y >= plot.y - 6.0 && at.bottom() <= plot.bottom()
        };
        let is_apart = |one: &Area, other: &Area| {
            one.right() < other.x || other.right() < one.x || one.bottom() <= other.y || other.bottom() <= one.y
        };
        let is_free = |at: &Area| {
            self.taken.iter().all(|other| is_apart(at, other))
                && self.points.iter().all(|&(other, _)| other == (x, y) || distance(*at, other) >= POINT)
        };
        places.filter(|at| !text.is_empty() && is_beside(at) && is_inside(at) && is_free(at)).collect()
    }

    fn write(&mut self, drawing: &mut Drawing, class: &str, at: Area, point: Point, text: &str) {
        let (anchor, x) = if at.right() < point.0 { ("end", at.right()) } else { ("", at.x) };
        drawing.text(&format!("halo untouchable {class} {anchor}"), (x, at.y + 12.0), text);
        self.taken.push(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_close_points_each_label_is_nearer_its_own_or_has_a_line() {
        for (across, down) in (-24..24).flat_map(|across| (1..30).map(move |down| (f64::from(across), f64::from(down))))
        {
            let points = [(200.0, 100.0 + down), (200.0 + across, 100.0)];
            let mut labels = Labels::new(area(0.0, 0.0, 400.0, 200.0), points.map(|point| (point, true)).into());
            for [own, other] in [points, [points[1], points[0]]] {
                let (at, is_clear) = labels.place_for(own, "4 Row counter").unwrap();
                assert!(!is_clear || distance(at, own) < distance(at, other), "{own:?} {other:?}");
                assert!(distance(at, other) >= POINT);
                labels.taken.push(at);
            }
        }
    }
}
