//! What a run tells of itself: once it is planned, and once it has finished.

use super::{Settings, Tiny, joins};
use crate::exec::NodeId;
use crate::plan::{Kind, Node, Plan};
use crate::prelude::*;
use crate::query::SpanId;
use crate::table::{Table, Type};
use crate::{distinct, join, limit, over, scan, stats};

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
    /// The places of the columns whose values come from a sketch.
    pub sketched: Vec<usize>,
    /// The docs of the driving table, where the position axis ends.
    pub docs: u64,
    /// By id.
    pub nodes: Vec<NodeOutline>,
    /// Whether any joins run in another order than written.
    pub is_reordered: bool,
    /// Whether the query reads a described table, so that every count is modelled.
    pub is_modelled: bool,
    pub distinct: Option<distinct::Outline>,
    pub join: Option<join::Outline>,
    pub over: Option<over::Outline>,
    pub order: Option<stats::Order>,
    /// Empty until a traced run has ended.
    pub tiny: Tiny,
    /// What the user should know about how the scenario was taken.
    pub notes: Vec<String>,
}

/// A node of the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeOutline {
    /// As the report has it.
    pub kind: String,
    pub title: String,
    /// The SQL of what it computes or tests, and where that is written.
    pub details: Vec<String>,
    pub parts: Vec<SpanId>,
    pub inputs: Vec<NodeId>,
    pub estimate: Option<u64>,
    pub blocks: bool,
    pub stage: Stage,
}

/// What there is to draw of a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// Only its rows in and out.
    Plain,
    Scan(Box<scan::Outline>),
    /// With its place among the guard's joins.
    Join(usize),
    /// The DISTINCT and the window that the outline describes.
    Distinct,
    Window,
    /// A GROUP BY that has keys.
    Group,
    /// A sort that keeps so many rows.
    Top(u64),
    Limit(limit::Spec),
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
    /// The rows that each node has returned.
    pub returned: Vec<u64>,
    /// In the order in which their tables are written.
    pub scans: Vec<scan::Summary>,
    pub distinct: Option<distinct::Summary>,
    pub join: Option<join::Summary>,
    pub over: Option<over::Summary>,
    pub stats: Option<stats::Summary>,
    pub order: Option<stats::Order>,
    pub profile: Option<ProfileSummary>,
}

/// What a profile shows besides the guard's counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileSummary {
    pub is_incomplete: bool,
    /// The join that multiplied the rows, by its place among the joins, and the rows of its larger input.
    pub multiplied: Option<(usize, u64)>,
}

impl Outline {
    /// Of several DISTINCTs or windows, it describes the outermost. Scans are described only `in_detail`.
    pub(super) fn add_plan(&mut self, plan: &Plan, settings: &Settings, in_detail: bool) {
        self.columns.clone_from(&plan.names);
        self.sketched.clone_from(&plan.sketched);
        self.docs = plan.root.driver().map_or(0, |(_, scan)| scan.table.docs());
        self.join = joins::outline(&plan.root, settings.join.clone());
        self.order.clone_from(&plan.order);
        self.is_reordered = plan.is_reordered;
        for node in plan.root.all() {
            let stage = self.add_stage(node, settings, in_detail);
            self.nodes.push(NodeOutline {
                kind: node.kind.name().into(),
                title: node.title.clone(),
                details: node.details.clone(),
                parts: node.parts.clone(),
                inputs: node.inputs.iter().map(|input| input.id).collect(),
                estimate: node.estimate,
                blocks: node.kind.blocks(),
                stage,
            });
        }
    }

    fn add_stage(&mut self, node: &Node, settings: &Settings, in_detail: bool) -> Stage {
        match &node.kind {
            Kind::Scan(spec) if in_detail => Stage::Scan(Box::new(spec.outline(node.servers))),
            Kind::Join(_) => {
                let mut joins = self.join.iter().flat_map(|outline| &outline.joins);
                joins.position(|join| join.node == node.id).map_or(Stage::Plain, Stage::Join)
            }
            Kind::Window(spec) if self.over.is_none() => {
                self.over = Some(settings.window.outline(spec));
                Stage::Window
            }
            Kind::Distinct(spec) if self.distinct.is_none() => {
                // Above any other source, the size of the input is not known until the run has ended.
                let scan = if let Kind::Scan(scan) = &node.inputs[0].source().kind { Some(scan) } else { None };
                self.distinct = Some(distinct::Outline {
                    config: distinct::Config::new(&settings.distinct, spec.clauses),
                    servers: node.inputs[0].servers as u32,
                    segments: scan.map_or(0, |scan| scan.table.segments() as u32),
                    docs: scan.map_or(0, |scan| scan.table.docs()),
                    skipped: scan.map(|scan| scan.skipped_segments()).unwrap_or_default(),
                });
                Stage::Distinct
            }
            Kind::Group(spec) if !spec.keys.slots.is_empty() => Stage::Group,
            Kind::Sort(spec) => spec.top.map_or(Stage::Plain, Stage::Top),
            Kind::Limit(spec) => Stage::Limit(*spec),
            _ => Stage::Plain,
        }
    }

    /// A node, its first input, that one's first input, and so on: the path along which rows stream.
    pub fn spine(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        core::iter::successors(Some(node), |&node| self.nodes[node].inputs.first().copied())
    }
}

impl TableOutline {
    pub(super) fn new(name: &str, table: &Table) -> Self {
        let columns = table.columns().iter().map(|column| (column.field.name.clone(), column.field.ty)).collect();
        Self { name: name.to_owned(), rows: table.docs(), segments: table.segments() as u32, columns }
    }
}
