//! The workload in a page's scenario: adding to it, staging one of its queries, and keeping it when the data changes.

use cutoff_core::Scenario;
use cutoff_core::limits::WORKLOAD;
use cutoff_core::scenario::{Label, Marked, ProfileSource};

use super::belongings::unused;
use super::document::is_private_profile;
use super::tables::{names, rename};
use super::{Lab, State};

impl Lab {
    /// The page's scenario with a query of the workload, or a profile, on the stage.
    pub fn staging(&self, marked: &Marked) -> Scenario {
        let mut scenario = (*self.home()).clone();
        scenario.query.clone_from(&marked.query);
        scenario.profile.clone_from(&marked.profile);
        scenario
    }
}

/// Gives a scenario the workload of another, with the tables that it reads. Where a name is taken, they get a new one.
pub(super) fn carry_workload(from: &Scenario, to: &mut Scenario) {
    let mut carried = Scenario::default();
    carried.workload.clone_from(&from.workload);
    carried.tables.clone_from(&from.tables);
    for (name, source) in from.tables.iter().filter(|(name, _)| names(&carried, name)).collect::<Vec<_>>() {
        let is_other_table = |name: &str| to.tables.get(name).is_some_and(|own| own != source);
        let new = unused(name, "_", |new| is_other_table(new) || new != name && from.tables.contains_key(new));
        if new != *name {
            rename(&mut carried, name, &new);
        }
        to.tables.insert(new, source.clone());
    }
    to.workload = carried.workload;
}

/// Puts a profile wherever a link has left it out, and says whether one had. It keeps the mark that it was shared with.
pub(super) fn fill_in(scenario: &mut Scenario, brought: &Marked) -> bool {
    let Some(profile) = &brought.profile else { return false };
    // Where a reader has been corrected since the link was made, the file is known by its name.
    let namesake = scenario.workload.iter().filter(|own| own.name == brought.name).find_map(|own| own.profile.clone());
    let stand_ins = [Some(profile.withheld()), namesake.filter(ProfileSource::is_withheld)];
    let is_left_out = |own: &Option<ProfileSource>| own.is_some() && stand_ins.contains(own);
    let mut is_wanted = is_left_out(&scenario.profile);
    if is_wanted {
        scenario.profile = Some(profile.clone());
    }
    for own in scenario.workload.iter_mut().filter(|own| is_left_out(&own.profile)) {
        own.profile = Some(profile.clone());
        if brought.is_named_after_file {
            own.name.clone_from(&brought.name);
            own.is_named_after_file = true;
        }
        is_wanted = true;
    }
    is_wanted
}

impl State {
    /// The person's profile on the stage as an entry of the workload, if that does not list it.
    pub(super) fn unlisted_profile(&self) -> Option<Marked> {
        let scenario = &self.lab().scenario;
        let profile = scenario.profile.as_ref().filter(|profile| is_private_profile(profile))?;
        let is_listed = scenario.workload.iter().any(|own| own.profile.as_ref() == Some(profile));
        let name = format!("The {} profile that you opened", profile.system?.name());
        (!is_listed).then(|| Marked {
            name,
            label: Label::Runaway,
            profile: Some(profile.clone()),
            ..Marked::default()
        })
    }
    /// Adds queries to the workload. One that is already there gets the new mark.
    pub(super) fn mark(&mut self, queries: Vec<Marked>) {
        let mut scenario = (*self.lab().scenario).clone();
        for marked in queries {
            if fill_in(&mut scenario, &marked) {
                continue;
            }
            let withheld = |marked: &Marked| marked.profile.as_ref().map(ProfileSource::withheld);
            let is_same = |own: &&mut Marked| own.query == marked.query && withheld(own) == withheld(&marked);
            if let Some(own) = scenario.workload.iter_mut().find(is_same) {
                own.label = marked.label;
                continue;
            }
            if let Err(error) = WORKLOAD.check(scenario.workload.len() as u64 + 1, "workload") {
                self.notice = Some(format!("{error} \"{}\" and those after it were not added.", marked.name));
                break;
            }
            let name = unused(&marked.name, ", no. ", |name| scenario.workload.iter().any(|own| own.name == name));
            scenario.workload.push(Marked { name, ..marked });
        }
        self.add_named_tables(&mut scenario);
        self.load(scenario, self.lab().staying());
    }
}
