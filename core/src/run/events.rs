//! The trace as a page gets it: each event with its mechanism's own step.

use core::any::Any;

use crate::exec::{Counters, Entry, NodeId, Weight};
use crate::prelude::*;
use crate::{distinct, group, join, limit, over, scan, sort, stats};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its number among all events, kept or not. A gap shows how many were merged into it.
    pub serial: u64,
    pub node: NodeId,
    /// Its number among its node's events, kept or not, from 1. With the node, it names a moment in a link.
    pub number: u64,
    /// Docs of the driving table that its operator had taken: the axis on which runs are compared.
    pub position: u64,
    pub counters: Counters,
    pub weight: Weight,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Start,
    Distinct(Box<distinct::Step>),
    Join(Box<join::Step>),
    Over(Box<over::Step>),
    Stats(stats::Step),
    Scan(Box<scan::Step>),
    Group(Box<group::Step>),
    Sort(Box<sort::Step>),
    Limit(limit::Step),
    End,
}

impl Kind {
    /// The kind of a step that was recorded.
    fn of(step: &dyn Any) -> Option<Self> {
        fn boxed<Step: Any + Clone>(step: &dyn Any) -> Option<Box<Step>> {
            step.downcast_ref().cloned().map(Box::new)
        }
        (step.downcast_ref::<Self>().cloned())
            .or_else(|| boxed(step).map(Self::Distinct))
            .or_else(|| boxed(step).map(Self::Join))
            .or_else(|| boxed(step).map(Self::Over))
            .or_else(|| step.downcast_ref().cloned().map(Self::Stats))
            .or_else(|| boxed(step).map(Self::Scan))
            .or_else(|| boxed(step).map(Self::Group))
            .or_else(|| boxed(step).map(Self::Sort))
            .or_else(|| step.downcast_ref().copied().map(Self::Limit))
    }

    /// Whether the `step` of a link, a lesson or an embed counts it. That is fixed for good: a kind that is added
    /// must not move the steps that have been stored.
    pub fn is_step(&self) -> bool {
        matches!(self, Self::Start | Self::Distinct(_) | Self::Join(_) | Self::Over(_) | Self::Stats(_) | Self::End)
    }
}

impl Event {
    pub(super) fn of(entry: &Entry) -> Self {
        let Entry { serial, node, number, position, weight, .. } = *entry;
        let kind = Kind::of(&*entry.step).expect("every step that an operator records has a kind");
        Self { serial, node, number, position, counters: entry.counters.clone(), weight, kind }
    }
}

/// Events that replace a reader's copy of the trace from the index `from` on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub from: usize,
    pub events: Vec<Event>,
}
