//! Which queries a described table can answer.

use crate::prelude::*;
use crate::query::{ColumnRef, Query, TableRef};
use crate::scenario::Scenario;
use crate::table::Described;

pub(super) const NOTE: &str = "The table is described by its counts, so every figure is modelled: it is what such a \
    table gives on average, with its values spread evenly.";

/// Whether the scenario's query reads a described table. Any but the one that the model knows is refused.
pub(super) fn is_modelled(scenario: &Scenario) -> Result<bool> {
    let Some((name, query)) = scenario.described_table().zip(scenario.query.as_ref()) else { return Ok(false) };
    let is_plain_table = |from: &TableRef| from.is_table(name) && from.joins.is_empty() && from.columns.is_empty();
    let is_known = match (query.select.as_slice(), &query.from) {
        ([item], Some(from)) if item.column().is_some() && is_plain_table(from) => {
            let selecting = Query::select(item.clone(), from.clone());
            *query == Query { distinct: true, limit: query.limit, offset: query.offset, ..selecting }
        }
        _ => false,
    };
    if is_known && !scenario.catalog.contains_key(name) {
        return Ok(true);
    }
    let message = format!(
        "{name} is a described table, which has counts and no rows. It answers only SELECT DISTINCT {} FROM {name}, with \
         any LIMIT and OFFSET, and has no catalog.",
        ColumnRef::of(Described::COLUMN)
    );
    Err(Error::new(ErrorKind::Unsupported, "query", message))
}
