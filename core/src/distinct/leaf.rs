//! One server's leaf: Pinot's `StreamingDistinctCombineOperator`, and the blocking operator, which is
//! the same loop without a threshold.

use core::iter::StepBy;
use core::ops::Range;

use super::queue::Queue;
use super::reader::{Reader, Scanned};
use super::table::DistinctTable;
use super::tracker::Tracker;
use super::{Action, Cause, Detail, End, Flush, LeafState, Memory, Mode, NewEstimator, Shared, Step, memory};
use crate::exec::{Context, Meter, RowSet, Source, dealt};
use crate::prelude::*;
use crate::trace::{Kind, Weight};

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
    source: Box<dyn Source>,
    unclaimed: StepBy<Range<usize>>,
    reader: Option<Reader>,
    queue: Queue,
    accumulator: DistinctTable,
    merged: Option<Merged>,
    tracker: Tracker,
    /// All that this leaf has sent, to show what its tracker got right. With one server the final stage has that.
    sent: Option<RowSet>,
    state: LeafState,
    /// The true distinct count at each test of the tracker.
    pub tested_at: Vec<u64>,
    largest_table: u64,
    peak: Memory,
}

impl Leaf {
    pub fn new(
        server: usize,
        source: Box<dyn Source>,
        shared: &Shared,
        estimator: Option<NewEstimator>,
    ) -> Result<Self> {
        let servers = shared.exchange.servers();
        Ok(Self {
            server,
            source,
            unclaimed: dealt(server, servers, shared.table.segments()),
            reader: None,
            queue: Queue::new(shared.config.workers, shared.config.slots),
            accumulator: DistinctTable::new(&shared.output),
            merged: None,
            tracker: Tracker::new(&shared.config, estimator)?,
            sent: (servers > 1).then(|| RowSet::new(shared.output.layout.width)),
            state: LeafState::default(),
            tested_at: Vec::new(),
            largest_table: 0,
            peak: Memory::default(),
        })
    }

    /// Does one batch, merge or flush. Workers go first, which is what makes them run ahead.
    pub fn step(&mut self, shared: &mut Shared, cx: &mut Context) -> Result<()> {
        if self.reader.is_none() && self.queue.has_idle_worker() {
            self.reader = self.unclaimed.next().map(|segment| Reader::open(segment, &mut *self.source, shared));
        }
        if let Some(reader) = &mut self.reader {
            if reader.step(&mut *self.source, shared, cx)?
                && let Some(reader) = self.reader.take()
            {
                self.enqueue(reader.scanned, shared, cx);
            }
        } else if let Some(merged) = self.merged.take() {
            self.decide(merged, shared, cx);
        } else if let Some(scanned) = self.queue.take() {
            self.merge(scanned, shared, cx);
        } else if self.accumulator.len() > 0 {
            self.flush(Cause::Remainder, shared, cx);
        } else {
            self.state.end = Some(End::Drained);
            self.record(Weight::Verdict, shared, cx, Vec::new(), |_| Action::Drain);
        }
        Ok(())
    }

    fn enqueue(&mut self, scanned: Scanned, shared: &mut Shared, cx: &mut Context) {
        let action =
            Action::Scan { segment: scanned.segment as u32, docs: scanned.docs, values: scanned.table.len() as u64 };
        let details = details(shared, &scanned.table.values, |_| false);
        self.state.scanned += 1;
        shared.totals.segments_scanned += 1;
        shared.totals.docs_scanned += scanned.docs;
        // Pinot's blocking operator needs no segment after one that holds the limit by itself.
        if shared.config.mode == Mode::Blocking && scanned.table.is_satisfied(&shared.output, shared.config.cap()) {
            self.unclaimed = dealt(0, 1, 0);
        }
        self.queue.offer(scanned);
        self.note_memory(shared);
        if self.merged.is_none() {
            self.record(Weight::Routine, shared, cx, details, |_| action);
        }
    }

    fn merge(&mut self, scanned: Scanned, shared: &mut Shared, cx: &mut Context) {
        let (before, values) = (self.accumulator.len(), scanned.table.len() as u64);
        let details = details(shared, &scanned.table.values, |row| self.accumulator.values.contains(row));
        // A large table takes the place of an empty accumulator, which spares copying it.
        if before == 0 && values >= shared.config.threshold {
            self.accumulator = scanned.table;
        } else {
            self.accumulator.add(&shared.output, scanned.table.values.words(), shared.config.cap());
        }
        let added = (self.accumulator.len() - before) as u64;
        self.accumulator.trim(&shared.output, shared.config.cap());
        cx.work += values;
        self.state.merged += 1;
        shared.totals.segments_merged += 1;
        shared.totals.position += shared.table.segment(scanned.segment).len() as u64;
        self.note_memory(shared);
        let segment = scanned.segment as u32;
        self.merged = Some(Merged { segment, values, added, scanned_before: self.state.scanned, details });
    }

