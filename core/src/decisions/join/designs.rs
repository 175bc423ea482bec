//! The designs that are worth comparing: upstream's first.

use super::settings::{COUNTING, UNIQUE_KEYS};
use crate::decisions::DecisionId;
use crate::prelude::*;
use crate::scenario::{Design, Scenario, Setting};

pub(super) fn stock(scenario: &Scenario) -> Vec<Design> {
    let variant = |name: &str, setting: &'static Setting, value: &str| {
        DecisionId::Join.design(name, &[(&COUNTING, None), (&UNIQUE_KEYS, None), (setting, setting.parse(value).ok())])
    };
    let mut designs = vec![
        DecisionId::Join.design("The proposal", &[(&COUNTING, None), (&UNIQUE_KEYS, None)]),
        variant("The largest join alone", &COUNTING, "largest"),
        variant("Each join by itself", &COUNTING, "perJoin"),
    ];
    designs.extend(scenario.profile.is_none().then(|| variant("Unique keys as well", &UNIQUE_KEYS, "true")));
    designs
}
