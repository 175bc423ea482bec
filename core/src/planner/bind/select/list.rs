//! The select list, ORDER BY and LIMIT.

use crate::batch::Slot;
use crate::expr::Expr;
use crate::limits;
use crate::operators::limit;
use crate::planner::bind::call::name_of;
use crate::planner::bind::expr::{Binder, one_line};
use crate::planner::bind::scope::no_column;
use crate::planner::relation::{Ordered, Relation, Step};
use crate::planner::{Planner, misnamed, unsupported};
use crate::prelude::*;
use crate::query::{self, ColumnRef, ExprKind, Item, Key, OrderKey, Query};

/// A column of the result.
pub struct Entry {
    pub name: String,
    pub origin: Origin,
}

pub enum Origin {
    /// A place in the select list.
    Item(usize),
    /// A column that a star stands for.
    Slot(Slot),
}

impl Entry {
    pub fn written<'q>(&self, query: &'q Query) -> Option<&'q query::Expr> {
        if let Origin::Item(place) = self.origin { Some(&query.select[place].expr) } else { None }
    }
}

/// What a SELECT computes.
pub struct Selected {
    /// The result's columns, and then whatever only ORDER BY needs.
    pub exprs: Vec<Expr>,
    /// Each key of ORDER BY, with its place among those.
    keys: Vec<(usize, OrderKey)>,
}

impl Selected {
    /// `slots` has one for each expression.
    pub fn order(&self, slots: &[Slot]) -> Vec<Ordered> {
        let ordered = |(place, key): &(usize, OrderKey)| Ordered {
            slot: slots[*place],
            descending: key.descending,
            nulls_first: key.nulls_first,
        };
        self.keys.iter().map(ordered).collect()
    }
}

/// Gives expressions slots, and collects those that must be computed for that.
pub struct Columns {
    /// Slots before this one belong to outer queries, and so are not among this one's columns.
    first_slot: Slot,
    pub computed: Vec<(Slot, Expr)>,
}

impl Columns {
    pub fn new(first_slot: Slot) -> Self {
        Self { first_slot, computed: Vec::new() }
    }

    pub fn slot(&mut self, planner: &mut Planner, expr: Expr) -> Result<Slot> {
        if let Some(slot) = expr.as_slot().filter(|&slot| slot >= self.first_slot) {
            return Ok(slot);
        }
        // Equal texts from two expressions have different words, and whoever bound one may rely on its own.
        let is_alike = |known: &Expr| known.is_same_as(&expr) && known.field.shares_words_with(&expr.field);
        if let Some((slot, _)) = self.computed.iter().find(|(_, known)| is_alike(known)) {
            return Ok(*slot);
        }
        let slot = planner.slot_for(&expr)?;
        self.computed.push((slot, expr));
        Ok(slot)
    }

    pub fn slots(&mut self, planner: &mut Planner, exprs: Vec<Expr>) -> Result<Vec<Slot>> {
        exprs.into_iter().map(|expr| self.slot(planner, expr)).collect()
    }
}

