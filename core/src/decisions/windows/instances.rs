//! One version on all its parallel instances, with what its work costs on the virtual clock.
//!
//! Under a budget of state operations, an instance takes rows and watermarks in line. It falls behind the
//! clock, and its results do not change.

use super::emitter::Emitter;
use super::instance::{Instance, TREE_ENTRY_BYTES};
use super::state::KeyedState;
use super::timers::Timer;
use super::{Counters, DETAILED_ROWS, LANES, Lane, Side, Spec, TimerStrategy};
use crate::batch::Batch;
use crate::exec::Meter;
use crate::prelude::*;

pub(super) struct Instances {
    pub instances: Vec<Instance>,
    pub emitter: Emitter,
    clock: i64,
    ms_per_operation: f64,
    /// The instance whose timers are being fired.
    turn: usize,
    pub side: Side,
}

impl Instances {
    pub fn new(spec: Rc<Spec>, strategy: &Rc<dyn TimerStrategy>, instances: usize, budget: u64) -> Self {
        let state = || KeyedState::new(spec.buffered_width());
        Self {
            instances: (0..instances).map(|_| Instance::new(strategy.clone(), state())).collect(),
            clock: i64::MIN,
            ms_per_operation: if budget == 0 { 0.0 } else { 1_000.0 / budget as f64 },
            turn: 0,
            side: Side { lanes: vec![Lane::default(); LANES], ..Side::default() },
            emitter: Emitter::new(spec),
        }
    }

    /// Lets the instances work off their queues until the clock shows `now`.
    pub fn tick(&mut self, now: i64) {
        if self.ms_per_operation > 0.0 {
            let passed = now.abs_diff(self.clock) as f64;
            for instance in &mut self.instances {
                instance.queued_ms = (instance.queued_ms - passed).max(0.0);
            }
        }
        self.clock = now;
    }

    /// Notes that a watermark follows `previous`, and how much earlier work it must wait for.
    pub fn note_watermark(&mut self, previous: i64) {
        self.instances.iter_mut().for_each(|instance| instance.state.passed = Some(previous));
        self.side.counters.backlog = self.lag();
    }

    fn lag(&self) -> u64 {
        self.instances.iter().map(|instance| instance.queued_ms as u64).max().unwrap_or_default()
    }

    /// The instance that a key is dealt to, and the key's number there.
    #[inline(always)]
    pub fn home(&self, key: u32) -> (usize, u32) {
        match self.instances.len() as u32 {
            1 => (0, key),
            instances => ((key % instances) as usize, key / instances),
        }
    }

    /// The key that has the number `key_there` on an instance.
    fn key_at(&self, instance: usize, key_there: u32) -> u32 {
        key_there * self.instances.len() as u32 + instance as u32
    }

    /// The picture's lane for that key.
    pub fn lane(&self, instance: usize, key_there: u32) -> usize {
        self.key_at(instance, key_there) as usize % LANES
    }

    pub fn prefetch(&self, keys: &[u32]) {
        if let [only] = self.instances.as_slice() {
            return only.state.prefetch(keys);
        }
        let mut dealt = vec![Vec::new(); self.instances.len()];
        keys.iter().map(|&key| self.home(key)).for_each(|(index, key)| dealt[index].push(key));
        self.instances.iter().zip(&dealt).for_each(|(instance, keys)| instance.state.prefetch(keys));
    }

    /// Does `work` on an instance, and accounts for its state operations and the timers that it sets.
    #[inline]
    fn account(&mut self, index: usize, work: impl FnOnce(&mut Instance, &mut Emitter, &mut Side)) {
        let instance = &mut self.instances[index];
        let operations_before = instance.state.operations();
        let timers_before = instance.timers.len();
        work(instance, &mut self.emitter, &mut self.side);
        if self.ms_per_operation > 0.0 {
            instance.queued_ms += (instance.state.operations() - operations_before) as f64 * self.ms_per_operation;
        }
        self.side.counters.record_timers_set(instance.timers.len() - timers_before);
    }

    pub fn accept(&mut self, key: u32, time: i64, row: &[i64], watermark: i64) {
        let (index, key) = self.home(key);
        self.account(index, |instance, _, _| instance.on_row(key, time, row, watermark));
        self.side.counters.record_buffered();
    }

    /// Takes a timer that is due from the instance whose turn it is. The turn moves on when that has none left.
    fn next_timer(&mut self, watermark: i64) -> Option<Timer> {
        for _ in 0..self.instances.len() {
            if let Some(timer) = self.instances[self.turn].timers.take_due(watermark) {
                self.side.counters.timers_stored -= 1;
                return Some(timer);
            }
            self.turn = (self.turn + 1) % self.instances.len();
        }
        self.turn = 0;
        None
    }

    /// Fires one timer that the watermark has reached, and returns the timers, entries and rows that it touched.
    /// The rows wait for [`Self::emit`].
    pub fn fire(&mut self, watermark: i64) -> u64 {
        let Some(timer) = self.next_timer(watermark) else { return 0 };
        let emitted_before = self.side.counters.emitted;
        let walked_before = self.instances[self.turn].state.walked;
        let key = self.key_at(self.turn, timer.key);
        // The instance gets to this timer once it has worked off its queue.
        let now = self.clock.saturating_add(self.instances[self.turn].queued_ms as i64);
        self.account(self.turn, |instance, emitter, side| {
            instance.on_timer(
                timer,
                watermark,
                #[inline(always)]
                |row, is_tied| {
                    emitter.collect(key, row, is_tied);
                    side.counters.record_emitted(now.abs_diff(row.arrived_at()));
                    if row.number() < DETAILED_ROWS {
                        side.emitted_rows |= 1 << row.number();
                    }
                },
            );
        });
        let emitted = self.side.counters.emitted - emitted_before;
        let walked = self.instances[self.turn].state.walked - walked_before;

        let was_idle = u64::from(emitted == 0);
        let lane = self.lane(self.turn, timer.key);
        self.side.counters.timers_fired += 1;
        self.side.counters.fired_idle += was_idle;
        self.side.lanes[lane].fired_idle += was_idle;
        self.side.lanes[lane].emitted += emitted;
        1 + walked + emitted
    }

    /// Aggregates the rows that timers have released, and adds them to `out`.
    pub fn emit(&mut self, out: Option<&mut Batch>) {
        if self.emitter.collected() > 0 {
            self.side.digest = self.side.digest.wrapping_add(self.emitter.emit(out));
        }
    }

    pub fn counters(&self) -> Counters {
        let sum = |read: fn(&Instance) -> u64| self.instances.iter().map(read).sum();
        Counters {
            entries_walked: sum(|instance| instance.state.walked),
            comparisons: sum(|instance| instance.comparisons),
            reads: sum(|instance| instance.state.reads),
            writes: sum(|instance| instance.state.writes),
            held_back: sum(|instance| instance.state.held_back),
            lag: self.lag(),
            ..self.side.counters
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.instances.iter().for_each(|instance| instance.measure(meter));
        self.emitter.measure_accumulators(meter);
        meter.add_fixed(TREE_ENTRY_BYTES * self.side.counters.most_timers_stored);
    }
}
