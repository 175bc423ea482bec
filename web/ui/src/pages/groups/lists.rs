//! Each server's best groups with its cut, and the broker's answer. At the end, the first wrong key is traced through them.

use cutoff_core::decisions::groups::{Act, Amount, Cut, Fault, Line, Mode, Picture, Reply};
use cutoff_core::sort::SharedSort;

use super::frame::Frame;
use super::words::{amount, ordinal};
use crate::format::{counted, grouped, share};
use crate::state::Piece;
use crate::view::Scene;
use crate::widgets::{Area, BOLD, Drawing, PILL_HEIGHT, Tone, area, clipped, text_width};

const TITLE: f64 = 22.0;
const LINE: f64 = 26.0;
const ROWS: usize = 5;
/// Where the cut is drawn, and the row beneath it.
const CUT: f64 = TITLE + ROWS as f64 * LINE + 14.0;
const BENEATH: f64 = CUT + 8.0;
const HEIGHT: f64 = BENEATH + LINE + 18.0;
/// How far down the broker's progress reaches, before it has an answer.
const WAITING: f64 = TITLE + LINE + 52.0;
const GAP: f64 = 20.0;
const STACKED_BELOW: f64 = 560.0;
/// What a column needs besides its widest key: a rank, a bar and a number.
const BESIDE_KEY: f64 = 112.0;

struct Lists<'a> {
    frame: Frame<'a>,
    picture: &'a Picture,
    fault: Option<&'a Fault>,
    /// The number that fills a bar, and the widths of a rank, a key and a number.
    greatest: f64,
    rank: f64,
    key: f64,
    number: f64,
}

/// The rows above a server's cut, and the one beneath it. The traced key is among them if the server has it.
fn rows_of(reply: &Reply, server: u32, fault: Option<&Fault>) -> (Vec<Line>, Option<Line>) {
    let traced = |is_cut: bool| {
        let fault = fault?;
        let is_final =
            |cut: Option<Cut>| if is_cut { matches!(cut, Some(Cut::Last | Cut::NotAsked)) } else { cut.is_none() };
        let part = fault.parts.iter().find(|part| part.server == Some(server) && is_final(part.cut))?;
        Some(Line { rank: part.rank, key: fault.key.clone(), amount: part.amount.clone() })
    };
    let wanted = reply.last.iter().cloned().chain(traced(false));
    (with_best(wanted, &reply.best, ROWS), traced(true).or(reply.first_cut.clone()))
}

/// Some lines, and as many of the best as there is room for, in order.
fn with_best(wanted: impl Iterator<Item = Line>, best: &[Line], room: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for line in wanted.chain(best.iter().cloned()) {
        if lines.len() < room && lines.iter().all(|known| known.rank != line.rank) {
            lines.push(line);
        }
    }
    lines.order_by_key(|line| line.rank);
    lines
}

