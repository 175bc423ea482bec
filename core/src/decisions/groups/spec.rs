//! What the plan has around a GROUP BY. Servers need it, since they rank partial groups by the query's own ORDER BY.

use super::{Clauses, Mode, Order, Outline, Ranking, TrimOptions, TrimRule};
use crate::batch::Slot;
use crate::exec::{Layout, NodeId, SortKey};
use crate::expr::Expr;
use crate::formula::Formula;
use crate::operators::group;
use crate::planner::{Kind, Node, Plan};
use crate::prelude::*;
use crate::query::{Piece, Query};

#[derive(Clone)]
pub(super) enum Clause {
    Compute(Slot, Expr),
    Having(Rc<Expr>),
}

/// How to get some columns of a group from its keys and its aggregates.
pub(super) struct Reading {
    pub clauses: Vec<Clause>,
    pub layout: Layout,
}

pub(crate) struct Spec {
    pub node: NodeId,
    pub(super) group: Rc<group::Spec>,
    pub(super) outline: Outline,
    /// Gives the measure, and then the columns of `order`.
    pub(super) for_ranking: Reading,
    /// Gives the same and then the result's columns, for the groups that pass HAVING.
    pub(super) for_result: Reading,
    /// The query's or, if it has none, that of the keys.
    pub(super) order: Vec<SortKey>,
    /// Whether every term of the ORDER BY after the first is a key.
    pub(super) breaks_ties_by_key: bool,
    /// The user's rule.
    pub(super) formula: Option<Rc<Formula>>,
}

/// The measure's place in a reading.
pub(super) const MEASURE: usize = 0;

/// As far as can be told without a plan.
pub(super) fn groups_one_table(query: &Query) -> bool {
    let is_plain = !query.group_by.is_empty() && query.grouping_sets.is_empty();
    is_plain && query.count(&|piece| matches!(piece, Piece::Query(_) | Piece::Join(_))) == 1
}

/// The GROUP BY of a plan that has only a scan's rows beneath it, and only HAVING, ORDER BY and LIMIT above.
pub(super) fn group_of(plan: &Plan) -> Option<(&Node, &Rc<group::Spec>)> {
    let computes = |node: &&Node| matches!(node.kind, Kind::Filter(_) | Kind::Project(_));
    let mut others = plan.root.spine().skip(1).filter(|node| !computes(node));
    let node = others.find(|node| !matches!(node.kind, Kind::Limit(_) | Kind::Sort(_)))?;
    let Kind::Group(spec) = &node.kind else { return None };
    (!spec.keys.slots.is_empty() && others.next()?.is_scan()).then_some((node, spec))
}

impl Spec {
    pub(super) fn new(query: &Query, plan: &Plan, mode: Mode, options: TrimOptions) -> Option<Self> {
        let (node, group) = group_of(plan).filter(|_| groups_one_table(query))?;
        let above = Vec::from_iter(plan.root.spine().take_while(|above| above.id != node.id));
        let clauses = Vec::from_iter(above.iter().rev().flat_map(|node| clauses_of(node)));
        let keys = &group.keys.slots;

        let mut terms = above.iter().find_map(|node| terms_of(node)).unwrap_or_default();
        let sources = Vec::from_iter(terms.iter().map(|(slot, _)| source_of(*slot, &clauses)));
        let order = match sources.is_empty() {
            true => Order::None,
            false if sources.iter().all(|slot| keys.contains(slot)) && keys.iter().all(|key| sources.contains(key)) => {
                Order::ByKeys
            }
            false => Order::Other,
        };
        let ranking = terms.first().and_then(|(_, key)| {
            let aggregate = &group.calls.iter().find(|call| call.slot == sources[0])?.aggregate;
            let (function, is_distinct) = (aggregate.name.into(), aggregate.is_distinct);
            Some(Ranking { function, is_distinct, descending: key.descending, nulls_first: key.nulls_first })
        });
        let aggregates = group.calls.iter().map(|call| &call.slot);
        let measure = *sources.iter().filter(|slot| !keys.contains(slot)).chain(aggregates).next().unwrap_or(&keys[0]);
        if terms.is_empty() {
            terms.extend(keys.iter().map(|&slot| (slot, SortKey { place: 0, descending: false, nulls_first: false })));
        }

        let ranked = Vec::from_iter([measure].into_iter().chain(terms.iter().map(|(slot, _)| *slot)));
        let limit = query.limit.map(|limit| limit.saturating_add(query.offset));
        let outline = Outline {
            mode,
            rule: TrimRule { options, clauses: Clauses { limit, order, has_having: query.having.is_some() } },
            servers: node.inputs[0].servers as u64,
            offset: query.offset,
            measure: plan.fields[measure].name.clone(),
            ranking,
        };
        Some(Self {
            node: node.id,
            group: group.clone(),
            outline,
            for_ranking: Reading {
                clauses: needed_for(&ranked, &clauses),
                layout: Layout::new(ranked.clone(), &plan.fields),
            },
            for_result: Reading {
                clauses,
                layout: Layout::new([ranked, plan.result.slots.clone()].concat(), &plan.fields),
            },
            order: (MEASURE + 1..).zip(&terms).map(|(place, (_, key))| SortKey { place, ..*key }).collect(),
            breaks_ties_by_key: sources.iter().skip(1).all(|slot| keys.contains(slot)),
            formula: None,
        })
    }
}

fn clauses_of(node: &Node) -> Vec<Clause> {
    match &node.kind {
        Kind::Project(spec) => spec.iter().map(|(slot, expr)| Clause::Compute(*slot, expr.clone())).collect(),
        Kind::Filter(condition) => vec![Clause::Having(condition.clone())],
        _ => Vec::new(),
    }
}

fn terms_of(node: &Node) -> Option<Vec<(Slot, SortKey)>> {
    let Kind::Sort(sort) = &node.kind else { return None };
    Some(sort.order.iter().map(|key| (sort.layout.slots[key.place], *key)).collect())
}

/// The column that a column is only a copy of, or else itself.
fn source_of(slot: Slot, clauses: &[Clause]) -> Slot {
    clauses.iter().rev().fold(slot, |slot, clause| match clause {
        Clause::Compute(own, expr) if *own == slot => expr.as_slot().unwrap_or(slot),
        _ => slot,
    })
}

/// Only the clauses that compute some columns.
fn needed_for(slots: &[Slot], clauses: &[Clause]) -> Vec<Clause> {
    let (mut slots, mut needed) = (slots.to_vec(), Vec::new());
    for clause in clauses.iter().rev() {
        if let Clause::Compute(slot, expr) = clause
            && slots.contains(slot)
        {
            slots.extend(expr.slots());
            needed.push(clause.clone());
        }
    }
    needed.reverse();
    needed
}
