//! Prints a query as SQL that parses back to the same query.

use core::fmt::{Display, Formatter, Result};

use serde::Serialize;

use super::*;
use crate::prelude::{String, ToString, Vec, format};
use crate::table::time_text::is_outside_utc;
use crate::text::joined;

/// One clause on each line.
impl Display for Query {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.mixes_on_and_using() {
            return self.without_using(&|_| Vec::new()).fmt(f);
        }
        if !self.with.is_empty() {
            writeln!(f, "WITH {}", joined(&self.with, ",\n"))?;
        }
        // INTERSECT binds more tightly than the others, so whatever comes before one goes in brackets.
        let closes = |place: usize| place > 0 && self.combine[place].operation == SetOperation::Intersect;
        f.write_str(&"(".repeat((0..self.combine.len()).filter(|&place| closes(place)).count()))?;
        self.write_select(f)?;
        for (place, combination) in self.combine.iter().enumerate() {
            write!(f, "{}\n{combination}", if closes(place) { ")" } else { "" })?;
        }
        if !self.order_by.is_empty() {
            write!(f, "\nORDER BY {}", joined(self.order_by.iter().map(|key| self.style().order_key(key)), ", "))?;
        }
        if let Some(limit) = self.limit {
            write!(f, "\nLIMIT {limit}")?;
        }
        if self.offset > 0 {
            write!(f, "\nOFFSET {}", self.offset)?;
        }
        Ok(())
    }
}

impl Query {
    fn style(&self) -> Style {
        Style { is_windowed: self.window.is_some() }
    }

    fn write_select(&self, f: &mut Formatter<'_>) -> Result {
        let item = |item: &Item| self.style().expr(&item.expr) + &aliased(item.alias.as_ref());
        write!(
            f,
            "SELECT {}{}",
            if self.distinct { "DISTINCT " } else { "" },
            joined(self.select.iter().map(item), ", ")
        )?;
        if let Some(from) = &self.from {
            write!(f, "\nFROM {from}")?;
        }
        for join in &self.joins {
            write!(f, "{}{join}", if join.comma { "" } else { "\n" })?;
        }
        if let Some(filter) = &self.filter {
            write!(f, "\nWHERE {filter}")?;
        }
        if !self.group_by.is_empty() {
            write!(f, "\nGROUP BY {}", joined(self.group_by.iter().map(|key| Style::PLAIN.key(key)), ", "))?;
        }
        if let Some(having) = &self.having {
            write!(f, "\nHAVING {having}")?;
        }
        match &self.window {
            Some(window) => write!(f, "\nWINDOW w AS ({})", Over::from(window).spelt(true)),
            None => Ok(()),
        }
    }

    /// In brackets, on one line if it is short and else indented.
    fn enclosed(&self) -> String {
        let mut has_line_in_text = false;
        self.clone().walk(&mut |piece| {
            has_line_in_text |= matches!(piece, Piece::Expr(Expr::Text(text)) if text.contains('\n'));
        });
        let sql = self.to_string();
        match sql.len() {
            // Changing the lines would change a text or a quoted name that has a line break.
            _ if has_line_in_text || sql.contains('"') => format!("({sql})"),
            ..=60 => format!("({})", sql.replace('\n', " ")),
            _ => format!("(\n  {}\n)", sql.replace('\n', "\n  ")),
        }
    }
}

fn aliased(alias: Option<&Name>) -> String {
    alias.map(|alias| format!(" AS {alias}")).unwrap_or_default()
}

fn column_list(columns: &[Name]) -> String {
    if columns.is_empty() { String::new() } else { format!(" ({})", joined(columns, ", ")) }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

impl Display for NamedQuery {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}{} AS {}", self.name, column_list(&self.columns), self.query.enclosed())
    }
}

impl Display for Combination {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let query = &self.query;
        let has_tail = !query.order_by.is_empty() || query.limit.is_some() || query.offset > 0;
        let is_bare = query.with.is_empty() && query.combine.is_empty() && !has_tail;
        let operand = if is_bare { query.to_string() } else { query.enclosed() };
        write!(f, "{}{}\n{operand}", self.operation, if self.all { " ALL" } else { "" })
    }
}

impl Display for TableRef {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let source = self.table.as_ref().map(Name::to_string).or(self.query.as_ref().map(|query| query.enclosed()));
        let named =
            format!("{}{}{}", source.unwrap_or_default(), aliased(self.alias.as_ref()), column_list(&self.columns));
        if self.joins.is_empty() { f.write_str(&named) } else { write!(f, "({named} {})", joined(&self.joins, " ")) }
    }
}

