//! One server's leaf: Pinot's `StreamingDistinctCombineOperator`, and the blocking operator, which is
//! the same loop without a threshold.

use super::exchange::Exchange;
use super::operator::{DETAILED_DOCS, Shared};
use super::queue::Queue;
use super::reader::{Reader, Scanned};
use super::table::DistinctTable;
use super::{Action, Cause, Detail, End, Flush, LeafState, Memory, Mode, Progress, Step};
use crate::exec::{Context, Meter, RowSet, Stream, Weight};
use crate::prelude::*;

/// A merge that is recorded, and acted on, once the workers have used the slots that it freed.
struct Merged {
    segment: u32,
    values: u64,
    added: u64,
    scanned_before: u32,
    details: Vec<Detail>,
}

pub(super) struct Leaf {
    server: usize,
    pub input: Stream,
    /// Whether the workers may claim further segments.
    is_claiming: bool,
    reader: Option<Reader>,
    queue: Queue,
    accumulator: DistinctTable,
    merged: Option<Merged>,
    /// Whether it has fed its tracker since the last step that it recorded.
    has_fed: bool,
    /// All that this leaf has sent, to show what its rule got right. With one server the final stage has that.
    sent: Option<Exchange>,
    state: LeafState,
    /// The true distinct count each time that the rule was asked.
    pub tested_at: Vec<u64>,
    pub largest_table: u64,
    pub peak: Memory,
}

impl Leaf {
    pub fn new(server: usize, input: Stream, shared: &Shared) -> Self {
        Self {
            server,
            input,
            is_claiming: true,
            reader: None,
            queue: Queue::new(shared.config.workers, shared.config.slots),
            accumulator: shared.new_table(),
            merged: None,
            has_fed: false,
            sent: (shared.exchange.servers() > 1).then(|| Exchange::new(1, shared.spec.layout.width)),
            state: LeafState::default(),
            tested_at: Vec::new(),
            largest_table: 0,
            peak: Memory::default(),
        }
    }

    /// Does one batch, merge or flush. Workers go first, which is what makes them run ahead.
    pub fn step(&mut self, shared: &mut Shared, cx: &mut Context) -> Result<()> {
        let is_stopped = shared.tracker(self.server).has_said_stop;
        let may_claim = self.is_claiming && !is_stopped;
        if self.reader.is_none() && may_claim && self.queue.has_idle_worker() && self.input.has_segment() {
            self.reader = Some(Reader::open(&mut self.input, shared, self.queue.tables().next_back()));
        }
        if let Some(reader) = &mut self.reader {
            let read_before = cx.trace.counters.rows_read;
            let is_finished = reader.step(&mut self.input, shared, cx)?;
            self.state.rows_read = self.state.rows_read + cx.trace.counters.rows_read - read_before;
            if let Some(reader) = self.reader.take_if(|_| is_finished) {
                self.enqueue(reader.scanned, shared, cx);
            }
        } else if let Some(merged) = self.merged.take() {
            self.act_on(merged, shared, cx);
        } else if is_stopped {
            self.flush(Cause::Stopped, shared, cx);
        } else if shared.consumer.is_none_or(|consumer| consumer == self.server) {
            self.consume(shared, cx);
        }
        Ok(())
    }

    /// Merges the next table or, when there is none, ends the leaf.
    fn consume(&mut self, shared: &mut Shared, cx: &mut Context) {
        if let Some(scanned) = self.queue.take() {
            self.merge(scanned, shared, cx);
        } else if self.accumulator.len() > 0 {
            self.flush(Cause::Remainder, shared, cx);
        } else {
            self.state.end = Some(End::Drained);
            self.record(Weight::Verdict, shared, cx, Vec::new(), Action::Drain);
        }
    }

    fn enqueue(&mut self, scanned: Scanned, shared: &mut Shared, cx: &mut Context) {
        let segment = scanned.segment.number as u32;
        let action = Action::Scan { segment, docs: scanned.docs, values: scanned.table.len() };
        let details = details(shared, &scanned.table.values, |_| false);
        self.state.scanned += 1;
        self.state.docs_scanned += scanned.docs;
        shared.totals.segments_scanned += 1;
        shared.totals.docs_scanned += scanned.docs;
        // Pinot's blocking operator needs no segment after one that holds the limit by itself.
        if shared.config.mode == Mode::Blocking && scanned.table.is_satisfied(&shared.spec, shared.config.cap()) {
            self.is_claiming = false;
        }
        self.queue.offer(scanned);
        self.note_memory(shared);
        if self.merged.is_none() {
            self.record(Weight::Routine, shared, cx, details, action);
        }
    }

