//! Gives a query's names their meaning, and stacks its clauses in the order that SQL defines.

mod call;
mod expr;
mod formula;
mod from;
mod nested;
mod scope;
mod select;
mod set;
mod time;
mod tuple;
mod values;
mod window;
mod with;

pub use formula::bind_formula;
use scope::Scope;
pub use window::NAMES as WINDOW_FUNCTIONS;

use super::Planner;
use super::relation::Relation;
use crate::batch::Slot;
use crate::limits;
use crate::prelude::*;
use crate::query::{Asks, Query};

/// A query as a relation, and the columns of its result.
pub struct Bound {
    pub relation: Relation,
    pub columns: Vec<Output>,
}

#[derive(Clone)]
pub struct Output {
    pub name: String,
    pub slot: Slot,
    /// Whether it is the literal NULL, which in a UNION takes the type of the other side.
    is_null: bool,
}

impl Planner<'_> {
    pub(super) fn bind(&mut self, query: &Query) -> Result<Bound> {
        let bound = self.bind_query(query, &Scope::default())?;
        if query.asks != Some(Asks::Describe) {
            return Ok(bound);
        }
        self.stored.clear();
        self.describe(&bound.columns)
    }

    fn bind_query(&mut self, query: &Query, outer: &Scope) -> Result<Bound> {
        self.descend()?;
        self.selects += 1;
        limits::PLAN_NODES.check(self.selects, "query")?;
        let scope = outer.with_queries(query)?;
        let bound =
            if query.combine.is_empty() { self.bind_select(query, &scope)? } else { self.bind_set(query, &scope)? };
        self.ascend();
        Ok(Bound { relation: bound.relation.checked()?, ..bound })
    }
}
