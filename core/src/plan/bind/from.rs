//! FROM and its joins.

use super::expr::Binder;
use super::scope::{self, Scope, Visible};
use crate::expr::Expr;
use crate::join::Kind;
use crate::limits;
use crate::plan::relation::{self, Condition, Relation, Source, Step};
use crate::plan::subquery::Subquery;
use crate::plan::{Clause, Part, Planner, misnamed, unsupported};
use crate::prelude::*;
use crate::query::{self, Comparison, Join, Name, Query, TableRef};
use crate::text::counted;

/// A part of FROM, and the columns that can be named in it.
pub struct Joined {
    pub relation: Relation,
    pub columns: Vec<Visible>,
}

impl Planner<'_> {
    pub(super) fn bind_from(&mut self, query: &Query, scope: &Scope) -> Result<Joined> {
        let Some(from) = &query.from else {
            let nothing = Joined { relation: Relation::new(Step::OneRow, Vec::new()), columns: Vec::new() };
            return if query.joins.is_empty() {
                Ok(nothing)
            } else {
                Err(unsupported("A join needs a table in FROM."))
            };
        };
        limits::JOINS.check(query.joins.len() as u64, "query")?;
        // A comma binds less tightly than JOIN, so each one starts a chain of its own.
        let mut chains = Vec::new();
        let mut chain = self.bind_table(from, scope, query.number, 0)?;
        for (join, place) in query.joins.iter().zip(1..) {
            let table = self.bind_table(&join.with, scope, query.number, place)?;
            if !join.comma {
                chain = self.bind_join(
                    chain,
                    table,
                    join,
                    scope,
                    Part { select: query.number, clause: Clause::Join(place) },
                )?;
            } else if join.is_cross() && !join.left && !join.right {
                chains.push(core::mem::replace(&mut chain, table));
            } else {
                return Err(unsupported("A comma join takes its condition from WHERE, and has none of its own."));
            }
        }
        if chains.is_empty() {
            return Ok(chain);
        }
        let mut product =
            Joined { relation: Relation::new(Step::Product { keeps_driver: false }, Vec::new()), columns: Vec::new() };
        for chain in chains.into_iter().chain([chain]) {
            product.relation.inputs.push(chain.relation);
            add_columns(&mut product.columns, chain.columns)?;
        }
        Ok(product)
    }

    /// `place` is that of its entry in the FROM of a SELECT.
    fn bind_table(&mut self, table: &TableRef, scope: &Scope, select: u32, place: u32) -> Result<Joined> {
        self.descend()?;
        let mut label = table.label().map(|label| label.text.clone());
        let (relation, mut columns) = match (&table.table, &table.query) {
            (Some(name), None) => match scope.query(name) {
                Some((named, its_scope)) => self.bind_derived(&named.query, &its_scope, &named.columns)?,
                None => {
                    let source = self.bind_source(table, name, scope)?;
                    label = table.alias.as_ref().map(|alias| alias.text.clone()).or(Some(source.name.clone()));
                    let columns = source.slots.iter().map(|&slot| (self.fields[slot].name.clone(), slot)).collect();
                    (
                        Relation::new(Step::Scan(source), Vec::new()).of(Part { select, clause: Clause::Table(place) }),
                        columns,
                    )
                }
            },
            (None, Some(query)) => self.bind_derived(query, scope, &[])?,
            _ => return Err(unsupported("An entry of FROM has either a table or a query.")),
        };
        rename(&mut columns, &table.columns)?;
        let visible =
            |(name, slot)| Visible { table: label.clone(), origin: table.number, name, slot, is_merged_away: false };
        let mut joined = Joined { relation, columns: columns.into_iter().map(visible).collect() };
        limits::JOINS.check(table.joins.len() as u64, "query")?;
        for join in &table.joins {
            let other = self.bind_table(&join.with, scope, select, place)?;
            joined = self.bind_join(joined, other, join, scope, Part { select, clause: Clause::Table(place) })?;
        }
        self.ascend();
        Ok(joined)
    }

    fn bind_derived(
        &mut self,
        query: &Query,
        scope: &Scope,
        names: &[Name],
    ) -> Result<(Relation, Vec<(String, usize)>)> {
        let bound = self.bind_query(query, scope)?;
        let mut columns = Vec::from_iter(bound.columns.into_iter().map(|column| (column.name, column.slot)));
        rename(&mut columns, names)?;
        Ok((bound.relation, columns))
    }

    fn bind_source(&mut self, reference: &TableRef, name: &Name, scope: &Scope) -> Result<Source> {
        let tables = self.tables;
        let (name, table) = match name.select(tables.iter(), |(name, _)| name).as_slice() {
            &[(name, table)] => (name, table),
            [] => {
                let known = Vec::from_iter(tables.iter().map(|(name, _)| name.as_str()).chain(scope.query_names()));
                return Err(scope::missing("table", name, &name.text, &known));
            }
            _ => return Err(scope::ambiguous("table", name)),
        };
        let alias = reference.alias.as_ref().filter(|_| self.read.contains(name));
        let title = alias.map_or(name.clone(), |alias| format!("{name} {}", alias.text));
        self.read.push(name.clone());
        let mut slots = Vec::new();
        for (place, column) in table.columns().iter().enumerate() {
            let slot = self.new_slot(column.field.clone())?;
            self.homes[slot] = Some((table.clone(), place));
            slots.push(slot);
        }
        let written = reference.number;
        Ok(Source {
            name: name.clone(),
            title,
            written,
            table: table.clone(),
            slots,
            row_numbers: None,
            conditions: Vec::new(),
        })
    }

    fn bind_join(
        &mut self,
        mut left: Joined,
        mut right: Joined,
        join: &Join,
        scope: &Scope,
        part: Part,
    ) -> Result<Joined> {
        let kind = match (join.left, join.right) {
            (false, false) => Kind::Inner,
            _ if join.is_cross() => {
                return Err(unsupported(format!("An outer join with {} needs ON or USING.", join.with)));
            }
            (true, false) => Kind::Left,
            (false, true) => Kind::Right,
            (true, true) => Kind::Full,
        };
        let mut conditions = Vec::new();
        let mut merged = Vec::new();
        for name in &join.using {
            let [earlier, later] = [place_of(&left.columns, name)?, place_of(&right.columns, name)?];
            let sides = [left.columns[earlier].slot, right.columns[later].slot].map(|slot| self.column(slot));
            let expr = Expr::compare(sides[0].clone(), Comparison::Equal, sides[1].clone())
                .map_err(|error| error.about(name))?;
            conditions.push(Condition { expr, text: format!("USING ({name})"), part: Some(part) });
            right.columns[later].is_merged_away = true;
            // Where the left side can be missing, the one column is whichever is there.
            if join.right {
                let either = Expr::coalesce(sides.into())?.named(&left.columns[earlier].name);
                let slot = self.slot_for(&either)?;
                let column = Visible { table: None, slot, ..left.columns[earlier].clone() };
                left.columns[earlier].is_merged_away = true;
                left.columns.insert(earlier, column);
                merged.push((slot, either));
            }
        }
        let mut columns = left.columns;
        add_columns(&mut columns, right.columns)?;

        let equal = |(one, other): &(_, _)| {
            let column = |column: &query::ColumnRef| Box::new(query::Expr::Column(column.clone()));
            query::Expr::Compare(column(one), Comparison::Equal, column(other))
        };
        let pairs = Vec::from_iter(join.on.iter().map(equal));
        let scope = scope.with_columns(&columns);
        let mut with_subqueries = Vec::new();
        let mut subqueries = Vec::new();
        for written in pairs.iter().chain(join.condition.iter().flat_map(query::Expr::conjuncts)) {
            let mut binder = Binder::new(self, &scope, "ON");
            let own = binder.conditions(written, part)?;
            if binder.subqueries.is_empty() { &mut conditions } else { &mut with_subqueries }.extend(own);
            subqueries.append(&mut binder.subqueries);
        }
        let mut sides = [left.relation, right.relation];
        if kind != Kind::Inner {
            sides = self.attach_to_sides(sides, core::mem::take(&mut subqueries))?;
            conditions.append(&mut with_subqueries);
        }
        for (side, is_padded) in sides.iter().zip([join.right, join.left]) {
            if is_padded {
                self.make_nullable(side);
            }
        }
        let relation =
            Relation::new(Step::Join(relation::Join { kind, conditions, mark: None, is_written: true }), sides.into());
        let relation = self.attach(relation.of(part), subqueries)?.filtered(with_subqueries);
        Ok(Joined { relation: relation.with_columns(merged, Some(part)).checked()?, columns })
    }

    /// An outer join needs the values of its subqueries before it runs, so each goes to the side whose columns it reads.
    fn attach_to_sides(
        &mut self,
        [mut left, mut right]: [Relation; 2],
        subqueries: Vec<Subquery>,
    ) -> Result<[Relation; 2]> {
        for subquery in subqueries {
            let compared = subquery.mark.iter().flat_map(|(_, test)| test).flat_map(Expr::slots).collect();
            let reads = &subquery.relation.reads() | &compared;
            if reads.is_disjoint(&left.outputs()) {
                right = self.attach(right, vec![subquery])?;
            } else if reads.is_disjoint(&right.outputs()) {
                left = self.attach(left, vec![subquery])?;
            } else {
                return Err(unsupported(
                    "In the ON of an outer join, a subquery that reads both sides is not supported.",
                ));
            }
        }
        Ok([left, right])
    }
}

