//! Prints a query as SQL that parses back to the same query, and notes where each piece goes.

mod expr;

use core::fmt::{self, Display, Formatter, Write};

use super::*;
use crate::text::joined;

/// A subquery of no more pieces than this stays on one line.
const SHORT_SUBQUERY: usize = 9;

#[derive(Default)]
struct Printer {
    source: Source,
    /// How many subqueries deep the next line is, or `None` within one that stays on one line.
    indent: Option<usize>,
    /// Whether the SELECT's calls share one window, which is then printed once as `w`.
    shares_window: bool,
}

fn printed(print: impl FnOnce(&mut Printer)) -> Source {
    let mut printer = Printer { indent: Some(0), ..Printer::default() };
    print(&mut printer);
    printer.source
}

impl Query {
    /// With one clause on each line.
    pub fn printed(&self) -> Source {
        match self.mixes_on_and_using() {
            true => Source { spans: Vec::new(), ..self.without_using(&|_| Vec::new()).printed() },
            false => printed(|out| out.query(&self.numbered())),
        }
    }
}

impl Printer {
    fn put(&mut self, text: impl Display) {
        // Writing to a string cannot fail.
        write!(self.source.text, "{text}").ok();
    }

    fn line(&mut self, start: impl Display) {
        match self.indent {
            Some(levels) => self.put(format_args!("\n{}{start}", "  ".repeat(levels))),
            None => self.put(format_args!(" {start}")),
        }
    }

    /// Notes that what `print` writes is the piece with this span.
    fn piece(&mut self, span: Span, print: impl FnOnce(&mut Self)) {
        let start = self.source.text.len() as u32;
        print(self);
        let (spans, Some(place)) = (&mut self.source.spans, (span.id.0 as usize).checked_sub(1)) else { return };
        spans.resize(spans.len().max(place + 1), Span::default());
        spans[place] = Span { start, end: self.source.text.len() as u32, ..span };
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, separator: &str, mut print: impl FnMut(&mut Self, T)) {
        for (place, item) in items.into_iter().enumerate() {
            self.put(if place > 0 { separator } else { "" });
            print(self, item);
        }
    }

    fn query(&mut self, query: &Query) {
        let is_spelt_alike = query.window_calls().windows(2).all(|pair| pair[0].over == pair[1].over);
        let outer = core::mem::replace(&mut self.shares_window, is_spelt_alike && query.stream().is_some());
        query.asks.iter().for_each(|asks| self.put(format_args!("{asks} ")));
        self.piece(query.spans.whole, |out| {
            for (place, named) in query.with.iter().enumerate() {
                out.put(format_args!(
                    "{}{}{} AS ",
                    if place == 0 { "WITH " } else { "" },
                    named.name,
                    Columns(&named.columns)
                ));
                out.enclosed(&named.query);
                out.put(if place + 1 < query.with.len() { "," } else { "" });
                out.line("");
            }
            out.body(query);
            out.tail(query);
        });
        self.shares_window = outer;
    }

    fn body(&mut self, query: &Query) {
        let is_named_by_place = |(place, item): (usize, &Item)| item.alias == Some(Name::of(&format!("col{place}")));
        if let Some(rows) =
            query.rows_of_values().filter(|rows| rows.iter().all(|row| row.iter().enumerate().all(is_named_by_place)))
        {
            self.put("VALUES ");
            return self.list(rows, ", ", |out, row| out.bracketed(row.iter().map(|item| &item.expr)));
        }
        // INTERSECT binds more tightly than the others, so whatever comes before one goes in brackets.
        let closes = |place: usize| place > 0 && query.combine[place].operation == SetOperation::Intersect;
        self.put("(".repeat((0..query.combine.len()).filter(|&place| closes(place)).count()));
        self.select(query);
        for (place, Combination { operation, all, query }) in query.combine.iter().enumerate() {
            self.put(if closes(place) { ")" } else { "" });
            self.line(format_args!("{operation}{}", if *all { " ALL" } else { "" }));
            self.line("");
            let has_tail = !query.order_by.is_empty() || query.limit.is_some() || query.offset > 0;
            if query.with.is_empty() && query.combine.is_empty() && !has_tail {
                self.query(query)
            } else {
                self.enclosed(query)
            }
        }
    }

    fn select(&mut self, query: &Query) {
        self.piece(query.spans.select, |out| {
            out.put(if query.distinct { "SELECT DISTINCT " } else { "SELECT " });
            if !query.distinct_on.is_empty() {
                out.put("DISTINCT ON (");
                out.list(&query.distinct_on, ", ", Self::key);
                out.put(") ");
            }
            out.list(&query.select, ", ", Self::item);
        });
        if let Some(from) = &query.from {
            self.line("FROM ");
            self.table(from);
        }
        for join in &query.joins {
            if !join.comma {
                self.line("");
            }
            self.join(join);
        }
        self.condition("WHERE ", query.filter.as_ref());
        if !query.group_by.is_empty() || !query.grouping_sets.is_empty() {
            self.line("");
            self.piece(query.spans.group_by, |out| out.group_by(query));
        }
        self.condition("HAVING ", query.having.as_ref());
        if let Some(over) = query.window_calls().into_iter().find_map(|call| call.over).filter(|_| self.shares_window) {
            self.line("WINDOW w AS ");
            self.over(&over);
        }
        self.condition("QUALIFY ", query.qualify.as_ref());
    }

