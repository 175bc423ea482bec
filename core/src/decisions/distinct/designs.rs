//! The designs that are worth comparing: upstream's first.

use super::settings::{CHECK, ESTIMATOR, EXIT_RULE, FLUSH_THRESHOLD, STD_DEV, TRACKED_BOUND, TRACKER_SCOPE};
use super::{Family, nominal_entries};
use crate::decisions::DecisionId;
use crate::prelude::*;
use crate::scenario::settings::LIMIT;
use crate::scenario::{Design, Scenario, Setting};

pub(super) fn stock(scenario: &Scenario) -> Vec<Design> {
    let limit = LIMIT.get(scenario);
    let eighth = limit.map_or(1_000, |limit| (limit / 8).clamp(1, 1 << 20));
    // A scenario that never flushes has no threshold for the designs that do.
    let threshold = (FLUSH_THRESHOLD.value(scenario) == 0).then_some((&FLUSH_THRESHOLD, Some(eighth)));
    let variant = |name: &str, changes: &[(&'static Setting, Option<i64>)]| {
        let as_pinot = [&EXIT_RULE, &CHECK, &TRACKER_SCOPE, &ESTIMATOR].map(|setting| (setting, None));
        let settings = Vec::from_iter(as_pinot.into_iter().chain(threshold).chain(changes.iter().copied()));
        DecisionId::Distinct.design(name, &settings)
    };
    let choice = |setting: &'static Setting, name: &str| (setting, setting.parse(name).ok());
    let mut designs = vec![
        variant("Pinot's tracker", &[]),
        variant("Blocking", &[(&FLUSH_THRESHOLD, Some(0))]),
        variant("Flush only", &[choice(&EXIT_RULE, "none")]),
        variant("Row counter", &[choice(&EXIT_RULE, "rowCounter")]),
        variant("Test after each segment", &[choice(&CHECK, "segment")]),
        variant("One tracker for all servers", &[choice(&TRACKER_SCOPE, "shared")]),
    ];
    let hll = (&ESTIMATOR, Some(Family::Hll as i64));
    let entries = i64::from(nominal_entries(eighth as u64));
    if STD_DEV.value(scenario) > 0 && limit > Some(TRACKED_BOUND.value(scenario)) {
        designs.push(variant("HLL in place of theta", &[hll]));
    } else if limit > Some(entries) {
        let sketched = [(&TRACKED_BOUND, Some(entries)), (&STD_DEV, Some(2))];
        designs.push(variant("HLL sketch", &[sketched[0], sketched[1], hll]));
    }
    designs
}
