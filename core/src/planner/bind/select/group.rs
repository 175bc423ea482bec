//! GROUP BY and HAVING, and the rule that what comes after them reads only keys and aggregates.

use super::list::{Columns, Entry};
use crate::batch::Slot;
use crate::expr::Expr;
use crate::operators::group;
use crate::planner::bind::call::{Aggregated, takes_rows};
use crate::planner::bind::expr::Binder;
use crate::planner::relation::{Condition, Relation, Slots, Step};
use crate::planner::subquery::Subquery;
use crate::planner::{Planner, misnamed};
use crate::prelude::*;
use crate::query::{self, Key, Query};

pub struct Grouping {
    /// Each key's expression, and the column that holds it.
    keys: Vec<(Expr, Expr)>,
    columns: Columns,
    subqueries: Vec<Subquery>,
}

/// What can be read once the rows are grouped.
pub struct Grouped {
    keys: Vec<(Expr, Expr)>,
    /// The columns that have no one value in a group, with their names.
    lost: Vec<(Slot, String)>,
}

impl Grouping {
    pub fn bind(binder: &mut Binder, query: &Query, entries: &[Entry], first_slot: Slot) -> Result<Self> {
        let mut grouping = Self { keys: Vec::new(), columns: Columns::new(first_slot), subqueries: Vec::new() };
        let mut written_keys = Vec::new();
        let is_key = |entry: &&Entry| entry.written(query).is_none_or(|written| !written.has(&takes_rows));
        for key in &query.group_by {
            let bound = match key {
                Key::Expr(written) => vec![(binder.bind_named(written)?, key.column().is_none().then_some(written))],
                Key::Position(position) => {
                    let place = super::list::place(*position, entries, "GROUP BY")
                        .map_err(|error| error.about(query.spans.group_by))?;
                    vec![bind_entry(binder, query, &entries[place])?]
                }
                Key::All => {
                    let keys = entries.iter().filter(is_key).map(|entry| bind_unless_constant(binder, query, entry));
                    keys.filter_map(Result::transpose).collect::<Result<_>>()?
                }
            };
            for (expr, written) in bound {
                let expr = if expr.field.name.is_empty() { expr.named(&key.to_string()) } else { expr };
                let slot = grouping.columns.slot(binder.planner, expr.clone())?;
                binder.planner.fields[slot].nullable |= !query.grouping_sets.is_empty();
                let column = binder.planner.column(slot);
                // A subquery is bound anew each time, so a key that has one is recognised by how it is written.
                let name = key.column().and_then(|column| column.name.as_ref());
                let alias = name.and_then(|name| entries.iter().find(|entry| name.matches(&entry.name)));
                let written =
                    written.or(alias.and_then(|entry| entry.written(query))).filter(|_| !binder.subqueries.is_empty());
                written_keys.extend(written.map(|written| (written.clone(), column.clone())));
                grouping.subqueries.append(&mut binder.subqueries);
                grouping.keys.push((expr, column));
            }
        }
        binder.keys = written_keys;
        Ok(grouping)
    }

