//! A hash join as an operator of the query. It reads its build side while it is prepared, and then streams.

use core::cell::{OnceCell, RefCell};

use super::build::{Builder, HashTable};
use super::matches::Matches;
use super::probe::Probe;
use super::{Spec, follow};
use crate::batch::Batch;
use crate::decisions::join::{Cancellation, Cause, Coordinator, HotKey};
use crate::exec::{Context, Flow, Gather, Meter, Monitor, NodeId, Operator, Segment, Stream, Tallies, Unread};
use crate::operators::runtime_filter::RuntimeFilter;
use crate::prelude::*;

/// How many of the hottest keys a summary lists.
pub(crate) const HOT_KEYS: usize = 5;

/// What a join has to say of its keys when the run has ended.
pub struct Keys {
    /// The heap that its hash table holds.
    pub bytes: u64,
    pub hottest: Vec<HotKey>,
}

/// What the copies of one join on all servers share.
struct Shared {
    spec: Rc<Spec>,
    /// The join's place among the coordinator's.
    place: usize,
    coordinator: Rc<RefCell<Coordinator>>,
    table: OnceCell<HashTable>,
    filters: Vec<Rc<RuntimeFilter>>,
}

pub struct Join {
    shared: Rc<Shared>,
    input: Stream,
    /// Only the first server reads the build side.
    build_side: Option<Gather>,
    builder: Option<Builder>,
    batch: Batch,
    probe: Probe,
    matches: Matches,
    /// A right or full join has one more segment, for the build rows that had no match.
    is_in_last_segment: bool,
    has_returned_unmatched: bool,
}

impl Join {
    /// The join on each server, given the streams of its probe side and of its build side.
    pub fn on_servers(
        node: NodeId,
        spec: Rc<Spec>,
        [mut inputs, build_side]: [Vec<Stream>; 2],
        filters: Vec<Rc<RuntimeFilter>>,
        coordinator: Rc<RefCell<Coordinator>>,
        batch: &Batch,
    ) -> Vec<Self> {
        // Only the keys are needed to find a row's partners, unless those are searched for by ranges.
        if spec.ranges.is_none() {
            let keys = Vec::from_iter(spec.keys.iter().flat_map(|key| key.probe.slots()));
            inputs.iter_mut().for_each(|input| input.defer_all_but(&keys));
        }
        let place = coordinator.borrow().watched.place_of(node).unwrap_or_default();
        let shared = Rc::new(Shared { spec, place, coordinator, table: OnceCell::new(), filters });
        let mut build_side = Some(Gather::new(build_side));
        let on_server = |input| Self {
            shared: shared.clone(),
            input,
            build_side: build_side.take(),
            builder: None,
            batch: batch.clone(),
            probe: Probe::default(),
            matches: Matches::default(),
            is_in_last_segment: false,
            has_returned_unmatched: false,
        };
        inputs.into_iter().map(on_server).collect()
    }

    /// With unique keys required, cancels the query if a row matches several. `matches` has each row's count.
    fn refuse_duplicates(&self, table: &HashTable, matches: impl Iterator<Item = u32>, cx: &mut Context) {
        let mut coordinator = self.shared.coordinator.borrow_mut();
        if !coordinator.settings.unique_keys || coordinator.has_cancelled() {
            return;
        }
        let Some((&id, matches)) = self.probe.key_ids.iter().zip(matches).find(|&(_, matches)| matches > 1) else {
            return;
        };
        table.count_hits(&[id]);
        let cause = Cause::Duplicate { key: table.key_text(&self.shared.spec, id as usize), matches: matches.into() };
        coordinator.note_fan_out(matches);
        coordinator.refuse(Cancellation { cause, join: self.shared.place }, &mut cx.trace);
    }

    fn take_batch(&mut self, table: &HashTable, cx: &mut Context) -> Result<Flow> {
        let Shared { spec, place, coordinator, .. } = &*self.shared;
        let flow = self.input.pull(cx, &mut self.batch)?;
        cx.work += self.batch.len as u64;
        self.probe.look_up(spec, table, &self.batch)?;
        follow::probe_rows(spec, table, &self.batch, cx)?;
        if spec.is_plain() {
            self.refuse_duplicates(table, self.probe.match_counts(table), cx);
        } else {
            self.matches.begin_batch(spec, table, &self.probe);
        }
        if spec.needs_no_pairs() {
            coordinator.borrow_mut().note_probed(*place, self.batch.offered() as u64);
        }
        Ok(flow)
    }

