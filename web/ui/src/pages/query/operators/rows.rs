//! The first rows of an operator, in three columns: those that come in, what it holds, and those that it returns.
//!
//! A row keeps its number and its key's colour wherever it goes, and lines show what met what.

use cutoff_core::operators::followed::{Card, Entry, FOLLOWED, Fate, Step};
use cutoff_core::run::{Kind, NodeId, Stage};
use cutoff_core::sort::SharedSort;

use super::rows_in;
use crate::format::{counted, grouped};
use crate::pages::query::runtime_filters;
use crate::state::{Piece, Run};
use crate::view::Scene;
use crate::widgets::{Area, BOLD, Drawing, Look, PILL_HEIGHT, Palette, Path, area, clipped, text_width};

const TITLE: f64 = 22.0;
const LINE: f64 = 29.0;
const FOOT: f64 = 18.0;
const NUMBER: f64 = 24.0;
const PADDING: f64 = 3.0;
const WIDEST_PILL: f64 = 132.0;
/// Below this width, three columns would cut their rows short, so the third is beneath the others.
const STACKED_BELOW: f64 = 420.0;
/// The least and the most room for the lines between two columns.
const GAP: (f64, f64) = (14.0, 110.0);

struct Picture<'a> {
    run: &'a Run,
    node: NodeId,
    cursor: usize,
    /// The steps up to the cursor, and those that the layout makes room for.
    past: Vec<&'a Step>,
    all: Vec<&'a Step>,
    palette: Palette<'a>,
    pill: f64,
    input: Option<Area>,
    state: Option<Area>,
    result: Option<Area>,
}

fn steps(run: &Run, node: NodeId, cursor: usize) -> Vec<&Step> {
    run.past_of(node, cursor).filter_map(|kind| if let Kind::Row(step) = kind { Some(&**step) } else { None }).collect()
}

/// The row that a step brings in. A build row goes straight into the state, and a framed one is there already.
fn arrival(step: &Step) -> Option<&Card> {
    step.row.as_ref().filter(|_| !matches!(step.fate, Fate::Built | Fate::Framed))
}

/// Why a row went no further.
fn remark(step: &Step) -> Option<&'static str> {
    match step.fate {
        Fate::Dropped => Some("dropped"),
        Fate::Skipped => Some("skipped"),
        Fate::Unused => Some("not needed"),
        Fate::Probed { matches: 0, .. } if step.made.is_empty() => Some("no match"),
        Fate::Probed { .. } if step.made.is_empty() => Some("matched"),
        _ => None,
    }
}

fn chip_width(text: &str) -> f64 {
    text_width(text) + 10.0
}

fn widest<Item>(items: impl Iterator<Item = Item>, width: impl Fn(Item) -> f64) -> f64 {
    items.map(width).fold(0.0, f64::max)
}

