//! A tiny join, row by row: each probe row goes to the build rows that it matches, and a pair comes out of each.

use cutoff_core::decisions::join::Role;
use cutoff_core::operators::hash_join::{Pairing, ProbeRow};

use super::frame::Frame;
use crate::format::{counted, grouped, plural};
use crate::state::{Piece, Run};
use crate::view::Scene;
use crate::widgets::{Area, Contents, Drawing, Look, Palette, Shelf, clipped, shelves};

const MOST_INPUT: usize = 32;
const MOST_PAIRS: usize = 64;

fn pairing(run: &Run) -> Option<&Pairing> {
    run.outline.decisions.join.as_ref()?.pairing.as_ref().filter(|pairing| {
        let rows = || pairing.probe.iter().flatten();
        rows().count().max(pairing.build.len()) <= MOST_INPUT && pairs(rows()) <= MOST_PAIRS
    })
}

fn pairs<'a>(rows: impl Iterator<Item = &'a ProbeRow>) -> usize {
    rows.map(|row| row.matches.len()).sum()
}

struct Picture<'a> {
    frame: Frame<'a>,
    pairing: &'a Pairing,
    palette: Palette<'a>,
    probe: Option<Shelf>,
    build: Option<Shelf>,
    joined: Option<Shelf>,
}

pub fn draw(scene: Scene) -> Option<Drawing> {
    let (pairing, frame) = (pairing(scene.run)?, Frame::at(scene.run, scene.cursor)?);
    let probe_keys = pairing.probe.iter().flatten().map(|row| &*row.key);
    let palette = Palette::of(probe_keys.chain(pairing.build.iter().map(String::as_str)));
    let shelf = |piece, boxes, least_width| scene.shows(piece).then_some(Contents { boxes, least_width });
    let contents = [
        shelf(Piece::Input, vec![pairing.probe.iter().flatten().count()], 124.0),
        shelf(Piece::State, vec![pairing.build.len()], 110.0),
        shelf(Piece::Result, vec![pairs(pairing.probe.iter().flatten())], 190.0),
    ];
    let [probe, build, joined] = shelves(contents, palette.pill_width(), scene.width);
    let picture = Picture { frame, pairing, palette, probe, build, joined };
    let mut drawing = Drawing::default();
    drawing.connect(&[&picture.probe, &picture.build, &picture.joined]);
    drawing.group("", &|drawing| picture.inputs(drawing));
    drawing.group("", &|drawing| picture.joined.iter().for_each(|shelf| picture.outcome(drawing, shelf)));
    drawing.group("", &|drawing| picture.pairs(drawing));
    Some(drawing)
}

