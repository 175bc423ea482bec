//! What all operators share: one batch interface, and the structures their hot loops run on.
//!
//! Operators are pulled. A [`Source`] is opened on one segment of the driving table and then asked
//! for batches until the segment ends. A consumer that has finished stops asking, and that stops
//! every operator beneath it. Each pull does a bounded amount of work, so a run can pause anywhere.

mod batch;
mod collect;
pub mod filter;
mod layout;
mod meter;
mod row_set;
mod scan;

pub use batch::{Batch, Slot, Vector};
pub use collect::Collect;
pub use layout::{Layout, Order, Rows};
pub use meter::Meter;
pub use row_set::RowSet;
pub use scan::Scan;

use crate::join::{Coordinator, Node};
use crate::prelude::*;
use crate::trace::Trace;

/// The most rows in a batch.
pub const BATCH_ROWS: usize = 1_024;

/// Whether a source has more to give for the open segment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// The batch holds the next rows, or none if this pull's work produced none.
    More,
    /// The segment is finished and the batch is empty.
    End,
}

/// What the operators of one run share.
pub struct Context {
    pub trace: Trace,
    /// Rows touched, roughly. It paces slices and never reaches a result.
    pub work: u64,
    /// Rows that the driving table's scans have returned so far.
    pub returned: u64,
    /// Only a query with joins has one.
    pub coordinator: Option<Coordinator>,
    /// The counters so far of a query with a window.
    pub window: Option<crate::over::Summary>,
}

impl Context {
    /// Rows of the driving table read so far, before any filter.
    pub fn rows_read(&self) -> u64 {
        self.trace.rows_read
    }

    /// Tells the coordinator of a batch. An empty one is not a batch.
    pub fn count(&mut self, server: usize, node: Node, rows: usize) {
        if let Some(coordinator) = self.coordinator.as_mut().filter(|_| rows > 0) {
            coordinator.count(server, node, rows as u64, &mut self.trace);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.coordinator.as_ref().is_some_and(|coordinator| coordinator.cancellation.is_some())
    }
}

pub trait Source {
    fn open(&mut self, segment: usize);

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow>;

    /// Adds the memory that can grow with the input.
    fn measure(&self, _meter: &mut Meter) {}
}

/// The segments that are dealt to one server, in order.
pub fn dealt(server: usize, servers: usize, segments: usize) -> core::iter::StepBy<core::ops::Range<usize>> {
    (server..segments).step_by(servers)
}
