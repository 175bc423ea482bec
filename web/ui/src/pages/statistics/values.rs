//! A table of a few segments, one by one: those that the boundary gives to their side are counted, and the others not.

use cutoff_core::decisions::statistics::{Health, Question, Side, Snapshot, Span};
use cutoff_core::sort::SharedSort;

use super::frame::{Frame, snapshots};
use super::tree;
use crate::format::{count, grouped, short_time};
use crate::state::{Piece, Run};
use crate::view::Scene;
use crate::widgets::{Area, Drawing, Look, PILL_HEIGHT, Palette, area, text_width};

const MOST_COLUMNS: usize = 8;
const GUTTER: f64 = 78.0;
const LANE: f64 = 44.0;
const TOP: f64 = 22.0;

struct Segment<'a> {
    span: &'a Span,
    side: Side,
    column: usize,
    is_counted: bool,
}

/// The segments in columns of equal times.
struct Table<'a> {
    times: Vec<(i64, i64)>,
    segments: Vec<Segment<'a>>,
    /// The first column after the boundary.
    cut: Option<usize>,
}

impl<'a> Table<'a> {
    /// A count that is not a sum of whole segments, as where the boundary cuts one, is drawn on the time axis.
    fn of(run: &'a Run) -> Option<Self> {
        let [snapshot]: [&Snapshot; 1] = Vec::from_iter(snapshots(run)).try_into().ok()?;
        let answer = &snapshot.counts.answer;
        let mut times: Vec<_> = snapshot.spans.iter().flatten().map(|span| span.times).collect::<Option<_>>()?;
        times.order();
        times.dedup();
        let cut = answer.boundary.map(|boundary| times.partition_point(|&(start, _)| start <= boundary));
        let mut segments = Vec::new();
        for (side, spans) in Side::BOTH.into_iter().zip(&snapshot.spans) {
            for span in spans {
                let column = times.iter().position(|&own| Some(own) == span.times)?;
                let is_served = cut.is_none_or(|cut| (column < cut) == (side == Side::Offline));
                let is_counted = is_served && !span.consuming && answer.rows.known().is_some();
                segments.push(Segment { span, side, column, is_counted });
            }
        }
        let counted: u64 = segments.iter().filter(|own| own.is_counted).map(|own| own.span.docs).sum();
        let adds_up = answer.rows.known().is_none_or(|rows| rows == counted) && snapshot.health == Health::Serving;
        let is_alone = |own: &Segment| {
            segments.iter().filter(|other| (other.side, other.column) == (own.side, own.column)).count() == 1
        };
        let is_tiny = (1..=MOST_COLUMNS).contains(&times.len())
            && segments.iter().all(|own| own.span.segments == 1 && is_alone(own));
        (adds_up && is_tiny).then_some(Self { times, segments, cut })
    }
}

pub fn draw(scene: Scene) -> Option<Drawing> {
    let (table, frame) = (Table::of(scene.run)?, Frame::at(scene.run, scene.cursor)?);
    let mut drawing = Drawing::default();
    if scene.shows(Piece::Input) {
        lanes(&mut drawing, &table, &frame, scene);
    }
    if scene.shows(Piece::State) {
        drawing.stack(tree::draw(scene.run, scene.cursor, scene.width));
    }
    if scene.shows(Piece::Result) {
        drawing.stack(counts(&frame, scene.width));
    }
    Some(drawing)
}

