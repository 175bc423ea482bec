//! A tiny stream, row by row: each row waits in its key's lane until the watermark passes and a timer fires.

use cutoff_core::decisions::windows::{Action, Step};
use cutoff_core::scenario::settings::OVER_VERSION;
use cutoff_core::sort::SharedSort;

use super::frame::{Frame, key_name, name, steps};
use crate::format::{self, counted, grouped, plural};
use crate::state::{Piece, Run};
use crate::view::Scene;
use crate::widgets::{Area, Drawing, Look, PILL_HEIGHT, Palette, Path, area, clipped, text_width};

const MOST_ROWS: usize = 32;
const MOST_KEYS: u64 = 6;
const TITLE: f64 = 20.0;
const LANE: f64 = 30.0;
/// The room for a key's name.
const GUTTER: f64 = 52.0;

struct Row {
    label: String,
    key: usize,
    time: i64,
    is_late: bool,
    /// The number of steps after which it has arrived, and after which it has left.
    arrives: usize,
    leaves: Option<usize>,
}

impl Row {
    fn waits_with(&self, other: &Self) -> bool {
        self.arrives.max(other.arrives) < self.leaves.unwrap_or(usize::MAX).min(other.leaves.unwrap_or(usize::MAX))
    }
}

fn rows_of(all: &[&Step], is_timestamp: bool) -> Option<Vec<Row>> {
    let last = all.last()?.stream;
    let label = |time| match is_timestamp {
        true => format::short_time(time, last.highest.abs_diff(last.lowest)),
        false => format::signed(time),
    };
    let mut rows = Vec::new();
    for (index, step) in all.iter().enumerate() {
        let Action::Row { key, time, is_late } = step.action else { continue };
        let is_emitted = |step: &&Step| step.sides[0].emitted_rows >> rows.len() & 1 == 1;
        let leaves = if is_late { Some(index) } else { all.iter().position(is_emitted) };
        let (arrives, leaves) = (index + 1, leaves.map(|index| index + 1));
        rows.push(Row { label: label(time), key: key as usize, time, is_late, arrives, leaves });
    }
    (rows.len() as u64 == last.rows && (1..=MOST_ROWS).contains(&rows.len()) && last.keys <= MOST_KEYS).then_some(rows)
}

/// A titled line of pills, which wraps.
#[derive(Clone, Copy)]
struct Queue {
    top: f64,
    pill: f64,
    columns: usize,
}

impl Queue {
    fn slot(self, place: usize) -> Area {
        let (column, row) = ((place % self.columns) as f64, (place / self.columns) as f64);
        area(column * (self.pill + 4.0), self.top + TITLE + row * (PILL_HEIGHT + 4.0), self.pill, PILL_HEIGHT)
    }
}

struct Lanes<'a> {
    run: &'a Run,
    frame: &'a Frame<'a>,
    plot: Area,
    /// The rowtimes at the plot's edges.
    span: (f64, f64),
}

