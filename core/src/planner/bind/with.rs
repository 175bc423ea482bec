//! The queries of WITH. One that is named once is planned where it is named, like any subquery. One that is named more
//! often runs once, and its rows are stored, unless it only filters a table or reads columns of an outer query.

use super::scope::Scope;
use super::{Bound, Output};
use crate::planner::Planner;
use crate::planner::relation::{Relation, Step, Stored};
use crate::prelude::*;
use crate::query::NamedQuery;

impl Planner<'_> {
    pub(super) fn bind_named_query(&mut self, named: &NamedQuery, scope: &Scope, is_shared: bool) -> Result<Bound> {
        let written = named.query.spans.whole.id;
        if let Some(place) = self.stored.iter().position(|stored| stored.written == written) {
            return self.recall(place);
        }
        let first_slot = self.fields.len();
        let Bound { relation, columns } = self.bind_query(&named.query, scope)?;
        let is_correlated = relation.reads().first().is_some_and(|&slot| slot < first_slot);
        if !is_shared || is_correlated || is_cheap(&relation) {
            return Ok(Bound { relation, columns });
        }
        self.stored.push(Stored { name: named.name.text.clone(), written, relation, columns, rows: Rc::default() });
        self.recall(self.stored.len() - 1)
    }

    fn recall(&mut self, place: usize) -> Result<Bound> {
        let mut columns: Vec<Output> = self.stored[place].columns.clone();
        for column in &mut columns {
            let stored = column.slot;
            column.slot = self.new_slot(self.fields[stored].clone())?;
            self.homes[column.slot] = self.homes[stored].clone();
        }
        let slots = columns.iter().map(|column| column.slot).collect();
        Ok(Bound { relation: Relation::new(Step::Recall { place, slots }, Vec::new()), columns })
    }
}

/// Whether to run it again costs no more than to read its rows back.
fn is_cheap(relation: &Relation) -> bool {
    match relation.step {
        Step::Filter(_) | Step::Project { .. } => is_cheap(&relation.inputs[0]),
        _ => relation.inputs.is_empty(),
    }
}
