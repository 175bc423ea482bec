//! The table's segments: merged, read ahead, skipped or unread.

use cutoff_core::scenario::Shape;

use super::super::frame::Fate;
use super::{BODY, Frame};
use crate::format::{compact, counted, grouped, plural};
use crate::state::Run;
use crate::widgets::{Area, Drawing, Path, Point, Swatch, area, clipped, text_width};

/// Smaller cells than this are drawn as runs, so that 10,000 segments are a handful of shapes.
const SMALLEST_CELL: f64 = 9.0;
const LEGEND: f64 = 38.0;
const SERVER_LABEL: f64 = 24.0;

/// One server's segments in reading order.
struct Grid {
    at: Area,
    columns: u32,
    cell: (f64, f64),
}

impl Grid {
    fn new(panel: Area, frame: &Frame, server: usize) -> Self {
        let servers = frame.leaves.len() as f64;
        let body = panel.strip(BODY, panel.height - BODY - LEGEND);
        let band = body.height / servers;
        let indent = if servers > 1.0 && band >= 13.0 { SERVER_LABEL } else { 0.0 };
        let gap = if servers > 1.0 { (band * 0.12).min(5.0) } else { 0.0 };
        let at = area(body.x + indent, body.y + band * server as f64, body.width - indent, band - gap);
        // Every server gets the first one's grid, and cells a third wider than high have room for a number.
        let count = frame.dealt(0).max(1);
        let rows = (f64::from(count) * at.height * 1.3 / at.width).sqrt().round().max(1.0) as u32;
        let columns = count.div_ceil(rows);
        let cell =
            ((at.width / f64::from(columns)).min(110.0), (at.height / f64::from(count.div_ceil(columns))).min(70.0));
        Self { at, columns, cell }
    }

    /// The cells from `place` on, within one row.
    fn cells(&self, place: u32, count: u32) -> Area {
        let (row, column) = (f64::from(place / self.columns), f64::from(place % self.columns));
        area(
            self.at.x + column * self.cell.0,
            self.at.y + row * self.cell.1,
            f64::from(count) * self.cell.0,
            self.cell.1,
        )
    }
}

/// Where a segment is drawn.
pub fn place(panel: Area, frame: &Frame, segment: u32) -> Point {
    let servers = frame.outline.servers;
    Grid::new(panel, frame, (segment % servers) as usize).cells(segment / servers, 1).centre()
}

/// Pinot counts the docs that pass the filter. The rows read are another number, and are named wherever they may differ.
fn heading(drawing: &mut Drawing, at: Area, frame: &Frame, run: &Run) {
    let (scanned, docs) = (frame.totals.docs_scanned, frame.outline.docs);
    let query = run.scenario.query.as_ref();
    let is_plain_scan = query.is_some_and(|query| {
        query.is_chain() && query.filter.is_none() && query.joins.is_empty() && !query.has_window()
    });
    let (unit, read) = match is_plain_scan {
        true => (format!("of {} scanned", counted(docs, "doc")), String::new()),
        false => (format!("{} scanned", plural(scanned, "doc")), format!("{} read", counted(frame.rows_read, "row"))),
    };
    let is_crowded = 1.9 * text_width(&grouped(docs)) + text_width(&unit) > at.width + 8.0;
    let unit = if is_crowded && is_plain_scan { format!("of {} docs", compact(docs as f64)) } else { unit };
    drawing.heading(at, "Segments", "", &grouped(scanned), &unit);
    drawing.text("end", (at.right() - 4.0, at.y + 12.0), &read);
}

fn class_of(fate: Fate) -> &'static str {
    match fate {
        Fate::Merged => "fill accent",
        Fate::ReadAhead => "outlined warn",
        Fate::Skipped => "soft plain",
        Fate::Unread => "unread",
    }
}

