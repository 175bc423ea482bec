//! FROM and its joins.

use cutoff_core::query::{ColumnRef, Join, Name, TableRef};
use sqlparser::ast::{
    self, BinaryOperator, Expr, JoinConstraint, JoinOperator, ObjectName, ObjectNamePart, TableFactor,
};

use super::{Result, column, name, predicate, syntax, unsupported};

pub fn tables(from: &[ast::TableWithJoins]) -> Result<(TableRef, Vec<Join>)> {
    match from {
        [] => Err(unsupported(&"SELECT without FROM")),
        [only] => Ok((table(&only.relation)?, only.joins.iter().map(join).collect::<Result<_>>()?)),
        _ => Err(unsupported(&"A comma between tables, in place of JOIN or CROSS JOIN,")),
    }
}

fn table(factor: &TableFactor) -> Result<TableRef> {
    let (table, alias) = match factor {
        TableFactor::Table { name, alias, .. } => (name, alias),
        TableFactor::Derived { .. } => return Err(unsupported(&"A subquery in FROM")),
        other => return Err(unsupported(other)),
    };
    // Any hint, sample, version or column list makes the printed form longer than name and alias.
    let plain = match alias {
        Some(alias) => format!("{table} {}{}", if alias.explicit { "AS " } else { "" }, alias.name),
        None => table.to_string(),
    };
    if factor.to_string() != plain {
        return Err(unsupported(factor));
    }
    Ok(TableRef { table: single_name(table)?, alias: alias.as_ref().map(|alias| name(&alias.name)) })
}

pub fn single_name(object: &ObjectName) -> Result<Name> {
    match object.0.as_slice() {
        [ObjectNamePart::Identifier(identifier)] => Ok(name(identifier)),
        _ => Err(unsupported(&format_args!("The name {object}"))),
    }
}

fn join(join: &ast::Join) -> Result<Join> {
    let with = table(&join.relation)?;
    let (left, constraint) = match &join.join_operator {
        _ if join.global => return Err(unsupported(&"GLOBAL JOIN")),
        JoinOperator::Join(constraint) | JoinOperator::Inner(constraint) => (false, constraint),
        JoinOperator::Left(constraint) | JoinOperator::LeftOuter(constraint) => (true, constraint),
        JoinOperator::CrossJoin(JoinConstraint::None) => {
            return Ok(Join { left: false, with, on: Vec::new(), using: Vec::new() });
        }
        _ => return Err(unsupported(&join.to_string().trim())),
    };
    let (on, using) = match constraint {
        JoinConstraint::On(condition) => (equalities(condition)?, Vec::new()),
        JoinConstraint::Using(columns) => (Vec::new(), columns.iter().map(single_name).collect::<Result<_>>()?),
        JoinConstraint::None => {
            return Err(syntax(&format_args!("JOIN {with} needs ON or USING; for every pair, write CROSS JOIN")));
        }
        _ => return Err(unsupported(&join.to_string().trim())),
    };
    Ok(Join { left, with, on, using })
}

fn equalities(condition: &Expr) -> Result<Vec<(ColumnRef, ColumnRef)>> {
    let pair = |part: &Expr| {
        let refuse = || unsupported(&format_args!("The join condition {part}"));
        match part {
            Expr::BinaryOp { left, op: BinaryOperator::Eq, right } => {
                column(left).ok().zip(column(right).ok()).ok_or_else(refuse)
            }
            _ => Err(refuse()),
        }
    };
    predicate::chain(condition, &BinaryOperator::And).into_iter().map(pair).collect()
}
