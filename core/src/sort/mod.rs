//! ORDER BY. It blocks: the first row is not known until the last has been seen.
//!
//! Under a LIMIT only the top rows are kept. Rows are collected until there are twice as many as are needed, and then
//! cut back. So memory follows the LIMIT and not the input.

use crate::batch::Batch;
use crate::exec::{Context, Flow, Gather, HeldRows, Layout, Meter, Operator, Segment, SortKey, Stream, Unread};
use crate::prelude::*;

/// Fewer rows than this are not worth cutting back.
const SMALLEST_CUT: u64 = 1 << 14;

#[derive(Clone)]
pub struct Spec {
    pub layout: Layout,
    pub order: Vec<SortKey>,
    /// How many of the first rows anything above reads the cells of. The others are only counted.
    pub needed: u64,
}

pub struct Sort {
    input: Gather,
    spec: Spec,
    batch: Batch,
    packed: Vec<i64>,
    seen: u64,
    /// The rows that may yet be among the needed ones.
    candidates: Vec<i64>,
    sorted: HeldRows,
}

impl Sort {
    pub fn new(inputs: Vec<Stream>, spec: Spec, batch: Batch) -> Self {
        let input = Gather::new(inputs);
        Self { input, spec, batch, packed: Vec::new(), seen: 0, candidates: Vec::new(), sorted: HeldRows::default() }
    }

    fn cut_back(&mut self) {
        let needed = self.spec.needed.try_into().unwrap_or(usize::MAX);
        self.candidates = self.spec.layout.top(&self.spec.order, &self.candidates, needed);
    }
}

impl Operator for Sort {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if self.input.pull(cx, &mut self.batch)? == Flow::End {
            self.cut_back();
            self.sorted = HeldRows::new(&self.spec.layout, core::mem::take(&mut self.candidates), self.seen);
            return Ok(true);
        }
        self.seen += self.batch.len as u64;
        self.candidates.extend_from_slice(self.spec.layout.pack(&self.batch, &mut self.packed));
        let held = (self.candidates.len() / self.spec.layout.width) as u64;
        if held > self.spec.needed.saturating_mul(2).max(SMALLEST_CUT) {
            self.cut_back();
        }
        Ok(false)
    }

    fn unread(&self) -> Unread {
        self.sorted.unread()
    }

    fn open(&mut self) -> Segment {
        self.sorted.open()
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        Ok(self.sorted.pull(&self.spec.layout, out))
    }

    fn measure(&self, meter: &mut Meter) {
        meter.add(&self.candidates);
        self.sorted.measure(meter);
    }
}
