//! Which queries a described table can answer, and the range of its answers.

pub(super) mod settings;

use crate::decisions::distinct::RangeEnd;
use crate::decisions::statistics::Statistics;
use crate::exec::Trace;
use crate::prelude::*;
use crate::query::{ColumnRef, Query, TableRef};
use crate::run::{Inputs, Run, RunOptions};
use crate::scenario::Scenario;
use crate::table::{Described, Overlap};
use crate::text::grouped;

const MODELLED: &str = "The table is described by its counts, so every figure is modelled. The range runs from \
    segments that share no values to segments that share all they can. Other figures are for values spread evenly.";
const SCANNED: &str = "The column is taken to be raw, or the query to have a filter. Otherwise Pinot reads the \
    column's dictionaries and scans no docs.";
const FROM_DICTIONARY: &str =
    "With a dictionary and no filter, Pinot reads each segment's dictionary and scans no docs.";

pub(super) fn notes(scenario: &Scenario) -> Vec<String> {
    let Some(counts) = scenario.described_table().and_then(|name| scenario.tables.get(name)?.described) else {
        return Vec::new();
    };
    let mut notes = vec![MODELLED.into(), if counts.from_dictionary { FROM_DICTIONARY } else { SCANNED }.into()];
    let [given, possible] = [counts.cardinality, counts.possible_cardinality()].map(|count| grouped(count as u64));
    if given != possible {
        notes.push(format!(
            "The cardinality of {given} is taken to be an estimate of {possible}, the nearest that the segments allow."
        ));
    }
    notes
}

/// Runs a described table's query under the two extreme models, and gives the one that stops sooner first.
/// `None` for any other run, and for those two themselves.
pub(super) fn range(run: &Run) -> Result<Option<[RangeEnd; 2]>> {
    let Some(name) = run.scenario().described_table() else { return Ok(None) };
    let table = run.inputs.tables.iter().find(|(own, _)| own == name).and_then(|(_, table)| table.described);
    let Some(table) = table.filter(|table| table.overlap == Overlap::Even) else { return Ok(None) };
    let end = |overlap| -> Result<Option<RangeEnd>> {
        let tables = vec![(name.clone(), Rc::new(Described { overlap, ..table }.table()?))];
        let inputs = Rc::new(Inputs { tables, statistics: Statistics::default() });
        let summary =
            Run::on(inputs, run.scenario().clone(), RunOptions::COUNTERS, Trace::new(false))?.complete()?.summary;
        let missing = summary.missing;
        Ok(summary.decisions.distinct.map(|own| RangeEnd {
            totals: own.totals,
            peak_bytes: own.peak.together,
            missing,
        }))
    };
    Ok(end(Overlap::Least)?.zip(end(Overlap::Most)?).map(|(least, most)| {
        let is_in_order = least.totals.segments_merged <= most.totals.segments_merged;
        if is_in_order { [least, most] } else { [most, least] }
    }))
}

/// Whether the scenario's query reads a described table. Any but the one that the model knows is refused.
pub(crate) fn is_modelled(scenario: &Scenario) -> Result<bool> {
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
