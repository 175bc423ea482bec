//! GROUP BY, with a hash table of groups. It blocks: no group is finished until the last row has been seen.
//!
//! Each row's key is looked up in the table. A key that is new starts a group, and any other row only adds to its
//! group's accumulators. So memory follows the number of groups, and not the number of rows. The table is kept at most
//! half full, and grows when the groups pass its room. With no keys there is one group, even if there are no rows.

mod follow;

use crate::aggregate::{Aggregate, FEW_GROUPS, FewGroups, States};
use crate::batch::{Batch, Slot, Vector};
use crate::exec::{
    Context, Flow, Gather, HeldRows, Layout, Meter, NodeId, Operator, RowSet, Segment, Stream, Unread, Weight,
};
use crate::prelude::*;

/// The page lists this many of the first groups.
const LISTED: usize = 16;

pub(crate) struct Spec {
    pub keys: Layout,
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub aggregate: Aggregate,
    /// The columns that hold its inputs.
    pub inputs: Vec<Slot>,
    /// The slot that it fills.
    pub slot: Slot,
}

/// The table after a batch, or at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The rows that it has taken.
    pub rows: u64,
    /// The groups among them.
    pub groups: u64,
    /// The hash table's size.
    pub buckets: u64,
    /// The batch's rows, and the groups that they started.
    pub batch_rows: u64,
    /// The groups that the batch started.
    pub new_groups: u64,
    /// The table before the batch, if that made it grow.
    pub grown_from: Option<Size>,
    /// The first groups' keys, each with its rows so far.
    pub listed: Vec<(String, u64)>,
    /// Whether the input has ended.
    pub is_finished: bool,
}

/// How large a hash table is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// Its buckets.
    pub buckets: u64,
    /// The groups that it holds at most: half as many or, at some sizes, a quarter.
    pub room: u64,
}

pub(crate) struct Group {
    node: NodeId,
    input: Gather,
    spec: Rc<Spec>,
    batch: Batch,
    packed: Vec<i64>,
    keys: RowSet,
    /// The group of each row of the batch.
    groups: Vec<u32>,
    /// For each call, with a state for each group.
    states: Vec<Box<dyn States>>,
    rows: u64,
    listed_rows: [u64; LISTED],
    /// Only if single rows are followed.
    second: Option<follow::SecondStates>,
    output: HeldRows,
}

impl Group {
    pub fn new(node: NodeId, inputs: Vec<Stream>, spec: Rc<Spec>, batch: Batch) -> Self {
        let mut keys = RowSet::new(spec.keys.width);
        if spec.keys.slots.is_empty() {
            keys.insert(&[0]);
        }
        let mut states = Vec::from_iter(spec.calls.iter().map(|call| call.aggregate.states()));
        states.iter_mut().for_each(|states| states.grow(keys.len()));
        Self {
            input: Gather::new(inputs),
            packed: Vec::new(),
            groups: Vec::new(),
            states,
            rows: 0,
            listed_rows: [0; LISTED],
            second: None,
            output: HeldRows::default(),
            node,
            keys,
            spec,
            batch,
        }
    }

    fn add_batch(&mut self) {
        let Self { spec, batch, keys, groups, packed, states, .. } = self;
        self.rows = self.rows.saturating_add(batch.len as u64);
        let has_keys = !spec.keys.slots.is_empty();
        if has_keys {
            keys.intern_all(spec.keys.pack(batch, packed), groups);
        }
        let few = (has_keys && keys.len() <= FEW_GROUPS && !states.is_empty()).then(|| FewGroups::new(groups));
        // `COUNT(*)` comes last, since a sum's subtotals count the rows too.
        let (counts, others): (Vec<_>, Vec<_>) =
            spec.calls.iter().zip(states).partition(|(call, _)| call.inputs.is_empty());
        for (call, states) in others.into_iter().chain(counts) {
            let inputs = Vec::from_iter(call.inputs.iter().map(|&slot| &batch.vectors[slot]));
            states.grow(keys.len());
            match &few {
                Some(few) => states.add_to_few(few, &inputs),
                None if has_keys => states.add(groups, &inputs),
                None => states.add_to_first(batch.len, &inputs),
            }
        }
    }

