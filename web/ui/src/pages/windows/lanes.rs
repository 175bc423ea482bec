//! The versions side by side: a lane for each key along rowtime, or for many keys their density.

use cutoff_core::decisions::windows::{Action, BINS, LANES, Step, Version};
use yew::Callback;

use super::frame::{Frame, key_name, steps};
use crate::format::{self, grouped};
use crate::state::Run;
use crate::widgets::{Area, Axis, Drawing, Path, Swatch, area, clipped, text_width, time_ticks};

const HEAD: f64 = 50.0;
const LANES_HEIGHT: f64 = 208.0;
const PANEL: f64 = HEAD + LANES_HEIGHT + 42.0;
const GAP: f64 = 28.0;
/// The least and the most room for a lane's key.
const LABEL: (f64, f64) = (62.0, 124.0);
/// The past of a long stream is summed into columns of this width.
const COLUMN: f64 = 6.0;

/// One version's panel.
struct Panel<'a> {
    frame: &'a Frame<'a>,
    side: usize,
    version: Version,
    plot: Area,
    lanes: usize,
    /// The rowtimes at the plot's edges.
    span: (f64, f64),
}

/// The rowtimes in view. A long stream scrolls, so that the buffered rows keep a readable share of the width.
fn span(all: &[&Step], now: Option<&Step>, is_detailed: bool) -> (f64, f64) {
    let Some(last) = all.last().map(|step| step.stream) else { return (0.0, 1.0) };
    let (lowest, whole) = (last.lowest as f64, (last.highest as f64 - last.lowest as f64).max(1.0));
    let marked = all.iter().filter(|step| step.action == Action::Watermark);
    let trail =
        marked.clone().map(|step| step.stream.highest as f64 - step.stream.watermark as f64).fold(0.0, f64::max);
    let width =
        if is_detailed { whole } else { (4.0 * trail).max(24.0 * whole / marked.count().max(1) as f64).min(whole) };
    let right = now.map_or(lowest, |step| step.stream.highest as f64).max(lowest + width);
    (right - width * 1.04, right + width * 0.04)
}

/// `following` is the key whose state is shown and the way to choose another, where the reader has that choice.
pub fn draw(run: &Run, cursor: usize, following: Option<(u32, &Callback<u32>)>, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let Some(frame) = Frame::at(run, cursor) else { return drawing };
    let all = steps(run, run.last());
    let is_detailed =
        matches!(all.iter().find(|step| step.stream.rows > 0).map(|step| step.action), Some(Action::Row { .. }));
    let keys = all.last().map_or(0, |step| step.stream.keys);
    let (versions, lanes) = (frame.versions(), LANES.min(keys as usize).max(1));
    let columns = if width >= 640.0 { versions.len() } else { 1 };
    let size = (width - GAP * (columns - 1) as f64) / columns as f64;
    let longest = (0..lanes as u32).map(|lane| text_width(&key_name(run, lane))).fold(0.0, f64::max);
    let gutter = (longest + 14.0).min(LABEL.1).min(size / 3.0).max(LABEL.0);
    for (index, &(version, side)) in versions.iter().enumerate() {
        let at = area((size + GAP) * (index % columns) as f64, PANEL * (index / columns) as f64, size, PANEL);
        let plot = area(at.x + gutter, at.y + HEAD, size - gutter - 1.0, LANES_HEIGHT);
        let panel = Panel { frame: &frame, side, version, plot, lanes, span: span(&all, frame.now(), is_detailed) };
        drawing.group("", &|drawing| {
            panel.ground(drawing, at);
            for lane in 0..lanes as u32 {
                let name = key_name(run, lane);
                let shown = clipped(&name, gutter - 10.0);
                let chip = area(at.x, panel.y(lane as usize) - 11.0, gutter - 4.0, 22.0);
                let draw_chip = |drawing: &mut Drawing, is_followed: bool| {
                    drawing.rect(if is_followed { "outlined accent" } else { "well" }, chip, 5.0);
                    drawing.text("mid ink", (chip.centre().0, chip.centre().1 + 4.0), &shown);
                };
                match following {
                    Some((followed, follow)) => {
                        let (label, act) = (format!("Key {name}"), follow.reform(move |()| lane));
                        drawing.button(&label, lane == followed, act, &|drawing| draw_chip(drawing, lane == followed));
                    }
                    None => draw_chip(drawing, false),
                }
            }
            panel.idle_timers(drawing);
            if is_detailed {
                panel.rows(drawing)
            } else {
                panel.density(drawing)
            }
            panel.flash(drawing, cursor);
        });
        drawing.height = at.bottom();
    }
    legend(&mut drawing, width, is_detailed, keys);
    drawing
}

