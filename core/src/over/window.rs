//! The window as an operator of the query: it puts rows and watermarks in order, and drops late rows.

use super::SourceTimes;
use super::generator::Generator;
use super::operator::Operator;
use super::state::copy_row;
use super::{Action, DETAILED_ROWS, LANES, Outline, Step, Stream, Summary, Version, Watermarks};
use crate::exec::{BATCH_ROWS, Batch, Context, Flow, Meter, RowSet, Source};
use crate::plan::{Plan, WindowPlan};
use crate::prelude::*;
use crate::scenario::{Scenario, settings};
use crate::table::Type;
use crate::text::grouped;
use crate::trace::{Kind, Weight};

/// A row or a timer costs about this many times what a scanned row does.
const COST: u64 = 8;
/// The window returns its rows after about this many rows and timers, if no batch is full by then.
const ROUND: u64 = 2 * BATCH_ROWS as u64;

pub struct Config {
    pub outline: Outline,
    watermarks: Option<Watermarks>,
    /// The number of the key whose state the trace shows.
    followed: u32,
}

impl Config {
    /// In a race, the other version runs on the same rows and watermarks, for comparison.
    pub fn new(scenario: &Scenario, plan: &WindowPlan, races: bool, followed: u32) -> Self {
        let mut versions = vec![Version::One, Version::Two];
        versions.swap(0, settings::OVER_VERSION.value(scenario) as usize - 1);
        versions.truncate(1 + usize::from(races));
        let outline = Outline {
            versions,
            instances: settings::SERVERS.value(scenario) as u32,
            rowtime: plan.rowtime.1.name.clone(),
            is_timestamp: plan.rowtime.1.ty == Type::Timestamp,
            aggregates: plan.aggregates.iter().map(|call| call.aggregate.result.name.clone()).collect(),
            budget: settings::STATE_BUDGET.value(scenario) as u64,
        };
        Self { outline, watermarks: scenario.watermarks.clone(), followed }
    }
}

#[derive(PartialEq)]
enum Input {
    Open,
    SegmentEnded,
    /// The last segment has ended, and the watermark that releases every row has been sent.
    Exhausted,
    /// The consumer left a segment half read, so it wants no more, and later rows would be wrong.
    Abandoned,
}

pub struct Window {
    source: Box<dyn Source>,
    input: Input,
    segments_left: usize,
    plan: Rc<WindowPlan>,
    on_scan: bool,
    detailed: bool,
    followed: u32,
    operators: Vec<Operator>,
    generator: Generator,
    /// Only where watermarks are taken beneath a filter or a join.
    source_times: Option<SourceTimes>,
    stream: Stream,
    late: [u64; LANES],
    is_firing: bool,
    keys: RowSet,
    /// The input batch, its rows' key numbers, its packed rows, and the row to go on with.
    batch: Batch,
    key_numbers: Vec<u32>,
    packed: Vec<i64>,
    next_row: usize,
    row: Vec<i64>,
    /// Emitted rows, of which `sent` have been returned.
    emitted: Batch,
    sent: usize,
    /// The rows and timers of the round under way. A rival version's do not count, so a race changes no result.
    round: u64,
}

impl Window {
    pub fn new(source: Box<dyn Source>, query: &Plan, plan: Rc<WindowPlan>, config: &Config) -> Self {
        let Outline { versions, instances, budget, .. } = &config.outline;
        let operator = |&version| Operator::new(plan.clone(), version, *instances as usize, *budget);
        let generator = Generator::new(config.watermarks.as_ref());
        Self {
            source,
            input: Input::SegmentEnded,
            segments_left: query.driver.table.segments(),
            on_scan: query.joins.is_empty(),
            detailed: query.joins.is_empty() && query.driver.table.rows() as u64 <= DETAILED_ROWS,
            followed: config.followed,
            operators: versions.iter().map(operator).collect(),
            source_times: plan.source_times.clone().filter(|_| generator.is_on_clock()),
            generator,
            stream: Stream { watermark: i64::MIN, lowest: i64::MAX, ..Stream::default() },
            late: [0; LANES],
            is_firing: false,
            keys: RowSet::new(plan.keys.width),
            batch: Batch::new(query.slots),
            key_numbers: Vec::new(),
            packed: Vec::new(),
            next_row: 0,
            row: Vec::new(),
            emitted: Batch::new(query.slots),
            sent: 0,
            round: 0,
            plan,
        }
    }

