//! The end of a query without DISTINCT: counts its rows, or orders, skips and limits them.

use core::iter::StepBy;
use core::ops::Range;

use super::{Batch, Context, Flow, Meter, Rows, Source, dealt};
use crate::plan::{Output, Plan};
use crate::prelude::*;

/// One server's operators, and the segments that it has yet to open.
struct Lane {
    source: Box<dyn Source>,
    segments: StepBy<Range<usize>>,
    open: bool,
}

pub struct Collect {
    output: Output,
    /// The servers that have work left. They take turns, a batch each.
    lanes: Vec<Lane>,
    turn: usize,
    batch: Batch,
    packed: Vec<i64>,
    seen: u64,
    /// Without ORDER BY, only the listed rows. With it, those that may yet be among them.
    kept: Vec<i64>,
}

impl Collect {
    pub fn new(plan: &Plan, sources: Vec<Box<dyn Source>>) -> Self {
        let (servers, segments) = (sources.len(), plan.driver.table.segments());
        let lane = |(server, source)| Lane { source, segments: dealt(server, servers, segments), open: false };
        Self {
            output: plan.output.clone(),
            lanes: sources.into_iter().enumerate().map(lane).collect(),
            turn: 0,
            batch: Batch::new(plan.slots),
            packed: Vec::new(),
            seen: 0,
            kept: Vec::new(),
        }
    }

    /// Takes one batch, and says whether the result is complete.
    pub fn step(&mut self, cx: &mut Context) -> Result<bool> {
        let streams = !self.output.counts && self.output.order.is_empty();
        if self.lanes.is_empty() || streams && self.output.reach().is_some_and(|reach| self.seen >= reach) {
            return Ok(true);
        }
        self.turn %= self.lanes.len();
        let lane = &mut self.lanes[self.turn];
        if !lane.open {
            let Some(segment) = lane.segments.next() else {
                self.lanes.remove(self.turn);
                return Ok(false);
            };
            lane.source.open(segment);
        }
        lane.open = lane.source.pull(cx, &mut self.batch)? == Flow::More;
        self.turn += 1;
        if !self.output.counts {
            self.keep();
        }
        self.seen = self.seen.saturating_add(self.batch.len as u64);
        Ok(false)
    }

    fn keep(&mut self) {
        let Output { layout, order, .. } = &self.output;
        let wanted = self.output.wanted();
        if order.is_empty() {
            let within = |row: u64| row.saturating_sub(self.seen).min(self.batch.len as u64) as usize * layout.width;
            let part = within(wanted.start)..within(wanted.end);
            if !part.is_empty() {
                self.kept.extend_from_slice(&layout.pack(&self.batch, &mut self.packed)[part]);
            }
            return;
        }
        self.kept.extend_from_slice(layout.pack(&self.batch, &mut self.packed));
        if (self.kept.len() / layout.width) as u64 > wanted.end.saturating_mul(2).max(1 << 14) {
            self.kept = layout.top(order, &self.kept, wanted.end as usize);
        }
    }

    /// Whether it ended with input left, because LIMIT had its rows.
    pub fn has_stopped_early(&self) -> bool {
        !self.lanes.is_empty()
    }

    pub fn finish(self) -> Rows {
        let output = &self.output;
        if output.counts {
            output.rows(1, vec![i64::try_from(self.seen).unwrap_or(i64::MAX); output.layout.width])
        } else if output.order.is_empty() {
            Rows { count: output.count(self.seen), listed: self.kept }
        } else {
            output.rows(self.seen, self.kept)
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.kept);
        self.lanes.iter().for_each(|lane| lane.source.measure(meter));
    }
}
