//! Visits the pieces of a query in the order in which they are written.

use super::{ColumnRef, Expr, Join, Key, Query, TableRef};
use crate::prelude::*;

pub enum Piece<'a> {
    /// The place of a SELECT keyword, with its query's number.
    Select(&'a mut u32),
    Table(&'a mut TableRef),
    /// It comes before its own parts.
    Expr(&'a mut Expr),
}

type Visit<'v> = &'v mut dyn FnMut(Piece<'_>);

impl Query {
    /// Visits every piece, those of subqueries too.
    pub fn walk(&mut self, visit: Visit) {
        self.with.iter_mut().for_each(|named| named.query.walk(visit));
        visit(Piece::Select(&mut self.number));
        self.select.iter_mut().for_each(|item| item.expr.walk(visit));
        self.from.iter_mut().for_each(|from| from.walk(visit));
        self.joins.iter_mut().for_each(|join| join.walk(visit));
        self.filter.iter_mut().for_each(|filter| filter.walk(visit));
        self.group_by.iter_mut().filter_map(Key::expr).for_each(|key| key.walk(visit));
        self.having.iter_mut().for_each(|having| having.walk(visit));
        self.combine.iter_mut().for_each(|combination| combination.query.walk(visit));
        self.order_by.iter_mut().filter_map(|key| key.by.expr()).for_each(|key| key.walk(visit));
    }

    /// A copy in which each SELECT and each table has its number in the text, from 0. The plan refers to them by that.
    pub fn numbered(&self) -> Self {
        let mut query = self.clone();
        let mut selects = 0..;
        let mut tables = 0..;
        query.walk(&mut |piece| match piece {
            Piece::Select(number) => *number = selects.next().unwrap_or_default(),
            Piece::Table(table) => table.number = tables.next().unwrap_or_default(),
            Piece::Expr(_) => {}
        });
        query
    }

    /// Whether any FROM in it has this table.
    pub fn names_table(&self, name: &str) -> bool {
        let mut is_named = false;
        self.clone().walk(&mut |piece| is_named |= matches!(piece, Piece::Table(table) if table.is_table(name)));
        is_named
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
        self.with.walk(visit);
        self.condition.iter_mut().for_each(|condition| condition.walk(visit));
    }
}

impl Key {
    pub fn expr(&mut self) -> Option<&mut Expr> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }
}

impl Expr {
    fn walk(&mut self, visit: Visit) {
        visit(Piece::Expr(self));
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
        if let Self::Subquery(query) | Self::Exists(query) | Self::Any(_, _, query) = self {
            query.walk(visit);
        }
    }

    /// The expressions directly within it. A subquery's are not among them.
    pub fn operands(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Column(_) | Self::Number(_) | Self::Text(_) | Self::Timestamp(_) | Self::Bytes(_) => Vec::new(),
            Self::Date(_) | Self::Boolean(_) | Self::Null | Self::Subquery(_) | Self::Exists(_) => Vec::new(),
            Self::Interval(one, _) | Self::Not(one) | Self::IsNull(one) | Self::Negate(one) | Self::Any(one, ..) => {
                vec![one]
            }
            Self::And(parts) | Self::Or(parts) => parts.iter_mut().collect(),
            Self::Compare(left, _, right) | Self::Operate(left, _, right) => vec![left, right],
            Self::Between(value, low, high) => vec![value, low, high],
            Self::In(value, list) => [&mut **value].into_iter().chain(list).collect(),
            Self::Cast(cast) => vec![&mut cast.value],
            Self::Case(case) => {
                let branches = case.when.iter_mut().flat_map(|(condition, result)| [condition, result]);
                case.of.iter_mut().chain(branches).chain(&mut case.otherwise).collect()
            }
            Self::Call(call) => {
                let mut operands = Vec::from_iter(call.args.iter_mut().chain(&mut call.filter));
                if let Some(over) = &mut call.over {
                    operands.extend(&mut over.partition_by);
                    operands.extend(over.order_by.iter_mut().filter_map(|key| key.by.expr()));
                }
                operands
            }
        }
    }

    /// Visits it and all that is within it, outside its subqueries.
    pub fn each(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.each(visit));
    }

    /// Whether it, or anything within it but outside its subqueries, passes `test`.
    pub fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.clone().each(&mut |expr| is_found |= test(expr));
        is_found
    }

    /// The columns that it names outside its subqueries.
    pub(super) fn columns(&mut self) -> Vec<&mut ColumnRef> {
        match self {
            Self::Column(column) => vec![column],
            other => other.operands().into_iter().flat_map(Self::columns).collect(),
        }
    }
}
