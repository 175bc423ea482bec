//! One version on all its parallel instances, with what its work costs on the virtual clock.
//!
//! Under a budget of state operations, an instance takes rows and watermarks in line. It falls behind the
//! clock, and its results do not change.

use super::state::{KeyedState, Rows};
use super::versions::Instance;
use super::{BINS, Counters, Followed, LANES, Lane, Side, Stream, Version};
use crate::exec::{Batch, Meter};
use crate::hash::mix;
use crate::plan::WindowPlan;
use crate::prelude::*;
use crate::scenario::query::Frame;

/// The page's density is counted from at most about this many entries of each instance.
const SAMPLED: usize = 2_048;
const FOLLOWED_ENTRIES: usize = 6;

pub(super) struct Operator {
    plan: Rc<WindowPlan>,
    /// Each with the milliseconds of work that it had queued at `clock`.
    instances: Vec<(Instance, f64)>,
    clock: i64,
    ms_per_operation: f64,
    /// The instance whose timers are being fired.
    turn: usize,
    side: Side,
}

impl Operator {
    pub fn new(plan: Rc<WindowPlan>, version: Version, instances: usize, budget: u64) -> Self {
        // A buffered row ends with its number in the stream and the time at which it arrived.
        let instance = |_| (Instance::new(version, KeyedState::new(plan.row.width + 2, plan.aggregates.len())), 0.0);
        Self {
            instances: (0..instances).map(instance).collect(),
            clock: i64::MIN,
            ms_per_operation: if budget == 0 { 0.0 } else { 1_000.0 / budget as f64 },
            turn: 0,
            side: Side {
                counters: Counters::default(),
                lanes: vec![Lane::default(); LANES],
                emitted_rows: 0,
                digest: 0,
            },
            plan,
        }
    }

    /// Lets the instances work off their queues until the clock shows `now`.
    pub fn tick(&mut self, now: i64) {
        if self.ms_per_operation > 0.0 {
            let passed = now.abs_diff(self.clock) as f64;
            self.instances.iter_mut().for_each(|(_, queued)| *queued = (*queued - passed).max(0.0));
        }
        self.clock = now;
    }

    /// Notes how much earlier work a watermark must wait for.
    pub fn note_watermark(&mut self) {
        self.side.counters.backlog = self.lag();
    }

    fn lag(&self) -> u64 {
        self.instances.iter().map(|&(_, queued)| queued as u64).max().unwrap_or_default()
    }

    /// The instance that a key is dealt to, and the key's number there.
    #[inline(always)]
    fn home(&self, key: u32) -> (usize, u32) {
        match self.instances.len() as u32 {
            1 => (0, key),
            instances => ((key % instances) as usize, key / instances),
        }
    }

    pub fn prefetch(&self, keys: &[u32]) {
        let mut loaded = 0;
        for &key in keys {
            let (index, key) = self.home(key);
            loaded ^= self.instances[index].0.state.prefetch(key);
        }
        core::hint::black_box(loaded);
    }

    /// Does `work` on an instance, and accounts for its state operations and timers.
    #[inline]
    fn account(&mut self, index: usize, work: impl FnOnce(&mut Instance, Emitter)) {
        let (instance, queued) = &mut self.instances[index];
        let (operations, timers) = (instance.state.reads + instance.state.writes, instance.timers_stored());
        work(
            instance,
            Emitter { plan: &self.plan, side: &mut self.side, now: self.clock.saturating_add(*queued as i64) },
        );
        *queued += (instance.state.reads + instance.state.writes - operations) as f64 * self.ms_per_operation;
        let counters = &mut self.side.counters;
        counters.timers_stored = counters.timers_stored + instance.timers_stored() - timers;
        counters.most_timers_stored = counters.most_timers_stored.max(counters.timers_stored);
    }

    pub fn accept(&mut self, key: u32, time: i64, row: &[i64], watermark: i64) {
        let (index, key) = self.home(key);
        self.account(index, |instance, _| instance.on_row(key, time, row, watermark));
        let counters = &mut self.side.counters;
        counters.buffered += 1;
        counters.most_buffered = counters.most_buffered.max(counters.buffered);
    }

    /// Fires one timer that the watermark has reached, and returns the entries and rows that it touched.
    pub fn fire(&mut self, watermark: i64, mut out: Option<&mut Batch>) -> Option<u64> {
        let instances = self.instances.len();
        let timer = (0..instances).find_map(|_| {
            let timer = self.instances[self.turn].0.next_timer(watermark);
            if timer.is_none() {
                self.turn = (self.turn + 1) % instances;
            }
            timer
        });
        let Some(timer) = timer else {
            self.turn = 0;
            return None;
        };
        let lane = (timer.key as usize * instances + self.turn) % LANES;
        let (before, walked) = (self.side.counters.emitted, self.instances[self.turn].0.state.walked);
        self.side.counters.timers_stored -= 1;
        self.account(self.turn, |instance, mut emitter| {
            instance
                .on_timer(timer, watermark, |accumulators, rows| emitter.emit(accumulators, rows, out.as_deref_mut()));
        });
        let emitted = self.side.counters.emitted - before;
        self.side.counters.timers_fired += 1;
        self.side.counters.fired_idle += u64::from(emitted == 0);
        self.side.lanes[lane].fired_idle += u64::from(emitted == 0);
        self.side.lanes[lane].emitted += emitted;
        Some(1 + emitted + self.instances[self.turn].0.state.walked - walked)
    }

