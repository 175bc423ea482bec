//! Which ratios tell a workload's sane queries from its runaways.
//!
//! Each query runs twice: with no guard, for the least ratio that lets it pass, and at the scenario's own settings.

use crate::decisions::join::Settings;
use crate::decisions::join::{Cause, Ratio};
use crate::run::Summary;
use crate::scenario::{Label, Scenario, settings};

/// A run that nothing else cancels is stopped when one join passes this many rows, since it might never end.
pub const CAP: u64 = 2_000_000_000;

/// The same scenario, stopped at [`CAP`] unless its own rows limit comes first. A profile has already ended.
pub fn capped(mut scenario: Scenario) -> Scenario {
    if scenario.profile.is_none() && !(1..CAP).contains(&Settings::read(&scenario).rows_limit) {
        settings::JOIN_ROWS_LIMIT.set(&mut scenario, Some(CAP as i64));
    }
    scenario
}

/// The same scenario with nothing that could cancel it.
pub fn unguarded(mut scenario: Scenario) -> Scenario {
    super::decision::switch_off(&mut scenario);
    scenario
}

/// Why the run of a [`capped`] scenario was cancelled, unless only the cap stopped it.
pub fn cause_of<'a>(run: &'a Summary, capped: &Scenario) -> Option<&'a Cause> {
    let cause = &run.decisions.join.as_ref()?.cancellation.as_ref()?.cause;
    let is_cap = *cause == Cause::RowsLimit && capped.profile.is_none() && Settings::read(capped).rows_limit == CAP;
    (!is_cap).then_some(cause)
}

/// A query as it runs with no guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unguarded {
    /// Rows that its scans returned.
    pub original: u64,
    /// Rows that its joins returned.
    pub joined: u64,
    /// The rows of its largest join, which is what the rows limit tests.
    pub largest_join: u64,
    /// The least ratio at which it passes, in millionths. `None` if it never goes above the floor.
    pub least_ratio: Option<u64>,
    /// If it was stopped at [`CAP`] or its profile is incomplete, it may need more than that ratio.
    pub is_capped: bool,
}

impl Unguarded {
    /// Takes the counts of a run that had no guard.
    pub fn of(run: &Summary) -> Self {
        match &run.decisions.join {
            Some(join) => Self {
                original: join.counts.original,
                joined: join.joined,
                least_ratio: join.least_ratio,
                largest_join: join.counts.largest(),
                is_capped: join.cancellation.is_some()
                    || run.profile.as_ref().is_some_and(|profile| profile.is_incomplete),
            },
            None => {
                let original = run.scans.iter().map(|scan| scan.rows_returned).sum();
                Self { original, joined: 0, largest_join: 0, least_ratio: None, is_capped: false }
            }
        }
    }
}

/// Every sane query passes from the ratio `least` up, and every runaway is cancelled below the ratio `below`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    /// In millionths. `None` if no sane query goes above the floor.
    pub least: Option<u64>,
    /// `None` if there is no runaway.
    pub below: Option<u64>,
    /// Whether a sane query was stopped before its end, so that no ratio is known to let it pass.
    pub is_unknown: bool,
}

impl Separation {
    /// Finds the two ratios of a workload.
    pub fn of(queries: &[(Label, Unguarded)]) -> Self {
        let marked = |wanted| queries.iter().filter(move |(label, _)| *label == wanted).map(|(_, query)| query);
        Self {
            least: marked(Label::Sane).filter_map(|query| query.least_ratio).max(),
            below: marked(Label::Runaway).map(|query| query.least_ratio.unwrap_or_default()).min(),
            is_unknown: marked(Label::Sane).any(|query| query.is_capped),
        }
    }

    /// The least and the greatest ratio that do both. A ratio of 0 would turn the guard off, and so is never one.
    pub fn range(&self) -> Option<(Ratio, Ratio)> {
        let least = self.least.unwrap_or(1);
        let greatest = self.below.map_or(Some(u64::MAX), |below| below.checked_sub(1))?.min(settings::MOST_RATIO);
        (least <= greatest && !self.is_unknown)
            .then(|| (Ratio::from_millionths(least), Ratio::from_millionths(greatest)))
    }
}

/// The least and the greatest rows limit that pass every sane query and cancel every runaway. A limit of 0 is none.
pub fn rows_limits(queries: &[(Label, Unguarded)]) -> Option<(u64, u64)> {
    let marked = |wanted| queries.iter().filter(move |(label, _)| *label == wanted).map(|(_, query)| query);
    let least = marked(Label::Sane).map(|query| query.largest_join).max()?.max(1);
    let greatest = marked(Label::Runaway).map(|query| query.largest_join).min()?.checked_sub(1)?;
    (least <= greatest && marked(Label::Sane).all(|query| !query.is_capped)).then_some((least, greatest))
}
