//! The whole input of a DISTINCT or a join, if it is small enough for a page to draw value by value.
//!
//! It is read once the run has ended, by operators of its own, so that looking at it changes no result.

use super::operators::Operators;
use crate::batch::Batch;
use crate::distinct::{self, Cell};
use crate::exec::{Context, Flow, Trace};
use crate::join::Pairing;
use crate::plan::{Kind, Node, Plan};
use crate::prelude::*;

const MOST_ROWS: u64 = 160;
const MOST_SEGMENTS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tiny {
    /// The outermost DISTINCT's values, by segment.
    pub distinct: Option<Vec<Vec<Cell>>>,
    /// The rows of the plan's only join.
    pub join: Option<Pairing>,
}

impl Tiny {
    pub(super) fn of(plan: &Plan, operators: &Operators) -> Self {
        let nodes = plan.root.all();
        let read = |node: &Node| segments_of(node, plan, operators);
        let cells = |node: &Node, spec: &distinct::Spec| {
            let config = distinct::Config::new(&operators.settings.distinct, spec.clauses);
            let cells_of = |segment| distinct::cells_of(segment, spec, &config, operators.settings.estimator);
            Some(read(&node.inputs[0])?.iter().map(cells_of).collect())
        };
        let mut distincts = Vec::new();
        let mut joins = Vec::new();
        for node in nodes {
            match &node.kind {
                Kind::Distinct(spec) => distincts.push((node, spec)),
                Kind::Join(spec) => joins.push((node, spec)),
                _ => {}
            }
        }
        let only_join = joins.first().filter(|_| joins.len() == 1);
        Self {
            distinct: distincts.first().and_then(|(node, spec)| cells(node, spec)),
            join: only_join
                .and_then(|(node, spec)| Pairing::of(spec, &read(&node.inputs[0])?, &read(&node.inputs[1])?)),
        }
    }
}

/// A batch for each segment, if the node only passes on a tiny table's rows on one server.
/// An expression that fails on a row which the run never reached gives `None` too.
fn segments_of(node: &Node, plan: &Plan, operators: &Operators) -> Option<Vec<Batch>> {
    let table = &node.driver()?.1.table;
    let is_tiny = table.docs() <= MOST_ROWS && table.segments() <= MOST_SEGMENTS && table.described.is_none();
    let passes_rows_on = |node: &Node| matches!(node.kind, Kind::Scan(_) | Kind::Filter(_) | Kind::Project(_));
    if !is_tiny || node.servers > 1 || !node.spine().all(passes_rows_on) {
        return None;
    }
    let mut cx = Context::new(Trace::new(false));
    cx.trace.add_nodes(plan.nodes, None);
    let mut stream = operators.streams(node).ok()?.pop()?;
    while !stream.prepare(&mut cx).ok()? {}
    let mut segments = vec![operators.batch.clone(); table.segments()];
    let mut batch = operators.batch.clone();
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
