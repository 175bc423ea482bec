//! The hash exchange and the final stage.
//!
//! Leaves repeat values, both across their own flushes and between servers. The exchange sends each
//! row to the final worker that its hash names, so all copies of a value meet in one place, and each
//! worker can drop duplicates on its own.

use super::share::Share;
use super::table::DistinctTable;
use crate::exec::{Meter, RowSet};
use crate::hash::value_hash;
use crate::prelude::*;

pub(super) struct Exchange {
    /// One final worker for each server.
    workers: Vec<RowSet>,
    /// With several workers, the one that took each new value, which gives the result its order.
    arrivals: Vec<u8>,
    /// On a described table, all that has arrived.
    modelled: Option<Share>,
}

impl Exchange {
    pub fn new(servers: usize, width: usize) -> Self {
        Self { workers: (0..servers).map(|_| RowSet::new(width)).collect(), arrivals: Vec::new(), modelled: None }
    }

    pub fn servers(&self) -> usize {
        self.workers.len()
    }

    /// Delivers a flushed table, and returns how many of its values no final worker had.
    pub fn send(&mut self, hash_seed: u64, table: &DistinctTable) -> u64 {
        if let Some(share) = table.share() {
            let arrived = self.modelled.get_or_insert_with(|| share.emptied());
            let before = arrived.count();
            arrived.add(share);
            return arrived.count() - before;
        }
        let flushed = &table.values;
        if let [only] = self.workers.as_mut_slice() {
            let before = only.len();
            only.extend(flushed.words(), usize::MAX);
            return (only.len() - before) as u64;
        }
        let before = self.arrivals.len();
        for row in (0..flushed.len()).map(|id| flushed.row(id)) {
            let worker = (value_hash(hash_seed, row) % self.workers.len() as u64) as usize;
            if self.workers[worker].insert(row) {
                self.arrivals.push(worker as u8);
            }
        }
        (self.arrivals.len() - before) as u64
    }

    /// The only worker's values, which are then also all that the only leaf has sent.
    pub fn sole_worker(&self) -> &RowSet {
        &self.workers[0]
    }

    /// At least the first `needed` distinct rows, packed in order of arrival.
    pub fn take_rows(&mut self, needed: u64) -> Vec<i64> {
        let mut workers = core::mem::take(&mut self.workers);
        if workers.len() == 1 {
            return workers.remove(0).into_words();
        }
        let mut taken = vec![0; workers.len()];
        let mut rows = Vec::new();
        for &worker in self.arrivals.iter().take(needed.try_into().unwrap_or(usize::MAX)) {
            let worker = usize::from(worker);
            rows.extend_from_slice(workers[worker].row(taken[worker]));
            taken[worker] += 1;
        }
        rows
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.arrivals);
        self.workers.iter().for_each(|worker| meter.add_set(worker));
    }
}
