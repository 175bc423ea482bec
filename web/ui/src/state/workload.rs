//! The workload in a page's scenario: adding to it, staging one of its queries, and keeping it when the data changes.

use cutoff_core::Scenario;
use cutoff_core::limits::WORKLOAD;
use cutoff_core::scenario::{Marked, ProfileSource};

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

/// `name`, or with the first number after it that makes it new.
fn unused(name: &str, separator: &str, is_used: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_used(name)).unwrap_or_default()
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

impl State {
    /// Adds queries to the workload. One that is already there gets the new mark.
    pub(super) fn mark(&mut self, queries: Vec<Marked>) {
        let mut scenario = (*self.lab().scenario).clone();
        for marked in queries {
            let withheld = marked.profile.as_ref().map(ProfileSource::withheld);
            let is_same = |own: &&mut Marked| {
                own.query == marked.query && own.profile.as_ref().map(ProfileSource::withheld) == withheld
            };
            if let Some(own) = scenario.workload.iter_mut().find(is_same) {
                // A profile that a link left out keeps the mark that it was shared with.
                if own.profile == marked.profile {
                    own.label = marked.label;
                }
                own.profile = marked.profile;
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
