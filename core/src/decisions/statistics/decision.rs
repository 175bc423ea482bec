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
        Ok(run.inputs.statistics.summary())
    }

    /// What the planner is told of each table, in the catalog or not.
    fn report(run: &Run) -> Self::Report {
        let Inputs { tables, statistics } = &*run.inputs;
        let listed = statistics.tables.iter().map(|known| (known.name.clone(), known.summary.counts.answer.clone()));
        let plain = tables.iter().filter(|(name, _)| statistics.of(name).is_none());
        let plain = plain.map(|(name, table)| (name.clone(), statistics.plain(table, None).answer(None)));
        listed.chain(plain).map(|(name, answer)| (name, answer.into())).collect()
    }
}

impl super::Statistics {
    /// That of the catalog's first table.
    pub fn summary(&self) -> Option<Summary> {
        self.tables.first().map(|known| known.summary.clone())
    }
}
