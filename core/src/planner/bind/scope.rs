//! The names that a part of a query can see: its own FROM, the entries of WITH, and those of the queries around it.

use core::fmt::Display;

use crate::batch::Slot;
use crate::planner::{misnamed, unsupported};
use crate::prelude::*;
use crate::query::{ColumnRef, Name, NamedQuery, Piece, Query, SpanId};
use crate::text::{joined, suggestion};

/// A column of FROM.
#[derive(Clone)]
pub struct Visible {
    /// Its table's alias or name, and where that table is written.
    pub table: Option<String>,
    pub origin: SpanId,
    pub name: String,
    pub slot: Slot,
    /// USING leaves one column of the name. The others need their table before them.
    pub is_merged_away: bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub columns: &'a [Visible],
    /// Each with whether it is named more than once.
    queries: Vec<(&'a NamedQuery, bool)>,
    outer: Option<&'a Scope<'a>>,
}

impl<'a> Scope<'a> {
    /// With the entries of a query's WITH.
    pub fn with_queries(&'a self, query: &'a Query) -> Result<Self> {
        let mut queries: Vec<(&NamedQuery, bool)> = Vec::new();
        for named @ NamedQuery { name, .. } in &query.with {
            let is_taken = |earlier: &Name| earlier == name || !name.is_quoted() && name.matches(&earlier.text);
            if queries.iter().any(|(earlier, _)| is_taken(&earlier.name)) {
                return Err(misnamed(format!("WITH has two queries called {name}.")).about(named.query.spans.whole));
            }
            queries.push((named, false));
        }
        let mut uses = vec![0; queries.len()];
        if !queries.is_empty() {
            query.clone().walk(&mut |piece| {
                let Piece::Table(table) = piece else { return };
                query
                    .with
                    .iter()
                    .zip(&mut uses)
                    .for_each(|(named, uses)| *uses += usize::from(table.is_table(&named.name.text)));
            });
        }
        queries.iter_mut().zip(uses).for_each(|((_, is_shared), uses)| *is_shared = uses > 1);
        Ok(Self { columns: &[], queries, outer: Some(self) })
    }

    pub fn with_columns(&'a self, columns: &'a [Visible]) -> Self {
        Self { columns, queries: Vec::new(), outer: Some(self) }
    }

    /// This scope, and then each one around it.
    fn outwards(&self) -> impl Iterator<Item = &Self> {
        core::iter::successors(Some(self), |scope| scope.outer)
    }

    /// An entry of WITH, what that can see, which is the entries before it, and whether it is named more than once.
    pub fn query(&self, name: &Name) -> Option<(&'a NamedQuery, Self, bool)> {
        self.outwards().find_map(|scope| {
            let found = name.select(scope.queries.iter().enumerate(), |(_, (named, _))| &named.name.text);
            let &(place, &(named, is_shared)) = found.first()?;
            Some((
                named,
                Self { columns: &[], queries: scope.queries[..place].to_vec(), outer: scope.outer },
                is_shared,
            ))
        })
    }

    pub fn query_names(&self) -> impl Iterator<Item = &str> {
        self.outwards().flat_map(|scope| &scope.queries).map(|(named, _)| named.name.text.as_str())
    }

    /// The column of this scope's own FROM that a reference names, if there is one.
    pub fn own(&self, column: &ColumnRef) -> Result<Option<Slot>> {
        let Some(name) = &column.name else {
            return Err(unsupported(format!("{column} is not a column.")));
        };
        Ok(find(&self.candidates(column.table.as_ref()), name, column)?.map(|found| found.slot))
    }

    /// The column of the nearest FROM that has it.
    pub fn resolve(&self, column: &ColumnRef) -> Result<Slot> {
        for scope in self.outwards() {
            if let Some(slot) = scope.own(column)? {
                return Ok(slot);
            }
        }
        let candidates = Vec::from_iter(self.outwards().flat_map(|scope| scope.candidates(column.table.as_ref())));
        Err(match &column.table {
            Some(table) if candidates.is_empty() => self.no_table(table),
            _ => no_column(column, column.name.as_ref().map_or("", |name| &name.text), &candidates),
        })
    }

    /// The columns that `*` or `table.*` stands for.
    pub fn star(&self, table: Option<&Name>) -> Result<Vec<&'a Visible>> {
        match (self.candidates(table), table) {
            (columns, _) if !columns.is_empty() => Ok(columns),
            (_, Some(table)) => Err(self.no_table(table)),
            (_, None) => Err(unsupported("SELECT * needs a FROM.")),
        }
    }

    fn candidates(&self, table: Option<&Name>) -> Vec<&'a Visible> {
        match table {
            None => self.columns.iter().filter(|column| !column.is_merged_away).collect(),
            Some(table) => table.select(self.columns.iter(), |column| column.table.as_deref().unwrap_or_default()),
        }
    }

    fn no_table(&self, table: &Name) -> Error {
        let mut known = Vec::from_iter(
            self.outwards().flat_map(|scope| scope.columns).filter_map(|column| column.table.as_deref()),
        );
        known.dedup();
        missing("table", table, &table.text, &known)
    }
}

/// The one candidate that is called `name`, if there is any.
pub fn find<'c>(candidates: &[&'c Visible], name: &Name, spelling: &dyn Display) -> Result<Option<&'c Visible>> {
    // Case decides only within a table: `k` is ambiguous between one table's `k` and another's `K`.
    let tables = candidates.chunk_by(|one, other| one.origin == other.origin);
    let mut found = Vec::from_iter(tables.flat_map(|table| name.select(table.iter(), |column| &column.name)));
    if name.is_quoted() {
        found = name.select(found.into_iter(), |column| &column.name);
    }
    match found.as_slice() {
        [] => Ok(None),
        [first, others @ ..] if others.iter().all(|other| other.slot == first.slot) => Ok(Some(first)),
        _ => {
            let qualified = |column: &&&Visible| ColumnRef {
                table: column.table.as_deref().map(Name::of),
                name: Some(Name::of(&column.name)),
            };
            let choices = joined(found.iter().map(qualified), " or ");
            Err(misnamed(format!("{spelling} could be more than one column: {choices}.")))
        }
    }
}

pub fn no_column(spelling: &dyn Display, name: &str, candidates: &[&Visible]) -> Error {
    let mut error =
        missing("column", spelling, name, &Vec::from_iter(candidates.iter().map(|column| column.name.as_str())));
    if spelling.to_string().starts_with('"') {
        error.message += " Double quotes make a name, and single quotes a text.";
    }
    error
}

pub fn ambiguous(what: &str, spelling: &dyn Display) -> Error {
    misnamed(format!("{spelling} could be more than one {what}. Spell it exactly."))
}

pub fn missing(what: &str, spelling: &dyn Display, name: &str, known: &[&str]) -> Error {
    let list = if known.is_empty() {
        String::new()
    } else {
        format!(" The {what}s are {}.", joined(known.iter().take(40).map(|name| Name::of(name)), ", "))
    };
    misnamed(format!("There is no {what} {spelling}.{}{list}", suggestion(name, known.iter().copied())))
}
