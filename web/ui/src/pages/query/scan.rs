//! A scan's sentences, and its stage: each segment as a bar from its least to its greatest value.

use cutoff_core::operators::scan::{Bar, Outline, Step, Zones};
use cutoff_core::run::{Kind, NodeId, Stage};

use super::{plain, runtime_filters};
use crate::format::{counted, grouped, share};
use crate::state::Run;
use crate::view::Sentence;
use crate::widgets::{Area, Drawing, Swatch, area, clipped, text_width};

const PLOT_HEIGHT: f64 = 158.0;
const LEAST_BAR: f64 = 7.0;

pub fn rows_read(run: &Run, node: NodeId, cursor: usize) -> u64 {
    run.events.get(cursor).and_then(|event| event.counters.read.get(node)).copied().unwrap_or_default()
}

pub fn tell(run: &Run, cursor: usize, step: &Step) -> Sentence {
    let node = run.events[cursor].node;
    let Stage::Scan(scan) = &run.outline.nodes[node].stage else { return Sentence::default() };
    let table = run.outline.nodes[node].title.trim_start_matches("Scan ");
    let segment = grouped(u64::from(step.segment) + 1);
    let read = counted(step.read.into(), "row");
    let mut rest = match (step.is_skipped, &step.reason) {
        (true, _) => format!(
            "Its least and greatest values show that no row of it can pass. That makes {} skipped.",
            grouped(step.segments_skipped.into())
        ),
        (false, Some(_)) => {
            format!("Its values do not rule it out. Of {read} read, {} passed.", grouped(step.passed.into()))
        }
        (false, None) if scan.has_filter => {
            format!("Of {read} read, {} passed the filter.", grouped(step.passed.into()))
        }
        (false, None) => format!("It returns {read}."),
    };
    if step.removed > 0 {
        rest += &format!(" A join's runtime filter removes {} of those.", grouped(step.removed.into()));
    }
    if step.is_last {
        rest +=
            if scan.servers > 1 { " That is the last that its server has." } else { " That is the end of the table." };
    }
    let lead = format!("The scan of {table} {} segment {segment}.", if step.is_skipped { "skips" } else { "reads" });
    match &step.reason {
        Some(reason) => {
            let rule = format!("segment {segment}: {reason} → {}", if step.is_skipped { "skip" } else { "read" });
            Sentence::new(lead.clone(), rest, rule).or_discreetly(lead)
        }
        None => Sentence::new(
            lead,
            rest,
            format!("{} of {} read", grouped(rows_read(run, node, cursor)), counted(scan.rows, "row")),
        ),
    }
}

pub fn draw(run: &Run, cursor: usize, node: NodeId, scan: &Outline, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let steps = Vec::from_iter(
        run.past_of(node, cursor).filter_map(|kind| if let Kind::Scan(step) = kind { Some(&**step) } else { None }),
    );
    let summary = run.summary_at(cursor).and_then(|summary| summary.scans.iter().find(|scan| scan.node == node));
    let skipped =
        summary.map(|summary| summary.segments_skipped).or(steps.last().map(|step| step.segments_skipped)).unwrap_or(0);
    let mut figures = vec![("Rows read", rows_read(run, node, cursor), format!("of {}", grouped(scan.rows)))];
    if scan.has_filter {
        figures.push(("Passed", run.returned(node, cursor), String::new()));
        figures.push(("Skipped", skipped.into(), format!("of {}", counted(scan.segments.into(), "segment"))));
    }
    if runtime_filters::removed(run, node, run.last()) > 0 {
        figures.push(("Removed for a join", runtime_filters::removed(run, node, cursor), String::new()));
    }
    let top = plain::figures(&mut drawing, width, &figures);

    let labels = scan.zones.iter().flat_map(|zones| &zones.ends);
    let margin = labels.map(|end| text_width(end) + 8.0).fold(0.0, f64::max).min(width / 3.5);
    let plot = area(margin, top + 14.0, width - margin, PLOT_HEIGHT);
    drawing.line("axis", (plot.x, plot.bottom() + 6.0), (plot.right(), plot.bottom() + 6.0));
    // Each server takes its segments in order, so its latest shows how far it has come.
    let mut latest = vec![None; scan.servers as usize];
    steps.iter().for_each(|step| latest[(step.segment % scan.servers) as usize] = Some(step.segment));
    let pitch = (plot.width / scan.bars.len().max(1) as f64).min(56.0);
    let most_rows = scan.bars.iter().map(|bar| bar.rows).max().unwrap_or(1);
    drawing.group("", &|drawing| {
        for (place, bar) in scan.bars.iter().enumerate() {
            let class = match latest[(bar.segment % scan.servers) as usize].is_some_and(|latest| bar.segment <= latest)
            {
                true if bar.is_skipped => "unread",
                true => "fill accent",
                false => "track",
            };
            let column = area(plot.x + place as f64 * pitch + pitch * 0.12, plot.y, pitch * 0.76, plot.height);
            drawing.rect(class, extent(bar, scan.zones.is_some(), column, most_rows), pitch.min(12.0) / 5.0);
        }
    });
    drawing.group("", &|drawing| scan.zones.iter().for_each(|zones| axis(drawing, zones, plot)));
    let meaning = match &scan.zones {
        Some(zones) => format!("Each bar: least to greatest {}", zones.column),
        None if scan.has_filter => "Each bar: a segment's rows. This filter can skip none".into(),
        None => "Each bar: a segment's rows".into(),
    };
    let sampled = if scan.bars.len() < scan.segments as usize {
        format!(", for {} of them", scan.bars.len())
    } else {
        String::new()
    };
    let meaning = clipped(&(meaning + &sampled), width);
    let key = [
        (Swatch::Box("fill accent"), "read"),
        (Swatch::Box("unread"), "skipped"),
        (Swatch::Box("track"), "not reached"),
        (Swatch::None, &meaning),
    ];
    drawing.height = drawing.legend(area(0.0, plot.bottom() + 12.0, width, 0.0), &key);
    drawing
}

fn level(plot: Area, place: f32) -> f64 {
    plot.bottom() - LEAST_BAR / 2.0 - f64::from(place) * (plot.height - LEAST_BAR)
}

fn extent(bar: &Bar, has_zones: bool, column: Area, most_rows: u64) -> Area {
    let (top, bottom) = match bar.span {
        Some((least, greatest)) => (level(column, greatest) - LEAST_BAR / 2.0, level(column, least) + LEAST_BAR / 2.0),
        None if has_zones => (column.bottom() + 2.0, column.bottom() + 5.0),
        None => (column.bottom() + 5.0 - (column.height * share(bar.rows, most_rows)).max(2.0), column.bottom() + 5.0),
    };
    area(column.x, top, column.width, bottom - top)
}

fn axis(drawing: &mut Drawing, zones: &Zones, plot: Area) {
    for (end, place) in zones.ends.iter().zip([0.0, 1.0]) {
        drawing.text("end", (plot.x - 6.0, level(plot, place) + 4.0), &clipped(end, plot.x - 4.0));
    }
    for (number, (label, place)) in zones.bounds.iter().enumerate() {
        let y = level(plot, *place);
        drawing.line("rule dashed thin", (plot.x, y), (plot.right(), y));
        // Bounds that lie close together are labelled at opposite ends.
        let (class, x) =
            if number % 2 == 0 { ("strong halo", plot.x + 4.0) } else { ("strong halo end", plot.right() - 4.0) };
        drawing.text(class, (x, y - 6.0), &clipped(label, plot.width / zones.bounds.len().min(2) as f64));
    }
}
