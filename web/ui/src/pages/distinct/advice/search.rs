//! Searches the settings on the loaded data for the fewest docs within a memory budget and a tolerated risk.

use std::cmp::Reverse;
use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::distinct::{Config, Mode, Totals};
use cutoff_core::scenario::Setting;
use cutoff_core::scenario::settings::{EXIT_RULE, FLUSH_THRESHOLD, STD_DEV, TRACKED_BOUND};
use cutoff_lab::job::Task;

use crate::pages::distinct::risk::ceiling_job;
use crate::view::batch::{Answers, Jobs, varied};

/// The settings that the search chooses.
pub static TRIED: [&Setting; 4] = [&FLUSH_THRESHOLD, &TRACKED_BOUND, &STD_DEV, &EXIT_RULE];
const SKETCHES: [i64; 6] = [64, 256, 1_024, 4_096, 16_384, 65_536];

/// One run for each combination worth trying, and then one ceiling for each size of sketch.
pub fn search(scenario: &Scenario) -> Jobs {
    let scenario = &DecisionId::Distinct.built_in(scenario);
    let limit =
        Config::of(scenario).and_then(|config| config.limit).map_or(0, |limit| limit.min(i32::MAX as u64) as i64);
    let thresholds: Vec<i64> = (1..8)
        .map(|halvings| if limit > 0 { limit >> halvings } else { 10i64.pow(8 - halvings) })
        .filter(|&value| value > 0)
        .collect();

    let sketches = SKETCHES
        .into_iter()
        .filter(|&entries| entries < limit)
        .flat_map(|entries| [1, 2, 3].map(|std_dev| (entries, std_dev)));
    let trackers: Vec<(i64, i64)> = [(0, 0), (limit, 0)].into_iter().chain(sketches).collect();
    let streaming = thresholds
        .iter()
        .flat_map(|&threshold| trackers.iter().map(move |&(bound, std_dev)| (threshold, bound, std_dev)));
    // Read-ahead only costs docs and bytes, and what it buys in time is not modelled, so the queue is left as it is.
    let variant = |(threshold, bound, std_dev)| {
        let changes = [
            (&FLUSH_THRESHOLD, Some(threshold)),
            (&TRACKED_BOUND, Some(bound)),
            (&STD_DEV, Some(std_dev)),
            (&EXIT_RULE, None),
        ];
        (varied(scenario, &changes), Task::Measure)
    };
    let mut jobs: Jobs = [(0, TRACKED_BOUND.value(scenario), 0)].into_iter().chain(streaming).map(variant).collect();
    for index in 0..jobs.len() {
        let ceiling =
            Config::of(&jobs[index].0).filter(|config| config.mode == Mode::Estimated).as_ref().and_then(ceiling_job);
        jobs.extend(ceiling.filter(|job| !jobs.contains(job)));
    }
    jobs
}

pub struct Candidate {
    pub scenario: Rc<Scenario>,
    pub config: Config,
    /// The docs scanned, or the segments where only their dictionaries are read. On a described table it is the
    /// cautious end of the range.
    pub cost: u64,
    /// The same at the hopeful end.
    pub least_cost: u64,
    /// On a described table, the most under any of its models.
    pub bytes: u64,
    /// The ceiling. What this run's own flushes or hashes made of it plays no part.
    pub risk: f64,
}

/// Whether Pinot would read only the dictionaries of the scenario's table, so that no setting changes the docs scanned.
fn reads_dictionaries(scenario: &Scenario) -> bool {
    scenario.described_table().is_some_and(|name| scenario.tables[name].reads_dictionaries())
}

impl Candidate {
    /// What its cost counts, and what is done to those.
    pub fn unit(&self) -> (&'static str, &'static str) {
        if reads_dictionaries(&self.scenario) { ("segment", "read") } else { ("doc", "scanned") }
    }

    /// Lower is safer. Where the risk on this data is the same, more deviations are safer on any other.
    pub fn danger(&self) -> impl Ord + use<> {
        let deviations = self.config.std_dev.map_or(u8::MAX, |std_dev| std_dev as u8);
        (self.risk.to_bits(), Reverse(deviations))
    }
}

