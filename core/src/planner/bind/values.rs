//! Rows that are known before the query runs: those of VALUES, and DESCRIBE's list of columns.

use super::call::takes_rows;
use super::expr::Binder;
use super::scope::Scope;
use super::{Bound, Output};
use crate::expr::{Expr, Op, common_field};
use crate::limits;
use crate::planner::Planner;
use crate::planner::relation::{Relation, Step};
use crate::prelude::*;
use crate::query::{self, ExprKind, Item, Query};

impl Planner<'_> {
    /// The query as one step, if it is nothing but rows of constants.
    pub(super) fn bind_values(&mut self, query: &Query, scope: &Scope) -> Result<Option<Bound>> {
        let needs_rows = |expr: &query::Expr| {
            takes_rows(expr)
                || matches!(
                    expr.kind,
                    ExprKind::Column(_) | ExprKind::Subquery(_) | ExprKind::Exists(_) | ExprKind::Any(..)
                )
        };
        let is_constant =
            |row: &&[Item]| row.len() == query.select.len() && !row.iter().any(|item| item.expr.has(&needs_rows));
        let Some(rows) = query.rows_of_values().filter(|rows| rows.iter().all(is_constant)) else { return Ok(None) };
        let mut binder = Binder::new(self, scope, "VALUES");
        binder.items = &query.select;
        let mut columns = Vec::from_iter(binder.entries()?.into_iter().map(|entry| (entry.name, Vec::new())));
        for row in rows {
            for (item, (_, values)) in row.iter().zip(&mut columns) {
                values.push(binder.bind_named(&item.expr)?);
            }
        }
        let Bound { relation, columns } = self.values(columns)?;
        Ok(Some(Bound { relation: relation.of(query.spans.whole), columns }))
    }

    /// A row for each of a result's columns.
    pub(super) fn describe(&mut self, result: &[Output]) -> Result<Bound> {
        let texts =
            |text_of: &dyn Fn(&Output) -> String| result.iter().map(|column| Expr::text(&text_of(column))).collect();
        let field = |column: &Output| &self.fields[column.slot];
        self.values(vec![
            ("column_name".into(), texts(&|column| column.name.clone())),
            ("column_type".into(), texts(&|column| field(column).ty.to_string())),
            ("null".into(), texts(&|column| if field(column).nullable { "YES" } else { "NO" }.into())),
        ])
    }

    /// Each column has its name, and its value in each row.
    fn values(&mut self, columns: Vec<(String, Vec<Expr>)>) -> Result<Bound> {
        limits::COLUMNS.check(columns.len() as u64, "query")?;
        let mut outputs = Vec::new();
        let mut cells = Vec::new();
        for (name, values) in columns {
            let is_null = values.iter().all(|value| value.op == Op::Null);
            let field = common_field(&Vec::from_iter(&values))?.named(&name);
            let slot = self.new_slot(field.clone())?;
            cells
                .push((slot, values.into_iter().map(|value| value.converted(&field)?.value()).collect::<Result<_>>()?));
            outputs.push(Output { name, slot, is_null });
        }
        Ok(Bound { relation: Relation::new(Step::Values(cells), Vec::new()), columns: outputs })
    }
}