pub fn draw(scene: Scene) -> Option<Drawing> {
    let (frame, all) = (Frame::at(scene.run, scene.cursor)?, steps(scene.run, scene.run.last()));
    let (rows, stream) = (rows_of(&all, frame.outline.is_timestamp)?, all.last()?.stream);
    let pill = Palette::of(rows.iter().map(|row| &*row.label)).pill_width();
    let queue_at = |top| Queue { top, pill, columns: ((scene.width + 4.0) / (pill + 4.0)).max(1.0) as usize };
    let below = |queue: Queue| queue.slot(rows.len() - 1).bottom() + 10.0;

    let input = scene.shows(Piece::Input).then(|| queue_at(0.0));
    let top = input.map_or(0.0, below);
    let plot = area(GUTTER + pill / 2.0, top + TITLE, scene.width - GUTTER - pill, LANE * stream.keys as f64);
    let span = (stream.lowest as f64, (stream.highest as f64).max(stream.lowest as f64 + 1.0));
    let lanes = scene.shows(Piece::State).then_some(Lanes { run: scene.run, frame: &frame, plot, span });
    let top = if lanes.is_some() { plot.bottom() + 22.0 } else { top };
    let output = scene.shows(Piece::Result).then(|| queue_at(top));

    let mut drawing = Drawing::default();
    drawing.height = output.map_or(top, below) - 4.0;
    drawing.group("", &|drawing| {
        input.inspect(|_| drawing.text("title", (0.0, 13.0), "Still to arrive"));
        output.inspect(|queue| released(drawing, &frame, queue.top, scene.width));
    });
    drawing.group("", &|drawing| lanes.iter().for_each(|lanes| lanes.draw(drawing, scene.cursor, scene.width)));
    let mut leaving = Vec::from_iter(rows.iter().enumerate());
    leaving.order_by_key(|(_, row)| (row.leaves.unwrap_or(usize::MAX), row.time));
    drawing.group("", &|drawing| {
        for (place, row) in rows.iter().enumerate() {
            let ties = rows[..place].iter().filter(|other| (other.key, other.time) == (row.key, row.time)).count();
            let stops = [
                input.map(|queue| queue.slot(place)),
                lanes.as_ref().map(|lanes| lanes.slot(row, ties, pill)).map(|at| {
                    // A pill makes way for an earlier one that waits beside it, as long as it still covers its own time.
                    let is_beside =
                        |other: &&Row| other.key == row.key && other.time < row.time && other.waits_with(row);
                    let taken = rows
                        .iter()
                        .filter(is_beside)
                        .flat_map(|other| lanes.iter().map(|lanes| lanes.slot(other, 0, pill).right()));
                    Area { x: taken.fold(at.x, f64::max).min(at.x + pill / 2.0), ..at }
                }),
                output.zip(leaving.iter().position(|&(own, _)| own == place)).map(|(queue, place)| queue.slot(place)),
            ];
            let now = frame.steps.len();
            // A late row is shown for one step where it lands, behind the watermark.
            let has_left = row.leaves.is_some_and(|at| at + usize::from(row.is_late && lanes.is_some()) <= now);
            let reached = usize::from(row.arrives <= now) + usize::from(has_left);
            let look = match stops[reached] {
                None => Look::Hidden,
                Some(_) if row.is_late && reached > 0 => Look::Struck,
                Some(_) if reached == 0 => Look::Faded,
                Some(_) => Look::Solid,
            };
            let nearest = stops[..=reached].iter().rev().chain(&stops).flatten().next();
            nearest.inspect(|&&at| drawing.pill(&row.label, row.key, at, look));
        }
    });
    Some(drawing)
}

fn released(drawing: &mut Drawing, frame: &Frame, top: f64, width: f64) {
    drawing.text("title", (0.0, top + 13.0), &format!("Released: {}", grouped(frame.counters(0, 0).emitted)));
    if let Some(late @ 1..) = frame.now().map(|step| step.stream.late) {
        drawing.text("end bad", (width, top + 13.0), &format!("{} dropped", counted(late, "late row")));
    }
}

