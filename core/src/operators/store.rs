//! A query of WITH that is named more than once. It runs once, before the rest of the plan, and its rows are kept for
//! each place that reads them.

use core::cell::RefCell;

use super::followed::Fate;
use crate::batch::{BATCH_ROWS, Batch};
use crate::exec::{Context, Flow, Gather, Layout, Meter, Operator, Segment, Stream, Unread};
use crate::prelude::*;

/// The rows, and the slots that they come from or go to. The store and its readers have the same `rows`.
#[derive(Clone)]
pub struct Spec {
    pub layout: Layout,
    pub rows: Rc<RefCell<Vec<i64>>>,
}

pub struct Store {
    input: Gather,
    spec: Spec,
    batch: Batch,
    packed: Vec<i64>,
}

impl Store {
    pub fn new(inputs: Vec<Stream>, spec: Spec, batch: Batch) -> Self {
        Self { input: Gather::new(inputs), spec, batch, packed: Vec::new() }
    }
}

impl Operator for Store {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        let flow = self.input.pull(cx, &mut self.batch)?;
        cx.follow_into(&self.batch, &[], |_| true);
        self.spec.rows.borrow_mut().extend_from_slice(self.spec.layout.pack(&self.batch, &mut self.packed));
        Ok(flow == Flow::End)
    }

    /// It returns no rows itself.
    fn unread(&self) -> Unread {
        Unread { segments: 0, rows: 0 }
    }

    fn open(&mut self) -> Segment {
        Segment::default()
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        Ok(Flow::End)
    }

    fn measure(&self, meter: &mut Meter) {
        meter.add(&self.spec.rows.borrow());
    }
}

/// Reads a store, a batch to a segment.
pub struct Recall {
    spec: Spec,
    opened: usize,
    is_open: bool,
}

impl Recall {
    pub fn new(spec: Spec) -> Self {
        Self { spec, opened: 0, is_open: false }
    }

    fn rows_from(&self, segment: usize) -> usize {
        (self.spec.rows.borrow().len() / self.spec.layout.width).saturating_sub(segment * BATCH_ROWS)
    }
}

impl Operator for Recall {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        Vec::new()
    }

    fn unread(&self) -> Unread {
        let rows = self.rows_from(self.opened);
        Unread { segments: rows.div_ceil(BATCH_ROWS), rows: rows as u64 }
    }

    fn open(&mut self) -> Segment {
        let segment = Segment { number: self.opened, rows: self.rows_from(self.opened).min(BATCH_ROWS) as u64 };
        self.opened += 1;
        self.is_open = true;
        segment
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        if !core::mem::take(&mut self.is_open) {
            return Ok(Flow::End);
        }
        let (segment, width) = (self.opened - 1, self.spec.layout.width);
        let rows = self.rows_from(segment).min(BATCH_ROWS);
        self.spec.layout.unpack(&self.spec.rows.borrow()[segment * BATCH_ROWS * width..][..rows * width], out);
        out.len = rows;
        cx.work += rows as u64;
        cx.follow_through(out, &[], |_| Fate::Passed);
        Ok(Flow::More)
    }
}
