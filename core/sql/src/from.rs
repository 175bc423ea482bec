//! FROM and its joins.

use cutoff_base::prelude::*;
use cutoff_base::query::{Join, Name, Span, TableRef};
use sqlparser::ast::{self, JoinConstraint, JoinOperator, ObjectName, ObjectNamePart, TableAlias, TableFactor};

use sqlparser::keywords::Keyword::{CROSS, FULL, INNER, JOIN, LEFT, NATURAL, OUTER, RIGHT};

use crate::refusal::{syntax, unsupported, unsupported_kind};
use crate::{Reader, name};

impl Reader<'_> {
    /// The first table, and all that are joined to it with JOIN or a comma.
    pub fn from(self, from: &[ast::TableWithJoins]) -> Result<(Option<TableRef>, Vec<Join>)> {
        let mut first = None;
        let mut joins = Vec::new();
        for chain in from {
            let table = self.table(&chain.relation)?;
            match first {
                None => first = Some(table),
                Some(_) => {
                    let span = self.places.with_tokens(table.span, 1, 0);
                    joins.push(Join { comma: true, with: table, span, ..Join::default() });
                }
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
                let span = self.span_of(name.0.iter().filter_map(ObjectNamePart::as_ident));
                if factor.to_string() != plain {
                    return Err(unsupported(factor).about(span));
                }
                (TableRef { span, ..TableRef::of(single_name(name).map_err(|error| error.about(span))?) }, alias)
            }
            TableFactor::Pivot { .. } => return Err(unsupported(&"PIVOT")),
            TableFactor::Unpivot { .. } => return Err(unsupported(&"UNPIVOT")),
            TableFactor::Derived { lateral: true, .. } => return Err(unsupported(&"LATERAL")),
            TableFactor::Derived { subquery, alias, sample: None, .. } => {
                let query = reader.query(subquery)?;
                let span = self.places.balanced(query.spans.whole, 1);
                (TableRef { query: Some(Box::new(query)), span, ..TableRef::default() }, alias)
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
        let named = alias.iter().flat_map(|alias| alias.columns.iter().map(|column| &column.name).chain([&alias.name]));
        let span = self.places.balanced(table.span.with(self.span_of(named)), 0);
        let (alias, columns) = alias.as_ref().map(names).transpose()?.unzip();
        Ok(TableRef { alias, columns: columns.unwrap_or_default(), span, ..table })
    }

    fn join(self, written: &ast::Join) -> Result<Join> {
        let mut join = Join { with: self.table(&written.relation)?, ..Join::default() };
        let table = join.with.joins.iter().map(|inner| inner.span).fold(join.with.span, Span::with);
        let table = self.places.balanced(table, (!join.with.joins.is_empty()).into());
        let words = self.places.with_words(table, &[NATURAL, INNER, LEFT, RIGHT, FULL, OUTER, CROSS, JOIN], &[]);
        join.span = words;
        let refusal = || unsupported(&written.to_string().trim()).about(words);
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
                join.span = words.with(condition.span);
                join.condition = Some(condition);
            }
            JoinConstraint::Using(columns) => {
                let names =
                    self.span_of(columns.iter().flat_map(|column| &column.0).filter_map(ObjectNamePart::as_ident));
                join.span = self.places.balanced(words.with(names), 0);
                join.using = columns.iter().map(single_name).collect::<Result<_>>()?;
            }
            JoinConstraint::Natural => join.natural = true,
            JoinConstraint::UsingAlias(..) => return Err(unsupported(&"An alias after USING")),
            JoinConstraint::None => {
                let cause = format!("JOIN {} needs ON or USING; for every pair, write CROSS JOIN", join.with);
                return Err(syntax(&cause).about(words));
            }
        }
        Ok(join)
    }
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