impl Lanes<'_> {
    fn x(&self, time: i64) -> f64 {
        self.plot.x + self.plot.width * ((time as f64 - self.span.0) / (self.span.1 - self.span.0)).clamp(0.0, 1.0)
    }

    fn y(&self, key: usize) -> f64 {
        self.plot.y + LANE * (key as f64 + 0.5) - 2.0
    }

    fn slot(&self, row: &Row, ties: usize, width: f64) -> Area {
        let offset = 6.0 * ties as f64;
        area(
            self.x(row.time) - width / 2.0 + offset,
            self.y(row.key) - (PILL_HEIGHT + offset) / 2.0,
            width,
            PILL_HEIGHT,
        )
    }

    fn draw(&self, drawing: &mut Drawing, cursor: usize, width: f64) {
        let (plot, frame) = (self.plot, self.frame);
        let counters = frame.counters(0, 0);
        let names_version = width >= 420.0 && self.run.scenario.options.contains_key(OVER_VERSION.name);
        let title = if names_version {
            format!("Waiting, under {}", name(frame.outline.versions[0]))
        } else {
            "Waiting".into()
        };
        drawing.text("title", (0.0, plot.y - 7.0), &title);
        let (fired, idle) = (counters.timers_fired, grouped(counters.fired_idle));
        let tally = format!("▲ {} {} fired, {idle} for nothing", grouped(fired), plural(fired, "timer"));
        drawing.text(if counters.fired_idle > 0 { "end warn" } else { "end" }, (width, plot.y - 7.0), &tally);

        let watermark = frame.now().map_or(i64::MIN, |step| step.stream.watermark);
        let edge = match watermark as f64 {
            early if early < self.span.0 => GUTTER,
            late if late > self.span.1 => width - 1.0,
            _ => self.x(watermark),
        };
        drawing.rect("tint accent glide", area(GUTTER, plot.y, edge - GUTTER, plot.height), 0.0);
        drawing.rect("fill accent glide", area(edge - 1.0, plot.y, 2.0, plot.height + 4.0), 0.0);
        let label = match watermark {
            i64::MIN => "no watermark yet".into(),
            i64::MAX => "end of input".into(),
            _ => format!("watermark {}", frame.time(watermark)),
        };
        let half = text_width(&label) / 2.0;
        drawing.text("mid accent", (edge.min(width - half).max(half), plot.bottom() + 16.0), &label);
        for key in 0..(plot.height / LANE).round() as usize {
            drawing.line("axis", (GUTTER, self.y(key)), (width, self.y(key)));
            let name = clipped(&key_name(self.run, key as u32), GUTTER - 4.0);
            drawing.text(&format!("strong toned hue{key}"), (0.0, self.y(key) + 4.0), &name);
        }
        self.timers(drawing, cursor, edge);
    }

    /// A triangle for each timer that is set, a tick for each that fired for nothing, and a ring on those that fire now.
    fn timers(&self, drawing: &mut Drawing, cursor: usize, edge: f64) {
        let (mut set, mut idle) = (Path::default(), Path::default());
        for &(key, time) in self.frame.now().iter().flat_map(|step| &step.sides[0].timers) {
            let (x, y) = (self.x(time), self.y(key) + 9.0);
            set.step('M', &[(x, y), (x + 5.0, y + 8.0), (x - 5.0, y + 8.0)]).step('z', &[]);
        }
        let mut firing = Vec::new();
        for pair in self.frame.steps.windows(2) {
            firing.clear();
            for (key, lane) in pair[1].sides[0].lanes.iter().enumerate() {
                let before = pair[0].sides[0].lanes.get(key).copied().unwrap_or_default();
                if lane.fired_idle > before.fired_idle {
                    let x = self.x(pair[1].stream.watermark);
                    idle.step('M', &[(x, self.y(key) - 6.0), (x, self.y(key) + 6.0)]);
                }
                firing.extend((*lane != before).then_some((key, lane.emitted > before.emitted)));
            }
        }
        drawing.path("line warn", idle);
        drawing.path("fill ink", set);
        drawing.pulse(cursor, &|drawing| {
            for &(key, has_emitted) in &firing {
                drawing.circle(if has_emitted { "line good" } else { "line warn" }, (edge, self.y(key)), 9.0);
            }
        });
    }
}

/// What happened to the version that is drawn. The page's own sentence compares two.
pub fn caption(run: &Run, cursor: usize) -> Option<String> {
    let frame = Frame::at(run, cursor)?;
    rows_of(&steps(run, run.last()), frame.outline.is_timestamp)?;
    let (step, now, before) = (frame.now()?, frame.counters(0, 0), frame.counters(0, 1));
    let timers = |fired: u64, idle: u64| match idle {
        0 => format!("{} fired", counted(fired, "timer")),
        _ => format!("{} fired, {} for nothing", counted(fired, "timer"), grouped(idle)),
    };
    let lately = timers(now.timers_fired - before.timers_fired, now.fired_idle - before.fired_idle);
    let released = counted(now.emitted - before.emitted, "row");
    match step.action {
        _ if frame.is_end => {
            Some(format!("{} came out. {}.", counted(now.emitted, "row"), timers(now.timers_fired, now.fired_idle)))
        }
        Action::Watermark if step.overdue.is_none() => Some(format!(
            "The watermark moves to {} and releases {released}. {lately}.",
            frame.time(step.stream.watermark)
        )),
        Action::Row { key, time, is_late } => {
            let fate = if is_late { "is behind the watermark, and is dropped" } else { "waits" };
            Some(format!("A row of {} arrives with time {}. It {fate}.", key_name(run, key), frame.time(time)))
        }
        _ => None,
    }
}
