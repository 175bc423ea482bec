//! ORDER BY. It blocks: the first row is not known until the last has been seen.
//!
//! Under a LIMIT only the top rows are kept. Once there are enough, the last of them is the *threshold*, and a row that
//! does not beat it is dropped at a glance. Each better row raises the threshold, so fewer and fewer rows get in, and
//! memory follows the LIMIT and not the input.

use super::followed::{Fate, first_rows};
use crate::batch::{BATCH_ROWS, Batch, Slot, places_where};
use crate::exec::{
    Context, Flow, Gather, HeldRows, Layout, Meter, NodeId, Operator, Segment, SortKey, Stream, Unread, Weight,
};
use crate::prelude::*;
use crate::text::{excerpt, joined};

/// The page lists this many of the top rows.
const LISTED: usize = 10;

#[derive(Clone)]
pub(crate) struct Spec {
    pub layout: Layout,
    pub order: Vec<SortKey>,
    /// LIMIT + OFFSET.
    pub top: Option<u64>,
    /// With no LIMIT: how many of the first rows anything above reads the cells of. The others are only counted.
    pub needed: u64,
}

/// The rows that are held after a batch, or at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The rows that it has taken.
    pub seen: u64,
    /// Those that beat the threshold of their time, or came before there was one.
    pub admitted: u64,
    /// The rows of this batch.
    pub batch_rows: u64,
    /// Those of them that were admitted.
    pub batch_admitted: u64,
    /// What a row must beat, once the top is full.
    pub threshold: Option<Threshold>,
    /// The threshold's keys before this batch, if the batch has raised it.
    pub raised_from: Option<String>,
    /// The keys of the top rows, as of the last time that they were put in order.
    pub listed: Vec<String>,
    /// Whether the input has ended.
    pub is_finished: bool,
}

/// The last of the top rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    /// Its sort keys, as text.
    pub keys: String,
    /// Its first key, if that is a number or a time.
    pub level: Option<f64>,
}

pub(crate) struct Sort {
    node: NodeId,
    input: Gather,
    spec: Spec,
    batch: Batch,
    packed: Vec<i64>,
    seen: u64,
    admitted: u64,
    /// The rows that may yet be among the top ones. So many of the first are in order.
    candidates: Vec<i64>,
    in_order: usize,
    threshold: Option<Vec<i64>>,
    sorted: HeldRows,
}

impl Sort {
    pub fn new(node: NodeId, mut inputs: Vec<Stream>, spec: Spec, batch: Batch) -> Self {
        // The threshold is tested on the first key's stored words, if those tell its order by themselves.
        let needs_cells = |key: &&SortKey| {
            let field = &spec.layout.fields[key.place];
            field.nullable || !field.has_ordered_words()
        };
        let first_key = spec.order.first().filter(needs_cells).map(|key| spec.layout.slots[key.place]);
        inputs.iter_mut().for_each(|input| input.defer_all_but(first_key.as_slice()));
        Self {
            input: Gather::new(inputs),
            packed: Vec::new(),
            seen: 0,
            admitted: 0,
            candidates: Vec::new(),
            in_order: 0,
            threshold: None,
            sorted: HeldRows::default(),
            node,
            spec,
            batch,
        }
    }

    /// How many rows are kept.
    fn wanted(&self) -> usize {
        self.spec.top.unwrap_or(self.spec.needed).try_into().unwrap_or(usize::MAX)
    }

    /// The rows that do not lose to the threshold on the first key. Most do, and their other columns are never read.
    fn contenders(&self) -> Vec<u32> {
        let Some(threshold) = &self.threshold else { return (0..self.batch.len as u32).collect() };
        let (layout, first) = (&self.spec.layout, self.spec.order[0]);
        let (slot, field) = (layout.slots[first.place], &layout.fields[first.place]);
        let cells = &self.batch.vectors[slot];
        let bound = layout.cell(threshold, first.place);
        match bound.filter(|_| field.has_ordered_words() && !cells.has_nulls()) {
            Some(bound) if first.descending => self.batch.places_within(slot, bound..=i64::MAX),
            Some(bound) => self.batch.places_within(slot, i64::MIN..=bound),
            None => places_where(cells.len(), |row| first.compare(field, cells.cell(row), bound).is_le()),
        }
    }

    /// Adds the batch's rows that beat the threshold, and returns how many did.
    fn admit(&mut self) -> usize {
        let Spec { layout, order, .. } = &self.spec;
        let contenders = self.contenders();
        if contenders.is_empty() {
            return 0;
        }
        self.batch.keep(&contenders);
        let before = self.candidates.len();
        for row in layout.pack(&self.batch, &mut self.packed).chunks_exact(layout.width) {
            if self.threshold.as_ref().is_none_or(|threshold| layout.compare(order, row, threshold).is_lt()) {
                self.candidates.extend_from_slice(row);
            }
        }
        (self.candidates.len() - before) / layout.width
    }

