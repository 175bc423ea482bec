//! A query: WITH, its SELECTs and their set operations, ORDER BY and LIMIT.

use cutoff_core::query::{
    ColumnRef, Combination, Expr, Item, Key, Name, NamedQuery, OrderKey, Query, SetOperation, TableRef,
};
use cutoff_core::text::excerpt;
use sqlparser::ast::{
    self, Distinct, GroupByExpr, LimitClause, OrderByKind, OrderBySort, SelectItem, SetExpr, SetOperator, SetQuantifier,
};
use sqlparser::tokenizer::Location;

use super::{Reader, Result, at, from, name, refuse_any, syntax, unsupported, window};

impl Reader<'_> {
    pub fn query(self, written: &ast::Query) -> Result<Query> {
        // Naming every field makes a clause that a newer parser adds a compile error, not an ignored clause.
        let ast::Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = written;
        refuse_any(&[
            (with.as_ref().is_some_and(|with| with.recursive), "WITH RECURSIVE"),
            (fetch.is_some(), "FETCH"),
            (!locks.is_empty(), "FOR UPDATE or FOR SHARE"),
            (for_clause.is_some(), "FOR"),
            (settings.is_some(), "SETTINGS"),
            (format_clause.is_some(), "FORMAT"),
            (!pipe_operators.is_empty(), "|> as a pipe"),
        ])?;
        let windows = if let SetExpr::Select(select) = &**body { select.named_window.as_slice() } else { &[] };
        let reader = Reader { windows, ..self.deeper()? };
        let mut query = reader.body(body)?;
        let has_own_clauses = with.is_some() || order_by.is_some() || limit_clause.is_some();
        if has_own_clauses && matches!(**body, SetExpr::Query(_)) {
            query = enclosed(query);
        }
        for named in with.iter().flat_map(|with| &with.cte_tables) {
            let (name, columns) = from::names(&named.alias)?;
            query.with.push(NamedQuery { name, columns, query: reader.query(&named.query)? });
        }
        if let Some(order_by) = order_by {
            query.order_by = reader.order_by(order_by)?;
        }
        if let Some(clause) = limit_clause {
            limit(clause, &mut query)?;
        }
        if query.window.is_none() {
            window::share_window(&mut query);
        }
        Ok(query)
    }

    fn body(self, body: &SetExpr) -> Result<Query> {
        // A chain of set operations leans to the left, and is followed in a loop so that its length is no depth.
        let mut combine = Vec::new();
        let mut first = body;
        while let SetExpr::SetOperation { left, op, set_quantifier, right } = first {
            let operation = match op {
                SetOperator::Union => SetOperation::Union,
                SetOperator::Intersect => SetOperation::Intersect,
                SetOperator::Except | SetOperator::Minus => SetOperation::Except,
            };
            if !matches!(set_quantifier, SetQuantifier::All | SetQuantifier::Distinct | SetQuantifier::None) {
                return Err(unsupported(&format_args!("{op} {set_quantifier}")));
            }
            let mut query = self.deeper()?.body(right)?;
            window::share_window(&mut query);
            combine.push(Combination { operation, all: *set_quantifier == SetQuantifier::All, query });
            first = left;
        }
        let mut query = match first {
            SetExpr::Select(select) => self.select(select)?,
            SetExpr::Query(query) => self.query(query)?,
            SetExpr::Values(values) => self.values(values)?,
            other => return Err(unsupported(other)),
        };
        let has_own_clauses =
            !query.with.is_empty() || !query.order_by.is_empty() || query.limit.is_some() || query.offset > 0;
        if has_own_clauses && !combine.is_empty() {
            query = enclosed(query);
        }
        query.combine.extend(combine.into_iter().rev());
        Ok(query)
    }

    fn select(self, select: &ast::Select) -> Result<Query> {
        check_clauses(select)?;
        let reader = Reader { windows: &select.named_window, ..self };
        reader.check_windows()?;
        let group_by = match &select.group_by {
            GroupByExpr::All(modifiers) | GroupByExpr::Expressions(_, modifiers) if !modifiers.is_empty() => {
                return Err(unsupported(&modifiers[0]));
            }
            GroupByExpr::All(_) => vec![Key::All],
            GroupByExpr::Expressions(keys, _) => {
                keys.iter().map(|key| reader.key("GROUP BY", key)).collect::<Result<_>>()?
            }
        };
        let (from, joins) = reader.from(&select.from)?;
        Ok(Query {
            distinct: select.distinct == Some(Distinct::Distinct),
            select: select.projection.iter().map(|item| reader.item(item)).collect::<Result<_>>()?,
            filter: reader.optional(select.selection.as_ref())?,
            having: reader.optional(select.having.as_ref())?,
            from,
            joins,
            group_by,
            ..Query::default()
        })
    }

    /// A UNION ALL of one SELECT for each row.
    fn values(self, values: &ast::Values) -> Result<Query> {
        let mut rows = values.rows.iter().map(|row| {
            let item = |(place, expr)| Item { expr, alias: Some(Name::of(&format!("col{place}"))) };
            Ok(Query {
                select: self.exprs(row.iter())?.into_iter().enumerate().map(item).collect(),
                ..Query::default()
            })
        });
        let first = rows.next().unwrap_or_else(|| Err(syntax(&"VALUES has no row")))?;
        let combine = rows.map(|row| row.map(|query| Combination { operation: SetOperation::Union, all: true, query }));
        Ok(Query { combine: combine.collect::<Result<_>>()?, ..first })
    }

    fn item(self, selected: &SelectItem) -> Result<Item> {
        let star = |table, options: &ast::WildcardAdditionalOptions| match options.to_string().is_empty() {
            true => Ok(ColumnRef { table, name: None }.into()),
            false => Err(unsupported(selected)),
        };
        match selected {
            SelectItem::UnnamedExpr(expr) => Ok(Item { expr: self.expr(expr)?, alias: None }),
            SelectItem::ExprWithAlias { expr, alias } => Ok(Item { expr: self.expr(expr)?, alias: Some(name(alias)) }),
            SelectItem::Wildcard(options) => star(None, options),
            SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::ObjectName(table), options) => {
                star(Some(from::single_name(table)?), options)
            }
            other => Err(unsupported(other)),
        }
    }

    fn order_by(self, order: &ast::OrderBy) -> Result<Vec<OrderKey>> {
        refuse_any(&[(order.interpolate.is_some(), "INTERPOLATE")])?;
        match &order.kind {
            OrderByKind::All(options) => Ok(vec![directed(Key::All, options)?]),
            OrderByKind::Expressions(keys) => {
                keys.iter().map(|key| self.order_key(key, self.key("ORDER BY", &key.expr)?)).collect()
            }
        }
    }

    pub fn order_key(self, written: &ast::OrderByExpr, by: Key) -> Result<OrderKey> {
        refuse_any(&[(written.with_fill.is_some(), "WITH FILL")])?;
        directed(by, &written.options)
    }

    /// A number is a place in the select list.
    fn key(self, clause: &str, written: &ast::Expr) -> Result<Key> {
        Ok(match (written, self.expr(written)?) {
            (_, Expr::Number(_)) => Key::Position(count(clause, written)?.try_into().unwrap_or(u32::MAX)),
            (ast::Expr::Identifier(word), _)
                if word.quote_style.is_none() && word.value.eq_ignore_ascii_case("all") =>
            {
                Key::All
            }
            (_, literal @ (Expr::Text(_) | Expr::Boolean(_) | Expr::Null)) if clause == "ORDER BY" => {
                let advice =
                    "A column's name takes double quotes or none, and its place in the select list is a number";
                let cause = format!("ORDER BY {} would sort by a constant. {advice}", excerpt(&literal.to_string()));
                return Err(at(syntax(&cause), start_of(written)));
            }
            (_, expr) => expr.into(),
        })
    }
}

