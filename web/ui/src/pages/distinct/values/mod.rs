//! A tiny DISTINCT, value by value: from the table to the accumulator, on in a flush, and into the result.

mod caption;
mod hashes;
mod journey;

pub use caption::caption;
use cutoff_core::decisions::distinct::{End, Mode};
pub use hashes::draw as draw_hashes;
use journey::{Journey, Journeys};

use super::frame::Frame;
use crate::format::{grouped, plural};
use crate::state::Piece;
use crate::view::Scene;
use crate::widgets::{Area, Contents, Drawing, Look, Palette, Shelf, area, shelves, text_width};

/// The empty places of a larger LIMIT than this are not drawn.
const MOST_HOLES: u64 = 24;

struct Picture<'a> {
    scene: Scene<'a>,
    frame: Frame<'a>,
    journeys: Journeys<'a>,
    palette: Palette<'a>,
    table: Option<Shelf>,
    held: Option<Shelf>,
    sent: Option<Shelf>,
    result: Option<Shelf>,
    /// The rows that the result has places for.
    places: usize,
}

pub fn draw(scene: Scene) -> Option<Drawing> {
    let (journeys, frame) = (Journeys::of(scene.run)?, Frame::at(scene.run, scene.cursor)?);
    let palette = Palette::of(journeys.rows.iter().map(|row| row.text));
    let flushes = Vec::from_iter(journeys.flushes.iter().map(|sent| sent.values.len()));
    let arriving = journeys.rows.iter().filter(|row| row.row.is_some()).count();
    let places = frame.config.limit.filter(|&limit| limit <= MOST_HOLES).map_or(arriving, |limit| limit as usize);
    let shelf = |piece, boxes, least_width| scene.shows(piece).then_some(Contents { boxes, least_width });
    let contents = [
        shelf(Piece::Input, journeys.segments.iter().map(Vec::len).collect(), 150.0),
        shelf(Piece::State, vec![flushes.iter().copied().max().unwrap_or_default()], 72.0),
        shelf(Piece::Sent, flushes, 96.0),
        shelf(Piece::Result, vec![places], 128.0),
    ];
    let [table, held, sent, result] = shelves(contents, palette.pill_width(), scene.width);
    let picture = Picture { scene, frame, journeys, palette, table, held, sent, result, places };

    let mut drawing = Drawing::default();
    drawing.connect(&[&picture.table, &picture.held, &picture.sent, &picture.result]);
    drawing.group("", &|drawing| picture.table.iter().for_each(|shelf| picture.table(drawing, shelf)));
    drawing.group("", &|drawing| picture.held.iter().for_each(|shelf| picture.held(drawing, shelf)));
    drawing.group("", &|drawing| picture.sent.iter().for_each(|shelf| picture.sent(drawing, shelf)));
    drawing.group("", &|drawing| picture.result.iter().for_each(|shelf| picture.result(drawing, shelf)));
    drawing.group("", &|drawing| picture.journeys.rows.iter().for_each(|row| picture.traveller(drawing, row)));
    drawing.group("later", &|drawing| picture.journeys.rows.iter().for_each(|row| picture.arrival(drawing, row)));
    Some(drawing)
}

