//! What a run tells of itself: once it is planned, and once it has finished.

use super::{Settings, joins};
use crate::plan::{Kind, Plan};
use crate::prelude::*;
use crate::table::{Table, Type};
use crate::{distinct, join, over, stats};

/// Whether the rows are the query's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Status {
    #[default]
    Complete,
    /// An early exit returned fewer rows than the true answer has.
    Short,
    /// The query was cancelled and returns no rows.
    Aborted,
}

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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

impl Outline {
    /// Of several DISTINCTs or windows, it describes the outermost.
    pub(super) fn add_plan(&mut self, plan: &Plan, settings: &Settings) {
        let driver = plan.root.driver().map(|(_, scan)| &scan.table);
        self.columns.clone_from(&plan.names);
        self.docs = driver.map_or(0, |table| table.rows() as u64);
        self.join = joins::outline(&plan.root, settings.join);
        self.order.clone_from(&plan.order);
        for node in plan.root.all().into_iter().rev() {
            match &node.kind {
                Kind::Window(spec) => self.over = Some(settings.window.outline(spec)),
                Kind::Distinct(spec) => {
                    self.distinct = Some(distinct::Outline {
                        config: distinct::Config::new(&settings.distinct, spec.clauses),
                        servers: settings.servers_beneath(node) as u32,
                        segments: driver.map_or(0, |table| table.segments() as u32),
                        docs: self.docs,
                    });
                }
                _ => {}
            }
        }
    }
}

impl TableOutline {
    pub(super) fn new(name: &str, table: &Table) -> Self {
        let columns = table.columns().iter().map(|column| (column.field.name.clone(), column.field.ty)).collect();
        Self { name: name.to_owned(), rows: table.rows() as u64, segments: table.segments() as u32, columns }
    }
}
