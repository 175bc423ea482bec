//! Rewrites a query so that no name in it depends on USING.
//!
//! USING merges two columns into one that needs no table before it. So a key can be added or taken away only once
//! every use of such a column names its table.

use super::{ColumnRef, Item, Name, Operand, Predicate, Query, SortBy, TableRef};
use crate::prelude::*;

/// The names of a table's columns, as far as they are known.
pub type ColumnsOf<'a> = &'a dyn Fn(&TableRef) -> Vec<String>;

impl Query {
    /// Whether a join has both ON and USING, which the typed form allows and SQL does not.
    pub fn mixes_on_and_using(&self) -> bool {
        self.joins.iter().any(|join| !join.on.is_empty() && !join.using.is_empty())
    }

    /// The same query with ON in place of every USING. Each pair of ON has the joined table's column second.
    pub fn without_using(&self, columns_of: ColumnsOf) -> Self {
        let mut query = self.clone();
        let merged: Vec<Name> = self.joins.iter().flat_map(|join| join.using.clone()).collect();
        if !merged.is_empty() {
            query.select = self.select.iter().flat_map(|item| self.spelt_out(item, columns_of)).collect();
        }
        for column in query.columns_outside_joins() {
            let is_merged = column.name.as_ref().is_some_and(|name| merged.iter().any(|used| name.matches(&used.text)));
            if is_merged {
                self.qualify(column, columns_of);
            }
        }
        for join in &mut query.joins {
            let joined = join.with.label().clone();
            for name in core::mem::take(&mut join.using) {
                let earlier = ColumnRef { table: None, name: Some(name.clone()) };
                join.on.push((earlier, ColumnRef { table: Some(joined.clone()), name: Some(name) }));
            }
            for (first, second) in &mut join.on {
                self.qualify(first, columns_of);
                self.qualify(second, columns_of);
                if first.table.as_ref().is_some_and(|table| table.matches(&joined.text)) {
                    core::mem::swap(first, second);
                }
            }
        }
        query
    }

    /// Gives a bare column the first table that has it or, if none is known to, the one in FROM.
    fn qualify(&self, column: &mut ColumnRef, columns_of: ColumnsOf) {
        let (None, Some(name)) = (&column.table, &column.name) else { return };
        let owner = self.tables().find(|table| columns_of(table).iter().any(|own| name.matches(own)));
        column.table = Some(owner.unwrap_or(&self.from).label().clone());
    }

    /// The columns that a bare star stands for. It leaves out the joined table's copy of each USING column.
    pub fn spelt_out(&self, item: &Item, columns_of: ColumnsOf) -> Vec<Item> {
        let is_star = item.function.is_none() && item.column == ColumnRef { table: None, name: None };
        let mut items = Vec::new();
        let merged_in = [&[][..]].into_iter().chain(self.joins.iter().map(|join| &join.using[..]));
        for (table, merged) in self.tables().zip(merged_in).filter(|_| is_star) {
            for name in columns_of(table).iter().filter(|name| !merged.iter().any(|used| used.matches(name))) {
                items.push(ColumnRef { table: Some(table.label().clone()), name: Some(Name::of(name)) }.into());
            }
        }
        if items.is_empty() { vec![item.clone()] } else { items }
    }

    /// Every column that the query names, but for those in its joins and the aliases that ORDER BY names.
    pub fn columns_outside_joins(&mut self) -> Vec<&mut ColumnRef> {
        let aliases: Vec<Name> = self.select.iter().filter_map(|item| item.alias.clone()).collect();
        let mut columns: Vec<_> = self.select.iter_mut().map(|item| &mut item.column).collect();
        if let Some(filter) = &mut self.filter {
            filter.add_columns(&mut columns);
        }
        if let Some(window) = &mut self.window {
            columns.extend(&mut window.partition_by);
            columns.push(&mut window.order_by);
        }
        for key in &mut self.order_by {
            if let SortBy::Column(column) = &mut key.by
                && !column.name.as_ref().is_some_and(|name| aliases.iter().any(|alias| name.matches(&alias.text)))
            {
                columns.push(column);
            }
        }
        columns
    }
}

impl Predicate {
    fn add_columns<'a>(&'a mut self, columns: &mut Vec<&'a mut ColumnRef>) {
        let operands = match self {
            Self::And(parts) | Self::Or(parts) => return parts.iter_mut().for_each(|part| part.add_columns(columns)),
            Self::Not(inner) => return inner.add_columns(columns),
            Self::Compare(left, _, right) => vec![left, right],
            Self::Between(operand, low, high) => vec![operand, low, high],
            Self::In(operand, list) => list.iter_mut().chain([operand]).collect(),
            Self::IsNull(operand) => vec![operand],
        };
        for operand in operands {
            if let Operand::Column(column) = operand {
                columns.push(column);
            }
        }
    }
}
