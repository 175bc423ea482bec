//! Rewrites a query so that no name in it depends on USING.
//!
//! USING merges two columns into one that needs no table before it. So a key can be added or taken away only once
//! every use of such a column names its table.

use super::{ColumnRef, Expr, Item, Name, Query, TableRef};
use crate::prelude::*;

/// The names of a table's columns, as far as they are known.
pub type ColumnsOf<'a> = &'a dyn Fn(&TableRef) -> Vec<String>;

impl Query {
    /// Whether a join has both ON and USING, which the typed form allows and SQL does not.
    pub fn mixes_on_and_using(&self) -> bool {
        self.joins.iter().any(|join| join.condition.is_some() && !join.using.is_empty())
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
            let Some(joined) = join.with.label().cloned() else { continue };
            for column in join.condition.iter_mut().flat_map(|condition| condition.columns()) {
                self.qualify(column, columns_of);
            }
            let mut keys = join.keys();
            for name in core::mem::take(&mut join.using) {
                let earlier = ColumnRef { table: None, name: Some(name.clone()) };
                keys.push((earlier, ColumnRef { table: Some(joined.clone()), name: Some(name) }));
            }
            for (first, second) in &mut keys {
                self.qualify(first, columns_of);
                self.qualify(second, columns_of);
                if first.table.as_ref().is_some_and(|table| table.matches(&joined.text)) {
                    core::mem::swap(first, second);
                }
            }
            join.set_keys(keys);
        }
        query
    }

    /// Gives a bare column the first table that has it or, if none is known to, the one in FROM.
    fn qualify(&self, column: &mut ColumnRef, columns_of: ColumnsOf) {
        let (None, Some(name)) = (&column.table, &column.name) else { return };
        let owner = self.tables().find(|table| columns_of(table).iter().any(|own| name.matches(own)));
        column.table = owner.or(self.from.as_ref()).and_then(TableRef::label).cloned();
    }

    /// The columns that a bare star stands for. It leaves out the joined table's copy of each USING column.
    pub fn spelt_out(&self, item: &Item, columns_of: ColumnsOf) -> Vec<Item> {
        let is_star = item.column() == Some(&ColumnRef::STAR);
        let mut items = Vec::new();
        let merged_in = [&[][..]].into_iter().chain(self.joins.iter().map(|join| &join.using[..]));
        for (table, merged) in self.tables().zip(merged_in).filter(|_| is_star) {
            for name in columns_of(table)
                .iter()
                .filter(|name| !merged.iter().chain(&item.exclude).any(|used| used.matches(name)))
            {
                items.push(ColumnRef { table: table.label().cloned(), name: Some(Name::of(name)) }.into());
            }
        }
        if items.is_empty() { vec![item.clone()] } else { items }
    }

    /// Every column that the query names, but for those in its joins and the aliases that ORDER BY names.
    pub fn columns_outside_joins(&mut self) -> Vec<&mut ColumnRef> {
        let aliases: Vec<Name> = self.select.iter().filter_map(|item| item.alias.clone()).collect();
        let mut columns: Vec<_> = self.select.iter_mut().flat_map(|item| item.expr.columns()).collect();
        columns.extend(self.filter.iter_mut().chain(&mut self.having).chain(&mut self.qualify).flat_map(Expr::columns));
        let is_alias = |name: &Name| aliases.iter().any(|alias| name.matches(&alias.text));
        for key in &mut self.order_by {
            if !key.by.column().is_some_and(|column| column.name.as_ref().is_some_and(is_alias)) {
                columns.extend(key.by.expr().into_iter().flat_map(Expr::columns));
            }
        }
        columns
    }
}
