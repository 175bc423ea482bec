//! The passes that rearrange a relation, in the order in which they run. None of them changes its rows.

use super::Planner;
use super::explain::{PassOutline, lines};
use super::relation::Relation;
use crate::prelude::*;

struct Pass {
    name: &'static str,
    /// What it does, in one sentence.
    purpose: &'static str,
    /// The option that switches it off.
    option: &'static str,
    run: fn(&mut Planner, Relation) -> Relation,
    /// What must be done all the same when it is off.
    instead: fn(&mut Planner, Relation) -> Relation,
}

const PASSES: &[Pass] = &[
    Pass {
        name: "Semi joins first",
        purpose: "An IN or EXISTS that needs only one of the comma-joined tables moves beneath the product, so that it thins that table first.",
        option: "plannerSinksSemiJoins",
        run: |planner, relation| planner.sink_semi_joins(relation),
        instead: |_, relation| relation,
    },
    Pass {
        name: "Predicate pushdown",
        purpose: "Each condition moves as far down as it can go, so that rows are dropped early and a scan can skip whole segments.",
        option: "plannerPushesPredicates",
        run: |_, relation| super::push::push(relation, Vec::new()),
        instead: |_, relation| relation,
    },
    Pass {
        name: "Join order",
        purpose: "A product of tables becomes joins, the one that is expected to be smallest first, each with its smaller side in the hash table.",
        option: "plannerOrdersJoins",
        run: |planner, relation| planner.order_products(relation, false),
        instead: |planner, relation| planner.order_products(relation, true),
    },
];

impl Planner<'_> {
    /// Runs every pass. If there is a `story`, it gains the plan as it was given, and as each pass leaves it.
    pub(super) fn optimise(&mut self, mut relation: Relation, mut story: Option<&mut Vec<PassOutline>>) -> Relation {
        let mut tell = |planner: &Planner, [name, purpose, option]: [&str; 3], relation: &Relation| {
            let told = || PassOutline {
                name: name.into(),
                purpose: purpose.into(),
                option: option.into(),
                lines: lines(planner, relation),
            };
            story.iter_mut().for_each(|story| story.push(told()));
        };
        tell(
            self,
            ["As written", "The clauses are stacked as SQL defines them, and each subquery has become a join.", ""],
            &relation,
        );
        for Pass { name, purpose, option, run, instead } in PASSES {
            relation = if self.passes_off.contains(option) { instead(self, relation) } else { run(self, relation) };
            tell(self, [name, purpose, option], &relation);
        }
        self.with_estimates(relation)
    }
}
