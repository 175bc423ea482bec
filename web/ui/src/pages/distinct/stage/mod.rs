//! The stage: segments, queue, accumulator, tracker and result, in the order that values pass through them.

mod leaf;
mod segments;
mod servers;

use cutoff_core::Status;
use cutoff_core::decisions::distinct::{Action, Mode};
use yew::prelude::*;

use super::default_queue::DefaultQueue;
use super::frame::Frame;
use super::sketch;
use crate::format::{counted, grouped, plural};
use crate::state::{Piece, Run};
use crate::view::{STAGE, Scene, View};
use crate::widgets::{Area, Drawing, Path, SEGMENT, area, clipped, figure, stage_card, text_width};

const HEIGHT: f64 = 222.0;
const GAP: f64 = 34.0;
/// Where a panel's picture starts, beneath its heading.
const BODY: f64 = 50.0;

struct Layout {
    segments: Area,
    queue: Area,
    accumulator: Area,
    tracker: Area,
    result: Area,
}

impl Layout {
    /// One row where there is room, and else two or four.
    fn new(width: f64) -> Self {
        let row = |top: f64, height: f64, widths: &[f64]| {
            let lefts = widths.iter().scan(0.0, |left, width| Some(std::mem::replace(left, *left + width + GAP)));
            lefts.zip(widths).map(|(left, &width)| area(left, top, width, height)).collect::<Vec<_>>()
        };
        let down = |rows: f64| rows * (HEIGHT + 22.0);
        let panels = if width >= 820.0 {
            let spare = width - 860.0;
            row(0.0, HEIGHT, &[236.0 + spare * 0.7, 62.0, 100.0, 196.0 + spare * 0.15, 130.0 + spare * 0.15])
        } else if width >= 500.0 {
            let rest = width - 100.0 - 2.0 * GAP;
            [row(0.0, HEIGHT, &[width - 80.0 - GAP, 80.0]), row(down(1.0), HEIGHT, &[100.0, rest * 0.6, rest * 0.4])]
                .concat()
        } else {
            let pair = row(down(1.0), HEIGHT, &[90.0, (width - 90.0 - GAP).min(150.0)]);
            [row(0.0, HEIGHT, &[width]), pair, row(down(2.0), HEIGHT, &[width]), row(down(3.0), 150.0, &[width])]
                .concat()
        };
        Self { segments: panels[0], queue: panels[1], accumulator: panels[2], tracker: panels[3], result: panels[4] }
    }
}

#[component]
pub fn Stage(view: &View) -> Html {
    let followed = use_state(|| None::<usize>);
    let Some(frame) = Frame::at(&view.run, view.cursor()) else { return Html::default() };
    let pinned = followed.filter(|&server| server < frame.leaves.len());
    let server = pinned.unwrap_or(frame.acting());
    let follow = Callback::from(move |server| followed.set(Some(server).filter(|_| pinned != Some(server))));
    let (run, cursor) = (view.run.clone(), view.cursor());
    let picture =
        figure("Segments, queue, accumulator, tracker and result", move |width| draw(&run, cursor, server, width));
    let servers = (frame.leaves.len() > 1).then(|| servers::view(view, server, pinned.is_some(), follow));
    let stage = stage_card(
        vec![picture, html! { <DefaultQueue ..view.clone() /> }, servers.unwrap_or_default()],
        &[
            SEGMENT,
            ("Docs scanned", "Pinot's count of the rows read that pass WHERE."),
            ("Flush", "the accumulator sends its values on and forgets them, to save memory."),
            ("Queue", "a segment takes two slots, for its table and an end marker."),
            ("Tracker", "counts the distinct values in all flushes so far. The exact one stops counting at LIMIT."),
        ],
    );
    html! { <>{stage}{sketch::view(view, server)}</> }
}

