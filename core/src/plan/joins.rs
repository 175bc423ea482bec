//! Binds join conditions, places each part of WHERE, and works out which columns each join must carry.

use super::{Kind, Node, Scope, predicate, unsupported};
use crate::batch::Slot;
use crate::expr::Filter;
use crate::join::{self, Key};
use crate::prelude::*;
use crate::query::{Join, Predicate};
use crate::table::{Table, check_comparable};

/// The conditions of a query, before its joins are put in an order.
#[derive(Default)]
pub struct Conditions {
    /// Columns of two different tables that must be equal.
    pub equal: Vec<[Slot; 2]>,
    pub filters: Vec<Filter>,
}

impl Conditions {
    pub fn add_join(&mut self, join: &Join, scope: &mut Scope, tables: &[(String, Rc<Table>)]) -> Result<()> {
        let before = scope.columns_of(None)?;
        scope.add(&join.with, tables, join.left)?;
        let (relation, own) = (scope.relations.len() - 1, scope.columns_of(Some(join.with.label()))?);
        let mut pairs = Vec::new();
        for name in &join.using {
            pairs.push([scope.choose(name, &before, name)?, scope.choose(name, &own, name)?]);
            scope.hidden.extend(pairs.last().and_then(|pair| scope.homes[pair[1]]));
        }
        for (left, right) in &join.on {
            pairs.push([scope.resolve(left)?, scope.resolve(right)?]);
        }
        if join.left && pairs.is_empty() {
            return Err(unsupported(format!("LEFT JOIN {} needs ON or USING.", join.with)));
        }
        for pair in pairs {
            let [one, other] = pair.map(|slot| (slot, scope.fields[slot].clone()));
            check_comparable(&one.1, &other.1)?;
            match pair.iter().filter(|&&slot| scope.relation_of(slot) == Some(relation)).count() {
                1 => self.equal.push(pair),
                _ if !join.left => self.filters.push(Filter::Columns([one, other], crate::query::Comparison::Equal)),
                _ => {
                    let (one, other) = (&one.1.name, &other.1.name);
                    return Err(unsupported(format!(
                        "In LEFT JOIN {}, {one} = {other} must compare a column of each side.",
                        join.with
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn add_filter(&mut self, filter: &Predicate, scope: &mut Scope) -> Result<()> {
        match filter {
            Predicate::And(parts) => parts.iter().try_for_each(|part| self.add_filter(part, scope)),
            part => predicate::compile(part, scope).map(|filter| self.filters.push(filter)),
        }
    }

    /// Joins the relations in `order`, of which the first drives. `above` is what the rest of the plan reads.
    pub fn arrange(self, scope: &Scope, order: &[usize], above: &[Slot]) -> Node {
        let mut pushed: Vec<Vec<Filter>> = order.iter().map(|_| Vec::new()).collect();
        let (mut residual, mut needed) = (Vec::new(), above.to_vec());
        for filter in self.filters {
            let slots = filter.slots();
            let relation = slots.first().and_then(|&slot| scope.relation_of(slot)).unwrap_or(order[0]);
            // Filtering the right side of a left join first would turn dropped rows into unmatched ones.
            if !scope.relations[relation].optional
                && slots.iter().all(|&slot| scope.relation_of(slot) == Some(relation))
            {
                pushed[relation].push(filter);
            } else {
                needed.extend(slots);
                residual.push(filter);
            }
        }
        let all = |filters: Vec<Filter>| (!filters.is_empty()).then_some(Filter::And(filters));
        let mut scan = |relation: usize| scope.scan(relation, all(core::mem::take(&mut pushed[relation])));
        let mut joins = Vec::new();
        for (place, &relation) in order.iter().enumerate().skip(1).rev() {
            let is_in =
                |relations: &[usize], slot| scope.relation_of(slot).is_some_and(|home| relations.contains(&home));
            let key = |[probe, build]: [Slot; 2]| {
                let (probe_field, build_field) = (scope.fields[probe].clone(), scope.fields[build].clone());
                (is_in(&order[..place], probe) && is_in(&[relation], build)).then_some(Key {
                    probe,
                    build,
                    probe_field,
                    build_field,
                })
            };
            let keys: Vec<Key> =
                self.equal.iter().filter_map(|&[one, other]| key([one, other]).or_else(|| key([other, one]))).collect();
            let carried = |relations: &[usize]| {
                (0..scope.fields.len()).filter(|&slot| needed.contains(&slot) && is_in(relations, slot)).collect()
            };
            let (from_probe, from_build) = (carried(&order[..place]), carried(&[relation]));
            needed.extend(keys.iter().map(|key| key.probe));
            let spec = join::Spec { left: scope.relations[relation].optional, keys, from_probe, from_build };
            joins.push((spec, scan(relation)));
        }
        let mut node = scan(order[0]);
        for (spec, build) in joins.into_iter().rev() {
            node = Node::new(Kind::Join(Rc::new(spec)), vec![node, build]);
        }
        match all(residual) {
            Some(residual) => node.beneath(Kind::Filter(Rc::new(residual))),
            None => node,
        }
    }
}
