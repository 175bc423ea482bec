//! MIN and MAX. False is less than true, so BOOL_AND and BOOL_OR are those too.

use core::cmp::Ordering;
use core::hint::select_unpredictable;

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::expr::Expr;
use crate::prelude::*;
use crate::table::Field;

struct Extreme {
    field: Field,
    beats: Ordering,
}

impl Extreme {
    #[inline]
    fn take(&self, best: &mut Option<i64>, word: i64) {
        let held = best.unwrap_or(word);
        // Whether a row is a new extreme cannot be predicted, so the word is selected without a branch.
        *best = Some(select_unpredictable(self.field.compare(word, held) == self.beats, word, held));
    }
}

impl Function for Extreme {
    type State = Option<i64>;
    const SLIDE: Slide<Self> =
        Slide::<Self>::Merge(|extreme, best, later| later.iter().for_each(|&word| extreme.take(best, word)));

    #[inline]
    fn add(&self, best: &mut Option<i64>, word: i64, _: Row) {
        self.take(best, word);
    }

    fn peek(best: &Option<i64>) -> i64 {
        best.unwrap_or_default()
    }

    fn value(&self, best: &mut Option<i64>) -> Result<Option<i64>> {
        Ok(*best)
    }
}

fn of(call: &Signature, input: Expr, beats: Ordering) -> Result<Aggregate> {
    let field = Field { nullable: true, ..input.field.clone() };
    Ok(Aggregate::new(call, Extreme { field: field.clone(), beats }, vec![input], field))
}

pub fn min(call: &Signature) -> Result<Aggregate> {
    of(call, call.arguments[0].clone(), Ordering::Less)
}

pub fn max(call: &Signature) -> Result<Aggregate> {
    of(call, call.arguments[0].clone(), Ordering::Greater)
}

pub fn all_true(call: &Signature) -> Result<Aggregate> {
    of(call, call.arguments[0].clone().condition()?, Ordering::Less)
}

pub fn any_true(call: &Signature) -> Result<Aggregate> {
    of(call, call.arguments[0].clone().condition()?, Ordering::Greater)
}
