//! Compares tuples, part by part. As in DuckDB, a null within one equals another null, and is greater than any value.

use super::expr::Binder;
use crate::expr::Expr;
use crate::planner::unsupported;
use crate::prelude::*;
use crate::query::{self, Comparison, ExprKind};

pub fn is_tuple(written: &query::Expr) -> bool {
    matches!(written.kind, ExprKind::Tuple(_))
}

/// What a combination is, if one of its values is null.
#[derive(Clone, Copy, PartialEq)]
pub enum Nulls {
    /// `COUNT(DISTINCT (a, b))`, as in DuckDB.
    Counted,
    /// `COUNT(DISTINCT a, b)`, as in Flink.
    LeftOut,
}

impl Binder<'_, '_> {
    /// Several values as one text that no other combination has, since each part starts with its length.
    pub(super) fn bind_combination(&mut self, parts: &[query::Expr], nulls: Nulls) -> Result<Expr> {
        let mut pieces = Vec::new();
        for part in self.bind_all(parts)? {
            let text = part.cast(query::Target::Varchar, false)?;
            pieces.extend([Expr::call("LENGTH", vec![self.planner.copy(&text)?])?, Expr::text(":"), text]);
        }
        Expr::call(if nulls == Nulls::Counted { "CONCAT" } else { "||" }, pieces)
    }
    pub(super) fn compare_tuples(
        &mut self,
        left: &query::Expr,
        comparison: Comparison,
        right: &query::Expr,
    ) -> Result<Expr> {
        let (ExprKind::Tuple(left_parts), ExprKind::Tuple(right_parts)) = (&left.kind, &right.kind) else {
            return Err(unsupported("Several values in brackets can be compared only with as many others."));
        };
        if left_parts.len() != right_parts.len() {
            let (one, other) = (left_parts.len(), right_parts.len());
            return Err(unsupported(format!("{one} values in brackets cannot be compared with {other}.")));
        }
        match comparison {
            Comparison::Equal => {
                let pairs = self.bind_all(left_parts)?.into_iter().zip(self.bind_all(right_parts)?);
                Ok(Expr::all(pairs.map(|(one, other)| Expr::same(one, other)).collect::<Result<_>>()?))
            }
            Comparison::Less => self.bind_less(left_parts, right_parts),
            Comparison::Greater => self.bind_less(right_parts, left_parts),
            other => self.compare_tuples(left, other.negated(), right).map(Expr::negated),
        }
    }

    /// The first pair that differs decides.
    fn bind_less(&mut self, left: &[query::Expr], right: &[query::Expr]) -> Result<Expr> {
        let mut branches = Vec::new();
        for (one, other) in self.bind_all(left)?.into_iter().zip(self.bind_all(right)?) {
            let differs = Expr::same(self.planner.copy(&one)?, self.planner.copy(&other)?)?.negated();
            let is_before_null = self.planner.copy(&other)?.null_test();
            branches
                .push((differs, Expr::coalesce(vec![Expr::compare(one, Comparison::Less, other)?, is_before_null])?));
        }
        Expr::case(branches, Expr::boolean(false))
    }
}
