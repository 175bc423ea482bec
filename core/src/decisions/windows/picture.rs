//! What the page draws of one version's state. Looking at it is not counted as state access.

use super::instance::Instance;
use super::instances::Instances;
use super::state::Entry;
use super::{BINS, Followed, Side, Stream};
use crate::prelude::*;

/// The page's density is counted from at most about this many entries of each instance.
const SAMPLED: usize = 2_048;
const FOLLOWED_ENTRIES: usize = 6;

/// Some of the entries that hold rows, and how many each of them stands for.
fn sample(instance: &Instance) -> (impl Iterator<Item = &Entry>, u32) {
    let entries = instance.state.entries();
    // An odd stride does not fall in step with the lanes.
    let stride = (entries.len() / SAMPLED) | 1;
    (entries.iter().step_by(stride).filter(|entry| entry.rows > 0), stride as u32)
}

impl Instances {
    pub fn side(&self, lanes: usize, is_detailed: bool) -> Side {
        let mut timers = Vec::new();
        for (index, instance) in self.instances.iter().enumerate().filter(|_| is_detailed) {
            timers.extend(instance.timers.all().map(|timer| (self.lane(index, timer.key), timer.time)));
        }
        Side { counters: self.counters(), lanes: self.side.lanes[..lanes].to_vec(), timers, ..self.side }
    }

    /// See [`super::Step::density`].
    pub fn density(&self, stream: &Stream, lanes: usize) -> Vec<[u32; BINS]> {
        let from = stream.watermark.max(stream.lowest);
        let bins_per_ms = BINS as f64 / (stream.highest.abs_diff(from) as f64 + 1.0);
        let mut density = vec![[0; BINS]; lanes];
        for (index, instance) in self.instances.iter().enumerate() {
            let (entries, stride) = sample(instance);
            for entry in entries {
                let bin = (entry.time.saturating_sub(from) as f64 * bins_per_ms) as usize;
                density[self.lane(index, entry.key)][bin.min(BINS - 1)] += entry.rows * stride;
            }
        }
        density
    }

    /// See [`super::Step::overdue`].
    pub fn overdue(&self, watermark: i64) -> Option<i64> {
        let times = self.instances.iter().flat_map(|instance| sample(instance).0).map(|entry| entry.time);
        times.min().filter(|&time| time <= watermark)
    }

    pub fn followed(&self, key: u32) -> Followed {
        let (index, key_there) = self.home(key);
        let state = &self.instances[index].state;
        let mut entries = state.entries_of(key_there).map(|entry| (entry.time, entry.rows));
        let mut buffer = Vec::from_iter(entries.by_ref().take(FOLLOWED_ENTRIES));
        buffer.order();
        let accumulators = if state.knows(key_there) { self.emitter.texts_of(key) } else { Vec::new() };
        Followed { buffer, has_more: entries.next().is_some(), accumulators }
    }
}
