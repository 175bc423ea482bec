//! How a table's values grow from segment to segment, as its sketches have measured that.

use cutoff_core::decisions::distinct::GrowthPoint;
use yew::prelude::*;

use crate::format::{counted, from_to, grouped};
use crate::view::View;
use crate::widgets::{Axis, Chart, Dash, Mark, Series, Tone, card, note};

pub fn view(view: &View) -> Option<Html> {
    let outline = view.run.outline.decisions.distinct.as_ref()?;
    let (points, last) = (&outline.growth, outline.growth.last()?);
    let along = |read: fn(&GrowthPoint) -> f64| points.iter().map(move |point| (point.segments.into(), read(point)));
    let limit = outline.config.limit.map(|limit| limit as f64).filter(|&limit| limit <= 1.5 * last.measured.upper);
    let top = 1.1 * last.measured.upper.max(limit.unwrap_or_default());
    let axes =
        (Axis::linear("segments, in the table's order", last.segments.into()), Axis::linear("distinct values", top));
    let mut chart = Chart { height: 220.0, ..Chart::new(axes.0, axes.1) };
    let band = along(|point| point.measured.lower).chain(along(|point| point.measured.upper).rev());
    chart.marks.push(Mark::Region(Tone::Accent, band.collect(), String::new()));
    chart.series = vec![
        Series::total(
            "measured, with its error".into(),
            Tone::Accent,
            Dash::Solid,
            &mut along(|point| point.measured.estimate),
        ),
        Series::total(
            "the even model of its counts".into(),
            Tone::Plain,
            Dash::Dashed,
            &mut along(|point| point.even as f64),
        ),
    ];
    chart.series.extend(limit.map(|limit| {
        let across = vec![(0.0, limit), (last.segments.into(), limit)];
        Series::new(format!("LIMIT {}", grouped(limit as u64)), Tone::Good, Dash::Dotted, across)
    }));
    let values = from_to([last.measured.lower, last.measured.upper].map(|count| count.round() as u64));
    let text = format!(
        "All {} hold {values} values. Each point is the union of the sketches so far, and the band is two standard deviations.",
        counted(last.segments.into(), "segment")
    );
    // The curve shows where the scan will stop.
    (!view.cx.state.is_predicting()).then(|| card("", "How the table's values grow", vec![chart.view(), note(&text)]))
}
