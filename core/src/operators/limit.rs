//! LIMIT and OFFSET: skips some rows, passes some on, and then stops asking.
//!
//! That stops every operator beneath it, unless a blocking one lies in between and has already read its input.

use super::followed::Fate;
use crate::batch::Batch;
use crate::exec::{Context, Flow, Gather, NodeId, Operator, Segment, Stream, Tallies, Trace, Unread, Weight};
use crate::prelude::*;

/// A LIMIT with its OFFSET.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    /// The most rows that it returns.
    pub limit: Option<u64>,
    /// The rows that it skips first.
    pub offset: u64,
}

impl Spec {
    /// LIMIT + OFFSET: how many rows the operators beneath must produce.
    pub fn reach(&self) -> Option<u64> {
        self.limit.map(|limit| limit.saturating_add(self.offset))
    }
}

/// It has its rows, and will ask for no more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// With those of the last batch that it had no use for.
    pub taken: u64,
}

pub(crate) struct Limit {
    node: NodeId,
    is_recorded: bool,
    input: Gather,
    spec: Spec,
    taken: u64,
    is_open: bool,
}

impl Limit {
    pub fn new(node: NodeId, inputs: Vec<Stream>, spec: Spec) -> Self {
        Self { node, is_recorded: false, input: Gather::new(inputs), spec, taken: 0, is_open: false }
    }
}

impl Operator for Limit {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    /// All its rows are one segment.
    fn unread(&self) -> Unread {
        Unread { segments: usize::from(!self.is_open), rows: 0 }
    }

    fn open(&mut self) -> Segment {
        self.is_open = true;
        Segment::default()
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let reach = self.spec.reach().unwrap_or(u64::MAX);
        if self.taken >= reach {
            out.clear();
            return Ok(Flow::End);
        }
        let flow = self.input.pull(cx, out)?;
        let arrived = out.len as u64;
        let place_in_batch = |row: u64| row.saturating_sub(self.taken).min(arrived) as usize;
        let passing = place_in_batch(self.spec.offset)..place_in_batch(reach);
        cx.follow_through(out, &[], |row| match row {
            _ if row < passing.start => Fate::Skipped,
            _ if row < passing.end => Fate::Passed,
            _ => Fate::Unused,
        });
        out.slice(passing);
        self.taken = self.taken.saturating_add(arrived);
        Ok(flow)
    }

    fn record(&mut self, trace: &mut Trace) {
        if !self.is_recorded && self.spec.reach().is_some_and(|reach| self.taken >= reach) {
            self.is_recorded = true;
            trace.record_detail(self.node, Weight::Verdict, || Step { taken: self.taken });
        }
    }

    fn tally(&self, node: NodeId, _: &Context, tallies: &mut Tallies) {
        tallies.limits_that_stopped.extend((!self.input.has_ended()).then_some(node));
    }
}