impl Binder<'_, '_> {
    /// The select list with its stars spelt out.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (place, item) in self.items.iter().enumerate() {
            match item.column().filter(|column| column.name.is_none()) {
                Some(star) => entries.extend(self.spell_out(star, item).map_err(|error| error.about(item.span))?),
                None => {
                    let name =
                        item.alias.as_ref().map_or_else(|| self.name_for(&item.expr), |alias| alias.text.clone());
                    entries.push(Entry { name, origin: Origin::Item(place) });
                }
            }
            limits::COLUMNS.check(entries.len() as u64, "query")?;
        }
        if entries.is_empty() { Err(unsupported("The query selects no column.")) } else { Ok(entries) }
    }

    fn spell_out(&self, star: &ColumnRef, item: &Item) -> Result<Vec<Entry>> {
        if let Some(alias) = &item.alias {
            return Err(unsupported(format!("{star} cannot have the alias {alias}.")));
        }
        let mut columns = self.scope.star(star.table.as_ref())?;
        for name in &item.exclude {
            let excluded = Vec::from_iter(
                name.select(columns.iter(), |column| &column.name).into_iter().map(|column| column.name.clone()),
            );
            if excluded.is_empty() {
                return Err(no_column(name, &name.text, &columns));
            }
            columns.retain(|column| !excluded.contains(&column.name));
        }
        Ok(columns
            .iter()
            .map(|column| Entry { name: column.name.clone(), origin: Origin::Slot(column.slot) })
            .collect())
    }

    /// A column keeps its name as its table spells it. Anything else is called by its SQL.
    fn name_for(&self, written: &query::Expr) -> String {
        match &written.kind {
            ExprKind::Column(column @ ColumnRef { name: Some(name), .. }) => {
                let slot = self.scope.own(column).ok().flatten();
                let own = self.scope.columns.iter().find(|own| Some(own.slot) == slot && name.matches(&own.name));
                own.map_or(&name.text, |own| &own.name).clone()
            }
            ExprKind::Call(call) => name_of(call),
            _ => one_line(written),
        }
    }

    pub fn bind_entry(&mut self, entry: &Entry) -> Result<Expr> {
        let expr = match entry.origin {
            Origin::Item(place) => self.bind_item(place)?,
            Origin::Slot(slot) => self.planner.column(slot),
        };
        Ok(expr.named(&entry.name))
    }

    pub fn bind_entries(&mut self, entries: &[Entry]) -> Result<Selected> {
        let exprs = entries.iter().map(|entry| self.bind_entry(entry)).collect::<Result<_>>()?;
        Ok(Selected { exprs, keys: Vec::new() })
    }

    pub fn bind_order(&mut self, query: &Query, entries: &[Entry], selected: &mut Selected) -> Result<()> {
        for key in &query.order_by {
            let places = self.bind_keys(core::slice::from_ref(&key.by), query, entries, selected)?;
            selected.keys.extend(places.into_iter().map(|place| (place, key.clone())));
        }
        Ok(())
    }

    /// The places of some keys among what is selected, which gains those that it lacks.
    pub fn bind_keys(
        &mut self,
        keys: &[Key],
        query: &Query,
        entries: &[Entry],
        selected: &mut Selected,
    ) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for key in keys {
            match key {
                Key::All => places.extend(0..entries.len()),
                Key::Position(position) => places.push(place(*position, entries, "ORDER BY")?),
                Key::Expr(written) => places.push(self.place_of(written, query, entries, &mut selected.exprs)?),
            }
        }
        Ok(places)
    }

    /// A result's name beats a table's.
    fn place_of(
        &mut self,
        written: &query::Expr,
        query: &Query,
        entries: &[Entry],
        exprs: &mut Vec<Expr>,
    ) -> Result<usize> {
        if let Some(ColumnRef { table: None, name: Some(name) }) = written.column()
            && let [(first, _), others @ ..] =
                name.select(entries.iter().enumerate(), |(_, entry)| &entry.name).as_slice()
        {
            if others.iter().any(|(other, _)| !exprs[*other].is_same_as(&exprs[*first])) {
                return Err(misnamed(format!("ORDER BY {name} could be more than one column.")).about(written.span));
            }
            return Ok(*first);
        }
        // A subquery is bound anew each time, so it is recognised by how it is written.
        if let Some(place) = entries.iter().position(|entry| entry.written(query) == Some(written)) {
            return Ok(place);
        }
        let expr = self.bind_named(written)?;
        Ok(exprs.iter().position(|known| known.is_same_as(&expr)).unwrap_or_else(|| {
            exprs.push(expr);
            exprs.len() - 1
        }))
    }
}

/// The place in the select list, from 0, that a number in a clause names.
pub fn place(position: u32, entries: &[Entry], clause: &str) -> Result<usize> {
    let place = (position as usize).checked_sub(1).filter(|&place| place < entries.len());
    place.ok_or_else(|| misnamed(format!("{clause} {position} is not a place in the select list.")))
}

pub fn order_and_limit(mut relation: Relation, order: Vec<Ordered>, query: &Query) -> Relation {
    let spec = limit::Spec { limit: query.limit, offset: query.offset };
    if !order.is_empty() {
        relation = relation.beneath(Step::Sort { order, top: spec.reach() }).of(query.spans.order_by);
    }
    if spec.limit.is_some() || spec.offset > 0 {
        relation = relation.beneath(Step::Limit(spec)).of(query.spans.limit);
    }
    relation
}
