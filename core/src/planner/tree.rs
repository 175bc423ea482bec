//! The plan: a tree of nodes, each of which becomes an operator on one server or on all.

use crate::decisions::{distinct, windows};
use crate::exec::NodeId;
use crate::expr::Expr;
use crate::operators::{group, hash_join, limit, project, scan, sort, sorted_window, store};
use crate::prelude::*;
use crate::query::SpanId;

pub enum Kind {
    /// The root, which takes the rows of the result. Its other inputs are the stores.
    Result,
    Scan(Rc<scan::Spec>),
    OneRow,
    Values(store::Spec),
    Store(store::Spec),
    Recall(store::Spec),
    Filter(Rc<Expr>),
    Project(Rc<project::Spec>),
    /// Its inputs are the probe side and the build side.
    Join(Rc<hash_join::Spec>),
    Union,
    Window(Rc<windows::Spec>),
    Partition(Rc<sorted_window::Spec>),
    Group(Rc<group::Spec>),
    Distinct(distinct::Spec),
    Sort(sort::Spec),
    Limit(limit::Spec),
}

impl Kind {
    /// What the report calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Result => "result",
            Self::Scan(_) => "scan",
            Self::OneRow => "oneRow",
            Self::Values(_) => "values",
            Self::Store(_) => "store",
            Self::Recall(_) => "recall",
            Self::Filter(_) => "filter",
            Self::Project(_) => "project",
            Self::Join(_) => "join",
            Self::Union => "union",
            Self::Window(_) => "window",
            Self::Partition(_) => "partition",
            Self::Group(_) => "group",
            Self::Distinct(_) => "distinct",
            Self::Sort(_) => "sort",
            Self::Limit(_) => "limit",
        }
    }

    /// Whether it reads all its input before it returns a row.
    pub fn blocks(&self) -> bool {
        matches!(self, Self::Partition(_) | Self::Group(_) | Self::Distinct(_) | Self::Sort(_) | Self::Store(_))
    }

    /// Whether it passes on the segments of its first input.
    fn keeps_segments(&self) -> bool {
        matches!(self, Self::Filter(_) | Self::Project(_) | Self::Join(_) | Self::Window(_))
    }

    /// Whether its first input must come as one stream, in order.
    fn reads_one_stream(&self) -> bool {
        matches!(self, Self::Window(_) | Self::Union)
            || matches!(self, Self::Join(spec) if spec.kind.keeps_unmatched_build_rows())
    }

    /// The expressions that it evaluates.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Scan(spec) => spec.filter.iter().collect(),
            Self::Filter(condition) => vec![condition],
            Self::Project(spec) => spec.iter().map(|(_, expr)| expr).collect(),
            Self::Join(spec) => {
                spec.keys.iter().flat_map(|key| [&key.probe, &key.build]).chain(&spec.condition).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub struct Node {
    pub id: NodeId,
    pub kind: Kind,
    pub inputs: Vec<Node>,
    /// How many servers have a copy of its operator.
    pub servers: usize,
    /// What the page calls it, and the SQL of what it does.
    pub title: String,
    pub details: Vec<String>,
    pub parts: Vec<SpanId>,
    /// The rows that the planner expected, if it chose an order by that.
    pub estimate: Option<u64>,
    /// The same for any node.
    pub expected: u64,
}

impl Node {
    /// It gets its id and its servers once the tree is whole.
    pub(super) fn new(kind: Kind, title: String, inputs: Vec<Self>) -> Self {
        let expected = inputs.first().map_or(0, |input| input.expected);
        Self {
            id: 0,
            kind,
            inputs,
            servers: 1,
            title,
            details: Vec::new(),
            parts: Vec::new(),
            estimate: None,
            expected,
        }
    }

    /// Numbers this node `first` and those beneath it after that, and returns the next free id.
    pub(super) fn number_from(&mut self, first: NodeId) -> NodeId {
        self.id = first;
        self.inputs.iter_mut().fold(first + 1, |next, input| input.number_from(next))
    }

    /// Deals the driving scan to `servers`. Every other scan, such as a build side's, is read by one.
    pub(super) fn deal(&mut self, servers: usize) {
        let is_dealt = !self.kind.reads_one_stream();
        if let Some(first) = self.inputs.first_mut().filter(|_| is_dealt) {
            first.deal(servers);
        }
        self.servers = match self.kind {
            Kind::Scan(_) => servers,
            _ if self.kind.keeps_segments() => self.inputs[0].servers,
            _ => 1,
        };
    }

    /// This node and all beneath it, in the order of their ids.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.inputs.iter().flat_map(Self::all)).collect()
    }

    /// This node, its first input, that one's first input, and so on: the path along which rows stream.
    pub fn spine(&self) -> impl Iterator<Item = &Self> {
        core::iter::successors(Some(self), |node| node.inputs.first())
    }

    /// The scan at the end of the spine.
    pub fn driver(&self) -> Option<(&Self, &scan::Spec)> {
        self.spine().find_map(|node| if let Kind::Scan(spec) = &node.kind { Some((node, &**spec)) } else { None })
    }

    /// The node that cuts this one's rows into segments.
    pub fn source(&self) -> &Self {
        self.spine().find(|node| !node.kind.keeps_segments()).unwrap_or(self)
    }

    pub fn is_scan(&self) -> bool {
        matches!(self.kind, Kind::Scan(_))
    }
}