impl Picture<'_> {
    fn inputs(&self, drawing: &mut Drawing) {
        let (outline, counts) = (self.frame.outline, self.frame.counts.joins[0]);
        let probe_keys = Vec::from_iter(self.pairing.probe.iter().flatten().map(|row| &row.key));
        let sides = [
            (&self.probe, &outline.driver, probe_keys, counts.input),
            (&self.build, &outline.joins[0].table, self.pairing.build.iter().collect(), counts.built),
        ];
        for (shelf, table, keys, read) in sides {
            let Some(shelf) = shelf else { continue };
            let unit = format!("{} read", plural(read, "row"));
            shelf.caption(drawing, &clipped(table, shelf.at.width), "", &grouped(read), &unit);
            drawing.rect("node", shelf.boxes[0], 8.0);
            for (place, key) in keys.into_iter().enumerate() {
                let look = if (place as u64) < read { Look::Solid } else { Look::Faded };
                drawing.pill(key, self.palette.hue(key), shelf.slot(0, place), look);
            }
        }
    }

    /// The places that the guard allows so far are drawn as holes.
    fn outcome(&self, drawing: &mut Drawing, shelf: &Shelf) {
        let (test, made) = (&self.frame.test, self.frame.counts.joins[0].out);
        let is_cancelled = self.frame.step.is_some_and(|step| step.cancellation.is_some());
        let settings = &self.frame.outline.settings;
        let has_allowance = settings.tests_ratio() && settings.guard.is_on() && test.allowed < 10_000;
        let unit = match has_allowance {
            true => format!("made; {} allowed", grouped(test.allowed)),
            false => format!("{} made", plural(made, "row")),
        };
        let (title, tone) = if is_cancelled { ("Joined rows: cancelled", "bad") } else { ("Joined rows", "") };
        shelf.caption(drawing, title, tone, &grouped(made), &unit);
        drawing.rect(if is_cancelled { "outlined bad" } else { "node" }, shelf.boxes[0], 8.0);
        for place in (0..pairs(self.pairing.probe.iter().flatten())).filter(|&place| (place as u64) < test.allowed) {
            drawing.hole(if has_allowance { "plain" } else { "gone" }, shelf.slot(0, place));
        }
    }

    /// A copy of a probe row for each match. It rests on that match until the join has returned the pair.
    fn pairs(&self, drawing: &mut Drawing) {
        let counts = self.frame.counts.joins[0];
        let rows = self.pairing.probe.iter().flatten().enumerate();
        let pairs = rows.flat_map(|(place, row)| row.matches.iter().map(move |&matched| (place, row, matched)));
        for (number, (place, row, matched)) in pairs.enumerate() {
            let slot = |shelf: &Option<Shelf>, place| shelf.as_ref().map(|shelf| shelf.slot(0, place));
            let beside = slot(&self.build, matched).map(|at| Area { x: at.x + 9.0, y: at.y - 5.0, ..at });
            let stops = [slot(&self.probe, place), beside, slot(&self.joined, number)];
            let reached = usize::from((place as u64) < counts.input) + usize::from((number as u64) < counts.out);
            let look = if reached > 0 && stops[reached].is_some() { Look::Solid } else { Look::Hidden };
            let nearest = stops[..=reached].iter().rev().chain(&stops).flatten().next();
            nearest.inspect(|&&at| drawing.pill(&row.key, self.palette.hue(&row.key), at, look));
        }
    }
}

/// Only the steps of a batch have a caption of their own. The page's sentence suits the others.
pub fn caption(run: &Run, cursor: usize) -> Option<String> {
    let (pairing, frame) = (pairing(run)?, Frame::at(run, cursor)?);
    let (outline, counts) = (frame.outline, frame.counts.joins[0]);
    let other = &outline.joins[0].table;
    let Some(step) = frame.step else {
        return Some(format!("Each row of {} will be paired with its matches in {other}.", outline.driver));
    };
    let (role, rows) = step.batch.filter(|_| step.cancellation.is_none())?;
    let read = Vec::from_iter(pairing.probe.iter().flatten().take(counts.input as usize));
    Some(match (role, &read[read.len().saturating_sub(rows as usize)..]) {
        (Role::Build(_), _) => format!("First {other} is read into memory."),
        (Role::Driver, [row]) => {
            format!("{} is looked up, and matches {}.", row.key, counted(row.matches.len() as u64, "row"))
        }
        (Role::Driver, batch) => {
            format!(
                "{} are looked up, and make {}.",
                counted(rows, "row"),
                counted(pairs(batch.iter().copied()) as u64, "pair")
            )
        }
        (Role::Join(_), _) => {
            format!("The join returns {}, which makes {}.", counted(rows, "row"), grouped(counts.out))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Action;
    use crate::testing::{opened, settle};

    #[test]
    fn the_pairs_that_are_drawn_are_those_that_the_join_makes() {
        for sample in ["allows a duplicate", "come first"] {
            let mut state = opened("Join guard", sample);
            settle(&mut state, Action::Set(&cutoff_core::scenario::settings::RATIO, Some(0)));
            let run = state.lab().shown().unwrap();
            let made = Frame::at(run, run.last()).unwrap().counts.joins[0].out;
            assert_eq!(pairs(pairing(run).unwrap().probe.iter().flatten()) as u64, made);
        }
    }
}
