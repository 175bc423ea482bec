//! Binds a subquery within an expression. Its value is a slot, which a join fills later.

use super::Bound;
use super::expr::Binder;
use crate::batch::Slot;
use crate::expr::Expr;
use crate::operators::hash_join::Kind;
use crate::planner::relation::{Condition, Relation, Step};
use crate::planner::subquery::{Subquery, peel};
use crate::planner::unsupported;
use crate::prelude::*;
use crate::query::{self, Comparison, ExprKind, Query};
use crate::table::{Field, Type};
use crate::text::counted;

impl Binder<'_, '_> {
    pub(super) fn bind_scalar(&mut self, query: &Query) -> Result<Expr> {
        let (relation, mut columns) = self.bind_nested(query, 1)?;
        self.subqueries.push(Subquery::new(relation, Kind::Single, query));
        Ok(columns.remove(0))
    }

    pub(super) fn bind_exists(&mut self, query: &Query) -> Result<Expr> {
        // What it selects does not matter.
        let (_, relation) = peel(self.planner.bind_query(query, self.scope)?.relation);
        self.mark(Subquery::new(relation, Kind::Mark, query), None)
    }

    /// Whether a comparison holds for any row. Where `is_condition`, null may stand for false.
    pub(super) fn bind_any(
        &mut self,
        value: &query::Expr,
        comparison: Comparison,
        query: &Query,
        is_condition: bool,
    ) -> Result<Expr> {
        if let ExprKind::Tuple(values) = &value.kind {
            return match comparison {
                Comparison::Equal => self.bind_tuple_in(values, query, is_condition),
                _ => Err(unsupported("Several values can be compared with a subquery only by IN or NOT IN.")),
            };
        }
        let value = self.bind(value)?;
        let (relation, mut columns) = self.bind_nested(query, 1)?;
        if comparison != Comparison::Equal {
            return self.compare_with_extremes(value, comparison, relation, columns.remove(0), query);
        }
        let test = Expr::compare(value, comparison, columns.remove(0))?;
        self.mark(Subquery::new(relation, Kind::Mark, query), Some(test))
    }

    fn bind_nested(&mut self, query: &Query, width: usize) -> Result<(Relation, Vec<Expr>)> {
        let Bound { relation, columns } = self.planner.bind_query(query, self.scope)?;
        if columns.len() != width {
            let wanted = if width == 1 { "one column".into() } else { counted(width as u64, "column") };
            return Err(unsupported(format!(
                "A subquery that is compared or stands for a value selects {wanted}, not {}.",
                columns.len()
            )));
        }
        Ok((relation, columns.iter().map(|column| self.planner.column(column.slot)).collect()))
    }

    /// The column that says whether a row has a match in the subquery.
    fn mark(&mut self, subquery: Subquery, test: Option<Expr>) -> Result<Expr> {
        let slot = self.planner.new_slot(Field::computed(Type::Boolean))?;
        self.subqueries.push(Subquery { mark: Some((slot, test)), ..subquery });
        Ok(self.planner.column(slot))
    }

    /// A value is less than some row's if it is less than the greatest. So no pairs are needed, but only one row of totals.
    fn compare_with_extremes(
        &mut self,
        value: Expr,
        comparison: Comparison,
        relation: Relation,
        column: Expr,
        query: &Query,
    ) -> Result<Expr> {
        let slot: Option<Slot> = column.as_slot();
        let totals = [("MIN", slot), ("MAX", slot), ("COUNT", slot), ("COUNT", None)];
        let calls = totals
            .into_iter()
            .map(|(name, slot)| self.planner.aggregate_call(name, slot))
            .collect::<Result<Vec<_>>>()?;
        let [least, greatest, values, rows] = [0, 1, 2, 3].map(|place| self.planner.column(calls[place].slot));
        self.subqueries.push(Subquery::new(
            relation.beneath(Step::Group { keys: Vec::new(), calls }),
            Kind::Single,
            query,
        ));

        let with_least = Expr::compare(self.planner.copy(&value)?, comparison, least.named(&column.field.name))?;
        let with_extremes = Expr::any(vec![with_least, Expr::compare(value, comparison, greatest)?]);
        let has_rows = Expr::compare(rows.clone(), Comparison::Greater, Expr::integer(0))?;
        // A null among the rows might have been the match.
        let has_null = Expr::compare(values, Comparison::Less, rows)?;
        let perhaps = Expr::all(vec![has_null, Expr::null().condition()?]);
        Ok(Expr::all(vec![has_rows, Expr::any(vec![with_extremes, perhaps])]))
    }

    /// It is true if a row is equal. Otherwise it is null if a row would be equal but for nulls, which are the subquery's
    /// or the tuple's own. Only rows that have a null are compared pair by pair.
    fn bind_tuple_in(&mut self, written: &[query::Expr], query: &Query, is_condition: bool) -> Result<Expr> {
        let values = self.bind_all(written)?;
        let (relation, columns) = self.bind_nested(query, values.len())?;
        let equal = |(value, column): (&Expr, &Expr)| Expr::compare(value.clone(), Comparison::Equal, column.clone());
        let equalities = values.iter().zip(&columns).map(equal).collect::<Result<Vec<_>>>()?;
        let matching = |relation, pairs: Vec<Expr>| Subquery {
            conditions: pairs.into_iter().map(Condition::from).collect(),
            ..Subquery::new(relation, Kind::Mark, query)
        };
        let is_found = self.mark(matching(relation.clone(), equalities.clone()), None)?;
        if is_condition {
            return Ok(is_found);
        }
        let may_be_equal = Expr::coalesce(vec![Expr::all(equalities), Expr::boolean(true)])?;
        let has_null = |exprs: Vec<Expr>| Expr::any(exprs.into_iter().map(Expr::null_test).collect());
        let with_nulls = relation.clone().filtered(vec![has_null(columns).into()]);
        let meets_null = self.mark(matching(with_nulls, vec![may_be_equal.clone()]), None)?;
        let always = self.planner.new_slot(Field::computed(Type::Boolean).named("a null"))?;
        let is_null_itself = Expr::compare(has_null(values), Comparison::Equal, self.planner.column(always))?;
        let all_rows = relation.with_columns(vec![(always, Expr::boolean(true))], None);
        let brings_null = self.mark(matching(all_rows, vec![is_null_itself, may_be_equal]), None)?;
        let perhaps = Expr::all(vec![Expr::any(vec![meets_null, brings_null]), Expr::null().condition()?]);
        Ok(Expr::any(vec![is_found, perhaps]))
    }
}