    fn condition(&mut self, clause: &str, condition: Option<&Expr>) {
        if let Some(condition) = condition {
            self.line(clause);
            self.expr(condition);
        }
    }

    fn item(&mut self, item: &Item) {
        self.piece(item.span, |out| {
            out.expr(&item.expr);
            if !item.exclude.is_empty() {
                out.put(format_args!(" EXCLUDE{}", Columns(&item.exclude)));
            }
            out.alias(item.alias.as_ref());
        });
    }

    fn alias(&mut self, alias: Option<&Name>) {
        alias.into_iter().for_each(|alias| self.put(format_args!(" AS {alias}")));
    }

    fn group_by(&mut self, query: &Query) {
        self.put("GROUP BY ");
        if query.grouping_sets.is_empty() {
            return self.list(&query.group_by, ", ", Self::key);
        }
        self.put("GROUPING SETS (");
        self.list(&query.grouping_sets, ", ", |out, set| {
            out.put("(");
            out.list(set.iter().filter_map(|&place| query.group_by.get(place)), ", ", Self::key);
            out.put(")");
        });
        self.put(")");
    }

    fn tail(&mut self, query: &Query) {
        if !query.order_by.is_empty() {
            self.line("");
            self.piece(query.spans.order_by, |out| out.order_by(&query.order_by));
        }
        if query.limit.is_none() && query.offset == 0 {
            return;
        }
        self.line("");
        self.piece(query.spans.limit, |out| {
            if let Some(limit) = query.limit {
                out.put("LIMIT ");
                out.piece(query.spans.count, |out| out.put(limit));
            }
            match (query.limit, query.offset) {
                (_, 0) => {}
                (Some(_), offset) => out.line(format_args!("OFFSET {offset}")),
                (None, offset) => out.put(format_args!("OFFSET {offset}")),
            }
        });
    }

    fn order_by(&mut self, keys: &[OrderKey]) {
        self.put("ORDER BY ");
        self.list(keys, ", ", Self::order_key);
    }

    fn order_key(&mut self, key: &OrderKey) {
        self.key(&key.by);
        self.put(if key.descending { " DESC" } else { "" });
        self.put(if key.nulls_first { " NULLS FIRST" } else { "" });
    }

    fn key(&mut self, key: &Key) {
        match key {
            Key::Position(position) => self.put(position),
            Key::Expr(expr) => self.expr(expr),
            Key::All => self.put("ALL"),
        }
    }

    /// In brackets, on one line if it is short and else indented.
    fn enclosed(&mut self, query: &Query) {
        let outer = self.indent;
        self.indent = outer.filter(|_| query.count(&|_| true) > SHORT_SUBQUERY).map(|levels| levels + 1);
        let has_own_lines = self.indent.is_some();
        self.put("(");
        if has_own_lines {
            self.line("");
        }
        self.query(query);
        self.indent = outer;
        if has_own_lines { self.line(")") } else { self.put(")") }
    }

    fn table(&mut self, table: &TableRef) {
        self.put(if table.joins.is_empty() { "" } else { "(" });
        self.piece(table.span, |out| {
            table.table.iter().for_each(|name| out.put(name));
            table.query.iter().for_each(|query| out.enclosed(query));
            out.alias(table.alias.as_ref());
            out.put(Columns(&table.columns));
        });
        for join in &table.joins {
            self.put(" ");
            self.join(join);
        }
        self.put(if table.joins.is_empty() { "" } else { ")" });
    }

    fn join(&mut self, join: &Join) {
        self.piece(join.span, |out| {
            out.put(join.keywords());
            out.table(&join.with);
            out.constraint(join);
        });
    }

    fn constraint(&mut self, join: &Join) {
        if let Some(condition) = &join.condition {
            self.put(" ON ");
            self.expr(condition);
        }
        if !join.using.is_empty() {
            self.put(format_args!(" USING{}", Columns(&join.using)));
        }
    }
}

impl Join {
    /// What is written before its table.
    pub fn keywords(&self) -> String {
        let kind = match (self.left, self.right) {
            _ if self.comma => ", ",
            _ if self.is_cross() => "CROSS JOIN ",
            (true, true) => "FULL JOIN ",
            (true, false) => "LEFT JOIN ",
            (false, true) => "RIGHT JOIN ",
            (false, false) => "JOIN ",
        };
        format!("{}{kind}", if self.natural { "NATURAL " } else { "" })
    }

    /// What is written after it.
    pub fn constraint(&self) -> String {
        printed(|out| out.constraint(self)).text
    }
}

/// A list of columns in brackets after a space, or nothing.
struct Columns<'a>(&'a [Name]);

impl Display for Columns<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { Ok(()) } else { write!(f, " ({})", joined(self.0, ", ")) }
    }
}

macro_rules! display_by {
    ($($piece:ty: $print:ident),*) => {$(
        impl Display for $piece {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str(&printed(|out| out.$print(self)).text)
            }
        }
    )*};
}

display_by!(Expr: expr, Item: item, Key: key, OrderKey: order_key, TableRef: table, Join: join);

impl Display for Query {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.printed().text)
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decimal(precision, scale) => write!(f, "DECIMAL({precision}, {scale})"),
            plain => plain.serialize(f),
        }
    }
}

/// Keywords and operators are spelt in JSON as they are in SQL.
macro_rules! display_as_json {
    ($($keyword:ty),*) => {$(
        impl Display for $keyword {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}

display_as_json!(Asks, Frame, Comparison, Operator, SetOperation);
