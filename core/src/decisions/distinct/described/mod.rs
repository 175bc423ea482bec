//! Which queries a described table can answer, and the range of its answers.

pub(super) mod settings;
#[cfg(feature = "theta")]
mod sketches;

#[cfg(feature = "theta")]
pub(crate) use sketches::table_of as table_of_sketches;

use super::{GrowthPoint, Model, RangeEnd};
use crate::decisions::statistics::Statistics;
use crate::exec::Trace;
use crate::prelude::*;
use crate::query::{ColumnRef, Query, TableRef};
use crate::run::{Inputs, Run, RunOptions};
use crate::scenario::Scenario;
use crate::table::{Described, Overlap, Strided, Table};
use crate::text::grouped;

const MODELLED: &str = "The table is described by its counts, so every figure is modelled. The range runs from \
    segments that share no values to segments that share all they can. Other figures are for values spread evenly.";
const MEASURED: &str = "The table came as a sketch of each segment, so every figure is modelled on their unions. The \
    range is their error, at two standard deviations.";
const MAY_HAVE_MORE: &str = "It has as many segments as the query's LIMIT of 10,000, so the real table may have more.";
/// A growth curve has about so many points.
const POINTS: usize = 200;
const SCANNED: &str = "The column is taken to be raw, or the query to have a filter. Otherwise Pinot reads the \
    column's dictionaries and scans no docs.";
const FROM_DICTIONARY: &str =
    "With a dictionary and no filter, Pinot reads each segment's dictionary and scans no docs.";

#[cfg(not(feature = "theta"))]
pub(crate) fn table_of_sketches(_: &Table, _: Option<i64>, _: bool) -> Result<Table> {
    Err(Error::new(ErrorKind::Unsupported, "tables.sketches", "Reading sketches takes the feature theta."))
}

/// The table that a run's query reads, with its name, if that has no rows.
fn table_of(run: &Run) -> Option<&(String, Rc<Table>)> {
    let name = run.scenario().described_table()?;
    run.inputs.tables.iter().find(|(own, _)| own == name)
}

/// How the values of a table of sketches grow from segment to segment. Any other table has no points.
pub(super) fn growth(table: &Table) -> Vec<GrowthPoint> {
    let (Some(unions), Some(counts)) = (&table.unions, table.described) else { return Vec::new() };
    let Some(even) = counts.table_with(None).ok().and_then(|table| Model::of(&table, 1)) else { return Vec::new() };
    let (mut held, all) = (even.nothing(), table.segments());
    let mut points = Vec::new();
    for count in 1..=all {
        held.add(&even.segment(0));
        // The curve is steepest at its start.
        if count == all || count < POINTS / 4 || count.is_multiple_of(all.div_ceil(POINTS)) {
            let measured = unions.values_in(Strided { first: 0, stride: 1, count });
            points.push(GrowthPoint { segments: count as u32, measured, even: held.count() });
        }
    }
    points
}

pub(super) fn notes(run: &Run) -> Vec<String> {
    let Some((name, table)) = table_of(run) else { return Vec::new() };
    let source = &run.scenario().tables[name];
    let reading = if source.reads_dictionaries() { FROM_DICTIONARY } else { SCANNED };
    let Some(counts) = source.described else {
        let more = (table.segments() == 10_000).then_some(MAY_HAVE_MORE);
        return [MEASURED, reading].into_iter().chain(more).map(String::from).collect();
    };
    let mut notes = vec![MODELLED.into(), reading.into()];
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
    let Some((name, table)) = table_of(run) else { return Ok(None) };
    let Some(counts) = table.described.filter(|counts| counts.overlap == Overlap::Even) else { return Ok(None) };
    let end = |overlap| -> Result<Option<RangeEnd>> {
        let tables = vec![(name.clone(), Rc::new(Described { overlap, ..counts }.table_with(table.unions.clone())?))];
        let inputs = Rc::new(Inputs { tables, statistics: Statistics::default(), counted: Default::default() });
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
