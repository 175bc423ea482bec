//! What a scenario says about a user's files, and what the importer says back.

use alloc::collections::BTreeMap;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, SeqAccess, Visitor};

use crate::json::{is_default, optional_number};
use crate::prelude::*;
use crate::table::Type;
use crate::text::TextRows;

/// The file of a table, or its files, of which each is a segment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Paths {
    One(String),
    Several(Vec<String>),
}

/// By hand, because an untagged enum's error has no position.
impl<'de> Deserialize<'de> for Paths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Paths;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a path or a list of paths")
            }

            fn visit_str<E>(self, path: &str) -> Result<Paths, E> {
                Ok(Paths::One(path.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Paths, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Paths::Several)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl Paths {
    pub fn list(&self) -> &[String] {
        match self {
            Self::One(path) => core::slice::from_ref(path),
            Self::Several(paths) => paths,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// How delimited text writes a quote within a quoted cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Quoting {
    Doubled,
    Backslash,
    /// No cell is quoted, so a quote is text.
    None,
}

/// How to read a table's files. What is left out is taken from the files themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Reading {
    /// The type of each named column.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, Type>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateOrder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<DecimalMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoting: Option<Quoting>,
    /// Where the header is one cell short: whether the unnamed column is the first, as R writes it, or the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_names: Option<bool>,
    /// Where a JSON object holds its rows, such as `.data`. `.` is the object itself, and `row` makes it one row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_rows: Option<String>,
    /// A label of the WHATWG Encoding Standard, such as windows-1252.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The line that names the columns, or 0 if none does.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub header_line: Option<u32>,
    /// Makes a segment of each value of this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segment_by: Option<String>,
}

/// Everything that decides which table the importer makes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FileRequest {
    pub paths: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub read: Reading,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ColumnPreview {
    pub name: String,
    pub ty: Type,
    pub nulls: u64,
    pub distinct: u64,
}

/// What the importer made of some files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub fingerprint: String,
    pub rows: u64,
    pub segments: u64,
    pub columns: Vec<ColumnPreview>,
    #[cfg_attr(feature = "typescript", tsify(type = "(string | null)[][]"))]
    pub first_rows: TextRows,
    /// Every line that was passed over, and every choice that was made or left to the user.
    pub notes: Vec<String>,
    /// The settings that were chosen for the last file.
    pub found: Reading,
    /// Whether a note offers a setting.
    pub asks: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ColumnSpec {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
}
