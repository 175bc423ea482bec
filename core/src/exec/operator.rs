//! The one interface that every operator has.

use super::{Context, Meter, NodeId, Trace};
use crate::batch::{Batch, Slot};
use crate::decisions;
use crate::operators::scan;
use crate::prelude::*;

/// Whether an operator has more to give for the open segment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// The batch holds the next rows, or none if this pull's work produced none.
    More,
    /// The segment is finished and the batch is empty.
    End,
}

/// A stored segment or, above a blocking operator, one batch of its output.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub number: usize,
    /// Before any filter.
    pub rows: u64,
}

/// The segments that have yet to be opened.
#[derive(Clone, Copy, Default)]
pub struct Unread {
    pub segments: usize,
    pub rows: u64,
}

pub trait Operator {
    /// In the order in which they are prepared.
    fn inputs(&mut self) -> Vec<&mut Stream>;

    /// Does a step of the work that must come before the first row, and says whether that is done.
    /// The inputs have been prepared by then.
    fn prepare(&mut self, _cx: &mut Context) -> Result<bool> {
        Ok(true)
    }

    /// Allows it to [defer](crate::batch::Deferred) every column but these. Only a scan has any to defer.
    fn defer_all_but(&mut self, _slots: &[Slot]) {}

    fn unread(&self) -> Unread;

    /// Begins the next segment. What is left of the one before is abandoned.
    fn open(&mut self) -> Segment;

    /// Replaces the rows of `out`.
    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow>;

    /// Records what the last pull has decided. By now the counters include its rows.
    fn record(&mut self, _trace: &mut Trace) {}

    /// Adds the operator's own memory, as far as that can grow with the input.
    fn measure(&self, _meter: &mut Meter) {}

    /// Adds what it has counted, once the run has ended.
    fn tally(&self, _node: NodeId, _cx: &Context, _tallies: &mut Tallies) {}
}

/// What a run's operators have counted.
#[derive(Default)]
pub struct Tallies {
    pub scans: Vec<scan::Summary>,
    /// The LIMITs that had their rows before their input ended.
    pub limits_that_stopped: Vec<NodeId>,
    pub(crate) decisions: decisions::Tallies,
}

/// Finding the operator that is being prepared takes about as long as a light batch does. So once it is found, it takes
/// several steps, as long as they touch no more than so many rows.
const STEPS_AT_ONCE: usize = 16;
const WORK_AT_ONCE: u64 = 1 << 14;

fn prepare_for_a_while(operator: &mut dyn Operator, cx: &mut Context) -> Result<bool> {
    let until = cx.work + WORK_AT_ONCE;
    for _ in 0..STEPS_AT_ONCE {
        if operator.prepare(cx)? {
            return Ok(true);
        }
        if cx.work >= until || cx.is_cancelled() {
            break;
        }
    }
    Ok(false)
}

#[derive(PartialEq)]
enum Readiness {
    WaitingForInputs,
    Preparing,
    Ready,
}

/// One node's operator on one server, as its consumer sees it. Every row that passes is counted, before any runtime filter.
pub struct Stream {
    node: NodeId,
    operator: Box<dyn Operator>,
    readiness: Readiness,
    open: Segment,
}

impl Stream {
    pub fn new(node: NodeId, operator: impl Operator + 'static) -> Self {
        Self { node, operator: Box::new(operator), readiness: Readiness::WaitingForInputs, open: Segment::default() }
    }

    /// Does one step of preparing the operators from here down, and says whether all are ready.
    pub fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if self.readiness == Readiness::WaitingForInputs {
            let mut inputs = self.operator.inputs().into_iter();
            match inputs.find(|input| input.readiness != Readiness::Ready) {
                Some(input) => drop(input.prepare(cx)?),
                None => self.readiness = Readiness::Preparing,
            }
        }
        if self.readiness == Readiness::Preparing && self.at_work(cx, prepare_for_a_while)? {
            self.readiness = Readiness::Ready;
        }
        Ok(self.readiness == Readiness::Ready)
    }

    fn at_work<T>(&mut self, cx: &mut Context, work: impl FnOnce(&mut dyn Operator, &mut Context) -> T) -> T {
        let consumer = core::mem::replace(&mut cx.node, self.node);
        let outcome = work(&mut *self.operator, cx);
        cx.node = consumer;
        outcome
    }

    pub fn defer_all_but(&mut self, slots: &[Slot]) {
        self.operator.defer_all_but(slots);
    }

    pub fn unread(&self) -> Unread {
        self.operator.unread()
    }

    pub fn has_segment(&self) -> bool {
        self.unread().segments > 0
    }

    pub fn open(&mut self) -> Segment {
        self.open = self.operator.open();
        self.open
    }

    pub fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let flow = self.at_work(cx, |operator, cx| operator.pull(cx, out))?;
        let returned = &mut cx.trace.counters.returned[self.node];
        *returned = returned.saturating_add(out.offered() as u64);
        self.operator.record(&mut cx.trace);
        cx.tell_monitor(self.node, self.open, out.offered() as u64);
        Ok(flow)
    }

    /// Visits this operator and then those beneath it.
    pub fn visit(&mut self, visit: &mut dyn FnMut(NodeId, &dyn Operator)) {
        visit(self.node, &*self.operator);
        for input in self.operator.inputs() {
            input.visit(visit);
        }
    }
}
