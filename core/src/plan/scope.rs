//! The tables that a query reads, and the slots of the columns that it names.

use super::{Kind, Node, unsupported};
use crate::batch::Slot;
use crate::expr::Filter;
use crate::prelude::*;
use crate::query::{ColumnRef, Name, TableRef};
use crate::scan::{self, Origin};
use crate::table::{Field, Table};
use crate::text::joined;

pub struct Relation {
    pub name: String,
    /// The table's alias, or else its name.
    pub label: String,
    /// The table's name, with its alias if the query has read it before.
    pub title: String,
    pub table: Rc<Table>,
    /// Whether a left join can fill its columns with nulls.
    pub optional: bool,
}

/// A relation and one of its columns.
pub type Home = (usize, usize);

/// In place of a column, stands for each row's number in the table.
const ROW_NUMBER: usize = usize::MAX;

#[derive(Default)]
pub struct Scope {
    pub relations: Vec<Relation>,
    /// For each slot.
    pub fields: Vec<Field>,
    /// For each slot, unless it is computed.
    pub homes: Vec<Option<Home>>,
    /// Right-hand columns of USING, which only a qualified name reaches.
    pub hidden: Vec<Home>,
}

impl Scope {
    pub fn add(&mut self, reference: &TableRef, tables: &[(String, Rc<Table>)], optional: bool) -> Result<()> {
        let found = reference.table.select(tables.iter(), |(name, _)| name);
        let (name, table) =
            only(found, "table", &reference.table, || joined(tables.iter().map(|(name, _)| name), ", "))?;
        let label = reference.alias.as_ref().map_or(name, |alias| &alias.text).clone();
        if self.relations.iter().any(|relation| reference.label().matches(&relation.label)) {
            return Err(Error::new(
                ErrorKind::Name,
                "query",
                format!("Two tables are called {label}. Give one an alias."),
            )
            .about(&label));
        }
        let is_repeat = self.relations.iter().any(|relation| Rc::ptr_eq(&relation.table, table));
        let title = if is_repeat { format!("{name} {label}") } else { name.clone() };
        self.relations.push(Relation { name: name.clone(), label, title, table: table.clone(), optional });
        Ok(())
    }

    /// The slot of a named column.
    pub fn resolve(&mut self, column: &ColumnRef) -> Result<Slot> {
        let Some(name) = &column.name else { return Err(unsupported(format!("{column} is not a column."))) };
        let candidates = self.columns_of(column.table.as_ref())?;
        self.choose(name, &candidates, column)
    }

    /// The slot of the one candidate that is called `name`.
    pub fn choose(&mut self, name: &Name, candidates: &[Home], spelling: &dyn core::fmt::Display) -> Result<Slot> {
        let named = || candidates.iter().map(|&home| (home, self.field(home).name.as_str()));
        // Case decides only within a table: `k` is ambiguous between one table's `k` and another's `K`.
        let within = |relation| name.select(named().filter(move |(home, _)| home.0 == relation), |(_, name)| name);
        let found = (0..self.relations.len()).flat_map(within).collect();
        let (home, _) = only(found, "column", spelling, || joined(named().map(|(_, name)| name).take(40), ", "))?;
        Ok(self.slot(home))
    }

    /// The slots that `*` or `table.*` stands for.
    pub fn star(&mut self, table: Option<&Name>) -> Result<Vec<Slot>> {
        Ok(self.columns_of(table)?.into_iter().map(|home| self.slot(home)).collect())
    }

    /// Adds a slot that no scan fills.
    pub fn computed(&mut self, field: Field) -> Slot {
        self.fields.push(field);
        self.homes.push(None);
        self.fields.len() - 1
    }

    /// Adds a slot that a relation's scan fills with each row's number in the table.
    pub fn row_numbers(&mut self, relation: usize) -> Slot {
        let slot = self.computed(Field::new("row number", crate::table::Type::Long, false));
        self.homes[slot] = Some((relation, ROW_NUMBER));
        slot
    }

    /// The scan that fills one relation's slots. Call it once every name is resolved.
    pub fn scan(&self, relation: usize, filter: Option<Filter>) -> Node {
        let own = |(slot, home): (Slot, &Option<Home>)| match home.filter(|home| home.0 == relation)? {
            (_, ROW_NUMBER) => Some((slot, Origin::RowNumber)),
            (_, column) => Some((slot, Origin::Column(column))),
        };
        let columns = self.homes.iter().enumerate().filter_map(own).collect();
        let Relation { title, table, .. } = &self.relations[relation];
        let spec = scan::Spec { title: title.clone(), table: table.clone(), columns, filter };
        Node::new(Kind::Scan(Rc::new(spec)), Vec::new())
    }

    pub fn relation_of(&self, slot: Slot) -> Option<usize> {
        self.homes[slot].map(|(relation, _)| relation)
    }

    pub fn columns_of(&self, table: Option<&Name>) -> Result<Vec<Home>> {
        let columns =
            |relation: usize| (0..self.relations[relation].table.columns().len()).map(move |column| (relation, column));
        let Some(table) = table else {
            return Ok((0..self.relations.len())
                .flat_map(columns)
                .filter(|home| !self.hidden.contains(home))
                .collect());
        };
        let found = table.select(self.relations.iter().enumerate(), |(_, relation)| &relation.label);
        let (relation, _) =
            only(found, "table", table, || joined(self.relations.iter().map(|relation| &relation.label), ", "))?;
        Ok(columns(relation).collect())
    }

    fn field(&self, (relation, column): Home) -> &Field {
        &self.relations[relation].table.columns()[column].field
    }

    fn slot(&mut self, home: Home) -> Slot {
        self.homes.iter().position(|&known| known == Some(home)).unwrap_or_else(|| {
            let mut field = self.field(home).clone();
            field.nullable |= self.relations[home.0].optional;
            let slot = self.computed(field);
            self.homes[slot] = Some(home);
            slot
        })
    }
}

fn only<T>(mut found: Vec<T>, what: &str, name: &dyn core::fmt::Display, known: impl Fn() -> String) -> Result<T> {
    let message = match (found.pop(), found.is_empty()) {
        (Some(one), true) => return Ok(one),
        (Some(_), false) => format!("{name} could be more than one {what}. Qualify it, or spell it exactly."),
        (None, _) if known().is_empty() => format!("There is no {what} {name}."),
        (None, _) => format!("There is no {what} {name}. The {what}s are {}.", known()),
    };
    Err(Error::new(ErrorKind::Name, "query", message).about(name))
}
