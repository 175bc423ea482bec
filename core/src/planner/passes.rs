//! The passes that rearrange a relation, in the order in which they run. None of them changes its rows.

use super::Planner;
use super::relation::Relation;
use crate::prelude::*;

pub(super) struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Planner, Relation) -> Relation,
}

pub(super) const PASSES: &[Pass] = &[
    Pass { name: "semi joins beneath products", run: |planner, relation| planner.sink_semi_joins(relation) },
    Pass { name: "predicate pushdown", run: |_, relation| super::push::push(relation, Vec::new()) },
    Pass { name: "join order", run: |planner, relation| planner.order_products(relation) },
];

impl Planner<'_> {
    /// Runs every pass, and tells `watch` what each has made.
    pub(super) fn optimise(
        &mut self,
        mut relation: Relation,
        watch: &mut dyn FnMut(&Planner, &str, &Relation),
    ) -> Relation {
        for pass in PASSES {
            relation = (pass.run)(self, relation);
            watch(self, pass.name, &relation);
        }
        relation
    }
}
