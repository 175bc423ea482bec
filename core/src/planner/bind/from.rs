//! FROM and its joins.

use super::Bound;
use super::expr::Binder;
use super::scope::{self, Scope, Visible};
use crate::expr::Expr;
use crate::limits;
use crate::operators::hash_join::Kind;
use crate::planner::relation::{self, Condition, Relation, Source, Step};
use crate::planner::subquery::Subquery;
use crate::planner::{Planner, misnamed, unsupported};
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
        let mut chain = self.bind_table(from, scope)?;
        for join in &query.joins {
            let table = self.bind_table(&join.with, scope)?;
            if !join.comma {
                chain = self.bind_join(chain, table, join, scope).map_err(|error| error.about(join.span))?;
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

    /// With the joins that are in brackets with it.
    fn bind_table(&mut self, table: &TableRef, scope: &Scope) -> Result<Joined> {
        self.descend()?;
        let mut joined = self.bind_entry(table, scope).map_err(|error| error.about(table.span))?;
        limits::JOINS.check(table.joins.len() as u64, "query")?;
        for join in &table.joins {
            let other = self.bind_table(&join.with, scope)?;
            joined = self.bind_join(joined, other, join, scope).map_err(|error| error.about(join.span))?;
        }
        self.ascend();
        Ok(joined)
    }

    fn bind_entry(&mut self, table: &TableRef, scope: &Scope) -> Result<Joined> {
        let mut label = table.label().map(|label| label.text.clone());
        let (relation, mut columns) = match (&table.table, &table.query) {
            (Some(name), None) => match scope.query(name) {
                Some((named, its_scope, is_shared)) => {
                    let Bound { mut relation, columns } = self.bind_named_query(named, &its_scope, is_shared)?;
                    relation.part.get_or_insert(table.span.id);
                    derived(Bound { relation, columns }, &named.columns)?
                }
                None => {
                    let source = self.bind_source(table, name, scope)?;
                    label = table.alias.as_ref().map(|alias| alias.text.clone()).or(Some(source.name.clone()));
                    let columns = source.slots.iter().map(|&slot| (self.fields[slot].name.clone(), slot)).collect();
                    (Relation::new(Step::Scan(source), Vec::new()).of(table.span), columns)
                }
            },
            (None, Some(query)) => derived(self.bind_query(query, scope)?, &[])?,
            _ => return Err(unsupported("An entry of FROM has either a table or a query.")),
        };
        rename(&mut columns, &table.columns)?;
        let visible =
            |(name, slot)| Visible { table: label.clone(), origin: table.span.id, name, slot, is_merged_away: false };
        Ok(Joined { relation, columns: columns.into_iter().map(visible).collect() })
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
        let written = reference.span.id.0;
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

    fn bind_join(&mut self, mut left: Joined, mut right: Joined, join: &Join, scope: &Scope) -> Result<Joined> {
        let part = Some(join.span.id);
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
        let using = if join.natural { shared_names(&left.columns, &right.columns)? } else { join.using.clone() };
        for name in &using {
            let [earlier, later] = [place_of(&left.columns, name)?, place_of(&right.columns, name)?];
            let sides = [left.columns[earlier].slot, right.columns[later].slot].map(|slot| self.column(slot));
            let expr = Expr::compare(sides[0].clone(), Comparison::Equal, sides[1].clone())?;
            conditions.push(Condition { expr, text: format!("USING ({name})"), part });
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

        let scope = scope.with_columns(&columns);
        let mut with_subqueries = Vec::new();
        let mut subqueries = Vec::new();
        for written in join.condition.iter().flat_map(query::Expr::conjuncts) {
            let mut binder = Binder::new(self, &scope, "ON");
            let own = binder.conditions(written)?;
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
        let relation = self.attach(relation.of(join.span), subqueries)?.filtered(with_subqueries);
        Ok(Joined { relation: relation.with_columns(merged, part).checked()?, columns })
    }

    /// An outer join needs the values of its subqueries before it runs, so each goes to the side whose columns it reads.
    fn attach_to_sides(
        &mut self,
        [mut left, mut right]: [Relation; 2],
        subqueries: Vec<Subquery>,
    ) -> Result<[Relation; 2]> {
        for subquery in subqueries {
            let reads = subquery.reads();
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

fn derived(bound: Bound, names: &[Name]) -> Result<(Relation, Vec<(String, usize)>)> {
    let mut columns = Vec::from_iter(bound.columns.into_iter().map(|column| (column.name, column.slot)));
    rename(&mut columns, names)?;
    Ok((bound.relation, columns))
}

/// What a NATURAL JOIN is on.
fn shared_names(left: &[Visible], right: &[Visible]) -> Result<Vec<Name>> {
    let names = |side: &[Visible]| {
        Vec::from_iter(side.iter().filter(|column| !column.is_merged_away).map(|column| Name::of(&column.name)))
    };
    let (mut shared, others) = (names(left), names(right));
    shared.retain(|name| others.iter().any(|other| name.matches(&other.text)));
    if shared.is_empty() {
        return Err(misnamed(
            "The sides of this NATURAL JOIN have no column's name in common. Use ON, or CROSS JOIN.".into(),
        ));
    }
    Ok(shared)
}

/// The place of the column that USING names.
fn place_of(columns: &[Visible], name: &Name) -> Result<usize> {
    let candidates = Vec::from_iter(columns.iter().filter(|column| !column.is_merged_away));
    let found = scope::find(&candidates, name, name)?;
    let place = found.and_then(|found| columns.iter().position(|column| core::ptr::eq(column, found)));
    place.ok_or_else(|| scope::no_column(name, &name.text, &candidates))
}

fn rename(columns: &mut [(String, usize)], names: &[Name]) -> Result<()> {
    if names.len() > columns.len() {
        let message =
            format!("The list names {}, and the table has {}.", counted(names.len() as u64, "column"), columns.len());
        return Err(misnamed(message));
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
        return Err(misnamed(format!("Two tables are called {label}. Give one an alias.")));
    }
    columns.extend(more);
    Ok(())
}
