//! The select list, ORDER BY, LIMIT and OFFSET.

use super::{Kind, Node, Scope, place_of, unsupported, window};
use crate::batch::Slot;
use crate::exec::{Layout, SortKey};
use crate::prelude::*;
use crate::query::{Function, Item, Query, SortBy};
use crate::table::{Field, Type};
use crate::{distinct, limit, limits, over, sort};

pub struct Output {
    /// The result's columns. The layout may go on with columns that only ORDER BY needs.
    pub names: Vec<String>,
    pub layout: Layout,
    order: Vec<SortKey>,
}

impl Output {
    pub fn new(query: &Query, scope: &mut Scope, calls: &mut Vec<over::Call>) -> Result<Self> {
        let counts = query.counts();
        let (mut names, mut slots) = (Vec::new(), Vec::new());
        for item in &query.select {
            if let (None, Some(alias), None) = (item.function, &item.alias, &item.column.name) {
                return Err(unsupported(format!("{item} cannot have the alias {alias}.")));
            }
            let selected = match item.function.filter(|_| query.window.is_some()) {
                Some(function) => vec![calls.push_mut(window::call(item, function, scope)?).slot],
                None => select(item, counts, scope)?,
            };
            for slot in selected {
                names.push(item.alias.as_ref().map_or(&scope.fields[slot].name, |alias| &alias.text).clone());
                slots.push(slot);
            }
            limits::COLUMNS.check(slots.len() as u64, "query")?;
        }
        if slots.is_empty() {
            return Err(unsupported("The query selects no column."));
        }
        let mut order = Vec::new();
        for key in &query.order_by {
            let place = sort_place(&key.by, &names, &mut slots, scope)?;
            if place >= names.len() && (query.distinct || counts) {
                let name = &scope.fields[slots[place]].name;
                return Err(unsupported(format!(
                    "With DISTINCT or COUNT(*), ORDER BY {name} must be in the select list."
                )));
            }
            order.push(SortKey { place, descending: key.descending });
        }
        Ok(Self { names, layout: Layout::new(slots, &scope.fields), order })
    }

    pub fn stack_on(&self, mut node: Node, query: &Query, listed: u64) -> Node {
        let limit = limit::Spec { limit: query.limit, offset: query.offset };
        let needed = listed.min(query.limit.unwrap_or(u64::MAX)).saturating_add(query.offset);
        let is_ordered = !self.order.is_empty();
        if query.counts() {
            node = node.beneath(Kind::Count(self.layout.clone()));
        }
        if query.deduplicates() {
            node = node.beneath(Kind::Distinct(distinct::Spec {
                layout: self.layout.clone(),
                order: self.order.clone(),
                clauses: distinct::Clauses { limit: query.limit, offset: query.offset, is_ordered },
                needed: if is_ordered { u64::MAX } else { needed },
            }));
        }
        if is_ordered {
            node =
                node.beneath(Kind::Sort(sort::Spec { layout: self.layout.clone(), order: self.order.clone(), needed }));
        }
        if query.limit.is_some() || query.offset > 0 {
            node = node.beneath(Kind::Limit(limit));
        }
        node
    }
}

fn select(item: &Item, counts: bool, scope: &mut Scope) -> Result<Vec<Slot>> {
    match (item.function, &item.column.name) {
        (Some(Function::Count), None) if counts && item.column.table.is_none() => {
            Ok(vec![scope.computed(Field::new("COUNT(*)", Type::Long, false))])
        }
        (Some(_), _) => {
            Err(unsupported(format!("{item} needs OVER. The only aggregate without a window is COUNT(*).")))
        }
        (None, _) if counts => {
            Err(unsupported(format!("Selecting {item} beside an aggregate needs GROUP BY, which is not supported.")))
        }
        (None, None) => scope.star(item.column.table.as_ref()),
        (None, Some(_)) => Ok(vec![scope.resolve(&item.column)?]),
    }
}

/// The place of a sort key in `slots`, which gains it if it is not selected. A result's name beats a table's.
fn sort_place(by: &SortBy, names: &[String], slots: &mut Vec<Slot>, scope: &mut Scope) -> Result<usize> {
    let column = match by {
        SortBy::Column(column) => column,
        SortBy::Position(position) if (1..=names.len()).contains(&(*position as usize)) => {
            return Ok(*position as usize - 1);
        }
        SortBy::Position(position) => {
            return Err(Error::new(
                ErrorKind::Name,
                "query",
                format!("ORDER BY {position} is not a place in the select list."),
            )
            .about(&"ORDER BY"));
        }
    };
    if let (None, Some(name)) = (&column.table, &column.name) {
        let found = name.select(names.iter().enumerate(), |(_, name)| name);
        if found.iter().any(|&(place, _)| slots[place] != slots[found[0].0]) {
            return Err(Error::new(
                ErrorKind::Name,
                "query",
                format!("ORDER BY {name} could be more than one column."),
            )
            .about(&"ORDER BY"));
        }
        if let Some(&(place, _)) = found.first() {
            return Ok(place);
        }
    }
    Ok(place_of(scope.resolve(column)?, slots))
}