    pub fn is_total(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn columns_read(&self) -> Vec<Slot> {
        self.keys.iter().flat_map(|(expr, _)| expr.slots()).collect()
    }

    pub fn bind_having(&mut self, binder: &mut Binder, query: &Query) -> Result<Vec<Condition>> {
        binder.place = "HAVING";
        binder.grouped_columns = Some(self.columns_read());
        let mut conditions = Vec::new();
        for written in query.having.iter().flat_map(query::Expr::conjuncts) {
            conditions.extend(binder.conditions(written)?);
        }
        binder.grouped_columns = None;
        Ok(conditions)
    }

    pub fn stack(
        mut self,
        planner: &mut Planner,
        input: Relation,
        aggregated: Aggregated,
        query: &Query,
    ) -> Result<(Relation, Grouped)> {
        let mut calls = Vec::new();
        for call in aggregated.calls {
            let inputs = self.columns.slots(planner, call.aggregate.inputs.clone())?;
            calls.push(group::Call { aggregate: call.aggregate, inputs, slot: call.slot });
        }
        let keys = Vec::from_iter(self.keys.iter().filter_map(|(_, column)| column.as_slot()));
        let mut groupings = Vec::new();
        for (arguments, slot) in aggregated.groupings {
            groupings
                .push((arguments.iter().map(|argument| self.slot_of(argument)).collect::<Result<Vec<_>>>()?, slot));
        }
        let lost = input.outputs().into_iter().filter(|slot| !keys.contains(slot));
        let grouped =
            Grouped { lost: lost.map(|slot| (slot, planner.fields[slot].name.clone())).collect(), keys: self.keys };
        self.subqueries.extend(aggregated.subqueries);
        let input =
            planner.attach(input, self.subqueries)?.with_columns(self.columns.computed, Some(query.spans.select.id));

        let mut branches = Vec::new();
        for set in sets_of(query, &keys)? {
            // The keys that this set lacks are null, and GROUPING says which those are.
            let missing = Slots::from_iter(keys.iter().copied().filter(|key| !set.contains(key)));
            let nulls = missing.iter().map(|&key| (key, Expr::constant(None, planner.fields[key].clone())));
            let bits =
                |arguments: &[Slot]| arguments.iter().fold(0, |bits, key| 2 * bits + i64::from(missing.contains(key)));
            let flags = groupings
                .iter()
                .map(|(arguments, slot)| (*slot, Expr::constant(Some(bits(arguments)), planner.fields[*slot].clone())));
            let written = if query.group_by.is_empty() { query.spans.select } else { query.spans.group_by };
            let group = input.clone().beneath(Step::Group { keys: set, calls: calls.clone() }).of(written);
            branches.push(group.with_columns(nulls.chain(flags).collect(), Some(written.id)));
        }
        let relation = match branches.len() {
            1 => branches.remove(0),
            _ => Relation::new(Step::Union(branches[0].outputs().into_iter().collect()), branches)
                .of(query.spans.group_by),
        };
        Ok((relation.checked()?, grouped))
    }

    /// The slot of the key that GROUPING names.
    fn slot_of(&self, argument: &Expr) -> Result<Slot> {
        let key = self.keys.iter().find(|(key, _)| key.is_same_as(argument)).and_then(|(_, column)| column.as_slot());
        key.ok_or_else(|| misnamed("GROUPING takes only keys of GROUP BY.".into()).about(argument.span))
    }
}

/// The keys of each grouping set. A plain GROUP BY has one, of all its keys.
fn sets_of(query: &Query, keys: &[Slot]) -> Result<Vec<Vec<Slot>>> {
    crate::limits::GROUPING_SETS.check(query.grouping_sets.len() as u64, "query")?;
    if query.grouping_sets.is_empty() {
        return Ok(vec![keys.to_vec()]);
    }
    let key =
        |&place: &usize| keys.get(place).copied().ok_or_else(|| misnamed(format!("GROUP BY has no key {place}.")));
    query.grouping_sets.iter().map(|set| set.iter().map(key).collect()).collect()
}

fn bind_entry<'q>(binder: &mut Binder, query: &'q Query, entry: &Entry) -> Result<(Expr, Option<&'q query::Expr>)> {
    Ok((binder.bind_entry(entry)?, entry.written(query)))
}

/// GROUP BY ALL leaves out an entry that reads no column, so that a label beside a total does not make it a group.
fn bind_unless_constant<'q>(
    binder: &mut Binder,
    query: &'q Query,
    entry: &Entry,
) -> Result<Option<(Expr, Option<&'q query::Expr>)>> {
    let earlier = binder.subqueries.len();
    let (expr, written) = bind_entry(binder, query, entry)?;
    let mut read = expr.slots();
    read.extend(binder.subqueries[earlier..].iter().flat_map(Subquery::reads));
    if binder.scope.columns.iter().any(|column| read.contains(&column.slot)) {
        return Ok(Some((expr, written)));
    }
    binder.subqueries.truncate(earlier);
    Ok(None)
}

impl Grouped {
    /// Has an expression read the keys' columns, and refuses it if it needs any other.
    pub fn rewrite(&self, expr: &mut Expr) -> Result<()> {
        let column_of = |part: &Expr| {
            let key = self.keys.iter().find(|(key, _)| part.as_constant().is_none() && key.is_same_as(part));
            key.map(|(_, column)| column.clone())
        };
        *expr = core::mem::replace(expr, Expr::null()).reading(&column_of)?;
        let mut checked = Ok(());
        expr.each(&mut |part| {
            if let (Some(slot), Ok(())) = (part.as_slot(), &checked) {
                checked = self.check(&[slot].into()).map_err(|error| error.about(part.span));
            }
        });
        checked
    }

    pub fn rewrite_subquery(&self, subquery: &mut Subquery) -> Result<()> {
        let tests = subquery.mark.iter_mut().flat_map(|(_, test)| test);
        let conditions = subquery.conditions.iter_mut().map(|condition| &mut condition.expr);
        tests.chain(conditions).try_for_each(|test| self.rewrite(test))?;
        self.check(&subquery.relation.reads())
    }

    fn check(&self, read: &Slots) -> Result<()> {
        match self.lost.iter().find(|(slot, _)| read.contains(slot)) {
            Some((_, name)) => Err(misnamed(format!(
                "{name} has no one value in a group. Add it to GROUP BY, or put it in an aggregate such as MIN."
            ))),
            None => Ok(()),
        }
    }
}
