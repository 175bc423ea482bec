//! `COUNT(*)`, which makes one group of all its input.

use crate::batch::Batch;
use crate::exec::{Context, Flow, Gather, HeldRows, Layout, Operator, Segment, Stream, Unread};
use crate::prelude::*;

pub struct Count {
    input: Gather,
    /// The one row of the output. Each of its columns is the count.
    layout: Layout,
    batch: Batch,
    count: i64,
    output: HeldRows,
}

impl Count {
    pub fn new(inputs: Vec<Stream>, layout: Layout, batch: Batch) -> Self {
        Self { input: Gather::new(inputs), layout, batch, count: 0, output: HeldRows::default() }
    }
}

impl Operator for Count {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        let has_ended = self.input.pull(cx, &mut self.batch)? == Flow::End;
        self.count = self.count.saturating_add(self.batch.len as i64);
        if has_ended {
            self.output = HeldRows::new(&self.layout, vec![self.count; self.layout.width], 1);
        }
        Ok(has_ended)
    }

    fn unread(&self) -> Unread {
        self.output.unread()
    }

    fn open(&mut self) -> Segment {
        self.output.open()
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        Ok(self.output.pull(&self.layout, out))
    }
}
