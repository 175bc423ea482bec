//! The scan as an operator of the query.

use core::cell::Cell;
use core::ops::Range;

use super::{SkipRule, Step, Summary};
use crate::batch::{BATCH_ROWS, Batch, Deferred, Slot, StoredRows, Thinned, picked_from};
use crate::exec::{Context, Flow, NodeId, Operator, Segment, Stream, Tallies, Trace, Unread, Weight};
use crate::expr::Expr;
use crate::operators::followed::FOLLOWED;
use crate::operators::runtime_filter::{Counts, RuntimeFilter};
use crate::prelude::*;
use crate::table::Table;

/// What a scan puts in a slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Column(usize),
    /// Each row's number in the table.
    RowNumber,
}

pub struct Spec {
    /// The table's name, and its place among those that the query names.
    pub name: String,
    pub written: u32,
    /// The name, with the table's alias if the query has read it before.
    pub title: String,
    pub table: Rc<Table>,
    pub columns: Vec<(Slot, Origin)>,
    /// The slots among those that only the filter reads.
    pub only_tested: Vec<Slot>,
    pub filter: Option<Expr>,
    pub skip_rule: Option<SkipRule>,
}

impl Spec {
    pub fn skipped_segments(&self) -> Vec<u32> {
        (0..self.table.segments()).filter(|&segment| self.skips(segment)).map(|segment| segment as u32).collect()
    }

    pub(super) fn skips(&self, segment: usize) -> bool {
        !self.table.segment(segment).is_empty() && self.skip_rule.as_ref().is_some_and(|rule| rule.skips(segment))
    }
}

/// What the copies of one scan on all servers share.
struct Shared {
    node: NodeId,
    spec: Rc<Spec>,
    /// The filter's parts, each with the slots that it reads.
    tests: Vec<(Expr, Vec<Slot>)>,
    filters: Vec<Rc<RuntimeFilter>>,
    servers: usize,
    opened: Cell<u32>,
    skipped: Cell<u32>,
    skipped_rows: Cell<u64>,
}

/// What a pull has done, until that is recorded.
struct Pulled {
    is_first: bool,
    read: usize,
    passed: usize,
    removed: usize,
}

pub struct Scan {
    shared: Rc<Shared>,
    server: usize,
    next_segment: usize,
    unread: Unread,
    segment: usize,
    is_skipped: bool,
    /// What is left of the open segment.
    rows: Range<usize>,
    pulled: Option<Pulled>,
    /// The columns that its consumer will read for itself.
    deferred: Rc<[(Slot, usize)]>,
}

impl Scan {
    pub fn on_servers(node: NodeId, spec: Rc<Spec>, filters: Vec<Rc<RuntimeFilter>>, servers: usize) -> Vec<Self> {
        let shared = Rc::new(Shared {
            node,
            tests: spec.filter.clone().map(Expr::into_tests).unwrap_or_default(),
            filters,
            spec,
            servers,
            opened: Cell::new(0),
            skipped: Cell::new(0),
            skipped_rows: Cell::new(0),
        });
        let table = &shared.spec.table;
        let on_server = |server| {
            let dealt = (server..table.segments()).step_by(servers);
            Self {
                shared: shared.clone(),
                server,
                next_segment: server,
                unread: Unread { segments: dealt.len(), rows: dealt.map(|segment| table.docs_of(segment)).sum() },
                segment: server,
                is_skipped: false,
                rows: 0..0,
                pulled: None,
                deferred: Rc::default(),
            }
        };
        (0..servers).map(on_server).collect()
    }

    /// Each part of the filter reads its columns only for the rows that have passed the parts before it.
    fn passing(&self, run: Range<usize>, scratch: &mut Batch) -> Result<StoredRows> {
        let mut rows = self.stored(run);
        for (test, slots) in &self.shared.tests {
            let places = match test.as_range_of_words() {
                Some((tested, range)) if let Some(column) = column_of(tested, &self.shared.spec.columns) => {
                    rows.places_within(column, range)
                }
                _ => self.with_columns(&rows, slots, scratch, &|batch| test.passing(batch))?,
            };
            rows.keep(places);
            if rows.count() == 0 {
                break;
            }
        }
        Ok(rows)
    }

