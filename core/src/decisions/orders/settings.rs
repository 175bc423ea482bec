//! What the planner knows, and which order runs.

use super::{Counting, ESTIMATE, Part};
use crate::formula::Formula;
use crate::prelude::*;
use crate::run::Run;
use crate::scenario::settings::JOIN_REORDER;
use crate::scenario::{Domain, OPTION, Setting};

/// The options of the comparison of join orders.
pub static ORDERS: &[&Setting] = &[&PLANNER_KNOWS];

/// The setting `plannerKnows`.
pub static PLANNER_KNOWS: Setting = Setting {
    name: "plannerKnows",
    label: "The planner knows",
    help: "What estimates are made from: row counts alone, distinct counts too, a sample too, or the truth. It changes the order that runs only if it is set beside useJoinReorder.",
    domain: Domain::Choice(&["rows", "distinct", "sample", "truth"]),
    choice_labels: &["row counts", "distinct counts", "a sample", "the truth"],
    default: Some(1),
    usual: (0, 3),
    ..OPTION
};

/// The setting `joinOrder`.
pub static JOIN_ORDER: Setting = Setting {
    name: "joinOrder",
    label: "Join order",
    help: "Runs one order of the outermost inner joins, by its number from 1. Orders are numbered by their tables' places in FROM. 0 leaves it to the planner.",
    domain: Domain::Whole(0, 2_520),
    usual: (0, 20),
    ..OPTION
};

/// The choices of [`PLANNER_KNOWS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Knows {
    /// Each table's rows, as Pinot's broker does. The rest is fixed guesses.
    Rows,
    /// Also each column's least and greatest value, and its distinct count from a sketch.
    Distinct,
    /// Also a sample of each table, on which its filters are tried together.
    Sample,
    /// Every true count.
    Truth,
}

/// What a scenario asks of the planner.
#[derive(Clone, Default)]
pub(crate) struct Wishes {
    /// Whether written joins may run in another order.
    pub reorders: bool,
    /// Only if the orders are to be listed, or one of them is to be chosen.
    pub knows: Option<Knows>,
    /// Whether the order with the least estimate runs.
    pub runs_chosen: bool,
    /// The place of an order that runs in any case.
    pub order: Option<usize>,
    /// What is counted in place of the query.
    pub part: Option<Part>,
    pub formula: Option<Rc<Formula>>,
}

impl Wishes {
    pub fn read(run: &Run) -> Result<Self> {
        let scenario = run.scenario();
        let knows = PLANNER_KNOWS.choice(scenario, &[Knows::Rows, Knows::Distinct, Knows::Sample, Knows::Truth]);
        let runs_chosen = PLANNER_KNOWS.is_given(scenario) && JOIN_REORDER.is_on(scenario);
        let order = match (JOIN_ORDER.number(scenario) as usize).checked_sub(1) {
            None if runs_chosen && knows == Knows::Truth => Counting::best_order(scenario, &run.inputs)?,
            order => order,
        };
        Ok(Self {
            reorders: JOIN_REORDER.is_on(scenario),
            knows: (scenario.join_orders || runs_chosen || order.is_some()).then_some(knows),
            runs_chosen,
            order,
            part: scenario.counted.clone(),
            formula: run.formulas.answering(&ESTIMATE),
        })
    }
}
