//! The orders with their estimates, and then their true counts.

use super::Knows;
use crate::prelude::*;

/// Some of the tables: a bit for each, by its place in FROM.
pub type Set = usize;

/// The set of some tables.
pub fn set_of(tables: &[usize]) -> Set {
    tables.iter().map(|table| 1 << table).sum()
}

/// All that the planner has estimated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// What the estimates are made from.
    pub knows: Knows,
    /// As they are written.
    pub tables: Vec<TableEstimate>,
    /// Every order that is left-deep and has no cross product.
    pub orders: Vec<Order>,
    /// The place of the one that is written, unless that has a cross product.
    pub written: Option<usize>,
    /// That of the one with the least estimate.
    pub chosen: usize,
    /// That of the one that this run takes, if it was asked to take one.
    pub running: Option<usize>,
}

/// What is expected of one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableEstimate {
    /// Its alias.
    pub name: String,
    /// Before its filters.
    pub rows: f64,
    /// Otherwise the statistics have no count that can be used, and `rows` is a guess.
    pub has_count: bool,
    /// Each of its own conditions, with the rows that are expected to pass it and those before it.
    pub filters: Vec<(String, f64)>,
}

impl TableEstimate {
    /// After all its filters.
    pub fn filtered(&self) -> f64 {
        self.filters.last().map_or(self.rows, |(_, rows)| *rows)
    }
}

/// One order of the joins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Places in FROM.
    pub tables: Vec<usize>,
    /// One for each table but the first.
    pub joins: Vec<JoinEstimate>,
}

impl Order {
    /// Its estimated cost.
    pub fn estimate(&self) -> f64 {
        self.joins.iter().map(|join| join.rows).sum()
    }

    /// The tables that each of its joins has put together.
    pub fn sets(&self) -> impl Iterator<Item = Set> {
        (2..=self.tables.len()).map(|count| set_of(&self.tables[..count]))
    }
}

/// What is expected of one join, and what that is worked out from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JoinEstimate {
    /// The rows of its left side and of its right.
    pub sides: [f64; 2],
    /// The different values of its key on each. Of several keys, that is the finest.
    pub distinct: [f64; 2],
    /// How many of its conditions are equalities.
    pub keys: u32,
    /// How many are not.
    pub others: u32,
    /// The estimate.
    pub rows: f64,
}

/// The planner has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step;

/// A true number of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Count {
    /// Whether counting was given up, so that there may be more. Such a count ranks after all others.
    pub is_capped: bool,
    /// As far as they were counted.
    pub rows: u64,
}

impl core::iter::Sum for Count {
    fn sum<Counts: Iterator<Item = Self>>(counts: Counts) -> Self {
        counts.fold(Self::default(), |sum, next| Self {
            is_capped: sum.is_capped || next.is_capped,
            rows: sum.rows + next.rows,
        })
    }
}

/// The true counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// For each table, the rows that pass none of its filters, the first, the first two, and so on.
    pub passing: Vec<Vec<u64>>,
    /// For each table, those that pass each filter by itself.
    pub passing_alone: Vec<Vec<u64>>,
    /// For each [`Set`] that some order joins.
    pub sets: Vec<Count>,
    /// For each order.
    pub costs: Vec<Count>,
    /// The place of the order with the least estimate.
    pub chosen: usize,
    /// That of the cheapest. The chosen one wins a tie.
    pub best: usize,
    /// That of the dearest.
    pub worst: usize,
}

impl Summary {
    /// How many times as many rows an order joins as the best one does.
    pub fn times_best(&self, order: usize) -> f64 {
        self.costs[order].rows.max(1) as f64 / self.costs[self.best].rows.max(1) as f64
    }
}