/// Of a literal. The library finds the start of any expression, with more code than the download can spare.
fn start_of(literal: &ast::Expr) -> Location {
    if let ast::Expr::Value(value) = literal { value.span.start } else { Location::empty() }
}

/// `SELECT * FROM (query)`, which keeps the query's own clauses apart from those around it.
fn enclosed(query: Query) -> Query {
    Query::select(ColumnRef::STAR.into(), TableRef { query: Some(Box::new(query)), ..TableRef::default() })
}

fn directed(by: Key, options: &ast::OrderByOptions) -> Result<OrderKey> {
    refuse_any(&[(matches!(options.sort, Some(OrderBySort::Using(_))), "ORDER BY USING")])?;
    Ok(OrderKey {
        by,
        descending: options.sort == Some(OrderBySort::Desc),
        nulls_first: options.nulls_first == Some(true),
    })
}

fn limit(clause: &LimitClause, query: &mut Query) -> Result<()> {
    let (limit, offset) = match clause {
        LimitClause::OffsetCommaLimit { offset, limit } => (Some(limit), Some(offset)),
        LimitClause::LimitOffset { limit, offset, limit_by } => {
            refuse_any(&[(!limit_by.is_empty(), "LIMIT BY")])?;
            (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
        }
    };
    query.limit = limit.map(|limit| count("LIMIT", limit)).transpose()?;
    query.offset = offset.map_or(Ok(0), |offset| count("OFFSET", offset))?;
    Ok(())
}

pub fn count(clause: &str, written: &ast::Expr) -> Result<u64> {
    let expr = Reader::default().expr(written)?;
    let number = if let Expr::Number(text) = &expr {
        text.parse::<i64>().ok().and_then(|number| number.try_into().ok())
    } else {
        None
    };
    number.ok_or_else(|| {
        syntax(&format_args!("{clause} must be a whole number from 0 to 2^63 - 1, not {expr}")).about(&expr)
    })
}

fn check_clauses(select: &ast::Select) -> Result<()> {
    let ast::Select {
        select_token: _,
        projection: _,
        from: _,
        selection: _,
        named_window: _,
        top_before_distinct: _,
        window_before_qualify: _,
        flavor: _,
        optimizer_hints,
        distinct,
        select_modifiers,
        top,
        exclude,
        into,
        lateral_views,
        prewhere,
        connect_by,
        group_by: _,
        cluster_by,
        distribute_by,
        sort_by,
        having: _,
        qualify,
        value_table_mode,
    } = select;
    refuse_any(&[
        (!optimizer_hints.is_empty(), "An optimizer hint"),
        (matches!(distinct, Some(Distinct::On(_))), "DISTINCT ON"),
        (select_modifiers.is_some(), "A SELECT modifier"),
        (top.is_some(), "TOP"),
        (exclude.is_some(), "EXCLUDE"),
        (into.is_some(), "INTO"),
        (!lateral_views.is_empty(), "LATERAL VIEW"),
        (prewhere.is_some(), "PREWHERE"),
        (!connect_by.is_empty(), "CONNECT BY"),
        (!cluster_by.is_empty(), "CLUSTER BY"),
        (!distribute_by.is_empty(), "DISTRIBUTE BY"),
        (!sort_by.is_empty(), "SORT BY"),
        (qualify.is_some(), "QUALIFY"),
        (value_table_mode.is_some(), "SELECT AS STRUCT or VALUE"),
    ])
}
