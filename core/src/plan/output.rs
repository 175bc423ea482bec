//! The select list, ORDER BY, LIMIT and OFFSET.

use core::ops::Range;

use super::window::Call;
use super::{Scope, place_of, unsupported};
use crate::exec::{Layout, Order, Rows, Slot};
use crate::limits;
use crate::prelude::*;
use crate::scenario::query::{Function, Item, Query, SortBy};
use crate::table::{Field, Type};

#[derive(Clone)]
pub struct Output {
    /// The result's columns. The layout may go on with columns that only ORDER BY needs.
    pub names: Vec<String>,
    pub layout: Layout,
    pub order: Order,
    pub distinct: bool,
    /// Whether the result is the one row of `COUNT(*)`.
    pub counts: bool,
    limit: Option<u64>,
    offset: u64,
    /// The rows of the result that the caller wants to see.
    listed: Range<u64>,
}

impl Output {
    pub(super) fn new(query: &Query, scope: &mut Scope, calls: &mut Vec<Call>, listed: Range<u64>) -> Result<Self> {
        let counts = query.counts();
        let (mut names, mut slots) = (Vec::new(), Vec::new());
        for item in &query.select {
            if let (None, Some(alias), None) = (item.function, &item.alias, &item.column.name) {
                return Err(unsupported(format!("{item} cannot have the alias {alias}.")));
            }
            let selected = match item.function.filter(|_| query.window.is_some()) {
                Some(function) => vec![calls.push_mut(Call::new(item, function, scope)?).slot],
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
        let mut order = Order::new();
        for key in &query.order_by {
            let place = sort_place(&key.by, &names, &mut slots, scope)?;
            if place >= names.len() && (query.distinct || counts) {
                let name = &scope.fields[slots[place]].name;
                return Err(unsupported(format!(
                    "With DISTINCT or COUNT(*), ORDER BY {name} must be in the select list."
                )));
            }
            order.push((place, key.descending));
        }
        let (layout, distinct) = (Layout::new(slots, &scope.fields), query.deduplicates());
        Ok(Self { names, layout, order, distinct, counts, limit: query.limit, offset: query.offset, listed })
    }

    /// LIMIT + OFFSET: how many rows the operators beneath must produce.
    pub fn reach(&self) -> Option<u64> {
        self.limit.map(|limit| limit.saturating_add(self.offset))
    }

    /// The rows of the result if `produced` rows come before OFFSET and LIMIT.
    pub fn count(&self, produced: u64) -> u64 {
        produced.saturating_sub(self.offset).min(self.limit.unwrap_or(u64::MAX))
    }

    /// The listed rows, as places among those before OFFSET and LIMIT.
    pub fn wanted(&self) -> Range<u64> {
        let place = |row: u64| row.min(self.limit.unwrap_or(u64::MAX)).saturating_add(self.offset);
        place(self.listed.start)..place(self.listed.end.max(self.listed.start))
    }

    /// The result, given how many rows were produced and at least those of them that can be listed.
    pub fn rows(&self, produced: u64, mut rows: Vec<i64>) -> Rows {
        let (width, wanted) = (self.layout.width, self.wanted());
        let held = |row: u64| row.min((rows.len() / width) as u64) as usize;
        let (start, end) = (held(wanted.start), held(wanted.end));
        if start < end && !self.order.is_empty() {
            rows = self.layout.top(&self.order, &rows, end);
        }
        Rows { count: self.count(produced), listed: rows[start * width..end * width].to_vec() }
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
