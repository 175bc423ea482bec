//! DISTINCT as an operator of the query: a leaf on each server, and the final stage that they all send to.

use super::exchange::Exchange;
use super::leaf::Leaf;
use super::table::DistinctTable;
use super::tracker::Tracker;
use super::{Clauses, Config, FLUSH, Memory, Model, NewEstimator, Progress, Summary, Totals};
use crate::batch::Batch;
use crate::exec::{
    Context, Flow, HeldRows, Layout, Meter, NodeId, Operator, Segment, SortKey, Stream, Tallies, Unread,
};
use crate::formula::{Formula, Formulas};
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

/// Where a DISTINCT's input comes from.
pub struct Source {
    /// The node that cuts the input into segments. The rows that it returns are Pinot's "docs scanned".
    pub node: NodeId,
    /// Whether rows come straight from a scan, which Pinot reads in batches of 10,000.
    pub on_scan: bool,
    /// That scan's table, if it has counts in place of rows.
    pub described: Option<Model>,
}

/// What the leaves of one query share.
pub(super) struct Shared {
    pub node: NodeId,
    pub spec: Spec,
    pub config: Config,
    pub source: Source,
    pub is_detailed: bool,
    /// The segments of all servers.
    pub segments: u64,
    /// One for each server, or one for all.
    trackers: Vec<Tracker>,
    pub flush_formula: Option<Rc<Formula>>,
    /// With one tracker for all, the only server that may consume now.
    pub consumer: Option<usize>,
    pub exchange: Exchange,
    pub totals: Totals,
    pub batch: Batch,
    pub packed: Vec<i64>,
}

impl Shared {
    pub fn new_table(&self) -> DistinctTable {
        DistinctTable::new(&self.spec, self.source.described.as_ref())
    }

    pub fn tracker(&self, server: usize) -> &Tracker {
        &self.trackers[server % self.trackers.len()]
    }

    /// Tells a server's tracker of some values, and counts what that costs.
    pub fn feed_tracker(&mut self, server: usize, values: &mut DistinctTable, progress: Progress) {
        let place = server % self.trackers.len();
        let hashed = self.trackers[place].feed(&self.config, values, progress);
        self.totals.hashed += hashed;
        if self.config.shares_tracker {
            self.totals.sent_to_tracker += hashed;
        }
    }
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
    pub fn new(
        node: NodeId,
        inputs: Vec<Stream>,
        source: Source,
        spec: Spec,
        config: Config,
        (theta, formulas): (Option<NewEstimator>, &Formulas),
        batch: Batch,
    ) -> Result<Self> {
        let trackers = if config.shares_tracker { 1 } else { inputs.len() };
        let shared = Shared {
            segments: 0,
            trackers: (0..trackers)
                .map(|_| Tracker::new(&config, theta, formulas, source.described.as_ref()))
                .collect::<Result<_>>()?,
            flush_formula: formulas.answering(&FLUSH),
            consumer: None,
            exchange: Exchange::new(inputs.len(), spec.layout.width),
            is_detailed: false,
            totals: Totals::default(),
            packed: Vec::new(),
            node,
            spec,
            config,
            source,
            batch,
        };
        let leaves = inputs.into_iter().enumerate().map(|(server, input)| Leaf::new(server, input, &shared)).collect();
        Ok(Self { shared, leaves, turn: 0, input: None, output: HeldRows::default() })
    }

    fn start(&mut self, cx: &Context) {
        let mut input = Unread::default();
        for unread in self.leaves.iter().map(|leaf| leaf.input.unread()) {
            input.segments += unread.segments;
            input.rows += unread.rows;
        }
        let is_tiny = input.rows <= DETAILED_DOCS && input.segments <= DETAILED_SEGMENTS;
        self.shared.is_detailed = is_tiny && self.shared.source.described.is_none() && cx.trace.is_enabled();
        self.shared.segments = input.segments as u64;
        self.input = Some(input);
    }

    /// Segments are dealt in turn, so the server that has consumed the fewest has the table's next one.
    fn next_in_table_order(&self) -> Option<usize> {
        let running = (0..self.leaves.len()).filter(|&server| !self.leaves[server].has_ended());
        running.min_by_key(|&server| self.leaves[server].segments_consumed())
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
        let may_have_moved = |consumer: usize| consumer == server || self.leaves[consumer].has_ended();
        if self.shared.config.shares_tracker && self.shared.consumer.is_none_or(may_have_moved) {
            self.shared.consumer = self.next_in_table_order();
        }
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

    fn tally(&self, node: NodeId, _: &Context, tallies: &mut Tallies) {
        let Some(input) = self.input else { return };
        let leaves = Vec::from_iter(self.leaves.iter().map(Leaf::state));
        let config = &self.shared.config;
        let below_limit = leaves.iter().filter(|leaf| config.has_stopped_below_limit(leaf, &self.shared.totals));
        let summary = Summary {
            mode: self.shared.config.mode,
            limit: self.shared.config.limit,
            totals: self.shared.totals,
            total_docs: input.rows,
            total_segments: input.segments as u32,
            largest_table: self.leaves.iter().map(|leaf| leaf.largest_table).max().unwrap_or_default(),
            peak: self.leaves.iter().map(|leaf| leaf.peak).fold(Memory::default(), Memory::larger),
            leaves_below_limit: below_limit.count() as u32,
            range: None,
            tested_at: self.leaves.iter().map(|leaf| leaf.tested_at.clone()).collect(),
            deliveries: Vec::new(),
            leaves,
        };
        tallies.decisions.distinct.push((node, summary));
    }
}