fn lanes(drawing: &mut Drawing, table: &Table, frame: &Frame, scene: Scene) {
    let spread =
        table.times[table.times.len() - 1].0.abs_diff(table.times[0].0).max(u64::from(table.times.len() == 1) << 40);
    let labels = Vec::from_iter(table.times.iter().map(|&(start, _)| short_time(start, spread)));
    let pitch = ((scene.width - GUTTER) / labels.len() as f64).min(96.0);
    let width = (Palette::of(labels.iter().map(String::as_str)).pill_width() + 12.0).min(pitch - 2.0);
    // Where a date does not fit, its day tells the columns apart.
    let label = |column: usize| match text_width(&labels[column]) + 6.0 <= width {
        true => &labels[column],
        false => labels[column].rsplit(' ').next().unwrap_or_default(),
    };
    let slot = |column: usize, lane: usize| {
        area(GUTTER + pitch * (column as f64 + 0.5) - width / 2.0, TOP + LANE * lane as f64, width, PILL_HEIGHT)
    };
    let is_split = frame.asked.is_some();
    let is_hybrid = Side::BOTH.iter().all(|&side| table.segments.iter().any(|own| own.side == side));
    let names: &[&str] = if is_hybrid { &["Offline", "Realtime", "Counted"] } else { &["Segments", "Counted"] };
    let (lane_of, counted_lane) = (|side: Side| if is_hybrid { side as usize } else { 0 }, names.len() - 1);
    for (lane, name) in names.iter().enumerate() {
        drawing.text("title", (0.0, slot(0, lane).y + 15.0), name);
    }
    let under = slot(0, counted_lane).y - 5.0;
    drawing.line("axis", (0.0, under), (GUTTER + pitch * labels.len() as f64, under));
    for Segment { span, side, column, is_counted } in &table.segments {
        let at = slot(*column, lane_of(*side));
        let look = match (span.consuming, is_split && !is_counted && table.cut.is_some()) {
            (true, _) => Look::Faded,
            (_, true) if frame.snapshot.counts.answer.rows.known().is_some() => Look::Struck,
            _ => Look::Solid,
        };
        drawing.pill(label(*column), *column, at, look);
        drawing.text(
            "mid",
            (at.centre().0, at.bottom() + 13.0),
            &if span.consuming { "?".into() } else { grouped(span.docs) },
        );
    }
    for (place, own) in table.segments.iter().enumerate().filter(|(_, own)| own.is_counted) {
        let twins =
            table.segments[..place].iter().filter(|other| other.is_counted && other.column == own.column).count();
        let end = slot(own.column, counted_lane);
        match is_split {
            true => {
                drawing.pill(label(own.column), own.column, Area { y: end.y + 6.0 * twins as f64, ..end }, Look::Solid)
            }
            false => drawing.pill(label(own.column), own.column, slot(own.column, lane_of(own.side)), Look::Hidden),
        }
    }
    drawing.height = slot(0, counted_lane).bottom() + 8.0;
    let bottom = drawing.height;
    drawing.group("", &|drawing| {
        if let Some(cut) = table.cut.filter(|_| is_split) {
            let x = GUTTER + pitch * cut as f64;
            drawing.line("rule", (x, TOP - 6.0), (x, bottom));
            drawing.text("strong mid", (x.min(scene.width - 34.0), 11.0), "boundary");
        }
    });
}

/// The naive sum, the broker's count and the truth, side by side.
pub fn counts(frame: &Frame, width: f64) -> Drawing {
    let (counts, is_resolved) = (&frame.snapshot.counts, frame.asked == Some(Question::Verdict));
    let (confidence, is_narrow) = (counts.answer.confidence, width < 480.0);
    let (tone, unit) =
        if is_resolved { (tree::tone(confidence).class(), confidence.to_string()) } else { ("", String::new()) };
    let estimate = if frame.asked.is_some() { count(counts.answer.rows.known()) } else { "?".into() };
    let mut drawing = Drawing::default();
    // The second may be a word, so on a phone it takes some of the first one's room.
    let starts = if is_narrow { [0.0, 0.3, 0.74] } else { [0.0, 1.0 / 3.0, 2.0 / 3.0] };
    let third = |place: usize| area(width * starts[place], 0.0, width / 3.0, 0.0);
    drawing.heading(
        third(0),
        if is_narrow { "Added up" } else { "All segments added up" },
        "",
        &grouped(counts.naive),
        "",
    );
    drawing.heading(
        third(1),
        if is_narrow { "Counted" } else { "The broker counts" },
        tone,
        &estimate,
        if is_narrow || counts.answer.rows.known().is_none() { "" } else { &unit },
    );
    if let Some((truth, _)) = counts.truth {
        drawing.heading(third(2), if is_narrow { "Truly" } else { "A query would find" }, "", &grouped(truth), "");
    }
    drawing.height = 44.0;
    drawing
}
