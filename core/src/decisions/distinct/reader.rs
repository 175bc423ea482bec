//! Reads one segment into a table of its distinct values.

use super::Model;
use super::model::docs_to_show;
use super::operator::{Shared, Source};
use super::table::DistinctTable;
use crate::exec::{Context, Flow, Segment, Stream};
use crate::prelude::*;

/// Pinot reads a segment in batches of this many docs, and the batch that fills the table counts whole.
const DOCS_PER_BATCH: u64 = 10_000;

/// The count of docs at the end of the batch that a doc is in.
fn batch_end(doc: u64) -> u64 {
    doc.max(1).next_multiple_of(DOCS_PER_BATCH)
}

/// A segment's table, with the docs that were scanned to make it.
pub(super) struct Scanned {
    pub segment: Segment,
    pub table: DistinctTable,
    /// Docs that passed the filter, as in Pinot's `numDocsScanned`.
    pub docs: u64,
}

pub(super) struct Reader {
    pub scanned: Scanned,
    /// Once the table is full: the doc count at which the batch that filled it ends.
    last_doc: Option<u64>,
}

impl Reader {
    /// Begins the input's next segment. Segments tend to be alike, so its table starts at the size of the one `before`.
    pub fn open(input: &mut Stream, shared: &Shared, before: Option<&Scanned>) -> Self {
        let mut table = shared.new_table();
        if let Some(before) = before {
            table.values = before.table.values.emptied();
        }
        Self { scanned: Scanned { segment: input.open(), table, docs: 0 }, last_doc: None }
    }

    /// Takes one batch, and says whether the table is finished.
    pub fn step(&mut self, input: &mut Stream, shared: &mut Shared, cx: &mut Context) -> Result<bool> {
        if let Some(described) = &shared.source.described {
            self.model(described, shared, cx);
            return Ok(true);
        }
        let Shared { spec, config, batch, packed, source: Source { node: source, on_scan, .. }, .. } = shared;
        let Scanned { table, docs, .. } = &mut self.scanned;
        let returned_before = cx.trace.counters.returned[*source];
        if input.pull(cx, batch)? == Flow::End {
            table.trim(spec, config.cap());
            return Ok(true);
        }
        let docs_before = *docs;
        *docs += cx.trace.counters.returned[*source] - returned_before;
        cx.work += batch.len as u64;
        if self.last_doc.is_none() {
            let taken = table.add(spec, spec.layout.pack(batch, packed), config.cap()) as u64;
            if table.is_satisfied(spec, config.cap()) {
                self.last_doc = Some(if *on_scan { batch_end(docs_before + taken) } else { *docs });
            }
        }
        let Some(last_doc) = self.last_doc.filter(|last_doc| last_doc <= docs) else { return Ok(false) };
        // The scan's batches do not end where Pinot's do, so the docs past that end count as never read.
        let beyond = *docs - last_doc;
        *docs = last_doc;
        cx.trace.counters.take_back(*source, beyond);
        Ok(true)
    }

    /// Gives the table the values that a described segment is expected to have, and counts the docs that this takes.
    fn model(&mut self, described: &Model, shared: &Shared, cx: &mut Context) {
        let Scanned { segment, table, docs } = &mut self.scanned;
        let cap = shared.config.cap();
        let mut values = described.segment(segment.number);
        let held = values.count();
        values.cap(cap);
        table.add_share(&values, cap);
        if described.counts.from_dictionary {
            return;
        }
        *docs = docs_to_show(cap, held).map_or(segment.rows, batch_end).min(segment.rows);
        cx.trace.counters.count_read(shared.source.node, *docs);
        cx.trace.counters.returned[shared.source.node] += *docs;
    }
}