/// `horizon` is the last step whose rows may be given away.
pub fn draw(scene: Scene, node: NodeId, horizon: usize) -> Drawing {
    let Scene { run, cursor, width, .. } = scene;
    let all = steps(run, node, horizon.max(cursor));
    let arrivals = || all.iter().filter_map(|step| arrival(step));
    let entries = || all.iter().flat_map(|step| &step.state);
    let made = || all.iter().flat_map(|step| &step.made);
    let keys = || arrivals().chain(entries().map(|entry| &entry.card)).chain(made()).map(|card| card.key.as_str());
    let has_state = entries().next().is_some() || run.outline.nodes[node].kind == "join";
    let columns = [scene.shows(Piece::Input), scene.shows(Piece::State) && has_state, scene.shows(Piece::Result)];
    let columns = if columns == [false; 3] { [true, false, true] } else { columns };
    if columns == [true; 3] && width < STACKED_BELOW {
        let mut drawing = draw(Scene { pieces: &[Piece::Input, Piece::State], ..scene }, node, horizon);
        drawing.stack(draw(Scene { pieces: &[Piece::Result], ..scene }, node, horizon));
        return drawing;
    }
    let count = columns.iter().filter(|is_shown| **is_shown).count() as f64;
    let pill =
        (widest(keys(), text_width) * BOLD + 10.0).clamp(30.0, WIDEST_PILL).min((width / count * 0.44).max(30.0));

    // Each column has a part that it cannot do without, and shares what room is left by what it would like.
    let number = |is_numbered: bool| if is_numbered { NUMBER } else { PADDING };
    let least =
        [NUMBER, number(entries().any(|entry| entry.card.number > 0)), number(made().any(|card| card.number > 0))];
    let least = least.map(|number| number + pill + PADDING);
    let rest = |card: &Card| if card.rest.is_empty() { 0.0 } else { chip_width(&card.rest) };
    let parts = |entry: &Entry| {
        entry.parts.iter().map(|part| chip_width(part) + PADDING).sum::<f64>() + if entry.more > 0 { 44.0 } else { 0.0 }
    };
    let liked = [
        widest(arrivals(), rest),
        widest(entries(), |entry| rest(&entry.card) + parts(entry) + PADDING),
        widest(made(), rest),
    ];
    let liked: [f64; 3] = std::array::from_fn(|place| liked[place].max(130.0 - least[place]).min(280.0));
    let sum = |widths: [f64; 3]| {
        widths.iter().zip(columns).filter(|(_, is_shown)| *is_shown).map(|(width, _)| width).sum::<f64>()
    };
    let room = width - 2.0 - sum(least) - (count - 1.0) * GAP.0.max(width / 16.0);
    // An input's other cells are the first to go, since the result has them too.
    let liked = if room < sum(liked) / 2.0 && count > 2.0 { [0.0, liked[1], liked[2] * 0.7] } else { liked };
    let share = (room / sum(liked).max(1.0)).clamp(0.0, 1.0);
    let gap = ((width - 2.0 - sum(least) - share * sum(liked)) / (count - 1.0).max(1.0)).min(GAP.1);
    let mut x = 1.0;
    let [input, state, result] = [0, 1, 2].map(|place| {
        let at = area(x, TITLE, least[place] + share * liked[place], LINE - PADDING);
        x += if columns[place] { at.width + gap } else { 0.0 };
        columns[place].then_some(at)
    });

    let lengths = [arrivals().count(), all.iter().map(|step| step.state.len()).max().unwrap_or(0), made().count()];
    let lines =
        lengths.into_iter().zip(columns).filter(|(_, is_shown)| *is_shown).map(|(lines, _)| lines).max().unwrap_or(0);
    let (palette, past) = (Palette::of(keys()), steps(run, node, cursor));
    let picture = Picture { run, node, cursor, past, all: all.clone(), palette, pill, input, state, result };
    let mut drawing = Drawing::default();
    drawing.height = TITLE + lines.clamp(1, FOLLOWED) as f64 * LINE + FOOT;
    let bottom = drawing.height - 3.0;
    drawing.group("", &|drawing| picture.captions(drawing, bottom, gap));
    drawing.group("", &|drawing| picture.links(drawing));
    drawing.group("", &|drawing| picture.input.into_iter().for_each(|at| picture.inputs(drawing, at, gap)));
    drawing.group("", &|drawing| picture.state.into_iter().for_each(|at| picture.entries(drawing, at)));
    drawing.group("", &|drawing| picture.result.into_iter().for_each(|at| picture.results(drawing, at)));
    drawing.group("", &|drawing| picture.state.into_iter().for_each(|at| picture.order_marks(drawing, at)));
    drawing
}

fn line_of(column: Area, place: usize) -> Area {
    Area { y: column.y + place as f64 * LINE, ..column }
}

fn curve(drawing: &mut Drawing, class: &str, from: Area, to: Area) {
    let (start, end) = ((from.right(), from.centre().1), (to.x, to.centre().1));
    let middle = start.0.midpoint(end.0);
    let mut path = Path::through(&[start]);
    path.step('C', &[(middle, start.1), (middle, end.1), end]);
    drawing.path(class, path);
}

