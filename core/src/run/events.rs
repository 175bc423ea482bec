//! The trace as a page gets it.

use super::{Event, Kind};
use crate::prelude::*;

impl Kind {
    /// Whether the `step` of a link, a lesson or an embed counts it. Stored steps must not move, so a new decision records
    /// events only under a setting of its own.
    pub fn is_step(&self) -> bool {
        matches!(self, Self::Start | Self::End) || self.decision().is_some()
    }
}

/// Events that replace the end of a reader's copy of the trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceUpdate {
    /// The index of the first that is replaced.
    pub from: usize,
    /// In order.
    pub events: Vec<Event>,
}