    fn merge(&mut self, scanned: Scanned, shared: &mut Shared, cx: &mut Context) {
        let held_before = self.accumulator.len();
        let values = scanned.table.len();
        cx.work += scanned.table.values.len() as u64;
        let details = details(shared, &scanned.table.values, |row| self.accumulator.values.contains(row));
        // A large table takes the place of an empty accumulator, which spares copying it.
        if held_before == 0 && values >= shared.config.threshold {
            self.accumulator = scanned.table;
        } else {
            self.accumulator.merge(&shared.spec, &scanned.table, shared.config.cap());
        }
        let added = self.accumulator.len() - held_before;
        self.accumulator.trim(&shared.spec, shared.config.cap());
        self.state.merged += 1;
        self.state.position += scanned.segment.rows;
        shared.totals.segments_merged += 1;
        shared.totals.position += scanned.segment.rows;
        self.note_memory(shared);
        let segment = scanned.segment.number as u32;
        self.merged = Some(Merged { segment, values, added, scanned_before: self.state.scanned, details });
    }

    fn act_on(&mut self, merged: Merged, shared: &mut Shared, cx: &mut Context) {
        let Merged { segment, values, added, scanned_before, details } = merged;
        let read_ahead = self.state.scanned - scanned_before;
        let mut then = self.reason_to_flush(shared);
        if then.is_none() && shared.config.checks_each_segment {
            cx.work += self.accumulator.values.len() as u64;
            then = self.ask_rule(shared).then_some(Cause::Stopped);
        }
        self.record(Weight::Routine, shared, cx, details, Action::Merge { segment, values, added, read_ahead, then });
        if let Some(cause) = then {
            self.flush(cause, shared, cx);
        }
    }

    fn reason_to_flush(&self, shared: &Shared) -> Option<Cause> {
        let config = &shared.config;
        if self.accumulator.is_satisfied(&shared.spec, config.cap()) {
            return Some(Cause::Limit);
        }
        if shared.tracker(self.server).has_said_stop {
            return Some(Cause::Stopped);
        }
        let held = self.accumulator.len();
        let is_due = match &shared.flush_formula {
            _ if config.mode == Mode::Blocking => false,
            Some(formula) => formula.holds(&config.flush_values(held, &self.progress(shared))) && held > 0,
            None => held >= config.threshold,
        };
        is_due.then_some(Cause::Threshold)
    }

    /// Sends the whole accumulator on, asks the rule whether that was enough, and starts afresh.
    fn flush(&mut self, cause: Cause, shared: &mut Shared, cx: &mut Context) {
        let rows = self.accumulator.len();
        let sent = self.sent.as_ref().unwrap_or(&shared.exchange).sole_worker();
        let details = details(shared, &self.accumulator.values, |row| sent.contains(row));
        let fresh = self.send(shared);
        cx.work += 2 * self.accumulator.values.len() as u64;

        let is_asked = match cause {
            Cause::Threshold => true,
            // The tracker may have had these values after the last segment.
            Cause::Remainder => !shared.config.checks_each_segment,
            // The other servers must hear that there are enough.
            Cause::Limit => shared.config.shares_tracker && !shared.tracker(self.server).has_said_stop,
            Cause::Stopped => false,
        };
        let may_stop = is_asked && self.ask_rule(shared);
        self.state.end = match cause {
            Cause::Limit => Some(End::Satisfied),
            Cause::Stopped => Some(End::Exit),
            _ if may_stop => Some(End::Exit),
            Cause::Remainder => Some(End::Drained),
            Cause::Threshold => None,
        };

        self.note_memory(shared);
        self.accumulator.clear();
        let weight = if self.has_ended() { Weight::Verdict } else { Weight::Decision };
        self.record(weight, shared, cx, details, Action::Flush(Flush { cause, rows, fresh }));
    }

