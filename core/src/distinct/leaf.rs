//! One server's leaf: Pinot's `StreamingDistinctCombineOperator`, and the blocking operator, which is
//! the same loop without a threshold.

use super::operator::{DETAILED_DOCS, Shared};
use super::queue::Queue;
use super::reader::{Reader, Scanned};
use super::table::DistinctTable;
use super::{Action, Cause, Detail, End, ExitRule, Flush, LeafState, Memory, Mode, Step, memory};
use crate::exec::{Context, Meter, RowSet, Stream, Weight};
use crate::hash::value_hash;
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
    rule: Box<dyn ExitRule>,
    /// All that this leaf has sent, to show what its rule got right. With one server the final stage has that.
    sent: Option<RowSet>,
    state: LeafState,
    /// The true distinct count each time that the rule was asked.
    pub tested_at: Vec<u64>,
    pub largest_table: u64,
    pub peak: Memory,
}

impl Leaf {
    pub fn new(server: usize, input: Stream, rule: Box<dyn ExitRule>, shared: &Shared) -> Self {
        Self {
            server,
            input,
            is_claiming: true,
            reader: None,
            queue: Queue::new(shared.config.workers, shared.config.slots),
            accumulator: DistinctTable::new(&shared.spec),
            merged: None,
            rule,
            sent: (shared.exchange.servers() > 1).then(|| RowSet::new(shared.spec.layout.width)),
            state: LeafState::default(),
            tested_at: Vec::new(),
            largest_table: 0,
            peak: Memory::default(),
        }
    }

    /// Does one batch, merge or flush. Workers go first, which is what makes them run ahead.
    pub fn step(&mut self, shared: &mut Shared, cx: &mut Context) -> Result<()> {
        if self.reader.is_none() && self.is_claiming && self.queue.has_idle_worker() && self.input.has_segment() {
            self.reader = Some(Reader::open(&mut self.input, shared));
        }
        if let Some(reader) = &mut self.reader {
            let is_finished = reader.step(&mut self.input, shared, cx)?;
            if let Some(reader) = self.reader.take_if(|_| is_finished) {
                self.enqueue(reader.scanned, shared, cx);
            }
        } else if let Some(merged) = self.merged.take() {
            self.flush_if_due(merged, shared, cx);
        } else if let Some(scanned) = self.queue.take() {
            self.merge(scanned, shared, cx);
        } else if self.accumulator.len() > 0 {
            self.flush(Cause::Remainder, shared, cx);
        } else {
            self.state.end = Some(End::Drained);
            self.record(Weight::Verdict, shared, cx, Vec::new(), || Action::Drain);
        }
        Ok(())
    }

    fn enqueue(&mut self, scanned: Scanned, shared: &mut Shared, cx: &mut Context) {
        let segment = scanned.segment.number as u32;
        let action = Action::Scan { segment, docs: scanned.docs, values: scanned.table.len() as u64 };
        let details = details(shared, &scanned.table.values, |_| false);
        self.state.scanned += 1;
        shared.totals.segments_scanned += 1;
        shared.totals.docs_scanned += scanned.docs;
        // Pinot's blocking operator needs no segment after one that holds the limit by itself.
        if shared.config.mode == Mode::Blocking && scanned.table.is_satisfied(&shared.spec, shared.config.cap()) {
            self.is_claiming = false;
        }
        self.queue.offer(scanned);
        self.note_memory(shared);
        if self.merged.is_none() {
            self.record(Weight::Routine, shared, cx, details, || action);
        }
    }

    fn merge(&mut self, scanned: Scanned, shared: &mut Shared, cx: &mut Context) {
        let held_before = self.accumulator.len();
        let values = scanned.table.len() as u64;
        let details = details(shared, &scanned.table.values, |row| self.accumulator.values.contains(row));
        // A large table takes the place of an empty accumulator, which spares copying it.
        if held_before == 0 && values >= shared.config.threshold {
            self.accumulator = scanned.table;
        } else {
            self.accumulator.add(&shared.spec, scanned.table.values.words(), shared.config.cap());
        }
        let added = (self.accumulator.len() - held_before) as u64;
        self.accumulator.trim(&shared.spec, shared.config.cap());
        cx.work += values;
        self.state.merged += 1;
        shared.totals.segments_merged += 1;
        shared.totals.position += scanned.segment.rows;
        self.note_memory(shared);
        let segment = scanned.segment.number as u32;
        self.merged = Some(Merged { segment, values, added, scanned_before: self.state.scanned, details });
    }

