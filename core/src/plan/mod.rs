//! Turns a query into a tree of operators.
//!
//! Names become *slots*, which number every column that the query touches. Each part of WHERE goes as far down as it
//! can, the joins are put in order, and the clauses are stacked above them:
//!
//! ```text
//! scan -> joins -> filter -> window -> count or distinct -> sort -> limit -> result
//! ```

mod joins;
mod order;
mod output;
mod predicate;
mod scope;
mod tree;
mod window;

use joins::Conditions;
use output::Output;
use scope::Scope;
pub use tree::{Kind, Node};

use crate::batch::Slot;
use crate::exec::{Layout, ROOT};
use crate::limits;
use crate::prelude::*;
use crate::query::Query;
use crate::stats::{Order, Statistics};
use crate::table::Table;

pub struct Plan {
    pub root: Node,
    pub nodes: usize,
    pub slots: usize,
    /// The result's columns.
    pub names: Vec<String>,
    pub result: Layout,
    /// Only if the query has joins, and statistics or the wish to use them.
    pub order: Option<Order>,
}

impl Plan {
    /// Only the first `listed` rows of the result need their cells. The others are counted.
    pub fn new(query: &Query, tables: &[(String, Rc<Table>)], statistics: &Statistics, listed: u64) -> Result<Self> {
        limits::JOINS.check(query.joins.len() as u64, "query")?;
        let mut scope = Scope::default();
        let mut conditions = Conditions::default();
        scope.add(&query.from, tables, false)?;
        query.joins.iter().try_for_each(|join| conditions.add_join(join, &mut scope, tables))?;
        query.filter.iter().try_for_each(|filter| conditions.add_filter(filter, &mut scope))?;

        let mut calls = Vec::new();
        let output = Output::new(query, &mut scope, &mut calls)?;
        let window = window::bind(query, calls, &output.layout.slots, &mut scope)?;
        let above = window.as_ref().map_or(output.layout.slots.clone(), |window| window.slots());

        let is_asked = !query.joins.is_empty() && (statistics.settings.reorders_joins || !statistics.tables.is_empty());
        let order = is_asked.then(|| order::choose(&scope, &conditions, statistics, window.is_some()));
        let chosen = order.as_ref().map_or_else(|| (0..scope.relations.len()).collect(), |order| order.chosen.clone());
        let mut node = conditions.arrange(&scope, &chosen, &above);
        if let Some(window) = window {
            node = node.beneath(Kind::Window(Rc::new(window)));
        }
        let mut root = output.stack_on(node, query, listed).beneath(Kind::Result);
        let nodes = root.number_from(ROOT);
        let result = Layout::new(output.layout.slots[..output.names.len()].to_vec(), &scope.fields);
        Ok(Self { root, nodes, slots: scope.fields.len(), names: output.names, result, order })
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
