//! The groups that the server at work holds, and those that have been sent.

use cutoff_core::decisions::groups::{Act, Step};

use super::frame::step;
use crate::state::Run;
use crate::widgets::{Axis, Chart, Dash, Point, Series, Tone};

fn held(step: &Step) -> Option<u64> {
    match step.act {
        _ if step.server.is_none() => None,
        Act::Merged { held, .. } | Act::Trimmed { kept: held, .. } => Some(held),
        _ => Some(0),
    }
}

pub fn of(run: &Run, cursor: usize) -> Option<Chart> {
    run.outline.decisions.groups.as_ref()?;
    let points = |until: usize, read: fn(&Step) -> Option<u64>| {
        let events = run.events.iter().take(until + 1);
        events.filter_map(move |event| Some((event.position as f64, read(step(&event.kind)?)? as f64)))
    };
    let sent = |step: &Step| Some(step.totals.sent);
    let top = points(run.last(), held).chain(points(run.last(), sent)).map(|point: Point| point.1).fold(1.0, f64::max);
    let series = vec![
        Series::total("held by the server at work".into(), Tone::Accent, Dash::Solid, &mut points(cursor, held))
            .stepped(),
        Series::total("sent to the broker".into(), Tone::Warn, Dash::Dashed, &mut points(cursor, sent)).stepped(),
    ];
    let docs = Axis::linear("docs read, one server after another", run.outline.docs as f64);
    Some(Chart { series, ..Chart::new(docs, Axis::linear("groups", top * 1.12)) })
}
