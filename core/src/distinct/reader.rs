//! Reads one segment into a table of its distinct values.

use super::Shared;
use super::table::DistinctTable;
use crate::exec::{Context, Flow, Source};
use crate::prelude::*;

/// Pinot reads a segment in batches of this many docs, and the batch that fills the table counts whole.
const DOCS_PER_BATCH: u64 = 10_000;

/// A segment's table, with the docs that were scanned to make it.
pub(super) struct Scanned {
    pub segment: usize,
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
    pub fn open(segment: usize, source: &mut dyn Source, shared: &Shared) -> Self {
        source.open(segment);
        Self { scanned: Scanned { segment, table: DistinctTable::new(&shared.output), docs: 0 }, last_doc: None }
    }

    /// Takes one batch, and says whether the table is finished.
    pub fn step(&mut self, source: &mut dyn Source, shared: &mut Shared, cx: &mut Context) -> Result<bool> {
        let Shared { output, config, batch, packed, on_scan, .. } = shared;
        let Scanned { table, docs, .. } = &mut self.scanned;
        let (docs_before, returned_before) = (*docs, cx.returned);
        if source.pull(cx, batch)? == Flow::End {
            table.trim(output, config.cap());
            return Ok(true);
        }
        *docs += cx.returned - returned_before;
        cx.work += batch.len as u64;
        if self.last_doc.is_none() {
            let taken = table.add(output, output.layout.pack(batch, packed), config.cap()) as u64;
            if table.is_satisfied(output, config.cap()) {
                let batch_end = (docs_before + taken).max(1).next_multiple_of(DOCS_PER_BATCH);
                self.last_doc = Some(if *on_scan { batch_end } else { *docs });
            }
        }
        let last_doc = self.last_doc.unwrap_or(u64::MAX);
        // The scan's batches do not end where Pinot's do, so the docs past that end count as never read.
        let beyond = docs.saturating_sub(last_doc);
        *docs -= beyond;
        cx.trace.rows_read -= beyond;
        Ok(*docs == last_doc)
    }
}
