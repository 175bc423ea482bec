//! Streaming DISTINCT with an early exit, after Apache Pinot's pull request 19668.
//!
//! A blocking DISTINCT keeps one table and stops when it holds LIMIT values. To bound memory, the
//! streaming operator *flushes* that table whenever it reaches a threshold. But then the table never
//! holds LIMIT values, so every segment is scanned. Counting the rows flushed does not help, because
//! flushes overlap: `{a, b, c}` and then `{b, c, d}` are six rows and four values.
//!
//! The [`tracker`] restores the exit by counting the distinct values in everything flushed so far:
//! exactly up to a bound, and above it by the lower confidence bound of a sketch.
//!
//! ```text
//!  one leaf for each server                                         the final stage
//!  segments -> workers -> queue -> accumulator -> flush -> hash exchange -> no duplicates, LIMIT
//!                                                   `-> tracker: may this server stop?
//! ```

mod events;
mod exchange;
mod leaf;
mod memory;
mod mode;
mod queue;
mod reader;
#[cfg(feature = "theta")]
mod sketch;
mod table;
mod tracker;

pub use events::*;
use exchange::Exchange;
use leaf::Leaf;
pub use memory::Memory;
pub use mode::{Config, Gate, Mode, exact_capacity, nominal_entries};
pub(crate) use tracker::require;
pub use tracker::{DEFAULT_ESTIMATOR, Estimator, NewEstimator, StdDev};

use crate::exec::{Batch, Context, Meter, Rows, Source};
use crate::plan::{Output, Plan};
use crate::prelude::*;

/// Row-level detail is recorded for tables of at most this many docs, in at most this many segments.
const DETAILED: (usize, usize) = (48, 12);

/// What the leaves of one query share.
struct Shared {
    config: Config,
    output: Output,
    table: Rc<crate::table::Table>,
    /// Whether rows come straight from a scan, which Pinot reads in batches of 10,000.
    on_scan: bool,
    detailed: bool,
    exchange: Exchange,
    totals: Totals,
    batch: Batch,
    packed: Vec<i64>,
}

/// The leaves and the final stage.
pub(crate) struct Distinct {
    shared: Shared,
    leaves: Vec<Leaf>,
    turn: usize,
}

impl Distinct {
    pub fn new(
        plan: &Plan,
        config: Config,
        sources: Vec<Box<dyn Source>>,
        estimator: Option<NewEstimator>,
        traced: bool,
    ) -> Result<Self> {
        let table = plan.driver.table.clone();
        let shared = Shared {
            detailed: traced && table.rows() <= DETAILED.0 && table.segments() <= DETAILED.1,
            on_scan: plan.joins.is_empty() && plan.window.is_none(),
            exchange: Exchange::new(sources.len(), plan.output.layout.width),
            output: plan.output.clone(),
            totals: Totals::default(),
            batch: Batch::new(plan.slots),
            packed: Vec::new(),
            config,
            table,
        };
        let leaf = |(server, source)| Leaf::new(server, source, &shared, estimator);
        let leaves = sources.into_iter().enumerate().map(leaf).collect::<Result<_>>()?;
        Ok(Self { shared, leaves, turn: 0 })
    }

    /// Gives the next server its turn, and says whether all have ended. The turns are the virtual clock.
    pub fn step(&mut self, cx: &mut Context) -> Result<bool> {
        let servers = self.leaves.len();
        let Some(server) = (self.turn..self.turn + servers)
            .map(|turn| turn % servers)
            .find(|&server| !self.leaves[server].has_ended())
        else {
            return Ok(true);
        };
        self.turn = server + 1;
        self.leaves[server].step(&mut self.shared, cx)?;
        Ok(false)
    }

    pub fn summary(&self) -> Summary {
        let leaves = || self.leaves.iter().map(Leaf::state);
        let limit = self.shared.config.limit.unwrap_or(u64::MAX);
        Summary {
            mode: self.shared.config.mode,
            totals: self.shared.totals,
            total_docs: self.shared.table.rows() as u64,
            leaves: leaves().collect(),
            largest_table: self.leaves.iter().map(Leaf::largest_table).max().unwrap_or_default(),
            peak: self.leaves.iter().map(Leaf::peak).fold(Memory::default(), Memory::larger),
            leaves_below_limit: leaves().filter(|leaf| leaf.end == Some(End::Exit) && leaf.distinct < limit).count()
                as u32,
        }
    }

    /// Whether a server ended with input left, because it had enough values.
    pub fn has_stopped_early(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.state().end != Some(End::Drained))
    }

    /// For each server, its true distinct count at each test of its tracker.
    pub fn flush_counts(&self) -> Vec<Vec<u64>> {
        self.leaves.iter().map(|leaf| leaf.tested_at.clone()).collect()
    }

    pub fn finish(self) -> Rows {
        let Shared { exchange, output, totals, .. } = self.shared;
        let needed = if output.order.is_empty() { output.wanted().end } else { u64::MAX };
        output.rows(totals.distinct, exchange.into_rows(needed))
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.shared.exchange.measure(meter);
        self.leaves.iter().for_each(|leaf| leaf.measure(meter));
    }
}
