//! Visits the pieces of a query in the order in which they are written.

use super::{
    Bound, Call, Clauses, ColumnRef, Expr, ExprKind, Item, Join, Key, OrderKey, Query, Span, Spanned, TableRef,
};
use crate::prelude::*;

/// Each comes before its own parts.
pub enum Piece<'a> {
    Query(&'a mut Query),
    Item(&'a mut Item),
    Table(&'a mut TableRef),
    Join(&'a mut Join),
    Expr(&'a mut Expr),
}

type Visit<'v> = &'v mut dyn FnMut(Piece<'_>);

impl Piece<'_> {
    fn each_span(self, visit: &mut dyn FnMut(&mut Span)) {
        match self {
            Self::Query(Query { spans: Clauses { whole, select, group_by, order_by, limit, count }, .. }) => {
                [whole, select, group_by, order_by, limit, count].into_iter().for_each(visit);
            }
            Self::Item(Item { span, .. })
            | Self::Table(TableRef { span, .. })
            | Self::Join(Join { span, .. })
            | Self::Expr(Expr { span, .. }) => visit(span),
        }
    }
}

impl Spanned for Query {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        self.walk(&mut |piece| piece.each_span(visit));
    }
}

impl Spanned for Expr {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        self.walk(&mut |piece| piece.each_span(visit));
    }
}

fn exprs_of(keys: &mut [OrderKey]) -> impl Iterator<Item = &mut Expr> {
    keys.iter_mut().filter_map(|key| key.by.expr())
}

impl Query {
    /// Visits every piece, those of subqueries too.
    pub fn walk(&mut self, visit: Visit) {
        visit(Piece::Query(self));
        self.with.iter_mut().for_each(|named| named.query.walk(visit));
        self.distinct_on.iter_mut().filter_map(Key::expr).for_each(|key| key.walk(visit));
        for item in &mut self.select {
            visit(Piece::Item(item));
            item.expr.walk(visit);
        }
        self.from.iter_mut().for_each(|from| from.walk(visit));
        self.joins.iter_mut().for_each(|join| join.walk(visit));
        self.filter.iter_mut().for_each(|filter| filter.walk(visit));
        self.group_by.iter_mut().filter_map(Key::expr).for_each(|key| key.walk(visit));
        self.having.iter_mut().chain(&mut self.qualify).for_each(|condition| condition.walk(visit));
        self.combine.iter_mut().for_each(|combination| combination.query.walk(visit));
        exprs_of(&mut self.order_by).for_each(|key| key.walk(visit));
    }

    /// How many of its pieces pass a test.
    pub fn count(&self, test: &dyn Fn(Piece<'_>) -> bool) -> usize {
        let mut count = 0;
        self.clone().walk(&mut |piece| count += usize::from(test(piece)));
        count
    }

    /// Whether any FROM in it has this table.
    pub fn names_table(&self, name: &str) -> bool {
        self.count(&|piece| matches!(piece, Piece::Table(table) if table.is_table(name))) > 0
    }

    /// Visits the calls in those clauses of its own SELECT that may have a window.
    pub fn each_result_call(&mut self, visit: &mut dyn FnMut(&mut Call)) {
        let items = self.select.iter_mut().map(|item| &mut item.expr);
        let keys = exprs_of(&mut self.order_by).chain(self.distinct_on.iter_mut().filter_map(Key::expr));
        for expr in items.chain(&mut self.qualify).chain(keys) {
            expr.each(&mut |part| {
                if let ExprKind::Call(call) = &mut part.kind {
                    visit(call);
                }
            });
        }
    }
}

impl TableRef {
    fn walk(&mut self, visit: Visit) {
        visit(Piece::Table(self));
        self.query.iter_mut().for_each(|query| query.walk(visit));
        self.joins.iter_mut().for_each(|join| join.walk(visit));
    }
}

impl Join {
    fn walk(&mut self, visit: Visit) {
        visit(Piece::Join(self));
        self.with.walk(visit);
        self.condition.iter_mut().for_each(|condition| condition.walk(visit));
    }
}

impl Key {
    pub fn expr(&mut self) -> Option<&mut Expr> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }
}

impl ExprKind {
    /// The expressions directly within it. A subquery's are not among them.
    pub fn operands(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Column(_) | Self::Number(_) | Self::Text(_) | Self::Timestamp(_) | Self::Bytes(_) => Vec::new(),
            Self::Date(_) | Self::Boolean(_) | Self::Null | Self::Subquery(_) | Self::Exists(_) => Vec::new(),
            Self::Interval(one, _) | Self::Not(one) | Self::IsNull(one) | Self::Negate(one) | Self::Any(one, ..) => {
                vec![one]
            }
            Self::And(parts) | Self::Or(parts) | Self::Tuple(parts) => parts.iter_mut().collect(),
            Self::Compare(left, _, right) | Self::Operate(left, _, right) => vec![left, right],
            Self::Between(value, low, high) => vec![value, low, high],
            Self::In(value, list) => [&mut **value].into_iter().chain(list).collect(),
            Self::Cast(cast) => vec![&mut cast.value],
            Self::Case(case) => {
                let branches = case.when.iter_mut().flat_map(|(condition, result)| [condition, result]);
                case.of.iter_mut().chain(branches).chain(&mut case.otherwise).collect()
            }
            Self::Call(call) => {
                let mut operands =
                    Vec::from_iter(call.args.iter_mut().chain(exprs_of(&mut call.order_by)).chain(&mut call.filter));
                if let Some(over) = &mut call.over {
                    operands.extend(over.partition_by.iter_mut().chain(exprs_of(&mut over.order_by)));
                    for bound in [&mut over.bounds.from, &mut over.bounds.to] {
                        if let Bound::Preceding(distance) | Bound::Following(distance) = bound {
                            operands.push(distance);
                        }
                    }
                }
                operands
            }
        }
    }

    pub fn subquery(&mut self) -> Option<&mut Query> {
        if let Self::Subquery(query) | Self::Exists(query) | Self::Any(_, _, query) = self { Some(query) } else { None }
    }
}

impl Expr {
    fn walk(&mut self, visit: Visit) {
        visit(Piece::Expr(self));
        self.kind.operands().into_iter().for_each(|operand| operand.walk(visit));
        self.kind.subquery().into_iter().for_each(|query| query.walk(visit));
    }

    /// Visits it and all that is within it, outside its subqueries.
    pub fn each(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.kind.operands().into_iter().for_each(|operand| operand.each(visit));
    }

    /// Whether it, or anything within it but outside its subqueries, passes `test`.
    pub fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.clone().each(&mut |expr| is_found |= test(expr));
        is_found
    }

    /// The columns that it names outside its subqueries.
    pub(super) fn columns(&mut self) -> Vec<&mut ColumnRef> {
        match &mut self.kind {
            ExprKind::Column(column) => vec![column],
            other => other.operands().into_iter().flat_map(Self::columns).collect(),
        }
    }
}
