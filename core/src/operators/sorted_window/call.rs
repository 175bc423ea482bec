//! The functions of a sorted window, and the value that each gives a row.

use core::ops::Range;

use crate::aggregate::{Aggregate, Frames};
use crate::batch::{Batch, Slot, Vector, places_where};
use crate::exec::SortKey;
use crate::prelude::*;
use crate::table::{Field, compare_across, float_cell};

#[derive(Clone)]
pub struct Call {
    pub function: Function,
    pub arguments: Vec<Slot>,
    /// Whether a function that picks a row counts only those in which its argument is not null.
    pub ignores_nulls: bool,
    pub start: Edge,
    pub end: Edge,
    /// The slot that it fills.
    pub slot: Slot,
}

impl Call {
    /// What it reads.
    pub fn slots(&self) -> Vec<Slot> {
        let value = |edge: &Edge| if let Edge::Value(slot, _) = edge { Some(*slot) } else { None };
        self.arguments.iter().copied().chain(value(&self.start)).chain(value(&self.end)).collect()
    }
}

#[derive(Clone)]
pub enum Function {
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumulativeShare,
    /// The number of the row's bucket, among so many.
    Tile(usize),
    /// LEAD or, if negative, LAG. Its arguments are the value, and what stands for one outside the partition.
    Shift(i64),
    /// The value at a place in the frame, from 0.
    Nth(usize),
    LastValue,
    Aggregate(Aggregate),
}

/// Where a frame starts or ends.
#[derive(Clone)]
pub enum Edge {
    Partition,
    /// So many rows after the current one or, if negative, before it.
    Rows(i32),
    Peers,
    /// Where the ordering value reaches that of a column, which has the current row's plus or minus a distance.
    Value(Slot, Field),
}

/// Where a row stands among the sorted ones.
#[derive(Default)]
pub(super) struct Position {
    pub row: usize,
    pub partition: Range<usize>,
    pub peers: Range<usize>,
    pub dense_rank: i64,
}

/// All rows in order, and the first key of that order.
pub(super) struct Sorted<'a> {
    pub rows: &'a Batch,
    pub key: Option<(Slot, &'a Field, SortKey)>,
}

impl Position {
    /// The rows that tie with the current one at an edge. A frame starts before them, or ends after them.
    fn ties_at(&self, edge: &Edge, sorted: &Sorted) -> Range<usize> {
        let within = |row: usize, rows: i32| {
            row.saturating_add_signed(rows as isize).clamp(self.partition.start, self.partition.end)
        };
        match (edge, sorted.key) {
            (Edge::Partition, _) => self.partition.clone(),
            (&Edge::Rows(rows), _) => within(self.row, rows)..within(self.row + 1, rows),
            (Edge::Value(slot, field), Some((key, key_field, order)))
                if let Some(bound) = sorted.rows.vectors[*slot].cell(self.row) =>
            {
                let against_bound = |row: usize| match sorted.rows.vectors[key].cell(row) {
                    Some(word) if order.descending => compare_across(key_field, word, field, bound).reverse(),
                    Some(word) => compare_across(key_field, word, field, bound),
                    None => order.compare(key_field, None, Some(0)),
                };
                self.first_where(|row| against_bound(row).is_ge())..self.first_where(|row| against_bound(row).is_gt())
            }
            _ => self.peers.clone(),
        }
    }

    /// The first row of the partition that passes a test which all later ones pass too, by binary search.
    fn first_where(&self, passes: impl Fn(usize) -> bool) -> usize {
        let Range { mut start, mut end } = self.partition;
        while start < end {
            let middle = start.midpoint(end);
            if passes(middle) { end = middle } else { start = middle + 1 }
        }
        start
    }

    pub fn frame(&self, call: &Call, sorted: &Sorted) -> Range<usize> {
        let start = self.ties_at(&call.start, sorted).start;
        start..self.ties_at(&call.end, sorted).end.max(start)
    }

    /// The first buckets take a row more each, where the rows do not divide evenly.
    fn tile(&self, buckets: usize) -> usize {
        let (place, rows) = (self.row - self.partition.start, self.partition.len());
        let (size, larger) = (rows / buckets, rows % buckets);
        match place.checked_sub(larger * (size + 1)) {
            Some(beyond_larger) => larger + beyond_larger / size + 1,
            None => place / (size + 1) + 1,
        }
    }
}

/// One call's values so far.
pub(super) struct Column {
    pub values: Vector,
    pub frames: Option<Box<dyn Frames>>,
    /// With IGNORE NULLS, the rows that have a value.
    present: Option<Vec<u32>>,
}

impl Column {
    pub fn new(call: &Call, rows: &Batch) -> Self {
        let only_grow = matches!(call.start, Edge::Partition);
        let frames = if let Function::Aggregate(aggregate) = &call.function {
            Some(aggregate.frames(rows.len, only_grow))
        } else {
            None
        };
        let has_value = |row: usize| !rows.vectors[call.arguments[0]].nulls[row];
        Self {
            values: Vector::default(),
            frames,
            present: call.ignores_nulls.then(|| places_where(rows.len, has_value)),
        }
    }

    /// The row at a place among some. Places count from 0 at their start, or from -1 at their end.
    fn pick(&self, mut rows: Range<usize>, place: i64) -> Option<usize> {
        if let Some(present) = &self.present {
            let before = |row: usize| present.partition_point(|&other| (other as usize) < row);
            rows = before(rows.start)..before(rows.end);
        }
        let picked = match place {
            0.. => rows.nth(place.try_into().ok()?),
            _ => rows.nth_back((-1 - place).try_into().ok()?),
        };
        picked.map(|picked| self.present.as_ref().map_or(picked, |present| present[picked] as usize))
    }

    /// Appends one row's value, and returns the work that that took. `arguments` has the call's.
    pub fn push(&mut self, call: &Call, arguments: &[&Vector], at: &Position, sorted: &Sorted) -> Result<usize> {
        let before = |row: usize| row - at.partition.start;
        let rows = at.partition.len();
        let mut work = 1;
        let value = match (&call.function, &mut self.frames) {
            (Function::RowNumber, _) => Some(before(at.row) as i64 + 1),
            (Function::Rank, _) => Some(before(at.peers.start) as i64 + 1),
            (Function::DenseRank, _) => Some(at.dense_rank),
            (Function::PercentRank, _) => float_cell(before(at.peers.start) as f64 / (rows - 1).max(1) as f64),
            (Function::CumulativeShare, _) => float_cell(before(at.peers.end) as f64 / rows as f64),
            (Function::Tile(buckets), _) => Some(at.tile(*buckets) as i64),
            (Function::Shift(offset), _) => {
                let other = match *offset {
                    0 => Some(at.row),
                    ..0 => self.pick(at.partition.start..at.row, *offset),
                    _ => self.pick(at.row + 1..at.partition.end, offset - 1),
                };
                other.map_or(arguments[1].cell(at.row), |other| arguments[0].cell(other))
            }
            (Function::Nth(place), _) => {
                self.pick(at.frame(call, sorted), *place as i64).and_then(|row| arguments[0].cell(row))
            }
            (Function::LastValue, _) => self.pick(at.frame(call, sorted), -1).and_then(|row| arguments[0].cell(row)),
            (Function::Aggregate(_), Some(frames)) if !arguments.is_empty() => {
                let value;
                (value, work) = frames.value(arguments, at.frame(call, sorted))?;
                value
            }
            // `COUNT(*)` has no argument.
            (Function::Aggregate(_), _) => Some(at.frame(call, sorted).len() as i64),
        };
        self.values.push(value);
        Ok(work)
    }
}
