//! The plan: a tree of nodes, each of which becomes an operator on every server.

use crate::exec::{Layout, NodeId};
use crate::prelude::*;
use crate::{distinct, expr, join, limit, over, scan, sort};

pub enum Kind {
    /// The root, which takes the rows of the result.
    Result,
    Scan(Rc<scan::Spec>),
    Filter(Rc<expr::Filter>),
    /// Its inputs are the probe side and the build side.
    Join(Rc<join::Spec>),
    Window(Rc<over::Spec>),
    Count(Layout),
    Distinct(distinct::Spec),
    Sort(sort::Spec),
    Limit(limit::Spec),
}

impl Kind {
    /// Whether it reads all its input before it returns a row.
    pub fn blocks(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Distinct(_) | Self::Sort(_))
    }

    /// Whether it passes on the segments of its first input.
    fn keeps_segments(&self) -> bool {
        matches!(self, Self::Filter(_) | Self::Join(_) | Self::Window(_))
    }
}

pub struct Node {
    pub id: NodeId,
    pub kind: Kind,
    pub inputs: Vec<Node>,
}

impl Node {
    /// It gets its id once the tree is whole.
    pub fn new(kind: Kind, inputs: Vec<Self>) -> Self {
        Self { id: 0, kind, inputs }
    }

    /// A new node with this one as its only input.
    pub fn beneath(self, kind: Kind) -> Self {
        Self::new(kind, vec![self])
    }

    /// Numbers this node `first` and those beneath it after that, and returns the next free id.
    pub(super) fn number_from(&mut self, first: NodeId) -> NodeId {
        self.id = first;
        self.inputs.iter_mut().fold(first + 1, |next, input| input.number_from(next))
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
    pub fn driver(&self) -> Option<(NodeId, &scan::Spec)> {
        self.spine().find_map(|node| if let Kind::Scan(spec) = &node.kind { Some((node.id, &**spec)) } else { None })
    }

    /// The node that cuts this one's rows into segments.
    pub fn source(&self) -> &Self {
        self.spine().find(|node| !node.kind.keeps_segments()).unwrap_or(self)
    }

    pub fn is_scan(&self) -> bool {
        matches!(self.kind, Kind::Scan(_))
    }
}
