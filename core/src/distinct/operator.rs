//! DISTINCT as an operator of the query: a leaf on each server, and the final stage that they all send to.

use core::any::Any;

use super::exchange::Exchange;
use super::leaf::Leaf;
use super::{Clauses, Config, End, Memory, NewEstimator, Summary, Totals};
use crate::batch::Batch;
use crate::exec::{Context, Flow, HeldRows, Layout, Meter, NodeId, Operator, Segment, SortKey, Stream, Unread};
use crate::prelude::*;

/// Row-level detail is recorded for an input of at most this many docs, in at most this many segments.
pub(super) const DETAILED_DOCS: u64 = 48;
const DETAILED_SEGMENTS: usize = 12;

#[derive(Clone)]
pub struct Spec {
    pub layout: Layout,
    /// Pinot's tables keep only their first values in this order. A sort above puts the result in it.
    pub order: Vec<SortKey>,
    pub clauses: Clauses,
    /// How many of the first rows anything above reads the cells of. The others are only counted.
    pub needed: u64,
}

/// What the leaves of one query share.
pub(super) struct Shared {
    pub node: NodeId,
    pub spec: Spec,
    pub config: Config,
    /// The node that cuts the input into segments. The rows that it returns are Pinot's "docs scanned".
    pub source: NodeId,
    /// Whether rows come straight from a scan, which Pinot reads in batches of 10,000.
    pub on_scan: bool,
    pub is_detailed: bool,
    pub exchange: Exchange,
    pub totals: Totals,
    pub batch: Batch,
    pub packed: Vec<i64>,
}

pub struct Distinct {
    shared: Shared,
    leaves: Vec<Leaf>,
    turn: usize,
    /// The size of the whole input, once the leaves have started.
    input: Option<Unread>,
    output: HeldRows,
}

impl Distinct {
    /// `source` is the node that cuts the input into segments, and whether that is a scan directly beneath.
    pub fn new(
        node: NodeId,
        inputs: Vec<Stream>,
        (source, on_scan): (NodeId, bool),
        spec: Spec,
        config: Config,
        estimator: Option<NewEstimator>,
        batch: Batch,
    ) -> Result<Self> {
        let shared = Shared {
            exchange: Exchange::new(inputs.len(), spec.layout.width),
            is_detailed: false,
            totals: Totals::default(),
            packed: Vec::new(),
            node,
            spec,
            config,
            source,
            on_scan,
            batch,
        };
        let leaf = |(server, input)| Ok(Leaf::new(server, input, shared.config.exit_rule(estimator)?, &shared));
        let leaves = inputs.into_iter().enumerate().map(leaf).collect::<Result<_>>()?;
        Ok(Self { shared, leaves, turn: 0, input: None, output: HeldRows::default() })
    }

    fn start(&mut self, cx: &Context) {
        let mut input = Unread::default();
        for unread in self.leaves.iter().map(|leaf| leaf.input.unread()) {
            input.segments += unread.segments;
            input.rows += unread.rows;
        }
        let is_tiny = input.rows <= DETAILED_DOCS && input.segments <= DETAILED_SEGMENTS;
        self.shared.is_detailed = is_tiny && cx.trace.is_enabled();
        self.input = Some(input);
    }

    /// The next server whose leaf has not ended.
    fn next_server(&self) -> Option<usize> {
        let servers = self.leaves.len();
        (self.turn..self.turn + servers).map(|turn| turn % servers).find(|&server| !self.leaves[server].has_ended())
    }
}

impl Operator for Distinct {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.leaves.iter_mut().map(|leaf| &mut leaf.input).collect()
    }

    /// Gives the next server its turn. The turns are the virtual clock.
    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if self.input.is_none() {
            self.start(cx);
        }
        let Some(server) = self.next_server() else {
            let Shared { exchange, spec, totals, .. } = &mut self.shared;
            self.output = HeldRows::new(&spec.layout, exchange.take_rows(spec.needed), totals.distinct);
            return Ok(true);
        };
        self.turn = server + 1;
        self.leaves[server].step(&mut self.shared, cx)?;
        Ok(false)
    }

    fn unread(&self) -> Unread {
        self.output.unread()
    }

    fn open(&mut self) -> Segment {
        self.output.open()
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        Ok(self.output.pull(&self.shared.spec.layout, out))
    }

    fn measure(&self, meter: &mut Meter) {
        self.shared.exchange.measure(meter);
        self.leaves.iter().for_each(|leaf| leaf.measure(meter));
        self.output.measure(meter);
    }

    fn summary(&self, _: &Context) -> Option<Box<dyn Any>> {
        let input = self.input?;
        let leaves = Vec::from_iter(self.leaves.iter().map(Leaf::state));
        let limit = self.shared.config.limit.unwrap_or(u64::MAX);
        let below_limit = leaves.iter().filter(|leaf| leaf.end == Some(End::Exit) && leaf.distinct < limit);
        Some(Box::new(Summary {
            mode: self.shared.config.mode,
            limit: self.shared.config.limit,
            totals: self.shared.totals,
            total_docs: input.rows,
            total_segments: input.segments as u32,
            largest_table: self.leaves.iter().map(|leaf| leaf.largest_table).max().unwrap_or_default(),
            peak: self.leaves.iter().map(|leaf| leaf.peak).fold(Memory::default(), Memory::larger),
            leaves_below_limit: below_limit.count() as u32,
            tested_at: self.leaves.iter().map(|leaf| leaf.tested_at.clone()).collect(),
            leaves,
        }))
    }
}