pub fn draw(scene: Scene) -> Option<Drawing> {
    let frame = Frame::at(scene.run, scene.cursor)?;
    let mut drawing = Drawing::default();
    drawing.height = HEIGHT;
    let Some(picture) = frame.picture else { return Some(drawing) };
    let fault = picture.faults.first();
    let keys = picture.replies.iter().flat_map(|reply| &reply.best).map(|line| text_width(&line.key) * BOLD);
    let narrowest = BESIDE_KEY + keys.fold(36.0, f64::max).min(160.0);
    // A phone has the broker beneath the servers.
    let (has_servers, has_broker) =
        (scene.shows(Piece::Input) || scene.shows(Piece::State), scene.shows(Piece::Result));
    let across = ((scene.width + GAP) / (narrowest + GAP)).max(1.0) as usize;
    let is_stacked = has_servers && (scene.width < STACKED_BELOW || across < 3);
    let room = if is_stacked { across } else { across.saturating_sub(has_broker.into()) };
    let has_cut_it = |server: &u32| {
        fault.is_some_and(|fault| fault.parts.iter().any(|part| part.server == Some(*server) && part.cut.is_some()))
    };
    let mut servers = Vec::from_iter((0..picture.replies.len() as u32).filter(|_| has_servers));
    // The sentence speaks of the server that has just acted.
    let acting = frame.past.last().and_then(|step| step.server).filter(|_| !frame.is_answered);
    servers.order_by_key(|server| (Some(*server) != acting, !has_cut_it(server)));
    servers.truncate(room);
    servers.order();
    let columns = (servers.len() + usize::from(has_broker && !is_stacked)).max(1) as f64;
    let width = ((scene.width - GAP * (columns - 1.0)) / columns).min(320.0);
    let column = |place: usize| area(place as f64 * (width + GAP), 0.0, width, HEIGHT);

    let rows = Vec::from_iter(servers.iter().map(|&server| rows_of(&picture.replies[server as usize], server, fault)));
    let best = Vec::from_iter(picture.answer.iter().map(|(line, _)| line.clone()));
    let answer = with_best(fault.and_then(|fault| fault.answer.clone()).into_iter(), &best, ROWS - 1);
    let all = || {
        let of_servers = rows.iter().flat_map(|(above, beneath)| above.iter().chain(beneath));
        of_servers.chain(&answer).chain(fault.and_then(|fault| fault.truth.as_ref()))
    };
    let widest = |width: &dyn Fn(&Line) -> f64| all().map(width).fold(0.0, f64::max);
    let has_gaps =
        all().any(|line| line.rank > ROWS as u64 + 1) || picture.replies.iter().any(|reply| reply.last.is_some());
    let rank = if has_gaps { widest(&|line| text_width(&grouped(line.rank))) + 4.0 } else { 0.0 };
    let number = (widest(&|line| text_width(&amount(&line.amount))) + 6.0).min(width / 3.0);
    let key = (widest(&|line| text_width(&line.key)) * BOLD + 10.0).max(36.0).min(width - rank - number - 24.0);
    let lists = Lists {
        greatest: widest(&|line| line.amount.number.unwrap_or(0.0).abs()),
        frame,
        picture,
        fault,
        rank,
        key,
        number,
    };

    for (place, (&server, (above, beneath))) in servers.iter().zip(&rows).enumerate() {
        drawing.group("", &|drawing| lists.server(drawing, column(place), server, above, beneath.as_ref()));
    }
    // Room is kept only for what some step of this run draws.
    if !has_servers || picture.replies.iter().all(|reply| reply.held == reply.sent) {
        drawing.height = BENEATH;
    }
    if has_broker {
        let at = if is_stacked { area(0.0, drawing.height + 8.0, scene.width, HEIGHT) } else { column(servers.len()) };
        // Beside the servers, the verdict is level with their cuts.
        let verdict = if is_stacked { CUT - (ROWS - 1 - answer.len()) as f64 * LINE } else { CUT };
        drawing.group("", &|drawing| lists.broker(drawing, at, &answer, verdict));
        let beneath = if fault.is_some_and(|fault| fault.truth.is_some()) { HEIGHT - CUT } else { BENEATH - CUT };
        drawing.height = drawing.height.max(at.y + WAITING.max(verdict + beneath));
    }
    Some(drawing)
}