fn draw(run: &Run, cursor: usize, server: usize, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let Some(frame) = Frame::at(run, cursor) else { return drawing };
    let layout = Layout::new(width);
    drawing.height = layout.result.bottom();
    drawing.group("", &|drawing| segments::draw(drawing, layout.segments, &frame, run));
    drawing.group("", &|drawing| leaf::queue(drawing, layout.queue, &frame, server));
    drawing.group("", &|drawing| leaf::accumulator(drawing, layout.accumulator, &frame, server, run));
    drawing.group("", &|drawing| leaf::tracker(drawing, layout.tracker, &frame, server));
    drawing.group("", &|drawing| result(drawing, layout.result, &frame, run));
    drawing.group("", &|drawing| motion(drawing, &layout, &frame, server, cursor));
    drawing
}

/// The panels that a compact figure has asked for, in one row if there is room and else in a column.
pub fn draw_pieces(scene: Scene) -> Option<Drawing> {
    let Scene { run, cursor, width, .. } = scene;
    let frame = Frame::at(run, cursor).filter(|frame| frame.outline.segments > 0)?;
    let server = frame.acting();
    let least = STAGE.into_iter().zip([230.0, 100.0, 190.0, 130.0]).filter(|&(piece, _)| scene.shows(piece));
    let gaps = GAP * least.clone().count().saturating_sub(1) as f64;
    let stretch = (width - gaps) / least.clone().map(|(_, least)| least).sum::<f64>();
    let mut drawing = Drawing::default();
    let mut corner = (0.0, 0.0);
    for (piece, least) in least {
        let at = area(corner.0, corner.1, if stretch >= 0.85 { least * stretch } else { width }, HEIGHT);
        drawing.group("", &|drawing| match piece {
            Piece::Input => segments::draw(drawing, at, &frame, run),
            Piece::State => leaf::accumulator(drawing, at, &frame, server, run),
            Piece::Sent => leaf::tracker(drawing, at, &frame, server),
            _ => result(drawing, at, &frame, run),
        });
        corner = if stretch >= 0.85 { (at.right() + GAP, 0.0) } else { (0.0, at.bottom() + 16.0) };
        drawing.height = at.bottom();
    }
    Some(drawing)
}

/// The arrows between panels, and a token that shows what this step moved.
fn motion(drawing: &mut Drawing, layout: &Layout, frame: &Frame, server: usize, cursor: usize) {
    let step = frame.now().filter(|step| step.server as usize == server);
    let middle = |at: Area| (at.centre().0, at.y + BODY + 60.0);
    let cell = |segment: u32| segments::place(layout.segments, frame, segment);
    let (active, token) = match step.map(|step| &step.action) {
        Some(Action::Scan { segment, .. }) => {
            (0..1, Some(((segment + 1).to_string(), cell(*segment), middle(layout.queue))))
        }
        Some(Action::Merge { segment, .. }) => {
            (0..2, Some(((segment + 1).to_string(), cell(*segment), middle(layout.accumulator))))
        }
        Some(Action::Flush(flush)) => {
            let is_tracked = !matches!(frame.config.mode, Mode::Blocking | Mode::FullScan);
            let to = if is_tracked {
                (layout.tracker.centre().0, layout.tracker.y + BODY + 18.0)
            } else {
                middle(layout.result)
            };
            (2..4, Some((counted(flush.rows, "row"), middle(layout.accumulator), to)))
        }
        _ => (0..0, None),
    };
    let panels = [layout.segments, layout.queue, layout.accumulator, layout.tracker, layout.result];
    for (index, pair) in panels.windows(2).enumerate() {
        let (class, from, to) = (if active.contains(&index) { "accent" } else { "" }, pair[0], pair[1]);
        if from.y == to.y {
            drawing.arrow(class, (from.right() + 7.0, middle(from).1), (to.x - 7.0, middle(from).1));
        } else {
            // Into the next row: down, across and down again.
            let (y, right) = (from.bottom() + 8.0, to.x + 28.0);
            let left = if from.x > to.x { from.centre().0 } else { right };
            drawing
                .path(&format!("arrow {class}"), Path::through(&[(left, from.bottom() + 2.0), (left, y), (right, y)]));
            drawing.arrow(class, (right, y), (right, to.y - 2.0));
        }
    }
    drawing.group("", &|drawing| {
        token.iter().for_each(|(label, from, to)| drawing.travel(cursor, "fill accent", label, *from, *to))
    });
}

