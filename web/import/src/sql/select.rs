//! The clauses of a SELECT.

use cutoff_core::query::{ColumnRef, Item, Operand, OrderKey, Query, SortBy};
use sqlparser::ast::{self, Distinct, Expr, GroupByExpr, LimitClause, OrderByKind, OrderBySort, SelectItem, SetExpr};

use super::window::Windows;
use super::{Result, column, from, name, predicate, refuse_any, unsupported};

pub fn query(query: &ast::Query) -> Result<Query> {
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
    } = query;
    refuse_any(&[
        (with.is_some(), "WITH"),
        (fetch.is_some(), "FETCH"),
        (!locks.is_empty(), "FOR UPDATE or FOR SHARE"),
        (for_clause.is_some(), "FOR"),
        (settings.is_some(), "SETTINGS"),
        (format_clause.is_some(), "FORMAT"),
        (!pipe_operators.is_empty(), "The pipe operator |>"),
    ])?;
    let select = match &**body {
        SetExpr::Select(select) => select,
        SetExpr::SetOperation { op, .. } => return Err(unsupported(op)),
        other => return Err(unsupported(other)),
    };
    check_clauses(select)?;
    let (from, joins) = from::tables(&select.from)?;
    let mut windows = Windows::new(&select.named_window)?;
    let items = select.projection.iter().map(|selected| item(selected, &mut windows)).collect::<Result<Vec<_>>>()?;
    let order_by = order_by.as_ref().map(|order| order_keys(order, &items, &mut windows)).transpose()?;
    let (limit, offset) = match limit_clause {
        None => (None, None),
        Some(LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
        Some(LimitClause::LimitOffset { limit, offset, limit_by }) => {
            refuse_any(&[(!limit_by.is_empty(), "LIMIT BY")])?;
            (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
        }
    };
    Ok(Query {
        distinct: select.distinct == Some(Distinct::Distinct),
        select: items,
        from,
        joins,
        filter: select.selection.as_ref().map(predicate::predicate).transpose()?,
        window: windows.finish()?,
        order_by: order_by.unwrap_or_default(),
        limit: limit.map(|limit| count("LIMIT", limit)).transpose()?,
        offset: offset.map_or(Ok(0), |offset| count("OFFSET", offset))?,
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
        group_by,
        cluster_by,
        distribute_by,
        sort_by,
        having,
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
        (
            !matches!(group_by, GroupByExpr::Expressions(keys, modifiers) if keys.is_empty() && modifiers.is_empty()),
            "GROUP BY",
        ),
        (!cluster_by.is_empty(), "CLUSTER BY"),
        (!distribute_by.is_empty(), "DISTRIBUTE BY"),
        (!sort_by.is_empty(), "SORT BY"),
        (having.is_some(), "HAVING"),
        (qualify.is_some(), "QUALIFY"),
        (value_table_mode.is_some(), "SELECT AS STRUCT or VALUE"),
    ])
}

fn item(selected: &SelectItem, windows: &mut Windows) -> Result<Item> {
    let star = |table, options: &ast::WildcardAdditionalOptions| match options.to_string().is_empty() {
        true => Ok(ColumnRef { table, name: None }.into()),
        false => Err(unsupported(selected)),
    };
    match selected {
        SelectItem::UnnamedExpr(expression) => value(expression, windows),
        SelectItem::ExprWithAlias { expr, alias } => Ok(Item { alias: Some(name(alias)), ..value(expr, windows)? }),
        SelectItem::Wildcard(options) => star(None, options),
        SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::ObjectName(table), options) => {
            star(Some(from::single_name(table)?), options)
        }
        other => Err(unsupported(other)),
    }
}

fn value(expression: &Expr, windows: &mut Windows) -> Result<Item> {
    match expression {
        Expr::Function(function) => windows.call(function),
        Expr::Nested(inner) => value(inner, windows),
        other => column(other).map(Item::from),
    }
}

fn order_keys(order: &ast::OrderBy, items: &[Item], windows: &mut Windows) -> Result<Vec<OrderKey>> {
    refuse_any(&[(order.interpolate.is_some(), "INTERPOLATE")])?;
    let OrderByKind::Expressions(keys) = &order.kind else { return Err(unsupported(&"ORDER BY ALL")) };
    let key = |key: &ast::OrderByExpr| {
        let by = match &key.expr {
            Expr::Value(_) => SortBy::Position(count("ORDER BY", &key.expr)?.try_into().unwrap_or(u32::MAX)),
            Expr::Function(function) => selected_call(&windows.call(function)?, items)?,
            other => SortBy::Column(column(other)?),
        };
        Ok(OrderKey { by, descending: descends(key)? })
    };
    keys.iter().map(key).collect()
}

/// A function in ORDER BY stands for the same call in the select list.
fn selected_call(call: &Item, items: &[Item]) -> Result<SortBy> {
    let before_star = items.iter().take_while(|item| item.function.is_some() || item.column.name.is_some());
    let place = before_star.zip(1..).find(|(item, _)| item.function == call.function && item.column == call.column);
    place
        .map(|(_, place)| SortBy::Position(place))
        .ok_or_else(|| unsupported(&format_args!("ORDER BY {call} without a selected alias")))
}

pub fn descends(key: &ast::OrderByExpr) -> Result<bool> {
    refuse_any(&[
        (key.options.nulls_first == Some(true), "NULLS FIRST"),
        (key.with_fill.is_some(), "WITH FILL"),
        (matches!(key.options.sort, Some(OrderBySort::Using(_))), "ORDER BY USING"),
    ])?;
    Ok(key.options.sort == Some(OrderBySort::Desc))
}

fn count(clause: &str, expression: &Expr) -> Result<u64> {
    let number = match predicate::operand(expression) {
        Ok(Operand::Number(text)) => text.parse::<i64>().ok().and_then(|number| number.try_into().ok()),
        _ => None,
    };
    number.ok_or_else(|| {
        super::syntax(&format_args!("{clause} must be a whole number from 0 to 2^63 - 1, not {expression}"))
    })
}