    /// Drops the rows that a runtime filter rules out, and says which are left if any filter was asked.
    fn thin(&self, rows: &mut StoredRows, scratch: &mut Batch) -> Result<Option<Thinned>> {
        let (offered, mut left) = (rows.count(), None);
        for filter in &self.shared.filters {
            let (key, tested) = (&filter.route.key, rows.count());
            let Some(bits) = filter.bits_for(tested).filter(|_| tested > 0) else { continue };
            let places = match column_of(key, &self.shared.spec.columns) {
                Some(column) => rows.places_among(column, bits),
                None => self.with_columns(rows, &key.slots(), scratch, &|batch| {
                    let keys = key.evaluate(batch)?;
                    let mut places = bits.places_among(&keys.words);
                    places.retain(|&place| !keys.nulls[place as usize]);
                    Ok(places)
                })?,
            };
            filter.note(tested, tested - places.len());
            left = Some(picked_from(left.as_deref(), places.clone()));
            rows.keep(places);
        }
        Ok(left.map(|places| Thinned { offered, places }))
    }

    /// Reads some columns of `rows` just for one test.
    fn with_columns(
        &self,
        rows: &StoredRows,
        slots: &[Slot],
        scratch: &mut Batch,
        test: &dyn Fn(&Batch) -> Result<Vec<u32>>,
    ) -> Result<Vec<u32>> {
        self.read(rows, &|slot| slots.contains(&slot), scratch);
        let places = test(scratch);
        slots.iter().for_each(|&slot| scratch.vectors[slot].clear());
        places
    }

    fn filter_counts(&self) -> Vec<Counts> {
        self.shared.filters.iter().map(|filter| filter.counts.get()).collect()
    }

    fn stored(&self, run: Range<usize>) -> StoredRows {
        StoredRows { table: self.shared.spec.table.clone(), run, picked: None }
    }

    fn read(&self, rows: &StoredRows, is_wanted: &dyn Fn(Slot) -> bool, out: &mut Batch) {
        out.len = rows.count();
        for &(slot, origin) in self.shared.spec.columns.iter().filter(|(slot, _)| is_wanted(*slot)) {
            let out = &mut out.vectors[slot];
            match (origin, &rows.picked) {
                (Origin::Column(column), _) => rows.read(column, out),
                (Origin::RowNumber, None) => rows.run.clone().for_each(|row| out.push(Some(row as i64))),
                (Origin::RowNumber, Some(picked)) => {
                    picked.iter().for_each(|&place| out.push(Some(rows.run.start as i64 + i64::from(place))));
                }
            }
        }
    }
}

