//! The plan as a flow: scans feed joins, and each edge widens with the rows that it has carried.

use cutoff_core::decisions::join::Role;

use super::frame::{Frame, steps};
use crate::format::{compact, counted, grouped, share, significant};
use crate::state::Run;
use crate::widgets::{Area, Drawing, Path, Point, area, clipped, text_width};

const BOX: (f64, f64) = (200.0, 62.0);
const BUILD_HEIGHT: f64 = 44.0;
const NARROWEST: f64 = 124.0;
const WIDEST_EDGE: f64 = 44.0;

/// The driving scan, each join and the outcome lie along one line. Each build side lies beside its join.
struct Layout {
    line: Vec<Area>,
    builds: Vec<Area>,
    is_row: bool,
}

impl Layout {
    fn new(joins: usize, width: f64) -> Self {
        let (boxes, pitch) = (joins + 2, width / (joins + 2) as f64);
        let is_row = pitch >= NARROWEST;
        let size = if is_row { (pitch - 24.0).min(BOX.0) } else { ((width - 30.0) / 2.0).min(BOX.0) };
        let place = |index: usize| match is_row {
            true => {
                area(1.0 + (width - size - 2.0) * index as f64 / (boxes - 1) as f64, BUILD_HEIGHT + 30.0, size, BOX.1)
            }
            false => area(1.0, 1.0 + (BOX.1 + 22.0) * index as f64, size, BOX.1),
        };
        let beside = |join: Area| match is_row {
            true => area(join.x, 1.0, size, BUILD_HEIGHT),
            false => area(join.right() + 28.0, join.centre().1 - BUILD_HEIGHT / 2.0, size, BUILD_HEIGHT),
        };
        Self { line: (0..boxes).map(place).collect(), builds: (1..=joins).map(place).map(beside).collect(), is_row }
    }
}

pub fn draw(run: &Run, cursor: usize, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let Some(frame) = Frame::at(run, cursor) else { return drawing };
    let Frame { outline, counts, .. } = &frame;
    let (joins, layout) = (outline.joins.len(), Layout::new(outline.joins.len(), width));
    drawing.height = layout.line[joins + 1].bottom() + 4.0;
    let cancellation = frame.step.and_then(|step| step.cancellation.as_ref());
    let is_blamed = |join| cancellation.is_some_and(|cancellation| cancellation.join == join);
    let batch = frame.step.filter(|_| !frame.is_end).and_then(|step| step.batch);

    // Widths are scaled by the end of the run, so that an edge only ever grows.
    let most = steps(&run.events).next_back().map_or(1, |last| last.counts.largest().max(last.counts.original));
    let thickness = |rows: u64| if rows == 0 { 1.0 } else { 2.0 + (WIDEST_EDGE - 2.0) * share(rows, most).sqrt() };
    let mut edge = |from: Area, to: Area, is_across: bool, rows: u64, tone: &str| {
        let (thickness, (one, other)) = (thickness(rows), (from.centre(), to.centre()));
        let at = match is_across {
            true => area(one.0.min(other.0), one.1 - thickness / 2.0, (one.0 - other.0).abs(), thickness),
            false => area(one.0 - thickness / 2.0, one.1, thickness, other.1 - one.1),
        };
        drawing.rect(&format!("soft glide {tone}"), at, 0.0);
    };
    for (join, pair) in layout.line.windows(2).enumerate() {
        edge(
            pair[0],
            pair[1],
            layout.is_row,
            counts.joins.get(join).map_or(counts.delivered(), |join| join.input),
            if (0..join).any(is_blamed) { "bad" } else { "accent" },
        );
    }
    for (join, &build) in layout.builds.iter().enumerate() {
        edge(build, layout.line[join + 1], !layout.is_row, counts.joins[join].built, "accent");
    }

    let is_filtered = counts.joins[0].input < run.rows_read(cursor);
    let style = |node| if batch.is_some_and(|(acting, _)| acting == node) { "outlined accent" } else { "node" };
    node(
        &mut drawing,
        layout.line[0],
        style(Role::Driver),
        &format!("Scan {}", outline.driver),
        counts.joins[0].input,
        Some(if is_filtered { "left by the filter" } else { "the probe side" }),
    );
    for (join, (plan, counted)) in outline.joins.iter().zip(&counts.joins).enumerate() {
        node(
            &mut drawing,
            layout.builds[join],
            style(Role::Build(join)),
            &format!("Build {}", plan.table),
            counted.built,
            None,
        );
        let title = &run.outline.nodes[plan.node].title;
        let fan_out = if counted.probed == 0 {
            "waiting".into()
        } else {
            let (probed, each) = (grouped(counted.probed), significant(share(counted.out, counted.probed), 3));
            let whole = format!("{probed} probed × {each}");
            if text_width(&whole) <= layout.line[0].width - 10.0 { whole } else { format!("{probed} × {each}") }
        };
        let class = if is_blamed(join) { "outlined bad" } else { style(Role::Join(join)) };
        node(&mut drawing, layout.line[join + 1], class, title, counted.out, Some(&fan_out));
    }
    outcome(&mut drawing, layout.line[joins + 1], &frame);
    drawing.group("", &|drawing| {
        if let Some((acting, rows)) = batch {
            let (from, to) = match acting {
                Role::Driver => (layout.line[0], layout.line[1]),
                Role::Build(join) => (layout.builds[join], layout.line[join + 1]),
                Role::Join(join) => (layout.line[join + 1], layout.line[join + 2]),
            };
            drawing.travel(cursor, "fill accent", &grouped(rows), facing(from, to), facing(to, from));
        }
    });
    drawing
}

/// The middle of the side of `from` that faces `to`.
fn facing(from: Area, to: Area) -> Point {
    (to.centre().0.clamp(from.x, from.right()), to.centre().1.clamp(from.y, from.bottom()))
}

fn node(drawing: &mut Drawing, at: Area, class: &str, title: &str, rows: u64, detail: Option<&str>) {
    let (x, room) = (at.x + 8.0, at.width - 10.0);
    let rows = [counted(rows, "row"), grouped(rows)]
        .into_iter()
        .find(|text| 1.15 * text_width(text) <= room)
        .unwrap_or(compact(rows as f64));
    drawing.rect(class, at, 7.0);
    drawing.text("", (x, at.y + 17.0), &clipped(title, room));
    drawing.text("title", (x, at.y + 35.0), &rows);
    detail.inspect(|detail| drawing.text("", (x, at.y + 53.0), &clipped(detail, room)));
}

fn outcome(drawing: &mut Drawing, at: Area, frame: &Frame) {
    let (tone, word) = match frame.step {
        Some(step) if step.cancellation.is_some() => ("bad", "Cancelled"),
        Some(step) if step.batch.is_none() => ("good", "Complete"),
        _ if frame.test.is_over() => ("warn", "Over, unseen"),
        _ => ("plain", "Running"),
    };
    drawing.rect(&format!("outlined {tone}"), at, 7.0);
    let ((x, y), start) = (at.centre(), at.centre().0 - text_width(word) / 2.0 - 8.0);
    let mut sign = Path::default();
    match tone {
        "bad" => sign.cross((start, y), 4.0),
        "good" => sign = Path::through(&[(start - 5.0, y), (start - 1.5, y + 4.0), (start + 4.5, y - 4.0)]),
        _ => {}
    }
    drawing.path(&format!("line {tone}"), sign);
    drawing.text(
        &format!("title mid {tone}"),
        (x + if matches!(tone, "bad" | "good") { 7.0 } else { 0.0 }, y + 4.5),
        word,
    );
}
