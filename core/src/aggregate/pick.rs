//! The aggregates that keep one row's value: the first or the last in some order.

use super::function::Order;
use super::{Aggregate, Function, Row, Signature, Slide};
use crate::exec::SortKey;
use crate::expr::Expr;
use crate::prelude::*;
use crate::table::Field;

#[derive(Clone)]
struct Picked {
    cell: Option<i64>,
    keys: Vec<Option<i64>>,
}

struct Pick<const SEES_NULLS: bool> {
    order: Order,
    is_last: bool,
}

impl<const SEES_NULLS: bool> Pick<SEES_NULLS> {
    /// Whether a later row, whose keys are read by their places, takes the place of the one that is held.
    fn prefers(&self, later: impl Fn(usize) -> Option<i64>, held: Option<&Picked>) -> bool {
        held.is_none_or(|held| self.order.compare(later, |key| held.keys[key]).is_lt() != self.is_last)
    }
}

impl<const SEES_NULLS: bool> Function for Pick<SEES_NULLS> {
    type State = Option<Picked>;
    const SEES_NULLS: bool = SEES_NULLS;
    const SLIDE: Slide<Self> = Slide::<Self>::Merge(|pick, held, later| {
        if later.as_ref().is_some_and(|later| pick.prefers(|key| later.keys[key], held.as_ref())) {
            held.clone_from(later);
        }
    });

    fn add(&self, held: &mut Option<Picked>, _: i64, row: Row) {
        if self.prefers(|key| row.cell(key + 1), held.as_ref()) {
            *held = Some(Picked { cell: row.cell(0), keys: self.order.keys_of(row) });
        }
    }

    fn value(&self, held: &mut Option<Picked>) -> Result<Option<i64>> {
        Ok(held.as_ref().and_then(|held| held.cell))
    }

    fn growth(&self) -> (u64, u64) {
        (32, 32)
    }
}

fn of<const SEES_NULLS: bool>(call: &Signature, value: Expr, is_last: bool) -> Result<Aggregate> {
    let result = Field { nullable: true, ..value.field.clone() };
    let (inputs, order) = call.ordered_inputs(value);
    Ok(Aggregate::new(call, Pick::<SEES_NULLS> { order, is_last }, inputs, result))
}

pub fn any_value(call: &Signature) -> Result<Aggregate> {
    of::<false>(call, call.arguments[0].clone(), false)
}

pub fn first(call: &Signature) -> Result<Aggregate> {
    of::<true>(call, call.arguments[0].clone(), false)
}

pub fn last(call: &Signature) -> Result<Aggregate> {
    of::<true>(call, call.arguments[0].clone(), true)
}

/// The first value in the order of the second argument. A row in which that is null has no place in the order.
fn by_second(call: &Signature, descending: bool) -> Result<Aggregate> {
    let key = call.arguments[1].clone();
    let value = Expr::case(vec![(key.clone().null_test(), Expr::null())], call.arguments[0].clone())?;
    let order =
        [(key, SortKey { place: 0, descending, nulls_first: false })].into_iter().chain(call.order.clone()).collect();
    of::<false>(&Signature { order, is_distinct: false, ..call.clone() }, value, false)
}

pub fn arg_min(call: &Signature) -> Result<Aggregate> {
    by_second(call, false)
}

pub fn arg_max(call: &Signature) -> Result<Aggregate> {
    by_second(call, true)
}