/// The place of the column that USING names.
fn place_of(columns: &[Visible], name: &Name) -> Result<usize> {
    let candidates = Vec::from_iter(columns.iter().filter(|column| !column.is_merged_away));
    let found = scope::find(&candidates, name, name)?;
    let place = found.and_then(|found| columns.iter().position(|column| core::ptr::eq(column, found)));
    place.ok_or_else(|| scope::no_column(name, &name.text, &candidates))
}

fn rename(columns: &mut [(String, usize)], names: &[Name]) -> Result<()> {
    if let Some(extra) = names.get(columns.len()) {
        let message =
            format!("The list names {}, and the table has {}.", counted(names.len() as u64, "column"), columns.len());
        return Err(misnamed(message, extra));
    }
    columns.iter_mut().zip(names).for_each(|((name, _), new)| name.clone_from(&new.text));
    Ok(())
}

fn add_columns(columns: &mut Vec<Visible>, more: Vec<Visible>) -> Result<()> {
    let mut labels = Vec::from_iter(more.iter().filter_map(|column| column.table.as_ref()));
    labels.dedup();
    let is_taken = |label: &&String| {
        columns.iter().flat_map(|column| &column.table).any(|taken| taken.eq_ignore_ascii_case(label))
    };
    if let Some(label) = labels.into_iter().find(is_taken) {
        return Err(misnamed(format!("Two tables are called {label}. Give one an alias."), label));
    }
    columns.extend(more);
    Ok(())
}
