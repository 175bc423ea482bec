//! The window as an operator of the query: it puts rows and watermarks in order, and drops late rows.

use alloc::collections::VecDeque;

use super::generator::Generator;
use super::instances::Instances;
use super::spec::BufferedRow;
use super::state::copy_row;
use super::written::WrittenTimers;
use super::{Action, DETAILED_ROWS, LANES, Outline, Settings, SourceTimes, Spec, Step, Summary};
use super::{TimerPerKey, TimerPerRowtime, TimerStrategy, Version};
use crate::batch::{BATCH_ROWS, Batch};
use crate::exec::{Context, Flow, Meter, NodeId, Operator, RowSet, Segment, Stream, Tallies, Unread, Weight};
use crate::formula::Formula;
use crate::prelude::*;
use crate::table::Class;
use crate::text::grouped;

/// A row or a timer costs about this many times what a scanned row does.
const COST: u64 = 8;
/// The window returns its rows after about this many rows and timers, if no batch is full by then.
const ROUND: u64 = 2 * BATCH_ROWS as u64;

/// The settings, and what the page wants to see of the window.
#[derive(Clone)]
pub struct Config {
    pub settings: Settings,
    pub formula: Option<Rc<Formula>>,
    /// In a race, the other version runs on the same rows and watermarks, for comparison.
    pub races: bool,
    /// The number of the key whose state the trace shows.
    pub followed: u32,
}

impl Config {
    pub fn outline(&self, spec: &Spec) -> Outline {
        let Settings { version, budget, instances, .. } = self.settings;
        let (own, rival) =
            if self.formula.is_some() { (Version::Written, version) } else { (version, version.other()) };
        Outline {
            versions: if self.races { vec![own, rival] } else { vec![own] },
            rule: self.settings.rule.clone(),
            instances: instances as u32,
            rowtime: spec.rowtime_field.name.clone(),
            is_timestamp: spec.rowtime_field.class() == Class::Timestamp,
            aggregates: spec.aggregates.iter().map(|call| call.aggregate.result.name.clone()).collect(),
            budget,
        }
    }
}

#[derive(PartialEq)]
enum InputState {
    Open,
    SegmentEnded,
    /// The last segment has ended, and the watermark that releases every row has been sent.
    Exhausted,
    /// The consumer left a segment half read, so it wants no more, and later rows would be wrong.
    Abandoned,
}

/// The batch whose rows are being taken.
struct Arriving {
    batch: Batch,
    /// Each row's key, by its number in order of first arrival.
    keys: Vec<u32>,
    packed: Vec<i64>,
    next_row: usize,
}

pub struct Window {
    node: NodeId,
    spec: Rc<Spec>,
    input: Stream,
    input_state: InputState,
    /// Whether the input is a scan, so that a row's place in it is a position on the page's axis.
    on_scan: bool,
    is_detailed: bool,
    followed: u32,
    /// The version whose rows are the result and, in a race, the other one.
    versions: Vec<Instances>,
    written: Option<Rc<WrittenTimers>>,
    generator: Generator,
    source_times: Option<SourceTimes>,
    /// Whether the scenario is a Flink stream, in which every row needs a rowtime.
    has_watermarks: bool,
    /// Otherwise the rows with no rowtime wait here with their keys, since null sorts last.
    timeless_keys: VecDeque<u32>,
    timeless_rows: VecDeque<i64>,
    stream: super::Stream,
    late: [u64; LANES],
    is_firing: bool,
    keys: RowSet,
    arriving: Arriving,
    /// The row that is being taken, as it will be buffered.
    row: Vec<i64>,
    /// Emitted rows, of which `sent` have been returned.
    emitted: Batch,
    sent: usize,
    /// The rows and timers of the round under way. A rival version's do not count, so a race changes no result.
    round: u64,
}

