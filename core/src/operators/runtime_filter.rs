//! A runtime filter: what a join's finished hash table tells a scan about the keys that can match.
//!
//! It is a [Bloom filter](KeyBits). The scan drops a row that fails it before reading its other columns. Where most rows
//! do match, testing them is wasted work, so a filter that removes few of a batch *rests*.

use core::cell::{Cell, OnceCell};

use cutoff_kernels::KeyBits;

use crate::exec::{Meter, NodeId};
use crate::expr::Expr;
use crate::prelude::*;

/// A filter that removes less than one row in so many rests for so many times the rows that it has just tested.
const PAYS_FROM_ONE_IN: usize = 3;
const REST: usize = 15;

/// Where the planner sends a filter.
#[derive(Clone)]
pub(crate) struct Route {
    pub join: NodeId,
    /// Which part of the join's key it holds.
    pub part: usize,
    pub scan: NodeId,
    /// What the scan tests.
    pub key: Expr,
    /// Beneath a GROUP BY a filter never rests, since a group must get all its rows or none.
    pub is_beneath_group: bool,
}

/// A filter's way, as a page tells of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The join whose keys it holds.
    pub join: NodeId,
    /// The scan that tests rows against it.
    pub scan: NodeId,
    /// Whether a GROUP BY above that scan makes fewer groups for it.
    pub is_beneath_group: bool,
}

impl Route {
    pub fn outline(&self) -> Outline {
        Outline { join: self.join, scan: self.scan, is_beneath_group: self.is_beneath_group }
    }
}

/// What a filter has done so far, on all servers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// The rows that it was asked about. It lets the others through while it rests.
    pub tested: u64,
    /// Those of them that cannot match.
    pub removed: u64,
}

/// The join fills it, and the scan asks it.
pub(crate) struct RuntimeFilter {
    pub route: Route,
    bits: OnceCell<KeyBits>,
    /// The rows that are still to go through untested.
    rest: Cell<usize>,
    pub counts: Cell<Counts>,
}

impl RuntimeFilter {
    pub fn new(route: Route) -> Self {
        // The first batch goes through, so that a page which follows its rows shows the join turning some away.
        let rest = Cell::new(usize::from(!route.is_beneath_group));
        Self { route, bits: OnceCell::new(), rest, counts: Cell::default() }
    }

    /// `keys` are the hash table's, of `width` words each.
    pub fn fill(&self, keys: &[i64], width: usize) {
        self.bits.get_or_init(|| KeyBits::new(keys, width, self.route.part));
    }

    /// What the next so many rows are to be tested against, unless it rests.
    pub fn bits_for(&self, rows: usize) -> Option<&KeyBits> {
        let is_resting = self.rest.replace(self.rest.get().saturating_sub(rows)) > 0;
        self.bits.get().filter(|_| !is_resting)
    }

    /// Hears how a test came out.
    pub fn note(&self, tested: usize, removed: usize) {
        let so_far = self.counts.get();
        self.counts.set(Counts { tested: so_far.tested + tested as u64, removed: so_far.removed + removed as u64 });
        if removed * PAYS_FROM_ONE_IN < tested && !self.route.is_beneath_group {
            self.rest.set(REST * tested);
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add_fixed(self.bits.get().map_or(0, KeyBits::bytes));
    }
}
