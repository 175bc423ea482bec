//! Folds the rows that are due into their key's accumulators, and sends them on.

use super::spec::BufferedRow;
use super::state::{Accumulators, Rows};
use super::{DETAILED_ROWS, Side, Spec};
use crate::batch::Batch;
use crate::hash::mix;
use crate::query::Frame;

/// Stands for a null aggregate in a digest.
const NULL_IN_DIGEST: u64 = u64::MAX / 3;

pub(super) struct Emitter<'a> {
    pub spec: &'a Spec,
    pub side: &'a mut Side,
    /// When the instance gets to this timer.
    pub now: i64,
    /// A version that runs only for comparison has none.
    pub out: Option<&'a mut Batch>,
}

impl Emitter<'_> {
    /// Emits the rows of one key and rowtime.
    pub fn emit(&mut self, mut accumulators: Accumulators, rows: Rows) {
        let accumulators = &mut accumulators;
        match self.spec.frame {
            // Each row sees itself and the rows before it.
            Frame::Rows => {
                for row in rows {
                    self.add(accumulators, row);
                    self.send(accumulators, row);
                }
            }
            // Each row sees all the rows of its rowtime.
            Frame::Range => {
                rows.clone().for_each(|row| self.add(accumulators, row));
                rows.for_each(|row| self.send(accumulators, row));
            }
        }
    }

    #[inline]
    fn add(&self, accumulators: &mut Accumulators, row: BufferedRow) {
        for (call, states) in self.spec.aggregates.iter().zip(&mut *accumulators.states) {
            // COUNT(*) counts a cell that is never null.
            let cell = call.argument.map_or(Some(0), |place| self.spec.row.cell(row.0, place));
            states.add_cell(accumulators.key, cell);
        }
    }

    #[inline]
    fn send(&mut self, accumulators: &mut Accumulators, row: BufferedRow) {
        let Spec { aggregates, row: layout, carried, .. } = self.spec;
        let mut digest = mix(row.number() + 1);
        for (call, states) in aggregates.iter().zip(&mut *accumulators.states) {
            // None of the aggregates that stream can fail.
            let cell = states.value(accumulators.key).unwrap_or_default();
            digest = mix(digest ^ cell.map_or(NULL_IN_DIGEST, |word| word as u64));
            if let Some(out) = &mut self.out {
                out.vectors[call.slot].push(cell);
            }
        }
        if let Some(out) = &mut self.out {
            for place in 0..*carried {
                out.vectors[layout.slots[place]].push(layout.cell(row.0, place));
            }
            out.len += 1;
        }

        let waited = self.now.abs_diff(row.arrived_at());
        self.side.counters.record_emitted(waited);
        self.side.digest = self.side.digest.wrapping_add(digest);
        if row.number() < DETAILED_ROWS {
            self.side.emitted_rows |= 1 << row.number();
        }
    }
}
