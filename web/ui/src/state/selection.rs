//! Which node of the plan is on the stage.

use cutoff_core::decisions::DecisionId;
use cutoff_core::run::{Kind, NodeId, NodeOutline, Stage};
use cutoff_lab::PageName;

use super::{Lab, Run};

/// A node of a plan that has been asked for.
#[derive(Clone, Debug)]
pub enum Selection {
    /// By an author: its id, or a kind for the first such node.
    Named(String),
    /// By the user, with the node as it was then. After an edit, the selection moves to the node that is most like it.
    Picked(NodeId, NodeOutline),
}

/// What the Query page's stage shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Selected {
    Node(NodeId),
    Statistics,
}

impl Run {
    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        let nodes = &self.outline.nodes;
        let of_kind = || nodes.iter().position(|node| node.kind.eq_ignore_ascii_case(name));
        name.parse().ok().filter(|&id| id < nodes.len()).or_else(of_kind)
    }

    pub fn has_statistics(&self) -> bool {
        self.outline.decisions.statistics.is_some() || !self.scenario.catalog.is_empty()
    }

    /// The join that the query was cancelled for or, in a profile, the one that multiplied its rows.
    pub fn blamed_join(&self) -> Option<NodeId> {
        let summary = self.summary()?;
        let join = match &summary.profile {
            Some(profile) => profile.multiplied?.0,
            None => summary.decisions.join.as_ref()?.cancellation.as_ref()?.join,
        };
        Some(self.outline.decisions.join.as_ref()?.joins[join].node)
    }

    /// The node whose decision matters most.
    fn foremost_node(&self) -> NodeId {
        let nodes = &self.outline.nodes;
        let first = |is_wanted: &dyn Fn(&Stage) -> bool| nodes.iter().position(|node| is_wanted(&node.stage));
        let skips = |stage: &Stage| matches!(stage, Stage::Scan(scan) if scan.bars.iter().any(|bar| bar.is_skipped));
        // Every join has a guard, which seldom matters.
        let mut rarer = DecisionId::ALL.iter().filter(|&&own| own != DecisionId::Join);
        (self.blamed_join())
            .or(rarer.find_map(|&own| first(&|stage| *stage == Stage::Of(own))))
            .or(first(&skips))
            .or(self.outline.spine(0).find(|&node| nodes[node].stage == Stage::Group))
            .or(first(&|stage| matches!(stage, Stage::Top(_))))
            .or(first(&|stage| *stage == Stage::Of(DecisionId::Join)))
            .or(first(&|stage| matches!(stage, Stage::Limit(_))))
            .or(first(&|stage| matches!(stage, Stage::Scan(_))))
            .unwrap_or(1)
    }
}

impl Lab {
    /// The node of the run on screen that has been asked for.
    pub fn selected_node(&self) -> Option<NodeId> {
        match (self.node.as_ref()?, self.shown()) {
            (Selection::Named(name), run) => run.map_or(name.parse().ok(), |run| run.node_named(name)),
            (Selection::Picked(node, _), None) => Some(*node),
            (Selection::Picked(node, earlier), Some(run)) => {
                let nodes = &run.outline.nodes;
                let likeness = |&id: &NodeId| (nodes[id].title == earlier.title, id == *node);
                (0..nodes.len()).rev().filter(|&id| nodes[id].kind == earlier.kind).max_by_key(likeness)
            }
        }
    }

    /// What has been asked for if the run has it, or else the node whose decision matters most.
    pub fn selected(&self, run: &Run) -> Selected {
        let (nodes, chosen) = (&run.outline.nodes, self.selected_node().filter(|&node| node < run.outline.nodes.len()));
        if nodes.is_empty() || chosen.is_none() && self.operator == Some(PageName::Statistics) && run.has_statistics() {
            return Selected::Statistics;
        }
        let of_page = |name: PageName| match name.decision() {
            Some(decision) => nodes.iter().position(|node| node.stage == Stage::Of(decision)),
            None => Some(0),
        };
        Selected::Node(chosen.or(self.operator.and_then(of_page)).unwrap_or_else(|| run.foremost_node()))
    }

    /// Where so many steps lead from the cursor. They pass over the single rows of nodes that are not on the stage.
    pub(super) fn after_steps(&self, steps: isize) -> usize {
        let Some(run) = self.shown().filter(|_| steps != 0) else { return self.cursor };
        let selected = self.selected(run);
        let is_stop = |&index: &usize| {
            let event = &run.events[index];
            !matches!(event.kind, Kind::Row(_)) || selected == Selected::Node(event.node)
        };
        match steps {
            1.. => (self.cursor + 1..run.events.len()).filter(is_stop).nth(steps as usize - 1).unwrap_or(run.last()),
            _ => (0..self.cursor.min(run.events.len())).filter(is_stop).nth_back(steps.unsigned_abs() - 1).unwrap_or(0),
        }
    }
}