impl Window {
    pub fn new(node: NodeId, input: Stream, on_scan: bool, spec: Rc<Spec>, config: &Config, batch: Batch) -> Self {
        let Settings { instances, budget, watermarks, .. } = &config.settings;
        let written = config.formula.clone().map(|formula| Rc::new(WrittenTimers::new(formula)));
        let strategy_of = |version| -> Rc<dyn TimerStrategy> {
            match (version, &written) {
                (Version::Written, Some(written)) => written.clone(),
                (Version::One, _) => Rc::new(TimerPerKey),
                _ => Rc::new(TimerPerRowtime),
            }
        };
        let strategies = config.outline(&spec).versions.into_iter().map(strategy_of);
        let generator = Generator::new(watermarks.as_ref());
        Self {
            is_detailed: on_scan && !spec.rowtime_field.nullable && input.unread().rows <= DETAILED_ROWS,
            has_watermarks: watermarks.is_some(),
            timeless_keys: VecDeque::new(),
            timeless_rows: VecDeque::new(),
            input_state: InputState::SegmentEnded,
            followed: config.followed,
            versions: strategies.map(|strategy| Instances::new(spec.clone(), &strategy, *instances, *budget)).collect(),
            written,
            source_times: spec.source_times.clone().filter(|_| generator.is_on_clock()),
            stream: super::Stream { watermark: i64::MIN, lowest: i64::MAX, ..Default::default() },
            late: [0; LANES],
            is_firing: false,
            keys: RowSet::new(spec.keys.width),
            arriving: Arriving { batch: batch.clone(), keys: Vec::new(), packed: Vec::new(), next_row: 0 },
            row: vec![0; spec.buffered_width()],
            emitted: batch,
            sent: 0,
            round: 0,
            node,
            spec,
            input,
            on_scan,
            generator,
        }
    }

    /// Does the next thing that needs no more input, and says whether there was one.
    fn step(&mut self, cx: &mut Context) -> bool {
        if self.is_firing {
            self.fire(cx);
            return true;
        }
        let coming = self.coming(self.spec.rowtime);
        if let Some(watermark) = self.next_watermark(coming) {
            self.advance(watermark);
        } else if let Some(time) = coming {
            self.take_row(time, cx);
        } else if self.input_state == InputState::SegmentEnded && !self.input.has_segment() {
            self.input_state = InputState::Exhausted;
            self.advance(i64::MAX);
        } else if self.input_state == InputState::Exhausted && !self.timeless_keys.is_empty() {
            self.take_timeless_row(cx);
        } else {
            return false;
        }
        true
    }

    /// A cell of the input's next row, if that has arrived.
    #[inline]
    fn coming(&self, slot: usize) -> Option<i64> {
        self.arriving.batch.vectors[slot].words.get(self.arriving.next_row).copied()
    }

    /// The next watermark that comes before the input's next row, whose rowtime is `coming`.
    fn next_watermark(&mut self, coming: Option<i64>) -> Option<i64> {
        let row_number = self.source_times.as_ref().and_then(|source| self.coming(source.row_numbers));
        match (&mut self.source_times, row_number) {
            (None, _) => self.generator.due(coming),
            (Some(source), Some(number)) => source.replay_through(number as usize, &mut self.generator),
            (Some(source), None) if self.input_state == InputState::SegmentEnded => {
                source.replay_rest(&mut self.generator)
            }
            (Some(_), None) => None,
        }
    }

    fn take_batch(&mut self, cx: &mut Context) -> Result<()> {
        let Arriving { batch, keys, packed, next_row } = &mut self.arriving;
        if self.input.pull(cx, batch)? == Flow::End {
            self.input_state = InputState::SegmentEnded;
        }
        let nulls = &batch.vectors[self.spec.rowtime].nulls;
        if let Some(row) = nulls.iter().position(|&null| null).filter(|_| self.has_watermarks) {
            let row = grouped(self.generator.rows + row as u64 + 1);
            let name = &self.spec.rowtime_field.name;
            let message = format!(
                "Row {row} of the window's input has no rowtime: its {name} is null. A stream with watermarks needs one \
                 in every row. Add WHERE {name} IS NOT NULL, or remove the watermarks."
            );
            return Err(Error::new(ErrorKind::Data, "query", message));
        }
        self.keys.intern_all(self.spec.keys.pack(batch, packed), keys);
        for version in &mut self.versions {
            version.emitter.grow(self.keys.len());
            version.prefetch(keys);
        }
        *packed = self.spec.row.pack(batch, &mut Vec::new()).to_vec();
        *next_row = 0;
        Ok(())
    }

