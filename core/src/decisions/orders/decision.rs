//! The comparison's part in a run. The planner lists the orders, and they are counted once the query itself has ended.

use super::settings::{JOIN_ORDER, ORDERS, PLANNER_KNOWS};
use super::{Counting, ESTIMATE, JoinOrdersReport, Outline, Step, Summary, Wishes};
use crate::challenge::Inputs;
use crate::decisions::{About, Decision, DecisionId, Rulebook, Work};
use crate::exec::{NodeId, ROOT, Weight};
use crate::planner::{Plan, PlanOptions};
use crate::prelude::*;
use crate::run::{Operators, Run, Sequel};
use crate::scenario::{Design, Scenario, Shape};

const NOT_COMPARED: &str = "No join orders were compared. That takes 3 to 7 tables in the outermost FROM, which inner \
    joins connect, and no window that streams. The tables of an outer join count as one.";
const DESIGNS: [&str; 4] = ["Row counts alone", "Distinct counts", "A sample", "The truth"];

pub(crate) struct JoinOrders;

impl Decision for JoinOrders {
    const ABOUT: About = About {
        settings: ORDERS,
        other_settings: &[&[&JOIN_ORDER]],
        is_in: |scenario| scenario.join_orders,
        switch_off: |scenario| scenario.join_orders = false,
        upstream: None,
        audit: None,
        rulebook: Some(Rulebook {
            questions: &[&ESTIMATE],
            built_in: |_, _| "left_rows * right_rows / GREATEST(left_distinct, right_distinct)",
            check: |_| Ok(()),
            why_unasked: |scenario, _| (!scenario.query.as_ref()?.has_join()).then_some("the query has no join"),
            variants: &[],
            designs,
            // A poor order is slow, and never wrong.
            has_gone_wrong: |_| false,
            goes_wrong_at: |_| false,
            work: Work {
                verb: "joins",
                noun: "row",
                of: |run| run.decisions.orders.as_ref().map(|own| own.costs[own.chosen].rows),
                objection: |_| None,
            },
            inputs: Inputs::none(|_| Some("No estimate can make an answer wrong, so joinEstimate was not searched.")),
        }),
    };

    type Shared = ();
    type Outline = Outline;
    type Tally = ();
    type Summary = Summary;
    type Report = Option<JoinOrdersReport>;

    fn before_planning(run: &Run, options: &mut PlanOptions) -> Result<()> {
        options.wishes = Wishes::read(run)?;
        Ok(())
    }

    fn begin(run: &mut Run, plan: &Plan) -> Result<((), Option<Outline>)> {
        let (wished, count) =
            (JOIN_ORDER.number(run.scenario()), plan.orders.as_ref().map_or(0, |own| own.orders.len()));
        if wished > count as u64 {
            run.outline.notes.push(format!("This query has no join order {wished}, so joinOrder was passed over."));
        }
        let outline = plan.orders.clone().filter(|_| run.scenario().join_orders);
        match outline {
            Some(_) => run.cx.trace.record(ROOT, Weight::Verdict, 0, || Step),
            None if run.scenario().join_orders => run.outline.notes.push(NOT_COMPARED.into()),
            None => {}
        }
        Ok(((), outline))
    }

    fn end(_: &mut Run, _: &Operators, _: Vec<(NodeId, ())>) -> Result<Option<Summary>> {
        Ok(None)
    }

    fn sequel(run: &Run) -> Option<Box<dyn Sequel>> {
        let orders = run.outline.decisions.orders.clone()?;
        Some(Box::new(Counting::new(run.scenario(), run.inputs.clone(), orders)))
    }

    fn report(run: &Run) -> Self::Report {
        Some(JoinOrdersReport::of(run.outline().decisions.orders.as_ref()?, run.summary().decisions.orders.as_ref()?))
    }
}

fn designs(_: &Scenario) -> Vec<Design> {
    (0..).zip(DESIGNS).map(|(knows, name)| DecisionId::Orders.design(name, &[(&PLANNER_KNOWS, Some(knows))])).collect()
}