    fn decide(&mut self, merged: Merged, shared: &mut Shared, cx: &mut Context) {
        let Merged { segment, values, added, scanned_before, details } = merged;
        let read_ahead = self.state.scanned - scanned_before;
        self.record(Weight::Routine, shared, cx, details, |_| Action::Merge { segment, values, added, read_ahead });
        if self.accumulator.is_satisfied(&shared.output, shared.config.cap()) {
            self.flush(Cause::Limit, shared, cx);
        } else if shared.config.mode != Mode::Blocking && self.accumulator.len() as u64 >= shared.config.threshold {
            self.flush(Cause::Threshold, shared, cx);
        }
    }

    /// Sends the whole accumulator on. This is the only place where the tracker is fed and tested.
    fn flush(&mut self, cause: Cause, shared: &mut Shared, cx: &mut Context) {
        let flushed = &self.accumulator.values;
        let rows = flushed.len() as u64;
        let sent = self.sent.as_ref().unwrap_or(shared.exchange.sole_worker());
        let details = details(shared, flushed, |row| sent.contains(row));
        shared.totals.distinct += shared.exchange.send(shared.config.hash_seed, flushed);
        let distinct = self.sent.as_mut().map_or(shared.totals.distinct, |sent| {
            sent.extend(flushed.words(), usize::MAX);
            sent.len() as u64
        });
        let fresh = distinct - core::mem::replace(&mut self.state.distinct, distinct);
        // LIMIT 0 is satisfied by an empty table, and sending nothing is no flush.
        self.state.flushes += u32::from(rows > 0);
        shared.totals.flushes += u32::from(rows > 0);
        self.state.emitted += rows;
        shared.totals.emitted += rows;
        cx.work += 2 * rows;

        if cause != Cause::Limit {
            self.tracker.feed(&shared.config, flushed);
            self.tested_at.push(distinct);
        }
        let tracked = self.tracker.count();
        self.state.tracked = tracked.unwrap_or_default();
        self.state.end = match cause {
            Cause::Limit => Some(End::Satisfied),
            _ if tracked.zip(shared.config.limit).is_some_and(|(tracked, limit)| tracked >= limit) => Some(End::Exit),
            Cause::Remainder => Some(End::Drained),
            Cause::Threshold => None,
        };

        self.note_memory(shared);
        self.accumulator.clear();
        let weight = if self.has_ended() { Weight::Verdict } else { Weight::Decision };
        self.record(weight, shared, cx, details, |leaf| {
            Action::Flush(Flush { cause, rows, fresh, sketch: leaf.tracker.picture() })
        });
    }

    fn note_memory(&mut self, shared: &Shared) {
        let tracker = memory::HASH * self.tracker.entries(&shared.config);
        self.peak = self.peak.larger(Memory::new(self.accumulator.bytes, self.queue.bytes, tracker));
        self.largest_table = self.largest_table.max(self.accumulator.len() as u64);
    }

    fn record(
        &self,
        weight: Weight,
        shared: &Shared,
        cx: &mut Context,
        values: Vec<Detail>,
        action: impl FnOnce(&Self) -> Action,
    ) {
        cx.trace.record(weight, shared.totals.position, || {
            let (server, action) = (self.server as u32, action(self));
            Kind::Distinct(Box::new(Step { server, action, leaf: self.state(), totals: shared.totals, values }))
        });
    }

    pub fn state(&self) -> LeafState {
        let (slots_used, blocked_workers) = (self.queue.slots_used(), self.queue.blocked_workers());
        LeafState { slots_used, blocked_workers, accumulated: self.accumulator.len() as u64, ..self.state }
    }

    pub fn has_ended(&self) -> bool {
        self.state.end.is_some()
    }

    pub fn largest_table(&self) -> u64 {
        self.largest_table
    }

    pub fn peak(&self) -> Memory {
        self.peak
    }

    pub fn measure(&self, meter: &mut Meter) {
        let tables = self.queue.tables().chain(self.reader.as_ref().map(|reader| &reader.scanned));
        let sets = tables.map(|scanned| &scanned.table.values).chain([&self.accumulator.values]).chain(&self.sent);
        sets.for_each(|set| set.measure(meter));
        meter.add_fixed(self.peak.tracker);
        self.source.measure(meter);
    }
}

fn details(shared: &Shared, values: &RowSet, repeat: impl Fn(&[i64]) -> bool) -> Vec<Detail> {
    let shown = if shared.detailed { values.len().min(super::DETAILED.0) } else { 0 };
    (0..shown)
        .map(|id| values.row(id))
        .map(|row| Detail { text: shared.output.layout.text(row), repeat: repeat(row) })
        .collect()
}
