//! Turns a query into a tree of operators.
//!
//! 1. [`bind`] gives every column a *slot*, types the expressions, and stacks the clauses as SQL defines them. The
//!    result is a [`relation`]. On the way, [`subquery`] turns each subquery into a join.
//! 2. The [`passes`] rearrange it. They move each condition as far down as it can go, and put comma joins in order.
//! 3. [`lower`] works out which columns each step must carry, and gives the [`tree`] that runs.
//! 4. [`routes`] finds the scans to which its joins can send runtime filters.
//!
//! ```text
//! scan -> joins -> filter -> group -> having -> windows -> compute -> distinct -> sort -> limit -> result
//! ```

mod bind;
mod estimate;
mod explain;
mod functions;
mod graph;
mod greedy;
mod lower;
mod order;
mod passes;
mod push;
mod relation;
mod routes;
mod selectivity;
mod semi;
mod sketched;
mod subquery;
#[cfg(all(test, feature = "sql"))]
mod tests;
mod tree;

pub use bind::bind_formula;
pub use explain::PassOutline;
pub use functions::{Function, functions};
use relation::{Relation, Stored};
pub use tree::{Kind, Node};

use crate::aggregate::Aggregate;
use crate::batch::Slot;
use crate::decisions::orders::{self, Knows, Wishes};
use crate::decisions::statistics::{Order, Statistics};
use crate::exec::{Layout, ROOT};
use crate::expr::Expr;
use crate::limits;
use crate::operators::runtime_filter::Route;
use crate::prelude::*;
use crate::query::{Query, SpanId, Spanned};
use crate::table::{Field, Table};

/// What a plan depends on besides its query and its tables.
pub struct PlanOptions {
    pub servers: usize,
    /// Whether the scenario is a Flink stream, whose windows have Flink's arithmetic.
    pub has_watermarks: bool,
    /// Only so many of the result's first rows need their cells. The others are counted.
    pub listed: u64,
    /// The options of the passes that are switched off.
    pub passes_off: Vec<&'static str>,
    /// Whether [`Plan::passes`] is wanted.
    pub explains: bool,
    pub wishes: Wishes,
    /// Whether joins send runtime filters to scans.
    pub has_runtime_filters: bool,
    /// Whether something decides by the rows of each build side. A filter must then leave a GROUP BY all its groups.
    pub keeps_groups: bool,
}

pub struct Plan {
    /// For each slot.
    pub fields: Vec<Field>,
    pub passes: Vec<PassOutline>,
    pub root: Node,
    pub nodes: usize,
    /// Of its runtime filters.
    pub(crate) routes: Vec<Route>,
    pub slots: usize,
    /// The result's columns.
    pub names: Vec<String>,
    /// The places of those whose values come from a sketch.
    pub sketched: Vec<usize>,
    pub result: Layout,
    /// Only if the query has a chain of joins, and statistics or the wish to use them.
    pub order: Option<Order>,
    /// Only if the orders of its outermost joins were wished for.
    pub orders: Option<orders::Outline>,
    /// Whether any joins run in another order than written.
    pub is_reordered: bool,
    /// Whether the query has a window that cannot stream.
    pub has_sorted_window: bool,
    /// All that the query calls. They have notes once it has run.
    pub aggregates: Vec<Aggregate>,
}

impl Plan {
    pub fn new(
        query: &Query,
        tables: &[(String, Rc<Table>)],
        statistics: &Statistics,
        options: PlanOptions,
    ) -> Result<Self> {
        let PlanOptions { servers, has_watermarks, listed, passes_off, explains, wishes, .. } = options;
        let (query, knows) = (query.numbered(), wishes.knows.filter(|_| wishes.runs_chosen));
        let outermost = Some(query.spans.whole.id);
        let mut planner =
            Planner { has_watermarks, passes_off, wishes, knows, outermost, ..Planner::new(tables, statistics) };
        let mut bound = planner.bind(&query)?;
        if let Some(part) = planner.counted.take() {
            (bound.relation, bound.columns) = (part, Vec::new());
        }
        let (names, slots): (Vec<String>, Vec<Slot>) =
            bound.columns.into_iter().map(|column| (column.name, column.slot)).unzip();
        let sketched = planner.sketched_columns(&bound.relation, &slots);
        let stores = (0..planner.stored.len()).map(|place| planner.plan_store(place)).collect::<Result<Vec<_>>>()?;
        let mut passes = Vec::new();
        let relation = planner.optimise(bound.relation, explains.then_some(&mut passes));
        let lowered = planner.lower(relation, &slots.iter().copied().collect(), listed)?;
        let mut root = Node::new(Kind::Result, "Result".into(), [lowered].into_iter().chain(stores).collect());
        limits::PLAN_NODES.check(root.all().len() as u64 - 1, "query")?;
        planner.wishes.formula.iter().try_for_each(|formula| formula.check())?;
        root.deal(servers);
        Ok(Self {
            nodes: root.number_from(ROOT),
            routes: if options.has_runtime_filters { routes::routes(&root, options.keeps_groups) } else { Vec::new() },
            slots: planner.fields.len(),
            result: Layout::new(slots, &planner.fields),
            order: planner.order,
            orders: planner.orders,
            is_reordered: planner.is_reordered,
            has_sorted_window: planner.has_sorted_window,
            aggregates: planner.aggregates,
            fields: planner.fields,
            passes,
            root,
            names,
            sketched,
        })
    }
}

