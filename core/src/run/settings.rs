//! The typed settings of all mechanisms, read once from a scenario.

use super::Wanted;
use crate::distinct::NewEstimator;
use crate::scenario::{Scenario, settings};
use crate::{distinct, join, over};

#[derive(Clone)]
pub(super) struct Settings {
    pub distinct: distinct::Settings,
    pub estimator: Option<NewEstimator>,
    pub join: join::Settings,
    pub window: over::Config,
}

impl Settings {
    pub fn of(scenario: &Scenario, wanted: &Wanted) -> Self {
        let options = scenario.given_options();
        let servers = settings::SERVERS.value(scenario) as usize;
        let window = over::Settings::read(options, servers, scenario.watermarks.clone());
        Self {
            distinct: distinct::Settings::read(options),
            estimator: wanted.estimator,
            join: join::Settings::read(options),
            window: over::Config { settings: window, races: wanted.viewing.race, followed: wanted.viewing.key },
        }
    }
}
