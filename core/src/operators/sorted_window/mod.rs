//! Window functions over sorted partitions, for the windows that cannot stream. It blocks.
//!
//! All rows are sorted by their partition and then by the window's order. One pass then gives each row its values. Rows
//! of a partition that tie in that order are *peers*: they share a rank, and a RANGE frame takes all of them or none.

mod call;

use core::ops::Range;

pub use call::{Call, Edge, Function};
use call::{Column, Position, Sorted};

use super::followed::{Card, FOLLOWED, Fate, first_rows};
use crate::batch::{BATCH_ROWS, Batch, Slot};
use crate::exec::{Context, Flow, Gather, HeldRows, Layout, Meter, Operator, Segment, SortKey, Stream, Unread};
use crate::prelude::*;
use crate::text::{excerpt, joined};

pub struct Spec {
    /// What is held of each row.
    pub row: Layout,
    pub partition: Vec<SortKey>,
    pub order: Vec<SortKey>,
    pub calls: Vec<Call>,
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
            columns: Vec::new(),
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
        self.columns = self.spec.calls.iter().map(|call| Column::new(call, &self.batch)).collect();
        self.is_sorted = true;
    }

    /// Gives the next rows their values, and returns the work that that took.
    fn compute_rows(&mut self, cx: &mut Context) -> Result<usize> {
        let Self { spec, batch, rows, position, columns, .. } = self;
        let layout = &spec.row;
        let packed = |number: usize| &rows[number * layout.width..][..layout.width];
        // The rows from `first` on that tie with it, up to `end`.
        let tied_with = |first: usize, keys: &[SortKey], end: usize| -> Range<usize> {
            first
                ..(first + 1..end)
                    .find(|&other| layout.compare(keys, packed(first), packed(other)).is_ne())
                    .unwrap_or(end)
        };
        let key = spec.order.first().map(|key| (layout.slots[key.place], &layout.fields[key.place], *key));
        let sorted = Sorted { rows: batch, key };
        let arguments_of = |call: &Call| Vec::from_iter(call.arguments.iter().map(|&slot| &batch.vectors[slot]));
        let arguments = Vec::from_iter(spec.calls.iter().map(arguments_of));
        let mut work = 0;
        while position.row < batch.len && work < BATCH_ROWS {
            if position.row == position.partition.end {
                position.partition = tied_with(position.row, &spec.partition, batch.len);
                position.dense_rank = 0;
            }
            if position.row == position.peers.end {
                position.peers = tied_with(position.row, &spec.order, position.partition.end);
                position.dense_rank += 1;
            }
            for ((call, arguments), column) in spec.calls.iter().zip(&arguments).zip(columns.iter_mut()) {
                work += column.push(call, arguments, position, &sorted)?;
            }
            if position.row < FOLLOWED && cx.followed().is_some() {
                follow_row(cx, spec, position, &sorted, columns);
            }
            position.row += 1;
            work += 1;
        }
        Ok(work)
    }
}

impl Spec {
    /// A row is drawn by its partition or, with none, by its order.
    fn key_slots(&self) -> Vec<Slot> {
        let keys = if self.partition.is_empty() { &self.order } else { &self.partition };
        keys.iter().map(|key| self.row.slots[key.place]).collect()
    }
}

/// Tells which rows the first function has read for a row, and the values that the row has got.
fn follow_row(cx: &mut Context, spec: &Spec, at: &Position, sorted: &Sorted, columns: &[Column]) {
    let Some(card) = cx.followed().and_then(|followed| Some(followed.state.get(at.row)?.card.clone())) else { return };
    let read = spec.calls.first().map_or(0..0, |call| match call.function {
        Function::Aggregate(_) | Function::Nth(_) | Function::LastValue => at.frame(call, sorted),
        Function::Shift(offset) => {
            let other = at.row.checked_add_signed(offset as isize).filter(|other| at.partition.contains(other));
            other.map_or(0..0, |other| other..other + 1)
        }
        Function::RowNumber => at.partition.start..at.row + 1,
        Function::Rank | Function::DenseRank => at.partition.start..at.peers.end,
        Function::PercentRank | Function::CumulativeShare | Function::Tile(_) => at.partition.clone(),
    });
    let value = |(call, column): (&Call, &Column)| cx.fields[call.slot].label(column.values.cell(at.row));
    let made = Card { rest: excerpt(&joined(spec.calls.iter().zip(columns).map(value), ", ")), ..card.clone() };
    cx.tell(Fate::Framed, Some(card), read, vec![made]);
}

impl Operator for Partition {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if !self.is_sorted {
            match self.input.pull(cx, &mut self.batch)? {
                Flow::More => {
                    let rows = self.spec.row.pack(&self.batch, &mut self.packed);
                    if cx.follows(0) {
                        cx.follow_into(&first_rows(&self.spec.row, rows, cx), &self.spec.key_slots(), |_| true);
                    }
                    self.rows.extend_from_slice(rows);
                }
                Flow::End => {
                    self.sort();
                    if cx.followed().is_some() {
                        cx.hold_in_order(&first_rows(&self.spec.row, &self.rows, cx), &self.spec.key_slots());
                        cx.tell(Fate::Sorted, None, 0..0, Vec::new());
                    }
                }
            }
            return Ok(false);
        }
        cx.work += self.compute_rows(cx)? as u64;
        if self.position.row < self.batch.len {
            return Ok(false);
        }
        self.output = HeldRows::new(&self.spec.row, core::mem::take(&mut self.rows), self.batch.len as u64);
        self.batch = Batch::new(0);
        self.columns.iter_mut().for_each(|column| column.frames = None);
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
        self.columns.iter().flat_map(|column| &column.frames).for_each(|frames| meter.add_fixed(frames.bytes()));
        self.output.measure(meter);
    }
}