pub fn candidates(answers: &Answers) -> Vec<Candidate> {
    let first_ceiling = answers.jobs.partition_point(|(_, task)| *task == Task::Measure);
    let candidate = |index: usize| {
        let (scenario, distinct) =
            (answers.jobs[index].0.clone(), answers.summary(index)?.decisions.distinct.as_ref()?);
        let config = Config::of(&scenario)?;
        let risk = match config.std_dev.filter(|_| config.mode == Mode::Estimated) {
            None => 0.0,
            Some(std_dev) => {
                let ceiling = ceiling_job(&config)?;
                answers
                    .chances(first_ceiling + answers.jobs[first_ceiling..].iter().position(|job| *job == ceiling)?)?
                    [std_dev as usize - 1]
            }
        };
        let cost_of = |totals: Totals| match reads_dictionaries(&scenario) {
            true => totals.segments_scanned.into(),
            false => totals.docs_scanned,
        };
        let [least_cost, cost] =
            distinct.range.map_or([distinct.totals; 2], |range| range.map(|end| end.totals)).map(cost_of);
        let bytes = distinct.range.iter().flatten().map(|end| end.peak_bytes).fold(distinct.peak.together, u64::max);
        Some(Candidate { scenario, config, cost, least_cost, bytes, risk })
    };
    (0..first_ceiling).filter_map(candidate).collect()
}

/// The least cost within both limits. Ties go to the safest, then to the better hopeful end, then less memory.
pub fn best(candidates: &[Candidate], budget: f64, tolerated: f64) -> Option<&Candidate> {
    let allowed = candidates.iter().filter(|one| one.bytes as f64 <= budget && one.risk <= tolerated);
    allowed.min_by_key(|one| (one.cost, one.danger(), one.least_cost, one.bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{answered, opened};

    #[test]
    fn a_described_table_is_advised_for_the_cautious_end_of_its_range() {
        let mut scenario = (*opened("Distinct", "A table described").lab().scenario).clone();
        cutoff_core::scenario::settings::QUEUE_SLOTS.set(&mut scenario, Some(1));
        let advised = |scenario: &Scenario| {
            let found = candidates(&answered(search(scenario)));
            best(&found, 1e9, 0.0).map(|best| (best.least_cost, best.cost, best.unit().0))
        };
        // Each of 20 servers consumes 5 to 42 segments of 1,250,000 docs, and reads one more ahead.
        assert_eq!(advised(&scenario), Some((150_000_000, 1_075_000_000, "doc")));
        scenario.tables.values_mut().flat_map(|table| &mut table.described).for_each(|it| it.from_dictionary = true);
        assert_eq!(advised(&scenario), Some((120, 860, "segment")));
    }

    #[test]
    fn of_sketches_that_count_exactly_the_most_cautious_is_advised() {
        let mut scenario = (*opened("Distinct", "January").lab().scenario).clone();
        cutoff_core::scenario::settings::LIMIT.set(&mut scenario, Some(7_000));
        let mut found = candidates(&answered(search(&scenario)));
        found.retain(|one| one.config.mode == Mode::Estimated && one.risk == 0.0);
        assert_eq!(best(&found, 1e9, 0.0).unwrap().config.std_dev, Some(cutoff_core::StdDev::Three));
    }

    #[test]
    fn advice_keeps_to_the_budget_and_judges_risk_by_the_ceiling() {
        let found = candidates(&answered(search(&opened("Distinct", "January").lab().scenario)));
        let advised = |budget, tolerated| {
            best(&found, budget, tolerated)
                .map(|best| (best.config.mode, best.config.std_dev.map(|std_dev| std_dev as u8)))
        };
        assert_eq!(advised(1e3, 1.0), None);
        assert!(matches!(advised(1e9, 0.0), Some((Mode::Blocking | Mode::Exact, None))));
        // 250 KB has no room for the exact tracker. Without any risk that leaves a full scan.
        assert_eq!(advised(250e3, 0.0), Some((Mode::FullScan, None)));
        assert_eq!(advised(250e3, 0.002), Some((Mode::Estimated, Some(3))));
    }
}
