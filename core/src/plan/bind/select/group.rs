//! GROUP BY and HAVING, and the rule that what comes after them reads only keys and aggregates.

use super::list::{Columns, Entry};
use crate::batch::Slot;
use crate::expr::Expr;
use crate::plan::bind::call::Aggregated;
use crate::plan::bind::expr::Binder;
use crate::plan::relation::{Condition, Relation, Slots, Step};
use crate::plan::subquery::Subquery;
use crate::plan::{Clause, Part, Planner, misnamed};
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
        let is_aggregate = |expr: &query::Expr| matches!(expr, query::Expr::Call(call) if call.aggregate().is_some() || call.over.is_some());
        let is_key = |entry: &&Entry| entry.written(query).is_none_or(|written| !written.has(&is_aggregate));
        for key in &query.group_by {
            let bound = match key {
                Key::Column(column) => vec![(binder.bind(&query::Expr::Column(column.clone()))?, None)],
                Key::Expr(written) => vec![(binder.bind_named(written)?, Some(written))],
                Key::Position(position) => {
                    vec![bind_entry(binder, query, &entries[super::list::place(*position, entries, "GROUP BY")?])?]
                }
                Key::All => {
                    let keys = entries.iter().filter(is_key).map(|entry| bind_unless_constant(binder, query, entry));
                    keys.filter_map(Result::transpose).collect::<Result<_>>()?
                }
            };
            for (expr, written) in bound {
                let expr = if expr.field.name.is_empty() { expr.named(&key.to_string()) } else { expr };
                let slot = grouping.columns.slot(binder.planner, expr.clone())?;
                let column = binder.planner.column(slot);
                // A subquery is bound anew each time, so a key that has one is recognised by how it is written.
                let alias = match key {
                    Key::Column(column) => {
                        entries.iter().find(|entry| column.name.as_ref().is_some_and(|name| name.matches(&entry.name)))
                    }
                    _ => None,
                };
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
            conditions.extend(binder.conditions(written, Part { select: query.number, clause: Clause::Having })?);
        }
        binder.grouped_columns = None;
        Ok(conditions)
    }

    /// `part` is that of the keys, and `list` that of the aggregates.
    pub fn stack(
        mut self,
        planner: &mut Planner,
        input: Relation,
        aggregated: Aggregated,
        part: Part,
        list: Part,
    ) -> Result<(Relation, Grouped)> {
        let mut calls = Vec::new();
        for (mut call, argument) in aggregated.calls {
            call.argument = argument.map(|argument| self.columns.slot(planner, argument)).transpose()?;
            calls.push(call);
        }
        let keys = Vec::from_iter(self.keys.iter().filter_map(|(_, column)| column.as_slot()));
        let lost = input.outputs().into_iter().filter(|slot| !keys.contains(slot));
        let grouped =
            Grouped { lost: lost.map(|slot| (slot, planner.fields[slot].name.clone())).collect(), keys: self.keys };
        self.subqueries.extend(aggregated.subqueries);
        let input = planner.attach(input, self.subqueries)?.with_columns(self.columns.computed, Some(list));
        let part = if keys.is_empty() { list } else { part };
        Ok((input.beneath(Step::Group { keys, calls }).of(part), grouped))
    }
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
    for subquery in &binder.subqueries[earlier..] {
        read.extend(subquery.relation.reads());
        read.extend(subquery.mark.iter().flat_map(|(_, test)| test).flat_map(Expr::slots));
    }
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
        self.check(&expr.slots().into_iter().collect())
    }

    pub fn rewrite_subquery(&self, subquery: &mut Subquery) -> Result<()> {
        subquery.mark.iter_mut().flat_map(|(_, test)| test).try_for_each(|test| self.rewrite(test))?;
        self.check(&subquery.relation.reads())
    }

    fn check(&self, read: &Slots) -> Result<()> {
        match self.lost.iter().find(|(slot, _)| read.contains(slot)) {
            Some((_, name)) => Err(misnamed(
                format!(
                    "{name} has no one value in a group. Add it to GROUP BY, or put it in an aggregate such as MIN."
                ),
                name,
            )),
            None => Ok(()),
        }
    }
}