    /// A few rows are cut back whenever one is added. Many wait until they have doubled, since cutting sorts them.
    fn is_due(&self) -> bool {
        let held = self.candidates.len() / self.spec.layout.width;
        let enough = if self.wanted() <= BATCH_ROWS { self.wanted() } else { self.wanted().saturating_mul(2) };
        held > self.in_order && held >= enough
    }

    fn cut_back(&mut self) {
        let width = self.spec.layout.width;
        self.candidates = self.spec.layout.top(&self.spec.order, &self.candidates, self.wanted());
        self.in_order = self.candidates.len() / width;
        self.threshold =
            self.candidates.rchunks_exact(width).next().filter(|_| self.in_order == self.wanted()).map(<[i64]>::to_vec);
    }

    fn keys_of(&self, row: &[i64]) -> String {
        let layout = &self.spec.layout;
        excerpt(&joined(
            self.spec.order.iter().map(|key| layout.fields[key.place].text(layout.cell(row, key.place))),
            ", ",
        ))
    }

    fn step(&self) -> Step {
        let layout = &self.spec.layout;
        let first = self.spec.order[0].place;
        let threshold = |row: &Vec<i64>| Threshold {
            keys: self.keys_of(row),
            level: layout.cell(row, first).and_then(|word| layout.fields[first].magnitude(word)),
        };
        Step {
            seen: self.seen,
            admitted: self.admitted,
            batch_rows: 0,
            batch_admitted: 0,
            threshold: self.threshold.as_ref().filter(|_| self.spec.top.is_some()).map(threshold),
            raised_from: None,
            listed: self
                .candidates
                .chunks_exact(layout.width)
                .take(self.in_order.min(LISTED))
                .map(|row| self.keys_of(row))
                .collect(),
            is_finished: false,
        }
    }

    fn key_slots(&self) -> Vec<Slot> {
        self.spec.order.iter().map(|key| self.spec.layout.slots[key.place]).collect()
    }

    fn follow_batch(&self, cx: &mut Context) {
        let Spec { layout, order, .. } = &self.spec;
        let mut packed = Vec::new();
        let rows = layout.pack(&self.batch, &mut packed);
        let beats =
            |row: usize, threshold: &[i64]| layout.compare(order, &rows[row * layout.width..], threshold).is_lt();
        let gets_in = |row: usize| self.threshold.as_ref().is_none_or(|threshold| beats(row, threshold));
        cx.follow_into(&first_rows(layout, rows, cx), &self.key_slots(), gets_in);
    }

    fn follow_order(&self, cx: &mut Context, fate: Fate) {
        let cards = cx.hold_in_order(&first_rows(&self.spec.layout, &self.candidates, cx), &self.key_slots());
        let made = if fate == Fate::Sorted { Vec::new() } else { cards };
        cx.tell(fate, None, 0..0, made);
    }

    fn take_batch(&mut self, cx: &mut Context) {
        let batch_rows = self.batch.len as u64;
        self.seen += batch_rows;
        let is_followed = cx.follows(0);
        if is_followed {
            self.follow_batch(cx);
        }
        let batch_admitted = if self.wanted() == 0 { 0 } else { self.admit() as u64 };
        self.admitted += batch_admitted;
        cx.work += batch_rows + 8 * batch_admitted;
        let before = self.threshold.clone();
        if self.is_due() {
            self.cut_back();
            if is_followed && self.spec.top.is_some() {
                self.follow_order(cx, Fate::Sorted);
            }
        }
        if self.spec.top.is_some() {
            let has_moved = before != self.threshold;
            cx.trace.record_detail(self.node, if has_moved { Weight::Decision } else { Weight::Routine }, || {
                let raised_from = before.filter(|_| has_moved).map(|row| self.keys_of(&row));
                Step { batch_rows, batch_admitted, raised_from, ..self.step() }
            });
        }
    }
}

impl Operator for Sort {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if self.input.pull(cx, &mut self.batch)? == Flow::More {
            if self.batch.len > 0 {
                self.take_batch(cx);
            }
            return Ok(false);
        }
        self.cut_back();
        if cx.followed().is_some() {
            self.follow_order(cx, Fate::Finished(Vec::new()));
        }
        cx.trace.record_detail(self.node, Weight::Verdict, || Step { is_finished: true, ..self.step() });
        let count = self.seen.min(self.spec.top.unwrap_or(u64::MAX));
        self.sorted = HeldRows::new(&self.spec.layout, core::mem::take(&mut self.candidates), count);
        Ok(true)
    }

    fn unread(&self) -> Unread {
        self.sorted.unread()
    }

    fn open(&mut self) -> Segment {
        self.sorted.open()
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        Ok(self.sorted.pull(&self.spec.layout, out))
    }

    fn measure(&self, meter: &mut Meter) {
        meter.add(&self.candidates);
        self.sorted.measure(meter);
    }
}