impl Display for Join {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let kind = match (self.left, self.right) {
            _ if self.comma => return write!(f, ", {}", self.with),
            _ if self.is_cross() => "CROSS ",
            (true, true) => "FULL ",
            (true, false) => "LEFT ",
            (false, true) => "RIGHT ",
            (false, false) => "",
        };
        write!(f, "{kind}JOIN {}", self.with)?;
        let mut parts = Vec::from_iter(self.on.iter().map(|(left, right)| format!("{left} = {right}")));
        let binding = if parts.is_empty() { Binding::Or } else { Binding::And };
        parts.extend(self.condition.iter().map(|condition| Style::PLAIN.within(condition, binding)));
        if !parts.is_empty() {
            write!(f, " ON {}", parts.join(" AND "))?;
        }
        if self.using.is_empty() { Ok(()) } else { write!(f, " USING{}", column_list(&self.using)) }
    }
}

impl Over {
    /// Without its brackets. With `names_frame`, it says even what goes without saying.
    fn spelt(&self, names_frame: bool) -> String {
        let mut parts = Vec::new();
        if !self.partition_by.is_empty() {
            parts.push(format!("PARTITION BY {}", joined(&self.partition_by, ", ")));
        }
        if !self.order_by.is_empty() {
            parts.push(format!("ORDER BY {}", joined(&self.order_by, ", ")));
        }
        let bound = |bound, side| match bound {
            Bound::Unbounded => format!("UNBOUNDED {side}"),
            Bound::Offset(0) => "CURRENT ROW".into(),
            Bound::Offset(rows @ ..0) => format!("{} PRECEDING", rows.unsigned_abs()),
            Bound::Offset(rows) => format!("{rows} FOLLOWING"),
        };
        let Span { frame, from, to } = self.span;
        if to != Bound::CURRENT_ROW {
            parts.push(format!("{frame} BETWEEN {} AND {}", bound(from, "PRECEDING"), bound(to, "FOLLOWING")));
        } else if names_frame || self.span != Span::default() {
            parts.push(format!("{frame} {}", bound(from, "PRECEDING")));
        }
        parts.join(" ")
    }
}

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Concatenation,
    Sum,
    Product,
    Whole,
}

impl Binding {
    fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Or(_) => Self::Or,
            Expr::And(_) => Self::And,
            Expr::Not(_) => Self::Not,
            Expr::Compare(..) | Expr::Between(..) | Expr::In(..) | Expr::IsNull(_) | Expr::Any(..) => Self::Comparison,
            Expr::Operate(_, Operator::Like | Operator::LikeInAnyCase | Operator::Same, _) => Self::Comparison,
            Expr::Operate(_, Operator::Concatenate, _) => Self::Concatenation,
            Expr::Operate(_, Operator::Add | Operator::Subtract, _) => Self::Sum,
            Expr::Operate(..) => Self::Product,
            _ => Self::Whole,
        }
    }
}

#[derive(Clone, Copy)]
struct Style {
    /// Whether aggregates run over the query's window, which is printed as `w`.
    is_windowed: bool,
}

impl Style {
    const PLAIN: Self = Self { is_windowed: false };

    /// In brackets, unless it binds at least so tightly.
    fn within(self, expr: &Expr, least: Binding) -> String {
        if Binding::of(expr) >= least { self.expr(expr) } else { format!("({})", self.expr(expr)) }
    }

    /// As a side of a comparison.
    fn side(self, expr: &Expr) -> String {
        self.within(expr, Binding::Concatenation)
    }

    fn list(self, exprs: &[Expr]) -> String {
        joined(exprs.iter().map(|expr| self.expr(expr)), ", ")
    }

