//! A plan's operators at work. It drives the root, and keeps the rows of the result that were asked for.

use core::ops::Range;

use super::Operators;
use crate::batch::Batch;
use crate::exec::{Context, Flow, Gather, Layout, Meter, NodeId, Operator, ROOT, Tallies};
use crate::limits::LISTED_BYTES;
use crate::prelude::*;

pub(super) struct Execution {
    pub operators: Operators,
    input: Gather,
    is_prepared: bool,
    batch: Batch,
    packed: Vec<i64>,
    layout: Layout,
    wanted: Range<u64>,
    /// The wanted rows, packed.
    pub listed: Vec<i64>,
    /// About what they take when they are written out.
    listed_bytes: u64,
}

impl Execution {
    pub fn new(operators: Operators, wanted: Range<u64>) -> Result<Self> {
        let plan = &operators.plan;
        Ok(Self {
            input: Gather::new(operators.streams(&plan.root)?),
            is_prepared: false,
            packed: Vec::new(),
            layout: plan.result.clone(),
            listed: Vec::new(),
            listed_bytes: 0,
            batch: operators.batch.clone(),
            operators,
            wanted,
        })
    }

    /// Does one step, and says whether the result is complete.
    pub fn step(&mut self, cx: &mut Context) -> Result<bool> {
        if !self.is_prepared {
            self.is_prepared = self.input.prepare(cx)?;
            return Ok(false);
        }
        let flow = self.input.pull(cx, &mut self.batch)?;
        let taken = &mut cx.trace.counters.returned[ROOT];
        let arrived = self.batch.len as u64;
        let place_in_batch = |row: u64| row.saturating_sub(*taken).min(arrived) as usize;
        let listed = place_in_batch(self.wanted.start)..place_in_batch(self.wanted.end);
        *taken = taken.saturating_add(arrived);
        if !listed.is_empty() {
            self.batch.slice(listed);
            self.count_listed_bytes()?;
            self.listed.extend_from_slice(self.layout.pack(&self.batch, &mut self.packed));
        }
        Ok(flow == Flow::End)
    }

    /// A long text is one word of a row here, however often it repeats, and so the run's memory does not bound the report.
    fn count_listed_bytes(&mut self) -> Result<()> {
        for (&slot, field) in self.layout.slots.iter().zip(&self.layout.fields) {
            for cell in self.batch.vectors[slot].cells() {
                self.listed_bytes += field.written_bytes(cell);
                if self.listed_bytes > LISTED_BYTES {
                    let message = "The rows to list are past the limit of 256 MiB. Select fewer or shorter columns, \
                        add a LIMIT, or lower the scenario's maxRows.";
                    return Err(Error::new(ErrorKind::Limit, "maxRows", message));
                }
            }
        }
        Ok(())
    }

    fn visit(&mut self, visit: &mut dyn FnMut(NodeId, &dyn Operator)) {
        self.input.streams().into_iter().for_each(|stream| stream.visit(visit));
    }

    pub fn measure(&mut self, meter: &mut Meter) {
        meter.add(&self.listed);
        self.visit(&mut |_, operator| operator.measure(meter));
    }

    pub fn tallies(&mut self, cx: &Context) -> Tallies {
        let mut tallies = Tallies::default();
        self.visit(&mut |node, operator| operator.tally(node, cx, &mut tallies));
        tallies
    }
}
