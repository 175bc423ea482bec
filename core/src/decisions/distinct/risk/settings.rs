//! The settings of the risk experiment.

use crate::decisions::distinct::Family;
use crate::scenario::{OPTION, Place, Setting};

macro_rules! risk {
    ($field:ident, $name:literal, $label:literal, $help:literal, $least:expr, $most:expr, $usual:expr) => {
        Setting::whole_field(
            [$name, $label, $help],
            ($least, $most),
            $usual,
            |scenario| Some(scenario.risk?.$field),
            |scenario, value| scenario.risk.iter_mut().zip(value).for_each(|(risk, value)| risk.$field = value),
        )
    };
}

/// The greatest LIMIT that a trial may have.
pub const LARGEST_RISK_LIMIT: i64 = 1_000_000_000;

/// The settings of the risk experiment.
pub static RISK: &[&Setting] = &[&RISK_LIMIT, &RISK_BATCH, &RISK_ENTRIES, &RISK_TRIALS, &RISK_STD_DEV, &RISK_ESTIMATOR];

/// The setting `risk.limit`.
pub static RISK_LIMIT: Setting = risk!(
    limit,
    "risk.limit",
    "Trial LIMIT",
    "The count that the bound must reach.",
    1,
    LARGEST_RISK_LIMIT,
    (100, 1_000_000)
);
/// The setting `risk.flushThreshold`.
pub static RISK_BATCH: Setting = risk!(
    flush_threshold,
    "risk.flushThreshold",
    "Batch size",
    "Values fed between two tests of the bound.",
    1,
    i32::MAX as i64,
    (1, 100_000)
);
/// The setting `risk.nominalEntries`.
pub static RISK_ENTRIES: Setting = risk!(
    nominal_entries,
    "risk.nominalEntries",
    "Nominal entries",
    "The sketch's size. Rounded down to a power of two, and at least 32.",
    1,
    1 << 20,
    (32, 1 << 20)
);
/// The setting `risk.trials`.
pub static RISK_TRIALS: Setting =
    risk!(trials, "risk.trials", "Trials", "Each has values of its own.", 1, 10_000_000, (100, 1_000_000));
/// The setting `risk.stdDev`.
pub static RISK_STD_DEV: Setting =
    risk!(std_dev, "risk.stdDev", "Trial std. deviations", "Which bound is tested.", 1, 3, (1, 3));
/// The setting `risk.estimator`.
pub static RISK_ESTIMATOR: Setting = Setting {
    name: "risk.estimator",
    label: "Trial sketch",
    help: "The sketch that the trials feed.",
    domain: crate::decisions::distinct::settings::ESTIMATOR.domain,
    default: None,
    place: Place::Field {
        path: "risk.estimator",
        get: |scenario| Some(scenario.risk?.estimator as i64),
        set: |scenario, family| {
            let family = Family::ALL[family.unwrap_or_default() as usize];
            scenario.risk.iter_mut().for_each(|risk| risk.estimator = family);
        },
    },
    ..OPTION
};
