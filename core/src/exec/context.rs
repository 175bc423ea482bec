//! What the operators of one run share.

use core::cell::RefCell;

use super::{NodeId, Segment, Trace};
use crate::operators::followed::{Followed, MOST_NODES};
use crate::prelude::*;
use crate::table::Field;

/// Watches the whole query, and may cancel it.
pub trait Monitor {
    /// Hears that `node` has returned a batch, which the trace's counters already include.
    fn hear(&mut self, node: NodeId, segment: Segment, rows: u64, trace: &mut Trace);

    fn has_cancelled(&self) -> bool;
}

pub struct Context {
    pub trace: Trace,
    /// Rows touched, roughly. It paces slices and never reaches a result.
    pub work: u64,
    pub monitor: Option<Rc<RefCell<dyn Monitor>>>,
    /// The node whose operator is at work.
    pub node: NodeId,
    /// For each node and for each slot, if single rows are followed.
    pub(crate) followed: Vec<Followed>,
    pub fields: Vec<Field>,
}

impl Context {
    pub fn new(trace: Trace) -> Self {
        Self { trace, work: 0, monitor: None, node: 0, followed: Vec::new(), fields: Vec::new() }
    }

    /// Has the first rows followed through each of so many nodes.
    pub fn follow_rows(&mut self, nodes: usize, fields: &[Field]) {
        self.followed.resize_with(nodes.min(MOST_NODES), Followed::default);
        self.fields = fields.to_vec();
    }

    /// Tells of a batch that a node has returned. An empty one is not a batch.
    pub(super) fn tell_monitor(&mut self, node: NodeId, segment: Segment, rows: u64) {
        if let Some(monitor) = self.monitor.as_ref().filter(|_| rows > 0) {
            monitor.borrow_mut().hear(node, segment, rows, &mut self.trace);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.monitor.as_ref().is_some_and(|monitor| monitor.borrow().has_cancelled())
    }
}
