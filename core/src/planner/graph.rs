//! The outermost FROM as a graph, whose nodes are tables and whose edges are conditions. It lists the orders in which they can
//! be joined, and builds the plan of one.

use super::Planner;
use super::relation::{Condition, Relation, Slots, Step};
use crate::decisions::orders::{Order, Outline, Part, Set, TableEstimate, set_of};
use crate::expr::Expr;
use crate::operators::hash_join::Kind;
use crate::prelude::*;
use crate::text::excerpt;

/// Seven tables can have 2,520 orders.
const TABLES: core::ops::RangeInclusive<usize> = 3..=7;
/// A table's further filters are taken as one.
const MOST_FILTERS: usize = 6;

struct Member {
    relation: Relation,
    outputs: Slots,
    filters: Vec<Condition>,
}

#[derive(Default)]
struct Graph {
    members: Vec<Member>,
    /// The conditions that read several tables, or none, each with those that it reads.
    edges: Vec<(Condition, Set)>,
}

impl Graph {
    /// `filters` is the query's WHERE.
    fn of(relation: &Relation, filters: &[Condition]) -> Option<Self> {
        let (mut graph, mut conditions) = (Self::default(), Vec::new());
        graph.take_apart(relation, &mut conditions);
        if !TABLES.contains(&graph.members.len()) {
            return None;
        }
        for condition in conditions.into_iter().chain(filters).cloned() {
            let read = Vec::from_iter(
                (0..graph.members.len()).filter(|&place| condition.reads_any(&graph.members[place].outputs)),
            );
            match read[..] {
                [only] => graph.members[only].filters.push(condition),
                _ => graph.edges.push((condition, set_of(&read))),
            }
        }
        for member in graph.members.iter_mut().filter(|member| member.filters.len() > MOST_FILTERS) {
            let others = member.filters.drain(MOST_FILTERS - 1..).map(|filter| filter.expr).collect();
            member.filters.push(Condition { text: "the other filters".into(), ..Expr::all(others).into() });
        }
        Some(graph)
    }

    fn take_apart<'a>(&mut self, relation: &'a Relation, conditions: &mut Vec<&'a Condition>) {
        match &relation.step {
            Step::Join(join) if join.kind == Kind::Inner => conditions.extend(&join.conditions),
            Step::Product { .. } => {}
            _ => {
                return self.members.push(Member {
                    outputs: relation.outputs(),
                    relation: relation.clone(),
                    filters: Vec::new(),
                });
            }
        }
        relation.inputs.iter().for_each(|input| self.take_apart(input, conditions));
    }

    /// The conditions of the join that adds a table to some others.
    fn conditions(&self, earlier: &[usize], table: usize) -> Vec<&Condition> {
        let all = set_of(earlier) | 1 << table;
        let is_due = |read: Set| read >> table & 1 == 1 && read & !all == 0;
        self.edges.iter().filter(|(_, read)| is_due(*read)).map(|(condition, _)| condition).collect()
    }

    /// Every order that starts with some tables. The first two count once, in the order in which they are written.
    fn orders(&self, start: &[usize]) -> Vec<Vec<usize>> {
        if start.len() == self.members.len() {
            return vec![start.to_vec()];
        }
        let can_follow = |&table: &usize| match start {
            [] => true,
            [first] if table < *first => false,
            _ => !start.contains(&table) && !self.conditions(start, table).is_empty(),
        };
        (0..self.members.len()).filter(can_follow).flat_map(|table| self.orders(&[start, &[table]].concat())).collect()
    }

    fn joined(&self, order: &[usize]) -> Relation {
        let filtered =
            |table: usize| self.members[table].relation.clone().filtered(self.members[table].filters.clone());
        let join = |relation: Relation, count: usize| {
            let conditions = self.conditions(&order[..count], order[count]).into_iter().cloned().collect();
            relation.joined(Kind::Inner, filtered(order[count]), conditions)
        };
        (1..order.len()).fold(filtered(order[0]), join)
    }
}

impl Planner<'_> {
    /// Lists the orders, if that is wished. Returns the FROM with its WHERE, if one of them is to run.
    pub(super) fn order_graph(&mut self, relation: &Relation, filters: &[Condition]) -> Option<Relation> {
        let is_wished = self.wishes.knows.is_some() || self.wishes.part.is_some();
        let graph = is_wished.then(|| Graph::of(relation, filters))??;
        self.counted = self.wishes.part.as_ref().map(|part| match part {
            Part::Table(table, filters) => {
                let member = &graph.members[*table];
                member.relation.clone().filtered(member.filters[filters.clone()].to_vec())
            }
            Part::Joined(order) => graph.joined(order),
        });
        let usual = core::mem::replace(&mut self.knows, self.wishes.knows);
        self.orders = self.outline_of(&graph);
        self.knows = usual;
        let outline = self.orders.as_mut()?;
        let wished = self.wishes.order.filter(|&order| order < outline.orders.len());
        outline.running = wished.or(self.wishes.runs_chosen.then_some(outline.chosen));
        let tables = &outline.orders[outline.running?].tables;
        self.is_reordered |= !tables.is_sorted();
        let constants = graph.edges.iter().filter(|(_, read)| *read == 0).map(|(condition, _)| condition.clone());
        Some(graph.joined(tables).filtered(constants.collect()))
    }

    fn outline_of(&self, graph: &Graph) -> Option<Outline> {
        let knows = self.knows?;
        let tables =
            Vec::from_iter(graph.members.iter().enumerate().map(|(place, member)| self.table_estimate(place, member)));
        let order = |order: Vec<usize>| {
            let (mut outputs, mut rows) = (graph.members[order[0]].outputs.clone(), tables[order[0]].filtered());
            let join = |count: usize| {
                let (next, conditions) = (order[count], graph.conditions(&order[..count], order[count]));
                let join = self.estimate_join(
                    [(&outputs, rows), (&graph.members[next].outputs, tables[next].filtered())],
                    &conditions,
                );
                outputs.extend(&graph.members[next].outputs);
                rows = join.rows;
                join
            };
            Order { joins: (1..order.len()).map(join).collect(), tables: order }
        };
        let orders = Vec::from_iter(graph.orders(&[]).into_iter().map(order));
        // The written order is first if it is there at all, and so it wins a tie.
        let chosen =
            (0..orders.len()).min_by(|&one, &other| orders[one].estimate().total_cmp(&orders[other].estimate()))?;
        let written = orders.iter().position(|order| order.tables.is_sorted());
        Some(Outline { knows, tables, orders, written, chosen, running: None })
    }

    fn table_estimate(&self, place: usize, Member { relation, filters, .. }: &Member) -> TableEstimate {
        let (name, has_count) = match &relation.step {
            Step::Scan(source) => {
                let alias = source.title.strip_prefix(&format!("{} ", source.name));
                (alias.unwrap_or(&source.title).into(), self.counted_rows(source).is_some())
            }
            _ => (format!("table {}", place + 1), true),
        };
        let rows = self.estimate(relation);
        let filter = |count: usize| (excerpt(&filters[count - 1].text), rows * self.share(relation, &filters[..count]));
        TableEstimate { name, rows, has_count, filters: (1..=filters.len()).map(filter).collect() }
    }
}