    fn expr(self, expr: &Expr) -> String {
        let chain = |parts: &[Expr], word| joined(parts.iter().map(|part| self.within(part, Binding::Not)), word);
        match expr {
            Expr::Column(column) => column.to_string(),
            Expr::Number(number) => number.clone(),
            Expr::Text(text) => quoted(text),
            Expr::Timestamp(text) if is_outside_utc(text) => format!("TIMESTAMPTZ {}", quoted(text)),
            Expr::Timestamp(text) => format!("TIMESTAMP {}", quoted(text)),
            Expr::Date(text) => format!("DATE {}", quoted(text)),
            Expr::Bytes(hex) => format!("X{}", quoted(hex)),
            Expr::Boolean(flag) => flag.to_string().to_uppercase(),
            Expr::Null => "NULL".into(),
            Expr::Interval(amount, unit) => {
                let is_literal = matches!(&**amount, Expr::Text(_));
                let amount = if is_literal { self.expr(amount) } else { format!("({})", self.expr(amount)) };
                format!("INTERVAL {amount}{}", unit.as_ref().map(|unit| format!(" {}", word(unit))).unwrap_or_default())
            }
            Expr::And(parts) => chain(parts, " AND "),
            Expr::Or(parts) => chain(parts, " OR "),
            Expr::Not(inner) => {
                self.test(inner, "NOT ").unwrap_or_else(|| format!("NOT {}", self.within(inner, Binding::Not)))
            }
            Expr::Compare(left, comparison, right) => format!("{} {comparison} {}", self.side(left), self.side(right)),
            Expr::Any(value, comparison, query) if *comparison != Comparison::Equal => {
                format!("{} {comparison} ANY {}", self.side(value), query.enclosed())
            }
            Expr::Operate(left, operator, right) if Binding::of(expr) > Binding::Comparison => {
                let own = Binding::of(expr);
                // Parsers differ on how || binds beside arithmetic, so such a mixture is always in brackets.
                let left_least =
                    if own == Binding::Concatenation && Binding::of(left) != own { Binding::Whole } else { own };
                let right_least = if own == Binding::Sum { Binding::Product } else { Binding::Whole };
                format!("{} {operator} {}", self.within(left, left_least), self.within(right, right_least))
            }
            Expr::Between(..) | Expr::In(..) | Expr::IsNull(_) | Expr::Any(..) | Expr::Operate(..) => {
                self.test(expr, "").unwrap_or_default()
            }
            Expr::Negate(inner) if matches!(**inner, Expr::Column(_) | Expr::Call(_)) => {
                format!("-{}", self.expr(inner))
            }
            Expr::Negate(inner) => format!("-({})", self.expr(inner)),
            Expr::Case(case) => self.case(case),
            Expr::Cast(cast) => {
                format!("{}CAST({} AS {})", if cast.is_try { "TRY_" } else { "" }, self.expr(&cast.value), cast.to)
            }
            Expr::Call(call) => self.call(call),
            Expr::Subquery(query) => query.enclosed(),
            Expr::Exists(query) => format!("EXISTS {}", query.enclosed()),
        }
    }

    /// A test that has a place for NOT within it.
    fn test(self, expr: &Expr, not: &str) -> Option<String> {
        Some(match expr {
            Expr::IsNull(value) => format!("{} IS {not}NULL", self.side(value)),
            Expr::Between(value, low, high) => {
                format!("{} {not}BETWEEN {} AND {}", self.side(value), self.side(low), self.side(high))
            }
            Expr::In(value, list) => format!("{} {not}IN ({})", self.side(value), self.list(list)),
            Expr::Any(value, Comparison::Equal, query) => format!("{} {not}IN {}", self.side(value), query.enclosed()),
            Expr::Operate(left, operator @ (Operator::Like | Operator::LikeInAnyCase), right) => {
                format!("{} {not}{operator} {}", self.side(left), self.side(right))
            }
            Expr::Operate(left, Operator::Same, right) => {
                let not = if not.is_empty() { "NOT " } else { "" };
                format!("{} IS {not}DISTINCT FROM {}", self.side(left), self.side(right))
            }
            _ => return None,
        })
    }

    fn case(self, case: &Case) -> String {
        let mut parts = Vec::from_iter(case.of.iter().map(|of| self.expr(of)));
        for (condition, result) in &case.when {
            parts.push(format!("WHEN {} THEN {}", self.expr(condition), self.expr(result)));
        }
        parts.extend(case.otherwise.iter().map(|otherwise| format!("ELSE {}", self.expr(otherwise))));
        format!("CASE {} END", parts.join(" "))
    }

    fn call(self, call: &Call) -> String {
        let distinct = if call.distinct { "DISTINCT " } else { "" };
        let mut text = format!("{}({distinct}{})", word(&call.name), self.list(&call.args));
        if let Some(filter) = &call.filter {
            text += &format!(" FILTER (WHERE {filter})");
        }
        match &call.over {
            Some(over) => format!("{text} OVER ({})", over.spelt(false)),
            None if self.is_windowed && call.is_plain_aggregate() => text + " OVER w",
            None => text,
        }
    }

    fn key(self, key: &Key) -> String {
        match key {
            Key::Column(column) => column.to_string(),
            Key::Position(position) => position.to_string(),
            Key::Expr(expr) => self.expr(expr),
            Key::All => "ALL".into(),
        }
    }

    fn order_key(self, key: &OrderKey) -> String {
        let direction = if key.descending { " DESC" } else { "" };
        format!("{}{direction}{}", self.key(&key.by), if key.nulls_first { " NULLS FIRST" } else { "" })
    }
}

/// The name of a function or a unit, in quotes if it is not a plain word.
fn word(text: &str) -> Name {
    Name::new(text, false)
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&Style::PLAIN.expr(self))
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&Style::PLAIN.key(self))
    }
}

impl Display for OrderKey {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&Style::PLAIN.order_key(self))
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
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
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                self.serialize(f)
            }
        }
    )*};
}

display_as_json!(Function, Frame, Comparison, Operator, SetOperation);