impl Operator for Scan {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        Vec::new()
    }

    fn defer_all_but(&mut self, slots: &[Slot]) {
        let spec = &self.shared.spec;
        let deferrable = |&(slot, origin): &(Slot, Origin)| match origin {
            Origin::Column(column) if !slots.contains(&slot) && !spec.only_tested.contains(&slot) => {
                Some((slot, column))
            }
            _ => None,
        };
        self.deferred = Vec::from_iter(spec.columns.iter().filter_map(deferrable)).into();
    }

    fn unread(&self) -> Unread {
        self.unread
    }

    fn open(&mut self) -> Segment {
        let Shared { spec, servers, opened, .. } = &*self.shared;
        self.segment = self.next_segment;
        self.next_segment += servers;
        self.rows = spec.table.segment(self.segment);
        self.is_skipped = spec.skips(self.segment);
        opened.set(opened.get() + 1);
        self.unread.segments -= 1;
        let rows = spec.table.docs_of(self.segment);
        self.unread.rows -= rows;
        Segment { number: self.segment, rows }
    }

    /// To its consumer, a skipped segment is an empty one.
    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let Shared { node, spec, skipped, skipped_rows, .. } = &*self.shared;
        out.clear();
        if self.rows.is_empty() {
            return Ok(Flow::End);
        }
        let is_first = self.rows.start == spec.table.segment(self.segment).start;
        if self.is_skipped {
            skipped.set(skipped.get() + 1);
            skipped_rows.set(skipped_rows.get() + self.rows.len() as u64);
            self.rows = 0..0;
            self.pulled = Some(Pulled { is_first, read: 0, passed: 0, removed: 0 });
            return Ok(Flow::End);
        }
        let rows = self.rows.start..self.rows.end.min(self.rows.start + BATCH_ROWS);
        self.rows.start = rows.end;
        cx.work += rows.len() as u64;
        cx.trace.counters.count_read(*node, rows.len() as u64);
        if cx.follows(0) {
            let mut first = Batch::new(out.vectors.len());
            self.read(&self.stored(rows.start..rows.end.min(rows.start + FOLLOWED)), &|_| true, &mut first);
            cx.follow_test(&first, spec.filter.as_ref())?;
        }
        let mut passed = self.passing(rows.clone(), out)?;
        out.thinned = self.thin(&mut passed, out)?;
        if cx.followed.is_empty() {
            let is_deferred = |slot| self.deferred.iter().any(|(own, _)| *own == slot);
            self.read(&passed, &|slot| !spec.only_tested.contains(&slot) && !is_deferred(slot), out);
            out.deferred =
                (!self.deferred.is_empty()).then(|| Deferred { rows: passed, columns: self.deferred.clone() });
        } else {
            // A row that is followed shows its cells, whether or not anything else reads them.
            self.read(&passed, &|_| true, out);
        }
        self.pulled =
            Some(Pulled { is_first, read: rows.len(), passed: out.offered(), removed: out.offered() - out.len });
        Ok(Flow::More)
    }

    fn record(&mut self, trace: &mut Trace) {
        let Some(Pulled { is_first, read, passed, removed }) = self.pulled.take() else { return };
        let Shared { node, spec, skipped, .. } = &*self.shared;
        let asked = spec.skip_rule.as_ref().filter(|_| is_first);
        // A segment that is read is a decision only where it is the first, or follows one that was skipped.
        let follows_skip = || self.segment.checked_sub(1).is_none_or(|before| spec.skips(before));
        let is_decision = self.is_skipped || asked.is_some() && follows_skip();
        let is_last = self.rows.is_empty() && self.unread.segments == 0;
        let weight = if is_last {
            Weight::Verdict
        } else if is_decision {
            Weight::Decision
        } else {
            Weight::Routine
        };
        trace.record_detail(*node, weight, || Step {
            is_last,
            segment: self.segment as u32,
            is_skipped: self.is_skipped,
            read: read as u32,
            passed: passed as u32,
            removed: removed as u32,
            filtered: self.filter_counts(),
            reason: asked.map(|rule| rule.reason(self.segment)),
            segments_skipped: skipped.get(),
        });
    }

    /// The first server's copy speaks for all.
    fn tally(&self, _: NodeId, cx: &Context, tallies: &mut Tallies) {
        let Shared { node, spec, skipped, skipped_rows, .. } = &*self.shared;
        let rows = spec.table.docs();
        let summary = Summary {
            rows,
            rows_unreached: rows - skipped_rows.get() - cx.trace.counters.read[*node],
            node: *node,
            table: spec.name.clone(),
            written: spec.written,
            segments: spec.table.segments() as u32,
            segments_skipped: skipped.get(),
            rows_read: cx.trace.counters.read[*node],
            rows_returned: cx.trace.counters.returned[*node],
            filtered: self.filter_counts(),
        };
        tallies.scans.extend((self.server == 0).then_some(summary));
    }
}

/// The table's column that an expression is, if it is just one of those that a scan reads.
pub(super) fn column_of(expr: &Expr, columns: &[(Slot, Origin)]) -> Option<usize> {
    match columns.iter().find(|(slot, _)| expr.as_slot() == Some(*slot))? {
        &(_, Origin::Column(column)) => Some(column),
        _ => None,
    }
}
