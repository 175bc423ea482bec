//! MODE: the value that most rows have. Of several, it is the one that came first.

use alloc::collections::{BTreeMap, BTreeSet};
use core::cmp::Reverse;

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::prelude::*;
use crate::table::Field;

#[derive(Clone, Default)]
struct Tally {
    /// Each value's rows, and how many rows had come before its first.
    counts: BTreeMap<i64, (u64, u64)>,
    /// The same, from the rarest value to the commonest.
    ranking: BTreeSet<(u64, Reverse<u64>, i64)>,
    rows: u64,
}

impl Tally {
    fn change(&mut self, word: i64, change: i64) {
        let (count, first) = self.counts.remove(&word).unwrap_or((0, self.rows));
        self.ranking.remove(&(count, Reverse(first), word));
        self.rows += 1;
        if let count @ 1.. = count.saturating_add_signed(change) {
            self.counts.insert(word, (count, first));
            self.ranking.insert((count, Reverse(first), word));
        }
    }
}

struct Mode;

impl Function for Mode {
    type State = Tally;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|_, tally, word| tally.change(word, -1));

    fn add(&self, tally: &mut Tally, word: i64, _: Row) {
        tally.change(word, 1);
    }

    fn value(&self, tally: &mut Tally) -> Result<Option<i64>> {
        Ok(tally.ranking.last().map(|&(_, _, word)| word))
    }

    fn growth(&self) -> (u64, u64) {
        (80, u64::MAX)
    }
}

pub fn mode(call: &Signature) -> Result<Aggregate> {
    Ok(Aggregate::new(call, Mode, call.arguments.clone(), Field { nullable: true, ..call.field().clone() }))
}
