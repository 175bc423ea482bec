//! Prints a query as SQL that parses back to the same query.

use core::fmt::{Display, Formatter, Result};

use serde::Serialize;

use super::*;
use crate::prelude::Vec;
use crate::text::joined;

/// One clause on each line.
impl Display for Query {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.mixes_on_and_using() {
            return self.without_using(&|_| Vec::new()).fmt(f);
        }
        f.write_str(if self.distinct { "SELECT DISTINCT " } else { "SELECT " })?;
        for (index, item) in self.select.iter().enumerate() {
            let over = if item.function.is_some() && self.window.is_some() { " OVER w" } else { "" };
            write!(f, "{}{item}{over}", if index > 0 { ", " } else { "" })?;
            if let Some(alias) = &item.alias {
                write!(f, " AS {alias}")?;
            }
        }
        write!(f, "\nFROM {}", self.from)?;
        for join in &self.joins {
            write!(f, "\n{join}")?;
        }
        if let Some(filter) = &self.filter {
            write!(f, "\nWHERE {filter}")?;
        }
        if let Some(window) = &self.window {
            write!(f, "\nWINDOW w AS ({window})")?;
        }
        if !self.order_by.is_empty() {
            write!(f, "\nORDER BY {}", joined(&self.order_by, ", "))?;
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

/// The expression without its alias.
impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.function {
            Some(function) => write!(f, "{function}({})", self.column),
            None => self.column.fmt(f),
        }
    }
}

impl Display for TableRef {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.alias {
            Some(alias) => write!(f, "{} AS {alias}", self.table),
            None => self.table.fmt(f),
        }
    }
}

impl Display for Join {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.on.is_empty() && self.using.is_empty() {
            return write!(f, "CROSS JOIN {}", self.with);
        }
        write!(f, "{}JOIN {}", if self.left { "LEFT " } else { "" }, self.with)?;
        for (index, (left, right)) in self.on.iter().enumerate() {
            write!(f, " {} {left} = {right}", if index == 0 { "ON" } else { "AND" })?;
        }
        if self.using.is_empty() { Ok(()) } else { write!(f, " USING ({})", joined(&self.using, ", ")) }
    }
}

impl Display for Window {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if !self.partition_by.is_empty() {
            write!(f, "PARTITION BY {} ", joined(&self.partition_by, ", "))?;
        }
        write!(f, "ORDER BY {} {} UNBOUNDED PRECEDING", self.order_by, self.frame)
    }
}

impl Display for OrderKey {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.by {
            SortBy::Column(column) => column.fmt(f)?,
            SortBy::Position(position) => position.fmt(f)?,
        }
        f.write_str(if self.descending { " DESC" } else { "" })
    }
}

impl Display for Predicate {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::And(parts) => f.write_str(&joined(parts.iter().map(Enclosed), " AND ")),
            Self::Or(parts) => f.write_str(&joined(parts.iter().map(Enclosed), " OR ")),
            Self::Not(inner) => match &**inner {
                Self::IsNull(operand) => write!(f, "{operand} IS NOT NULL"),
                inner => write!(f, "NOT {}", Enclosed(inner)),
            },
            Self::Compare(left, comparison, right) => write!(f, "{left} {comparison} {right}"),
            Self::Between(operand, low, high) => write!(f, "{operand} BETWEEN {low} AND {high}"),
            Self::In(operand, list) => write!(f, "{operand} IN ({})", joined(list, ", ")),
            Self::IsNull(operand) => write!(f, "{operand} IS NULL"),
        }
    }
}

/// A predicate inside another, in brackets if it would otherwise bind differently.
struct Enclosed<'a>(&'a Predicate);

impl Display for Enclosed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.0 {
            Predicate::And(_) | Predicate::Or(_) => write!(f, "({})", self.0),
            simple => simple.fmt(f),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Column(column) => column.fmt(f),
            Self::Number(number) => f.write_str(number),
            Self::Text(text) => write!(f, "'{}'", text.replace('\'', "''")),
            Self::Timestamp(text) => write!(f, "TIMESTAMP '{}'", text.replace('\'', "''")),
            Self::Bytes(hex) => write!(f, "X'{}'", hex.replace('\'', "''")),
            Self::Boolean(flag) => f.write_str(if *flag { "TRUE" } else { "FALSE" }),
            Self::Null => f.write_str("NULL"),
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

display_as_json!(Function, Frame, Comparison);