impl Panel<'_> {
    fn x(&self, time: i64) -> f64 {
        self.plot.x + self.plot.width * ((time as f64 - self.span.0) / (self.span.1 - self.span.0)).clamp(0.0, 1.0)
    }

    fn pitch(&self) -> f64 {
        self.plot.height / self.lanes as f64
    }

    fn y(&self, lane: usize) -> f64 {
        self.plot.y + self.pitch() * (lane as f64 + 0.5)
    }

    fn ground(&self, drawing: &mut Drawing, at: Area) {
        let (plot, counters) = (self.plot, self.frame.counters(self.side, 0));
        let title = match self.version {
            Version::One => "Version 1: a timer per key and watermark",
            Version::Two => "Version 2: a timer per key and rowtime",
            Version::Written => "Your rule",
        };
        let lag =
            if counters.lag >= 1_000 { format!(", {} queued", format::duration(counters.lag)) } else { String::new() };
        let unit = format!("fired, {} for nothing{lag}", grouped(counters.fired_idle));
        let is_crowded = 1.9 * text_width(&grouped(counters.timers_fired)) + text_width(&unit) > at.width;
        let unit = if is_crowded { format!("fired{lag}") } else { unit };
        drawing.heading(
            at,
            title,
            if counters.fired_idle > counters.emitted { "warn" } else { "" },
            &grouped(counters.timers_fired),
            &unit,
        );
        let watermark = self.frame.now().map_or(i64::MIN, |step| step.stream.watermark);
        let edge = self.x(watermark);
        drawing.rect("tint accent glide", area(plot.x, plot.y, edge - plot.x, plot.height), 0.0);
        drawing.rect("fill accent glide", area(edge - 1.0, plot.y - 3.0, 2.0, plot.height + 9.0), 0.0);
        let mut grid = Path::default();
        for lane in 0..self.lanes {
            grid.step('M', &[(plot.x, self.y(lane)), (plot.right(), self.y(lane))]);
        }
        drawing.path("grid", grid);
        let label = match watermark {
            i64::MIN => "no watermark yet".into(),
            i64::MAX => "end of input".into(),
            _ => format!("watermark {}", self.frame.time(watermark)),
        };
        let half = text_width(&label) / 2.0;
        drawing.text("mid accent", (edge.min(plot.right() - half).max(at.x + half), plot.bottom() + 34.0), &label);
        self.axis(drawing, at);
    }

    /// Round rowtimes beneath the lanes, and the column's name beside them.
    fn axis(&self, drawing: &mut Drawing, at: Area) {
        let (plot, (from, to)) = (self.plot, self.span);
        let most = (plot.width / 84.0).max(2.0);
        let ticks: Vec<(f64, String)> = if self.frame.outline.is_timestamp {
            time_ticks(from, to, most)
        } else {
            let ticks = Axis { from, to, ..Axis::linear("", to) }.ticks(most);
            ticks.into_iter().map(|tick| (tick, format::signed(tick as i64))).collect()
        };
        let name = clipped(&self.frame.outline.rowtime, plot.x - at.x);
        let (mut marks, mut free) = (Path::through(&[(plot.x, plot.bottom()), (plot.right(), plot.bottom())]), at.x);
        drawing.group("", &|drawing| drawing.text("small", (at.x, plot.bottom() + 16.0), &name));
        free += 0.85 * text_width(&name) + 4.0;
        let mut labels = Vec::new();
        for (tick, label) in ticks {
            let (x, half) = (self.x(tick as i64), text_width(&label) / 2.0);
            marks.step('M', &[(x, plot.bottom()), (x, plot.bottom() + 4.0)]);
            if x - half >= free && x + half <= plot.right() + 10.0 {
                labels.push((x, label));
                free = x + half + 8.0;
            }
        }
        drawing.path("axis", marks);
        drawing.group("", &|drawing| {
            labels.iter().for_each(|(x, label)| drawing.text("mid", (*x, plot.bottom() + 17.0), label));
        });
    }

    /// What each step added to a count of each lane, at that step's watermark. The end of input is at the right edge.
    /// `visit` gets the step's stretch, the lane, what was added and the watermarks that the step stands for.
    fn increments(&self, read: impl Fn(&Step, usize) -> u64, mut visit: impl FnMut(f64, f64, usize, u64, u64)) {
        for (index, step) in
            self.frame.steps.iter().enumerate().filter(|(_, step)| step.stream.watermark as f64 >= self.span.0)
        {
            let before = index.checked_sub(1).map(|before| self.frame.steps[before]);
            let from = self.x(before.map_or(i64::MIN, |before| before.stream.watermark));
            let to = self.x(step.stream.watermark.min(step.stream.highest.saturating_add(1)));
            let watermarks = step.stream.watermarks - before.map_or(0, |before| before.stream.watermarks);
            for lane in 0..step.late.len() {
                let added = read(step, lane)
                    - before.filter(|before| lane < before.late.len()).map_or(0, |before| read(before, lane));
                if added > 0 {
                    visit(from, to, lane, added, watermarks);
                }
            }
        }
    }

    fn idle_timers(&self, drawing: &mut Drawing) {
        let (mut ticks, mut last) = (Path::default(), vec![f64::MIN; self.lanes]);
        let reach = (self.pitch() * 0.4).min(11.0);
        self.increments(
            |step, lane| step.sides[self.side].lanes[lane].fired_idle,
            |from, to, lane, timers, watermarks| {
                // A step of a long trace may stand for many watermarks, whose timers are spread over its stretch.
                let marks = timers.min(watermarks).min(((to - from) / COLUMN) as u64).max(1);
                for x in (0..marks).rev().map(|back| to - (to - from) * back as f64 / marks as f64) {
                    if x - last[lane] >= 4.0 {
                        ticks.step('M', &[(x, self.y(lane) - reach), (x, self.y(lane) + reach)]);
                        last[lane] = x;
                    }
                }
            },
        );
        drawing.path("line thin warn", ticks);
    }

    /// Each row is a dot. Rows of one key and rowtime are stacked.
    fn rows(&self, drawing: &mut Drawing) {
        let emitted = self.frame.now().map_or(0, |step| step.sides[self.side].emitted_rows);
        let mut placed = Vec::new();
        for step in &self.frame.steps {
            let Action::Row { key, time, is_late } = step.action else { continue };
            let lane = key as usize % LANES;
            let ties = placed.iter().filter(|&&other| other == (lane, time)).count().min(3);
            placed.push((lane, time));
            let at = (self.x(time), self.y(lane) - ties as f64 * (self.pitch() / 4.0).min(12.0));
            if is_late {
                drawing.cross("line bad", at, 4.5);
            } else {
                drawing.circle(
                    if emitted >> (step.stream.rows - 1) & 1 == 1 { "fill ringed good" } else { "hollow accent" },
                    at,
                    6.0,
                );
            }
        }
    }

    /// Emitted and buffered rows as bars whose height follows the square root of their number.
    fn density(&self, drawing: &mut Drawing) {
        let Some(now) = self.frame.now() else { return };
        let columns = (self.plot.width / COLUMN) as usize + 1;
        let mut past = vec![vec![0.0; columns]; self.lanes];
        self.increments(
            |step, lane| step.sides[self.side].lanes[lane].emitted,
            |from, to, lane, rows, _| {
                let [first, last] = [from.min(to), to].map(|x| ((x - self.plot.x) / COLUMN) as usize);
                past[lane][first..=last].iter_mut().for_each(|cell| *cell += rows as f64 / (last - first + 1) as f64);
            },
        );
        let (left, right) = (self.x(now.stream.watermark.max(now.stream.lowest)), self.x(now.stream.highest));
        let bin = ((right - left) / BINS as f64).max(1.0);
        let waiting = |rows: u32| f64::from(rows) * COLUMN / bin;
        let most = past
            .iter()
            .flatten()
            .copied()
            .chain(now.density.iter().flatten().map(|&rows| waiting(rows)))
            .fold(1.0, f64::max);
        let bar = |path: &mut Path, x: f64, width: f64, lane: usize, rows: f64| {
            let height = ((rows / most).sqrt() * (self.pitch() * 0.55).min(20.0)).max(2.0);
            (rows > 0.0)
                .then(|| path.rect(area(x, self.y(lane) - height / 2.0, width.min(self.plot.right() - x), height)));
        };
        let [mut emitted, mut buffered, mut late]: [Path; 3] = Default::default();
        for (lane, cells) in past.iter().enumerate() {
            (0..).zip(cells).for_each(|(column, &rows)| {
                bar(&mut emitted, self.plot.x + f64::from(column) * COLUMN, COLUMN, lane, rows)
            });
            let bins = now.density.get(lane).into_iter().flatten();
            (0..).zip(bins).for_each(|(place, &rows)| {
                bar(&mut buffered, left + f64::from(place) * bin, (bin - 1.5).max(1.0), lane, waiting(rows))
            });
        }
        self.increments(|step, lane| step.late[lane], |_, x, lane, _, _| late.cross((x, self.y(lane)), 3.5));
        drawing.path("fill good", emitted);
        drawing.path("hollow thin accent", buffered);
        drawing.path("line bad", late);
    }

    /// A ring on the watermark in each lane whose timers this step fired.
    fn flash(&self, drawing: &mut Drawing, cursor: usize) {
        let [.., before, now] = self.frame.steps.as_slice() else { return };
        drawing.pulse(cursor, &|drawing| {
            for (lane, counts) in now.sides[self.side].lanes.iter().enumerate().filter(|_| !self.frame.is_end) {
                let earlier = before.sides[self.side].lanes.get(lane).copied().unwrap_or_default();
                if *counts != earlier {
                    let tone = if counts.emitted > earlier.emitted { "line good" } else { "line warn" };
                    drawing.circle(tone, (self.x(now.stream.watermark), self.y(lane)), 10.0);
                }
            }
        });
    }
}

fn legend(drawing: &mut Drawing, width: f64, is_detailed: bool, keys: u64) {
    let rows = if is_detailed { Swatch::Dot } else { Swatch::Box };
    let folded = format!("{} keys in {LANES} lanes; thicker is more rows", grouped(keys));
    let entries = [
        (Swatch::Stroke("line thin warn"), "timer fired for nothing"),
        (rows("fill good"), "emitted"),
        (rows("hollow accent"), "buffered"),
        (Swatch::Cross("line bad"), "late, dropped"),
        (Swatch::None, folded.as_str()),
    ];
    let shown = &entries[..entries.len() - usize::from(keys <= LANES as u64)];
    drawing.height = drawing.legend(area(0.0, drawing.height, width, 0.0), shown);
}
