//! The runs that a workload takes, and what they come to.

use cutoff_core::decisions::join::Settings;
use cutoff_core::decisions::join::calibration;
use std::rc::Rc;

use cutoff_core::decisions::join::calibration::{Separation, Unguarded, capped, cause_of, rows_limits};
use cutoff_core::decisions::join::{CANCEL, Cause};
use cutoff_core::scenario::settings::RATIO;
use cutoff_core::scenario::{Label, Marked};
use cutoff_core::{Error, Scenario, Status};
use cutoff_lab::job::Task;

use crate::view::batch::{Answers, Jobs};

pub struct WorkloadJobs {
    /// One for each query. They stay the same while the ratio moves.
    pub unguarded: Jobs,
    /// One for each at the page's settings and then, if other limits are set, one for each with only those.
    pub guarded: Jobs,
}

pub fn jobs(scenario: &Scenario) -> WorkloadJobs {
    // A query whose own options are refused gets a scenario with nothing to run, which is refused in its turn.
    let own = Vec::from_iter(scenario.workload.iter().map(|marked| marked.on(scenario).unwrap_or_default()));
    let job = |scenario: Scenario| (Rc::new(capped(scenario)), Task::Measure);
    let settings = Settings::read(scenario);
    let limits_only = own.iter().filter(|_| settings.rows_limit > 0 || settings.unique_keys).map(|own| {
        let mut scenario = own.clone();
        scenario.rules.remove(CANCEL.name);
        RATIO.set(&mut scenario, Some(0));
        scenario
    });
    WorkloadJobs {
        unguarded: own.iter().map(|own| job(calibration::unguarded(own.clone()))).collect(),
        guarded: own.iter().cloned().chain(limits_only).map(job).collect(),
    }
}

#[derive(Clone)]
enum Ending {
    Completes,
    Cancelled(Cause),
    /// Nothing had cancelled it when it was stopped at the cap.
    Stopped,
    /// It is the profile of a query that did not finish, and nothing had cancelled it by then.
    CutShort,
}

pub struct Tested {
    pub marked: Marked,
    pub unguarded: Option<Unguarded>,
    pub refusal: Option<Error>,
    ending: Option<Ending>,
    /// Whether the rows limit or unique keys cancel it at any ratio.
    pub breaks_other_limit: bool,
}

impl Tested {
    pub fn is_cancelled(&self) -> bool {
        matches!(self.ending, Some(Ending::Cancelled(_)))
    }

    /// Whether the settings do to it what its mark asks, if that is known.
    pub fn is_right(&self) -> Option<bool> {
        let is_known = !matches!(self.ending.as_ref()?, Ending::Stopped | Ending::CutShort);
        is_known.then(|| self.is_cancelled() == (self.marked.label == Label::Runaway))
    }

    pub fn outcome(&self) -> &'static str {
        match &self.ending {
            None => "…",
            Some(Ending::Completes) => "passes",
            Some(Ending::Stopped) => "not cancelled by 2 billion rows",
            Some(Ending::CutShort) => "not cancelled by the time it ended early",
            Some(Ending::Cancelled(Cause::RowsLimit)) => "cancelled by the rows limit",
            Some(Ending::Cancelled(Cause::Duplicate { .. })) => "cancelled for a duplicate",
            Some(Ending::Cancelled(_)) => "cancelled",
        }
    }
}

pub struct Results {
    pub queries: Vec<Tested>,
}

impl Results {
    /// The answers are given once they are those of this scenario's jobs.
    pub fn of(scenario: &Scenario, unguarded: Option<&Rc<Answers>>, guarded: Option<&Rc<Answers>>) -> Self {
        let ending = |job: usize| {
            let summary = guarded?.summary(job)?;
            Some(match cause_of(summary, &guarded?.jobs[job].0) {
                Some(cause) => Ending::Cancelled(cause.clone()),
                None if summary.status == Status::Aborted => Ending::Stopped,
                None if summary.profile.as_ref().is_some_and(|profile| profile.is_incomplete) => Ending::CutShort,
                None => Ending::Completes,
            })
        };
        let tested = |(place, marked): (usize, &Marked)| Tested {
            marked: marked.clone(),
            unguarded: unguarded.and_then(|answers| answers.summary(place)).map(Unguarded::of),
            refusal: guarded.and_then(|answers| answers.refusal(place)).cloned(),
            ending: ending(place),
            breaks_other_limit: matches!(ending(scenario.workload.len() + place), Some(Ending::Cancelled(_))),
        };
        Self { queries: scenario.workload.iter().enumerate().map(tested).collect() }
    }

    pub fn marked(&self, label: Label) -> impl Iterator<Item = &Tested> {
        self.queries.iter().filter(move |query| query.marked.label == label && query.unguarded.is_some())
    }

    /// A runaway that another limit cancels asks nothing of the ratio.
    pub fn separation(&self) -> Separation {
        let runaways = self.marked(Label::Runaway).filter(|query| !query.breaks_other_limit);
        Separation::of(&labelled(self.marked(Label::Sane).chain(runaways)))
    }

    pub fn rows_limits(&self) -> Option<(u64, u64)> {
        rows_limits(&labelled(self.queries.iter()))
    }
}

fn labelled<'a>(queries: impl Iterator<Item = &'a Tested>) -> Vec<(Label, Unguarded)> {
    queries.filter_map(|query| Some((query.marked.label, query.unguarded?))).collect()
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::settings::{JOIN_ROWS_LIMIT, UNIQUE_KEYS};

    use super::*;
    use crate::pages;
    use crate::testing::answered;

    /// The flights with weather on the right key, and with planes on the year.
    fn workload() -> Scenario {
        let [right, slips] =
            [1, 2].map(|sample| pages::named(cutoff_lab::PageName::Join).topic().samples[sample].scenario());
        let mut scenario = slips.clone();
        scenario.tables.extend(right.tables.clone().into_iter().filter(|(name, _)| name == "weather"));
        let mark = |scenario: Scenario, label| Marked { label, query: scenario.query, ..Marked::default() };
        scenario.workload = vec![mark(right, Label::Runaway), mark(slips, Label::Sane)];
        scenario
    }

    fn results(scenario: &Scenario) -> Results {
        let jobs = jobs(scenario);
        Results::of(scenario, Some(&answered(jobs.unguarded).into()), Some(&answered(jobs.guarded).into()))
    }

    #[test]
    fn the_least_ratio_lets_a_sane_query_pass_and_a_millionth_less_does_not() {
        let mut scenario = workload();
        let least = results(&scenario).separation().least.unwrap();
        assert_eq!(least, 91_101_365);
        for (ratio, is_cancelled) in [(least, false), (least - 1, true)] {
            RATIO.set(&mut scenario, Some(ratio as i64));
            assert_eq!(results(&scenario).queries[1].is_cancelled(), is_cancelled);
        }
    }

    #[test]
    fn the_other_limits_count() {
        let mut scenario = workload();
        assert_eq!(results(&scenario).separation().range(), None);
        JOIN_ROWS_LIMIT.set(&mut scenario, Some(100));
        assert_eq!(results(&scenario).separation().below, None);
        JOIN_ROWS_LIMIT.set(&mut scenario, None);
        UNIQUE_KEYS.set(&mut scenario, Some(1));
        let breaking = results(&scenario).queries.into_iter().map(|query| query.breaks_other_limit);
        assert_eq!(Vec::from_iter(breaking), [false, true]);
    }
}
