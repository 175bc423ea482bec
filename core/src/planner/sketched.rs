//! Finds the columns whose values come from a sketch, so that a page can say that they are estimates.

use super::Planner;
use super::relation::{Relation, Slots, Step};
use crate::aggregate::Aggregate;
use crate::batch::Slot;
use crate::operators::sorted_window::Function;
use crate::prelude::*;

impl Planner<'_> {
    /// The places of those among a result's columns. Whatever is computed from an estimate is one too.
    pub(super) fn sketched_columns(&self, relation: &Relation, columns: &[Slot]) -> Vec<usize> {
        let mut sketched = Slots::new();
        self.stored.iter().for_each(|stored| self.add_sketched(&stored.relation, &mut sketched));
        self.add_sketched(relation, &mut sketched);
        (0..columns.len()).filter(|&place| sketched.contains(&columns[place])).collect()
    }

    fn add_sketched(&self, relation: &Relation, sketched: &mut Slots) {
        relation.inputs.iter().for_each(|input| self.add_sketched(input, sketched));
        let mut add = |slot: Slot, sources: &[Slot], aggregate: Option<&Aggregate>| {
            if aggregate.is_some_and(Aggregate::is_estimate) || sources.iter().any(|source| sketched.contains(source)) {
                sketched.insert(slot);
            }
        };
        match &relation.step {
            Step::Project { computed, .. } => computed.iter().for_each(|(slot, expr)| add(*slot, &expr.slots(), None)),
            Step::Group { calls, .. } => {
                calls.iter().for_each(|call| add(call.slot, &call.inputs, Some(&call.aggregate)))
            }
            Step::Stream { calls, .. } => calls.iter().for_each(|call| add(call.slot, call.argument.as_slice(), None)),
            Step::Partition { calls, .. } => {
                for call in calls {
                    let aggregate =
                        if let Function::Aggregate(aggregate) = &call.function { Some(aggregate) } else { None };
                    add(call.slot, &call.arguments, aggregate);
                }
            }
            Step::Recall { place, slots } => {
                slots
                    .iter()
                    .zip(&self.stored[*place].columns)
                    .for_each(|(slot, stored)| add(*slot, &[stored.slot], None));
            }
            _ => {}
        }
    }
}
