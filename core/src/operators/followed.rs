//! Single rows, followed through an operator for a page to draw.
//!
//! An operator works on whole batches. When a page wants details, it also tells what became of each of its first few
//! rows: what that row met, what the operator held afterwards, and which rows came of it. None of this changes a result.

use core::ops::Range;

use crate::batch::{Batch, Slot};
use crate::exec::{Context, Layout};
use crate::expr::Expr;
use crate::prelude::*;
use crate::text::{excerpt, joined};

/// How many of an input's rows are followed, and how many entries of a state are shown.
pub const FOLLOWED: usize = 8;
/// Each event carries the counters of every node, so in a very large plan only the first nodes are followed.
pub(crate) const MOST_NODES: usize = 96;
/// The columns that a card has beside its key.
const OTHER_COLUMNS: usize = 2;

/// A row as a page draws it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// Its place in its operator's input, from 1. A row that was not followed in has 0.
    pub number: u32,
    /// The cells that the operator looks at.
    pub key: String,
    /// A few of its other cells.
    pub rest: String,
}

/// One thing that an operator holds: a key with its rows, a group with its states, or a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its key, and its number if it is a row.
    pub card: Card,
    /// What is stored under the key.
    pub parts: Vec<String>,
    /// How many more parts there are.
    pub more: u64,
}

/// What happened to a followed row, or to all that an operator holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// It went on.
    Passed,
    /// It failed a condition, or did not beat a threshold.
    Dropped,
    /// OFFSET passed over it.
    Skipped,
    /// LIMIT had enough before it came.
    Unused,
    /// It came from this input of a union, from 0.
    FromInput(u32),
    /// It is kept until the input has ended.
    Held,
    /// A row of a join's build side went into the hash table.
    Built,
    /// A row was looked up in a join's hash table.
    Probed {
        /// The build rows that it matches. A join that returns no pairs may stop at the first.
        matches: u64,
        /// Whether its key has a null, and so matches nothing.
        has_null: bool,
        /// Whether a mark join's answer is null, because a null might have been the match.
        is_unknown: bool,
    },
    /// Build rows that nothing matched were returned.
    Unmatched,
    /// It was added to its group.
    Grouped {
        /// Whether it started the group.
        is_new: bool,
    },
    /// The held rows were put in order and, under a LIMIT, cut back.
    Sorted,
    /// A window's functions were worked out for it.
    Framed,
    /// The input has ended, and the operator has its result.
    Finished(Vec<Sketched>),
}

/// A sketch aggregate's value for the first group, beside the exact one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketched {
    /// The call, as SQL.
    pub title: String,
    /// What the sketch holds in place of the values.
    pub keeps: String,
    /// The value that the query gets.
    pub estimate: f64,
    /// At two standard deviations, if the sketch has any.
    pub bounds: Option<[f64; 2]>,
    /// `None` if there were too many rows to hold.
    pub truth: Option<f64>,
}

/// One event of a followed operator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its number among its node's events of this kind, from 1.
    pub beat: u32,
    /// What happened.
    pub fate: Fate,
    /// The row that it happened to.
    pub row: Option<Card>,
    /// The first things that the operator holds afterwards.
    pub state: Vec<Entry>,
    /// The places in `state` that the row met.
    pub met: Range<usize>,
    /// The first rows that came of it.
    pub made: Vec<Card>,
}

/// What has been followed of one node, on all its servers.
#[derive(Default)]
pub(crate) struct Followed {
    /// The rows of its first input, and those of a join's build side.
    pub rows: [u32; 2],
    pub beats: u32,
    pub state: Vec<Entry>,
}

impl Entry {
    pub(crate) fn of(card: Card) -> Self {
        Self { card, ..Self::default() }
    }
}

/// The first of some packed rows as a batch. It has just the layout's columns, so a row is always drawn alike.
pub(crate) fn first_rows(layout: &Layout, rows: &[i64], cx: &Context) -> Batch {
    let mut batch = Batch::new(cx.fields.len());
    batch.len = (rows.len() / layout.width).min(FOLLOWED);
    layout.unpack(&rows[..batch.len * layout.width], &mut batch);
    batch
}

/// One row of a batch, as a batch.
pub(crate) fn row_alone(batch: &Batch, row: usize) -> Batch {
    let mut alone = Batch::new(batch.vectors.len());
    alone.copy(batch, row..row + 1);
    alone
}

impl Context {
    /// What has been followed of the node that is at work, unless no page wants that.
    pub(crate) fn followed(&mut self) -> Option<&mut Followed> {
        self.followed.get_mut(self.node).filter(|_| self.trace.has_details())
    }

