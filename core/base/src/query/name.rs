//! Names of tables and columns, spelt in JSON as they are in SQL.

use core::fmt;

use crate::prelude::*;

/// Words that SQL would not read as a name.
const RESERVED: &str = "all analyze and any anti array as asc asof between by case cast collate cross current_date \
    current_time current_timestamp desc distinct else end except exists false fetch for from full group having ilike in \
    inner intersect into is isnull join lateral left like limit localtime localtimestamp natural not notnull null offset on \
    or order outer over pivot qualify returning right select semi set some table tablesample then true union unpivot using \
    values when where window with";

/// An identifier. It ignores case, but prefers what is spelt exactly as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "String", into = "String")]
pub struct Name {
    pub text: String,
    quotes: Quotes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
enum Quotes {
    None,
    Double,
    /// Only in what is written for Flink.
    Backticks,
}

impl Name {
    /// The name of something that is called `text`, quoted only where SQL needs it.
    pub fn of(text: &str) -> Self {
        Self::new(text, Self::is_reserved(text) || !is_plain(text))
    }

    pub fn is_reserved(text: &str) -> bool {
        RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(text))
    }

    pub fn new(text: &str, is_quoted: bool) -> Self {
        Self { text: text.to_owned(), quotes: if is_quoted { Quotes::Double } else { Quotes::None } }
    }

    pub fn in_backticks(text: &str) -> Self {
        Self { text: text.to_owned(), quotes: Quotes::Backticks }
    }

    /// Those of `candidates` that this names: the ones spelt exactly so or, failing that, in another case.
    pub fn select<T>(&self, candidates: impl Iterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
        let mut found: Vec<T> = candidates.filter(|candidate| self.matches(name(candidate))).collect();
        if found.iter().any(|candidate| name(candidate) == self.text) {
            found.retain(|candidate| name(candidate) == self.text);
        }
        found
    }

    pub fn is_quoted(&self) -> bool {
        self.quotes != Quotes::None
    }

    pub fn matches(&self, actual: &str) -> bool {
        self.text == actual || self.text.to_lowercase() == actual.to_lowercase()
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl From<String> for Name {
    fn from(spelling: String) -> Self {
        match spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) => Self::new(&inner.replace("\"\"", "\""), true),
            None => Self::new(&spelling, false),
        }
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.to_string()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.quotes {
            Quotes::None if is_plain(&self.text) => f.write_str(&self.text),
            Quotes::None | Quotes::Double => write!(f, "\"{}\"", self.text.replace('"', "\"\"")),
            Quotes::Backticks => write!(f, "`{}`", self.text.replace('`', "``")),
        }
    }
}

/// `column`, `table.column`, `*` or `table.*`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "String", into = "String")]
pub struct ColumnRef {
    pub table: Option<Name>,
    /// `None` is the star.
    pub name: Option<Name>,
}

impl ColumnRef {
    pub const STAR: Self = Self { table: None, name: None };
    pub fn of(column: &str) -> Self {
        Self { table: None, name: Some(Name::of(column)) }
    }
}

impl From<String> for ColumnRef {
    fn from(spelling: String) -> Self {
        let mut quoted = false;
        let dot = spelling.find(|c| {
            quoted ^= c == '"';
            c == '.' && !quoted
        });
        let name = &spelling[dot.map_or(0, |dot| dot + 1)..];
        Self {
            table: dot.map(|dot| spelling[..dot].to_owned().into()),
            name: (name != "*").then(|| name.to_owned().into()),
        }
    }
}

impl From<ColumnRef> for String {
    fn from(column: ColumnRef) -> Self {
        column.to_string()
    }
}

impl fmt::Display for ColumnRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(table) = &self.table {
            write!(f, "{table}.")?;
        }
        match &self.name {
            Some(name) => name.fmt(f),
            None => f.write_str("*"),
        }
    }
}
