//! Every setting: those that the decisions declare, and those of any scenario.

mod generator;
mod unmodelled;

pub use generator::*;
pub(crate) use unmodelled::listed;
pub use unmodelled::{MULTISTAGE, notes, unmodelled};

use super::{Domain, OPTION, Place, Scenario, Setting, TableSource};
use crate::decisions::DecisionId;
pub use crate::decisions::settings::*;
use crate::prelude::*;
use crate::text::{excerpt, nearest};

/// The outermost query's LIMIT.
pub static LIMIT: Setting = Setting {
    name: "LIMIT",
    label: "LIMIT",
    help: "How many rows the query asks for. Leave it empty for no limit.",
    domain: Domain::Whole(0, i64::MAX),
    default: None,
    usual: (1, 1_000_000),
    place: Place::Field {
        path: "query.limit",
        get: |scenario| Some(scenario.query.as_ref()?.limit? as i64),
        set: |scenario, limit| {
            scenario.query.iter_mut().for_each(|query| query.limit = limit.map(|limit| limit as u64))
        },
    },
    ..OPTION
};

/// The simulated servers.
pub static SERVERS: Setting = Setting {
    name: "servers",
    label: "Servers",
    help: "Simulated servers. Segments are dealt to them in turn. Under a window they are its parallel instances, and keys are dealt to them.",
    domain: Domain::Whole(1, 64),
    default: Some(1),
    usual: (1, 64),
    place: Place::Field {
        path: "servers",
        get: |scenario| scenario.servers,
        set: |scenario, servers| scenario.servers = servers,
    },
    ..OPTION
};

/// The seed of generators and trials.
pub static SEED: Setting = Setting {
    name: "seed",
    label: "Seed",
    help: "Seeds generators and trials.",
    domain: Domain::Whole(0, i64::MAX),
    usual: (0, 100),
    place: Place::Field {
        path: "seed",
        get: |scenario| Some(scenario.seed),
        set: |scenario, seed| scenario.seed = seed.unwrap_or_default(),
    },
    ..OPTION
};

/// One flag for each of the planner's passes. None changes a query's rows.
pub static PASSES: &[&Setting] = &[
    &Setting {
        name: "plannerSinksSemiJoins",
        label: "Semi joins first",
        help: "Off, an IN or EXISTS is tested only after the comma-joined tables have been joined.",
        default: Some(1),
        ..OPTION
    },
    &Setting {
        name: "plannerPushesPredicates",
        label: "Predicate pushdown",
        help: "Off, each condition is tested where it is written, so scans skip nothing and joins get every row.",
        default: Some(1),
        ..OPTION
    },
    &Setting {
        name: "plannerOrdersJoins",
        label: "Join order",
        help: "Off, comma-joined tables are joined in the order in which they are written.",
        default: Some(1),
        ..OPTION
    },
];

/// The setting `runtimeFilters`.
pub static RUNTIME_FILTERS: Setting = Setting {
    name: "runtimeFilters",
    label: "Runtime filters",
    help: "Off, no join tells a scan which keys can match. The rows and the guard's counts stay the same.",
    default: Some(1),
    ..OPTION
};

/// Every setting.
pub fn all() -> impl Iterator<Item = &'static Setting> {
    let abouts = DecisionId::ALL.iter().map(|decision| decision.about());
    let declared = abouts.flat_map(|about| [about.settings].into_iter().chain(about.other_settings.iter().copied()));
    let listed = declared.chain([PASSES, VALUES, KEYS, STREAM]).flatten().copied();
    [&LIMIT, &SERVERS, &SEED, &RUNTIME_FILTERS].into_iter().chain(listed)
}

/// The option of this name, in any case.
pub fn option(name: &str) -> Result<&'static Setting> {
    let options = || all().filter(|setting| setting.is_option());
    options().find(|setting| setting.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let known = options().map(|setting| setting.name).chain(unmodelled::names());
        let message = format!("There is no option {}. The nearest is {}.", excerpt(name), nearest(name, known));
        Error::new(ErrorKind::Setting, &format!("options.{name}"), message)
    })
}

fn property(name: &str) -> Result<&'static Setting> {
    let is_named = |setting: &&Setting| setting.cluster_property().is_some_and(|own| own.eq_ignore_ascii_case(name));
    all().find(is_named).ok_or_else(|| {
        let known = nearest(name, all().filter_map(Setting::cluster_property));
        let message = format!("There is no cluster property {}. The nearest is {known}.", excerpt(name));
        Error::new(ErrorKind::Setting, "", message)
    })
}

pub(super) fn validate(scenario: &Scenario) -> Result<()> {
    type Find = fn(&str) -> Result<&'static Setting>;
    let groups =
        [("clusterProperties", &scenario.cluster_properties, property as Find), ("options", &scenario.options, option)];
    for (group, values, find) in groups {
        let mut seen = Vec::new();
        for (name, value) in
            values.iter().filter(|(name, _)| group != "options" || !unmodelled::is_unread(name, scenario))
        {
            let path = format!("{group}.{name}");
            let setting = find(name).map_err(|error| error.in_field(&path))?;
            setting.parse_as(name, &value.to_string()).map_err(|error| error.in_field(&path))?;
            if seen.contains(&setting) {
                return Err(Error::new(
                    ErrorKind::Setting,
                    &path,
                    format!("{name} is given twice, in different cases."),
                ));
            }
            seen.push(setting);
        }
    }
    check_fields(scenario)?;
    // A table's setting reads the first table that has it, so each table is checked on its own.
    for (name, source) in &scenario.tables {
        let form = match source {
            TableSource { generate: Some(_), .. } => "generate",
            TableSource { described: Some(_), .. } => "described",
            TableSource { sketches: Some(_), .. } => "sketches",
            _ => continue,
        };
        let alone = Scenario { tables: [(name.clone(), source.clone())].into(), ..Scenario::default() };
        check_fields(&alone).map_err(|error| error.in_field(&format!("tables.{name}.{form}")))?;
    }
    Ok(())
}

fn check_fields(scenario: &Scenario) -> Result<()> {
    for setting in all().filter(|setting| !setting.is_option()) {
        if let Some(value) = setting.get(scenario) {
            setting.parse(&setting.written(value).to_string())?;
        }
    }
    Ok(())
}

/// The setting of this name or path, in any case.
pub fn named(name: &str) -> Option<&'static Setting> {
    all().find(|setting| setting.name.eq_ignore_ascii_case(name) || setting.path().eq_ignore_ascii_case(name))
}
