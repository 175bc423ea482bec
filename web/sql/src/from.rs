//! FROM and its joins.

use cutoff_core::query::{ColumnRef, Comparison, Expr, Join, Name, TableRef};
use sqlparser::ast::{self, JoinConstraint, JoinOperator, ObjectName, ObjectNamePart, TableAlias, TableFactor};

use super::{Reader, Result, name, syntax, unsupported, unsupported_kind};

impl Reader<'_> {
    /// The first table, and all that are joined to it with JOIN or a comma.
    pub fn from(self, from: &[ast::TableWithJoins]) -> Result<(Option<TableRef>, Vec<Join>)> {
        let mut first = None;
        let mut joins = Vec::new();
        for chain in from {
            let table = self.table(&chain.relation)?;
            match first {
                None => first = Some(table),
                Some(_) => joins.push(Join { comma: true, with: table, ..Join::default() }),
            }
            for join in &chain.joins {
                joins.push(self.join(join)?);
            }
        }
        Ok((first, joins))
    }

    fn table(self, factor: &TableFactor) -> Result<TableRef> {
        let reader = self.deeper()?;
        let (table, alias) = match factor {
            TableFactor::Table { name, alias, .. } => {
                // Any hint, sample or version makes the printed form longer than name and alias.
                let plain = alias.as_ref().map_or(name.to_string(), |alias| format!("{name} {alias}"));
                if factor.to_string() != plain {
                    return Err(unsupported(factor));
                }
                (TableRef::of(single_name(name)?), alias)
            }
            TableFactor::Derived { lateral: true, .. } => return Err(unsupported(&"LATERAL")),
            TableFactor::Derived { subquery, alias, sample: None, .. } => {
                (TableRef { query: Some(Box::new(reader.query(subquery)?)), ..TableRef::default() }, alias)
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => {
                let mut table = reader.table(&table_with_joins.relation)?;
                for join in &table_with_joins.joins {
                    table.joins.push(reader.join(join)?);
                }
                return Ok(table);
            }
            other => return Err(unsupported(other)),
        };
        let (alias, columns) = alias.as_ref().map(names).transpose()?.unzip();
        Ok(TableRef { alias, columns: columns.unwrap_or_default(), ..table })
    }

    fn join(self, written: &ast::Join) -> Result<Join> {
        let mut join = Join { with: self.table(&written.relation)?, ..Join::default() };
        let refusal = || unsupported(&written.to_string().trim());
        let constraint = match &written.join_operator {
            _ if written.global => return Err(refusal()),
            JoinOperator::CrossJoin(JoinConstraint::None) => return Ok(join),
            JoinOperator::Join(constraint)
            | JoinOperator::Inner(constraint)
            | JoinOperator::Left(constraint)
            | JoinOperator::LeftOuter(constraint)
            | JoinOperator::Right(constraint)
            | JoinOperator::RightOuter(constraint)
            | JoinOperator::FullOuter(constraint) => constraint,
            _ => return Err(refusal()),
        };
        join.left = matches!(
            written.join_operator,
            JoinOperator::Left(_) | JoinOperator::LeftOuter(_) | JoinOperator::FullOuter(_)
        );
        join.right = matches!(
            written.join_operator,
            JoinOperator::Right(_) | JoinOperator::RightOuter(_) | JoinOperator::FullOuter(_)
        );
        match constraint {
            JoinConstraint::On(condition) => {
                let condition = self.expr(condition)?;
                match condition.conjuncts().into_iter().map(equal_columns).collect() {
                    Some(pairs) => join.on = pairs,
                    None => join.condition = Some(condition),
                }
            }
            JoinConstraint::Using(columns) => join.using = columns.iter().map(single_name).collect::<Result<_>>()?,
            JoinConstraint::None => {
                let cause = format!("JOIN {} needs ON or USING; for every pair, write CROSS JOIN", join.with);
                return Err(syntax(&cause).about(&format_args!("JOIN {}", join.with)));
            }
            _ => return Err(refusal()),
        }
        Ok(join)
    }
}

fn equal_columns(condition: &Expr) -> Option<(ColumnRef, ColumnRef)> {
    let Expr::Compare(left, Comparison::Equal, right) = condition else { return None };
    let (Expr::Column(left), Expr::Column(right)) = (&**left, &**right) else { return None };
    Some((left.clone(), right.clone()))
}

/// An alias, and the names that it gives to columns.
pub fn names(alias: &TableAlias) -> Result<(Name, Vec<Name>)> {
    if alias.at.is_some() || alias.columns.iter().any(|column| column.data_type.is_some()) {
        return Err(unsupported(alias));
    }
    Ok((name(&alias.name), alias.columns.iter().map(|column| name(&column.name)).collect()))
}

pub fn single_name(object: &ObjectName) -> Result<Name> {
    match object.0.as_slice() {
        [ObjectNamePart::Identifier(identifier)] => Ok(name(identifier)),
        _ => Err(unsupported_kind("The name", object)),
    }
}