    /// Of a batch of one input, the rows that are to be followed. Each has its place in the batch, and its number.
    pub(crate) fn rows_to_follow(&mut self, input: usize, batch: &Batch) -> Vec<(usize, u32)> {
        let Some(count) = self.followed().map(|followed| &mut followed.rows[input]) else { return Vec::new() };
        let rows = Vec::from_iter((0..batch.len).zip(*count + 1..=FOLLOWED as u32));
        *count += rows.len() as u32;
        rows
    }

    pub(crate) fn cells_text(&self, batch: &Batch, row: usize, slots: &[Slot]) -> String {
        excerpt(&joined(slots.iter().map(|&slot| self.fields[slot].label(batch.vectors[slot].cell(row))), ", "))
    }

    /// With no `keys`, its first column stands for them.
    pub(crate) fn card(&self, batch: &Batch, (row, number): (usize, u32), keys: &[Slot]) -> Card {
        let is_other = |slot: &Slot| batch.vectors[*slot].len() == batch.len && !keys.contains(slot);
        let mut others = (0..batch.vectors.len()).filter(is_other);
        let keys = if keys.is_empty() { Vec::from_iter(others.next()) } else { keys.to_vec() };
        // Beneath a UNION, a column is there twice.
        let mut names = Vec::from_iter(keys.iter().map(|&key| &self.fields[key].name));
        let is_new = |&slot: &Slot| {
            names.push(&self.fields[slot].name);
            !names[..names.len() - 1].contains(&&self.fields[slot].name)
        };
        let others = Vec::from_iter(others.filter(is_new).take(OTHER_COLUMNS));
        Card { number, key: self.cells_text(batch, row, &keys), rest: self.cells_text(batch, row, &others) }
    }

    /// Records an event with the state as it now is.
    pub(crate) fn tell(&mut self, fate: Fate, row: Option<Card>, met: Range<usize>, made: Vec<Card>) {
        let Some(followed) = self.followed() else { return };
        followed.beats += 1;
        let step = Step { beat: followed.beats, fate, row, state: followed.state.clone(), met, made };
        self.trace.record_row(self.node, step);
    }

    /// Follows a batch through an operator that holds nothing, and returns each row as it is or not at all.
    pub(crate) fn follow_through(&mut self, batch: &Batch, keys: &[Slot], fate_of: impl Fn(usize) -> Fate) {
        for row in self.rows_to_follow(0, batch) {
            let (card, fate) = (self.card(batch, row, keys), fate_of(row.0));
            let made = Vec::from_iter(matches!(fate, Fate::Passed | Fate::FromInput(_)).then(|| card.clone()));
            self.tell(fate, Some(card), 0..0, made);
        }
    }

    /// Follows a batch through a condition.
    pub(crate) fn follow_test(&mut self, batch: &Batch, condition: Option<&Expr>) -> Result<()> {
        let passing = condition.map(|condition| condition.passing(batch)).transpose()?;
        let passes = |row: usize| passing.as_ref().is_none_or(|passing| passing.contains(&(row as u32)));
        let tested = condition.map(Expr::slots).unwrap_or_default();
        self.follow_through(batch, &tested, |row| if passes(row) { Fate::Passed } else { Fate::Dropped });
        Ok(())
    }

    /// Follows a batch into an operator that holds every row.
    pub(crate) fn follow_into(&mut self, batch: &Batch, keys: &[Slot], is_kept: impl Fn(usize) -> bool) {
        for row in self.rows_to_follow(0, batch) {
            let card = self.card(batch, row, keys);
            let Some(Followed { state, .. }) = self.followed() else { return };
            let before = state.len();
            state.extend(is_kept(row.0).then(|| Entry::of(card.clone())));
            let met = before..state.len();
            self.tell(if met.is_empty() { Fate::Dropped } else { Fate::Held }, Some(card), met, Vec::new());
        }
    }

    /// Makes the first rows of a batch the state. Those that were followed in keep their numbers.
    pub(crate) fn hold_in_order(&mut self, batch: &Batch, keys: &[Slot]) -> Vec<Card> {
        let mut cards = Vec::from_iter((0..batch.len.min(FOLLOWED)).map(|row| self.card(batch, (row, 0), keys)));
        let Some(Followed { state, .. }) = self.followed() else { return cards };
        for card in &mut cards {
            let earlier = state.iter().position(|held| (&held.card.key, &held.card.rest) == (&card.key, &card.rest));
            card.number = earlier.map_or(0, |place| state.remove(place).card.number);
        }
        *state = cards.iter().cloned().map(Entry::of).collect();
        cards
    }

    /// Whether the node at work has rows left to follow, so that it is worth preparing them.
    pub(crate) fn follows(&mut self, input: usize) -> bool {
        self.followed().is_some_and(|followed| (followed.rows[input] as usize) < FOLLOWED)
    }
}
