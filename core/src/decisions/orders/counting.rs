//! Counts the true rows of each table's filters and of each set of tables, by running just that part of the query.
//!
//! A set's rows do not depend on the order in which it is joined, so each is counted once. Smaller sets come first, and
//! show the cheapest way to a larger one.

use core::cell::RefCell;
use core::ops::Range;

use super::{Count, Knows, Outline, Set, Summary, set_of};
use crate::exec::{ROOT, Trace};
use crate::prelude::*;
use crate::run::{Inputs, Run, RunOptions, Sequel};
use crate::scenario::Scenario;

/// A count is given up once one of its joins has returned this many rows.
pub const CAP: u64 = 20_000_000;

/// A part of a query, which is planned in its place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    /// One table, with some of its filters.
    Table(usize, Range<usize>),
    /// Some tables, joined in this order.
    Joined(Vec<usize>),
}

/// The parts of one query that have been counted.
#[derive(Default)]
pub(crate) struct Counted(RefCell<Vec<(Part, Count)>>);

#[derive(Clone, Copy)]
enum Wanted {
    /// A table's rows that pass its first so many filters, or just the one at that place.
    Passing(usize, usize),
    PassingAlone(usize, usize),
    Set(Set),
}

pub(crate) struct Counting {
    inputs: Rc<Inputs>,
    /// The query, with no setting that could cut it short.
    plain: Scenario,
    pub outline: Outline,
    wanted: Vec<Wanted>,
    done: usize,
    run: Option<Box<Run>>,
    pub summary: Summary,
}

impl Counting {
    pub fn new(scenario: &Scenario, inputs: Rc<Inputs>, outline: Outline) -> Self {
        let mut wanted = Vec::new();
        for (place, table) in outline.tables.iter().enumerate() {
            wanted.extend((0..=table.filters.len()).map(|filters| Wanted::Passing(place, filters)));
            wanted.extend((0..table.filters.len()).map(|filter| Wanted::PassingAlone(place, filter)));
        }
        let mut sets = Vec::from_iter(outline.orders.iter().flat_map(|order| order.sets()));
        sets.order_by_key(|set| (set.count_ones(), *set));
        sets.dedup();
        wanted.extend(sets.into_iter().map(Wanted::Set));
        let tables = outline.tables.len();
        let summary = Summary {
            passing: vec![Vec::new(); tables],
            passing_alone: vec![Vec::new(); tables],
            sets: vec![Count::default(); 1 << tables],
            ..Summary::default()
        };
        let plain = Scenario { query: scenario.query.clone(), ..Scenario::default() };
        Self { inputs, plain, outline, wanted, done: 0, run: None, summary }
    }

    /// The place of the cheapest order. A planner that knows the truth needs that before its query can start.
    pub(super) fn best_order(scenario: &Scenario, inputs: &Rc<Inputs>) -> Result<Option<usize>> {
        let listing = Scenario { query: scenario.query.clone(), join_orders: true, ..Scenario::default() };
        let planned = Run::on(inputs.clone(), listing, RunOptions::COUNTERS, Trace::new(false))?;
        let Some(outline) = planned.outline.decisions.orders else { return Ok(None) };
        let mut counting = Self::new(scenario, inputs.clone(), Outline { knows: Knows::Truth, ..outline });
        while !counting.advance()? {}
        Ok(Some(counting.summary.chosen))
    }

    fn cost(&self, tables: &[usize]) -> Count {
        (2..=tables.len()).map(|count| self.summary.sets[set_of(&tables[..count])]).sum()
    }

    fn part(&self, wanted: Wanted) -> Part {
        match wanted {
            Wanted::Passing(table, filters) => Part::Table(table, 0..filters),
            Wanted::PassingAlone(table, filter) => Part::Table(table, filter..filter + 1),
            Wanted::Set(set) => {
                let starts = self.outline.orders.iter().map(|order| &order.tables[..set.count_ones() as usize]);
                let cheapest = starts.filter(|tables| set_of(tables) == set).min_by_key(|tables| self.cost(tables));
                Part::Joined(cheapest.unwrap_or_default().to_vec())
            }
        }
    }

    /// Does one slice of a part's run. `None` unless its count is then known.
    fn count(&mut self, part: Part) -> Result<Option<Count>> {
        let mut run = match self.run.take() {
            Some(run) => run,
            None if let Some((_, count)) = self.inputs.counted.0.borrow().iter().find(|(own, _)| *own == part) => {
                return Ok(Some(*count));
            }
            None => {
                let scenario = Scenario { counted: Some(part.clone()), ..self.plain.clone() };
                Box::new(Run::on(self.inputs.clone(), scenario, RunOptions::COUNTERS, Trace::new(false))?)
            }
        };
        let has_finished = run.advance()?;
        let returned = &run.cx.trace.counters.returned;
        let is_capped = !has_finished
            && run.outline.nodes.iter().zip(returned).any(|(node, &rows)| node.kind == "join" && rows > CAP);
        if !has_finished && !is_capped {
            self.run = Some(run);
            return Ok(None);
        }
        let count = Count { is_capped, rows: returned[ROOT] };
        self.inputs.counted.0.borrow_mut().push((part, count));
        Ok(Some(count))
    }

    fn rank(&mut self) {
        let costs = Vec::from_iter(self.outline.orders.iter().map(|order| self.cost(&order.tables)));
        let first_choice =
            if self.outline.knows == Knows::Truth { self.outline.written } else { Some(self.outline.chosen) };
        let best =
            (0..costs.len()).min_by_key(|&order| (costs[order], Some(order) != first_choice)).unwrap_or_default();
        let worst = (0..costs.len()).max_by_key(|&order| costs[order]).unwrap_or_default();
        if self.outline.knows == Knows::Truth {
            self.outline.chosen = best;
            self.take_truth_for_estimates();
        }
        self.summary =
            Summary { costs, chosen: self.outline.chosen, best, worst, ..core::mem::take(&mut self.summary) };
    }

    fn take_truth_for_estimates(&mut self) {
        for (table, passing) in self.outline.tables.iter_mut().zip(&self.summary.passing) {
            (table.rows, table.has_count) = (passing[0] as f64, true);
            table.filters.iter_mut().zip(&passing[1..]).for_each(|((_, estimate), &rows)| *estimate = rows as f64);
        }
        for order in &mut self.outline.orders {
            let sets = Vec::from_iter(order.sets());
            order.joins.iter_mut().zip(sets).for_each(|(join, set)| join.rows = self.summary.sets[set].rows as f64);
        }
    }
}

impl Sequel for Counting {
    fn progress(&self) -> Option<f32> {
        Some(self.done as f32 / self.wanted.len() as f32)
    }

    fn finish(self: Box<Self>, run: &mut Run) {
        run.outline.decisions.orders = Some(self.outline);
        run.summary.decisions.orders = Some(self.summary);
    }

    fn advance(&mut self) -> Result<bool> {
        let Some(&wanted) = self.wanted.get(self.done) else {
            self.rank();
            return Ok(true);
        };
        let Some(count @ Count { rows, .. }) = self.count(self.part(wanted))? else { return Ok(false) };
        match wanted {
            Wanted::Passing(table, _) => {
                self.summary.passing[table].push(rows);
                self.summary.sets[1 << table].rows = rows;
            }
            Wanted::PassingAlone(table, _) => self.summary.passing_alone[table].push(rows),
            Wanted::Set(set) => self.summary.sets[set] = count,
        }
        self.done += 1;
        Ok(false)
    }
}
