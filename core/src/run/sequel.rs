//! Work that follows a query's end. It advances in slices, as the query did.

use super::{Run, Summary};
use crate::decisions::{Audit, DecisionId};
use crate::prelude::*;

pub(crate) trait Sequel {
    /// Does one slice of work, and says whether it has finished.
    fn advance(&mut self) -> Result<bool>;

    /// The share of its work that is done, if it can tell.
    fn progress(&self) -> Option<f32>;

    /// Writes what it has found into the run that it follows.
    fn finish(self: Box<Self>, run: &mut Run);
}

/// A second run, with no shortcuts, which finds the true answer.
pub(super) struct Auditing(Run);

impl Auditing {
    /// `None` unless a decision doubts the run's result.
    pub fn of(run: &Run) -> Result<Option<Box<dyn Sequel>>> {
        if audits_of(&run.summary).is_empty() {
            return Ok(None);
        }
        Ok(Some(Box::new(Self(run.again(run.scenario.with_no_shortcuts())?))))
    }
}

impl Sequel for Auditing {
    fn advance(&mut self) -> Result<bool> {
        self.0.advance()
    }

    fn progress(&self) -> Option<f32> {
        None
    }

    fn finish(self: Box<Self>, run: &mut Run) {
        for audit in audits_of(&run.summary) {
            (audit.judge)(&mut run.summary, &self.0.summary);
        }
    }
}

fn audits_of(summary: &Summary) -> Vec<&'static Audit> {
    let audits = DecisionId::ALL.iter().filter_map(|decision| decision.about().audit.as_ref());
    audits.filter(|audit| (audit.is_doubtful)(summary)).collect()
}
