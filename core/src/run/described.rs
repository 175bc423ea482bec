//! Which queries a described table can answer.

use crate::prelude::*;
use crate::query::{ColumnRef, Query, TableRef};
use crate::scenario::Scenario;
use crate::table::Described;
use crate::text::grouped;

const NOTE: &str = "The table is described by its counts, so every figure is modelled: it is what such a \
    table gives on average, with its values spread evenly.";

pub(super) fn notes(scenario: &Scenario) -> Vec<String> {
    let counts = scenario.described_table().and_then(|name| scenario.tables.get(name)?.described);
    let unreachable = counts.and_then(|counts| {
        let room = counts.segments.saturating_mul(counts.per_segment);
        let [room_text, cardinality] = [room, counts.cardinality].map(|count| grouped(count as u64));
        (room < counts.cardinality)
            .then(|| format!("The segments hold at most {room_text} values between them, and not all {cardinality}."))
    });
    [NOTE.into()].into_iter().chain(unreachable).collect()
}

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