impl Lists<'_> {
    fn tone(&self, line: &Line) -> Tone {
        let is_winner = self.picture.answer.first().is_some_and(|(winner, _)| winner.key == line.key);
        match self.fault {
            Some(fault) if self.frame.is_judged && fault.key == line.key => Tone::Warn,
            _ if self.frame.is_answered && is_winner => Tone::Accent,
            _ => Tone::Plain,
        }
    }

    /// How long a number's bar is in a column.
    fn length(&self, column: Area, amount: &Amount) -> f64 {
        let room = (column.width - self.rank - self.key - self.number - 6.0).max(0.0);
        amount.number.filter(|_| self.greatest > 0.0).map_or(0.0, |number| room * number.abs() / self.greatest)
    }

    /// Draws a line's rank, key and number, and returns the place of its bar.
    fn labels(&self, drawing: &mut Drawing, column: Area, top: f64, line: &Line, number_class: &str) -> Area {
        let pill = area(column.x + self.rank, column.y + top, self.key, PILL_HEIGHT);
        let bar = area(pill.right() + 6.0, pill.y + 4.0, self.length(column, &line.amount), PILL_HEIGHT - 8.0);
        let rank = if self.rank > 0.0 { grouped(line.rank) } else { String::new() };
        drawing.text("end", (pill.x - 4.0, pill.y + 15.0), &rank);
        drawing.rect(&format!("{} fill", self.tone(line).class()), pill, PILL_HEIGHT / 2.0);
        drawing.text(
            "mid strong inverse",
            (pill.centre().0, pill.y + 15.0),
            &clipped(&line.key, (pill.width - 4.0) / BOLD),
        );
        let left = if bar.width > 0.0 { bar.right() + 5.0 } else { bar.x };
        drawing.text(
            number_class,
            (left, pill.y + 15.0),
            &clipped(&amount(&line.amount), column.right() - left + 10.0),
        );
        bar
    }

    fn row(&self, drawing: &mut Drawing, column: Area, top: f64, line: &Line, number_class: &str) {
        let (bar, tone) = (self.labels(drawing, column, top, line, number_class), self.tone(line));
        drawing.rect(&format!("{} {}", tone.class(), if tone == Tone::Plain { "soft" } else { "fill" }), bar, 3.0);
    }

    fn server(&self, drawing: &mut Drawing, column: Area, server: u32, above: &[Line], beneath: Option<&Line>) {
        let (reply, servers) = (&self.picture.replies[server as usize], self.picture.replies.len());
        drawing.text("title", (column.x, 13.0), &format!("Server {} of {servers}", server + 1));
        let (merged, segments) = self.frame.segments_of(server);
        // Its list is final only once it has merged all. A single segment is that list from the start.
        if merged < segments && segments > 1 {
            return self.merging(drawing, column, server, merged, segments);
        }
        for (place, line) in above.iter().enumerate() {
            self.row(drawing, column, TITLE + place as f64 * LINE, line, "ink");
        }
        beneath.inspect(|line| self.row(drawing, column, BENEATH, line, "ink"));
        let has_replied = if self.frame.outline.mode == Mode::Rounds {
            self.frame.is_answered
        } else {
            self.frame.totals.replies > server
        };
        if !has_replied {
            return;
        }
        let (tone, foot) = match reply.held - reply.sent {
            0 => ("plain", String::new()),
            others if self.frame.outline.mode == Mode::Rounds => {
                ("plain", format!("{} not asked for", grouped(others)))
            }
            others => ("bad", format!("{} thrown away", grouped(others))),
        };
        let all = if reply.held == reply.sent { "all " } else { "" };
        drawing.line(&format!("{tone} line thin"), (column.x, CUT), (column.right(), CUT));
        drawing.text(
            &format!("{tone} end"),
            (column.right(), CUT - 4.0),
            &format!("sends {all}{}", grouped(reply.sent)),
        );
        drawing.text("", (column.x, HEIGHT - 4.0), &clipped(&foot, column.width + 8.0));
    }

    fn merging(&self, drawing: &mut Drawing, column: Area, server: u32, merged: u64, segments: u64) {
        let own = self.frame.past.iter().rev().filter(|step| step.server == Some(server));
        let held = own.map(|step| step.act).find_map(|act| match act {
            Act::Merged { held, .. } | Act::Trimmed { kept: held, .. } => Some(held),
            Act::Flushed { .. } => Some(0),
            _ => None,
        });
        drawing.text("ink", (column.x, TITLE + 15.0), &format!("{merged} of {}", counted(segments, "segment")));
        drawing.meter(area(column.x, TITLE + LINE, column.width, 10.0), Tone::Accent, share(merged, segments));
        drawing.text("", (column.x, TITLE + LINE + 30.0), &format!("holds {}", counted(held.unwrap_or(0), "group")));
    }

    /// The broker before its answer: how much of all that it will be sent has come.
    fn waiting(&self, drawing: &mut Drawing, column: Area) {
        let (totals, servers, top) = (&self.frame.totals, self.frame.outline.servers, column.y + TITLE);
        let replies = format!("{} of {} done", totals.replies, counted(servers, "server"));
        drawing.text("ink", (column.x, top + 15.0), &replies);
        drawing.meter(
            area(column.x, top + LINE, column.width, 10.0),
            Tone::Accent,
            share(totals.replies.into(), servers),
        );
        drawing.text("", (column.x, top + LINE + 30.0), &format!("{} received", counted(totals.sent, "group")));
        drawing.text("", (column.x, top + LINE + 48.0), &format!("{} never sent", grouped(totals.dropped)));
    }

    /// `verdict` is how far down the column the answer is judged.
    fn broker(&self, drawing: &mut Drawing, column: Area, answer: &[Line], verdict: f64) {
        drawing.text("title", (column.x, column.y + 13.0), "The broker's answer");
        if !self.frame.is_answered {
            return self.waiting(drawing, column);
        }
        for (place, line) in answer.iter().enumerate() {
            let is_wrong = self.frame.is_judged
                && self.picture.answer.iter().any(|(own, is_right)| own.rank == line.rank && !is_right);
            self.row(
                drawing,
                column,
                TITLE + place as f64 * LINE,
                line,
                if is_wrong { "bad strong" } else { "strong" },
            );
        }
        let totals = &self.frame.totals;
        let flag = if totals.is_limit_reached {
            "numGroupsLimitReached: true".into()
        } else {
            format!("groupsTrimmed: {}", totals.is_trimmed)
        };
        drawing.text("", (column.x, column.y + TITLE + answer.len() as f64 * LINE + 12.0), &flag);
        let column = Area { y: column.y + verdict, ..column };
        match self.fault.and_then(|fault| Some((fault, fault.truth.as_ref()?))) {
            _ if !self.frame.is_judged => {}
            Some((fault, truth)) => self.truth(drawing, column, fault, truth),
            None if self.frame.summary.is_some_and(|summary| summary.wrong_rows > 0) => {
                drawing.text("title bad", (column.x, column.y + 2.0), "The answer is wrong");
            }
            None => drawing.text("title good", (column.x, column.y + 2.0), "The answer is right"),
        }
    }

    /// The traced key's true row. If it is a sum, its bar is made of its parts, and those that were cut are hollow.
    fn truth(&self, drawing: &mut Drawing, column: Area, fault: &Fault, truth: &Line) {
        let title = if truth.rank == 1 { "The true winner".into() } else { format!("Truly {}", ordinal(truth.rank)) };
        drawing.text("title bad", (column.x, column.y + 2.0), &title);
        let bar = self.labels(drawing, column, BENEATH - CUT, truth, "bad strong");
        let parts = Vec::from_iter(fault.parts.iter().filter(|part| part.server.is_some()));
        let sum: f64 = parts.iter().map(|part| part.amount.number.unwrap_or(0.0).abs()).sum();
        if truth.amount.number != Some(sum) {
            return drawing.rect("warn hollow dashed", bar, 3.0);
        }
        let mut left = bar.x;
        for part in parts {
            let at = Area { x: left, width: self.length(column, &part.amount), ..bar };
            drawing.rect(if part.cut.is_some() { "warn hollow dashed" } else { "warn fill" }, at, 2.0);
            let label = Some(amount(&part.amount)).filter(|label| text_width(label) < at.width);
            drawing.text("mid", (at.centre().0, at.bottom() + 16.0), &label.unwrap_or_default());
            left = at.right();
        }
    }
}
