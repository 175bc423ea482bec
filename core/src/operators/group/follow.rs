//! Follows single rows into their groups.
//!
//! The real states take a whole batch at once. So the first rows are also added, one at a time, to second states of the
//! same functions. A sketch's first group is also worked out exactly, to be shown beside its estimate.

use super::{Call, Group};
use crate::aggregate::States;
use crate::batch::{Batch, Vector, places_where};
use crate::exec::Context;
use crate::operators::followed::{Card, Entry, FOLLOWED, Fate, Sketched, row_alone};
use crate::prelude::*;
use crate::text::{excerpt, joined};

type AnyStates = Box<dyn States>;

/// The exact aggregate holds its values, so it is given up past this many rows.
const MOST_EXACT_ROWS: usize = 2_000_000;

pub(super) struct SecondStates {
    /// For each call.
    one_by_one: Vec<Box<dyn States>>,
    exact: Vec<Option<Box<dyn States>>>,
    exact_rows: usize,
}

impl SecondStates {
    pub fn new(calls: &[Call]) -> Self {
        let exact = |call: &Call| call.aggregate.exact.as_ref().map(|exact| exact.states());
        let one_by_one = calls.iter().map(|call| call.aggregate.states()).collect();
        Self { one_by_one, exact: calls.iter().map(exact).collect(), exact_rows: 0 }
    }
}

fn inputs_of<'a>(call: &Call, batch: &'a Batch) -> Vec<&'a Vector> {
    call.inputs.iter().map(|&slot| &batch.vectors[slot]).collect()
}

/// Such as `COUNT 3`, or `AVG 12 ÷ 3`.
fn state_text(call: &Call, states: &mut dyn States, group: usize) -> String {
    let result = &call.aggregate.result;
    let state = states.text(group).unwrap_or_else(|| result.label(states.value(group).ok().flatten()));
    // A sketch's name is long, and its state says what it is.
    let name = result.name.split('(').next().filter(|_| !call.aggregate.is_estimate());
    excerpt(&joined(name.into_iter().chain([state.as_str()]), " "))
}

impl Group {
    /// The batch has been added, so each of its rows has its group.
    pub(super) fn follow_batch(&mut self, cx: &mut Context) {
        let Self { spec, batch, groups, second, .. } = self;
        let second = second.get_or_insert_with(|| SecondStates::new(&spec.calls));
        let group_of = |row: usize| groups.get(row).map_or(0, |&group| group as usize);
        for (row, number) in cx.rows_to_follow(0, batch) {
            let (alone, group) = (row_alone(batch, row), group_of(row));
            let card = cx.card(batch, (row, number), &spec.keys.slots);
            let added = |(call, states): (&Call, &mut Box<dyn States>)| {
                states.grow(group + 1);
                states.add(&[group as u32], &inputs_of(call, &alone));
                state_text(call, &mut **states, group)
            };
            let parts = spec.calls.iter().zip(&mut second.one_by_one).map(added).collect();
            let Some(followed) = cx.followed() else { return };
            let is_new = group == followed.state.len();
            let key = if spec.keys.slots.is_empty() { "all".into() } else { card.key.clone() };
            followed.state.resize(followed.state.len().max(group + 1), Entry::default());
            followed.state[group] = Entry { card: Card { key, ..Card::default() }, parts, more: 0 };
            cx.tell(Fate::Grouped { is_new }, Some(card), group..group + 1, Vec::new());
        }
        if second.exact.iter().any(Option::is_some) {
            let mut own = batch.clone();
            own.keep(&places_where(batch.len, |row| group_of(row) == 0));
            second.exact_rows += own.len;
            for (call, exact) in spec.calls.iter().zip(&mut second.exact) {
                exact.take_if(|_| second.exact_rows > MOST_EXACT_ROWS);
                exact.iter_mut().for_each(|exact| exact.grow(1));
                exact.iter_mut().for_each(|exact| exact.add_to_first(own.len, &inputs_of(call, &own)));
            }
        }
    }

    /// Tells of the first groups as all their rows have left them.
    pub(super) fn follow_end(&mut self, cx: &mut Context) {
        let Self { spec, keys, states, second, .. } = self;
        let (mut entries, mut made) = (Vec::new(), Vec::new());
        for group in 0..keys.len().min(FOLLOWED) {
            let key = if spec.keys.slots.is_empty() { "all".into() } else { spec.keys.text(keys.row(group)) };
            let (mut parts, mut values) = (Vec::new(), Vec::new());
            for (call, states) in spec.calls.iter().zip(states.iter_mut()) {
                parts.push(state_text(call, &mut **states, group));
                values.push(call.aggregate.result.label(states.value(group).ok().flatten()));
            }
            entries.push(Entry { card: Card { key: key.clone(), ..Card::default() }, parts, more: 0 });
            made.push(Card { number: 0, key, rest: excerpt(&joined(values, ", ")) });
        }
        let exact = second.iter_mut().flat_map(|second| &mut second.exact);
        let sketched = |((call, states), exact): ((&Call, &mut AnyStates), &mut Option<AnyStates>)| {
            let number = |field: &crate::table::Field, states: &mut dyn States| field.magnitude(states.value(0).ok()??);
            let exact_field = &call.aggregate.exact.as_ref()?.result;
            Some(Sketched {
                title: call.aggregate.result.name.clone(),
                keeps: states.text(0)?,
                estimate: number(&call.aggregate.result, &mut **states)?,
                bounds: states.bounds(0),
                truth: exact.as_mut().and_then(|exact| number(exact_field, &mut **exact)),
            })
        };
        let sketches = spec.calls.iter().zip(states).zip(exact).filter_map(sketched).collect();
        cx.followed().into_iter().for_each(|followed| followed.state = core::mem::take(&mut entries));
        cx.tell(Fate::Finished(sketches), None, 0..0, made);
    }
}
