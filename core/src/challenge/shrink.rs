//! Makes an input that goes wrong smaller, for as long as it still does.
//!
//! It tries one move after another, from the boldest to the slightest, and starts again after a round in which any has
//! worked. Every move leaves fewer rows or lower numbers, so that ends.

use hashbrown::HashMap;

use super::input::{Input, Row};
use crate::prelude::*;

/// The most rows that shrinking may run. Only an input that needs thousands of rows uses them up.
const BUDGET: usize = 6_000_000;
/// The most runs that it may take, however small they are.
const MOST_RUNS: usize = 10_000;
/// An input of up to this many rows is tried with each of its cells changed.
const READABLE: usize = 64;

#[derive(Clone, Copy)]
enum Move {
    /// Removes `count` rows from the place `from` on, and with them as much of the limit as `lowers_limit` allows.
    Remove {
        from: usize,
        count: usize,
        lowers_limit: bool,
    },
    /// Removes so many rows from the end.
    Truncate(usize),
    LowerLimit(u64),
    LowerThreshold(u64),
    LowerServers(u64),
    /// Removes a lookup table, and its join.
    RemoveLookup(usize),
    /// Numbers the keys 1, 2, 3 in the order in which they come.
    Renumber,
    /// Gives `count` rows of the first table the key 1.
    FirstKey {
        from: usize,
        count: usize,
    },
    /// Joins the segment of a row to the one before it.
    JoinSegment(usize),
    /// Lowers the time of a row, and of all the others that have that time.
    LowerTime(usize, u64),
    /// Lowers the time of a row and all later times, which keeps the distances between them.
    LowerTimesFrom(usize, u64),
}

pub(super) struct Shrinking {
    pub smallest: Input,
    /// The rest of this round, with the next move last.
    moves: Vec<Move>,
    has_shrunk: bool,
    rows_run: usize,
    runs: usize,
}

impl Shrinking {
    pub fn new(input: Input) -> Self {
        Self { smallest: input, moves: Vec::new(), has_shrunk: true, rows_run: 0, runs: 0 }
    }

    /// Whether it has stopped for its budget, and not because nothing more can go.
    pub fn has_given_up(&self) -> bool {
        self.rows_run >= BUDGET || self.runs >= MOST_RUNS
    }

    /// Tries the next move, and returns the rows that it ran. `None` means that nothing more can go.
    pub fn step(&mut self, has_limit: bool, goes_wrong: impl Fn(&Input) -> bool) -> Option<usize> {
        if self.moves.is_empty() && core::mem::take(&mut self.has_shrunk) {
            self.moves = moves(&self.smallest, has_limit);
            self.moves.reverse();
        }
        let next = self.moves.pop().filter(|_| !self.has_given_up())?;
        let Some(smaller) = next.apply(&self.smallest).filter(|smaller| *smaller != self.smallest) else {
            return Some(0);
        };
        let rows = smaller.rows.len();
        self.rows_run += rows;
        self.runs += 1;
        if goes_wrong(&smaller) {
            self.smallest = smaller;
            self.has_shrunk = true;
            self.moves.push(next);
        }
        Some(rows)
    }
}

/// `most`, half of it, and so on down to 1.
fn halvings(most: u64) -> impl Iterator<Item = u64> + Clone {
    core::iter::successors(Some(most), |step| Some(step / 2)).take_while(|&step| step > 0)
}