impl Picture<'_> {
    fn is_merged(&self, row: &Journey) -> bool {
        row.merged_at.is_some_and(|at| at <= self.scene.cursor)
    }

    fn is_flushed(&self, row: &Journey) -> bool {
        row.seat.is_some_and(|(flush, _)| self.journeys.flushes[flush].at <= self.scene.cursor)
    }

    fn pill(&self, drawing: &mut Drawing, row: &Journey, at: Area, look: Look) {
        drawing.pill(row.text, self.palette.hue(row.text), at, look);
    }

    fn table(&self, drawing: &mut Drawing, shelf: &Shelf) {
        let rows = &self.journeys.rows;
        let used = rows.iter().filter(|row| self.is_merged(row)).count();
        let title = if rows.len() as u64 == self.frame.outline.docs { "The table" } else { "After WHERE" };
        let unit = format!("of {} {} used", rows.len(), plural(rows.len() as u64, "row"));
        shelf.caption(drawing, title, "", &used.to_string(), &unit);
        for (segment, &at) in shelf.boxes.iter().enumerate() {
            drawing.rect(if self.frame.has_merged(segment) { "node" } else { "unread" }, at, 8.0);
        }
        for row in rows {
            let look = if self.is_merged(row) { Look::Solid } else { Look::Faded };
            self.pill(drawing, row, shelf.slot(row.home.0, row.home.1), look);
        }
        drawing.group("", &|drawing| self.stop_line(drawing, shelf, title));
    }

    fn stop_line(&self, drawing: &mut Drawing, shelf: &Shelf, title: &str) {
        let is_used = |segment: usize| self.frame.has_merged(segment);
        let has_stopped = matches!(self.frame.leaves[0].end, Some(End::Exit | End::Satisfied));
        let next = (0..shelf.boxes.len()).rev().take_while(|&segment| !is_used(segment)).last();
        if let Some(at) = next.filter(|_| has_stopped).map(|segment| shelf.boxes[segment]) {
            let tone = if self.frame.has_stopped_too_soon(0) { "bad" } else { "good" };
            drawing.rect(&format!("fill {tone}"), area(at.x - 2.5, at.y - 5.0, 2.0, at.height + 10.0), 1.0);
            let label = "stopped here";
            let x =
                (at.x - 2.0).min(shelf.at.right() - text_width(label)).max(shelf.at.x + 1.2 * text_width(title) + 8.0);
            drawing.text(tone, (x, shelf.at.y + 13.0), label);
        }
    }

    fn held(&self, drawing: &mut Drawing, shelf: &Shelf) {
        shelf.caption(drawing, "In memory", "", &grouped(self.frame.leaves[0].accumulated), "held");
        drawing.rect("node", shelf.boxes[0], 8.0);
    }

    fn sent(&self, drawing: &mut Drawing, shelf: &Shelf) {
        let emitted = self.frame.totals.emitted;
        shelf.caption(drawing, "Sent on", "", &grouped(emitted), &format!("{} sent", plural(emitted, "row")));
        for (sent, &at) in self.journeys.flushes.iter().zip(&shelf.boxes) {
            drawing.rect(if sent.at <= self.scene.cursor { "node" } else { "unread" }, at, 8.0);
        }
    }

    fn result(&self, drawing: &mut Drawing, shelf: &Shelf) {
        let arrived = self.journeys.rows.iter().filter(|row| row.row.is_some() && self.is_flushed(row)).count();
        let tone = match self.scene.run.summary().filter(|_| self.frame.leaves[0].end.is_some()) {
            Some(summary) if summary.missing > 0 => "bad",
            Some(_) => "good",
            None => "",
        };
        let unit = match self.frame.config.limit {
            Some(limit) => format!("of {} asked for", grouped(limit)),
            None => plural(arrived as u64, "row"),
        };
        shelf.caption(drawing, "Your result", tone, &arrived.to_string(), &unit);
        for place in 0..self.places {
            drawing.hole(if tone == "bad" && place >= arrived { "bad" } else { "plain" }, shelf.slot(0, place));
        }
    }

    /// The places that a row passes, as far as they are drawn: in the table, in memory and in a flush.
    fn stops(&self, row: &Journey) -> [Option<Area>; 3] {
        [
            self.table.as_ref().map(|shelf| shelf.slot(row.home.0, row.home.1)),
            self.held.as_ref().zip(row.seat).map(|(shelf, (_, place))| shelf.slot(0, place)),
            self.sent.as_ref().zip(row.seat).map(|(shelf, (flush, place))| shelf.slot(flush, place)),
        ]
    }

    /// A copy of the row that goes into memory and on with its flush. A repeat vanishes into the value that is there.
    fn traveller(&self, drawing: &mut Drawing, row: &Journey) {
        let [home, held, sent] = self.stops(row);
        let Some((flush, place)) = row.seat else { return };
        let is_repeat = self.journeys.flushes[flush].values[place].repeat;
        let (at, look) = match (self.is_merged(row), self.is_flushed(row)) {
            (false, _) => (home.or(held).or(sent), Look::Hidden),
            _ if row.is_absorbed => (held.or(sent), Look::Hidden),
            // With no memory to be seen in, it waits in the flush that is being filled.
            (true, false) => (held.or(sent), Look::Solid),
            (true, true) if sent.is_none() => (held, Look::Hidden),
            (true, true) => {
                (sent, if is_repeat && self.frame.config.mode != Mode::Blocking { Look::Struck } else { Look::Solid })
            }
        };
        if let Some(at) = at.filter(|_| held.or(sent).is_some()) {
            self.pill(drawing, row, at, look);
        }
    }

    /// A further copy, which goes on into the result.
    fn arrival(&self, drawing: &mut Drawing, row: &Journey) {
        let Some(end) = self.result.as_ref().zip(row.row).map(|(shelf, place)| shelf.slot(0, place)) else { return };
        let start = self.stops(row).into_iter().flatten().last().unwrap_or(end);
        match self.is_flushed(row) {
            true => self.pill(drawing, row, end, Look::Solid),
            false => self.pill(drawing, row, start, Look::Hidden),
        }
    }
}
