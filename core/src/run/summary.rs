//! What a run tells of itself: once it is planned, and once it has finished.

use crate::decisions::{DecisionId, Outlines, Summaries};
use crate::exec::NodeId;
use crate::operators::{limit, runtime_filter, scan};
use crate::planner::{Kind, Node, Plan};
use crate::prelude::*;
use crate::query::SpanId;
use crate::table::{Table, Type};

/// Whether the rows are the query's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Status {
    /// They are.
    #[default]
    Complete,
    /// An early exit returned fewer rows than the true answer has.
    Short,
    /// The query was cancelled and returns no rows.
    Aborted,
    /// Groups were trimmed, and the rows could not be an exact answer.
    Wrong,
}

/// What is known once the query is planned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The scenario's.
    pub tables: Vec<TableOutline>,
    /// The names of the result's columns.
    pub columns: Vec<String>,
    /// The places of the columns whose values come from a sketch.
    pub sketched: Vec<usize>,
    /// The docs of the driving table, where the position axis ends.
    pub docs: u64,
    /// By id.
    pub nodes: Vec<NodeOutline>,
    /// Those of one scan are in the order in which it asks them.
    pub runtime_filters: Vec<runtime_filter::Outline>,
    /// The logical plan as written and after each pass, if the whole plan is viewed.
    pub passes: Vec<super::PassOutline>,
    /// Whether any joins run in another order than written.
    pub is_reordered: bool,
    /// Whether the query reads a described table, so that every count is modelled.
    pub is_modelled: bool,
    /// What each decision has to say beforehand.
    pub decisions: Outlines,
    /// What the user should know about how the scenario was taken.
    pub notes: Vec<String>,
}

/// A node of the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeOutline {
    /// As the report has it.
    pub kind: String,
    /// Its name on a page.
    pub title: String,
    /// The SQL of what it computes or tests, and where that is written.
    pub details: Vec<String>,
    /// The pieces of the query that it comes from.
    pub parts: Vec<SpanId>,
    /// A join's probe side is first.
    pub inputs: Vec<NodeId>,
    /// The rows that the planner expected of it, if it chose an order by that.
    pub estimate: Option<u64>,
    /// The same for any node.
    pub expected: u64,
    /// Whether it needs all its input before it returns a row.
    pub blocks: bool,
    /// What there is to draw of it.
    pub stage: Stage,
}

/// What there is to draw of a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// Only its rows in and out.
    Plain,
    /// A scan's segments and zone maps.
    Scan(Box<scan::Outline>),
    /// A decision's page draws it.
    Of(DecisionId),
    /// A GROUP BY that has keys.
    Group,
    /// A sort that keeps so many rows.
    Top(u64),
    /// A LIMIT and what it stops.
    Limit(limit::Spec),
}

/// One of a scenario's tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableOutline {
    /// As the scenario has it.
    pub name: String,
    /// In all segments.
    pub rows: u64,
    /// How many it is stored in.
    pub segments: u32,
    /// Each with its name and type.
    pub columns: Vec<(String, Type)>,
}

/// The counters of a finished run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Whether the rows are the query's answer.
    pub status: Status,
    /// The rows of the result, listed or not.
    pub row_count: u64,
    /// How many rows a short result lacks.
    pub missing: u64,
    /// Whether LIMIT had its rows before the input ended.
    pub has_stopped_early: bool,
    /// The rows that each node has returned.
    pub returned: Vec<u64>,
    /// In the order in which their tables are written.
    pub scans: Vec<scan::Summary>,
    /// What each decision came to.
    pub decisions: Summaries,
    /// Only if the scenario has a profile in place of a query.
    pub profile: Option<ProfileSummary>,
}

/// What a profile shows besides the guard's counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileSummary {
    /// Whether the query failed or was cut short.
    pub is_incomplete: bool,
    /// The join that multiplied the rows, by its place among the joins, and the rows of its larger input.
    pub multiplied: Option<(usize, u64)>,
}

impl Outline {
    /// Scans are described only `in_detail`.
    pub(super) fn add_plan(&mut self, plan: &Plan, in_detail: bool) {
        self.columns.clone_from(&plan.names);
        self.sketched.clone_from(&plan.sketched);
        self.docs = plan.root.driver().map_or(0, |(_, scan)| scan.table.docs());
        self.is_reordered = plan.is_reordered;
        self.passes.clone_from(&plan.passes);
        self.runtime_filters = plan.routes.iter().map(runtime_filter::Route::outline).collect();
        for node in plan.root.all() {
            let stage = Self::stage_of(node, in_detail);
            self.nodes.push(NodeOutline {
                kind: node.kind.name().into(),
                title: node.title.clone(),
                details: node.details.clone(),
                parts: node.parts.clone(),
                inputs: node.inputs.iter().map(|input| input.id).collect(),
                estimate: node.estimate,
                expected: node.expected,
                blocks: node.kind.blocks(),
                stage,
            });
        }
    }

    fn stage_of(node: &Node, in_detail: bool) -> Stage {
        match &node.kind {
            Kind::Scan(spec) if in_detail => Stage::Scan(Box::new(spec.outline(node.servers))),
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