    fn take_row(&mut self, time: i64, cx: &mut Context) {
        let place = self.arriving.next_row;
        self.arriving.next_row += 1;
        let width = self.spec.row.width;
        let cells = &self.arriving.packed[place * width..];
        let key = self.arriving.keys[place];
        self.stream.keys = self.stream.keys.max(u64::from(key) + 1);
        cx.work += COST;
        self.round += 1;
        if self.arriving.batch.vectors[self.spec.rowtime].nulls[place] {
            self.timeless_keys.push_back(key);
            self.timeless_rows.extend(&cells[..width]);
            return;
        }
        if self.source_times.is_none() {
            self.generator.observe(time);
        }
        copy_row(&mut self.row[..width], cells);
        BufferedRow::stamp(&mut self.row, self.generator.rows, self.generator.clock);
        self.generator.count_arrival(time);

        let is_late = self.has_watermarks && time <= self.stream.watermark;
        self.stream.lowest = self.stream.lowest.min(time);
        self.late[key as usize % LANES] += u64::from(is_late);
        for version in &mut self.versions {
            version.tick(self.generator.clock);
            if !is_late {
                version.accept(key, time, &self.row, self.stream.watermark);
            }
        }

        if self.is_detailed {
            let weight = if is_late { Weight::Verdict } else { Weight::Routine };
            self.record_step(weight, Action::Row { key, time, is_late }, cx);
        } else if self.arriving.next_row == self.arriving.batch.len {
            self.record_step(Weight::Routine, Action::Rows, cx);
        }
    }

    /// Buffers a row with no rowtime, once all others have been emitted. These rows tie, so they all get one time.
    fn take_timeless_row(&mut self, cx: &mut Context) {
        let Some(key) = self.timeless_keys.pop_front() else { return };
        let cells = self.timeless_rows.drain(..self.spec.row.width);
        self.row.iter_mut().zip(cells).for_each(|(word, cell)| *word = cell);
        BufferedRow::stamp(&mut self.row, self.generator.rows, self.generator.clock);
        self.generator.rows += 1;
        let time = self.generator.highest.max(0);
        self.versions.iter_mut().for_each(|version| version.accept(key, time, &self.row, i64::MIN));
        cx.work += COST;
        self.round += 1;
        self.is_firing = self.timeless_keys.is_empty();
    }

    /// A repeated or lower watermark does nothing.
    fn advance(&mut self, watermark: i64) {
        if watermark <= self.stream.watermark {
            return;
        }
        let previous = core::mem::replace(&mut self.stream.watermark, watermark);
        self.stream.watermarks += 1;
        self.is_firing = true;
        for version in &mut self.versions {
            version.tick(self.generator.clock);
            version.note_watermark(previous);
        }
    }

    /// Fires one timer of each version. The watermark is recorded once none is left.
    fn fire(&mut self, cx: &mut Context) {
        let watermark = self.stream.watermark;
        let own_work = self.versions[0].fire(watermark);
        let rivals_work = self.versions.get_mut(1).map_or(0, |rival| rival.fire(watermark));
        cx.work += COST * (own_work + rivals_work).max(1);
        if own_work + rivals_work > 0 {
            self.round += own_work;
            return;
        }
        self.is_firing = false;
        self.round += 1;
        match self.input_state {
            InputState::Exhausted if !self.timeless_keys.is_empty() => {}
            InputState::Exhausted => self.record_step(Weight::Verdict, Action::End, cx),
            _ => self.record_step(Weight::Decision, Action::Watermark, cx),
        }
    }

    fn emit(&mut self) {
        self.versions[0].emit(Some(&mut self.emitted));
        self.versions[1..].iter_mut().for_each(|rival| rival.emit(None));
    }

    /// Works on the round under way, and says whether it is over. A long one takes several calls.
    fn work_on_round(&mut self, cx: &mut Context) -> bool {
        let pause = cx.work + 2 * COST * ROUND;
        let has_room = |window: &Self| window.emitted.len + window.versions[0].emitter.collected() < BATCH_ROWS;
        let mut is_paused = false;
        while !is_paused && self.round < ROUND && has_room(self) && self.step(cx) {
            is_paused = cx.work >= pause;
        }
        self.emit();
        !is_paused
    }