    /// Makes the next batch of pairs.
    fn emit_pairs(&mut self, table: &HashTable, cx: &mut Context, out: &mut Batch) -> Result<()> {
        let Shared { spec, place, coordinator, .. } = &*self.shared;
        // With no column to carry, as under COUNT(*), the pairs need only be counted.
        let is_listed = !(spec.is_plain() && spec.from_probe.is_empty() && spec.from_build.is_empty());
        let paired = self.probe.pair(spec, table, is_listed);
        self.probe.gather(spec, table, &self.batch, out);
        out.len = paired.pairs;
        cx.work += self.probe.probe_rows.len() as u64;
        coordinator.borrow_mut().note_probed(*place, paired.probe_rows_begun);
        if spec.is_plain() {
            coordinator.borrow_mut().note_fan_out(paired.most_matches);
        } else {
            self.matches.test_pairs(spec, table, &self.probe, out)?;
        }
        if !spec.kind.pairs() {
            self.probe.leave_matched_row(&self.matches.counts);
        }
        Ok(())
    }

    /// Returns the probe rows that stand alone, now that all their pairs have been tested.
    fn emit_probe_rows(&mut self, table: &HashTable, cx: &mut Context, out: &mut Batch) {
        let Shared { spec, coordinator, .. } = &*self.shared;
        let most = self.matches.counts.iter().copied().max().unwrap_or_default();
        coordinator.borrow_mut().note_fan_out(if spec.kind.pairs() { most } else { most.min(1) });
        if spec.kind.pairs() {
            self.refuse_duplicates(table, self.matches.counts.iter().copied(), cx);
        }
        self.matches.finish_batch(spec, &self.batch, out);
    }
}

impl Operator for Join {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        let build_side = self.build_side.iter_mut().flat_map(Gather::streams);
        [&mut self.input].into_iter().chain(build_side).collect()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        let Some(build_side) = &mut self.build_side else { return Ok(true) };
        let Shared { spec, table, filters, .. } = &*self.shared;
        let has_ended = build_side.pull(cx, &mut self.batch)? == Flow::End;
        cx.work += self.batch.len as u64;
        self.builder.get_or_insert_with(|| Builder::new(spec)).insert(spec, &self.batch)?;
        follow::build_rows(spec, &self.batch, cx)?;
        if let Some(builder) = self.builder.take_if(|_| has_ended) {
            let keys = table.get_or_init(|| builder.finish(spec)).keys.words();
            filters.iter().for_each(|filter| filter.fill(keys, spec.key_width()));
        }
        Ok(has_ended)
    }

    fn unread(&self) -> Unread {
        let unread = self.input.unread();
        let has_last_segment = self.shared.spec.kind.keeps_unmatched_build_rows() && !self.is_in_last_segment;
        Unread { segments: unread.segments + usize::from(has_last_segment), ..unread }
    }

    fn open(&mut self) -> Segment {
        self.probe.abandon();
        self.matches.has_batch = false;
        if !self.input.has_segment() {
            self.is_in_last_segment = true;
            return Segment::default();
        }
        self.input.open()
    }

    /// Either takes a batch or returns one, never both, so that a cancellation lands between two batches.
    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        let shared = self.shared.clone();
        let Some(table) = shared.table.get() else { return Ok(Flow::End) };
        if !self.probe.is_done() {
            self.emit_pairs(table, cx, out)?;
        } else if self.matches.has_batch {
            self.emit_probe_rows(table, cx, out);
        } else if !self.is_in_last_segment {
            return self.take_batch(table, cx);
        } else if !self.matches.next_unmatched(&shared.spec, table, out) {
            return Ok(Flow::End);
        } else if out.len > 0 && !core::mem::replace(&mut self.has_returned_unmatched, true) && cx.followed().is_some()
        {
            follow::unmatched_rows(&shared.spec, out, cx);
        }
        Ok(Flow::More)
    }

    fn measure(&self, meter: &mut Meter) {
        if let Some(builder) = &self.builder {
            builder.measure(meter);
        }
        if let Some(table) = self.shared.table.get().filter(|_| self.build_side.is_some()) {
            table.measure(meter);
            self.shared.filters.iter().for_each(|filter| filter.measure(meter));
        }
    }

    fn tally(&self, node: NodeId, _: &Context, tallies: &mut Tallies) {
        let Shared { spec, place, table, .. } = &*self.shared;
        let Some(table) = table.get().filter(|_| self.build_side.is_some()) else { return };
        let mut meter = Meter::default();
        table.measure(&mut meter);
        let hottest = table.hottest(spec, *place, HOT_KEYS);
        tallies.decisions.join.push((node, Keys { bytes: meter.held(), hottest }));
    }
}
