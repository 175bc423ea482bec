//! The tables that one JSON object can hold.

use serde_json::value::RawValue;

use super::json::{Members, items};

/// Rows are looked for within this many levels of objects.
const DEPTH: usize = 3;

pub enum Shape<'a> {
    /// An object for each row.
    Objects(Vec<&'a RawValue>),
    /// The columns' names, and a list for each row: a Pinot `resultTable`, or pandas' `split`.
    Lists(Vec<String>, Vec<&'a RawValue>),
    /// Each column's name and cells, as pandas writes by default.
    Columns(Vec<(String, Vec<&'a RawValue>)>),
}

impl<'a> Shape<'a> {
    /// The table that a value is by itself.
    pub fn of(value: &'a RawValue) -> Option<Self> {
        let Some(members) = Members::of(value) else {
            let rows = items(value).filter(|rows| rows.iter().all(|row| row.get().starts_with('{')))?;
            return (!rows.is_empty()).then_some(Self::Objects(rows));
        };
        Self::lists(&members).or_else(|| Self::keyed(&members)).or_else(|| Self::listed(&members))
    }

    fn lists(members: &Members<'a>) -> Option<Self> {
        let of_pinot = || Members::of(members.get("dataSchema")?)?.get("columnNames");
        let names = serde_json::from_str(members.get("columns").or_else(of_pinot)?.get()).ok()?;
        let rows = items(members.get("rows").or_else(|| members.get("data"))?)?;
        rows.iter().all(|row| row.get().starts_with('[')).then_some(Self::Lists(names, rows))
    }

    /// Objects that all have the same keys. Numbers on the outside make them rows, and else they are columns.
    fn keyed(members: &Members<'a>) -> Option<Self> {
        let inner: Vec<Members> = members.0.iter().map(|(_, value)| Members::of(value)).collect::<Option<_>>()?;
        let are_numbers = |members: &Members| members.0.iter().all(|(key, _)| key.parse::<i64>().is_ok());
        let first = inner.first().filter(|first| !first.0.is_empty())?;
        let is_alike = |other: &Members| other.0.iter().map(|(key, _)| key).eq(first.0.iter().map(|(key, _)| key));
        if are_numbers(members) && !are_numbers(first) {
            return Some(Self::Objects(members.0.iter().map(|(_, value)| *value).collect()));
        }
        let is_table = inner.iter().all(is_alike) && (inner.len() > 1 || are_numbers(first));
        let column = |((name, _), cells): (&(String, _), &Members<'a>)| {
            (name.clone(), cells.0.iter().map(|cell| cell.1).collect())
        };
        is_table.then(|| Self::Columns(members.0.iter().zip(&inner).map(column).collect()))
    }

    /// Lists of plain values that all have the same length.
    fn listed(members: &Members<'a>) -> Option<Self> {
        let column = |(name, value): &(String, &'a RawValue)| Some((name.clone(), items(value)?));
        let columns: Vec<_> = members.0.iter().map(column).collect::<Option<_>>()?;
        let rows = columns.first()?.1.len();
        let is_plain = |cells: &[&RawValue]| cells.iter().all(|cell| !cell.get().starts_with(['{', '[']));
        (rows > 0 && columns.iter().all(|(_, cells)| cells.len() == rows && is_plain(cells)))
            .then_some(Self::Columns(columns))
    }

    pub fn rows(&self) -> usize {
        match self {
            Self::Objects(rows) | Self::Lists(_, rows) => rows.len(),
            Self::Columns(columns) => columns[0].1.len(),
        }
    }
}

/// Whether an object is a Pinot broker's reply that says that it lacks rows.
pub fn is_partial_reply(object: &RawValue) -> bool {
    let has_exceptions = at(object, "exceptions").and_then(items).is_some_and(|exceptions| !exceptions.is_empty());
    at(object, "resultTable").is_some()
        && (has_exceptions || at(object, "partialResult").is_some_and(|flag| flag.get() == "true"))
}

/// The value at a path such as `.result.rows`.
pub fn at<'a>(value: &'a RawValue, path: &str) -> Option<&'a RawValue> {
    path.split('.').filter(|key| !key.is_empty()).try_fold(value, |value, key| Members::of(value)?.get(key))
}

/// The table that an object is or, failing that, the longest within it, with its path.
pub fn find(value: &RawValue) -> Option<(String, Shape<'_>)> {
    Shape::of(value).map(|shape| (".".into(), shape)).or_else(|| find_within(value, "", DEPTH))
}

fn find_within<'a>(value: &'a RawValue, path: &str, depth: usize) -> Option<(String, Shape<'a>)> {
    let within = |(key, value): (String, &'a RawValue)| {
        let path = format!("{path}.{key}");
        match Shape::of(value) {
            Some(shape) => Some((path, shape)),
            None => find_within(value, &path, depth.checked_sub(1)?),
        }
    };
    // Of two that are as long, the nearer wins.
    let rank = |(path, shape): &(String, Shape)| (shape.rows(), std::cmp::Reverse(path.matches('.').count()));
    Members::of(value)?.0.into_iter().filter_map(within).max_by_key(rank)
}
