//! Puts comma joins in order: again and again, it joins the two relations whose join is expected to be smallest.
//!
//! Two that an equality connects come before two that only some other condition does, and a cross join comes last. The
//! smaller of the two is the build side.

use super::Planner;
use super::relation::{Condition, Relation, Slots, Step};
use crate::operators::hash_join::Kind;
use crate::prelude::*;

/// A relation that has yet to be joined.
struct Member {
    relation: Relation,
    outputs: Slots,
    rows: f64,
    /// The places in FROM of the tables in it, in the order in which they run.
    places: Vec<usize>,
}

/// From the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Equality,
    OtherCondition,
    None,
}

impl Planner<'_> {
    /// The conditions that are left above a product become those of its joins.
    pub(super) fn order_products(&mut self, mut relation: Relation, as_written: bool) -> Relation {
        let is_product = |relation: &Relation| matches!(relation.step, Step::Product { .. });
        match &mut relation.step {
            Step::Product { .. } => self.order_product(relation, Vec::new(), as_written),
            Step::Filter(conditions) if is_product(&relation.inputs[0]) => {
                self.order_product(relation.inputs.remove(0), core::mem::take(conditions), as_written)
            }
            _ => relation.with_inputs(|input| self.order_products(input, as_written)),
        }
    }

    fn order_product(&mut self, product: Relation, mut conditions: Vec<Condition>, as_written: bool) -> Relation {
        let keeps_driver = matches!(product.step, Step::Product { keeps_driver: true });
        let mut members = Vec::new();
        for (place, factor) in product.inputs.into_iter().enumerate() {
            let outputs = factor.outputs();
            let mut relation = self.order_products(factor, as_written);
            let rows = self.estimate(&relation);
            relation.estimate = Some(libm::round(rows) as u64);
            members.push(Member { relation, outputs, rows, places: vec![place] });
        }
        // With only the first two to choose from, the order is the written one.
        let choices = if as_written { 2 } else { usize::MAX };
        while let Some((first, second, rows)) = self.best_pair(&members[..members.len().min(choices)], &conditions) {
            let later = members.remove(second);
            let earlier = members.remove(first);
            let is_swapped = !as_written && later.rows > earlier.rows && !(keeps_driver && first == 0);
            let (probe, build) = if is_swapped { (later, earlier) } else { (earlier, later) };
            let outputs = &probe.outputs | &build.outputs;
            let own = conditions.extract_if(.., |condition| condition.is_within(&outputs)).collect();
            let mut relation = probe.relation.joined(Kind::Inner, build.relation, own);
            relation.estimate = Some(libm::round(rows) as u64);
            members.insert(first, Member { relation, outputs, rows, places: [probe.places, build.places].concat() });
        }
        let Member { relation, places, .. } = members.remove(0);
        self.is_reordered |= !places.is_sorted();
        relation.filtered(conditions)
    }

    /// The places of the two members to join next, and the rows that that is expected to make. Ties keep the written order.
    fn best_pair(&self, members: &[Member], conditions: &[Condition]) -> Option<(usize, usize, f64)> {
        let pairs = (0..members.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let judge = |(first, second): (usize, usize)| {
            let (one, other) = (&members[first], &members[second]);
            let both = &one.outputs | &other.outputs;
            let own = Vec::from_iter(conditions.iter().filter(|condition| condition.is_within(&both)));
            let link = match own.iter().any(|condition| condition.equates(&one.outputs, &other.outputs).is_some()) {
                true => Link::Equality,
                false if own.is_empty() => Link::None,
                false => Link::OtherCondition,
            };
            (
                link,
                self.estimate_join([(&one.outputs, one.rows), (&other.outputs, other.rows)], &own).rows,
                first,
                second,
            )
        };
        let best = pairs.map(judge).min_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        best.map(|(_, rows, first, second)| (first, second, rows))
    }
}
