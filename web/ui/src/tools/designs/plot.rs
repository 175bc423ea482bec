//! Each design's work against its memory.

use cutoff_core::text::joined;
use yew::prelude::*;

use super::Comparison;
use crate::widgets::{Chart, Mark, Point, Tone, note};

/// Designs that lie within this share of both axes have one label.
const NEAR: f64 = 0.04;

impl Comparison {
    pub fn plot(&self) -> Html {
        let [work, .., memory] = self.ruling.costs else { return Html::default() };
        let point = |place: usize| {
            let summary = self.summary(place)?;
            Some((place, ((memory.read)(summary)? as f64, (work.read)(summary)? as f64)))
        };
        let points: Vec<(usize, Point)> = (0..self.entries.len()).filter_map(point).collect();
        if points.is_empty() && self.summary(0).is_some() {
            return Html::default();
        }
        let (across, up): (Vec<f64>, Vec<f64>) = points.iter().map(|&(_, point)| point).unzip();
        let mut chart = Chart::new(memory.axis(&across), work.axis(&up));

        let is_near = |one: Point, other: Point| {
            (chart.x.place(one.0) - chart.x.place(other.0)).abs() < NEAR
                && (chart.y.place(one.1) - chart.y.place(other.1)).abs() < NEAR
        };
        let mut marks = Vec::new();
        let mut unlabelled = points.clone();
        for &(place, at) in &points {
            let is_labelled_here = unlabelled.iter().any(|&(other, _)| other == place);
            let here = unlabelled.extract_if(.., |&mut (_, other)| is_labelled_here && is_near(at, other));
            let label = match Vec::from_iter(here.map(|(place, _)| place + 1)).as_slice() {
                [number] => format!("{number} {}", self.entries[place].design.name),
                numbers => joined(numbers, ", "),
            };
            let tone = if self.entries[place].is_on_stage { Tone::Accent } else { Tone::Plain };
            marks.push(if self.is_wrong(place) { Mark::Cross(at, label) } else { Mark::Dot(tone, at, label) });
        }
        chart.marks = marks;
        html! { <>{chart.view()}{note("Lower and further left is better. A cross is wrong on this input. The numbers are the table's.")}</> }
    }
}