pub fn draw(drawing: &mut Drawing, at: Area, frame: &Frame, run: &Run) {
    heading(drawing, at, frame, run);
    for server in 0..frame.leaves.len() {
        let grid = Grid::new(at, frame, server);
        if grid.at.x > at.x {
            drawing.text(
                "",
                (at.x, grid.at.y + grid.cell.1.clamp(11.0, grid.at.height.max(11.0)) / 2.0 + 3.0),
                &format!("S{}", server + 1),
            );
        }
        let places = Vec::from_iter((0..frame.dealt(server)).map(|place| (place, frame.fate(server, place))));
        for alike in places.chunk_by(|one, next| one.1 == next.1) {
            let (first, fate) = alike[0];
            let (class, span) = (class_of(fate), first..first + alike.len() as u32);
            if grid.cell.0.min(grid.cell.1) >= SMALLEST_CELL {
                span.for_each(|place| cell(drawing, &grid, class, place, frame.segment_number(server, place), run));
            } else {
                runs(drawing, &grid, if fate == Fate::Unread { "track" } else { class }, span.start, span.end);
            }
        }
    }
    let (fates, has_ended) = (frame.all_fates(), frame.leaves.iter().all(|leaf| leaf.end.is_some()));
    let mut counts = vec![
        (Fate::Merged, fates.merged, "merged"),
        (Fate::ReadAhead, fates.read_ahead, "read ahead"),
        (Fate::Unread, fates.unread, if has_ended { "never read" } else { "not read yet" }),
    ];
    counts.extend((!frame.outline.skipped.is_empty()).then_some((Fate::Skipped, fates.skipped, "skipped")));
    let labels =
        Vec::from_iter(counts.iter().map(|&(fate, count, name)| (fate, format!("{} {name}", grouped(count.into())))));
    let entries = Vec::from_iter(labels.iter().map(|(fate, label)| (Swatch::Box(class_of(*fate)), label.as_str())));
    drawing.legend(at.strip(at.height - LEGEND + 3.0, LEGEND), &entries);
}

fn cell(drawing: &mut Drawing, grid: &Grid, class: &str, place: u32, number: u32, run: &Run) {
    let whole = grid.cells(place, 1);
    let gap = (whole.height * 0.14).clamp(2.0, 4.0);
    let at = area(whole.x + 0.5, whole.y + 0.5, whole.width - gap, whole.height - gap);
    drawing.rect(class, at, (at.height / 5.0).min(5.0));
    let ink = if class.starts_with("fill") { "inverse" } else { "" };
    match inline_rows(run, number).filter(|rows| 14.0 * rows.len() as f64 + 4.0 <= at.height && at.width >= 52.0) {
        None => drawing.label(ink, at, &number.to_string()),
        Some(rows) => {
            drawing.text(&format!("small {ink}"), (at.x + 4.0, at.y + 12.0), &number.to_string());
            for (index, row) in rows.iter().enumerate() {
                let y = at.centre().1 + 14.0 * (index as f64 + 0.8 - rows.len() as f64 / 2.0);
                drawing.text(&format!("mid strong {ink}"), (at.centre().0 + 4.0, y), &clipped(row, at.width - 18.0));
            }
        }
    }
}

/// A segment's rows, where the scenario spells out a few.
fn inline_rows(run: &Run, number: u32) -> Option<Vec<String>> {
    let table = run.scenario.query.as_ref().filter(|query| query.is_chain())?.first_table()?;
    let (_, source) = run.scenario.tables.iter().find(|(name, _)| table.matches(name))?;
    let rows = source.segments.as_ref().filter(|_| source.rows_per_segment.is_none())?.get(number as usize - 1)?;
    (rows.len() <= 4).then(|| rows.iter().map(|row| cutoff_core::text::joined(row, " ")).collect())
}

fn runs(drawing: &mut Drawing, grid: &Grid, class: &str, mut from: u32, to: u32) {
    let mut path = Path::default();
    while from < to {
        let count = (grid.columns - from % grid.columns).min(to - from);
        let run = grid.cells(from, count);
        path.rect(if run.height >= 4.0 { run.strip(0.0, run.height - 1.0) } else { run });
        from += count;
    }
    drawing.path(&class.replace("outlined", "fill"), path);
}
