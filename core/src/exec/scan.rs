//! Reads a table's segments, with the filter that was pushed into the scan.

use core::ops::Range;

use super::{BATCH_ROWS, Batch, Context, Flow, Source};
use crate::join::Node;
use crate::plan::ScanPlan;
use crate::prelude::*;

pub struct Scan {
    plan: Rc<ScanPlan>,
    server: usize,
    unread: Range<usize>,
}

impl Scan {
    pub fn new(plan: Rc<ScanPlan>, server: usize) -> Self {
        Self { plan, server, unread: 0..0 }
    }

    /// Fills `out` from the next docs of the open segment, and returns how many docs that took.
    pub fn read(&mut self, out: &mut Batch) -> usize {
        let rows = self.unread.start..self.unread.end.min(self.unread.start + BATCH_ROWS);
        self.unread.start = rows.end;
        out.clear();
        out.len = rows.len();
        for &(slot, column) in &self.plan.columns {
            let vector = &mut out.vectors[slot];
            if column == ScanPlan::ROW_NUMBER {
                rows.clone().for_each(|row| vector.push(Some(row as i64)));
            } else {
                self.plan.table.columns()[column].read(rows.clone(), &mut vector.words, &mut vector.nulls);
            }
        }
        if let Some(filter) = &self.plan.filter {
            filter.apply(out);
        }
        rows.len()
    }
}

impl Source for Scan {
    fn open(&mut self, segment: usize) {
        self.unread = self.plan.table.segment(segment);
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let docs = self.read(out) as u64;
        if docs == 0 {
            return Ok(Flow::End);
        }
        cx.work += docs;
        cx.trace.rows_read += docs;
        cx.returned += out.len as u64;
        cx.count(self.server, Node::Driver, out.len);
        Ok(Flow::More)
    }
}