    fn take_batch(&mut self, cx: &mut Context) -> Result<()> {
        if self.source.pull(cx, &mut self.batch)? == Flow::End {
            self.input = Input::SegmentEnded;
        }
        let (slot, field) = &self.plan.rowtime;
        if let Some(row) = self.batch.vectors[*slot].nulls.iter().position(|&null| null) {
            let row = grouped(self.generator.rows + row as u64 + 1);
            let message = format!(
                "Row {row} of the window's input has no rowtime: its {0} is null. Add WHERE {0} IS NOT NULL.",
                field.name
            );
            return Err(Error::new(ErrorKind::Data, "query", message));
        }
        self.keys.intern_all(self.plan.keys.pack(&self.batch, &mut self.packed), &mut self.key_numbers);
        self.operators.iter().for_each(|operator| operator.prefetch(&self.key_numbers));
        self.packed = self.plan.row.pack(&self.batch, &mut self.row).to_vec();
        self.row.resize(self.plan.row.width + 2, 0);
        self.next_row = 0;
        Ok(())
    }

    fn take_row(&mut self, time: i64, cx: &mut Context) {
        let (key, width) = (self.key_numbers[self.next_row], self.plan.row.width);
        copy_row(&mut self.row[..width], &self.packed[self.next_row * width..]);
        self.next_row += 1;
        if self.source_times.is_none() {
            self.generator.observe(time);
        }
        self.generator.count_arrival(time);
        (self.row[width], self.row[width + 1]) = (self.generator.rows as i64 - 1, self.generator.clock);
        self.stream.keys = self.stream.keys.max(u64::from(key) + 1);
        self.stream.lowest = self.stream.lowest.min(time);
        let is_late = time <= self.stream.watermark;
        self.late[key as usize % LANES] += u64::from(is_late);
        for operator in &mut self.operators {
            operator.tick(self.generator.clock);
            if !is_late {
                operator.accept(key, time, &self.row, self.stream.watermark);
            }
        }
        cx.work += COST;
        self.round += 1;
        if self.detailed {
            self.record(
                if is_late { Weight::Verdict } else { Weight::Routine },
                Action::Row { key, time, is_late },
                cx,
            );
        } else if self.next_row == self.batch.len {
            self.record(Weight::Routine, Action::Rows, cx);
        }
    }

    /// A repeated or lower watermark does nothing.
    fn advance(&mut self, watermark: i64) {
        if watermark > self.stream.watermark {
            (self.stream.watermark, self.is_firing) = (watermark, true);
            self.stream.watermarks += 1;
            for operator in &mut self.operators {
                operator.tick(self.generator.clock);
                operator.note_watermark();
            }
        }
    }

    fn fire(&mut self, cx: &mut Context) {
        let watermark = self.stream.watermark;
        let own = self.operators[0].fire(watermark, Some(&mut self.emitted)).unwrap_or_default();
        let rival = self.operators.get_mut(1).and_then(|rival| rival.fire(watermark, None)).unwrap_or_default();
        cx.work += COST * (own + rival).max(1);
        self.is_firing = own + rival > 0;
        self.round += if self.is_firing { own } else { 1 };
        match self.input {
            _ if self.is_firing => {}
            Input::Exhausted => self.record(Weight::Verdict, Action::End, cx),
            _ => self.record(Weight::Decision, Action::Watermark, cx),
        }
    }

    /// The next watermark that comes before the input's next row, whose rowtime is `coming`.
    fn next_watermark(&mut self, coming: Option<i64>) -> Option<i64> {
        let Some(source) = &mut self.source_times else { return self.generator.due(coming) };
        match self.batch.vectors[source.row_numbers].words.get(self.next_row) {
            Some(&number) => source.replay_through(number as usize, &mut self.generator),
            None if self.input == Input::SegmentEnded => source.replay_rest(&mut self.generator),
            None => None,
        }
    }