    fn flush_if_due(&mut self, merged: Merged, shared: &mut Shared, cx: &mut Context) {
        let Merged { segment, values, added, scanned_before, details } = merged;
        let read_ahead = self.state.scanned - scanned_before;
        self.record(Weight::Routine, shared, cx, details, || Action::Merge { segment, values, added, read_ahead });
        let is_streaming = shared.config.mode != Mode::Blocking;
        if self.accumulator.is_satisfied(&shared.spec, shared.config.cap()) {
            self.flush(Cause::Limit, shared, cx);
        } else if is_streaming && self.accumulator.len() as u64 >= shared.config.threshold {
            self.flush(Cause::Threshold, shared, cx);
        }
    }

    /// Sends the whole accumulator on, asks the rule whether that was enough, and starts afresh.
    fn flush(&mut self, cause: Cause, shared: &mut Shared, cx: &mut Context) {
        let rows = self.accumulator.len() as u64;
        let sent = self.sent.as_ref().unwrap_or(shared.exchange.sole_worker());
        let details = details(shared, &self.accumulator.values, |row| sent.contains(row));
        let fresh = self.send(shared);
        cx.work += 2 * rows;

        self.state.end = match cause {
            Cause::Limit => Some(End::Satisfied),
            _ if self.ask_rule(shared) => Some(End::Exit),
            Cause::Remainder => Some(End::Drained),
            Cause::Threshold => None,
        };

        self.note_memory(shared);
        self.accumulator.clear();
        let weight = if self.has_ended() { Weight::Verdict } else { Weight::Decision };
        let action = || Action::Flush(Flush { cause, rows, fresh, sketch: self.rule.picture() });
        self.record(weight, shared, cx, details, action);
    }

    /// Sends the accumulator to the final stage, and returns how many of its values this leaf had not sent before.
    fn send(&mut self, shared: &mut Shared) -> u64 {
        let flushed = &self.accumulator.values;
        let rows = flushed.len() as u64;
        // LIMIT 0 is satisfied by an empty table, and sending nothing is no flush.
        let flushes = u32::from(rows > 0);
        self.state.flushes += flushes;
        self.state.emitted += rows;
        shared.totals.flushes += flushes;
        shared.totals.emitted += rows;
        shared.totals.distinct += shared.exchange.send(shared.config.hash_seed, flushed);

        let distinct_before = self.state.distinct;
        self.state.distinct = match &mut self.sent {
            None => shared.totals.distinct,
            Some(sent) => {
                sent.extend(flushed.words(), usize::MAX);
                sent.len() as u64
            }
        };
        self.state.distinct - distinct_before
    }

    /// Tells the exit rule what has been flushed, and returns whether it says to stop. It is asked nowhere else.
    fn ask_rule(&mut self, shared: &Shared) -> bool {
        let flushed = &self.accumulator.values;
        let hashes = Vec::from_iter((0..flushed.len()).map(|id| value_hash(shared.config.hash_seed, flushed.row(id))));
        let decision = self.rule.after_flush(&hashes);
        self.state.tracked = decision.count;
        self.tested_at.push(self.state.distinct);
        decision.may_stop
    }

    fn note_memory(&mut self, shared: &Shared) {
        // A sketch is charged for all the room that it has.
        let hashes = match shared.config.mode {
            Mode::Exact => self.state.tracked,
            Mode::Estimated => shared.config.nominal_entries().into(),
            _ => 0,
        };
        self.peak = self.peak.larger(Memory::new(self.accumulator.bytes, self.queue.bytes, memory::HASH * hashes));
        self.largest_table = self.largest_table.max(self.accumulator.len() as u64);
    }

    fn record(
        &self,
        weight: Weight,
        shared: &Shared,
        cx: &mut Context,
        values: Vec<Detail>,
        action: impl FnOnce() -> Action,
    ) {
        let server = self.server as u32;
        let step = || Step { server, action: action(), leaf: self.state(), totals: shared.totals, values };
        cx.trace.record(shared.node, weight, shared.totals.position, step);
    }

    pub fn state(&self) -> LeafState {
        LeafState {
            slots_used: self.queue.slots_used(),
            blocked_workers: self.queue.blocked_workers(),
            accumulated: self.accumulator.len() as u64,
            ..self.state
        }
    }

    pub fn has_ended(&self) -> bool {
        self.state.end.is_some()
    }

    pub fn measure(&self, meter: &mut Meter) {
        let tables = self.queue.tables().chain(self.reader.as_ref().map(|reader| &reader.scanned));
        let sets = tables.map(|scanned| &scanned.table.values).chain([&self.accumulator.values]).chain(&self.sent);
        sets.for_each(|set| set.measure(meter));
        meter.add_fixed(self.peak.tracker);
    }
}

fn details(shared: &Shared, values: &RowSet, is_repeat: impl Fn(&[i64]) -> bool) -> Vec<Detail> {
    let shown = if shared.is_detailed { values.len().min(DETAILED_DOCS as usize) } else { 0 };
    let detail = |row| Detail { text: shared.spec.layout.text(row), repeat: is_repeat(row) };
    (0..shown).map(|id| detail(values.row(id))).collect()
}
