//! A query: WITH, its SELECTs and their set operations, ORDER BY and LIMIT.

use cutoff_base::prelude::*;
use cutoff_base::query::{
    ColumnRef, Combination, Expr, ExprKind, Item, Key, Name, NamedQuery, OrderKey, Query, SetOperation, Span, TableRef,
};
use cutoff_base::text::excerpt;
use sqlparser::ast::{
    self, Distinct, ExcludeSelectItem, LimitClause, OrderByKind, OrderBySort, SelectItem, SetExpr, SetOperator,
    SetQuantifier,
};
use sqlparser::keywords::Keyword::{
    self, ALL, ASC, BY, DESC, FETCH, FIRST, LAST, LIMIT, NEXT, NULLS, ONLY, ORDER, ROW, ROWS,
};

use crate::refusal::{refuse_any, syntax, unsupported};
use crate::{Reader, from, name};

const SET_OPERATORS: &[Keyword] = &[Keyword::UNION, Keyword::INTERSECT, Keyword::EXCEPT, Keyword::MINUS];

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
            (fetch.as_ref().is_some_and(|fetch| fetch.with_ties), "WITH TIES"),
            (fetch.as_ref().is_some_and(|fetch| fetch.percent), "FETCH with PERCENT"),
            (!locks.is_empty(), "FOR UPDATE or FOR SHARE"),
            (for_clause.is_some(), "FOR"),
            (settings.is_some(), "SETTINGS"),
            (format_clause.is_some(), "FORMAT"),
            (!pipe_operators.is_empty(), "|> as a pipe"),
        ])?;
        let windows = if let SetExpr::Select(select) = &**body { select.named_window.as_slice() } else { &[] };
        let reader = Reader { windows, ..self.deeper()? };
        let mut query = reader.body(body)?;
        let has_own_clauses = with.is_some() || order_by.is_some() || limit_clause.is_some() || fetch.is_some();
        if has_own_clauses && matches!(**body, SetExpr::Query(_)) {
            query = enclosed(query);
        }
        for named in with.iter().flat_map(|with| &with.cte_tables) {
            let (name, columns) = from::names(&named.alias)?;
            query.with.push(NamedQuery { name, columns, query: reader.query(&named.query)? });
        }
        if let Some(order_by) = order_by {
            reader.order_by(order_by, &mut query)?;
        }
        if limit_clause.is_some() || fetch.is_some() {
            reader.limit(limit_clause.as_ref(), fetch.as_ref(), &mut query)?;
        }
        let start = with.as_ref().map_or(Span::default(), |with| self.places.of(with.with_token.0.span));
        let parts =
            query.combine.iter().map(|next| next.query.spans.whole).chain([query.spans.order_by, query.spans.limit]);
        query.spans.whole = self.places.balanced(parts.fold(start.with(query.spans.whole), Span::with), 0);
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
            let query = self.deeper()?.body(right)?;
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
        let keyword = self.places.of(select.select_token.0.span);
        check_clauses(select).and_then(|()| self.clauses(select, keyword)).map_err(|error| error.about(keyword))
    }

    fn clauses(self, select: &ast::Select, keyword: Span) -> Result<Query> {
        let reader = Reader { windows: &select.named_window, ..self };
        reader.check_windows()?;
        let (from, joins) = reader.from(&select.from)?;
        let distinct_on = if let Some(Distinct::On(keys)) = &select.distinct { keys.as_slice() } else { &[] };
        let mut query = Query {
            distinct: select.distinct == Some(Distinct::Distinct),
            distinct_on: distinct_on.iter().map(|key| Ok(reader.key("DISTINCT ON", key)?.0)).collect::<Result<_>>()?,
            select: select.projection.iter().map(|item| reader.item(item)).collect::<Result<_>>()?,
            filter: reader.optional(select.selection.as_ref())?,
            having: reader.optional(select.having.as_ref())?,
            qualify: reader.optional(select.qualify.as_ref())?,
            from,
            joins,
            ..Query::default()
        };
        reader.group_by(&select.group_by, &mut query)?;
        query.spans.select = query.select.iter().map(|item| item.span).fold(keyword, Span::with);
        query.spans.whole = self.places.to_end(keyword, SET_OPERATORS);
        Ok(query)
    }

    /// A UNION ALL of one SELECT for each row.
    fn values(self, values: &ast::Values) -> Result<Query> {
        let mut rows = values.rows.iter().map(|row| {
            let item = |(place, expr)| Item::new(expr, Some(Name::of(&format!("col{place}"))));
            let select = Vec::from_iter(self.exprs(row.iter())?.into_iter().enumerate().map(item));
            let cells = select.iter().map(|item| item.span).fold(Span::default(), Span::with);
            let mut query = Query { select, ..Query::default() };
            query.spans.whole = self.places.with_words(self.places.balanced(cells, 1), &[Keyword::VALUES], &[]);
            Ok(query)
        });
        let first = rows.next().unwrap_or_else(|| Err(syntax(&"VALUES has no row")))?;
        let combine = rows.map(|row| row.map(|query| Combination { operation: SetOperation::Union, all: true, query }));
        Ok(Query { combine: combine.collect::<Result<_>>()?, ..first })
    }

    fn item(self, selected: &SelectItem) -> Result<Item> {
        match selected {
            SelectItem::UnnamedExpr(expr) => Ok(Item::new(self.expr(expr)?, None)),
            SelectItem::ExprWithAlias { expr, alias } => {
                let item = Item::new(self.expr(expr)?, Some(name(alias)));
                Ok(Item { span: item.span.with(self.span_of([alias])), ..item })
            }
            SelectItem::Wildcard(options) => self.star(None, options),
            SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::ObjectName(table), options) => {
                self.star(Some(from::single_name(table)?), options)
            }
            other => Err(unsupported(other)),
        }
    }

    fn star(self, table: Option<Name>, options: &ast::WildcardAdditionalOptions) -> Result<Item> {
        let span = self.places.with_tokens(
            self.places.of(options.wildcard_token.0.span),
            if table.is_some() { 2 } else { 0 },
            0,
        );
        let others = ast::WildcardAdditionalOptions { opt_exclude: None, ..options.clone() }.to_string();
        if !others.is_empty() {
            let mut refusal = unsupported(&format_args!("*{others}")).about(span);
            refusal.message += " A star takes EXCLUDE.";
            return Err(refusal);
        }
        let excluded = match &options.opt_exclude {
            Some(ExcludeSelectItem::Single(column)) => core::slice::from_ref(column),
            Some(ExcludeSelectItem::Multiple(columns)) => columns,
            None => &[],
        };
        let names =
            self.span_of(excluded.iter().flat_map(|column| &column.0).filter_map(ast::ObjectNamePart::as_ident));
        Ok(Item {
            exclude: excluded.iter().map(from::single_name).collect::<Result<_>>()?,
            span: self.places.balanced(span.with(names), 0),
            ..Item::new(Expr { span, ..ColumnRef { table, name: None }.into() }, None)
        })
    }

    fn order_by(self, order: &ast::OrderBy, query: &mut Query) -> Result<()> {
        refuse_any(&[(order.interpolate.is_some(), "INTERPOLATE")])?;
        let OrderByKind::Expressions(keys) = &order.kind else { return Err(unsupported(order)) };
        let mut span = Span::default();
        for written in keys {
            let (key, own) = self.key("ORDER BY", &written.expr)?;
            query.order_by.push(directed(key, written)?);
            span = span.with(own);
        }
        query.spans.order_by = self.places.with_words(span, &[ORDER, BY], &[ASC, DESC, NULLS, FIRST, LAST]);
        Ok(())
    }

    /// The order of a window or within an aggregate, where a number is a value and not a place in the select list.
    pub fn ordered_by_values(self, keys: &[ast::OrderByExpr]) -> Result<Vec<OrderKey>> {
        keys.iter().map(|key| directed(Key::Expr(self.expr(&key.expr)?), key)).collect()
    }

    /// A number is a place in the select list.
    pub fn key(self, clause: &str, written: &ast::Expr) -> Result<(Key, Span)> {
        let expr = self.expr(written)?;
        let span = expr.span;
        let key = match (written, &expr.kind) {
            (_, ExprKind::Number(_)) => Key::Position(count(clause, &expr)?.try_into().unwrap_or(u32::MAX)),
            (ast::Expr::Identifier(word), _)
                if word.quote_style.is_none() && word.value.eq_ignore_ascii_case("all") =>
            {
                Key::All
            }
            (_, ExprKind::Text(_) | ExprKind::Boolean(_) | ExprKind::Null) if clause == "ORDER BY" => {
                let advice =
                    "A column's name takes double quotes or none, and its place in the select list is a number";
                return Err(syntax(&format!(
                    "ORDER BY {} would sort by a constant. {advice}",
                    excerpt(&expr.to_string())
                ))
                .about(span));
            }
            _ => Key::Expr(expr),
        };
        Ok((key, span))
    }

    fn limit(self, clause: Option<&LimitClause>, fetch: Option<&ast::Fetch>, query: &mut Query) -> Result<()> {
        let (limit, offset) = match clause {
            Some(LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
            Some(LimitClause::LimitOffset { limit, offset, limit_by }) => {
                refuse_any(&[(!limit_by.is_empty(), "LIMIT BY")])?;
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            None => (None, None),
        };
        refuse_any(&[(limit.is_some() && fetch.is_some(), "LIMIT beside FETCH")])?;
        let limit = self.optional(limit.or(fetch.and_then(|fetch| fetch.quantity.as_ref())))?;
        let offset = self.optional(offset)?;
        // `FETCH FIRST ROW ONLY` has no number.
        query.limit = limit.as_ref().map(|limit| count("LIMIT", limit)).transpose()?.or(fetch.map(|_| 1));
        query.offset = offset.as_ref().map_or(Ok(0), |offset| count("OFFSET", offset))?;
        query.spans.count = limit.map(|limit| limit.span).unwrap_or_default();
        let numbers = query.spans.count.with(offset.map(|offset| offset.span).unwrap_or_default());
        let with_keyword = self.places.with_tokens(numbers, 1, 0);
        // Without a number, the clause is the words that follow the rest of the query.
        let rest = query.combine.iter().fold(query.spans.whole, |rest, next| rest.with(next.query.spans.whole));
        let start =
            with_keyword.is_written().then_some(with_keyword).or_else(|| self.places.next(rest, &[FETCH, LIMIT]));
        let words = [ALL, FETCH, FIRST, NEXT, ROW, ROWS, ONLY];
        query.spans.limit = self.places.with_words(start.unwrap_or_default(), &[FETCH], &words);
        Ok(())
    }
}

/// `SELECT * FROM (query)`, which keeps the query's own clauses apart from those around it.
fn enclosed(query: Query) -> Query {
    let whole = query.spans.whole;
    let mut outer =
        Query::select(ColumnRef::STAR.into(), TableRef { query: Some(Box::new(query)), ..TableRef::default() });
    outer.spans.whole = whole;
    outer
}

fn directed(by: Key, ast::OrderByExpr { options, with_fill, .. }: &ast::OrderByExpr) -> Result<OrderKey> {
    refuse_any(&[
        (matches!(options.sort, Some(OrderBySort::Using(_))), "ORDER BY USING"),
        (with_fill.is_some(), "WITH FILL"),
    ])?;
    Ok(OrderKey {
        by,
        descending: options.sort == Some(OrderBySort::Desc),
        nulls_first: options.nulls_first == Some(true),
    })
}

pub fn count(clause: &str, written: &Expr) -> Result<u64> {
    let number = if let ExprKind::Number(text) = &written.kind { text.parse::<i64>().ok() } else { None };
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| {
        syntax(&format_args!("{clause} must be a whole number from 0 to 2^63 - 1, not {written}")).about(written.span)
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
        distinct: _,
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
        qualify: _,
        value_table_mode,
    } = select;
    refuse_any(&[
        (!optimizer_hints.is_empty(), "An optimizer hint"),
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
        (value_table_mode.is_some(), "SELECT AS STRUCT or VALUE"),
    ])
}
