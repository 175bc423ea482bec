//! What has become of each row's pairs, for the joins that must know: outer ones, and those with a condition.

use super::build::HashTable;
use super::probe::Probe;
use super::{Kind, Mark, MarkTest, Spec};
use crate::batch::{BATCH_ROWS, Batch, Vector, places_where};
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Matches {
    /// For each row of the probe batch, and whether there is one whose own rows are still to be returned.
    pub counts: Vec<u32>,
    pub has_batch: bool,
    /// For a mark: whether a null might have been the row's match.
    is_uncertain: Vec<bool>,
    /// For a right or full join, which runs on one server.
    is_build_row_matched: Vec<bool>,
    next_build_row: usize,
}

impl Matches {
    pub fn begin_batch(&mut self, spec: &Spec, table: &HashTable, probe: &Probe) {
        let rows = probe.key_ids.len();
        self.has_batch = probe.offered > 0;
        self.counts = if spec.needs_no_pairs() { probe.match_counts(table).collect() } else { vec![0; rows] };
        self.is_uncertain = match &spec.mark {
            Some(Mark { test: MarkTest::Key, .. }) => {
                probe.is_void.iter().map(|&is_null| table.has_void_key || is_null && table.null_row > 0).collect()
            }
            _ => vec![false; rows],
        };
    }

    /// `pairs` holds the pairs that `probe` has just made. It is left with those that the join returns.
    pub fn test_pairs(&mut self, spec: &Spec, table: &HashTable, probe: &Probe, pairs: &mut Batch) -> Result<()> {
        let passing = match &spec.condition {
            Some(condition) => condition.passing(pairs)?,
            None => (0..pairs.len as u32).collect(),
        };
        pairs.keep(&passing);
        let truths = match &spec.mark {
            Some(Mark { test: MarkTest::Pairs(test), .. }) => test.evaluate(pairs)?.into_owned(),
            _ => Vector::repeated(Some(1), pairs.len),
        };
        for (&pair, truth) in passing.iter().zip(truths.cells()) {
            let row = probe.probe_rows[pair as usize] as usize;
            self.counts[row] += u32::from(truth == Some(1));
            self.is_uncertain[row] |= truth.is_none();
            if spec.kind == Kind::Single && self.counts[row] > 1 {
                let message =
                    "A subquery that stands for one value returned more than one row. Aggregate it, or use IN.";
                return Err(Error::new(ErrorKind::Data, "query", message));
            }
        }
        if spec.kind.keeps_unmatched_build_rows() {
            self.is_build_row_matched.resize(table.null_row as usize, false);
            passing.iter().for_each(|&pair| self.is_build_row_matched[probe.build_rows[pair as usize] as usize] = true);
        }
        if !spec.kind.pairs() {
            pairs.clear();
        }
        Ok(())
    }

    /// Once all of a batch's pairs are tested: the probe rows that are returned on their own.
    pub fn finish_batch(&mut self, spec: &Spec, batch: &Batch, out: &mut Batch) {
        let counts = core::mem::take(&mut self.counts);
        self.has_batch = false;
        let returns_matched = matches!(spec.kind, Kind::Semi | Kind::Mark);
        let returns_unmatched = !matches!(spec.kind, Kind::Inner | Kind::Right | Kind::Semi);
        let is_returned = |count: u32| (count > 0) & returns_matched | (count == 0) & returns_unmatched;
        let rows = places_where(counts.len(), |row| is_returned(counts[row]));
        out.len = rows.len();
        out.gather(batch, &spec.from_probe, Some(&rows));
        spec.from_build.iter().for_each(|&slot| out.vectors[slot] = Vector::repeated(None, rows.len()));
        if let Some(mark) = &spec.mark {
            let truth =
                |(&count, &is_uncertain): (&u32, &bool)| (count > 0 || !is_uncertain).then_some((count > 0).into());
            out.vectors[mark.slot] = counts.iter().zip(&self.is_uncertain).map(truth).collect();
        }
    }

    /// Once the probe side has ended: the next build rows that had no match. It returns whether there were any left.
    pub fn next_unmatched(&mut self, spec: &Spec, table: &HashTable, out: &mut Batch) -> bool {
        let first = self.next_build_row;
        self.next_build_row = (first + BATCH_ROWS).min(table.null_row as usize);
        let is_unmatched = |&row: &u32| self.is_build_row_matched.get(row as usize) != Some(&true);
        let rows = Vec::from_iter((first as u32..self.next_build_row as u32).filter(is_unmatched));
        out.len = rows.len();
        spec.from_probe.iter().for_each(|&slot| out.vectors[slot] = Vector::repeated(None, rows.len()));
        spec.from_build.iter().zip(&table.columns).for_each(|(&slot, column)| out.vectors[slot].gather(column, &rows));
        first < self.next_build_row
    }
}