impl Picture<'_> {
    /// The step at the cursor, if that is one of this node's rows.
    fn now(&self) -> Option<&Step> {
        let event = self.run.events.get(self.cursor).filter(|event| event.node == self.node)?;
        if let Kind::Row(step) = &event.kind { Some(step) } else { None }
    }

    fn is_now(&self, step: &Step) -> bool {
        self.now().is_some_and(|now| now.beat == step.beat)
    }

    fn held(&self) -> &[Entry] {
        self.past.last().map_or(&[], |step| &step.state)
    }

    /// The latest rows that have been returned, each with its step.
    fn returned(&self) -> Vec<(&Step, &Card)> {
        let mut made =
            Vec::from_iter(self.past.iter().flat_map(|&step| step.made.iter().map(move |card| (step, card))));
        made.split_off(made.len().saturating_sub(FOLLOWED))
    }

    fn captions(&self, drawing: &mut Drawing, bottom: f64, gap: f64) {
        let (run, node) = (self.run, &self.run.outline.nodes[self.node]);
        let titles = match (node.kind.as_str(), &node.stage) {
            ("join", _) => ["Probe side", "Hash table", "Returned"],
            ("group", _) => ["Rows in", "Groups", "Returned"],
            (_, Stage::Top(_)) => ["Rows in", "Kept", "Returned"],
            ("scan", _) => ["Rows read", "", "Passed"],
            _ => ["Rows in", "Held", "Returned"],
        };
        // While all rows are drawn, the counts are those of the drawing. Otherwise they say how many more there are.
        let counted_of = |drawn: usize, total: u64, is_whole: bool| match is_whole || total <= drawn as u64 {
            true => counted(drawn as u64, "row"),
            false => format!("showing {drawn} of {}", grouped(total)),
        };
        let arrived = self.past.iter().filter_map(|step| arrival(step)).count();
        let is_small = super::is_small(run, self.node);
        let held = |&side: &NodeId| runtime_filters::passed_on(run, side, self.cursor);
        let built = node.inputs.get(1).filter(|_| node.kind == "join").map(held);
        let feet = [
            counted_of(arrived, rows_in(run, self.node, self.cursor), is_small),
            built.filter(|&rows| rows > FOLLOWED as u64).map_or(String::new(), |rows| match self.held() {
                [] => counted_of(0, rows, false),
                _ => format!("part of {}", counted(rows, "row")),
            }),
            counted_of(self.returned().len(), run.returned(self.node, self.cursor), false),
        ];
        for ((column, title), foot) in [self.input, self.state, self.result].into_iter().zip(titles).zip(feet) {
            let Some(at) = column else { continue };
            drawing.text("title", (at.x, 13.0), &clipped(title, at.width + gap));
            drawing.text("", (at.x, bottom), &clipped(&foot, at.width + gap));
        }
    }

    /// A row or an entry in a box: its number, its key, and as much of the rest as fits.
    fn card(&self, drawing: &mut Drawing, at: Area, entry: &Entry, look: Look, class: &str) {
        let Entry { card, parts, more } = entry;
        drawing.rect(class, at, 7.0);
        let left = if card.number > 0 { NUMBER } else { PADDING };
        drawing.text(
            "end",
            (at.x + NUMBER - 3.0, at.y + 17.0),
            &if card.number > 0 { format!("#{}", card.number) } else { String::new() },
        );
        let pill = area(at.x + left, at.y + 2.0, self.pill, PILL_HEIGHT);
        let key = clipped(if card.key.is_empty() { "row" } else { &card.key }, (self.pill - 4.0) / BOLD);
        drawing.pill(&key, self.palette.hue(&card.key), pill, look);
        let mut x = pill.right() + PADDING;
        let room = at.right() - x - PADDING;
        let rest = if room >= 20.0 { clipped(&card.rest, room - 2.0) } else { String::new() };
        drawing.text(if look == Look::Solid { "ink" } else { "" }, (x + 2.0, at.y + 17.0), &rest);
        let needed = |parts: &[String]| parts.iter().map(|part| chip_width(part) + PADDING).sum::<f64>();
        let count_of = |shown: usize| {
            Some((parts.len() - shown) as u64 + more).filter(|&left| left > 0).map(|left| format!("+{}", grouped(left)))
        };
        let fits = |&shown: &usize| {
            needed(&parts[..shown]) + count_of(shown).map_or(0.0, |count| text_width(&count)) <= room + PADDING
        };
        let shown = (1..=parts.len()).rev().find(fits).unwrap_or(parts.len().min(1));
        let count = count_of(shown).unwrap_or_default();
        for part in &parts[..shown] {
            let chip = area(x, at.y + 4.0, chip_width(part).min(room - text_width(&count)), 18.0);
            // A state is its name and its value, and the value matters more.
            let text = Some(part.as_str())
                .filter(|part| text_width(part) <= chip.width || self.run.outline.nodes[self.node].kind != "group")
                .or(part.split_once(' ').map(|(_, value)| value));
            drawing.rect("well", chip, 4.0);
            drawing.text("mid ink", (chip.centre().0, at.y + 17.0), &clipped(text.unwrap_or(part), chip.width));
            x = chip.right() + PADDING;
        }
        drawing.text("", (x, at.y + 17.0), &count);
    }

    fn inputs(&self, drawing: &mut Drawing, column: Area, gap: f64) {
        let arrivals = self.all.iter().filter_map(|&step| Some((step, arrival(step)?)));
        for (place, (step, card)) in arrivals.enumerate() {
            let (at, has_come) = (line_of(column, place), self.past.last().is_some_and(|last| step.beat <= last.beat));
            let remark = remark(step).filter(|_| has_come);
            let look = match (has_come, remark) {
                (false, _) => Look::Faded,
                (true, Some(_)) => Look::Struck,
                (true, None) => Look::Solid,
            };
            // Other rows' links to the hash table cross the gap, so a probe's remark is in its row if there is room.
            let (remark, left) = (remark.unwrap_or_default(), at.x + NUMBER + self.pill + PADDING);
            let is_within = matches!(step.fate, Fate::Probed { .. }) && !remark.is_empty();
            let is_within = is_within && left + text_width(remark) <= at.right() + gap / 4.0;
            let x = if is_within { left.max(at.right() - text_width(remark) - PADDING) } else { at.right() + 4.0 };
            let has_rest = !is_within || left + chip_width(&card.rest) <= x;
            let card = Card { rest: if has_rest { card.rest.clone() } else { String::new() }, ..card.clone() };
            drawing.group("", &|drawing| {
                self.card(
                    drawing,
                    at,
                    &Entry { card: card.clone(), ..Entry::default() },
                    look,
                    if self.is_now(step) { "hollow accent" } else { "target" },
                );
                let fits = is_within || text_width(remark) <= gap;
                drawing.text("bad halo", (x, at.y + 17.0), if fits { remark } else { "" });
            });
        }
    }

    /// A held row has one element wherever it stands, so that it is seen to move when the rows are sorted.
    fn entries(&self, drawing: &mut Drawing, column: Area) {
        let mut entries = Vec::from_iter(self.held().iter().enumerate());
        entries.order_by_key(|(_, entry)| entry.card.number);
        for (place, entry) in entries {
            let is_met = self.now().is_some_and(|now| now.met.contains(&place));
            let class = if is_met { "outlined accent" } else { "node" };
            let at = line_of(column, place);
            let own = drawing.moved("held", (at.x, at.y), &|drawing| {
                self.card(drawing, Area { x: 0.0, y: 0.0, ..at }, entry, Look::Solid, class)
            });
            own.key = Some(
                if entry.card.number > 0 { format!("row {}", entry.card.number) } else { format!("place {place}") }
                    .into(),
            );
        }
    }

    fn results(&self, drawing: &mut Drawing, column: Area) {
        for (place, (step, card)) in self.returned().into_iter().enumerate() {
            let (entry, class) = (
                Entry { card: card.clone(), ..Entry::default() },
                if self.is_now(step) { "hollow accent" } else { "node" },
            );
            drawing.group("", &|drawing| self.card(drawing, line_of(column, place), &entry, Look::Solid, class));
        }
    }

    /// Where a card is held now. A row is known by its number, and any other entry by its key.
    fn holder_of(&self, card: &Card) -> Option<Area> {
        let is_it = |entry: &Entry| {
            if entry.card.number > 0 { entry.card.number == card.number } else { entry.card.key == card.key }
        };
        Some(line_of(self.state?, self.held().iter().position(is_it)?))
    }

    fn links(&self, drawing: &mut Drawing) {
        let class = |step: &Step, card: &Card| match self.is_now(step) {
            true => "line accent".into(),
            false => format!("link hue{}", self.palette.hue(&card.key) % 10),
        };
        let source = |card: &Card| Some(line_of(self.input?, card.number.checked_sub(1)? as usize));
        let met = |step: &Step| {
            step.state
                .get(step.met.start)
                .filter(|_| !step.met.is_empty())
                .and_then(|entry| self.holder_of(&entry.card))
        };
        for (step, card) in self.past.iter().filter_map(|&step| Some((step, arrival(step)?))) {
            source(card).zip(met(step)).into_iter().for_each(|(from, to)| curve(drawing, &class(step, card), from, to));
        }
        for (place, (step, card)) in self.returned().into_iter().enumerate() {
            let from = match step.fate {
                Fate::Probed { matches: 0, .. } => source(card),
                Fate::Probed { .. } => met(step).or(source(card)),
                _ => self.holder_of(card).or(source(card).filter(|_| self.state.is_none())),
            };
            from.zip(self.result)
                .into_iter()
                .for_each(|(from, to)| curve(drawing, &class(step, card), from, line_of(to, place)));
        }
    }

    /// A top-N's threshold, and the borders between a window's partitions.
    fn order_marks(&self, drawing: &mut Drawing, column: Area) {
        let (node, held) = (&self.run.outline.nodes[self.node], self.held());
        let is_sorted = self.past.iter().any(|step| matches!(step.fate, Fate::Sorted | Fate::Finished(_)));
        let border = |drawing: &mut Drawing, class: &str, place: usize| {
            let y = line_of(column, place).y - PADDING / 2.0;
            drawing.line(class, (column.x - 6.0, y), (column.right() + 6.0, y));
            y
        };
        match node.stage {
            Stage::Top(top) if is_sorted && held.len() as u64 >= top => {
                let y = border(drawing, "line bad", top as usize);
                let is_clear = held.len() as u64 == top;
                drawing.text("bad end", (column.right(), y + 14.0), if is_clear { "threshold" } else { "" });
            }
            _ if is_sorted && node.title.starts_with("Window for each") => {
                let starts = (1..held.len()).filter(|&place| held[place].card.key != held[place - 1].card.key);
                for place in starts {
                    border(drawing, "rule", place);
                }
            }
            _ => {}
        }
    }
}
