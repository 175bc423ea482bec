//! A plan's operators at work. It drives the root, and keeps the rows of the result that were asked for.

use core::any::Any;
use core::cell::RefCell;
use core::ops::Range;

use super::Settings;
use super::joins::watched;
use super::operators::Operators;
use crate::batch::{Batch, Vector};
use crate::exec::{Context, Flow, Gather, Layout, Meter, NodeId, Operator, ROOT};
use crate::join::Coordinator;
use crate::limits::LISTED_BYTES;
use crate::plan::Plan;
use crate::prelude::*;

pub(super) struct Execution {
    pub coordinator: Rc<RefCell<Coordinator>>,
    input: Gather,
    is_prepared: bool,
    batch: Batch,
    packed: Vec<i64>,
    layout: Layout,
    wanted: Range<u64>,
    /// The wanted rows, packed.
    pub listed: Vec<i64>,
    /// About what they take when they are written out.
    listed_bytes: u64,
}

/// What the operators have to say of themselves at the end, in the order of their nodes.
pub(super) struct Summaries(Vec<(NodeId, Box<dyn Any>)>);

impl Summaries {
    /// Takes those of one mechanism.
    pub fn take<Summary: Any>(&mut self) -> Vec<(NodeId, Summary)> {
        let own = self.0.extract_if(.., |(_, summary)| summary.is::<Summary>());
        own.filter_map(|(node, summary)| Some((node, *summary.downcast().ok()?))).collect()
    }
}

impl Execution {
    pub fn new(plan: &Plan, settings: &Settings, wanted: Range<u64>, cx: &mut Context) -> Result<Self> {
        // Each operator has a batch, so even an idle plan takes memory.
        let operators: usize = plan.root.all().iter().map(|node| node.servers).sum();
        let mut meter = Meter::default();
        meter.add_fixed(operators as u64 * (plan.slots * size_of::<Vector>()) as u64);
        meter.check()?;
        let servers = plan.root.driver().map_or(1, |(scan, _)| scan.servers);
        let coordinator = Coordinator::new(settings.join.clone(), &settings.formulas, watched(&plan.root), servers);
        let coordinator = Rc::new(RefCell::new(coordinator));
        if !coordinator.borrow().watched.joins.is_empty() {
            cx.monitor = Some(coordinator.clone());
        }
        let batch = Batch::new(plan.slots);
        let operators = Operators { settings, coordinator: &coordinator, batch: batch.clone() };
        Ok(Self {
            input: Gather::new(operators.streams(&plan.root)?),
            is_prepared: false,
            packed: Vec::new(),
            layout: plan.result.clone(),
            listed: Vec::new(),
            listed_bytes: 0,
            coordinator,
            batch,
            wanted,
        })
    }

    /// Does one step, and says whether the result is complete.
    pub fn step(&mut self, cx: &mut Context) -> Result<bool> {
        if !self.is_prepared {
            self.is_prepared = self.input.prepare(cx)?;
            return Ok(false);
        }
        let flow = self.input.pull(cx, &mut self.batch)?;
        let taken = &mut cx.trace.counters.returned[ROOT];
        let arrived = self.batch.len as u64;
        let place_in_batch = |row: u64| row.saturating_sub(*taken).min(arrived) as usize;
        let listed = place_in_batch(self.wanted.start)..place_in_batch(self.wanted.end);
        *taken = taken.saturating_add(arrived);
        if !listed.is_empty() {
            self.batch.slice(listed);
            self.count_listed_bytes()?;
            self.listed.extend_from_slice(self.layout.pack(&self.batch, &mut self.packed));
        }
        Ok(flow == Flow::End)
    }

    /// A long text is one word of a row here, however often it repeats, and so the run's memory does not bound the report.
    fn count_listed_bytes(&mut self) -> Result<()> {
        for (&slot, field) in self.layout.slots.iter().zip(&self.layout.fields) {
            for cell in self.batch.vectors[slot].cells() {
                self.listed_bytes += field.written_bytes(cell);
                if self.listed_bytes > LISTED_BYTES {
                    let message = "The rows to list are past the limit of 256 MiB. Select fewer or shorter columns, \
                        add a LIMIT, or lower the scenario's maxRows.";
                    return Err(Error::new(ErrorKind::Limit, "maxRows", message));
                }
            }
        }
        Ok(())
    }

    fn visit(&mut self, visit: &mut dyn FnMut(NodeId, &dyn Operator)) {
        self.input.streams().into_iter().for_each(|stream| stream.visit(visit));
    }

    pub fn measure(&mut self, meter: &mut Meter) {
        meter.add(&self.listed);
        self.visit(&mut |_, operator| operator.measure(meter));
    }

    pub fn summaries(&mut self, cx: &Context) -> Summaries {
        let mut summaries = Vec::new();
        self.visit(&mut |node, operator| summaries.extend(operator.summary(cx).map(|summary| (node, summary))));
        summaries.sort_by_key(|(node, _)| *node);
        Summaries(summaries)
    }
}