    pub fn counters(&self) -> Counters {
        let sum = |read: fn(&Instance) -> u64| self.instances.iter().map(|(instance, _)| read(instance)).sum();
        Counters {
            entries_walked: sum(|instance| instance.state.walked),
            comparisons: sum(|instance| instance.comparisons),
            reads: sum(|instance| instance.state.reads),
            writes: sum(|instance| instance.state.writes),
            lag: self.lag(),
            ..self.side.counters
        }
    }

    pub fn side(&self, lanes: usize) -> Side {
        Side { counters: self.counters(), lanes: self.side.lanes[..lanes].to_vec(), ..self.side }
    }

    pub fn density(&self, stream: &Stream, lanes: usize) -> Vec<[u32; BINS]> {
        let from = stream.watermark.max(stream.lowest);
        let scale = BINS as f64 / (stream.highest.abs_diff(from) as f64 + 1.0);
        let mut density = vec![[0; BINS]; lanes];
        for (index, (instance, _)) in self.instances.iter().enumerate() {
            let entries = instance.state.entries();
            // An odd stride does not fall in step with the lanes.
            let stride = (entries.len() / SAMPLED) | 1;
            for entry in entries.iter().step_by(stride).filter(|entry| entry.rows > 0) {
                let bin = (entry.time.saturating_sub(from) as f64 * scale) as usize;
                let lane = (entry.key as usize * self.instances.len() + index) % LANES;
                density[lane][bin.min(BINS - 1)] += entry.rows * stride as u32;
            }
        }
        density
    }

    pub fn followed(&self, key: u32) -> Followed {
        let (index, key) = self.home(key);
        let state = &self.instances[index].0.state;
        let mut entries = state.entries_of(key).map(|entry| (entry.time, entry.rows));
        let mut buffer = Vec::new();
        for entry in entries.by_ref().take(FOLLOWED_ENTRIES) {
            buffer.insert(buffer.partition_point(|&other| other < entry), entry);
        }
        let aggregates = self.plan.aggregates.iter().zip(state.accumulators_of(key));
        let accumulators =
            aggregates.map(|(call, held)| call.aggregate.result.text(call.aggregate.value(held))).collect();
        Followed { buffer, has_more: entries.next().is_some(), accumulators }
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.instances.iter().for_each(|(instance, _)| instance.state.measure(meter));
        meter.add_fixed(32 * self.side.counters.most_timers_stored);
    }
}

/// Folds due rows into their key's accumulators, and sends them on.
struct Emitter<'a> {
    plan: &'a WindowPlan,
    side: &'a mut Side,
    /// When the instance gets to this timer.
    now: i64,
}

impl Emitter<'_> {
    /// ROWS adds and emits one row at a time. RANGE adds all rows of the rowtime first.
    fn emit(&mut self, accumulators: &mut [super::aggregate::Accumulator], rows: Rows, mut out: Option<&mut Batch>) {
        let WindowPlan { frame, row: layout, aggregates, carried, .. } = self.plan;
        let add = |accumulators: &mut [_], row: &[i64]| {
            for (call, accumulator) in aggregates.iter().zip(accumulators) {
                call.aggregate.add(accumulator, call.argument.map_or(Some(0), |place| layout.cell(row, place)));
            }
        };
        if *frame == Frame::Range {
            rows.clone().for_each(|row| add(accumulators, row));
        }
        for row in rows {
            if *frame == Frame::Rows {
                add(accumulators, row);
            }
            let (number, arrived) = (row[layout.width] as u64, row[layout.width + 1]);
            let mut digest = mix(number + 1);
            for (call, accumulator) in aggregates.iter().zip(&*accumulators) {
                let cell = call.aggregate.value(accumulator);
                digest = mix(digest ^ cell.map_or(u64::MAX / 3, |word| word as u64));
                out.iter_mut().for_each(|out| out.vectors[call.slot].push(cell));
            }
            if let Some(out) = &mut out {
                (0..*carried).for_each(|place| out.vectors[layout.slots[place]].push(layout.cell(row, place)));
                out.len += 1;
            }
            let (counters, wait) = (&mut self.side.counters, self.now.abs_diff(arrived));
            (counters.emitted, counters.buffered) = (counters.emitted + 1, counters.buffered - 1);
            (counters.total_wait, counters.longest_wait) =
                (counters.total_wait.saturating_add(wait), counters.longest_wait.max(wait));
            self.side.digest = self.side.digest.wrapping_add(digest);
            self.side.emitted_rows |= if number < 64 { 1 << number } else { 0 };
        }
    }
}