/// Where the count leaves no room for the verdict beside it, that moves up to the title's line.
fn result_heading(drawing: &mut Drawing, at: Area, rows: u64, has_offset: bool, status: Option<Status>) {
    let (count, noun) = (grouped(rows), plural(rows, "row"));
    let (class, verdict) = match status {
        Some(Status::Complete) => ("good", "full"),
        Some(Status::Short) => ("bad", "short"),
        Some(_) => ("bad", "cancelled"),
        None => ("", "so far"),
    };
    let title = if has_offset { "After OFFSET" } else { "Result" };
    let fits = |unit: &str| 1.9 * text_width(&count) + text_width(unit) <= at.width + 4.0;
    let unit = if status.is_some() { format!("{noun}, {verdict}") } else { verdict.into() };
    if fits(&unit) {
        return drawing.heading(at, title, class, &count, &unit);
    }
    drawing.heading(at, title, class, &count, if fits(&noun) { &noun } else { "" });
    drawing.text("end", (at.right(), at.y + 12.0), verdict);
}

fn result(drawing: &mut Drawing, at: Area, frame: &Frame, run: &Run) {
    let (offset, summary) = (frame.config.offset, run.summary().filter(|_| frame.is_end()));
    let so_far = frame.totals.distinct.min(frame.config.limit.unwrap_or(u64::MAX)).saturating_sub(offset);
    let arrived = summary.map_or(so_far, |summary| summary.row_count);
    result_heading(drawing, at, arrived, offset > 0, summary.map(|summary| summary.status));
    // Unordered rows are listed as they arrived. Ordered ones are not known until the end.
    let is_known = frame.is_end() || run.scenario.query.as_ref().is_some_and(|query| query.order_by.is_empty());
    let rows = run.finished.as_ref().map_or(&[][..], |(_, rows)| rows);
    let shown = run.outline.columns.len().clamp(1, 3);
    let side_by_side = at.width / shown as f64;
    // Cells that narrow columns would cut to a few letters get a line each.
    let is_cut = |cell: &String| text_width(cell) > side_by_side - 8.0;
    let is_stacked = side_by_side < 60.0 && rows.iter().flat_map(|row| row.iter().take(shown)).flatten().any(is_cut);
    let (width, across, down) = if is_stacked { (at.width, 0.0, 14.0) } else { (side_by_side, side_by_side, 0.0) };
    let pitch = 22.0 + down * (shown - 1) as f64;
    let room = ((at.height - BODY - 16.0) / pitch) as usize;
    for (index, row) in rows.iter().take(if is_known { arrived.min(room as u64) as usize } else { 0 }).enumerate() {
        let y = at.y + BODY + pitch * index as f64;
        drawing.line("grid", (at.x, y), (at.right(), y));
        for (column, cell) in row.iter().take(shown).enumerate() {
            let place = (at.x + across * column as f64, y + 15.0 + down * column as f64);
            drawing.text(
                "ink",
                place,
                &clipped(cell.as_deref().unwrap_or("null"), if is_stacked { width } else { width - 8.0 }),
            );
        }
    }
    if run.outline.is_modelled {
        drawing.text("", (at.x, at.y + BODY + 15.0), "modelled: no rows");
    } else if is_known && arrived > room as u64 {
        drawing.text("", (at.x, at.bottom() - 4.0), &format!("and {} more", grouped(arrived - room as u64)));
    }
}
