//! The whole input of an operator, if it is small enough for a page to draw value by value.
//!
//! It is read once the run has ended, by operators of its own, so that looking at it changes no result.

use super::Operators;
use crate::batch::Batch;
use crate::exec::{Context, Flow, Trace};
use crate::planner::{Kind, Node};
use crate::prelude::*;

const MOST_ROWS: u64 = 160;
const MOST_SEGMENTS: usize = 16;

impl Operators {
    /// A batch for each segment, if the node only passes on a tiny table's rows on one server.
    /// An expression that fails on a row which the run never reached gives `None` too.
    pub fn tiny_input(&self, node: &Node) -> Option<Vec<Batch>> {
        let table = &node.driver()?.1.table;
        let is_tiny = table.docs() <= MOST_ROWS && table.segments() <= MOST_SEGMENTS && table.described.is_none();
        let passes_rows_on = |node: &Node| matches!(node.kind, Kind::Scan(_) | Kind::Filter(_) | Kind::Project(_));
        if !is_tiny || node.servers > 1 || !node.spine().all(passes_rows_on) {
            return None;
        }
        let mut cx = Context::new(Trace::new(false));
        cx.trace.add_nodes(self.plan.nodes, None);
        let mut stream = self.streams(node).ok()?.pop()?;
        while !stream.prepare(&mut cx).ok()? {}
        let mut segments = vec![self.batch.clone(); table.segments()];
        let mut batch = self.batch.clone();
        while stream.has_segment() {
            let number = stream.open().number;
            let mut flow = Flow::More;
            while flow == Flow::More {
                flow = stream.pull(&mut cx, &mut batch).ok()?;
                if batch.len > 0 {
                    segments.get_mut(number)?.clone_from(&batch);
                }
            }
        }
        Some(segments)
    }
}
