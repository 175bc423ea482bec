//! What a run tells of itself: once it is planned, and once it has finished.

use crate::prelude::*;
use crate::report::Status;
use crate::table::{Table, Type};
use crate::{distinct, join, over, stats};

/// What is known once the query is planned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub tables: Vec<TableOutline>,
    pub columns: Vec<String>,
    /// The docs of the driving table, where the position axis ends.
    pub docs: u64,
    pub distinct: Option<distinct::Outline>,
    pub join: Option<join::Outline>,
    pub over: Option<over::Outline>,
    pub order: Option<stats::Order>,
    /// What the user should know about how the scenario was taken.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableOutline {
    pub name: String,
    pub rows: u64,
    pub segments: u32,
    pub columns: Vec<(String, Type)>,
}

/// The counters of a finished run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub status: Status,
    pub row_count: u64,
    /// How many rows a short result lacks.
    pub missing: u64,
    /// Whether LIMIT had its rows before the input ended.
    pub has_stopped_early: bool,
    pub distinct: Option<distinct::Summary>,
    pub join: Option<join::Summary>,
    pub over: Option<over::Summary>,
    pub stats: Option<stats::Summary>,
    pub order: Option<stats::Order>,
}

impl TableOutline {
    pub(super) fn new(name: &str, table: &Table) -> Self {
        let columns = table.columns().iter().map(|column| (column.field.name.clone(), column.field.ty)).collect();
        Self { name: name.to_owned(), rows: table.rows() as u64, segments: table.segments() as u32, columns }
    }
}
