//! Reads a table's segments, with the filter that was pushed into the scan.
//!
//! Segments are dealt to the servers in turn, so with three servers the second reads segments 1, 4, 7 and so on.

use core::ops::Range;

use crate::batch::{BATCH_ROWS, Batch, Slot};
use crate::exec::{Context, Flow, Operator, Segment, Stream, Unread};
use crate::expr::Filter;
use crate::prelude::*;
use crate::table::Table;

/// What a scan puts in a slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Column(usize),
    /// Each row's number in the table.
    RowNumber,
}

pub struct Spec {
    pub title: String,
    pub table: Rc<Table>,
    pub columns: Vec<(Slot, Origin)>,
    pub filter: Option<Filter>,
}

pub struct Scan {
    spec: Rc<Spec>,
    /// Whether this is the scan whose rows measure the query's progress.
    is_driver: bool,
    servers: usize,
    next_segment: usize,
    unread: Unread,
    /// What is left of the open segment.
    rows: Range<usize>,
}

impl Scan {
    pub fn new(spec: Rc<Spec>, is_driver: bool, server: usize, servers: usize) -> Self {
        let dealt = (server..spec.table.segments()).step_by(servers);
        let unread =
            Unread { segments: dealt.len(), rows: dealt.map(|segment| spec.table.segment(segment).len() as u64).sum() };
        Self { spec, is_driver, servers, next_segment: server, unread, rows: 0..0 }
    }

    fn read(&self, rows: Range<usize>, out: &mut Batch) {
        out.len = rows.len();
        for &(slot, origin) in &self.spec.columns {
            let vector = &mut out.vectors[slot];
            match origin {
                Origin::Column(column) => {
                    self.spec.table.columns()[column].read(rows.clone(), &mut vector.words, &mut vector.nulls);
                }
                Origin::RowNumber => rows.clone().for_each(|row| vector.push(Some(row as i64))),
            }
        }
    }
}

impl Operator for Scan {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        Vec::new()
    }

    fn unread(&self) -> Unread {
        self.unread
    }

    fn open(&mut self) -> Segment {
        self.rows = self.spec.table.segment(self.next_segment);
        let segment = Segment { number: self.next_segment, rows: self.rows.len() as u64 };
        self.next_segment += self.servers;
        self.unread.segments -= 1;
        self.unread.rows -= segment.rows;
        segment
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        if self.rows.is_empty() {
            return Ok(Flow::End);
        }
        let rows = self.rows.start..self.rows.end.min(self.rows.start + BATCH_ROWS);
        self.rows.start = rows.end;
        cx.work += rows.len() as u64;
        if self.is_driver {
            cx.trace.counters.rows_read += rows.len() as u64;
        }
        self.read(rows, out);
        if let Some(filter) = &self.spec.filter {
            filter.apply(out);
        }
        Ok(Flow::More)
    }
}