fn moves(input: &Input, has_limit: bool) -> Vec<Move> {
    let rows = input.rows.len();
    let counts = halvings(rows as u64 / 2).map(|count| count as usize);
    let removals = |from, count| {
        let ways: &[bool] = if has_limit { &[true, false] } else { &[false] };
        ways.iter().map(move |&lowers_limit| Move::Remove { from, count, lowers_limit })
    };
    let mut moves = Vec::from_iter(halvings(input.servers).map(Move::LowerServers));
    if input.lookups > 0 {
        moves.extend([Move::Renumber, Move::FirstKey { from: 0, count: rows }]);
        moves.extend((1..=input.lookups).rev().map(Move::RemoveLookup));
    }
    // Rows are mostly alike, so cutting at a few places finds how many are needed in a few runs.
    moves.extend(counts.clone().flat_map(|count| removals(0, count).chain(removals(rows / 8, count))));
    moves.extend(counts.clone().map(Move::Truncate));
    moves.extend(halvings(input.threshold).map(Move::LowerThreshold));
    moves.extend(halvings(input.limit).map(Move::LowerLimit));
    moves.push(Move::Renumber);
    for count in counts {
        moves.extend((0..rows).step_by(count).rev().flat_map(|from| removals(from, count)));
    }
    for row in (0..rows).filter(|_| rows <= READABLE) {
        moves.extend([Move::FirstKey { from: row, count: 1 }, Move::JoinSegment(row)]);
        let steps = halvings(input.rows[row].time);
        moves.extend(steps.flat_map(|step| [Move::LowerTimesFrom(row, step), Move::LowerTime(row, step)]));
    }
    moves
}

impl Move {
    /// `None` if the input is too small for it.
    fn apply(self, input: &Input) -> Option<Input> {
        let lowered = |number: u64, step: u64| number.checked_sub(step).filter(|&number| number > 0);
        let mut smaller = input.clone();
        match self {
            Self::Remove { from, count, lowers_limit } => {
                input.rows.get(from..from + count)?;
                smaller.rows.drain(from..from + count);
                if lowers_limit {
                    let lost = (input.distinct_keys() - smaller.distinct_keys()).max(1);
                    return Some(smaller.with_limit(input.limit.saturating_sub(lost)));
                }
            }
            Self::LowerLimit(step) => return Some(smaller.with_limit(lowered(input.limit, step)?)),
            Self::LowerThreshold(step) => smaller.threshold = lowered(input.threshold, step)?,
            Self::LowerServers(step) => smaller.servers = lowered(input.servers, step)?,
            Self::RemoveLookup(table) => {
                smaller.lookups = lowered(input.lookups as u64, 1).filter(|_| table <= input.lookups)? as usize;
                smaller.rows.retain(|row| row.table != table);
                smaller.rows.iter_mut().filter(|row| row.table > table).for_each(|row| row.table -= 1);
            }
            Self::LowerTimesFrom(row, step) => {
                let time = Some(input.rows.get(row)?.time).filter(|&time| time >= step)?;
                smaller.rows.iter_mut().filter(|row| row.time >= time).for_each(|row| row.time -= step);
            }
            Self::Renumber => renumber(&mut smaller.rows),
            Self::Truncate(count) => smaller.rows.truncate(input.rows.len().checked_sub(count)?),
            Self::FirstKey { from, count } => {
                smaller.rows.iter_mut().skip(from).take(count).filter(|row| row.table == 0).for_each(|row| row.key = 1);
            }
            Self::JoinSegment(row) => {
                let [before, joined] = *input.rows.get(row.checked_sub(1)?..)?.first_chunk()?;
                let is_joined = |row: &&mut Row| row.table == before.table && row.segment == joined.segment;
                let rows = smaller.rows.iter_mut().filter(|_| before.table == joined.table).filter(is_joined);
                rows.for_each(|row| row.segment = before.segment);
            }
            Self::LowerTime(row, step) => {
                let time = input.rows.get(row)?.time;
                let earlier = time.checked_sub(step)?;
                smaller.rows.iter_mut().filter(|row| row.time == time).for_each(|row| row.time = earlier);
            }
        }
        Some(smaller)
    }
}

/// A watermark has the key 0, and keeps it.
fn renumber(rows: &mut [Row]) {
    let mut numbers = HashMap::new();
    for row in rows.iter_mut().filter(|row| row.key > 0) {
        let next = numbers.len() as u64 + 1;
        row.key = *numbers.entry(row.key).or_insert(next);
    }
}