    fn record_step(&mut self, weight: Weight, action: Action, cx: &mut Context) {
        let untaken = if self.on_scan { self.arriving.batch.len - self.arriving.next_row } else { 0 };
        let position = cx.trace.counters.rows_read.saturating_sub(untaken as u64);
        cx.trace.record(self.node, weight, position, || {
            // The picture shows accumulators, so they must be up to date.
            self.emit();
            self.picture(action)
        });
    }

    fn picture(&self, action: Action) -> Step {
        let Generator { rows, highest, clock, .. } = self.generator;
        let late = self.late.iter().sum();
        let delay_to_keep_all = self.generator.delay_to_keep_all(late);
        let stream = super::Stream { rows, highest, clock, delay_to_keep_all, late, ..self.stream };
        let lanes = LANES.min(stream.keys as usize);
        let own = &self.versions[0];
        Step {
            action,
            stream,
            sides: self.versions.iter().map(|version| version.side(lanes, self.is_detailed)).collect(),
            late: self.late[..lanes].to_vec(),
            density: own.density(&stream, lanes),
            followed: (u64::from(self.followed) < stream.keys).then(|| own.followed(self.followed)),
            last_set: self.written.as_ref().and_then(|written| written.last.get()),
            overdue: self.written.as_ref().filter(|_| !self.is_firing).and_then(|_| own.overdue(stream.watermark)),
        }
    }
}

impl Operator for Window {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        vec![&mut self.input]
    }

    fn unread(&self) -> Unread {
        self.input.unread()
    }

    fn open(&mut self) -> Segment {
        let was_read_whole = self.input_state == InputState::SegmentEnded;
        self.input_state = if was_read_whole { InputState::Open } else { InputState::Abandoned };
        let segment = self.input.open();
        if let Some(source_times) = &mut self.source_times {
            source_times.open(segment.number);
        }
        segment
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        if self.input_state == InputState::Abandoned {
            return Ok(Flow::End);
        }
        if self.round == 0 && self.sent == self.emitted.len {
            self.emitted.clear();
            self.sent = 0;
        }
        if self.sent == 0 {
            if !self.work_on_round(cx) {
                return Ok(Flow::More);
            }
            let has_worked = core::mem::take(&mut self.round) > 0;
            // Input is taken by a pull of its own, so that a cancellation beneath lands between two batches.
            match self.input_state {
                _ if has_worked => {}
                InputState::Open => self.take_batch(cx)?,
                _ => return Ok(Flow::End),
            }
        }
        let rows = self.sent..self.emitted.len.min(self.sent + BATCH_ROWS);
        self.sent = rows.end;
        out.copy(&self.emitted, rows);
        Ok(Flow::More)
    }

    fn measure(&self, meter: &mut Meter) {
        meter.add_set(&self.keys);
        meter.add_growing(4 * self.timeless_keys.capacity() as u64 + 8 * self.timeless_rows.capacity() as u64);
        for version in &self.versions {
            version.measure(meter);
            version.emitter.measure_collected(meter);
        }
        self.emitted.vectors.iter().for_each(|vector| meter.add_vector(vector));
        self.spec.aggregates.iter().for_each(|call| meter.add_growing(call.aggregate.result.dictionary().bytes()));
    }

    fn tally(&self, node: NodeId, _: &Context, tallies: &mut Tallies) {
        if self.generator.rows == 0 && self.stream.watermarks == 0 {
            return tallies.decisions.windows.push((node, Summary::default()));
        }
        let mut meter = Meter::default();
        meter.add_set(&self.keys);
        self.versions[0].measure(&mut meter);
        let is_named = |key: &u32| (*key as usize) < LANES || *key == self.followed;
        let name = |key: u32| (key, self.spec.keys.text(self.keys.row(key as usize)));
        let wrapped = self.spec.aggregates.iter().filter(|call| call.has_wrapped.get());
        let last = self.picture(Action::End);
        let summary = Summary {
            stream: last.stream,
            counters: self.versions[0].counters(),
            wrapped: wrapped.map(|call| call.aggregate.result.name.clone()).collect(),
            key_names: (0..self.keys.len() as u32).filter(is_named).map(name).collect(),
            bytes: meter.held(),
            last: Some(last),
        };
        tallies.decisions.windows.push((node, summary));
    }
}
