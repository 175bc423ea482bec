//! Turns a query's names into slots and its clauses into what the operators need.

mod joins;
mod order;
mod output;
mod predicate;
mod scope;
mod window;

use core::ops::Range;

use joins::{Conditions, Joined};
pub use joins::{JoinPlan, Key as JoinKey};
pub use output::Output;
use scope::Scope;
pub use window::WindowPlan;

use crate::exec::Slot;
use crate::exec::filter::Filter;
use crate::join::{self, JoinOutline, Rule};
use crate::limits;
use crate::prelude::*;
use crate::scenario::query::Query;
use crate::stats::{Order, Statistics};
use crate::table::Table;

pub struct ScanPlan {
    pub title: String,
    pub table: Rc<Table>,
    /// Each slot that the scan fills, with its column in the table.
    pub columns: Vec<(Slot, usize)>,
    pub filter: Option<Filter>,
}

impl ScanPlan {
    /// In place of a column, stands for each row's number in the table.
    pub const ROW_NUMBER: usize = usize::MAX;
}

pub struct Plan {
    pub slots: usize,
    /// The scan whose segments drive the query.
    pub driver: Rc<ScanPlan>,
    pub joins: Vec<Rc<JoinPlan>>,
    /// The part of WHERE that could not be pushed into a scan.
    pub residual: Option<Rc<Filter>>,
    pub window: Option<Rc<WindowPlan>>,
    pub output: Output,
    /// Only if the query has joins, and statistics or the wish to use them.
    pub order: Option<Order>,
}

impl Plan {
    /// `listed` says which rows of the result to keep.
    pub fn new(
        query: &Query,
        tables: &[(String, Rc<Table>)],
        statistics: &Statistics,
        reorder: bool,
        listed: Range<u64>,
    ) -> Result<Self> {
        limits::JOINS.check(query.joins.len() as u64, "query")?;

        let (mut scope, mut conditions) = (Scope::default(), Conditions::default());
        scope.add(&query.from, tables, false)?;
        query.joins.iter().try_for_each(|join| conditions.add_join(join, &mut scope, tables))?;
        query.filter.iter().try_for_each(|filter| conditions.add_filter(filter, &mut scope))?;
        let mut calls = Vec::new();
        let output = Output::new(query, &mut scope, &mut calls, listed)?;
        let mut window = query
            .window
            .as_ref()
            .map(|window| WindowPlan::new(window, calls, &output.layout.slots, &mut scope))
            .transpose()?;
        if let Some(window) = window.as_mut().filter(|_| query.filter.is_some() || !query.joins.is_empty()) {
            window.watch_source(&mut scope);
        }
        let above = window.as_ref().map_or(output.layout.slots.clone(), WindowPlan::slots);
        let is_asked = !query.joins.is_empty() && (reorder || !statistics.tables.is_empty());
        let order = is_asked.then(|| order::choose(&scope, &conditions, statistics, reorder, window.is_some()));
        let chosen = order.as_ref().map_or_else(|| (0..scope.relations.len()).collect(), |order| order.chosen.clone());
        let Joined { driver, joins, residual } = conditions.arrange(&scope, &chosen, &above);
        Ok(Self { slots: scope.fields.len(), driver, joins, residual, window: window.map(Rc::new), output, order })
    }

    /// What [`Self::new`] gives for a query with no join, WHERE or window, and `None` for any other.
    pub fn plain(query: &Query, tables: &[(String, Rc<Table>)], listed: Range<u64>) -> Option<Result<Self>> {
        (query.joins.is_empty() && query.filter.is_none() && query.window.is_none()).then(|| {
            let mut scope = Scope::default();
            scope.add(&query.from, tables, false)?;
            let output = Output::new(query, &mut scope, &mut Vec::new(), listed)?;
            let (slots, driver) = (scope.fields.len(), Rc::new(scope.scan(0, None)));
            Ok(Self { slots, driver, joins: Vec::new(), residual: None, window: None, output, order: None })
        })
    }

    pub fn join_outline(&self, rule: Rule) -> join::Outline {
        let outline = |join: &Rc<JoinPlan>| JoinOutline {
            table: join.build.title.clone(),
            left: join.left,
            keys: join.keys.iter().map(|key| key.build_field.name.clone()).collect(),
        };
        let driver = self.driver.table.rows() as u64;
        let builds: Vec<u64> = self.joins.iter().map(|join| join.build.table.rows() as u64).collect();
        join::Outline {
            rule,
            driver: self.driver.title.clone(),
            joins: self.joins.iter().map(outline).collect(),
            output_bound: rule.output_bound(driver, &builds),
            product: builds.iter().fold(driver as f64, |product, &rows| product * rows.max(1) as f64),
        }
    }
}

/// The place of a slot in `slots`, which gains it if it is not there.
fn place_of(slot: Slot, slots: &mut Vec<Slot>) -> usize {
    slots.iter().position(|&known| known == slot).unwrap_or_else(|| {
        slots.push(slot);
        slots.len() - 1
    })
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, "query", message)
}
