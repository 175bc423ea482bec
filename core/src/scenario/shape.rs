//! What can be told of a query without planning it.

use crate::aggregate::is_aggregate;
use crate::query::{Expr, Join, Piece, Query};

/// Questions about a query's syntax tree.
pub trait Shape {
    /// Whether its select list has an aggregate that runs over no window.
    fn aggregates(&self) -> bool;

    /// Whether its own SELECT has a DISTINCT operator. The single row of an aggregate has no duplicates to remove.
    fn deduplicates(&self) -> bool;

    /// Whether it streams one stored table through a chain of inner and left joins, with no group and no subquery.
    fn is_chain(&self) -> bool;

    /// Whether any SELECT in it has a DISTINCT operator.
    fn has_distinct(&self) -> bool;

    /// A subquery counts as a join, which it may well become.
    fn has_join(&self) -> bool;

    /// Whether any call in it has an OVER.
    fn has_window(&self) -> bool;
}

impl Shape for Query {
    fn aggregates(&self) -> bool {
        let is_plain_aggregate =
            |expr: &Expr| expr.call().is_some_and(|call| call.over.is_none() && is_aggregate(&call.name));
        self.select.iter().any(|item| item.expr.has(&is_plain_aggregate))
    }

    fn deduplicates(&self) -> bool {
        self.distinct && !(self.group_by.is_empty() && self.aggregates())
    }

    fn has_distinct(&self) -> bool {
        self.count(&|piece| matches!(piece, Piece::Query(query) if query.deduplicates())) > 0
    }

    fn has_join(&self) -> bool {
        // It is one of its own pieces.
        self.count(&|piece| matches!(piece, Piece::Query(_) | Piece::Join(_))) > 1
    }

    fn has_window(&self) -> bool {
        self.count(&|piece| matches!(piece, Piece::Expr(expr) if expr.call().is_some_and(|call| call.over.is_some())))
            > 0
    }

    fn is_chain(&self) -> bool {
        let is_in_chain = |join: &Join| !join.right && !join.comma && join.with.joins.is_empty();
        self.count(&|piece| matches!(piece, Piece::Query(_))) == 1
            && (self.stream().is_some() || self.window_calls().is_empty())
            && self.group_by.is_empty()
            && self.distinct_on.is_empty()
            && self.asks.is_none()
            && self.from.as_ref().is_some_and(|from| from.joins.is_empty())
            && self.joins.iter().all(is_in_chain)
    }
}