/// What the steps of planning share.
struct Planner<'a> {
    tables: &'a [(String, Rc<Table>)],
    statistics: &'a Statistics,
    /// For each slot.
    fields: Vec<Field>,
    /// For each slot that a scan fills: the table, and which of its columns.
    homes: Vec<Option<(Rc<Table>, usize)>>,
    /// The tables that have been read so far, by name.
    read: Vec<String>,
    /// Each reads only those before it.
    stored: Vec<Stored>,
    aggregates: Vec<Aggregate>,
    order: Option<Order>,
    is_reordered: bool,
    has_sorted_window: bool,
    /// Whether the scenario is a Flink stream, whose windows have Flink's arithmetic.
    has_watermarks: bool,
    passes_off: Vec<&'static str>,
    /// What is asked about the joins of the outermost query, the orders that were listed, and the part that is to be counted.
    wishes: Wishes,
    outermost: Option<SpanId>,
    orders: Option<orders::Outline>,
    counted: Option<Relation>,
    /// What estimates are made from. With none, that is a sample and what the zone maps tell.
    knows: Option<Knows>,
    /// The work so far, and how deeply it is nested now. Both are limited.
    terms: u64,
    selects: u64,
    depth: u64,
}

impl<'a> Planner<'a> {
    fn new(tables: &'a [(String, Rc<Table>)], statistics: &'a Statistics) -> Self {
        Self {
            tables,
            statistics,
            fields: Vec::new(),
            homes: Vec::new(),
            read: Vec::new(),
            stored: Vec::new(),
            aggregates: Vec::new(),
            order: None,
            is_reordered: false,
            has_sorted_window: false,
            has_watermarks: false,
            passes_off: Vec::new(),
            wishes: Wishes::default(),
            outermost: None,
            orders: None,
            counted: None,
            knows: None,
            terms: 0,
            selects: 0,
            depth: 0,
        }
    }

    fn plan_store(&mut self, place: usize) -> Result<Node> {
        let relation: Relation = self.optimise(self.stored[place].relation.clone(), None);
        // Its readers are estimated by it.
        self.stored[place].relation = relation.clone();
        let spec = self.store_spec(place);
        let input = self.lower(relation, &spec.layout.slots.iter().copied().collect(), u64::MAX)?;
        let Stored { name, written, .. } = &self.stored[place];
        Ok(Node { parts: vec![*written], ..Node::new(Kind::Store(spec), format!("Store {name}"), vec![input]) })
    }

    fn new_slot(&mut self, field: Field) -> Result<Slot> {
        limits::PLAN_COLUMNS.check(self.fields.len() as u64 + 1, "query")?;
        self.fields.push(field);
        self.homes.push(None);
        Ok(self.fields.len() - 1)
    }

    /// A slot for an expression's values.
    fn slot_for(&mut self, expr: &Expr) -> Result<Slot> {
        self.new_slot(Field { nullable: true, ..expr.field.clone() })
    }

    fn column(&self, slot: Slot) -> Expr {
        Expr::column(slot, self.fields[slot].clone())
    }

    /// Goes one level deeper into the query.
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        self.terms += 1;
        limits::EXPRESSION_DEPTH.check(self.depth, "query")?;
        limits::EXPRESSION_TERMS.check(self.terms, "query")
    }

    fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// A second copy of an expression, which counts against the limit.
    fn copy(&mut self, expr: &Expr) -> Result<Expr> {
        expr.each(&mut |_| self.terms += 1);
        limits::EXPRESSION_TERMS.check(self.terms, "query").map(|()| expr.clone())
    }
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, "query", message)
}

fn misnamed(message: String) -> Error {
    Error::new(ErrorKind::Name, "query", message)
}