    /// Sends the accumulator to the final stage, and returns how many of its values this leaf had not sent before.
    fn send(&mut self, shared: &mut Shared) -> u64 {
        let rows = self.accumulator.len();
        // LIMIT 0 is satisfied by an empty table, and sending nothing is no flush.
        let flushes = u32::from(rows > 0);
        self.state.flushes += flushes;
        self.state.emitted += rows;
        shared.totals.flushes += flushes;
        shared.totals.emitted += rows;
        let seed = shared.config.hash_seed;
        let new_to_all = shared.exchange.send(seed, &self.accumulator);
        let fresh = self.sent.as_mut().map_or(new_to_all, |sent| sent.send(seed, &self.accumulator));
        shared.totals.distinct += new_to_all;
        self.state.distinct += fresh;
        fresh
    }

    /// Feeds the tracker with the accumulator, and returns whether the exit rule says to stop. It is asked nowhere else.
    fn ask_rule(&mut self, shared: &mut Shared) -> bool {
        let progress = self.progress(shared);
        shared.feed_tracker(self.server, &mut self.accumulator, progress);
        self.has_fed = true;
        self.tested_at.push(self.state.distinct);
        self.note_memory(shared);
        shared.tracker(self.server).has_said_stop
    }

    fn progress(&self, shared: &Shared) -> Progress {
        let servers = shared.exchange.servers() as u64;
        if shared.config.shares_tracker {
            return Progress {
                rows_emitted: shared.totals.emitted,
                flushes: shared.totals.flushes.into(),
                segments_consumed: shared.totals.segments_merged.into(),
                segments_total: shared.segments,
                servers,
            };
        }
        let claimed = u64::from(self.state.scanned) + u64::from(self.reader.is_some());
        Progress {
            rows_emitted: self.state.emitted,
            flushes: self.state.flushes.into(),
            segments_consumed: self.state.merged.into(),
            segments_total: claimed + self.input.unread().segments as u64,
            servers,
        }
    }

    fn note_memory(&mut self, shared: &Shared) {
        let tracker = shared.tracker(self.server);
        self.state.tracked = tracker.count;
        let now = Memory::new(self.accumulator.bytes, self.queue.bytes, tracker.bytes(&shared.config));
        self.peak = self.peak.larger(now);
        self.largest_table = self.largest_table.max(self.accumulator.len());
    }

    fn record(&mut self, weight: Weight, shared: &Shared, cx: &mut Context, values: Vec<Detail>, action: Action) {
        let rule = core::mem::take(&mut self.has_fed).then(|| &shared.tracker(self.server).rule);
        cx.trace.record(shared.node, weight, shared.totals.position, || Step {
            server: self.server as u32,
            action,
            leaf: self.state(),
            totals: shared.totals,
            progress: self.progress(shared),
            fed: rule.map(|rule| rule.counts()),
            sketch: rule.and_then(|rule| rule.picture()),
            values,
        });
    }

    /// Those that it has merged and acted on.
    pub fn segments_consumed(&self) -> u32 {
        self.state.merged - u32::from(self.merged.is_some())
    }

    pub fn state(&self) -> LeafState {
        LeafState {
            slots_used: self.queue.slots_used(),
            blocked_workers: self.queue.blocked_workers(),
            accumulated: self.accumulator.len(),
            ..self.state
        }
    }

    pub fn has_ended(&self) -> bool {
        self.state.end.is_some()
    }

    pub fn measure(&self, meter: &mut Meter) {
        let tables = self.queue.tables().chain(self.reader.as_ref().map(|reader| &reader.scanned));
        let sets = tables.map(|scanned| &scanned.table.values).chain([&self.accumulator.values]);
        sets.for_each(|set| meter.add_set(set));
        self.sent.iter().for_each(|sent| sent.measure(meter));
        if self.accumulator.share().is_none() {
            meter.add_fixed(self.peak.tracker);
        }
    }
}

fn details(shared: &Shared, values: &RowSet, is_repeat: impl Fn(&[i64]) -> bool) -> Vec<Detail> {
    let shown = if shared.is_detailed { values.len().min(DETAILED_DOCS as usize) } else { 0 };
    let detail = |row| Detail { text: shared.spec.layout.text(row), repeat: is_repeat(row) };
    (0..shown).map(|id| detail(values.row(id))).collect()
}
