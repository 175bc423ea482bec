//! Window functions over sorted partitions, for the windows that cannot stream. It blocks.
//!
//! All rows are sorted by their partition and then by the window's order. One pass then gives each row its values. Rows
//! of a partition that tie in that order are *peers*: they share a rank, and a RANGE frame takes all of them or none.

use core::ops::Range;

use crate::batch::{BATCH_ROWS, Batch, Slot, Vector};
use crate::exec::{Context, Flow, Gather, HeldRows, Layout, Meter, Operator, Segment, SortKey, Stream, Unread};
use crate::expr::{Accumulator, Aggregate};
use crate::prelude::*;
use crate::query::{Bound, Frame, Span};

pub struct Spec {
    /// What is held of each row.
    pub row: Layout,
    pub partition: Vec<SortKey>,
    pub order: Vec<SortKey>,
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub struct Call {
    pub function: Function,
    pub arguments: Vec<Slot>,
    pub span: Span,
    /// The slot that it fills.
    pub slot: Slot,
}

#[derive(Clone)]
pub enum Function {
    RowNumber,
    Rank,
    DenseRank,
    /// LEAD or, if negative, LAG. Its arguments are the value, and what stands for one outside the partition.
    Shift(i64),
    FirstValue,
    LastValue,
    /// `COUNT(*)` has no argument.
    Aggregate(Aggregate),
}

/// Where a row stands among the sorted ones.
#[derive(Default)]
struct Position {
    row: usize,
    partition: Range<usize>,
    peers: Range<usize>,
    dense_rank: i64,
}

/// One call's values so far.
#[derive(Default)]
struct Column {
    values: Vector,
    /// The rows that the accumulator holds. A frame that only grows is not added up again.
    added: Range<usize>,
    accumulator: [Accumulator; 1],
}

pub struct Partition {
    input: Gather,
    spec: Rc<Spec>,
    /// A batch of the input and, once that has ended, all rows in order.
    batch: Batch,
    packed: Vec<i64>,
    rows: Vec<i64>,
    is_sorted: bool,
    position: Position,
    columns: Vec<Column>,
    output: HeldRows,
}

impl Partition {
    pub fn new(inputs: Vec<Stream>, spec: Rc<Spec>, batch: Batch) -> Self {
        Self {
            input: Gather::new(inputs),
            packed: Vec::new(),
            rows: Vec::new(),
            is_sorted: false,
            position: Position::default(),
            columns: spec.calls.iter().map(|_| Column::default()).collect(),
            output: HeldRows::default(),
            spec,
            batch,
        }
    }

    fn sort(&mut self) {
        let Spec { row, partition, order, .. } = &*self.spec;
        self.rows = row.top(&[partition.as_slice(), order].concat(), &self.rows, usize::MAX);
        row.unpack(&self.rows, &mut self.batch);
        self.batch.len = self.rows.len() / row.width;
        self.is_sorted = true;
    }

    /// The rows from `first` on that tie with it, up to `end`.
    fn tied_with(&self, first: usize, keys: &[SortKey], end: usize) -> Range<usize> {
        let layout = &self.spec.row;
        let row = |number: usize| &self.rows[number * layout.width..][..layout.width];
        first..(first + 1..end).find(|&other| layout.compare(keys, row(first), row(other)).is_ne()).unwrap_or(end)
    }

    /// Gives the next row its values, and returns the work that that took.
    fn compute_row(&mut self) -> usize {
        let row = self.position.row;
        if row == self.position.partition.end {
            self.position.partition = self.tied_with(row, &self.spec.partition, self.batch.len);
            self.position.dense_rank = 0;
        }
        if row == self.position.peers.end {
            self.position.peers = self.tied_with(row, &self.spec.order, self.position.partition.end);
            self.position.dense_rank += 1;
        }
        let calls = self.spec.calls.iter().zip(&mut self.columns);
        let work: usize = calls.map(|(call, column)| column.push(call, &self.position, &self.batch)).sum();
        self.position.row += 1;
        1 + work
    }
}

impl Position {
    /// The rows that the current row's frame covers.
    fn frame(&self, span: Span) -> Range<usize> {
        let current = if span.frame == Frame::Range { self.peers.clone() } else { self.row..self.row + 1 };
        let edge = |bound, current: usize, unbounded| match bound {
            Bound::Unbounded => unbounded,
            Bound::Offset(rows) => {
                current.saturating_add_signed(rows as isize).clamp(self.partition.start, self.partition.end)
            }
        };
        let start = edge(span.from, current.start, self.partition.start);
        start..edge(span.to, current.end, self.partition.end).max(start)
    }
}

impl Column {
    /// Appends one row's value, and returns how many rows were read for it.
    fn push(&mut self, call: &Call, at: &Position, rows: &Batch) -> usize {
        let argument = |place: usize| &rows.vectors[call.arguments[place]];
        let mut frame = at.frame(call.span);
        let mut read = 1;
        let value = match &call.function {
            Function::RowNumber => Some((at.row - at.partition.start) as i64 + 1),
            Function::Rank => Some((at.peers.start - at.partition.start) as i64 + 1),
            Function::DenseRank => Some(at.dense_rank),
            Function::Shift(offset) => {
                let other = usize::try_from((at.row as i64).saturating_add(*offset))
                    .ok()
                    .filter(|row| at.partition.contains(row));
                other.map_or(argument(1).cell(at.row), |other| argument(0).cell(other))
            }
            Function::FirstValue => frame.next().and_then(|row| argument(0).cell(row)),
            Function::LastValue => frame.next_back().and_then(|row| argument(0).cell(row)),
            Function::Aggregate(_) if call.arguments.is_empty() => Some(frame.len() as i64),
            Function::Aggregate(aggregate) => {
                if frame.start != self.added.start || frame.end < self.added.end {
                    self.accumulator = Default::default();
                    self.added = frame.start..frame.start;
                }
                read = frame.end - self.added.end;
                aggregate.add(&mut self.accumulator, |_| 0, argument(0), self.added.end..frame.end);
                self.added = frame;
                aggregate.value(&self.accumulator[0])
            }
        };
        self.values.push(value);
        read
    }
}

impl Operator for Partition {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if !self.is_sorted {
            match self.input.pull(cx, &mut self.batch)? {
                Flow::More => self.rows.extend_from_slice(self.spec.row.pack(&self.batch, &mut self.packed)),
                Flow::End => self.sort(),
            }
            return Ok(false);
        }
        let mut work = 0;
        while self.position.row < self.batch.len && work < BATCH_ROWS {
            work += self.compute_row();
        }
        cx.work += work as u64;
        if self.position.row < self.batch.len {
            return Ok(false);
        }
        self.output = HeldRows::new(&self.spec.row, core::mem::take(&mut self.rows), self.batch.len as u64);
        self.batch = Batch::new(0);
        Ok(true)
    }

    fn unread(&self) -> Unread {
        self.output.unread()
    }

    fn open(&mut self) -> Segment {
        self.output.open()
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        let rows = self.output.coming();
        let flow = self.output.pull(&self.spec.row, out);
        for (call, column) in self.spec.calls.iter().zip(&self.columns) {
            out.vectors[call.slot] = rows.clone().map(|row| column.values.cell(row)).collect();
        }
        Ok(flow)
    }

    /// Sorting copies the rows twice, so they count three times from the start.
    fn measure(&self, meter: &mut Meter) {
        meter.add(&self.rows);
        meter.add_fixed(2 * size_of_val(self.rows.as_slice()) as u64);
        self.columns.iter().for_each(|column| meter.add_vector(&column.values));
        self.output.measure(meter);
    }
}