    /// Does the next thing that needs no more input, and says whether there was one.
    fn step(&mut self, cx: &mut Context) -> bool {
        let coming = self.batch.vectors[self.plan.rowtime.0].words.get(self.next_row).copied();
        if self.is_firing {
            self.fire(cx);
        } else if let Some(watermark) = self.next_watermark(coming) {
            self.advance(watermark);
        } else if let Some(time) = coming {
            self.take_row(time, cx);
        } else if self.input == Input::SegmentEnded && self.segments_left == 0 {
            self.input = Input::Exhausted;
            self.advance(i64::MAX);
        } else {
            return false;
        }
        true
    }

    fn stream(&self) -> Stream {
        let Generator { rows, highest, clock, .. } = self.generator;
        let late = self.late.iter().sum();
        let delay_to_keep_all = self.generator.delay_to_keep_all(late);
        Stream { rows, highest, clock, delay_to_keep_all, late, ..self.stream }
    }

    fn record(&self, weight: Weight, action: Action, cx: &mut Context) {
        let unread = if self.on_scan { self.batch.len - self.next_row } else { 0 };
        cx.trace.record(weight, cx.rows_read() - unread as u64, || Kind::Over(Box::new(self.picture(action))));
    }

    fn picture(&self, action: Action) -> Step {
        let (stream, first) = (self.stream(), &self.operators[0]);
        let lanes = LANES.min(stream.keys as usize);
        Step {
            action,
            stream,
            sides: self.operators.iter().map(|operator| operator.side(lanes)).collect(),
            late: self.late[..lanes].to_vec(),
            density: first.density(&stream, lanes),
            followed: (u64::from(self.followed) < stream.keys).then(|| first.followed(self.followed)),
        }
    }

    /// Works on the round under way, and says whether it is over. A long one takes several calls.
    fn work_on_round(&mut self, cx: &mut Context) -> bool {
        let pause = cx.work + 2 * COST * ROUND;
        while self.round < ROUND && self.emitted.len < BATCH_ROWS && self.step(cx) {
            if cx.work >= pause {
                return false;
            }
        }
        true
    }

    fn summarise(&self, cx: &mut Context) {
        let mut meter = Meter::default();
        self.keys.measure(&mut meter);
        self.operators[0].measure(&mut meter);
        let mut key_names = cx.window.take().map(|summary| summary.key_names).unwrap_or_default();
        for key in (0..LANES as u32).chain([self.followed]).filter(|&key| (key as usize) < self.keys.len()) {
            if key_names.iter().all(|(named, _)| *named != key) {
                key_names.push((key, self.plan.keys.text(self.keys.row(key as usize))));
            }
        }
        let wrapped =
            self.plan.aggregates.iter().map(|call| &call.aggregate).filter(|aggregate| aggregate.wrapped.get());
        cx.window = Some(Summary {
            stream: self.stream(),
            counters: self.operators[0].counters(),
            wrapped: wrapped.map(|aggregate| aggregate.result.name.clone()).collect(),
            key_names,
            bytes: meter.held(),
            last: cx.trace.is_enabled().then(|| self.picture(Action::End)),
        });
    }
}

impl Source for Window {
    fn open(&mut self, segment: usize) {
        self.segments_left -= 1;
        self.input = if self.input == Input::SegmentEnded { Input::Open } else { Input::Abandoned };
        self.source.open(segment);
        if let Some(source_times) = &mut self.source_times {
            source_times.open(segment);
        }
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        if self.input == Input::Abandoned {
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
            let has_stepped = core::mem::take(&mut self.round) > 0;
            // Input is taken by a pull of its own, so that a cancellation beneath lands between two batches.
            match self.input {
                _ if has_stepped => self.summarise(cx),
                Input::Open => self.take_batch(cx)?,
                _ => return Ok(Flow::End),
            }
        }
        let rows = self.sent..self.emitted.len.min(self.sent + BATCH_ROWS);
        self.sent = rows.end;
        out.copy(&self.emitted, rows);
        Ok(Flow::More)
    }

    fn measure(&self, meter: &mut Meter) {
        self.source.measure(meter);
        self.keys.measure(meter);
        self.operators.iter().for_each(|operator| operator.measure(meter));
        self.emitted.vectors.iter().for_each(|vector| meter.add(&vector.words));
        self.plan.aggregates.iter().for_each(|call| meter.add_growing(call.aggregate.result.dictionary().bytes()));
    }
}
