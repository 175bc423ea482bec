//! Where the points of a chart can be selected, also when they lie on top of each other.

use std::f64::consts::TAU;

use super::Point;

/// How far from its point a click still selects it.
const REACH: f64 = 9.0;
/// Points that coincide are set out on a ring of this radius, so that each can be seen.
const RING: f64 = 3.0;

fn around((x, y): Point, radius: f64, turn: f64) -> Point {
    (x + radius * (TAU * turn).cos(), y + radius * (TAU * turn).sin())
}

fn distance(one: Point, other: Point) -> f64 {
    (one.0 - other.0).hypot(one.1 - other.1)
}

/// Moves apart the points that would hide each other.
pub fn spread(points: &[Point]) -> Vec<Point> {
    let mut clusters: Vec<Vec<usize>> = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        match clusters.iter_mut().find(|cluster| distance(points[cluster[0]], point) < RING) {
            Some(cluster) => cluster.push(index),
            None => clusters.push(vec![index]),
        }
    }
    let mut places = points.to_vec();
    for cluster in clusters.iter().filter(|cluster| cluster.len() > 1) {
        for (place, &index) in cluster.iter().enumerate() {
            places[index] = around(points[cluster[0]], RING, place as f64 / cluster.len() as f64);
        }
    }
    places
}

/// The corners of the area that is within reach of `point`, and nearer to it than to any other of `all`.
pub fn target(point: Point, all: &[Point]) -> Vec<Point> {
    let disc = (0..16).map(|corner| around(point, REACH, f64::from(corner) / 16.0)).collect();
    let neighbours = all.iter().filter(|&&other| other != point && distance(other, point) < 2.0 * REACH);
    neighbours.fold(disc, |area: Vec<Point>, &other| nearer_part(&area, point, other))
}

/// The part of a convex polygon that is nearer to `own` than to `other`.
fn nearer_part(polygon: &[Point], own: Point, other: Point) -> Vec<Point> {
    let lead = |corner: Point| distance(corner, other).powi(2) - distance(corner, own).powi(2);
    let mut part = Vec::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        if lead(from) >= 0.0 {
            part.push(from);
        }
        if (lead(from) >= 0.0) != (lead(to) >= 0.0) {
            let along = lead(from) / (lead(from) - lead(to));
            part.push((from.0 + along * (to.0 - from.0), from.1 + along * (to.1 - from.1)));
        }
    }
    part
}
