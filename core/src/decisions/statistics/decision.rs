//! The statistics' part in a run. They are collected with the tables, since the planner needs them.

use alloc::collections::BTreeMap;

use super::settings::{JOIN_REORDER, LAYOUT, STATS};
use super::{Order, StatisticsReport, Step, Summary};
use crate::decisions::{About, Decision};
use crate::exec::{NodeId, ROOT, Weight};
use crate::planner::Plan;
use crate::prelude::*;
use crate::run::{Inputs, Operators, Run};
use crate::scenario::Shape;

pub(crate) struct RowCounts;

impl Decision for RowCounts {
    const ABOUT: About = About {
        settings: &[&JOIN_REORDER],
        other_settings: &[STATS, LAYOUT],
        is_in: |scenario| !scenario.catalog.is_empty() || scenario.query.as_ref().is_some_and(Shape::has_join),
        // The order of the joins changes no result.
        switch_off: |_| {},
        upstream: None,
        audit: None,
        rulebook: None,
    };

    type Shared = ();
    type Outline = Order;
    type Tally = ();
    type Summary = Summary;
    type Report = BTreeMap<String, StatisticsReport>;

    fn begin(run: &mut Run, plan: &Plan) -> Result<((), Option<Order>)> {
        if plan.order.is_some() {
            run.cx.trace.record(ROOT, Weight::Verdict, 0, || Step::Planned);
        }
        Ok(((), plan.order.clone()))
    }

    fn end(run: &mut Run, _: &Operators, _: Vec<(NodeId, ())>) -> Result<Option<Summary>> {
        let fewer = if run.options.viewing.planning_only { fewer_as_written(run)? } else { None };
        run.outline.decisions.statistics.iter_mut().for_each(|order| order.fewer_as_written = fewer);
        Ok(run.inputs.statistics.summary())
    }

    /// What the planner is told of each table, in the catalog or not.
    fn report(run: &Run) -> Self::Report {
        let Inputs { tables, statistics, .. } = &*run.inputs;
        let listed = statistics.tables.iter().map(|known| (known.name.clone(), known.summary.counts.answer.clone()));
        let plain = tables.iter().filter(|(name, _)| statistics.of(name).is_none());
        let plain = plain.map(|(name, table)| (name.clone(), statistics.plain(table, None).answer(None)));
        inserted(listed.chain(plain).map(|(name, answer)| (name, answer.into())))
    }
}

/// The written order may be far worse, so it is given up once it has taken twice the work of the run itself.
fn fewer_as_written(run: &Run) -> Result<Option<u64>> {
    let joined = |run: &Run| Some(run.summary.decisions.join.as_ref()?.counts.sum()).filter(|_| !run.cx.is_cancelled());
    if !run.outline.decisions.statistics.as_ref().is_some_and(Order::is_reordered) {
        return Ok(None);
    }
    let mut scenario = run.scenario().run_alone();
    scenario.join_orders = false;
    JOIN_REORDER.set(&mut scenario, Some(0));
    let mut written = run.again(scenario)?;
    while !written.advance().unwrap_or(true) && written.cx.work < 2 * run.cx.work {}
    Ok(joined(&written).filter(|&rows| Some(rows) < joined(run)))
}

impl super::Statistics {
    /// That of the catalog's first table.
    pub fn summary(&self) -> Option<Summary> {
        self.tables.first().map(|known| known.summary.clone())
    }
}
