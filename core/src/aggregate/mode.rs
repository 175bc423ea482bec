//! MODE: the value that most rows have. Of several, it is the first in the call's order, or else the one that came first.

use alloc::collections::{BTreeMap, BTreeSet};
use core::cmp::Reverse;

use super::quantile::Ranked;
use super::{Aggregate, Function, Row, Signature, Slide};
use crate::prelude::*;
use crate::table::Field;

/// Of values with as many rows, the one with the least of these wins.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    Arrival(u64),
    Ascending(Ranked),
    Descending(Reverse<Ranked>),
}

#[derive(Clone, Default)]
struct Tally {
    /// Each value's rows, and its place among values with as many.
    counts: BTreeMap<i64, (u64, Tie)>,
    /// The same, from the commonest value to the rarest.
    ranking: BTreeSet<(Reverse<u64>, Tie, i64)>,
    changes: u64,
}

struct Mode {
    field: Rc<Field>,
    /// If the call has an order.
    is_descending: Option<bool>,
}

impl Mode {
    fn change(&self, tally: &mut Tally, word: i64, change: i64) {
        let (count, tie) = tally.counts.remove(&word).unwrap_or_else(|| match self.is_descending {
            None => (0, Tie::Arrival(tally.changes)),
            Some(false) => (0, Tie::Ascending(Ranked(word, self.field.clone()))),
            Some(true) => (0, Tie::Descending(Reverse(Ranked(word, self.field.clone())))),
        });
        tally.ranking.remove(&(Reverse(count), tie.clone(), word));
        tally.changes += 1;
        if let count @ 1.. = count.saturating_add_signed(change) {
            tally.counts.insert(word, (count, tie.clone()));
            tally.ranking.insert((Reverse(count), tie, word));
        }
    }
}

impl Function for Mode {
    type State = Tally;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|mode, tally, word| mode.change(tally, word, -1));

    fn add(&self, tally: &mut Tally, word: i64, _: Row) {
        self.change(tally, word, 1);
    }

    fn value(&self, tally: &mut Tally) -> Result<Option<i64>> {
        Ok(tally.ranking.first().map(|&(_, _, word)| word))
    }

    fn growth(&self) -> (u64, u64) {
        (120, u64::MAX)
    }
}

pub fn mode(call: &Signature) -> Result<Aggregate> {
    let mode =
        Mode { field: Rc::new(call.field().clone()), is_descending: call.order.first().map(|(_, key)| key.descending) };
    Ok(Aggregate::new(call, mode, call.arguments.clone(), Field { nullable: true, ..call.field().clone() }))
}