    /// The place of `COUNT(*)`, if the query has one. The listed groups' rows then need no counting of their own.
    fn row_counts(&self) -> Option<usize> {
        self.spec.calls.iter().position(|call| call.inputs.is_empty())
    }

    fn count_listed_rows(&mut self) -> Result<()> {
        let Some(place) = self.row_counts() else {
            for &group in self.groups.iter().filter(|&&group| (group as usize) < LISTED) {
                self.listed_rows[group as usize] += 1;
            }
            return Ok(());
        };
        for group in 0..self.keys.len().min(LISTED) {
            self.listed_rows[group] = self.states[place].value(group)?.unwrap_or_default() as u64;
        }
        Ok(())
    }

    fn step(&self, new_groups: usize, grown_from: Option<Size>, is_finished: bool) -> Step {
        let has_keys = !self.spec.keys.slots.is_empty();
        let listed = (0..self.keys.len().min(LISTED)).filter(|_| has_keys);
        Step {
            rows: self.rows,
            groups: self.keys.len() as u64,
            buckets: self.keys.buckets() as u64,
            batch_rows: self.batch.len as u64,
            new_groups: new_groups as u64,
            grown_from,
            listed: listed.map(|group| (self.spec.keys.text(self.keys.row(group)), self.listed_rows[group])).collect(),
            is_finished,
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        if cx.followed().is_some() {
            self.follow_end(cx);
        }
        cx.trace.record_detail(self.node, Weight::Verdict, || self.step(0, None, true));
        let keys = core::mem::replace(&mut self.keys, RowSet::new(1));
        let groups = keys.len() as u64;
        self.output = HeldRows::new(&self.spec.keys, keys.into_words(), groups);
    }
}

impl Operator for Group {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.input.streams()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        if self.input.pull(cx, &mut self.batch)? == Flow::End {
            self.finish(cx);
            return Ok(true);
        }
        if self.batch.len == 0 {
            return Ok(false);
        }
        let groups_before = self.keys.len();
        let before = Size { buckets: self.keys.buckets() as u64, room: self.keys.room() as u64 };
        self.add_batch();
        if cx.followed().is_some() {
            self.follow_batch(cx);
        }
        cx.work += (self.groups.len() * (1 + self.states.len())) as u64;
        if cx.trace.has_details() && !self.spec.keys.slots.is_empty() {
            self.count_listed_rows()?;
            let grown_from = (self.keys.buckets() as u64 > before.buckets).then_some(before);
            let weight = if grown_from.is_some() || groups_before == 0 { Weight::Decision } else { Weight::Routine };
            cx.trace.record_detail(self.node, weight, || self.step(self.keys.len() - groups_before, grown_from, false));
        }
        Ok(false)
    }

    fn unread(&self) -> Unread {
        self.output.unread()
    }

    fn open(&mut self) -> Segment {
        self.output.open()
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let groups = self.output.coming();
        let flow = self.output.pull(&self.spec.keys, out);
        for (call, states) in self.spec.calls.iter().zip(&mut self.states) {
            let mut values = Vector::repeated(None, groups.len());
            for (row, group) in groups.clone().enumerate() {
                values.set(row, states.value(group)?);
            }
            out.vectors[call.slot] = values;
        }
        cx.work += out.len as u64;
        Ok(flow)
    }

    fn measure(&self, meter: &mut Meter) {
        meter.add_set(&self.keys);
        self.output.measure(meter);
        for (call, states) in self.spec.calls.iter().zip(&self.states) {
            states.measure(meter);
            meter.add_growing(call.aggregate.result.computed_bytes());
        }
    }
}
